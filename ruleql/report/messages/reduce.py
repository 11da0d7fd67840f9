"""What is said of `reduce`."""

MESSAGES = {
    "reduction": ("Reduction of {name}", "Rút gọn {name}"),
    "nearly_all_alone": (
        "nearly all {they} answer in a way of their own",
        "hầu như mỗi {they} trả lời một kiểu",
    ),
    "most_alone": ("most {they} answer in a way of their own", "phần lớn {they} trả lời không giống ai"),
    "reduct_alone": (
        "This proves nothing about which questions are needed: {isolation} ({share:~%} answer like no other), and any decision at all would seem to follow from such answers. Try fewer conditions, or fewer values in each.",
        "Điều này không chứng minh được câu hỏi nào là cần thiết: {isolation} ({share:~%} không trùng câu trả lời với ai), nên kết quả nào cũng có vẻ suy ra được từ các câu trả lời. Hãy thử bớt điều kiện, hoặc bớt giá trị của mỗi điều kiện.",
    ),
    "reduct_identifier": (
        "This proves nothing about which questions are needed: {name} works as an identifier, so {isolation}, and any decision at all would seem to follow from it. Take {name} out of the conditions, or group its values.",
        "Điều này không chứng minh được câu hỏi nào là cần thiết: {name} giống như mã định danh, nên {isolation} và kết quả nào cũng có vẻ suy ra được. Hãy bỏ {name} khỏi các điều kiện, hoặc gộp các giá trị của nó.",
    ),
    "reduct_undecided": (
        "This proves nothing about which questions are needed: even together, the answers never fix {outcome}. `method search` finds tendencies that have exceptions.",
        "Điều này không chứng minh được câu hỏi nào là cần thiết: dù gộp lại, các câu trả lời không xác định chắc chắn {outcome} trong trường hợp nào. `method search` tìm được các xu hướng có ngoại lệ.",
    ),
    "reduct_undecided rounded": (
        "This proves nothing about which questions are needed: even together, the answers hardly ever fix {outcome}. `method search` finds tendencies that have exceptions.",
        "Điều này không chứng minh được câu hỏi nào là cần thiết: dù gộp lại, các câu trả lời hầu như không xác định chắc chắn được {outcome}. `method search` tìm được các xu hướng có ngoại lệ.",
    ),
    "core": ("No set can do without {names}.", "Tập lõi, không thể thiếu: {names}."),
    "no_core": (
        "Any one question can be replaced by others.",
        "Tập lõi rỗng: câu hỏi nào cũng thay được bằng câu khác.",
    ),
    "significance": (
        "Without {name}, {share:~%} of the {they} lose their certain decision.",
        "Nếu bỏ {name} thì không còn xác định chắc chắn được kết quả của {share:~%} số {they}.",
    ),
    "significance weighted": (
        "Without {name}, {share:~%} (weighted) lose their certain decision.",
        "Nếu bỏ {name} thì không còn xác định chắc chắn được kết quả của {share:~%} (có trọng số).",
    ),
    "approximation": (
        "{decision}: [{lower:~} certainly, ]{upper:~} possibly",
        "{decision}: [{lower:~} chắc chắn (xấp xỉ dưới), ]{upper:~} có thể (xấp xỉ trên)",
    ),
    "reduct": (
        "These {k} of your {n:question|questions} tell {outcome} as well as all of them: {names}.",
        "Chỉ cần {k} trong {n} câu hỏi là xác định được {outcome} tốt như khi dùng tất cả: {names}.",
    ),
    "reduct_one": (
        "One of your {n:question|questions} tells {outcome} as well as all of them: {names}.",
        "Chỉ cần một trong {n} câu hỏi là xác định được {outcome} tốt như khi dùng tất cả: {names}.",
    ),
    "reduct_all": (
        "Every one of your {n:question|questions} is needed to tell {outcome}.",
        "Cần cả {n} câu hỏi để xác định {outcome}.",
    ),
    "reduct_none": ("No question narrows down {outcome}.", "Không câu hỏi nào giúp xác định {outcome}."),
    "dependency": (
        "Together, the answers fix {outcome} for {share:~%} of the {they} here.",
        "Gộp lại, các câu trả lời xác định chắc chắn {outcome} của {share:~%} số {they} ở đây.",
    ),
    "dependency weighted": (
        "Together, the answers fix {outcome} for {share:~%} (weighted) of {n:~person|people}.",
        "Gộp lại, các câu trả lời xác định chắc chắn {outcome} của {share:~%} (có trọng số) trong {n:~} người.",
    ),
    "reducts_count": ("There are {n} such sets of questions.", "Có {n} bộ câu hỏi như vậy."),
    "reducts_incomplete": (
        "There are too many such sets of questions to list; this is one short one.",
        "Có quá nhiều bộ câu hỏi như vậy nên không liệt kê hết; đây là một bộ ngắn.",
    ),
    "other_reducts": ("The other sets (reducts)", "Các bộ câu hỏi khác (tập rút gọn)"),
}
