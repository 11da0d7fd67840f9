"""The receipt. A note's key is its `kind` in the table `notes`."""

MESSAGES = {
    "receipt": ("What was loaded", "Dữ liệu đã nạp"),
    "source": ("{name}: {n:~row|rows}[ from {location}]", "{name}: {n:~} dòng[ từ {location}]"),
    "source_unread": ("{name}: [{location}, ]not used", "{name}: [{location}, ]không dùng đến"),
    "profile": ("{name}: {n:~person|people}", "{name}: {n:~} đối tượng"),
    "applied profile": ("{name} in {source}", "{name} trong {source}"),
    "persons": (
        "They are the rows of {n:~person|persons}; tests and intervals allow for that.",
        "Các dòng này thuộc về {n:~người|người}; kiểm định và khoảng ước lượng đã tính đến điều đó.",
    ),
    "effective": (
        "Weighted, they count as {n:~}: the effective sample size.",
        "Sau khi gán trọng số, cỡ mẫu hiệu dụng là {n:~}.",
    ),
    "table": ("Table {name}: {n:~person|people}", "Bảng quyết định {name}: {n:~} đối tượng"),
    "hidden": (
        "These results hold no object, and leave out every answer, rule and group of fewer than five people.",
        "Tệp kết quả không lưu dữ liệu của từng đối tượng, và ẩn mọi câu trả lời, luật, nhóm có dưới năm người.",
    ),
    "hidden and rounded": (
        "These results hold no object and no spec, and leave out every answer, rule and group of fewer than {step} people.",
        "Tệp kết quả không lưu đặc tả hay dữ liệu của từng đối tượng, và ẩn mọi câu trả lời, luật, nhóm có dưới {step} người.",
    ),
    "rounded": (
        "Counts of people are rounded to the nearest {step} (≈), and shares are worked out from them, so those of small groups are rough. Verdicts, ranks and reliability come from the exact counts.",
        "Số người được làm tròn đến bội số gần nhất của {step} (≈) và các tỉ lệ được tính từ đó, nên với nhóm nhỏ chúng chỉ là ước chừng. Kết luận, thứ hạng và việc một luật có ý nghĩa thống kê hay không đều dựa trên số chính xác.",
    ),
    "title_rows": ("Left out {n:title row|title rows}[: {detail}]", "Bỏ {n} dòng tiêu đề[: {detail}]"),
    "skipped_lines": ("Skipped {n:line|lines} at the top.", "Bỏ qua {n} dòng đầu."),
    "empty_rows": ("Left out {n:~empty row|empty rows}.", "Bỏ {n:~} dòng trống."),
    "repeated_headers": ("Left out {n:repeat|repeats} of the header.", "Bỏ {n} dòng lặp lại tên cột."),
    "footer_rows": ("Left out {n:row|rows} at the end.", "Bỏ {n} dòng cuối."),
    "short_rows": (
        "In {n:~row|rows} the last cells are absent, and count as missing.",
        "Có {n:~} dòng thiếu ô; các ô đó được coi là không trả lời.",
    ),
    "other_sheets": ("{n:other sheet|other sheets} not read[: {detail}]", "Không đọc {n} trang tính khác[: {detail}]"),
    "where": ("`where[ {detail}]` left out {n:~row|rows}.", "`where[ {detail}]` loại {n:~} dòng."),
    "zero_weight": (
        "Left out {n:~row|rows} with a count or weight of 0.",
        "Bỏ {n:~} dòng có số lượng hoặc trọng số bằng 0.",
    ),
    "grouped": ("Grouped from {n:~row|rows}.", "Gộp từ {n:~} dòng."),
    "spellings": (
        "{feature}: merged the spellings of {n:value|values}[: {detail}]",
        "{feature}: gộp cách viết của {n} giá trị[: {detail}]",
    ),
    "sent_to_other": (
        "{feature}: {n:~answer|answers} became other[: {detail}]",
        "{feature}: {n:~} câu trả lời được gộp vào mục “khác”[: {detail}]",
    ),
    "sent_to_missing": (
        "{feature}: {n:~answer|answers} became missing[: {detail}]",
        "{feature}: {n:~} câu trả lời được coi là không trả lời[: {detail}]",
    ),
    "not_in_source": (
        "{feature}: there is no such column in {detail}, so {n:~} count as not asked.",
        "{feature}: {detail} không có cột này, nên {n:~} người được tính là không được hỏi.",
    ),
    "answers_not_in_source": (
        "{feature}: one source lacks {n:answer|answers} that others have, so the form may have changed[. Absent from {detail}]",
        "{feature}: một nguồn thiếu {n} câu trả lời mà nguồn khác có, có thể do phiếu đã thay đổi[. Không có trong {detail}]",
    ),
    "when_discarded": (
        "{feature}: its `when` is false for {n:~answer|answers}, now counted as not asked.",
        "{feature}: điều kiện `when` loại {n:~} câu trả lời; chúng được tính là không được hỏi.",
    ),
    "looks_like_set": (
        "{feature}: many values seem to join several answers. If they do, add `set split[ {detail}]`.",
        "{feature}: nhiều giá trị có vẻ gộp nhiều câu trả lời. Nếu đúng vậy, hãy thêm `set split[ {detail}]`.",
    ),
    "lone_bin": (
        "{feature}: all numbers[ ({detail})] fall into one bin.",
        "{feature}: mọi số[ ({detail})] đều rơi vào một khoảng.",
    ),
    "error_cells": (
        "{n:cell holds|cells hold} an error such as #N/A, read as missing.",
        "{n} ô báo lỗi như #N/A, được coi là không trả lời.",
    ),
    "hidden_rows": (
        "{n:row is|rows are} hidden in the sheet, and read like the others.",
        "{n} dòng bị ẩn trong trang tính vẫn được đọc như các dòng khác.",
    ),
    "merged_cells": (
        "{n:merged cell counts|merged cells count} for each row covered.",
        "{n} ô gộp được tính cho từng dòng bên trong.",
    ),
    "unanswered": (
        "Up to {n:~%} gave no answer to {detail}. That counts as having none of the values, and can make the rest seem to go together; `where {feature} is answered` leaves such objects out.",
        "Tới {n:~%} không trả lời {detail}. Họ được coi là không có giá trị nào, nên các giá trị còn lại có thể có vẻ đi cùng nhau; `where {feature} is answered` loại các đối tượng đó.",
    ),
    "unseen_value": (
        "{feature}: a condition names a value that nobody gave[: {detail}]",
        "{feature}: điều kiện nêu một giá trị không ai chọn[: {detail}]",
    ),
    "out_of_range": (
        "{feature}: most numbers ({n:~}) lie outside the range that was learnt on[, {detail}]. Check that the unit and the scale are the same.",
        "{feature}: phần lớn các số ({n:~}) nằm ngoài khoảng giá trị của dữ liệu ban đầu[, {detail}]. Hãy kiểm tra xem đơn vị và thang đo có giống nhau không.",
    ),
    "no_decision": ("Left out {n:~person|people} with no known {feature}.", "Bỏ {n:~} đối tượng không rõ {feature}."),
    "not_useful": (
        "Left out {n:condition|conditions} as not useful[: {detail}]",
        "Bỏ {n} điều kiện không hữu ích[: {detail}]",
    ),
    "onehot_partial": ("The binary form is too wide for {detail}.", "Dạng nhị phân không đủ chỗ cho {detail}."),
    "on_cluster": (
        "The objects stay on the cluster. Run a rule's predicate there, on decision_tables.cluster_query.",
        "Các đối tượng vẫn nằm trên cụm máy. Muốn liệt kê, hãy chạy cột `predicate` của luật tại đó, trên `decision_tables.cluster_query`.",
    ),
    "percentages": (
        "{feature}: read as percentages, so a rule writes 80% as 0.8.",
        "{feature}: được đọc là phần trăm, nên trong luật 80% được viết là 0.8.",
    ),
    "giveaway": (
        "{question} all but gives away {outcome}: it picks out {n:~%} of those with one outcome, with almost no error. If it is only known afterwards, it foretells nothing, and should be left out.",
        "{question} gần như cho biết trước {outcome}: câu này chỉ ra {n:~%} số trường hợp của một kết quả mà hầu như không sai. Nếu chỉ biết được thông tin này sau khi đã có kết quả thì nó không dự báo được gì, và nên bỏ đi.",
    ),
}
