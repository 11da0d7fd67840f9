"""`scorecard`: the card and how well it does, and then each list that `apply` made with it."""

from collections.abc import Iterator

from ruleql.report.blocks import Block, Heading, Section, Sentence, sentences
from ruleql.report.reading import Reading, grouped
from ruleql.report.sections.scorecards.card import StoredCard, card_blocks, opening, read_card
from ruleql.report.sections.scorecards.checks import Check, can_be_ranked, own_checks
from ruleql.report.sections.scorecards.groups import group_warnings
from ruleql.report.sections.scorecards.held_out import rule_by_rule
from ruleql.report.sections.scorecards.quality import check_blocks, headline, verdict
from ruleql.report.sections.scorecards.ranking import ranking_section

_MOST_SCORECARDS = 20
_MOST_LISTS = 12


def sections(whole: Reading) -> Iterator[Section]:
    every = whole.records("FROM scorecards") if whole.tables else []
    scorings = grouped(whole.records("FROM scorings") if every else [], "scorecard")
    shown = every[:_MOST_SCORECARDS]
    for record in shown:
        reading = whole.of_table(record["table_name"])
        card = read_card(reading, record)
        checks, applied = own_checks(reading, card), scorings[card.name]
        left_out = reading.more(len(applied) - _MOST_LISTS, "scorings")
        if record is shown[-1]:
            left_out += reading.more(len(every) - len(shown), "scorecards")
        yield _section(reading, card, checks, left_out)
        for scoring in applied[:_MOST_LISTS]:
            yield ranking_section(reading, card, checks, scoring)


def _section(reading: Reading, card: StoredCard, checks: list[Check], left_out: list[str]) -> Section:
    say = reading.say
    body: list[Block] = [opening(reading, card), *sentences(card.giveaways, "caution")]
    if not card.is_empty:
        body += [] if checks else [_unchecked(reading, card)]
        body += card_blocks(reading, card)
    for check in checks:
        body += [Heading(say(f"check {check.sample}", folds=card.record["folds"])), *check_blocks(reading, card, check)]
        body += rule_by_rule(reading, card) if check.sample == "holdout" else []
    body += sentences(left_out, "quiet")
    return Section(
        title=say("scorecard", name=card.name),
        body=body,
        summary=list(_summary(reading, card, checks)),
        is_answer=True,
        caveat=say("not_causes"),
        link=say("link scorecard"),
        summary_title=say("brief scorecard"),
    )


def _summary(reading: Reading, card: StoredCard, checks: list[Check]) -> Iterator[Block]:
    """The holdout is the harder check, so it speaks for both if it is large enough."""
    say = reading.say
    if card.is_empty:
        yield Sentence(say("card_empty", outcome=card.outcome), "caution")
        return
    yield from sentences(card.giveaways, "caution")
    key = "brief_card tested" if checks else "brief_card"
    yield Sentence(say(key, n=card.record["rules"], outcome=card.outcome))
    if not checks:
        yield Sentence(say("brief_card untested"), "caution")
        return
    check = max(reversed(checks), key=lambda check: can_be_ranked(check.overall))
    yield from verdict(say, check)
    yield headline(say, card, check)
    yield from group_warnings(reading, card, check)


def _unchecked(reading: Reading, card: StoredCard) -> Sentence:
    was_asked = card.record["folds"] or card.record["holdout"] or card.record["holdout_where"]
    return Sentence(reading.say("unchecked too few" if was_asked else "unchecked"), "caution")
