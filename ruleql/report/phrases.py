"""Stored conditions, and how they read in the questions' own words."""

import re
from collections.abc import Iterable
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from ruleql.report.reading import Reading, Record
from ruleql.report.wording import Wording
from ruleql.sql.dialects import DUCKDB
from ruleql.text import NUMBER, shorten

_SYNONYMS = {"in": "=", "has any": "has", "has all": "has"}
_MOST_PHRASES = 12
_LONGEST_QUESTION = 140
_LONGEST_BRIEF_QUESTION = 45
_LOWER, _UPPER = (">", ">="), ("<", "<=")
_LAST_WORDS = {"has all": "and", "!=": "nor", "lacks": "nor"}
_LONGEST_STEM = 60
_GRID_ROW = re.compile(r"(?P<stem>.{75,}?) (- |(?=\[.+\]$))(?P<row>.+)")
_INSTRUCTION = re.compile(
    r"(?<=\S)\s*[(\[]?\b(please )?(select|check|tick|choose|mark) all (that|which) appl(y|ies)\.?[)\]]?\.?"
    r"|(?<=\S)\s*\((có thể )?chọn nhiều[^)]*\)",
    re.I,
)


class StoredCondition(NamedTuple):
    """A row of the table `conditions`."""

    feature: str
    operator: str
    values: list[str]


def _stored_conditions(reading: Reading, texts: Iterable[str]) -> dict[str, StoredCondition]:
    found = reading.conditions(texts)
    return {row["condition"]: StoredCondition(row["feature"], row["operator"], row["values"] or []) for row in found}


