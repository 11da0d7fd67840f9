"""The three kinds of condition. Each says here, and only here, whom it admits, its SQL and its text."""

import operator
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from ruleql import printer
from ruleql.states import EMPTY, MISSING, NOT_ASKED, UNKNOWN

Array = np.ndarray[Any, np.dtype[Any]] | Any
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class DistinctAnswers(Protocol):
    """A feature's answers, as a condition asks about them."""

    def __len__(self) -> int: ...

    def holding(self, values: Sequence[str]) -> Array:
        """For each answer, how many of these values it holds."""

    def positions(self, limit: str) -> tuple[Array, float]:
        """Where each answer stands in the limit's order, NaN for nowhere, and where the limit stands."""


class SqlColumn(Protocol):
    """A feature's cleaned cell in SQL. A test may be null where it does not hold."""

    def holds_any(self, values: Sequence[str]) -> str: ...

    def is_in_state(self, state: str) -> str: ...

    def positions(self, limit: str) -> tuple[str, str]:
        """The cell and the limit as two things to compare."""


class Among(NamedTuple):
    """The answer holds any, all or none of some values."""

    feature: str
    values: tuple[str, ...]
    of_set: bool = False
    wanted: Literal["any", "all", "none"] = "any"

    @property
    def operator(self) -> str:
        if self.wanted == "none":
            return "lacks" if self.of_set else "!="
        if len(self.values) == 1:
            return "has" if self.of_set else "="
        return f"has {self.wanted}" if self.of_set else "in"

    def test_text(self) -> str:
        if len(self.values) > 1:
            return f"{self.operator} {printer.values(self.values)}"
        keywords = ("any", "all") if self.operator == "has" else ()
        return f"{self.operator} {printer.word(self.values[0], keywords)}"

    def admits(self, answers: DistinctAnswers) -> Array:
        held = answers.holding(self.values)
        if self.wanted == "none":
            return (held == 0) & State(self.feature, "answered").admits(answers)
        return held >= (len(self.values) if self.wanted == "all" else 1)

    def sql(self, column: SqlColumn) -> str:
        if self.wanted == "none":
            return f"{column.is_in_state('answered')} AND NOT {column.holds_any(self.values)}"
        if self.wanted == "all":
            return " AND ".join(column.holds_any([value]) for value in self.values)
        return column.holds_any(self.values)


class Bound(NamedTuple):
    """The answer lies on one side of a step of its scale, a number or a day."""

    feature: str
    operator: str
    limit: str

    @property
    def values(self) -> tuple[str, ...]:
        return (self.limit,)

    def test_text(self) -> str:
        return f"{self.operator} {printer.word(self.limit)}"

    def admits(self, answers: DistinctAnswers) -> Array:
        return COMPARISONS[self.operator](*answers.positions(self.limit))

    def sql(self, column: SqlColumn) -> str:
        cell, limit = column.positions(self.limit)
        return f"{cell} {self.operator} {limit}"


class State(NamedTuple):
    """The cell is missing, unknown, empty or answered."""

    feature: str
    state: str

    @property
    def operator(self) -> str:
        return f"is {self.state}"

    @property
    def values(self) -> tuple[str, ...]:
        return ()

    def test_text(self) -> str:
        return self.operator

    def admits(self, answers: DistinctAnswers) -> Array:
        admitted = np.zeros(len(answers), bool)
        admitted[_ANSWERS_IN_STATE[self.state]] = True
        return admitted

    def sql(self, column: SqlColumn) -> str:
        return column.is_in_state(self.state)


_ANSWERS_IN_STATE: dict[str, list[int] | slice] = {
    "missing": [MISSING, NOT_ASKED],
    "unknown": [UNKNOWN],
    "empty": [EMPTY],
    "answered": slice(EMPTY, None),
}

Condition = Among | Bound | State
Premise = tuple[Condition, ...]


def text(condition: Condition) -> str:
    """The condition as a spec writes it."""
    return f"{printer.word(condition.feature)} {condition.test_text()}"


def decision_text(conclusion: Condition) -> str:
    """A conclusion without its feature: the value for `=` and `has`, else the rest of its text."""
    return conclusion.values[0] if conclusion.operator in ("=", "has") else conclusion.test_text()


def admitted_answers(condition: Condition, answers: DistinctAnswers, or_unknown: bool = False) -> Array:
    """For each answer, whether it satisfies the condition. In a class's rule, an unknown cell does too."""
    admitted = condition.admits(answers)
    admitted[UNKNOWN] |= or_unknown
    return admitted


def predicate(condition: Condition, column: SqlColumn, or_unknown: bool = False) -> str:
    """`admitted_answers` in SQL."""
    test = condition.sql(column)
    return f"({test} OR {column.is_in_state('unknown')})" if or_unknown else test
