"""The frame of a report, and what several sections say."""

MESSAGES = {
    "made": ("ruleql {version} · {when} UTC", "ruleql {version} · {when} UTC"),
    "summary": ("Summary", "Tóm tắt"),
    "contents": ("Contents", "Mục lục"),
    "spec": ("The spec", "Đặc tả"),
    "nothing": (
        "The spec only loads data. Add `evaluate`, `crosstab`, `rules`, `scorecard`, `reduce` or `implications`.",
        "Đặc tả chỉ nạp dữ liệu. Hãy thêm `evaluate`, `crosstab`, `rules`, `scorecard`, `reduce` hoặc `implications`.",
    ),
    "nothing rounded": (
        "There is nothing more to show: the spec only loads data, or its results are about too few people.",
        "Không còn gì để hiển thị: đặc tả chỉ nạp dữ liệu, hoặc kết quả liên quan đến quá ít người.",
    ),
    "object": ("object", "đối tượng"),
    "and": ("and", "và"),
    "or": ("or", "hoặc"),
    "nor": ("or", "hay"),
    "then": ("then", "rồi"),
    "about": ("about {amount}", "khoảng {amount}"),
    "fewer_than": ("fewer than {amount}", "dưới {amount}"),
    "not_shown": ("(not shown)", "(đã ẩn)"),
    "weighted": (
        "Shares are weighted; counts are of the people asked.",
        "Các tỉ lệ có trọng số; số đếm là số người được hỏi.",
    ),
    "weighted without people": (
        "Shares are weighted. These results do not say how many people are behind each; run the spec again to see.",
        "Các tỉ lệ có trọng số. Tệp kết quả này không ghi số người ứng với mỗi tỉ lệ; hãy chạy lại đặc tả để xem.",
    ),
    "evidence": (
        "{n_ab:~} of {n_a}[, against {base:~%} overall]",
        "{n_ab:~} trong số {n_a}[, so với mức chung {base:~%}]",
    ),
    "evidence weighted": (
        "{share:~%} (weighted)[ of {people:~person|people}][, against {base:~%} overall]",
        "{share:~%} (có trọng số)[ trong {people:~} người][, so với mức chung {base:~%}]",
    ),
    "no_match": ("no object satisfies the premise", "không đối tượng nào thỏa điều kiện"),
    "no_match rounded": ("too few objects to measure", "quá ít đối tượng nên không đo được"),
    "little_weight": (
        "{people:~person|people}, of too little weight to measure",
        "{people:~} người, trọng số quá nhỏ nên không đo được",
    ),
    "intensity": (
        "[; intensity {intensity:.3}, index {index:.2}]",
        "[; cường độ hàm ý {intensity:.3}, chỉ số hàm ý {index:.2}]",
    ),
    "not_causes": (
        "A rule shows what goes together, and not what causes what.",
        "Luật chỉ cho biết những điều thường đi cùng nhau, không cho biết đâu là nguyên nhân.",
    ),
    "more": ("… and {n} more[: see the table `{table}`].", "… và {n} mục nữa[: xem bảng `{table}`]."),
}
