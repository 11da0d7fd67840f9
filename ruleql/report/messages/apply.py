"""What is said of `apply`."""

MESSAGES = {
    "application": ("{name}, applied to {source}", "Áp dụng {name} cho {source}"),
    "applied": (
        "{what} matches {covered:~} of {n:person|people}[ ({share:~%})].",
        "{what} áp dụng được cho {covered:~} trong số {n} đối tượng[ ({share:~%})].",
    ),
    "applied weighted": (
        "{what} matches [{covered:~} of {n:person|people}: ]{share:~%}, weighted.",
        "{what} áp dụng được cho [{covered:~} trong số {n} người, tức ]{share:~%} theo trọng số.",
    ),
    "applied to few": (
        "It has {n:~person|people}: too few to say more.",
        "Chỉ có {n:~} đối tượng, quá ít để nhận xét.",
    ),
    "accuracy": (
        "Where it matches, {what} is right for {correct:~} of {n} ({share:~%}).",
        "Khi áp dụng được, {what} đúng với {correct:~} trong số {n} đối tượng ({share:~%}).",
    ),
    "accuracy weighted": (
        "Where it matches, {what} is right for {share:~%} (weighted)[ of {n:~person|people}].",
        "Khi áp dụng được, {what} đúng với {share:~%} (có trọng số)[ trong {n:~} người].",
    ),
    "baseline": (
        "Always answering {majority} would be right for {share:~%} of the {known} whose decision is known.",
        "Nếu luôn đoán là {majority} thì đúng {share:~%} trong {known} trường hợp đã biết kết quả.",
    ),
    "baseline few": (
        "Always answering {majority} would be right for {n:~}.",
        "Nếu luôn đoán là {majority} thì đúng {n:~} trường hợp.",
    ),
    "baseline weighted": (
        "Always answering {majority} would be right for {share:~%} (weighted) of all whose decision is known.",
        "Nếu luôn đoán là {majority} thì đúng {share:~%} (có trọng số) số trường hợp đã biết kết quả.",
    ),
    "a_rule": ("A rule", "Các luật"),
    "a_finding": ("A finding", "Các phát hiện"),
    "the_prediction": ("it", "dự báo"),
    "the_first_suggestion": ("the first suggestion", "gợi ý đầu tiên"),
    "by_chance": (
        "Given out at random, the same answers would be right for {share:~%}.",
        "Nếu gán ngẫu nhiên chính các dự báo đó thì đúng {share:~%}.",
    ),
    "predicted": ("Predicted for {n}: {conclusion}", "Dự báo cho {n} đối tượng: {conclusion}"),
    "suggested": (
        "Suggested for {n}, and first for {first}: {conclusion}",
        "Gợi ý cho {n} đối tượng, trong đó {first} là gợi ý đầu tiên: {conclusion}",
    ),
    "suggestion_examples": (
        "Each one's suggestions are ranked by their confidence, such as:",
        "Các gợi ý cho từng đối tượng được xếp theo độ tin cậy, ví dụ:",
    ),
}
