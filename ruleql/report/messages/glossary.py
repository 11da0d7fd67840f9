"""The technical words, explained."""

MESSAGES = {
    "glossary": ("Terms", "Thuật ngữ"),
    "term names": (
        "Rules and charts call each question by a short name, which the analyst chose in the spec.",
        "Trong luật và biểu đồ, mỗi câu hỏi được gọi bằng một tên ngắn do người phân tích đặt trong đặc tả.",
    ),
    "term object": (
        "An object is one of the people, or things, that the data describes.",
        "Đối tượng là một người, hoặc một sự vật, được mô tả trong dữ liệu.",
    ),
    "term support": (
        "Support is the share of all objects that fit a rule and have its outcome.",
        "Độ hỗ trợ là tỉ lệ đối tượng vừa thỏa điều kiện của luật vừa có kết quả của luật, tính trên tất cả.",
    ),
    "term confidence": (
        "Confidence is the share with the outcome among those who fit a rule.",
        "Độ tin cậy là tỉ lệ có kết quả của luật trong số những đối tượng thỏa điều kiện.",
    ),
    "term interval": (
        "A 95% interval is the range in which a rate would plausibly lie among many more like these.",
        "Khoảng ước lượng 95% là khoảng mà tỉ lệ nhiều khả năng sẽ rơi vào nếu có thêm rất nhiều đối tượng tương tự.",
    ),
    "term reliable": (
        "Reliable means stronger than chance explains, allowing for how many rules were tried.",
        "Có ý nghĩa thống kê nghĩa là khó có thể do ngẫu nhiên, kể cả khi tính đến số luật đã thử.",
    ),
    "term intensity": (
        "Intensity is how likely chance would be to give more counter-examples; nearer to 1 is stronger.",
        "Cường độ hàm ý là xác suất để ngẫu nhiên sinh ra nhiều ngoại lệ hơn thực tế; càng gần 1 càng mạnh.",
    ),
    "term index": (
        "The index is how far the counter-examples fall short of what chance would give; lower is stronger.",
        "Chỉ số hàm ý cho biết số ngoại lệ ít hơn mức ngẫu nhiên đến đâu; càng thấp càng mạnh.",
    ),
}
