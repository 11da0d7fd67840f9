"""The card itself, laid out so that a reader can add it up by hand."""

from collections.abc import Iterator
from math import ceil, floor
from typing import NamedTuple

from ruleql.report.blocks import Block, Cell, Column, Item, Listing, Sentence, Table
from ruleql.report.evidence import holdout_sentence, weighting
from ruleql.report.phrases import Phrases
from ruleql.report.reading import Reading, Record, ratio
from ruleql.report.wording import Wording

_DOUBLING_POINTS = 10
_NEARLY_CERTAIN = 60
"""Beyond so many points either way, the risk is within 2% of its end."""
_STEPS = (1, 2, 5, 10, 20, 50)
_MOST_STEPS = 12


class Rule(NamedTuple):
    """A line of a scorecard, in words."""

    position: int
    points: int
    words: str
    people: int


class StoredCard(NamedTuple):
    """A row of `scorecards`, with its rules and its conclusion in words."""

    record: Record
    outcome: str
    rules: list[Rule]
    """Results without rows lack those about too few people."""
    giveaways: list[str]
    is_weighted: bool

    @property
    def name(self) -> str:
        return str(self.record["scorecard"])

    @property
    def is_empty(self) -> bool:
        return not self.record["rules"]


def read_card(reading: Reading, record: Record) -> StoredCard:
    table = record["table_name"]
    stored = reading.records("FROM scorecard_rules WHERE scorecard = ? ORDER BY position", record["scorecard"])
    texts = [text for rule in stored for text in rule["conditions"]]
    phrases = Phrases(reading, table, [record["conclusion"], *texts])
    rules = [
        Rule(rule["position"], rule["points"], phrases.joined(rule["conditions"]), rule["people"]) for rule in stored
    ]
    giveaways = phrases.giveaways() if texts else []
    return StoredCard(record, phrases.condition(record["conclusion"]), rules, giveaways, reading.is_weighted(table))


def signed(points: int) -> str:
    return f"{points:+}".replace("-", "−") if points else "0"


def opening(reading: Reading, card: StoredCard) -> Sentence:
    say, record = reading.say, card.record
    base = ratio(record["n_b"], record["n"]) or None
    key = "card_learnt weighted" if card.is_weighted else "card_learnt"
    said = [
        say("card_empty" if card.is_empty else "card_purpose", outcome=card.outcome),
        say(key, n=record["people"], base=base),
    ]
    said += holdout_sentence(say, record)
    if record["drawn_from"]:
        said.append(say("card_drawn", n=record["drawn_from"]))
    if card.is_weighted:
        said.append(weighting(say, record["people"]))
    return Sentence(" ".join(said), "caution" if card.is_empty else "plain")


def card_blocks(reading: Reading, card: StoredCard) -> Iterator[Block]:
    say = reading.say
    yield Sentence(say("card_start", points=signed(card.record["base_points"])), "strong")
    if card.rules:
        yield _rule_list(say, card) if reading.budget.is_brief else _rule_table(say, card)
    if withheld := card.record["rules"] - len(card.rules):
        yield Sentence(say("card_withheld", n=withheld), "caution")
    yield Sentence(say("card_total"), "strong")
    lowest, highest = _extremes(card)
    totals = _round_totals(card.record["base_points"], lowest, highest)
    yield _risk_table(say, totals)
    if lowest < totals[0] or highest > totals[-1]:
        yield Sentence(say("card_beyond"), "quiet")


def _rule_list(say: Wording, card: StoredCard) -> Listing:
    key = "card_rule weighted" if card.is_weighted else "card_rule"
    return Listing(
        [
            Item(say(key, points=signed(rule.points), premise=rule.words, n=rule.people), number=rule.position)
            for rule in card.rules
        ]
    )


def _rule_table(say: Wording, card: StoredCard) -> Table:
    columns = [
        Column(say("head rule")),
        Column(say("head premise"), is_text=True, least_letters=24),
        Column(say("head points")),
        Column(say("head people" if card.is_weighted else "head matches")),
    ]
    rows = [
        [
            Cell(say.number(rule.position), sort_key=rule.position),
            Cell(rule.words),
            Cell(signed(rule.points), sort_key=rule.points),
            Cell(say.short_count(rule.people), sort_key=rule.people),
        ]
        for rule in card.rules
    ]
    return Table(say("scorecard", name=card.name), columns, rows)


def _risk_table(say: Wording, totals: range) -> Table:
    columns = [Column(say("head total"), is_text=True), *(Column(signed(total)) for total in totals)]
    risks = [Cell(say.percent(1 / (1 + 2 ** (-total / _DOUBLING_POINTS)))) for total in totals]
    return Table(say("card_total"), columns, [[Cell(say("head risk")), *risks]])


def _extremes(card: StoredCard) -> tuple[int, int]:
    """No total lies outside these."""
    start = card.record["base_points"]
    lowest = start + sum(min(rule.points, 0) for rule in card.rules)
    highest = start + sum(max(rule.points, 0) for rule in card.rules)
    return lowest, highest


def _round_totals(start: int, lowest: int, highest: int) -> range:
    lowest = max(lowest, min(start, -_NEARLY_CERTAIN))
    highest = min(highest, max(start, _NEARLY_CERTAIN))
    step = next((step for step in _STEPS if highest - lowest <= step * _MOST_STEPS), _STEPS[-1])
    return range(floor(lowest / step) * step, ceil(highest / step) * step + 1, step)
