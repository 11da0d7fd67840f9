"""What is said of `implications`."""

MESSAGES = {
    "implications": ("Implications in {name}", "Quan hệ hàm ý trong {name}"),
    "implications_found": (
        "{edges:implication reaches|implications reach} an intensity of {threshold:.3}, among {n:variable|variables}.",
        "{edges} quan hệ hàm ý đạt cường độ hàm ý {threshold:.3}, giữa {n} biến.",
    ),
    "implications_caveat": (
        "Intensity is not corrected for the number of pairs, so the weaker ones may be chance.",
        "Cường độ hàm ý chưa hiệu chỉnh theo số cặp, nên các quan hệ yếu có thể do ngẫu nhiên.",
    ),
    "graph": ("Implicative graph", "Đồ thị hàm ý"),
    "graph_key": (
        "An arrow reads “tends to come with”. Variables that imply each other share a box, and an arrow that a longer path implies is left out.",
        "Mũi tên đọc là “thường kéo theo”. Các biến hàm ý lẫn nhau nằm chung một ô; mũi tên suy ra được từ đường dài hơn bị lược bỏ.",
    ),
    "graph_step": (
        "The strongest {shown} of {n}[: intensity from {intensity:.3}, index up to {index:.2}]",
        "{shown} quan hệ mạnh nhất trong {n}[: cường độ hàm ý từ {intensity:.3}, chỉ số hàm ý đến {index:.2}]",
    ),
    "threshold": ("Threshold", "Ngưỡng"),
    "tree similarity": ("Similarity tree", "Cây tương tự"),
    "tree cohesion": ("Cohesion tree", "Cây gắn kết"),
    "tree_cut": (
        "The first {shown} of {n} merges; the table `trees` has all.",
        "{shown} mức đầu trong {n}; bảng `trees` có đủ.",
    ),
}
