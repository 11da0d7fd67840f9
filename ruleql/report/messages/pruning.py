"""What is said of questions that repeat each other, or that many skip."""

MESSAGES = {
    "alike": ("Questions that say much the same", "Những câu hỏi gần như trùng nhau"),
    "alike_advice": (
        "One answer largely tells the other, so one question of a pair may be enough. At strength 1 it tells it exactly.",
        "Biết câu trả lời này là gần như đoán được câu kia, nên mỗi cặp có thể chỉ cần giữ một câu. Độ mạnh bằng 1 nghĩa là đoán được hoàn toàn.",
    ),
    "alike_pair": (
        "{first} and {second}: strength {strength:.2}, among {n:~person|people}",
        "{first} và {second}: độ mạnh {strength:.2}, trên {n:~} người",
    ),
    "alike_reversed": (
        "{first} and {second}: strength {strength:.2}, in opposite directions, among {n:~person|people}",
        "{first} và {second}: độ mạnh {strength:.2}, ngược chiều nhau, trên {n:~} người",
    ),
    "skipped": ("Questions that many skip", "Những câu hỏi nhiều người bỏ trống"),
    "skipped_advice": (
        "Consider rewording or dropping these. If only some people were asked, say who with `when`.",
        "Nên cân nhắc hỏi lại cho rõ hoặc bỏ các câu này. Nếu chỉ một số người được hỏi, hãy ghi rõ bằng `when`.",
    ),
    "skipped_one": ("{question}: {share:~%} gave no answer", "{question}: {share:~%} không trả lời"),
    "not_compared": (
        "`alike` leaves out {n:feature|features} with too many values[: {detail}]",
        "`alike` bỏ qua {n} đặc trưng có quá nhiều giá trị[: {detail}]",
    ),
    "compared_on_draw": (
        "`alike` compares questions on a random draw of {n:~person|people}.",
        "`alike` so sánh các câu hỏi trên một mẫu ngẫu nhiên gồm {n:~} đối tượng.",
    ),
}
