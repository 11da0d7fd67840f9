"""How much a rule's counts prove: Fisher's test and Wilson's interval, at the sizes that the design allows."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from ruleql.methods.distributions import fisher
from ruleql.methods.mass import Mass, difference
from ruleql.methods.measures import Counts, comparable, ratio
from ruleql.methods.sets import Array

SIGNIFICANCE = 0.05
Z_95 = 1.959963984540054


class Evidence(NamedTuple):
    """The tables that a rule is tested on. It has to pass on both."""

    people: Counts
    effective: Counts
    """The premise's objects and the others, each at their effective size. Without weights, `people` itself."""

    @classmethod
    def of(cls, everyone: Mass, premise: Mass, conclusion: Mass, both: Mass, independence: float = 1) -> "Evidence":
        """`independence` is what an object is worth where one person has several."""
        masses = everyone, premise, conclusion, both
        people = Counts(*np.broadcast_arrays(*(mass.people * independence for mass in masses)))
        if not everyone.is_weighted:
            return cls(people, people)
        n_a, n_ab = _effective_side(premise, both)
        others, others_with = _effective_side(everyone - premise, conclusion - both)
        sizes = n_a + others, n_a, n_ab + others_with, n_ab
        return cls(people, Counts(*np.broadcast_arrays(*(size * independence for size in sizes))))

    @property
    def _tables(self) -> list[Counts]:
        return [self.people] if self.effective is self.people else [self.people, self.effective]

    def p_value(self) -> Array:
        """One-sided: the chance of so many with both sides, or more."""
        return reduce(np.maximum, (fisher(*_cells(table)) for table in self._tables))

    def interval(self) -> tuple[Array, Array]:
        """The 95% interval of the confidence."""
        return wilson_interval(self.effective.confidence, self.effective.n_a)


def _effective_side(side: Mass, concluding: Mass) -> tuple[Array, Array]:
    """A side's effective size, and how much of that has the conclusion.

    Kish's size is too large where the weights go with the outcome; Korn and Graubard's allows for that.
    """
    rate = np.clip(ratio(concluding.weight, side.weight, 0), 0, 1)
    kish = ratio(side.weight**2, side.squares, 0)
    spread = concluding.squares * (1 - rate) ** 2 + difference(side.squares, concluding.squares) * rate**2
    is_mixed = (concluding.people > 0) & (concluding.people < side.people)
    korn_graubard = ratio(side.weight**2 * rate * (1 - rate), spread * is_mixed, np.inf)
    size = np.minimum(kish, korn_graubard)
    return size, size * rate


def _cells(table: Counts) -> list[Array]:
    """The 2×2 table in whole objects."""
    others_with = table.n_b - table.n_ab
    cells = table.n_ab, table.n_a - table.n_ab, others_with, table.n - table.n_a - others_with
    return [np.rint(comparable(np.maximum(cell, 0))) for cell in cells]


def wilson_interval(share: Array, size: Array) -> tuple[Array, Array]:
    """The 95% interval of a share seen among so many."""
    spread = ratio(np.asarray(Z_95**2), size)
    centre = share + spread / 2
    half = np.sqrt(np.maximum(spread * share * (1 - share), 0) + spread * spread / 4)
    return np.maximum((centre - half) / (1 + spread), 0), np.minimum((centre + half) / (1 + spread), 1)


def benjamini_hochberg(p_values: Array) -> Array:
    """Adjusted so that, of those below a level, about that share at most are chance."""
    order = np.argsort(p_values)[::-1]
    scaled = p_values[order] * len(order) / np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum.accumulate(scaled)
    return adjusted


def trust_measures(evidence: Evidence, tested: Array) -> dict[str, Array]:
    """The test and the interval by their names in the results. `tested` rules could have come up."""
    p_value, (low, high) = evidence.p_value(), evidence.interval()
    adjusted = np.minimum(p_value * tested, 1)
    return {"p_value": p_value, "p_adjusted": adjusted, "confidence_low": low, "confidence_high": high}
