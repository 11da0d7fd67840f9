"""Every sentence of the reports, in English and in Vietnamese.

{n:row|rows}   a count and its noun
{x:%}          a share
{x:.3}         a number with three decimals
{n:~}          a count of people, which reads "about 15" or "fewer than 5" where the results are rounded;
               also {n:~row|rows}, and {x:~%} for a share of people
{n:the ~}      "the 15", or "about 15" without the article
[, of {n}]     a part that is left out where one of its fields is null
"""

from ruleql.report.messages import (
    apply,
    common,
    conditions,
    crosstabs,
    evaluate,
    findings,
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
    conditions.MESSAGES,
    receipt.MESSAGES,
    evaluate.MESSAGES,
    crosstabs.MESSAGES,
    pruning.MESSAGES,
    findings.MESSAGES,
    rules.MESSAGES,
    apply.MESSAGES,
    scorecards.MESSAGES,
    validations.MESSAGES,
    reduce.MESSAGES,
    implications.MESSAGES,
)
MESSAGES = {key: texts for catalogue in CATALOGUES for key, texts in catalogue.items()}
