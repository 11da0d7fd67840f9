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
    "no_findings": ("There is no finding.", "Không có phát hiện nào."),
    "no_findings rounded": ("There is no finding to show.", "Không có phát hiện nào để hiển thị."),
    "no_findings for": (
        "Other outcomes have no finding, such as {conclusions}.",
        "Các kết quả khác không có phát hiện nào, chẳng hạn {conclusions}.",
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
    "ranked_rules": ("Ranked rules, which may overlap", "Các luật theo thứ hạng (có thể trùng đối tượng)"),
    "brief_rule": ("{rule}: {share:~%}[ of {n:~}]", "{rule}: {share:~%}[ trong {n:~}]"),
    "brief_rule chance": (
        "{rule}: {share:~%}[ of {n:~}], possibly chance",
        "{rule}: {share:~%}[ trong {n:~}], có thể do ngẫu nhiên",
    ),
    "findings_key": (
        "A finding is stronger than chance explains.",
        "Mọi phát hiện đều có ý nghĩa thống kê, tức là khó có thể do ngẫu nhiên.",
    ),
    "finding_interval": ("95% interval {low} to {high}", "khoảng ước lượng 95%: {low} đến {high}"),
    "coverage of one": (
        "This group is {pointed:~%} of the {they}{weighted}, and has {covered:~%} of those with this outcome.",
        "Nhóm này chiếm {pointed:~%} số {they}{weighted} và gồm {covered:~%} số trường hợp có kết quả này.",
    ),
    "coverage": (
        "Together these groups are {pointed:~%} of the {they}{weighted}, and have {covered:~%} of those with this outcome.",
        "Gộp lại, các nhóm này chiếm {pointed:~%} số {they}{weighted} và gồm {covered:~%} số trường hợp có kết quả này.",
    ),
    "coverage with more": (
        "With {n:more group|more groups}[ in the table `{table}`], they are {pointed:~%} of the {they}{weighted}, and have {covered:~%} of those with this outcome.",
        "Tính thêm {n} nhóm nữa[ trong bảng `{table}`], các nhóm này chiếm {pointed:~%} số {they}{weighted} và gồm {covered:~%} số trường hợp có kết quả này.",
    ),
    "by_weight": (" (weighted)", " (có trọng số)"),
    "more_outcomes": (
        "… and {n:finding|findings} for other outcomes[: see the table `{table}`].",
        "… và {n} phát hiện cho các kết quả khác[: xem bảng `{table}`].",
    ),
}
