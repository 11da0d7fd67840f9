"""What `apply` concluded for how many new objects, and some of their ranked suggestions."""

from collections.abc import Iterator

from ruleql.report.blocks import Block, Sentence, bullets, sentences
from ruleql.report.phrases import Phrases
from ruleql.report.reading import Reading, Record
from ruleql.text import shorten

_EXAMPLES = 3
_CHOICES_AN_EXAMPLE = 3
# The first rows are enough for examples, and spare grouping a large table by object.
_ROWS_SEARCHED = 2_000
_CONCLUDED = """
    SELECT conclusion, count(*) AS objects, count(*) FILTER (choice = 1) AS first
    FROM predictions WHERE rule_set = ? AND source = ? AND choice IS NOT NULL
    GROUP BY conclusion ORDER BY first DESC, objects DESC, conclusion
"""
_RANKED = f"""
    SELECT object, list({{'decision': decision, 'confidence': confidence}} ORDER BY choice) AS choices
    FROM (FROM predictions WHERE rule_set = ? AND source = ? AND choice IS NOT NULL LIMIT {_ROWS_SEARCHED})
    GROUP BY object ORDER BY least(count(*), {_CHOICES_AN_EXAMPLE}) DESC, try_cast(object AS DOUBLE), object
    LIMIT {_EXAMPLES}
"""


def suggestions(reading: Reading, applied: Record, table: str) -> Iterator[Block]:
    subject = applied["rule_set"], applied["source"]
    concluded = reading.records(_CONCLUDED, *subject)
    has_choices = any(row["objects"] > row["first"] for row in concluded)
    # Under `count by`, a prediction stands for several objects, and the table does not say how many.
    if concluded and sum(row["first"] for row in concluded) == applied["covered_people"]:
        yield from _counts(reading, table, concluded, has_choices)
    if has_choices:
        yield Sentence(reading.say("suggestion_examples"))
        yield bullets(_example(reading, ranked) for ranked in reading.records(_RANKED, *subject))


def _counts(reading: Reading, table: str, concluded: list[Record], has_choices: bool) -> Iterator[Block]:
    shown = concluded[: reading.budget.values]
    phrases = Phrases(reading, table, (row["conclusion"] for row in shown))
    key = "suggested" if has_choices else "predicted"
    yield bullets(
        reading.say(key, conclusion=phrases.condition(row["conclusion"]), n=row["objects"], first=row["first"])
        for row in shown
    )
    yield from sentences(reading.more(len(concluded) - len(shown), "predictions"), "quiet")


def _example(reading: Reading, ranked: Record) -> str:
    say = reading.say
    choices = [f"{shorten(choice['decision'])} ({say.percent(choice['confidence'])})" for choice in ranked["choices"]]
    return f"{shorten(ranked['object'], 40)}: {say.series(choices, _CHOICES_AN_EXAMPLE, last='then')}"
