"""A feature's distinct clean answers. Everywhere else an answer is only its number."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from ruleql.cells.numbers import AmbiguousNumber, plain_numbers, same_number
from ruleql.conditions import Among, Condition, State
from ruleql.diagnostics import DataError, Diagnostic
from ruleql.methods.sets import Array, Sets
from ruleql.methods.tolerance import Attribute
from ruleql.model import Feature
from ruleql.states import FIRST, MISSING, NOT_ASKED
from ruleql.text import DATE, NUMBER, fold, number_text, shorten


class Answers:
    """The states come first, as `states` numbers them, and then each distinct value or set of values."""

    def __init__(self, feature: Feature, values: list[str], sets: Sets) -> None:
        self.feature = feature
        self.name = feature.name
        self.values = values
        self.sets = sets
        """Each answer's values, by their place in the domain."""

    def __len__(self) -> int:
        return len(self.sets)

    def _key(self, value: str) -> str:
        key = fold(value, exact=self.feature.exact)
        return same_number(key) if self.feature.ordered and not self.feature.domain else key

    @cached_property
    def _places(self) -> dict[str, int]:
        return {self._key(value): place for place, value in enumerate(self.values)}

    def place(self, value: str) -> int | None:
        """Where in the domain a value from the spec is."""
        # Numbers with a decimal comma are kept with a point.
        pointed = self._key(value.replace(",", "."))
        return self._places.get(self._key(value), self._places.get(pointed) if NUMBER.fullmatch(pointed) else None)

    def spelt(self, condition: Condition) -> Condition:
        """A condition from the spec, with its values as the results spell them."""
        if not isinstance(condition, Among):
            return condition
        places = zip(condition.values, map(self.place, condition.values), strict=True)
        values = dict.fromkeys(value if place is None else self.values[place] for value, place in places)
        return condition._replace(values=tuple(values))

    def resolving(self, conditions: Iterable[Condition]) -> "Answers":
        """Answers that are fine enough to tell who satisfies these conditions."""
        return self

    @property
    def steps(self) -> int:
        """How many of the first values form a scale."""
        feature = self.feature
        return len(self.values) - feature.adds_other if feature.ordered and not feature.is_set else 0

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
            return State(self.name, "missing" if values[0] == len(self.values) else "empty")
        return Among(self.name, tuple(self.values[value] for value in values), self.feature.is_set)

    @cached_property
    def tolerance_cells(self) -> Sets:
        """The answers as tolerance sees them: missing and empty are values, and unknown is none."""
        width = len(self.values)
        states = Sets(np.array([1, 1, 0, 1]), np.array([width, width, width + 1]))
        return Sets.concatenate([states, Sets(self.sets.sizes[FIRST:], self.sets.items)])

    def attribute(self, codes: Array) -> Attribute:
        """These rows' answers as the tolerance relation sees them: not asked is missing."""
        return Attribute(self.tolerance_cells, np.where(codes == NOT_ASKED, MISSING, codes))

    def holding(self, values: Sequence[str]) -> Array:
        """For each answer, how many of these values it holds."""
        named = np.zeros(len(self.values), bool)
        named[[place for value in values if (place := self.place(value)) is not None]] = True
        return np.bincount(self._owners[named[self.sets.items]], minlength=len(self))

    @cached_property
    def _owners(self) -> Array:
        return self.sets.owners()

    def positions(self, limit: str) -> tuple[Array, float]:
        """Where each answer stands in the limit's order, NaN for nowhere, and where the limit stands."""
        positions = np.full(len(self), np.nan)
        if self.feature.domain:
            positions[FIRST : FIRST + self.steps] = np.arange(self.steps)
            return positions, self.values.index(limit)
        is_day = DATE.fullmatch(limit)
        positions[FIRST:] = self._days if is_day else self.numbers
        return positions, _day_number(limit) if is_day else float(limit)

    @cached_property
    def _days(self) -> Array:
        if stray := next((value for value in self.values if not DATE.match(value)), None):
            message = (
                f"{self.feature.label} is compared with a date, and {shorten(stray)} is not written as 2026-01-31 is"
            )
            raise DataError(Diagnostic(message, self.feature.span, "rewrite it in an `sql` source, with strptime"))
        return np.array(list(map(_day_number, self.values)))

    @cached_property
    def numbers(self) -> Array:
        """Each value as a number."""
        try:
            numbers = plain_numbers(self.values, self.feature.decimal)
            stray = next((value for value, number in zip(self.values, numbers, strict=True) if not number), None)
        except AmbiguousNumber as error:
            stray = self.values[error.position]
        if stray is not None:
            message = f"{self.feature.label} is compared with a number, and {shorten(stray)} is not clearly one"
            raise DataError(Diagnostic(message, self.feature.span, "declare the feature `ordered`, to see its place"))
        return np.array(numbers, float)


class NumberAnswers(Answers):
    """A number's answers are ranges, cut only where some question about it needs them to be."""

    def __init__(self, feature: Feature, edges: tuple[float, ...] = ()) -> None:
        super().__init__(feature, [*map(number_text, edges), ""], single_values(len(edges) + 1))
        self.edges = edges
        """Ascending: the highest number of each range but the last."""
        self._finer: dict[tuple[float, ...], NumberAnswers] = {edges: self}

    def cut_at(self, edges: Iterable[float]) -> "NumberAnswers":
        """Always the same object for the same edges, so that what was counted for it is found again."""
        ordered = tuple(sorted(set(edges)))
        if ordered not in self._finer:
            self._finer[ordered] = NumberAnswers(self.feature, ordered)
            self._finer[ordered]._finer = self._finer
        return self._finer[ordered]

    def resolving(self, conditions: Iterable[Condition]) -> Answers:
        """Cut so that each range satisfies each of these conditions wholly or not at all."""
        edges = []
        for condition in (condition for condition in conditions if condition.feature == self.name):
            for limit in map(float, condition.values):
                edges += [] if condition.operator in ("<", ">=") else [limit]
                edges += [] if condition.operator in ("<=", ">") else [just_below(limit)]
        return self.cut_at(edges)

    @cached_property
    def numbers(self) -> Array:
        return np.array([*self.edges, np.inf])

    @property
    def steps(self) -> int:
        return len(self.values)

    def spelt(self, condition: Condition) -> Condition:
        return condition

    def holding(self, values: Sequence[str]) -> Array:
        return np.isin(self.positions("0")[0], list(map(float, values))).astype(np.int64)


def just_below(number: float) -> float:
    """The edge of the range that ends before this number."""
    return math.nextafter(number, -math.inf)


def single_values(size: int) -> Sets:
    """The values of the answers of a feature that has one an object."""
    return Sets((np.arange(FIRST + size) >= FIRST).astype(np.int64), np.arange(size))


def _day_number(text: str) -> int:
    """A number that orders as the day does: 20260131."""
    return int(text[:10].replace("-", ""))
