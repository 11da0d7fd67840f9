"""What a search is asked for, and what it gives back."""

from collections.abc import Iterable, Sequence
from math import comb
from typing import Any, NamedTuple

import numpy as np

from ruleql.methods.evidence import SIGNIFICANCE
from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array


class Ladder(NamedTuple):
    """A number with many cuts. Its conditions are its lower bounds from the highest down, and then its upper ones
    from the lowest up."""

    first: int
    """The number of its first condition."""
    text_ranks: Array
    """For each cut, ascending, the place of its text among theirs."""


class Conditions(NamedTuple):
    """The conditions that a search combines, numbered in the order in which a premise lists them."""

    families: Array
    """For each, a number that it shares with those that differ only in where their bound lies."""
    plain: Array
    """The numbers of those that have a bitset. The bounds of a ladder have none."""
    successors: Array
    """For each plain one, the first later one that may share a premise with it; both by their place in `plain`."""
    ladders: list[Ladder]
    on_offer: int
    """How many there would be if none were left out for being rare."""


class Search(NamedTuple):
    """What stays the same throughout one search."""

    conditions: Conditions
    everyone: Mass
    totals: Mass
    """Of each conclusion. They are the first strata of the counts."""
    conclusions: Array
    """The numbers under which the pool knows them."""
    max_conditions: int
    min_support: float
    min_confidence: float
    independence: float
    rows: int
    """What counting one premise costs; 0 on a cluster, which has no limit."""
    threads: int
    batch: int
    """About how many counts to ask for at once."""
    levels: Array
    """For each length, the p that a rule must be below; 1 for no test."""

    @property
    def other_shares(self) -> Array:
        """For each conclusion, the share of objects without it."""
        return (self.everyone.weight - self.totals.weight) / self.everyone.weight

    @property
    def terms(self) -> Array:
        """As the kernels take them."""
        gain_level = SIGNIFICANCE / max(self.conditions.on_offer, 1)
        return np.array([self.min_confidence, self.independence, gain_level, max(self.min_support, 1)], float)

    @property
    def among(self) -> Array:
        """(conclusions, 2, parts): everyone, and those with each conclusion."""
        return np.stack(np.broadcast_arrays(self.everyone.parts, self.totals.parts), axis=1)


class Found(NamedTuple):
    """One entry a rule."""

    premises: Array
    """(rules, longest): conditions in ascending order, padded with -1."""
    conclusions: Array
    """In the pool, by the numbers in `Search.conclusions`; before that, by stratum."""
    masses: Array
    """(rules, 2, parts): of the premise, and of both sides."""
    scores: Array
    """The implication index."""

    def take(self, indices: Array) -> "Found":
        return Found(*(field[indices] for field in self))


def joined_fields(records: Sequence[Any]) -> list[Array]:
    """The fields of some named tuples of arrays, each concatenated."""
    return [np.concatenate(fields) for fields in zip(*records, strict=True)]


class Ways(NamedTuple):
    """How one feature can enter a premise."""

    alone: int
    """Conditions that must be its only one there."""
    together: int = 0
    """Conditions of which any may stand together."""
    intervals: int = 0
    """Pairs of a lower and an upper bound."""


def possible_premises(features: Iterable[Ways], longest: int) -> Array:
    """How many premises there are of each length."""
    total = np.zeros(longest + 1)
    total[0] = 1
    for alone, together, intervals in features:
        ways = [float(min(comb(together, size), 10**300)) for size in range(max(longest, 2) + 1)]
        ways[1] += alone
        ways[2] += intervals
        with np.errstate(over="ignore"):
            total = np.minimum(np.convolve(total, ways)[: longest + 1], 1e300)
    return total
