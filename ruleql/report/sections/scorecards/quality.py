"""How good a scorecard is on objects that it has not seen."""

from collections.abc import Iterator

from ruleql.report.blocks import Block, Item, Listing, Sentence
from ruleql.report.rates import picture
from ruleql.report.reading import Reading
from ruleql.report.sections.scorecards.card import StoredCard
from ruleql.report.sections.scorecards.checks import Check, can_be_ranked, misstatement
from ruleql.report.sections.scorecards.groups import group_blocks
from ruleql.report.sections.scorecards.tenths import tenth_blocks
from ruleql.report.wording import Wording

_FEWEST_IN_HEADLINE = 30
_MOST_TENTHS_IN_HEADLINE = 5


def check_blocks(reading: Reading, card: StoredCard, check: Check) -> Iterator[Block]:
    say = reading.say
    yield from verdict(say, check)
    yield headline(say, card, check)
    if can_be_ranked(check.overall):
        yield _pairs(say, check)
        yield from tenth_blocks(reading, check)
        yield from group_blocks(reading, card, check)


def verdict(say: Wording, check: Check) -> Iterator[Block]:
    """What a reader must know before any figure. A sound scorecard needs no word."""
    overall = check.overall
    if not can_be_ranked(overall):
        yield Sentence(say("check_too_few"), "caution")
        return
    if not check.beats_chance:
        yield Sentence(say("check_no_better"), "caution")
    if direction := misstatement(check, overall, 1, say.rounded_to):
        observed = overall["n_b"] / overall["n"]
        yield Sentence(say(f"risks_too {direction}", foretold=overall["mean_risk"], observed=observed), "caution")
    elif check.beats_chance and overall["brier"] > overall["base_brier"]:
        yield Sentence(say("check_order_only"), "caution")


def headline(say: Wording, card: StoredCard, check: Check) -> Block:
    """The highest tenth, or as many tenths as it takes to make a count worth quoting."""
    overall, suffix = check.overall, " weighted" if check.is_weighted else ""
    base = overall["n_b"] / overall["n"]
    if not (check.tenths and can_be_ranked(overall)):
        fields = {"n": overall["people"], "found": overall["n_b"], "share": base}
        return Sentence(say("check_size" + suffix, outcome=card.outcome, **fields))
    size = found = people = 0
    for tenth in check.tenths[:_MOST_TENTHS_IN_HEADLINE]:
        size, found, people = size + tenth["n"], found + tenth["n_b"], people + tenth["people"]
        if people >= _FEWEST_IN_HEADLINE:
            break
    fields = {"n": people, "everyone": overall["people"], "found": found, "share": found / size, "base": base}
    said = say("check_top" + suffix, outcome=card.outcome, by_chance=size * base, **fields)
    return Listing([Item(said, picture(say, found / size, base), "strong")])


def _pairs(say: Wording, check: Check) -> Sentence:
    overall = check.overall
    return Sentence(say("check_pairs", auc=overall["auc"], low=overall["auc_low"], high=overall["auc_high"]))
