"""What is said of a search's findings."""

MESSAGES = {
    "findings_found": (
        "{findings:finding|findings} for {decision}, on {n:~person|people}.",
        "{findings} phát hiện về {decision}, trên {n:~} đối tượng.",
    ),
    "findings_found weighted": (
        "{findings:finding|findings} for {decision}[, on {n:~person|people}].",
        "{findings} phát hiện về {decision}[, trên {n:~} người].",
    ),
    "findings_key": (
        "A finding is stronger than chance explains. Brackets hold 95% intervals.",
        "Mọi phát hiện đều có ý nghĩa thống kê, tức là khó có thể do ngẫu nhiên. Trong ngoặc là khoảng ước lượng 95%.",
    ),
    "no_findings": ("There is no finding.", "Không có phát hiện nào."),
    "no_findings rounded": ("There is no finding to show.", "Không có phát hiện nào để hiển thị."),
    "no_findings for": (
        "Other outcomes have no finding, such as {conclusions}.",
        "Các kết quả khác không có phát hiện nào, chẳng hạn {conclusions}.",
    ),
    "outcome": ("{conclusion}[: {base:~%} of all]", "{conclusion}[: chiếm {base:~%} tổng số]"),
    "outcome in segment": (
        "{conclusion}[: {base:~%} of this segment]",
        "{conclusion}[: chiếm {base:~%} phân nhóm này]",
    ),
    "first_finding": ("where {premise}", "khi {premise}"),
    "later_finding": ("then, of the rest, where {premise}", "trong số còn lại, khi {premise}"),
    "finding_rate": (
        "{share:~%} of {n}[ ({low} to {high})][, against {base:~%}]",
        "{share:~%} trong {n} đối tượng[ ({low} đến {high})][, so với {base:~%}]",
    ),
    "finding_rate weighted": (
        "{share:~%} (weighted) of {n:~person|people}[ ({low} to {high})][, against {base:~%}]",
        "{share:~%} (có trọng số) trong {n:~} người[ ({low} đến {high})][, so với {base:~%}]",
    ),
    "finding_overall": (
        "{share:~%} of all {n} who fit it",
        "nếu tính cả {n} đối tượng thỏa điều kiện thì tỉ lệ là {share:~%}",
    ),
    "finding_overall weighted": (
        "{share:~%} of all who fit it ({n:~person|people})",
        "nếu tính cả {n:~} người thỏa điều kiện thì tỉ lệ là {share:~%}",
    ),
    "mean": ("their mean is {mean}[, against {base}]", "trung bình của họ là {mean}[, so với {base}]"),
    "finding_held_out": (
        "Held out: {share:~%} of {n:~}[, against {base:~%}].",
        "Trên phần để riêng: {share:~%} trong {n:~}[, so với {base:~%}].",
    ),
    "finding_failed": ("It did not hold there.", "Phát hiện này không còn đúng trên phần đó."),
    "finding_untested": ("Too few were held out to test it.", "Phần để riêng có quá ít đối tượng để kiểm tra."),
    "coverage of one": (
        "It points to {pointed:~%} of all, who include {covered:~%} of those with this outcome.",
        "Nhóm này chiếm {pointed:~%} tổng số và bao gồm {covered:~%} số trường hợp có kết quả này.",
    ),
    "coverage": (
        "Together they point to {pointed:~%} of all, who include {covered:~%} of those with this outcome.",
        "Gộp lại, các nhóm này chiếm {pointed:~%} tổng số, và gồm {covered:~%} số trường hợp có kết quả này.",
    ),
    "coverage with more": (
        "With {n} more in the table `findings`, they point to {pointed:~%} of all, who include {covered:~%} of those with this outcome.",
        "Cùng {n} phát hiện nữa trong bảng `findings`, các nhóm này chiếm {pointed:~%} tổng số, và gồm {covered:~%} số trường hợp có kết quả này.",
    ),
    "more_outcomes": (
        "… and {n:finding|findings} for other outcomes: see the table `findings`.",
        "… và {n} phát hiện cho các kết quả khác: xem bảng `findings`.",
    ),
    "ranked_rules": ("Ranked rules, which may overlap", "Các luật theo thứ hạng (có thể trùng đối tượng)"),
    "brief_rule": ("{rule}: {share:~%}[ of {n:~}]", "{rule}: {share:~%}[ trong {n:~}]"),
    "brief_rule chance": (
        "{rule}: {share:~%}[ of {n:~}], possibly chance",
        "{rule}: {share:~%}[ trong {n:~}], có thể do ngẫu nhiên",
    ),
}
