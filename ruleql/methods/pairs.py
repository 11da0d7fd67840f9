"""Ordered pairs of variables, each counted and tested among those who answered both."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ruleql.methods.evidence import Evidence
from ruleql.methods.mass import Mass
from ruleql.methods.measures import Counts, ratio
from ruleql.methods.sets import Array

_NO_SPREAD = 1e-12


class Columns(NamedTuple):
    """For each variable, three columns of a matrix of objects. All three are 0 where an object did not answer."""

    value: Array
    """(variables,): the place of the column with each one's value."""
    square: Array
    """The same column as `value`, unless the variable is graded."""
    answered: Array
    """That of the column which is 1 for those who answered."""

    def take(self, variables: Array) -> "Columns":
        return Columns(*(field[variables] for field in self))

    @property
    def is_graded(self) -> Array:
        return self.square != self.value


def products(blocks: Iterable[tuple[Array, Mass]], total: Mass, size: int) -> Mass:
    """The sum of the products of every two columns. A block has a row for each column, and some objects' masses."""
    sums = total.zeros(size, size)
    for block, mass in blocks:
        for at, part in enumerate(mass.parts.T):
            if (part == 1).all():
                # Single precision is twice as fast, and exact while it only adds ones.
                cells = block.astype(np.float32) if block.dtype == np.uint8 else block
                sums.parts[..., at] += cells @ cells.T
            else:
                sums.parts[..., at] += (block * part) @ block.T
    return sums


class Pairs:
    """Some pairs a → b. Whatever is known of them is a sum of the products of two columns."""

    def __init__(self, sums: Mass, columns: Columns, a: Array, b: Array) -> None:
        self.sums, self.columns = sums, columns
        self.a, self.b = a, b
        self._first, self._second = columns.take(a), columns.take(b)
        self.is_graded = self._first.is_graded | self._second.is_graded

    @classmethod
    def among(cls, sums: Mass, columns: Columns, is_compared: Array) -> "Pairs":
        """Those that are marked, and that somebody answered both of."""
        is_answered = sums.people[np.ix_(columns.answered, columns.answered)] > 0
        return cls(sums, columns, *np.nonzero(is_compared & is_answered))

    def take(self, pairs: Array) -> "Pairs":
        return Pairs(self.sums, self.columns, self.a[pairs], self.b[pairs])

    @cached_property
    def masses(self) -> tuple[Mass, Mass, Mass, Mass]:
        """Of those who answered both, with a, with b, and with both."""
        sums, a, b = self.sums, self._first, self._second
        return (
            sums[a.answered, b.answered],
            sums[a.value, b.answered],
            sums[a.answered, b.value],
            sums[a.value, b.value],
        )

    @cached_property
    def squares(self) -> tuple[Mass, Mass]:
        """Σa² and Σb²."""
        a, b = self._first, self._second
        return self.sums[a.square, b.answered], self.sums[a.answered, b.square]

    @cached_property
    def counts(self) -> Counts:
        return Counts.of(*self.masses)

    @property
    def people(self) -> Array:
        """Those with a. Everyone has a graded variable to some degree."""
        everyone, with_a, _, _ = self.masses
        return np.where(self._first.is_graded, everyone.people, with_a.people)

    @property
    def people_with_both(self) -> Array:
        _, _, with_b, both = self.masses
        with_a_graded = np.where(self._second.is_graded, self.people, with_b.people)
        with_b_graded = np.where(self._second.is_graded, self.people, both.people)
        return np.where(self._first.is_graded, with_a_graded, with_b_graded)

    def graded_index(self) -> Array:
        """The implication index of variables in [0, 1]."""
        counts, (of_a, of_b) = self.counts, self.squares
        lacking = np.maximum(counts.n - 2 * counts.n_b + of_b.weight, 0)
        spread = np.sqrt(ratio(of_a.weight * lacking, counts.n, 0))
        return ratio(counts.counterexamples - counts.expected, spread, 0)

    def p_values(self, independence: float) -> Array:
        """One-sided: Fisher's, or that of the correlation where a variable is graded."""
        if not self.sums.is_weighted:
            # Without weights a → b and b → a are one test.
            once = self.take(self.a < self.b)
            table = np.ones((len(self.columns.value),) * 2)
            table[once.a, once.b] = table[once.b, once.a] = once._tested(independence)
            return table[self.a, self.b]
        return self._tested(independence)

    def _tested(self, independence: float) -> Array:
        p_values = np.empty(len(self.a))
        p_values[~self.is_graded] = Evidence.of(*self.take(~self.is_graded).masses, independence).p_value()
        p_values[self.is_graded] = self.take(self.is_graded)._correlation_p(independence)
        return p_values

    def _correlation_p(self, independence: float) -> Array:
        """As with Fisher's test, a pair has to pass on people, and weighted at its effective size."""
        masses = [*self.masses, *self.squares]
        everyone = masses[0]
        effective = ratio(everyone.weight**2, everyone.squares, 0)
        on_people = _p_of(_correlation(*(mass.people for mass in masses)), everyone.people * independence)
        weighted = _p_of(_correlation(*(mass.weight for mass in masses)), effective * independence)
        return np.maximum(on_people, weighted)


def _correlation(n: Array, a: Array, b: Array, ab: Array, aa: Array, bb: Array) -> Array:
    """From sums. It is −1, which proves nothing, where a variable does not vary."""
    of_a, of_b = n * aa - a * a, n * bb - b * b
    varies = (of_a > _NO_SPREAD * n * aa) & (of_b > _NO_SPREAD * n * bb)
    return np.clip(ratio(n * ab - a * b, np.sqrt(of_a * of_b * varies), -1), -1, 1)


def _p_of(correlation: Array, size: Array) -> Array:
    from scipy.special import stdtr

    freedom = np.maximum(size - 2, 1)
    with np.errstate(divide="ignore"):
        t = correlation * np.sqrt(freedom / (1 - correlation**2))
    return np.where(size >= 3, stdtr(freedom, -t), 1)
