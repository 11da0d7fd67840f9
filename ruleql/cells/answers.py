"""A feature's distinct clean answers. Everywhere else an answer is only its number."""

from functools import cached_property

import numpy as np

from ruleql.cells.numbers import AmbiguousNumber, plain_numbers
from ruleql.diagnostics import DataError, Diagnostic
from ruleql.methods.sets import Array, Sets
from ruleql.methods.tolerance import Attribute
from ruleql.model import COMPARISONS, Condition, Feature
from ruleql.text import DATE, NUMBER, fold, shorten

MISSING, NOT_ASKED, UNKNOWN, EMPTY, FIRST = range(5)
"""The states have fixed numbers. From FIRST on, a single-valued feature's answers are its values."""


class Answers:
    def __init__(self, feature: Feature, values: list[str], sets: Sets) -> None:
        self.feature = feature
        self.name = feature.name
        self.values = values
        self.sets = sets
        """Each answer's values, by their place in the domain."""

    def __len__(self) -> int:
        return len(self.sets)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {fold(value, exact=self.feature.exact): place for place, value in enumerate(self.values)}

    def place(self, value: str) -> int | None:
        key = fold(value, exact=self.feature.exact)
        # Numbers with a decimal comma are kept with a point.
        pointed = fold(key.replace(",", "."))
        return self._places.get(key, self._places.get(pointed) if NUMBER.fullmatch(pointed) else None)

    def spelt(self, value: str) -> str:
        """A value from the spec as the results spell it."""
        place = self.place(value)
        return value if place is None else self.values[place]

    def text(self, answer: int) -> str:
        return ";".join(self.values[value] for value in self.sets[answer])

    def by_value(self, by_answer: Array) -> Array:
        """A number for each answer, added up for each value."""
        if not self.feature.is_set:
            return by_answer[FIRST:]
        return np.bincount(self.sets.items, np.repeat(by_answer, self.sets.sizes), len(self.values))

    def holders(self, codes: Array) -> Sets:
        """For each value, the positions of the codes whose answer holds it."""
        held = self.sets.take(codes)
        return Sets.from_pairs(held.items, held.owners(), len(self.values))

    def condition(self, *values: int) -> Condition:
        """That an answer holds one of these values, where the two past the domain are missing and empty."""
        if values[0] >= len(self.values):
            return Condition(self.name, "is missing" if values[0] == len(self.values) else "is empty")
        return Condition(self.name, "has any" if self.feature.is_set else "in", tuple(self.values[v] for v in values))

    @cached_property
    def tolerance_cells(self) -> Sets:
        """The answers as tolerance sees them: missing and empty are values, and unknown is none."""
        width = len(self.values)
        states = Sets(np.array([1, 1, 0, 1]), np.array([width, width, width + 1]))
        return Sets.concatenate([states, Sets(self.sets.sizes[FIRST:], self.sets.items)])

    def attribute(self, codes: Array) -> Attribute:
        return Attribute(self.tolerance_cells, np.where(codes == NOT_ASKED, MISSING, codes))

    def named(self, condition: Condition) -> Array:
        """The values that a condition names or, for a comparison, admits."""
        named = np.zeros(len(self.values), bool)
        if compare := COMPARISONS.get(condition.operator):
            if self.feature.domain:
                return compare(np.arange(len(named)), self.values.index(condition.values[0]))
            if DATE.fullmatch(condition.values[0]):
                return compare(self._days, condition.values[0])
            return compare(self._numbers, float(condition.values[0]))
        named[[place for value in condition.values if (place := self.place(value)) is not None]] = True
        return named

    @cached_property
    def _days(self) -> Array:
        if stray := next((value for value in self.values if not DATE.match(value)), None):
            message = f"{self.name} is compared with a date, and {shorten(stray)} is not written as 2026-01-31 is"
            raise DataError(Diagnostic(message, self.feature.span, "rewrite it in an `sql` source, with strptime"))
        return np.array(self.values, "U10")

    @cached_property
    def _numbers(self) -> Array:
        try:
            numbers = plain_numbers(self.values, self.feature.decimal)
            stray = next((value for value, number in zip(self.values, numbers, strict=True) if not number), None)
        except AmbiguousNumber as error:
            stray = self.values[error.position]
        if stray is not None:
            message = f"{self.name} is compared with a number, and {shorten(stray)} is not clearly one"
            raise DataError(Diagnostic(message, self.feature.span, "declare the feature `ordered`, to see its place"))
        return np.array(numbers, float)

    def satisfying(self, condition: Condition, or_unknown: bool = False) -> Array:
        """For each answer, whether it satisfies the condition."""
        accepted = np.zeros(len(self), bool)
        match condition.operator:
            case "is missing":
                accepted[[MISSING, NOT_ASKED]] = True
            case "is answered":
                accepted[EMPTY:] = True
            case "is empty":
                accepted[EMPTY] = True
            case "!=" | "lacks":
                accepted[EMPTY:] = ~self.sets.has_any(self.named(condition))[EMPTY:]
            case "has all":
                wanted = {fold(value, exact=self.feature.exact) for value in condition.values}
                accepted = self.sets.keep_items(self.named(condition)[self.sets.items]).sizes == len(wanted)
            case _:
                accepted = self.sets.has_any(self.named(condition))
        accepted[UNKNOWN] = or_unknown
        return accepted
