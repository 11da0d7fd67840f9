"""What is said of `reduce`."""

MESSAGES = {
    "reduction": ("Reduction of {name}", "Rút gọn {name}"),
    "reduct": (
        "These {k} of your {n:question|questions} decide as well as all of them: {names}.",
        "Chỉ cần {k} trong {n} câu hỏi là xác định được kết quả tốt như khi dùng tất cả: {names}.",
    ),
    "reduct_one": (
        "One of your {n:question|questions} decides as well as all of them: {names}.",
        "Chỉ cần một trong {n} câu hỏi là xác định được kết quả tốt như khi dùng tất cả: {names}.",
    ),
    "reduct_all": ("Every one of your {n:question|questions} is needed.", "Cần cả {n} câu hỏi."),
    "reduct_none": (
        "No question narrows down the decision of any object.",
        "Không câu hỏi nào giúp xác định kết quả.",
    ),
    "nearly_all_alone": (
        "nearly every object is alone in its class",
        "hầu như mỗi đối tượng trả lời một kiểu",
    ),
    "most_alone": ("most objects are alone in their class", "phần lớn đối tượng trả lời không giống ai"),
    "reduct_alone": (
        "This proves nothing about which questions are needed: {isolation} ({share:~%} answer like no other), and any decision at all would seem to follow from such answers. Try fewer conditions, or fewer values in each.",
        "Điều này không chứng minh được câu hỏi nào là cần thiết: {isolation} ({share:~%} không trùng câu trả lời với ai), nên kết quả nào cũng có vẻ suy ra được từ các câu trả lời. Hãy thử bớt điều kiện, hoặc bớt giá trị của mỗi điều kiện.",
    ),
    "reduct_identifier": (
        "This proves nothing about which questions are needed: {name} works as an identifier, so {isolation}, and any decision at all would seem to follow from it. Take {name} out of the conditions, or group its values.",
        "Điều này không chứng minh được câu hỏi nào là cần thiết: {name} giống như mã định danh, nên {isolation} và kết quả nào cũng có vẻ suy ra được. Hãy bỏ {name} khỏi các điều kiện, hoặc gộp các giá trị của nó.",
    ),
    "reduct_undecided": (
        "This proves nothing about which questions are needed: even together, the answers fix the decision of no object. `method search` finds tendencies that have exceptions.",
        "Điều này không chứng minh được câu hỏi nào là cần thiết: dù gộp lại, các câu trả lời không xác định chắc chắn kết quả của đối tượng nào. `method search` tìm được các xu hướng có ngoại lệ.",
    ),
    "reduct_undecided rounded": (
        "This proves nothing about which questions are needed: even together, the answers fix the decision of hardly any object. `method search` finds tendencies that have exceptions.",
        "Điều này không chứng minh được câu hỏi nào là cần thiết: dù gộp lại, các câu trả lời hầu như không xác định chắc chắn được kết quả của ai. `method search` tìm được các xu hướng có ngoại lệ.",
    ),
    "reducts_count": ("There are {n} such sets (reducts).", "Có {n} tập rút gọn như vậy."),
    "reducts_incomplete": (
        "There are too many such sets (reducts) to list; this is one short one.",
        "Có quá nhiều tập rút gọn để liệt kê; đây là một tập ngắn.",
    ),
    "dependency": (
        "Together, the answers fix the decision of {share:~%} of the objects.",
        "Gộp lại, các câu trả lời xác định chắc chắn kết quả của {share:~%} số đối tượng.",
    ),
    "dependency weighted": (
        "Together, the answers fix the decision of {share:~%} (weighted) of {n:~person|people}.",
        "Các câu trả lời xác định chắc chắn kết quả của {share:~%} (có trọng số) trong {n:~} người.",
    ),
    "core": ("No set can do without {names}.", "Tập lõi, không thể thiếu: {names}."),
    "no_core": (
        "Any one question can be replaced by others.",
        "Tập lõi rỗng: câu hỏi nào cũng thay được bằng câu khác.",
    ),
    "significance": (
        "Without {name}, {share:~%} of the objects lose their certain decision.",
        "Nếu bỏ {name} thì không còn xác định chắc chắn được kết quả của {share:~%} số đối tượng.",
    ),
    "significance weighted": (
        "Without {name}, {share:~%} (weighted) lose their certain decision.",
        "Nếu bỏ {name} thì không còn xác định chắc chắn được kết quả của {share:~%} (có trọng số).",
    ),
    "approximation": (
        "{decision}: [{lower:~} certainly, ]{upper:~} possibly",
        "{decision}: [{lower:~} chắc chắn (xấp xỉ dưới), ]{upper:~} có thể (xấp xỉ trên)",
    ),
}
