"""What is said of `evaluate`."""

MESSAGES = {
    "features": ("Features of {name}", "Các câu hỏi của {name}"),
    "features_summary all": (
        "All {n} questions judged tell {they} apart.",
        "Cả {n} câu hỏi được xét đều giúp phân biệt người trả lời.",
    ),
    "and_nothing_else": ("{answer} and nothing else", "chỉ {answer}"),
    "features_summary": (
        "{keep} of the {n:question|questions} judged tell {they} apart.",
        "{keep} trong {n} câu hỏi được xét giúp phân biệt người trả lời.",
    ),
    "verdict useful": ("useful", "hữu ích"),
    "verdict informative": ("informative", "giúp dự báo"),
    "verdict useless": ("useless", "không hữu ích"),
    "verdict mandatory": ("mandatory", "bắt buộc"),
    "verdict no data": ("no data", "không có dữ liệu"),
    "useful": (
        "Keep it: the commonest answer has {share:~%}, within the {theta:%} limit.",
        "Nên giữ: câu trả lời phổ biến nhất chiếm {share:~%}, không vượt ngưỡng {theta:%}.",
    ),
    "useful set": (
        "Keep it: the commonest combination has {share:~%}, within the {theta:%} limit.",
        "Nên giữ: tổ hợp phổ biến nhất chiếm {share:~%}, không vượt ngưỡng {theta:%}.",
    ),
    "useful without share": (
        "Keep it: no answer passes the {theta:%} limit.",
        "Nên giữ: không câu trả lời nào vượt ngưỡng {theta:%}.",
    ),
    "informative": (
        "Keep it: {share:~%} answer {top}, but the other answers predict {predicts}.",
        "Nên giữ: {share:~%} trả lời {top}, nhưng các câu trả lời khác dự báo được {predicts}.",
    ),
    "informative without share": (
        "Keep it: one answer dominates, but the others predict {predicts}.",
        "Nên giữ: một câu trả lời chiếm ưu thế, nhưng các câu trả lời khác dự báo được {predicts}.",
    ),
    "useless": (
        "It tells few people apart: {share:~%} answer {top}, above the {theta:%} limit.",
        "Khó phân biệt người trả lời: {share:~%} trả lời {top}, vượt ngưỡng {theta:%}.",
    ),
    "useless without share": (
        "It tells few people apart: one answer passes the {theta:%} limit.",
        "Khó phân biệt người trả lời: một câu trả lời vượt ngưỡng {theta:%}.",
    ),
    "mandatory": (
        "It is needed whatever the answers, so it is not judged.",
        "Câu hỏi bắt buộc phải có, nên không xét.",
    ),
    "no data": ("Nobody answered.", "Không ai trả lời."),
    "no data rounded": ("It has {n:~answer|answers}.", "Có {n:~} người trả lời."),
    "inconclusive": (
        "A close call: collect more answers before acting.",
        "Sát ngưỡng: nên thu thập thêm trước khi quyết định.",
    ),
    "nothing_chosen": ("nothing", "không chọn gì"),
    "top_hidden": ("alike", "giống nhau"),
    "an_outcome": ("an outcome", "một kết quả"),
    "answered": ("{n:~} answered", "{n:~} người trả lời"),
    "missing": ("{n:~} did not", "{n:~} không trả lời"),
    "missing weighted": ("{share:~%} did not", "{share:~%} không trả lời"),
    "unknown": ("{n:~} unknown", "{n:~} không rõ"),
    "unknown weighted": ("{share:~%} unknown", "{share:~%} không rõ"),
    "not_asked": ("{n:~} not asked", "{n:~} không được hỏi"),
    "not_asked weighted": ("{share:~%} not asked", "{share:~%} không được hỏi"),
    "domain": ("{n:value|values}", "{n} giá trị"),
    "several": ("several answers allowed", "được chọn nhiều mục"),
    "value extra": ("dominates (extra value)", "chiếm ưu thế"),
    "value mandatory": ("mandatory", "bắt buộc"),
    "value unused": ("unused: drop", "không ai chọn: bỏ"),
    "value rare": ("rare[: merge into {target}]", "hiếm[: gộp vào {target}]"),
    "value informative": ("rare, but keep it: it predicts {predicts}", "hiếm nhưng nên giữ: dự báo được {predicts}"),
    "value informative step": (
        "rare, and predicts {predicts}; as a step of a scale, it joins {target}",
        "hiếm và dự báo được {predicts}; vì là một bậc của thang đo nên gộp vào {target}",
    ),
    "theta_key": (
        "The upright line is θ: a question whose commonest answer passes it tells few people apart.",
        "Vạch đứng là ngưỡng θ. Nếu câu trả lời phổ biến nhất vượt vạch này thì câu hỏi khó phân biệt người trả lời.",
    ),
    "segments": ("Within each {by}", "Theo từng {by}"),
    "segment": ("{name}[ ({n:~person|people})]: {verdicts}", "{name}[ ({n:~} người)]: {verdicts}"),
    "segment_same": ("the same verdicts as overall", "kết luận giống như khi tính chung"),
    "segment_unanswered": ("{feature} has no data", "{feature} không có dữ liệu"),
    "segment_change": ("{feature} is {verdict}", "{feature} {verdict}"),
    "more_values": ("… and {n:other value|other values}", "… và {n} giá trị khác"),
    "hidden_values": (
        "{n:value is|values are} hidden, for being given by too few people.",
        "{n} giá trị được ẩn vì có quá ít người chọn.",
    ),
    "number_summary": (
        "Mean {mean}[; median {median}][; quartiles {q1} and {q3}][; from {minimum} to {maximum}].",
        "Trung bình {mean}[; trung vị {median}][; tứ phân vị {q1} và {q3}][; từ {minimum} đến {maximum}].",
    ),
    "range": ("{low} to under {high}", "{low} đến dưới {high}"),
    "range whole": ("{first}–{last}", "{first}–{last}"),
    "range signed": ("{first} to {last}", "{first} đến {last}"),
    "range last": ("{low} or more", "từ {low} trở lên"),
    "range all": ("all answers", "mọi câu trả lời"),
    "domain number": ("{n:distinct number|distinct numbers}", "{n} số khác nhau"),
    "useful number": (
        "Keep it: the commonest number has {share:~%}, within the {theta:%} limit.",
        "Nên giữ: con số hay gặp nhất chiếm {share:~%}, không vượt ngưỡng {theta:%}.",
    ),
    "informative number": (
        "Keep it: it is {top} for {share:~%}, but the other numbers predict {predicts}.",
        "Nên giữ: {share:~%} có giá trị {top}, nhưng các giá trị còn lại dự báo được {predicts}.",
    ),
    "useless number": (
        "It tells few people apart: it is {top} for {share:~%}, above the {theta:%} limit.",
        "Khó phân biệt người trả lời: {share:~%} có giá trị {top}, vượt ngưỡng {theta:%}.",
    ),
}
