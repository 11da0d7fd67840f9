"""What is said of a scorecard, and of the lists that it makes."""

MESSAGES = {
    "scorecard": ("Scorecard: {name}", "Thẻ điểm: {name}"),
    "card_purpose": (
        "It gives each one a risk: the chance that {outcome}.",
        "Thẻ điểm cho biết nguy cơ của từng đối tượng, tức khả năng {outcome}.",
    ),
    "card_empty": (
        "The scorecard is empty: no rule was found that tells better than chance whether {outcome}. Everyone gets the same risk.",
        "Thẻ điểm trống: không tìm được luật nào dự báo việc {outcome} tốt hơn đoán ngẫu nhiên. Mọi đối tượng có nguy cơ như nhau.",
    ),
    "card_learnt": (
        "It was learnt on {n:~person|people}[; {base:~%} had this outcome].",
        "Thẻ điểm được xây dựng từ {n:~} đối tượng[, trong đó {base:~%} có kết quả này].",
    ),
    "card_learnt weighted": (
        "It was learnt on {n:~person|people}[, of whom {base:~%} had this outcome].",
        "Thẻ điểm được xây dựng từ {n:~} người[, trong đó {base:~%} có kết quả này].",
    ),
    "card_drawn": (
        "They are a seeded random sample of {n:the ~} on the cluster, and the counts here are of that sample.",
        "Đó là một mẫu ngẫu nhiên cố định, rút từ {n:~} đối tượng trên cụm máy; các số đếm ở đây tính trên mẫu đó.",
    ),
    "card_start": (
        "Start at {points}, and add the points of every rule that holds:",
        "Bắt đầu từ {points} điểm, rồi cộng điểm của mọi luật mà đối tượng thỏa:",
    ),
    "card_rule": ("{points} if {premise} (holds for {n:~})", "{points} nếu {premise} (đúng với {n:~} đối tượng)"),
    "card_rule weighted": ("{points} if {premise} ({n:~person|people})", "{points} nếu {premise} ({n:~} người)"),
    "card_withheld": (
        "{n:rule is|rules are} withheld for naming too few people, so some totals cannot be added up from this card.",
        "{n} luật bị ẩn vì liên quan đến quá ít người, nên với một số đối tượng không thể tự cộng ra tổng điểm.",
    ),
    "card_total": ("Then look up the total:", "Sau đó tra nguy cơ theo tổng điểm:"),
    "card_beyond": (
        "Beyond these totals, the risk only moves nearer to 0% or 100%.",
        "Ngoài các mức điểm này, nguy cơ chỉ tiến gần hơn về 0% hoặc 100%.",
    ),
    "head rule": ("Rule", "Luật"),
    "head points": ("Points", "Điểm"),
    "head total": ("Total", "Tổng điểm"),
    "head risk": ("Risk", "Nguy cơ"),
    "head object": ("Object", "Đối tượng"),
    "head reasons": ("Rules that hold", "Các luật được thỏa"),
    "scored": ("Scored {n:~person|people}.", "Đã chấm điểm {n:~} đối tượng."),
    "scored and selected": (
        "Scored {n:~person|people}, and selected {selected:~} at the highest risk.",
        "Đã chấm điểm {n:~} đối tượng và chọn {selected:~} đối tượng có nguy cơ cao nhất.",
    ),
    "scored empty": (
        "The scorecard is empty, so all ({n:~}) have the same risk. Their order, and any selection, is a lottery.",
        "Thẻ điểm trống nên tất cả ({n:~} đối tượng) có nguy cơ như nhau. Thứ tự và việc ai được chọn chỉ là bốc thăm.",
    ),
    "scored_unproven": (
        "The scorecard is not shown to beat chance here, so do not rely on this list or on the numbers to expect.",
        "Chưa có bằng chứng rằng ở đây thẻ điểm tốt hơn đoán ngẫu nhiên, nên đừng dựa vào danh sách hay các số dự kiến này.",
    ),
    "scored_training": (
        "This is the data that the scorecard was learnt from, so how well it fits here proves nothing.",
        "Đây chính là dữ liệu dùng để xây dựng thẻ điểm, nên việc thẻ điểm khớp với nó không chứng minh được gì.",
    ),
    "scored_overlap": (
        "This source is a query on the data that the scorecard was learnt from. If they share objects, the results here flatter it.",
        "Nguồn này được truy vấn từ dữ liệu dùng để xây dựng thẻ điểm. Nếu hai bên có chung đối tượng thì kết quả ở đây tốt hơn thực tế.",
    ),
    "expected": (
        "If they are like those it was learnt on, expect that {outcome} for {expected}.",
        "Nếu họ giống nhóm dùng để xây dựng thẻ điểm, dự kiến có {expected} trường hợp {outcome}.",
    ),
    "expected selected": (
        "If they are like those it was learnt on, expect that {outcome} for {expected} of the selected; as many picked at random would hold {by_chance}.",
        "Nếu họ giống nhóm dùng để xây dựng thẻ điểm, dự kiến trong số được chọn có {expected} trường hợp {outcome}; chọn ngẫu nhiên cùng số lượng thì có {by_chance}.",
    ),
    "edge": (
        "At the edge of the list, {n:~} tie with a total of {points}; a fixed lottery selected {selected:~} of them.",
        "Ở cuối danh sách có {n:~} đối tượng cùng được {points} điểm; {selected:~} trong số đó được chọn bằng một cách bốc thăm cố định.",
    ),
    "selected_outcome": (
        "In fact, of {n:the ~} selected, {outcome} for {found:~}; as many picked at random would hold {by_chance:~}.",
        "Thực tế, trong {n:~} đối tượng được chọn có {found:~} trường hợp {outcome}; chọn ngẫu nhiên cùng số lượng thì có {by_chance:~}.",
    ),
    "selected_outcome partly": (
        "The outcome is known for {n:~} of the selected, and {outcome} for {found:~} of those; as many picked at random among the known would hold {by_chance:~}.",
        "Đã biết kết quả của {n:~} đối tượng được chọn, trong đó có {found:~} trường hợp {outcome}; chọn ngẫu nhiên cùng số lượng trong nhóm đã biết kết quả thì có {by_chance:~}.",
    ),
    "list_head": ("The head of the list", "Đầu danh sách"),
    "list_rest": (
        "Every total starts at {points}. The list gives each one's key, or else the number of its row.[ The table `{table}` has the whole list.]",
        "Tổng điểm nào cũng bắt đầu từ {points}. Đối tượng được ghi theo khóa, nếu không có khóa thì theo số thứ tự dòng.[ Danh sách đầy đủ nằm trong bảng `{table}`.]",
    ),
    "no_reasons": ("none", "không có"),
}
