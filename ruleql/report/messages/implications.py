"""What is said of `implications`."""

MESSAGES = {
    "implications": ("Implications in {name}", "Quan hệ hàm ý trong {name}"),
    "implications_found": (
        "{edges:implication reaches|implications reach} an intensity of {threshold:.3}, among {n:variable|variables}.",
        "Giữa {n} biến có {edges} quan hệ đạt cường độ hàm ý từ {threshold:.3} trở lên.",
    ),
    "implications_caveat": (
        "Intensity is not corrected for the number of pairs, so the weaker ones may be chance.",
        "Cường độ hàm ý chưa hiệu chỉnh theo số cặp, nên các quan hệ yếu có thể do ngẫu nhiên.",
    ),
    "implications_reliable some": (
        "Allowing for the number of pairs compared, {reliable:is|are} reliable and {doubtful} may be chance.",
        "Sau khi tính đến số cặp đã so sánh, {reliable} quan hệ có ý nghĩa thống kê, còn {doubtful} quan hệ có thể do ngẫu nhiên.",
    ),
    "implications_reliable all": (
        "Each is reliable, even allowing for the number of pairs compared.",
        "Tất cả đều có ý nghĩa thống kê, kể cả khi tính đến số cặp đã so sánh.",
    ),
    "implications_reliable none": (
        "Allowing for the number of pairs compared, chance alone could give the same, so do not rely on any.",
        "Không quan hệ nào có ý nghĩa thống kê: khi so sánh nhiều cặp như vậy, kết quả này có thể chỉ do ngẫu nhiên.",
    ),
    "implications_bases": (
        "Each pair, and its “overall”, counts only those who answered both questions.",
        "Với mỗi cặp, mọi tỉ lệ (kể cả mức chung) chỉ tính trên những người đã trả lời cả hai câu hỏi.",
    ),
    "implications_doubtful": ("Implications that may be chance", "Các quan hệ có thể do ngẫu nhiên"),
    "graded_variable": ("a high grade on {question}", "{question} ở mức cao"),
    "implications_grades": (
        "A grade runs from 0 to 1; on a scale, from its first step to its last.",
        "Mức được tính từ 0 đến 1; với thang đo, 0 là bậc đầu và 1 là bậc cuối.",
    ),
    "label has": ("has", "có"),
    "evidence graded a": (
        "{mean:~%} when each counts by their grade on the first[, against {base:~%} overall, among {people:~person|people}]",
        "{mean:~%} khi mỗi người được tính theo mức của mình ở vế trái[, so với mức chung {base:~%}, trong {people:~} người]",
    ),
    "evidence graded b": (
        "a mean grade of {mean:.2} out of 1 among {people:~person|people}[, against {base:.2} overall]",
        "mức trung bình {mean:.2} trên thang 0–1 ở {people:~} người[, so với mức chung {base:.2}]",
    ),
    "evidence graded ab": (
        "a mean grade of {mean:.2} out of 1 when each counts by their grade on the first[, against {base:.2} overall, among {people:~person|people}]",
        "mức trung bình {mean:.2} trên thang 0–1 khi mỗi người được tính theo mức của mình ở vế trái[, so với mức chung {base:.2}, trong {people:~} người]",
    ),
    "graph": ("Implicative graph", "Đồ thị hàm ý"),
    "graph_key": (
        "An arrow reads “tends to come with”; the thicker, the further from chance. Variables that lead to each other share a box, and an arrow is left out where a longer path is as strong. Point at an arrow for its questions and counts.",
        "Mũi tên đọc là “thường kéo theo”; nét càng đậm thì càng khó do ngẫu nhiên. Các biến hàm ý lẫn nhau nằm chung một ô; mũi tên được lược bỏ nếu có đường vòng mạnh không kém. Trỏ vào mũi tên để xem câu hỏi và số đếm.",
    ),
    "graph_key doubtful": ("A dashed arrow may be chance.", "Mũi tên nét đứt có thể do ngẫu nhiên."),
    "graph_step reliable": (
        "The strongest {shown} of {n} reliable[: intensity from {intensity:.3}, index up to {index:.2}]",
        "{shown} quan hệ mạnh nhất trong {n} quan hệ có ý nghĩa thống kê[: cường độ hàm ý từ {intensity:.3}, chỉ số hàm ý đến {index:.2}]",
    ),
    "graph_step mixed": (
        "{reliable} reliable, and {doubtful} that may be chance",
        "{reliable} quan hệ có ý nghĩa thống kê và {doubtful} quan hệ có thể do ngẫu nhiên",
    ),
    "graph_step": (
        "The strongest {shown} of {n}[: intensity from {intensity:.3}, index up to {index:.2}]",
        "{shown} quan hệ mạnh nhất trong {n}[: cường độ hàm ý từ {intensity:.3}, chỉ số hàm ý đến {index:.2}]",
    ),
    "graph_slider": ("Lower the threshold", "Hạ ngưỡng"),
    "tree similarity": ("Similarity tree", "Cây tương tự"),
    "tree cohesion": ("Cohesion tree", "Cây gắn kết"),
    "tree_key similarity": (
        "Answers that the same people give are joined, the most alike at level 1.",
        "Các câu trả lời thường do cùng những người đưa ra được gộp lại; mức 1 là cặp giống nhau nhất.",
    ),
    "tree_key cohesion": (
        "Each merge reads downwards: its upper branch tends to come with its lower one. Level 1 is the strongest.",
        "Đọc mỗi mức từ trên xuống: nhánh trên thường kéo theo nhánh dưới. Mức 1 là mạnh nhất.",
    ),
    "tree_key significant": (
        "★ marks a significant level: a natural grouping, and no test against chance.",
        "★ đánh dấu mức nổi bật: một cách gộp nhóm tự nhiên, không phải kết quả kiểm định.",
    ),
    "tree_level": ("level {level}: {value}", "mức {level}: {value}"),
    "carriers": ("Who carries each class", "Ai đóng góp nhiều nhất cho mỗi lớp"),
    "carriers_key": (
        "A class is a significant level of the cohesion tree. Its optimal group is those who agree with it most: they tend to give the answers that its arrows lead to, with or without those that they start from.",
        "Mỗi lớp là một mức nổi bật của cây gắn kết. Nhóm tối ưu gồm những người phù hợp với lớp đó nhất: họ thường có các câu trả lời ở cuối mũi tên, dù có hay không có câu trả lời ở đầu mũi tên.",
    ),
    "carriers_hint": (
        "To see what kind of people they are, name features such as age in `describe by`.",
        "Để biết họ là những ai, hãy nêu các đặc trưng như tuổi trong `describe by`.",
    ),
    "tree_class": ("Level {level}: {members}", "Mức {level}: {members}"),
    "inner_class": ("the {n} variables of level {level}", "{n} biến của mức {level}"),
    "optimal_group": (
        "The optimal group has {people:~member|members}[, {share:~%} of all].",
        "Nhóm tối ưu có {people:~} thành viên[, chiếm {share:~%}].",
    ),
    "optimal_group weighted": (
        "The optimal group has {people:~member|members}[, {share:~%} of all (weighted)].",
        "Nhóm tối ưu có {people:~} thành viên[, chiếm {share:~%} (có trọng số)].",
    ),
    "optimal_group described": (
        "Those with these answers are in it more often:",
        "Những người trả lời như sau có tỉ lệ thuộc nhóm này cao hơn:",
    ),
    "optimal_group undescribed": (
        "No answer in `describe by` reliably goes with being in it.",
        "Không câu trả lời nào trong `describe by` có liên hệ có ý nghĩa thống kê với nhóm này.",
    ),
    "tree_cut": (
        "The first {shown} of {n} merges.",
        "{shown} mức đầu trong {n}.",
    ),
}
