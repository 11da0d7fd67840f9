"""The top of the page, which is for a reader who knows neither the spec nor statistics."""

MESSAGES = {
    "person": ("person", "người"),
    "people": ("people", "người"),
    "record": ("record", "bản ghi"),
    "records": ("records", "bản ghi"),
    "link questions": ("Questions", "Các câu hỏi"),
    "link crosstab": ("Groups compared", "So sánh các nhóm"),
    "link rules": ("Findings", "Phát hiện"),
    "link applied": ("Predictions", "Dự báo"),
    "link scorecard": ("Scorecard", "Thẻ điểm"),
    "link scored": ("Who comes first", "Danh sách ưu tiên"),
    "link reduction": ("Questions needed", "Câu hỏi cần thiết"),
    "link implications": ("Answers together", "Câu trả lời đi cùng nhau"),
    "outcome again": (
        "Other groups where it is higher, which may overlap those:",
        "Các nhóm khác có tỉ lệ cao hơn, có thể trùng một phần với các nhóm trên:",
    ),
    "brief rules": ("What goes with {outcome}", "Những yếu tố gắn với {outcome}"),
    "brief applied": ("The findings, applied to “{source}”", "Áp dụng cho “{source}”"),
    "brief scorecard": ("How good the scorecard is", "Thẻ điểm dự báo tốt đến đâu"),
    "brief scored": ("The scorecard, used on “{source}”", "Dùng thẻ điểm cho “{source}”"),
    "brief form": ("What to change on the form", "Nên sửa gì trên phiếu"),
    "brief differences": ("How groups differ", "Các nhóm khác nhau ở đâu"),
    "brief reduction": ("Which questions are enough to tell {outcome}", "Cần những câu hỏi nào để xác định {outcome}"),
    "brief implications": ("Answers that go together", "Những câu trả lời thường đi cùng nhau"),
    "more_sections": (
        "Further down: {n:more section|more sections}, for which this brief has no room.",
        "Bên dưới còn {n} mục nữa chưa được tóm tắt ở đây.",
    ),
    "more_below": ("… and {n} more further down.", "… và {n} mục nữa ở bên dưới."),
    "outcome": (
        "{conclusion} for[ {base:~%} of {n:the ~person|people}. That rises to]:",
        "Trường hợp {conclusion}[ chiếm {base:~%} trong số {n:~} người, nhưng] lên tới:",
    ),
    "outcome weighted": (
        "{conclusion} for[ {base:~%} (weighted) of {n:the ~person|people}. That rises to]:",
        "Trường hợp {conclusion}[ chiếm {base:~%} (có trọng số) trong số {n:~} người, nhưng] lên tới:",
    ),
    "share": ("{share:~%}", "{share:~%}"),
    "share weighted": ("{share:~%} (weighted)", "{share:~%} (có trọng số)"),
    "group_rate": ("{rate} of {n:the ~person|people} for whom {premise}", "{rate} trong số {n:~} người mà {premise}"),
    "group_rate later": (
        "{rate} of {n:the ~} other {they} for whom {premise}",
        "{rate} trong số {n:~} người khác mà {premise}",
    ),
    "group_rate uncounted": (
        "{share:~%} (weighted) of those for whom {premise}",
        "{share:~%} (có trọng số) trong nhóm mà {premise}",
    ),
    "group_rate unmeasured": ("those for whom {premise} ({size})", "nhóm mà {premise} ({size})"),
    "rates group": ("this group", "nhóm này"),
    "rates everyone": ("all", "tất cả"),
    "may_overlap": ("These groups may overlap.", "Các nhóm này có thể trùng nhau một phần."),
    "no_pattern": (
        "No pattern was found[ among {n:the ~person|people}] that is stronger than chance explains.",
        "Không tìm thấy xu hướng nào có ý nghĩa thống kê[ trong số {n:~} người này].",
    ),
    "only_segments": (
        "Nothing stands out among all {they} together. It does once they are split by {by}.",
        "Xét chung thì không có gì nổi bật, nhưng khi tách theo {by} thì có.",
    ),
    "none_reliable overall": (
        "Taken together, they show no rule that is distinguishable from chance.",
        "Xét chung thì không luật nào có ý nghĩa thống kê.",
    ),
    "in_segment": ("Where {answer}", "Trong nhóm {answer}"),
    "brief_holdout": (
        "Some {they} were held out of these counts, to test on them what was found.",
        "Các số đếm này không gồm phần được để riêng nhằm kiểm tra lại những gì tìm được.",
    ),
    "brief_card": (
        "It adds up the points of {n:rule|rules} to give the chance that {outcome}.",
        "Thẻ điểm gồm {n} luật, dùng để dự báo khả năng {outcome}.",
    ),
    "brief_card tested": (
        "It adds up the points of {n:rule|rules} to give the chance that {outcome}. Tested on {they} that it was not learnt from:",
        "Thẻ điểm gồm {n} luật, dùng để dự báo khả năng {outcome}. Khi thử trên những {they} không dùng để xây dựng thẻ điểm:",
    ),
    "brief_card untested": (
        "It has not been checked on {they} that it was not learnt from, and may do worse than its risks suggest.",
        "Thẻ điểm chưa được kiểm tra trên dữ liệu mới, nên có thể kém hơn những gì các con số nguy cơ gợi ý.",
    ),
    "implication": (
        "{conclusion} for {group}[, against {base:~%} of all who answered both]",
        "Trường hợp {conclusion} chiếm {group}[, so với {base:~%} trong số đã trả lời cả hai câu]",
    ),
    "goes_with": ("{premise} tends to come with {conclusion}", "{premise} thường đi cùng {conclusion}"),
    "implications_untested": ("The weaker of these may be chance.", "Các quan hệ yếu có thể do ngẫu nhiên."),
}
