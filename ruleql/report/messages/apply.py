"""What is said of `apply`."""

MESSAGES = {
    "application": ("{name}, applied to {source}", "Áp dụng {name} cho {source}"),
    "applied": (
        "A rule matches {covered:~} of {n:object|objects}[ ({share:~%})].",
        "Có luật khớp với {covered:~} trên {n} đối tượng[ ({share:~%})].",
    ),
    "applied weighted": (
        "A rule matches [{covered:~} of {n:person|people}: ]{share:~%}, weighted.",
        "Có luật khớp với [{covered:~} trên {n} người: ]{share:~%} theo trọng số.",
    ),
    "applied to few": (
        "It has {n:~object|objects}: too few to say more.",
        "Có {n:~} đối tượng: quá ít để nói gì thêm.",
    ),
    "accuracy": (
        "Where it matches, it is right for {correct:~} of {n} ({share:~%}).",
        "Khi khớp, luật đúng {correct:~} trên {n} ({share:~%}).",
    ),
    "accuracy weighted": (
        "Where it matches, it is right for {share:~%} (weighted)[ of {n:~person|people}].",
        "Khi khớp, luật đúng {share:~%} (có trọng số)[ trong {n:~} người].",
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
    "the_commonest": ("the commonest decision", "quyết định phổ biến nhất"),
}
