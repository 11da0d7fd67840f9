"""What the page says around its filters, its lists of members and its groups."""

MESSAGES = {
    "filter outcome": ("Outcome", "Kết quả"),
    "filter question": ("Question", "Câu hỏi"),
    "filter answer": ("Answer", "Câu trả lời"),
    "filter any": ("Any", "Tất cả"),
    "filter clear": ("Clear", "Bỏ lọc"),
    "filter count": ("# of the {n:rule|rules} on this page", "# trong số {n} luật trên trang này"),
    "answer !=": ("not {value}", "không phải {value}"),
    "answer is missing": ("is missing", "không trả lời"),
    "answer is answered": ("is answered", "có trả lời"),
    "answer is empty": ("is empty", "không chọn gì"),
    "answer is unknown": ("is unknown", "không rõ"),
    "answer lacks": ("without {value}", "không chọn {value}"),
    "rule_opens": ("Open a rule for its counts and its people.", "Mở một luật để xem số đếm và danh sách thành viên."),
    "rule_opens rounded": ("Open a rule for its counts.", "Mở một luật để xem số đếm."),
    "rule_counts": ("{conclusion}: {evidence}.", "{conclusion}: {evidence}."),
    "members": ("Members: {n}", "Thành viên: {n}"),
    "members against": ("Counter-examples: {n}", "Ngoại lệ: {n}"),
    "members cut": ("{title}; only the first {n} are here", "{title}; ở đây chỉ có {n} mục đầu"),
    "members copy": ("Copy", "Sao chép"),
    "members copied": ("Copied", "Đã chép"),
    "members save": ("Save", "Lưu tệp"),
    "members held out": (
        "The lists include {n:person who was|people who were} held out, and so not counted above.",
        "Danh sách gồm cả {n} người thuộc phần để riêng, nên không có trong số đếm ở trên.",
    ),
    "members counted": (
        "The lists count rows, and a row may stand for several people.",
        "Danh sách đếm theo dòng; một dòng có thể ứng với nhiều người.",
    ),
    "members of rules": (
        "Some lists of people are cut or left out, for lack of room. Whoever made this report can list them whole.",
        "Một số danh sách bị cắt bớt hoặc lược đi vì không đủ chỗ. Người lập báo cáo có thể xuất danh sách đầy đủ.",
    ),
    "members of group": (
        "Whoever made this report can list them all: this is class {number}.",
        "Người lập báo cáo có thể xuất danh sách đầy đủ: đây là lớp số {number}.",
    ),
    "groups order": (
        "The members of a group share an answer to every question. First come the groups where most often {conclusion}[, which holds for {base:~%} overall].",
        "Thành viên một nhóm có chung câu trả lời ở mọi câu hỏi. Các nhóm được xếp từ cao đến thấp theo tỉ lệ trường hợp {conclusion}[; mức chung là {base:~%}].",
    ),
    "groups overlap": (
        "Groups overlap: {n:person is|people are} in more than one, so their sizes do not add up.",
        "Các nhóm trùng nhau một phần: {n} người thuộc nhiều nhóm, nên không thể cộng số thành viên của các nhóm.",
    ),
    "groups may overlap": (
        "Groups may overlap, and may leave some people out.",
        "Các nhóm có thể trùng nhau một phần, và có thể có người không thuộc nhóm nào.",
    ),
    "groups held out": (
        "Those who were held out are included here, so the figures differ from the rules'.",
        "Ở đây tính cả những người thuộc phần để riêng, nên số liệu khác với bảng luật.",
    ),
    "groups without held out": (
        "Those who were held out are not included.",
        "Không tính những người thuộc phần để riêng.",
    ),
    "groups without rate": (
        "A group shows a rate only where it gave a rule.",
        "Chỉ nhóm nào sinh ra luật mới có tỉ lệ.",
    ),
    "groups left out": ("{n:person is|people are} outside these groups", "{n} người không thuộc nhóm nào ở đây"),
    "groups left out why": (
        "Their own groups are too small for `min support`[, or among the {n} that are not shown].",
        "Nhóm của họ quá nhỏ so với `min support`[, hoặc nằm trong {n} nhóm không hiển thị ở đây].",
    ),
    "graph question": ("Only the implications of", "Chỉ xem các quan hệ của"),
    "graph every question": ("every question", "mọi câu hỏi"),
    "graph questions cut": (
        "The {n} questions with the strongest implications can be chosen.",
        "Có thể chọn trong {n} câu hỏi có quan hệ mạnh nhất.",
    ),
}
