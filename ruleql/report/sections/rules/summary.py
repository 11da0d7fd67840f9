"""A rule set in the brief."""

from collections.abc import Iterator

from ruleql.report.blocks import Block, Heading, Sentence, sentences
from ruleql.report.phrases import Phrases
from ruleql.report.reading import Reading
from ruleql.report.sections.rules.choice import ChosenRules
from ruleql.report.sections.rules.findings import finding_lists
from ruleql.report.sections.rules.lists import headlines

_ROOMS = (10, 6, 4, 3, 2, 1)
_MOST_SEGMENTS = 4


def summaries(reading: Reading, chosen: list[ChosenRules], warnings: list[str]) -> Iterator[list[Block]]:
    """Ever shorter. `chosen` has the overall rules, and then each segment's."""
    for room in _ROOMS:
        yield [*sentences(warnings, "caution"), *_summary(reading, chosen, room)]


def is_telling(rules: ChosenRules) -> bool:
    return bool(rules.findings or rules.reliable)


def _summary(reading: Reading, chosen: list[ChosenRules], room: int) -> Iterator[Block]:
    say, (overall, *segments) = reading.say, chosen
    part, telling = overall.part, list(filter(is_telling, segments))
    if is_telling(overall):
        yield from _strongest(reading, overall, room)
    elif telling:
        yield from _within_segments(reading, telling, room)
    else:
        yield Sentence(say("no_findings rounded" if part["rules"] > overall.stored else "no_pattern", n=part["people"]))
        return
    remarks = [say("brief_holdout")] * part["is_tested"] + [say("written_caveat")] * (part["method"] == "written")
    yield Sentence(" ".join(remarks), "quiet")


def _within_segments(reading: Reading, telling: list[ChosenRules], room: int) -> Iterator[Block]:
    say, by = reading.say, telling[0].part["by_feature"]
    phrases = Phrases(reading, telling[0].part["table_name"], [])
    shown = telling[: min(room, _MOST_SEGMENTS)]
    yield Sentence(say("only_segments", by=phrases.question(by)))
    for rules in shown:
        yield Heading(say("in_segment", answer=phrases.answer(by, rules.part["segment"])), is_minor=True)
        yield from _strongest(reading, rules, room // len(shown))
    if left_out := len(telling) - len(shown):
        yield Sentence(say("more_below", n=left_out), "quiet")


def _strongest(reading: Reading, rules: ChosenRules, room: int) -> Iterator[Block]:
    if rules.findings:
        return finding_lists(reading, rules, room, is_summary=True)
    return headlines(reading, rules, room)
