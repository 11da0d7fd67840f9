"""What is said of `rules`."""

MESSAGES = {
    "rules": ("Rules: {name}", "Luật quyết định: {name}"),
    "rules_found": (
        "{rules:rule|rules} for {decision}, on {n:~object|objects}.",
        "{rules} luật quyết định cho {decision}, trên {n:~} đối tượng.",
    ),
    "rules_found weighted": (
        "{rules:rule|rules} for {decision}[, on {n:~person|people}].",
        "{rules} luật quyết định cho {decision}[, trên {n:~} người].",
    ),
    "from_classes": ("They come from {n:class|classes}.", "Các luật sinh từ {n} lớp tương đồng tối đại."),
    "rules_hidden": (
        "{n:rule is|rules are} hidden, for being about too few people.",
        "{n} luật được ẩn vì liên quan đến quá ít người.",
    ),
    "reliable_count": (
        "{n:rule is|rules are} reliable: stronger than chance explains.",
        "{n} luật đáng tin cậy: mạnh hơn mức ngẫu nhiên giải thích được.",
    ),
    "none_reliable": ("No rule is distinguishable from chance.", "Không luật nào phân biệt được với ngẫu nhiên."),
    "none_other_reliable": (
        "No other rule is distinguishable from chance.",
        "Trong các luật còn lại, không luật nào phân biệt được với ngẫu nhiên.",
    ),
    "no_rules": (
        "No rule qualifies. A lower `min support` or `min confidence` may find some.",
        "Không luật nào đạt yêu cầu. Có thể giảm `min support` hoặc `min confidence`.",
    ),
    "try_search": (
        "Classes use every condition, so they are small; `method search` finds shorter rules.",
        "Lớp tương đồng dùng mọi điều kiện nên nhỏ; `method search` tìm các luật ngắn hơn.",
    ),
    "written_caveat": (
        "A written rule is reliable only if it was written before seeing the data.",
        "Luật tự viết chỉ đáng tin cậy nếu được viết trước khi xem dữ liệu.",
    ),
    "holdout": (
        "The other {share:%} were held out to test them.",
        "{share:%} còn lại được dành để kiểm tra.",
    ),
    "holdout where": (
        "Those with `{premise}` were held out to test them.",
        "Những ai có `{premise}` được dành để kiểm tra.",
    ),
    "group reliable": ("Reliable", "Đáng tin cậy"),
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
    "held_out": ("Held out: {confidence:~%}[ of {n:~}]", "Phần giữ lại: {confidence:~%}[ của {n:~}]"),
    "held_out_count": ("of {n:~}", "của {n:~}"),
    "counterexamples": (
        "{n:~counter-example|counter-examples}[, such as {objects}]",
        "{n:~} phản ví dụ[, như {objects}]",
    ),
    "counterexamples weighted": ("counter-examples include {objects}", "có phản ví dụ như {objects}"),
    "unknown_cells": (
        "Of this group, {n:~matches|match} only through an unknown cell; the test and the interval leave those out.",
        "Trong nhóm này có {n:~} đối tượng chỉ khớp nhờ ô không rõ; kiểm định và khoảng ước lượng không tính họ.",
    ),
    "unknown_count": ("{n:~} unknown", "{n:~} không rõ"),
    "unknown_key": (
        "Unknown objects match a rule only through an unknown cell. They are in its counts, but the test and the interval leave them out.",
        "Đối tượng không rõ chỉ khớp với luật nhờ ô không rõ. Họ có trong số đếm, nhưng kiểm định và khoảng ước lượng không tính họ.",
    ),
    "headline": (
        "{conclusion} for {confidence:~%} of this group ({n_ab:~} of {n_a})[, against {base:~%} overall]:",
        "{conclusion} ở {confidence:~%} nhóm này ({n_ab:~} trên {n_a})[, so với {base:~%} tính chung]:",
    ),
    "headline weighted": (
        "{conclusion} for {confidence:~%} (weighted) of this group[ of {people:~person|people}][, against {base:~%} overall]:",
        "{conclusion} ở {confidence:~%} (có trọng số) nhóm[ {people:~} người] này[, so với {base:~%} tính chung]:",
    ),
    "rules_shown": (
        "The {shown} strongest of {n} rules are shown; the table `rules` has all.",
        "Chỉ hiện {shown} luật mạnh nhất trong {n}; bảng `rules` có đủ.",
    ),
    "search_rules": ("Search these rules", "Tìm trong các luật"),
    "head rank": ("Rank", "Hạng"),
    "head premise": ("If", "Nếu"),
    "head conclusion": ("Then", "Thì"),
    "head matches": ("Holds for", "Đúng với"),
    "head people": ("People", "Số người"),
    "head confidence": ("Confidence", "Độ tin cậy"),
    "head base": ("Overall", "Tính chung"),
    "head intensity": ("Intensity", "Cường độ hàm ý"),
    "head index": ("Index", "Chỉ số hàm ý"),
    "head holdout": ("Held out", "Phần giữ lại"),
    "head trust": ("Trust", "Đánh giá"),
    "head support": ("Support: share of all objects", "Độ hỗ trợ: tỉ lệ trên mọi đối tượng"),
    "plot": (
        "Each rule by its support and confidence. Filled dots are reliable.",
        "Các luật theo độ hỗ trợ và độ tin cậy. Chấm đặc là luật đáng tin cậy.",
    ),
    "classes": ("Groups", "Các lớp tương đồng tối đại"),
    "classes_intro": (
        "The members of a group share an answer on every condition. Those with the strongest rules come first.",
        "Thành viên của một lớp có chung câu trả lời ở mọi điều kiện. Lớp có luật mạnh nhất đứng trước.",
    ),
    "class_size": ("{n:~member|members}", "{n:~} thành viên"),
    "class_unsized": ("Group {number}", "Lớp {number}"),
    "within": ("{by} = {segment}", "{by} = {segment}"),
}