class Phrases:
    """Some conditions of one decision table, ready to be put into words."""

    def __init__(self, reading: Reading, table: str, texts: Iterable[str]) -> None:
        self._reading, self._table = reading, table
        self._say = reading.say
        self._is_brief = reading.budget.is_brief
        self._features = reading.features(table)
        self._conditions = _stored_conditions(reading, texts)

    def parts(self, text: str) -> StoredCondition | None:
        return self._conditions.get(text)

    def condition(self, text: str) -> str:
        if not (condition := self._conditions.get(text)):
            return shorten(text, 200)
        question, operator = self.question(condition.feature), condition.operator
        if self._is_only_zero(condition):
            operator = "="
        if _is_numeric(condition) and operator in _LOWER + _UPPER:
            return self._say("bounded", question=question, bound=self._bound(condition))
        values = self._say.series(self._values(condition), last=_LAST_WORDS.get(operator, "or"))
        return self._say(f"op {_SYNONYMS.get(operator, operator)}", question=question, values=values)

    def joined(self, texts: list[str]) -> str:
        return f" {self._say('and')} ".join(self.premise(texts))

    def answer(self, feature: str, value: str) -> str:
        """That of a segment."""
        key = "op has" if self._features.get(feature, {}).get("kind") == "set" else "op ="
        return self._say(key, question=self.question(feature), values=_answer(value))

    def outcome(self) -> str:
        """The question of the decision."""
        return self.question(self._reading.decision(self._table)["feature"])

    def giveaways(self) -> list[str]:
        """Where there are conditions, only of the features that they test."""
        tested = {condition.feature for condition in self._conditions.values()}
        notes = [note for note in self._reading.giveaways(self._table) if note["feature"] in tested or not tested]
        return list(map(self._giveaway, notes[: self._reading.budget.notes]))

    def _giveaway(self, note: Record) -> str:
        question, outcome = self.question(note["feature"]), self.outcome()
        if question == outcome:
            # Two features are read from one column.
            question, outcome = note["feature"], self._reading.decision(self._table)["feature"]
        return self._say("giveaway", question=question, outcome=outcome, n=note["amount"])

    def amounts(self, feature: str) -> Wording:
        return self._reading.amounts(self._reading.tables[self._table]["profile"], feature)

    def premise(self, texts: list[str]) -> list[str]:
        """A phrase for each condition, but one for the two ends of an interval, or for options of one question."""
        waiting = list(texts)
        phrases: list[str] = []
        while waiting and len(phrases) < _MOST_PHRASES:
            text = waiting.pop(0)
            if waiting and (interval := self._interval(text, waiting[0])):
                phrases.append(interval)
                del waiting[0]
            elif len(same := [text, *takewhile(partial(self._are_options, text), waiting)]) > 1:
                phrases.append(self._options(same))
                del waiting[: len(same) - 1]
            else:
                phrases.append(self.condition(text))
        return phrases + ([f"… (+{len(waiting)})"] if waiting else [])

    def _are_options(self, first: str, second: str) -> bool:
        """Whether both say that an option of one question is chosen, or both that one is not."""
        one, other = self._conditions.get(first), self._conditions.get(second)
        return bool(one and other and one.operator in ("has", "lacks") and one[:2] == other[:2])

    def _options(self, texts: list[str]) -> str:
        first = self._conditions[texts[0]]
        values = [value for text in texts for value in self._values(self._conditions[text])]
        listed = self._say.series(values, last=_LAST_WORDS.get(first.operator, "and"))
        return self._say(f"op {first.operator}", question=self.question(first.feature), values=listed)

    def _interval(self, first: str, second: str) -> str | None:
        lower, upper = self._conditions.get(first), self._conditions.get(second)
        if not (lower and upper and lower.feature == upper.feature):
            return None
        question = self.question(lower.feature)
        if _is_numeric(lower) and _is_numeric(upper) and lower.operator in _LOWER and upper.operator in _UPPER:
            return self._say("between", question=question, lower=self._bound(lower), upper=self._bound(upper))
        if (lower.operator, upper.operator) == (">=", "<="):
            return self._say(
                "between steps", question=question, low=self._values(lower)[0], high=self._values(upper)[0]
            )
        return None

    def _is_only_zero(self, condition: StoredCondition) -> bool:
        """Whether it says "at most 0" of a number that is never below 0. Only the rows can tell."""
        reading, feature = self._reading, self._features.get(condition.feature)
        has_rows = reading.run["rows_stored"] and not reading.tables[self._table]["cluster_query"]
        if not (has_rows and feature and condition.operator == "<=" and condition.values == ["0"]):
            return False
        lowest = f"min(try_cast({DUCKDB.identifier(feature['column_name'])} AS DOUBLE))"
        [found] = reading.records(f"SELECT {lowest} AS lowest FROM data.{DUCKDB.identifier(self._table)}")
        return bool(found["lowest"] == 0)

    def _is_number(self, condition: StoredCondition) -> bool:
        kind = self._features.get(condition.feature, {}).get("kind")
        return kind == "number" and _is_numeric(condition)

    def _values(self, condition: StoredCondition) -> list[str]:
        if self._is_number(condition):
            return [self.amounts(condition.feature).exact(float(value)) for value in condition.values]
        return list(map(_answer, condition.values))

    def _bound(self, condition: StoredCondition) -> str:
        return self._say(f"bound {condition.operator}", limit=self._values(condition)[0])

    def question(self, feature: str) -> str:
        return quoted_question(feature, self._features.get(feature, {}).get("question") or feature, self._is_brief)


def quoted_question(feature: str, question: str, is_brief: bool) -> str:
    """In a brief report, a long question goes by its feature's name, which is no quotation."""
    question = _INSTRUCTION.sub("", question)
    is_too_long = is_brief and len(question) > _LONGEST_BRIEF_QUESTION
    if is_too_long and feature.isidentifier():
        return feature
    return _quotation(feature if is_too_long else question)


def _answer(value: str) -> str:
    """One of several words would run into its sentence."""
    return f"‘{shorten(value, 80)}’" if value.count(" ") > 1 else shorten(value, 80)


def _is_numeric(condition: StoredCondition) -> bool:
    """Also true of a scale's numbered steps, where "2 or above" could be taken for a better rank."""
    return all(map(NUMBER.fullmatch, condition.values))


def _quotation(question: str) -> str:
    """A long question loses its middle, since the rows of a grid differ only at the end."""
    if grid := _GRID_ROW.fullmatch(question):
        question = f"{grid['stem'][:_LONGEST_STEM].rpartition(' ')[0]} … {grid['row']}"
    if len(question) <= _LONGEST_QUESTION:
        return f"“{question}”"
    head = question[:80].rpartition(" ")[0]
    tail = question[-45:].partition(" ")[2]
    return f"“{head} … {tail}”"
