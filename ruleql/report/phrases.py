"""Stored conditions, and how they read in the questions' own words."""

from collections.abc import Iterable
from typing import NamedTuple

from ruleql.report.reading import Reading
from ruleql.text import shorten

_SYNONYMS = {"in": "=", "has any": "has", "has all": "has"}
_MOST_PHRASES = 12
_LONGEST_QUESTION = 140


class StoredCondition(NamedTuple):
    """A row of the table `conditions`."""

    feature: str
    operator: str
    values: list[str]


def stored_conditions(reading: Reading, texts: Iterable[str]) -> dict[str, StoredCondition]:
    wanted = list(set(texts))
    found = reading.records("FROM conditions WHERE condition IN (SELECT unnest(?))", wanted) if wanted else []
    return {row["condition"]: StoredCondition(row["feature"], row["operator"], row["values"] or []) for row in found}


class Phrases:
    """Some conditions of one decision table, ready to be put into words."""

    def __init__(self, reading: Reading, table: str, texts: Iterable[str]) -> None:
        self._say = reading.say
        self._questions = reading.questions(table)
        self._conditions = stored_conditions(reading, texts)

    def condition(self, text: str) -> str:
        if text not in self._conditions:
            return shorten(text, 200)
        feature, operator, values = self._conditions[text]
        shortened = [shorten(value, 80) for value in values]
        return self._say(
            f"op {_SYNONYMS.get(operator, operator)}",
            question=_quotation(self._questions.get(feature, feature)),
            values=self._say.series(shortened, last="and" if operator == "has all" else "or"),
        )

    def premise(self, texts: list[str]) -> list[str]:
        """A phrase for each condition."""
        left_out = len(texts) - _MOST_PHRASES
        phrases = [self.condition(text) for text in texts[:_MOST_PHRASES]]
        return phrases + ([f"… (+{left_out})"] if left_out > 0 else [])


def _quotation(question: str) -> str:
    """A long question loses its middle, since the rows of a grid differ only at the end."""
    if len(question) <= _LONGEST_QUESTION:
        return f"“{question}”"
    head = question[:80].rpartition(" ")[0]
    tail = question[-45:].partition(" ")[2]
    return f"“{head} … {tail}”"
