"""What is said of `crosstab`."""

MESSAGES = {
    "crosstab": ("Crosstab of {name}", "Bảng chéo của {name}"),
    "crosstab_sheet": ("Crosstab {name}", "Bảng chéo {name}"),
    "crosstab_by": ("By {banner}", "Theo {banner}"),
    "changes": ("What changed", "Những thay đổi"),
    "differences_found": (
        "The groups differ by more than chance on {n} of {of:question|questions}.",
        "Ở {n} trong {of} câu hỏi, khác biệt giữa các nhóm có ý nghĩa thống kê.",
    ),
    "differences_none": (
        "On {of:question|questions}, no difference between the groups is larger than chance could give.",
        "Trong {of} câu hỏi, chưa thấy khác biệt nào giữa các nhóm có ý nghĩa thống kê.",
    ),
    "changes_found": (
        "The answers changed by more than chance on {n} of {of:question|questions}.",
        "Ở {n} trong {of} câu hỏi, thay đổi có ý nghĩa thống kê.",
    ),
    "changes_none": (
        "On {of:question|questions}, no change is larger than chance could give.",
        "Trong {of} câu hỏi, chưa thấy thay đổi nào có ý nghĩa thống kê.",
    ),
    "differences_untested": (
        "No question has enough answers from two groups to compare them.",
        "Không câu hỏi nào có đủ câu trả lời từ hai nhóm để so sánh.",
    ),
    "differences_largest": ("The largest, one for each question:", "Khác biệt rõ nhất ở từng câu hỏi:"),
    "difference": (
        "Where {group}, {answer} for {share:~%} of {base_people:~person|people}, against {others_share:~%} of {others_people:~other|others}.",
        "Ở nhóm {group} ({base_people:~} người), trường hợp {answer} chiếm {share:~%}, so với {others_share:~%} ở {others_people:~} người còn lại.",
    ),
    "difference_mean": (
        "[ Their mean is {mean}, against {overall} overall.]",
        "[ Trung bình của nhóm là {mean}, so với mức chung {overall}.]",
    ),
    "change": (
        "{answer} for {before}, and for {after}.",
        "Trường hợp {answer} trước chiếm {before}, sau chiếm {after}.",
    ),
    "change_side": (
        "{share:~%} of {base_people:~person|people} in {by_value}",
        "{share:~%} ở {by_value} ({base_people:~} người trả lời)",
    ),
    "change_mean": ("[ The mean went from {before} to {after}.]", "[ Trung bình từ {before} thành {after}.]"),
    "change_among_several": (
        "In {by_value}, {answer} for {share:~%} of {base_people:~person|people}, against {others_share:~%} of {others_people:~} in the other sources.",
        "Ở {by_value} ({base_people:~} người), trường hợp {answer} chiếm {share:~%}, so với {others_share:~%} trong {others_people:~} người ở các nguồn còn lại.",
    ),
    "crosstab_tables": ("Tables", "Các bảng"),
    "crosstab_key": (
        "Shares are of those in each column who answered. ▲ and ▼: higher or lower than among everyone else, by more than chance. *: fewer than {small} people, so read with care.",
        "Tỉ lệ tính trên số người trả lời của từng cột. ▲ và ▼: cao hơn hoặc thấp hơn những người còn lại, có ý nghĩa thống kê. *: dưới {small} người, cần thận trọng khi đọc.",
    ),
    "crosstab_intervals": (
        "The small print is each share's 95% interval.",
        "Dòng chữ nhỏ là khoảng ước lượng 95% của từng tỉ lệ.",
    ),
    "crosstab_panel": ("{feature} by {banner}", "{feature} theo {banner}"),
    "crosstab_all": ("All", "Tất cả"),
    "crosstab_people": ("People", "Số người"),
    "crosstab_base": ("People who answered", "Số người trả lời"),
    "crosstab_mean": ("Mean", "Trung bình"),
    "crosstab_marked": ("{n:cell differs|cells differ}", "{n} ô khác biệt"),
    "crosstab_elsewhere": (
        "The other tables are on the page (--html) and in the workbook (--xlsx).",
        "Các bảng còn lại có trong trang báo cáo (--html) và bảng tính (--xlsx).",
    ),
    "segment_shift": (
        "the widest gap is that {answer} for {share:~%} here, against {overall:~%} overall",
        "chênh lệch lớn nhất: trường hợp {answer} chiếm {share:~%} ở nhóm này, so với mức chung {overall:~%}",
    ),
    "try_crosstab": (
        "A verdict says little about shares. To compare those, add `{statement}`.",
        "Kết luận trên không so sánh tỉ lệ giữa các nhóm. Muốn so sánh, hãy thêm `{statement}`.",
    ),
}
