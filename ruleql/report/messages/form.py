"""What to delete, merge or drop from the form."""

MESSAGES = {
    "form_fine": ("Nothing needs deleting or merging.", "Không cần bỏ hay gộp gì."),
    "form_more": (
        "This shows {shown} of {n} suggestions; more are further down.",
        "Đây là {shown} trong {n} đề xuất; xem thêm ở bên dưới.",
    ),
    "delete": ("Delete {question}: {why}.", "Bỏ câu {question}: {why}."),
    "delete close": (
        "Consider deleting {question}: {why}. It is a close call, which more answers could change.",
        "Cân nhắc bỏ câu {question}: {why}. Tỉ lệ này sát ngưỡng, nên kết luận có thể đổi khi có thêm câu trả lời.",
    ),
    "idle unanswered": ("nobody answered", "không ai trả lời"),
    "idle few": ("too few answered", "quá ít người trả lời"),
    "idle alike": ("nearly all give the same answer", "hầu hết trả lời giống nhau"),
    "idle dominated": ("{share:%} of the answers are {top}", "{share:%} số câu trả lời là {top}"),
    "kept informative": (
        "Keep {question}, although {why}: the other answers help to foretell {outcome}.",
        "Giữ câu {question} dù {why}, vì các câu trả lời còn lại giúp dự báo {outcome}.",
    ),
    "kept in segment": (
        "Keep {question}, although {why}: within some groups the answers vary.",
        "Giữ câu {question} dù {why}, vì trong một số nhóm các câu trả lời vẫn khác nhau.",
    ),
    "kept as filter": (
        "Keep {question}, although {why}: it decides who is asked or counted.",
        "Giữ câu {question} dù {why}, vì đây là câu hỏi sàng lọc.",
    ),
    "kept in use": (
        "Keep {question}, although {why}: this report relies on it.",
        "Giữ câu {question} dù {why}, vì báo cáo này có dùng đến nó.",
    ),
    "kept answers": (
        "In {question}, keep {answers}: few say so, but it helps to foretell an outcome.",
        "Ở câu {question}, giữ {answers}: tuy ít người chọn nhưng giúp dự báo kết quả.",
    ),
    "in_question": ("In {question}, {steps}.", "Ở câu {question}, {steps}."),
    "merge": ("merge {answers}, which few chose, with “{target}”", "gộp {answers} với “{target}” vì ít người chọn"),
    "merge new": (
        "merge {answers}, which few chose, into one new answer, “other”",
        "gộp {answers} thành một lựa chọn mới là “khác” vì ít người chọn",
    ),
    "merge alone": (
        "few chose {answers}, the only rare answer: keep it if you need it, or else offer “other” in its place",
        "chỉ có {answers} là ít người chọn: hãy giữ nếu cần, nếu không thì thay bằng lựa chọn “khác”",
    ),
    "merge steps": (
        "merge {n} steps that few chose with their neighbours",
        "gộp {n} bậc ít người chọn vào bậc liền kề",
    ),
    "drop": ("drop {answers}, which nobody chose", "bỏ {answers} vì không ai chọn"),
    "answer_given": ("“{value}”[ ({n:~})]", "“{value}”[ ({n:~})]"),
    "more_answers": ("{n} more", "{n} câu trả lời khác"),
    "alike_summary": (
        "{first} and {second} say much the same: one of them may be enough.",
        "{first} và {second} cho thông tin gần như trùng nhau: có thể chỉ cần giữ một câu.",
    ),
    "skipped_summary": (
        "{share:~%} left {question} blank: if it is meant for everyone, reword or delete it.",
        "{share:~%} bỏ trống câu {question}: nếu câu này dành cho tất cả thì nên hỏi lại cho rõ hoặc bỏ đi.",
    ),
    "of_them_rare": ("[, {n} of them rare]", "[, trong đó {n} giá trị hiếm]"),
    "values_common": ("Not rare: {values}", "Không hiếm: {values}"),
    "values_rare": ("Rare: {values}", "Hiếm: {values}"),
}
