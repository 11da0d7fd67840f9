"""What is said of `rules`."""

MESSAGES = {
    "rules": ("Rules: {name}", "Các luật: {name}"),
    "rule": ("if {premise} then {conclusion}", "nếu {premise} thì {conclusion}"),
    "rules_found": (
        "{rules:rule|rules} for {decision}, on {n:~person|people}.",
        "{rules} luật về {decision}, trên {n:~} đối tượng.",
    ),
    "rules_found weighted": (
        "{rules:rule|rules} for {decision}[, on {n:~person|people}].",
        "{rules} luật về {decision}[, trên {n:~} người].",
    ),
    "from_classes": (
        "They come from {n:class|classes}.",
        "Các luật quyết định này được rút ra từ {n} nhóm tương đồng (lớp tương đồng tối đại).",
    ),
    "rules_hidden": (
        "{n:rule is|rules are} hidden, for being about too few people.",
        "{n} luật được ẩn vì liên quan đến quá ít người.",
    ),
    "reliable_count": (
        "{n:rule is|rules are} reliable: stronger than chance explains.",
        "{n} luật có ý nghĩa thống kê, tức là khó có thể do ngẫu nhiên.",
    ),
    "none_reliable": (
        "No rule is distinguishable from chance.",
        "Không luật nào có ý nghĩa thống kê: tất cả đều có thể do ngẫu nhiên.",
    ),
    "none_other_reliable": (
        "No other rule is distinguishable from chance.",
        "Các luật còn lại đều có thể do ngẫu nhiên.",
    ),
    "no_rules": (
        "No rule qualifies. A lower `min support` or `min confidence` may find some.",
        "Không luật nào đạt yêu cầu. Có thể giảm `min support` hoặc `min confidence`.",
    ),
    "try_search": (
        "Classes use every condition, so they are small; `method search` finds shorter rules.",
        "Nhóm tương đồng phải khớp ở mọi điều kiện nên thường nhỏ; `method search` tìm được các luật ngắn hơn.",
    ),
    "written_caveat": (
        "A written rule is reliable only if it was written before seeing the data.",
        "Với luật tự viết, ý nghĩa thống kê chỉ có giá trị nếu luật được viết trước khi xem dữ liệu.",
    ),
    "holdout": (
        "The other {share:%} were held out to test them.",
        "{share:%} còn lại được để riêng để kiểm tra.",
    ),
    "holdout where": (
        "Those with `{premise}` were held out to test them.",
        "Những ai thỏa `{premise}` được để riêng để kiểm tra.",
    ),
    "group reliable": ("Reliable", "Có ý nghĩa thống kê"),
    "group chance": ("Possibly chance", "Có thể do ngẫu nhiên"),
    "group worst": ("Worst", "Kém nhất"),
    "confidence": (
        "{share:~%}[ (95% interval {low:%} to {high:%})]",
        "{share:~%}[ (khoảng ước lượng 95%: {low:%} đến {high:%})]",
    ),
    "confidence with unknown": (
        "{share:~%}[ (without the unknown, 95% interval {low:%} to {high:%})]",
        "{share:~%}[ (bỏ các đối tượng không rõ, khoảng ước lượng 95%: {low:%} đến {high:%})]",
    ),
    "interval with unknown": ("{interval} without the unknown", "{interval} khi bỏ phần không rõ"),
    "held_out": ("Held out: {confidence:~%}[ of {n:~}]", "Phần để riêng: {confidence:~%}[ trong {n:~}]"),
    "held_out_count": ("of {n:~}", "trong {n:~}"),
    "counterexamples": (
        "{n:~counter-example|counter-examples}[, such as {objects}]",
        "{n:~} ngoại lệ[, như {objects}]",
    ),
    "counterexamples weighted": ("counter-examples include {objects}", "có ngoại lệ như {objects}"),
    "unknown_cells": (
        "Of this group, {n:~matches|match} only through an unknown cell; the test and the interval leave those out.",
        "Trong nhóm này có {n:~} đối tượng chỉ khớp nhờ ô không rõ; kiểm định và khoảng ước lượng không tính họ.",
    ),
    "unknown_count": ("{n:~} unknown", "{n:~} không rõ"),
    "unknown_key": (
        "Unknown objects match a rule only through an unknown cell. They are in its counts, but the test and the interval leave them out.",
        "Đối tượng không rõ chỉ khớp với luật nhờ ô không rõ. Họ có trong số đếm, nhưng kiểm định và khoảng ước lượng không tính họ.",
    ),
    "rules_shown": (
        "The {shown} strongest of {n} rules are shown[, and the {worst} worst].",
        "Chỉ hiển thị {shown} luật mạnh nhất trong {n}[, cùng {worst} luật kém nhất].",
    ),
    "search_rules": ("Search these rules", "Tìm trong các luật"),
    "head rank": ("Rank", "Hạng"),
    "head premise": ("If", "Nếu"),
    "head conclusion": ("Then", "Thì"),
    "head matches": ("Holds for", "Đúng với"),
    "head people": ("People", "Số người"),
    "head confidence": ("Confidence", "Độ tin cậy"),
    "head base": ("Overall", "Mức chung"),
    "head intensity": ("Intensity", "Cường độ hàm ý"),
    "head index": ("Index", "Chỉ số hàm ý"),
    "head holdout": ("Held out", "Phần để riêng"),
    "head trust": ("Trust", "Đánh giá"),
    "head support": ("Support: share of all objects", "Độ hỗ trợ: tỉ lệ trên mọi đối tượng"),
    "plot": (
        "Each rule by its support and confidence. Filled dots are reliable.",
        "Các luật theo độ hỗ trợ và độ tin cậy. Chấm đặc là luật có ý nghĩa thống kê.",
    ),
    "classes": ("Groups", "Các nhóm tương đồng"),
    "classes_intro": (
        "The members of a group share an answer on every condition. Those with the strongest rules come first.",
        "Các thành viên của một nhóm có chung câu trả lời ở mọi điều kiện. Nhóm có luật mạnh nhất được xếp trước.",
    ),
    "class_size": ("{n:~member|members}", "{n:~} thành viên"),
    "class_unsized": ("Group {number}", "Nhóm {number}"),
    "within": ("{by} = {segment}", "{by} = {segment}"),
}
