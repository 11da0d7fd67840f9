"""Stored conditions, and how they read in the questions' own words."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ruleql import printer
from ruleql.report.reading import Reading, Record
from ruleql.report.wording import Wording
from ruleql.sql.dialects import DUCKDB
from ruleql.text import shorten

_SYNONYMS = {"in": "=", "has any": "has", "has all": "has"}
_MOST_PHRASES = 12
_LONGEST_QUESTION = 140


class StoredCondition(NamedTuple):
    """A row of the table `conditions`."""

    feature: str
    operator: str
    values: list[str]


_WORD = r'"(?:[^"\\]|\\.)*"|[^\s,{}"]+'
_OPERATOR = r"is \w+|has any(?= \{)|has all(?= \{)|\S+"
_CONDITION = re.compile(rf"({_WORD}) ((is \w+)|({_OPERATOR}) (\{{(?:(?:{_WORD})(?:, )?)*\}}|{_WORD}))(?: and |$)")


def with_conditions(reading: Reading, table: str, records: list[Record]) -> list[Record]:
    """Gives rules or classes their conditions and conclusion, where the file does not store them."""
    decision = reading.decision(table)
    for record in records:
        if record["conditions"] is None:
            record["conditions"] = [f"{found[1]} {found[2]}" for found in _CONDITION.finditer(record["premise"])]
        if record["conclusion"] is None and record["decision"] is not None:
            record["conclusion"] = f"{printer.word(decision['feature'])} = {printer.word(record['decision'])}"
            column = DUCKDB.identifier(decision["column_name"])
            record["conclusion_predicate"] = f"{column} = {DUCKDB.literal(record['decision'])}"
    return records


def stored_conditions(reading: Reading, texts: Iterable[str]) -> dict[str, StoredCondition]:
    def unquoted(word: str) -> str:
        return re.sub(r"\\(.)", r"\1", word[1:-1]) if word[0] == '"' else word

    parsed = {text: found for text in set(texts) if (found := _CONDITION.match(text))}
    return {
        text: StoredCondition(
            unquoted(found[1]), found[3] or found[4], [unquoted(word) for word in re.findall(_WORD, found[5] or "")]
        )
        for text, found in parsed.items()
    }


class Phrases:
    """Some conditions of one decision table, ready to be put into words."""

    def __init__(self, reading: Reading, table: str, texts: Iterable[str]) -> None:
        self._say: Wording = reading.say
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
