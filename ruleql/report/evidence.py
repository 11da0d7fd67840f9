"""The counts behind a rule or an implication, in words."""

from ruleql.report.reading import Record, ratio
from ruleql.report.wording import Wording


def evidence(say: Wording, counts: Record, is_weighted: bool) -> str:
    """`counts` has n, n_a, n_b, n_ab and people."""
    base = ratio(counts["n_b"], counts["n"])
    share = ratio(counts["n_ab"], counts["n_a"])
    if share is None and is_weighted and counts["people"]:
        return say("little_weight", people=counts["people"])
    if share is None:
        return say("no_match rounded" if say.rounded_to else "no_match")
    if is_weighted:
        return say("evidence weighted", share=share, people=counts["people"], base=base)
    return say("evidence", n_ab=counts["n_ab"], n_a=counts["n_a"], base=base)


def weighting(say: Wording, people: int | None) -> str:
    """How to read a weighted section. Results in format 1 do not have its number of people."""
    return say("weighted" if people is not None else "weighted without people")


def holdout_sentence(say: Wording, statement: Record) -> list[str]:
    """Whom a rule set or a scorecard held out, if anyone."""
    if statement["holdout_where"]:
        return [say("holdout where", premise=statement["holdout_where"])]
    return [say("holdout", share=statement["holdout"])] if statement["holdout"] else []
