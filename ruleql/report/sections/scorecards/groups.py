"""Under `by`: the groups that a scorecard ranks worse, or whose risk it misstates."""

from collections.abc import Callable, Iterator
from functools import partial

from ruleql.report.blocks import Block, Cell, Column, Sentence, Table, sentences
from ruleql.report.phrases import Phrases
from ruleql.report.reading import Reading, Record, ratio
from ruleql.report.sections.scorecards.card import StoredCard
from ruleql.report.sections.scorecards.checks import Check, can_be_ranked, critical_z, misstatement
from ruleql.report.wording import Wording
from ruleql.text import shorten

_FEWEST_TO_COMPARE = 30
_MOST_ROWS = 60
_LEAST_AUC_GAP = 0.03
"""Very large groups differ beyond chance by amounts that are no cause for a warning."""


def group_blocks(reading: Reading, card: StoredCard, check: Check) -> Iterator[Block]:
    say, by = reading.say, card.record["by_feature"]
    if not check.groups:
        return
    warnings, compared = group_warnings(reading, card, check), len(_comparable(check))
    yield from warnings
    if not warnings and compared > 1:
        yield Sentence(say("groups_alike", by=by, n=compared))
    if too_small := len(check.groups) - compared:
        yield Sentence(say("groups_too_small", by=by, n=too_small), "quiet")
    if not reading.budget.is_brief:
        shown = sorted(check.groups, key=lambda group: -group["people"])[:_MOST_ROWS]
        yield _table(say, by, shown, check.is_weighted)
        yield from sentences(reading.more(len(check.groups) - len(shown), "validations"), "quiet")


def group_warnings(reading: Reading, card: StoredCard, check: Check) -> list[Block]:
    say, by = reading.say, card.record["by_feature"]
    answer = partial(Phrases(reading, card.record["table_name"], []).answer, by)
    said = [*_ranked_worse(say, answer, check), *_misstated(say, answer, check)]
    shown = said[: reading.budget.segments]
    return sentences(shown, "caution") + sentences(reading.more(len(said) - len(shown), "validations"), "quiet")


def _comparable(check: Check) -> list[Record]:
    return [group for group in check.groups if group["people"] >= _FEWEST_TO_COMPARE and can_be_ranked(group)]


def _ranked_worse(say: Wording, answer: Callable[[str], str], check: Check) -> Iterator[str]:
    """Those whose interval lies wholly under another group's. With more groups, the intervals are widened."""
    groups = _comparable(check)
    widening = critical_z(len(groups) - 1) / critical_z(1)

    def end(group: Record, name: str) -> float:
        return float(group["auc"] + widening * (group[name] - group["auc"]))

    if not groups:
        return
    best = max(groups, key=lambda group: end(group, "auc_low"))
    for group in sorted(groups, key=lambda group: group["auc"]):
        if end(group, "auc_high") < end(best, "auc_low") and best["auc"] - group["auc"] >= _LEAST_AUC_GAP:
            names = {"group": answer(group["segment"]), "best": answer(best["segment"])}
            yield say("group_worse", auc=group["auc"], best_auc=best["auc"], **names)


def _misstated(say: Wording, answer: Callable[[str], str], check: Check) -> Iterator[str]:
    groups = [group for group in check.groups if group["people"] >= _FEWEST_TO_COMPARE]
    for group in sorted(groups, key=lambda group: -group["people"]):
        if direction := misstatement(check, group, len(groups), say.rounded_to):
            rates = {"foretold": group["mean_risk"], "observed": group["n_b"] / group["n"]}
            yield say(f"group_risk {direction}", group=answer(group["segment"]), n=group["people"], **rates)


def _table(say: Wording, by: str, groups: list[Record], is_weighted: bool) -> Table:
    titles = ["head people" if is_weighted else "head objects", "head foretold", "head observed", "head pairs"]
    columns = [Column(by, is_text=True), *(Column(say(title)) for title in titles)]
    return Table(say("segments", by=by), columns, [_cells(say, group) for group in groups])


def _cells(say: Wording, group: Record) -> list[Cell]:
    observed, pairs = ratio(group["n_b"], group["n"]), Cell("", sort_key=0)
    if can_be_ranked(group):
        interval = say("range signed", first=say.percent(group["auc_low"]), last=say.percent(group["auc_high"]))
        pairs = Cell(say.percent(group["auc"]), interval, group["auc"])
    return [
        Cell(shorten(group["segment"], 80)),
        Cell(say.short_count(group["people"]), sort_key=group["people"]),
        Cell(say.percent(group["mean_risk"]), sort_key=group["mean_risk"]),
        Cell(say.short_share(observed), sort_key=observed or 0),
        pairs,
    ]
