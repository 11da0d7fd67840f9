"""`apply` of a scorecard: how many were selected, what to expect of them, and the head of the list."""

from collections.abc import Iterator

from ruleql.report.blocks import Block, Cell, Column, Heading, Section, Sentence, Table, sentences
from ruleql.report.reading import Reading, Record
from ruleql.report.sections.scorecards.card import StoredCard, signed
from ruleql.report.sections.scorecards.checks import Check, can_be_ranked, source_check
from ruleql.report.sections.scorecards.groups import group_warnings
from ruleql.report.sections.scorecards.overlap import is_training_data, may_overlap
from ruleql.report.sections.scorecards.quality import check_blocks, headline, verdict
from ruleql.report.wording import Wording
from ruleql.text import shorten

_BRIEF_HEAD = 5
_LONG_HEAD = 50
_DRIFT = "FROM notes WHERE kind = 'out_of_range' AND name = ? || ' in ' || ?"
_HEAD = "FROM scores WHERE scorecard = ? AND source = ? AND rank <= ? AND selected IS NOT false ORDER BY rank"


def ranking_section(reading: Reading, card: StoredCard, own_checks: list[Check], scoring: Record) -> Section:
    say, source = reading.say, scoring["source"]
    title = say("application", name=card.name, source=source)
    summary_title = say("brief scored", source=source)
    if card.is_empty or not scoring["people"]:
        key = "scored empty" if card.is_empty else "applied to few"
        only = [Sentence(say(key, n=scoring["people"]), "caution")]
        return Section(title, only, only, is_answer=True, summary_title=summary_title, link=say("link scored"))
    is_training = is_training_data(reading, card, source)
    check = None if is_training else source_check(reading, card, scoring)
    # What happened to these very objects outweighs any earlier check.
    deciding = [check] if check and can_be_ranked(check.overall) else own_checks
    cautions = list(_cautions(reading, card, deciding, source))
    if is_training:
        cautions.append(say("scored_training"))
    elif check and may_overlap(reading, card, source):
        cautions.append(say("scored_overlap"))
    summary = [*sentences(cautions, "caution"), Sentence(" ".join(_counts(say, card, scoring)))]
    if check and scoring["selected_known"]:
        summary.append(_outcome(say, card, scoring))
    body = [*summary, *_head(reading, card, scoring)]
    if check:
        body += [Heading(say("check source", source=source)), *check_blocks(reading, card, check)]
        summary += [] if scoring["selected_known"] else [headline(say, card, check)]
        summary += [*verdict(say, check), *group_warnings(reading, card, check)]
    return Section(title, body, summary, is_answer=True, summary_title=summary_title, link=say("link scored"))


def _cautions(reading: Reading, card: StoredCard, checks: list[Check], source: str) -> Iterator[str]:
    profile = reading.tables[card.record["table_name"]]["profile"]
    yield from map(reading.note, reading.records(_DRIFT, profile, source))
    if not any(check.beats_chance for check in checks):
        yield reading.say("scored_unproven")


def _counts(say: Wording, card: StoredCard, scoring: Record) -> Iterator[str]:
    people, selected = scoring["people"], scoring["selected"]
    if selected is None:
        yield say("scored", n=people)
        yield say("expected", outcome=card.outcome, expected=_roughly(say, scoring["expected"]))
        return
    yield say("scored and selected", n=people, selected=selected)
    if selected:
        expected = _roughly(say, scoring["selected_expected"])
        by_chance = _roughly(say, scoring["expected"] * selected / people)
        yield say("expected selected", outcome=card.outcome, expected=expected, by_chance=by_chance)
    if scoring["edge"] > scoring["edge_selected"]:
        yield say("edge", points=signed(scoring["edge_points"]), n=scoring["edge"], selected=scoring["edge_selected"])


def _roughly(say: Wording, amount: float) -> str:
    least = say.rounded_to or 1
    return say("fewer_than", amount=least) if amount < least else say("about", amount=amount)


def _outcome(say: Wording, card: StoredCard, scoring: Record) -> Sentence:
    known = scoring["selected_known"]
    key = "selected_outcome" if known == scoring["selected"] else "selected_outcome partly"
    by_chance = known * scoring["known_b"] / scoring["known"]
    said = say(key, outcome=card.outcome, n=known, found=scoring["selected_known_b"], by_chance=by_chance)
    return Sentence(said, "strong")


def _head(reading: Reading, card: StoredCard, scoring: Record) -> Iterator[Block]:
    say, is_brief = reading.say, reading.budget.is_brief
    scores = reading.records(_HEAD, card.name, scoring["source"], _BRIEF_HEAD if is_brief else _LONG_HEAD)
    if not scores:
        return
    columns = [
        Column(say("head rank")),
        Column(say("head object"), is_text=True, least_letters=10),
        Column(say("head total")),
        Column(say("head risk")),
        Column(say("head reasons"), is_text=True, least_letters=30),
    ]
    rows = [
        [
            Cell(say.number(score["rank"]), sort_key=score["rank"]),
            Cell(shorten(score["object"], 40)),
            Cell(signed(score["points"]), sort_key=score["points"]),
            Cell(say.percent(score["risk"]), sort_key=score["risk"]),
            _reasons(say, card, score["reasons"], is_brief),
        ]
        for score in scores
    ]
    yield Heading(say("list_head"), is_minor=True)
    yield Table(say("list_head"), columns, rows)
    yield Sentence(
        say("list_rest", points=signed(card.record["base_points"]), table=reading.pointer("scores")), "quiet"
    )


def _reasons(say: Wording, card: StoredCard, positions: list[int], is_brief: bool) -> Cell:
    """By their numbers on the card, and in words where there is room."""
    rules = [rule for rule in card.rules if rule.position in positions]
    numbers = ", ".join(f"{rule.position} ({signed(rule.points)})" for rule in rules) or say("no_reasons")
    words = "; ".join(f"{rule.words} ({signed(rule.points)})" for rule in rules)
    return Cell(numbers, "" if is_brief else words)
