"""Every sentence of the reports, in English and in Vietnamese.

{n:row|rows}   a count and its noun
{x:%}          a share
{x:.3}         a number with three decimals
{n:~}          a count of people, which reads "about 15" or "fewer than 5" where the results are rounded;
               also {n:~row|rows}, and {x:~%} for a share of people
{n:the ~}      "the 15", or "about 15" without the article
{they}         what the profile calls its objects. That also replaces the nouns of {n:person|people} and {n} người
[, of {n}]     a part that is left out where one of its fields is null

The Vietnamese is model-written, and no native speaker has reviewed it. Write it as Vietnamese, and not word for word.
One word stands for one idea, here and in the errors:

confidence              độ tin cậy (only this)      reliable              có ý nghĩa thống kê
95% interval            khoảng ước lượng 95%        may be chance         có thể do ngẫu nhiên
support                 độ hỗ trợ                   against 20% overall   so với mức chung 20%
rule, condition         luật, điều kiện             3 of 8                3 trong số 8
finding                 phát hiện                   counter-example       ngoại lệ
outcome                 kết quả                     stored results        tệp kết quả
predict, foretell       dự báo                      risk                  nguy cơ
scorecard               thẻ điểm                    held out              phần để riêng
question, answer        câu hỏi, câu trả lời        feature, value        đặc trưng, giá trị
object, person          đối tượng, người            form, scale           phiếu, thang đo
group, segment          nhóm, phân nhóm             class (of a tree)     lớp
missing, unknown        không trả lời, không rõ     share, weight         tỉ lệ, trọng số
implication, intensity  hàm ý, cường độ hàm ý       significant level     mức nổi bật
spec, source, profile   đặc tả, nguồn, hồ sơ        file, sheet, row      tệp, trang tính, dòng

Where a method is named, the term of its Vietnamese literature stands too: luật quyết định, lớp tương đồng tối đại.
"""

from ruleql.report.messages import (
    apply,
    brief,
    common,
    conditions,
    crosstabs,
    evaluate,
    exploring,
    findings,
    form,
    glossary,
    implications,
    pruning,
    receipt,
    reduce,
    rules,
    scorecards,
    validations,
)

LANGUAGES = ("en", "vi")

CATALOGUES = (
    common.MESSAGES,
    brief.MESSAGES,
    conditions.MESSAGES,
    receipt.MESSAGES,
    evaluate.MESSAGES,
    crosstabs.MESSAGES,
    pruning.MESSAGES,
    findings.MESSAGES,
    form.MESSAGES,
    glossary.MESSAGES,
    rules.MESSAGES,
    exploring.MESSAGES,
    apply.MESSAGES,
    scorecards.MESSAGES,
    validations.MESSAGES,
    reduce.MESSAGES,
    implications.MESSAGES,
)
MESSAGES = {key: texts for catalogue in CATALOGUES for key, texts in catalogue.items()}
