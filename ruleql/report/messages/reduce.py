"""What is said of `reduce`."""

MESSAGES = {
    "reduction": ("Reduction of {name}", "Rút gọn {name}"),
    "reduct": (
        "These {k} of your {n:question|questions} decide as well as all of them: {names}.",
        "{k} trong {n} câu hỏi này quyết định tốt như toàn bộ: {names}.",
    ),
    "reduct_one": (
        "One of your {n:question|questions} decides as well as all of them: {names}.",
        "Một trong {n} câu hỏi đã quyết định tốt như toàn bộ: {names}.",
    ),
    "reduct_all": ("Every one of your {n:question|questions} is needed.", "Cần cả {n} câu hỏi."),
    "reduct_none": (
        "No question narrows down the decision of any object.",
        "Không câu hỏi nào thu hẹp được quyết định của đối tượng nào.",
    ),
    "nearly_all_alone": (
        "nearly every object is alone in its class",
        "hầu như đối tượng nào cũng đứng một mình trong lớp của nó",
    ),
    "most_alone": ("most objects are alone in their class", "phần lớn đối tượng đứng một mình trong lớp của mình"),
    "reduct_alone": (
        "This proves nothing about which questions are needed: {isolation} ({share:~%} answer like no other), and any decision at all would seem to follow from such answers. Try fewer conditions, or fewer values in each.",
        "Kết quả này không chứng minh được câu hỏi nào là cần thiết: {isolation} ({share:~%} không trùng câu trả lời với ai), nên quyết định nào cũng có vẻ suy ra được từ các câu trả lời. Hãy thử bớt điều kiện, hoặc bớt giá trị của mỗi điều kiện.",
    ),
    "reduct_identifier": (
        "This proves nothing about which questions are needed: {name} works as an identifier, so {isolation}, and any decision at all would seem to follow from it. Take {name} out of the conditions, or group its values.",
        "Kết quả này không chứng minh được câu hỏi nào là cần thiết: {name} giống như mã định danh, nên {isolation} và quyết định nào cũng có vẻ suy ra được. Hãy bỏ {name} khỏi các điều kiện, hoặc gộp các giá trị của nó.",
    ),
    "reduct_undecided": (
        "This proves nothing about which questions are needed: even together, the answers fix the decision of no object. `method search` finds tendencies that have exceptions.",
        "Kết quả này không chứng minh được câu hỏi nào là cần thiết: dù gộp lại, các câu trả lời không xác định chắc chắn quyết định của đối tượng nào. `method search` tìm được các xu hướng có ngoại lệ.",
    ),
    "reduct_undecided rounded": (
        "This proves nothing about which questions are needed: even together, the answers fix the decision of hardly any object. `method search` finds tendencies that have exceptions.",
        "Kết quả này không chứng minh được câu hỏi nào là cần thiết: dù gộp lại, các câu trả lời hầu như không xác định chắc chắn được quyết định của ai. `method search` tìm được các xu hướng có ngoại lệ.",
    ),
    "reducts_count": ("There are {n} such sets (reducts).", "Có {n} tập rút gọn như vậy."),
    "reducts_incomplete": (
        "There are too many such sets (reducts) to list; this is one short one.",
        "Có quá nhiều tập rút gọn để liệt kê; đây là một tập ngắn.",
    ),
    "dependency": (
        "Together, the answers fix the decision of {share:~%} of the objects.",
        "Các câu trả lời xác định chắc chắn quyết định của {share:~%} đối tượng.",
    ),
    "dependency weighted": (
        "Together, the answers fix the decision of {share:~%} (weighted) of {n:~person|people}.",
        "Các câu trả lời xác định chắc chắn quyết định của {share:~%} (có trọng số) trong {n:~} người.",
    ),
    "core": ("No set can do without {names}.", "Tập lõi, không thể thiếu: {names}."),
    "no_core": (
        "Any one question can be replaced by others.",
        "Tập lõi rỗng: câu hỏi nào cũng thay được bằng câu khác.",
    ),
    "significance": (
        "Without {name}, {share:~%} of the objects lose their certain decision.",
        "Bỏ {name} thì {share:~%} đối tượng không còn quyết định chắc chắn.",
    ),
    "significance weighted": (
        "Without {name}, {share:~%} (weighted) lose their certain decision.",
        "Bỏ {name} thì {share:~%} (có trọng số) không còn quyết định chắc chắn.",
    ),
    "approximation": (
        "{decision}: [{lower:~} certainly, ]{upper:~} possibly",
        "{decision}: [{lower:~} chắc chắn (xấp xỉ dưới), ]{upper:~} có thể (xấp xỉ trên)",
    ),
}
