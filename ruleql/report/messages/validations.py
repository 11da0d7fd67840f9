"""What is said of how well a scorecard does."""

MESSAGES = {
    "unchecked": (
        "It has not been checked on objects kept out of its learning, and may do worse than its risks suggest. To check it, remove `folds 0` or add a `holdout`.",
        "Thẻ điểm chưa được kiểm tra trên phần để riêng, nên có thể kém hơn những gì các con số gợi ý. Để kiểm tra, hãy bỏ `folds 0` hoặc thêm `holdout`.",
    ),
    "unchecked too few": (
        "Too few objects were kept out of its learning to check it on.",
        "Phần để riêng có quá ít đối tượng nên không kiểm tra được thẻ điểm.",
    ),
    "check folds": (
        "Checked in {folds} parts, each scored by a card learnt without it",
        "Kiểm tra chéo: chia {folds} phần, mỗi phần được chấm bằng thẻ điểm xây dựng từ các phần còn lại",
    ),
    "rules_hold": (
        "Of {n:rule|rules} with enough held-out people to tell, each still points the same way.",
        "Cả {n} luật có đủ người trong phần để riêng đều vẫn theo cùng chiều như trước.",
    ),
    "rules_turned": (
        "Of {n:rule|rules} with enough held-out people to tell, these now point the other way: {rules}.",
        "Trong {n} luật có đủ người trong phần để riêng, các luật sau đã đổi chiều: {rules}.",
    ),
    "rule_rates": (
        "The share with the outcome, rule by rule. Overall it is {base:~%} where it was learnt, and {held_out:~%} among those held out.",
        "Tỉ lệ có kết quả này theo từng luật. Tính chung, tỉ lệ là {base:~%} khi xây dựng thẻ điểm và {held_out:~%} trong phần để riêng.",
    ),
    "head learnt": ("Where learnt", "Khi xây dựng"),
    "check holdout": (
        "Checked on those held out, whom it has not seen",
        "Kiểm tra trên phần để riêng, không dùng khi xây dựng thẻ điểm",
    ),
    "check source": (
        "Checked against the outcomes known in {source}",
        "Đối chiếu với các kết quả đã biết trong {source}",
    ),
    "check_too_few": (
        "Too few here have the outcome, or too few lack it, to tell how good the scorecard is.",
        "Ở đây số trường hợp có hoặc không có kết quả này quá ít, nên chưa đánh giá được thẻ điểm.",
    ),
    "check_no_better": (
        "This check does not show it to be any better than giving everyone the same risk, and picking at random.",
        "Phép kiểm tra này không cho thấy thẻ điểm tốt hơn việc coi mọi đối tượng có nguy cơ như nhau rồi chọn ngẫu nhiên.",
    ),
    "check_order_only": (
        "Use its order, and not its percentages: they were no nearer the truth than one overall rate for everyone.",
        "Chỉ nên dùng thứ tự, đừng dùng các phần trăm: chúng không sát thực tế hơn một tỉ lệ chung cho tất cả.",
    ),
    "risks_too high": (
        "Its risks are too high here: it foretold {foretold:%} on average, and {observed:~%} had the outcome.",
        "Ở đây thẻ điểm dự báo nguy cơ quá cao: dự báo trung bình {foretold:%}, thực tế {observed:~%}.",
    ),
    "risks_too low": (
        "Its risks are too low here: it foretold {foretold:%} on average, and {observed:~%} had the outcome.",
        "Ở đây thẻ điểm dự báo nguy cơ quá thấp: dự báo trung bình {foretold:%}, thực tế {observed:~%}.",
    ),
    "check_size": (
        "Of {n:~person|people}, {outcome} for {found:~}.",
        "Trong {n:~} đối tượng có {found:~} trường hợp {outcome}.",
    ),
    "check_size weighted": (
        "Of {n:~person|people}, {outcome} for {share:~%} (weighted).",
        "Trong {n:~} người, {share:~%} (có trọng số) là trường hợp {outcome}.",
    ),
    "check_top": (
        "Of {n:the ~} at highest risk among {everyone:~}, {outcome} for {found:~} ({share:~%}); as many picked at random would hold {by_chance:~} ({base:~%}).",
        "Trong {n:~} đối tượng có nguy cơ cao nhất (trên tổng số {everyone:~}), có {found:~} trường hợp {outcome} ({share:~%}); chọn ngẫu nhiên cùng số lượng thì có {by_chance:~} ({base:~%}).",
    ),
    "check_top weighted": (
        "Of {n:the ~person|people} at highest risk among {everyone:~}, {outcome} for {share:~%} (weighted), against {base:~%} of all.",
        "Trong {n:~} người có nguy cơ cao nhất (trên tổng số {everyone:~}), {share:~%} (có trọng số) là trường hợp {outcome}, so với mức chung {base:~%}.",
    ),
    "check_pairs": (
        "Given one with the outcome and one without, it puts the right one first {auc:%} of the time, where a coin would get 50% (the AUC; 95% interval {low:%} to {high:%}).",
        "Lấy một đối tượng có kết quả này và một đối tượng không có, thẻ điểm xếp đúng thứ tự {auc:%} số lần, còn tung đồng xu thì được 50% (chỉ số AUC; khoảng ước lượng 95% từ {low:%} đến {high:%}).",
    ),
    "gains": (
        "A list of the {listed:%} at highest risk reaches {reached:~%} of all who have the outcome.",
        "Danh sách {listed:%} có nguy cơ cao nhất bao gồm {reached:~%} số trường hợp có kết quả này.",
    ),
    "gains_figure": (
        "How many a longer list reaches. The dashed line is a list drawn at random; higher is better.",
        "Tỉ lệ trường hợp tìm được theo độ dài danh sách. Đường nét đứt ứng với cách chọn ngẫu nhiên; càng cao hơn đường này càng tốt.",
    ),
    "calibration highest": (
        "For the tenth at highest risk it foretold {foretold:%}, and {observed:~%} had the outcome;",
        "Chia thành mười nhóm theo nguy cơ: ở nhóm cao nhất, dự báo {foretold:%} và thực tế {observed:~%};",
    ),
    "calibration lowest": (
        "for the lowest, {foretold:%} and {observed:~%}.",
        "ở nhóm thấp nhất, dự báo {foretold:%} và thực tế {observed:~%}.",
    ),
    "calibration off": (
        "The widest gap that chance does not explain is in tenth {tenth} from the top: {foretold:%} foretold, {observed:~%} observed.",
        "Chênh lệch lớn nhất mà không thể do ngẫu nhiên là ở nhóm thứ {tenth} từ trên xuống: dự báo {foretold:%}, thực tế {observed:~%}.",
    ),
    "calibration_figure": (
        "Did the risks come true? Each dot is a tenth. On the dashed line, as many had the outcome as foretold.",
        "Dự báo có sát thực tế không? Mỗi chấm là một trong mười nhóm. Chấm nằm trên đường nét đứt nghĩa là thực tế đúng như dự báo.",
    ),
    "tenth": (
        "Tenth {tenth}: {foretold:%} foretold, {observed:~%} observed",
        "Nhóm {tenth}: dự báo {foretold:%}, thực tế {observed:~%}",
    ),
    "tenths": ("The tenths, from the highest risk", "Mười nhóm, từ nguy cơ cao nhất"),
    "head tenth": ("Tenth", "Nhóm"),
    "head objects": ("Objects", "Số đối tượng"),
    "head foretold": ("Foretold", "Dự báo"),
    "head observed": ("Observed", "Thực tế"),
    "head listed": ("Share on the list, from the highest risk", "Tỉ lệ đưa vào danh sách, từ nguy cơ cao nhất"),
    "head reached": ("Share of outcomes reached", "Tỉ lệ trường hợp tìm được"),
    "head pairs": ("Pairs in the right order", "Số cặp xếp đúng"),
    "group_worse": (
        "It ranks worse where {group}: it puts {auc:%} of pairs in the right order, against {best_auc:%} where {best}.",
        "Thẻ điểm xếp hạng kém hơn ở nhóm {group}: xếp đúng {auc:%} số cặp, so với {best_auc:%} ở nhóm {best}.",
    ),
    "group_risk high": (
        "It overstates the risk where {group}: it foretold {foretold:%}, and {observed:~%} of {n:~} had the outcome.",
        "Thẻ điểm dự báo nguy cơ quá cao ở nhóm {group}: dự báo {foretold:%}, thực tế {observed:~%} trong {n:~} đối tượng.",
    ),
    "group_risk low": (
        "It understates the risk where {group}: it foretold {foretold:%}, and {observed:~%} of {n:~} had the outcome.",
        "Thẻ điểm dự báo nguy cơ quá thấp ở nhóm {group}: dự báo {foretold:%}, thực tế {observed:~%} trong {n:~} đối tượng.",
    ),
    "groups_alike": (
        "Among {n} groups by {by}, none is clearly ranked worse, or has its risk clearly misstated. Smaller differences may exist.",
        "Trong {n} nhóm theo {by}, không nhóm nào bị xếp hạng kém hơn hay bị dự báo sai nguy cơ một cách rõ rệt. Vẫn có thể có chênh lệch nhỏ.",
    ),
    "groups_too_small": (
        "By {by}, {n:group is|groups are} too small or too one-sided to compare.",
        "Theo {by}, có {n} nhóm quá nhỏ hoặc có kết quả gần như giống nhau hết, nên không so sánh được.",
    ),
}
