"""What is said of `apply`."""

MESSAGES = {
    "application": ("{name}, applied to {source}", "Áp dụng {name} cho {source}"),
    "applied": (
        "{what} matches {covered:~} of {n:object|objects}[ ({share:~%})].",
        "Có {what} khớp với {covered:~} trên {n} đối tượng[ ({share:~%})].",
    ),
    "applied weighted": (
        "{what} matches [{covered:~} of {n:person|people}: ]{share:~%}, weighted.",
        "Có {what} khớp với [{covered:~} trên {n} người: ]{share:~%} theo trọng số.",
    ),
    "applied to few": (
        "It has {n:~object|objects}: too few to say more.",
        "Có {n:~} đối tượng: quá ít để nói gì thêm.",
    ),
    "accuracy": (
        "Where it matches, {what} is right for {correct:~} of {n} ({share:~%}).",
        "Khi khớp, {what} đúng {correct:~} trên {n} ({share:~%}).",
    ),
    "accuracy weighted": (
        "Where it matches, {what} is right for {share:~%} (weighted)[ of {n:~person|people}].",
        "Khi khớp, {what} đúng {share:~%} (có trọng số)[ trong {n:~} người].",
    ),
    "baseline": (
        "Always answering {majority} would be right for {share:~%} of the {known} whose decision is known.",
        "Nếu luôn chọn {majority} thì đúng {share:~%} trong {known} trường hợp đã biết quyết định.",
    ),
    "baseline few": (
        "Always answering {majority} would be right for {n:~}.",
        "Nếu luôn chọn {majority} thì đúng {n:~} trường hợp.",
    ),
    "baseline weighted": (
        "Always answering {majority} would be right for {share:~%} (weighted) of all whose decision is known.",
        "Nếu luôn chọn {majority} thì đúng {share:~%} (có trọng số) số trường hợp đã biết quyết định.",
    ),
    "a_rule": ("A rule", "luật"),
    "a_finding": ("A finding", "phát hiện"),
    "the_prediction": ("it", "dự đoán"),
    "the_first_suggestion": ("the first suggestion", "gợi ý đầu tiên"),
    "by_chance": (
        "Given out at random, the same answers would be right for {share:~%}.",
        "Nếu gán ngẫu nhiên chính các dự đoán đó thì đúng {share:~%}.",
    ),
    "predicted": ("Predicted for {n}: {conclusion}", "Dự đoán cho {n} đối tượng: {conclusion}"),
    "suggested": (
        "Suggested for {n}, and first for {first}: {conclusion}",
        "Gợi ý cho {n} đối tượng, trong đó {first} là gợi ý đầu tiên: {conclusion}",
    ),
    "suggestion_examples": (
        "The table `predictions` ranks each object's suggestions by their confidence, such as:",
        "Bảng `predictions` xếp các gợi ý cho từng đối tượng theo độ tin cậy, ví dụ:",
    ),
}
