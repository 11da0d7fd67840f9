"""How common an outcome is among all, and then within a group: as a sentence and as a picture."""

from ruleql.report.blocks import Bar, Block, Heading, Rates
from ruleql.report.wording import Wording


def outcome_heading(say: Wording, conclusion: str, base: float | None, people: int | None, weighted: bool) -> Heading:
    """It begins the sentence that each `group_rate` ends."""
    key = "outcome weighted" if weighted else "outcome"
    return Heading(say(key, conclusion=conclusion, base=base, n=people), is_minor=True)


def group_rate(
    say: Wording, premise: str, share: float | None, people: int | None, weighted: bool, is_later: bool = False
) -> str:
    """A later group leaves out whoever is in an earlier one."""
    if people is None:
        return say("group_rate uncounted", premise=premise, share=share)
    if share is None:
        return say("group_rate unmeasured", premise=premise, size=say("little_weight", people=people))
    rate = say("share weighted" if weighted else "share", share=share)
    return say("group_rate later" if is_later else "group_rate", premise=premise, rate=rate, n=people)


def picture(say: Wording, share: float | None, base: float | None) -> list[Block]:
    if share is None or base is None:
        return []
    group = Bar(say("rates group"), min(share, 1), say.short_share(share), "")
    return [Rates(group, Bar(say("rates everyone"), min(base, 1), say.short_share(base), ""))]
