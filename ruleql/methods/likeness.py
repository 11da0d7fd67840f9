"""How alike every two questions are, among those who answered both: Spearman's correlation and Cramér's V.

Questions with few levels are tabled against each other by one matrix product. Numbers have too many levels for that,
so products of their overall ranks rule most pairs out, and only the rest are ranked again.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from ruleql.methods.mass import Mass
from ruleql.methods.measures import ratio
from ruleql.methods.sets import Array, batches

_LEVELS_A_BLOCK = 1_500
_ROWS_A_CHUNK = 4_096
_SLACK = 1e-6


class Variable(NamedTuple):
    """A question whose answers are `size` levels."""

    levels: Array
    """Each row's level from 0, or -1 where it has none."""
    size: int


class Likeness(NamedTuple):
    """Each is a matrix with a row and a column for each variable. A measure that is undefined is 0."""

    people: Array
    """Those who answered both."""
    spearman: Array
    cramer: Array


def in_fifths(variable: Variable, weights: Array) -> Variable:
    """Cut at the quantiles ⅕ to ⅘."""
    totals = _level_totals(variable, weights)
    below = ratio(np.cumsum(totals) - totals, totals.sum(), 0)
    fifths = np.minimum(5 * below + 1e-11, 4).astype(np.int8)
    return Variable(np.append(fifths, np.int8(-1))[variable.levels], 5)


def _level_totals(variable: Variable, weights: Array) -> Array:
    return np.bincount(variable.levels + 1, weights, variable.size + 1)[1:]


def _chunks(length: int) -> Iterator[slice]:
    return (slice(start, start + _ROWS_A_CHUNK) for start in range(0, length, _ROWS_A_CHUNK))


class _Block:
    """Some variables, with their levels side by side."""

    def __init__(self, variables: Sequence[Variable]) -> None:
        sizes = np.array([variable.size for variable in variables])
        self.starts = np.cumsum(sizes) - sizes
        self.owners = np.repeat(np.arange(len(sizes)), sizes)
        self.levels = np.array([variable.levels for variable in variables], np.int16)
        self._own_level = (np.arange(len(self.owners)) - self.starts[self.owners]).astype(np.int16)

    def indicators(self, rows: slice) -> Array:
        return self.levels[:, rows][self.owners] == self._own_level[:, None]

    def answered(self, rows: slice) -> Array:
        return self.levels[:, rows] >= 0

    def sums(self, by_level: Array) -> Array:
        """Rows for levels, added up into rows for variables."""
        return np.add.reduceat(by_level, self.starts)

    def centred_ranks(self, margins: Array) -> Array:
        """Each level's mid-rank less the mean rank, for each column of the levels' totals."""
        before = np.cumsum(margins, axis=0) - margins
        below = before - before[self.starts][self.owners]
        return below + (margins - self.sums(margins)[self.owners]) / 2


def _together(left: Callable[[slice], Array], right: Callable[[slice], Array], weights: Array) -> Array:
    """The weight of the rows that have both, for each two indicators."""
    # Within a chunk, single precision counts exactly, and is twice as quick.
    is_counted = bool((weights == 1).all())

    def scaled(indicators: Callable[[slice], Array], rows: slice) -> Array:
        return indicators(rows).astype(np.float32) if is_counted else indicators(rows) * np.sqrt(weights[rows])

    total: Array = np.float64(0)
    for rows in _chunks(len(weights)):
        first = scaled(left, rows)
        # numpy halves the work where a matrix meets itself.
        second = first if left == right else scaled(right, rows)
        total = total + (first @ second.T).astype(float)
    return total


def tabled(variables: Sequence[Variable], mass: Mass, independence: float) -> Likeness:
    """For variables of few levels."""
    places = list(batches(np.array([variable.size for variable in variables]), _LEVELS_A_BLOCK))
    blocks = [(place, _Block(variables[place])) for place in places]
    found = Likeness(*np.zeros((3, len(variables), len(variables))))
    for (down, left), (across, right) in combinations_with_replacement(blocks, 2):
        for matrix, part in zip(found, _between(left, right, mass, independence), strict=True):
            matrix[down, across] = part
            matrix[across, down] = part.T
    return found


def _between(left: _Block, right: _Block, mass: Mass, independence: float) -> Likeness:
    table = _together(left.indicators, right.indicators, mass.weight)
    # A level's weight among those who answered each variable of the other side.
    left_margins, right_margins = right.sums(table.T).T, left.sums(table).T
    people = size = weight = left.sums(left_margins)
    if mass.is_weighted:
        people = _together(left.answered, right.answered, mass.people)
        size = ratio(weight**2, _together(left.answered, right.answered, mass.squares), 0)

    def products(of_left: Array, of_right: Array) -> Array:
        return of_left[:, right.owners] * of_right[:, left.owners].T

    def by_pair(by_cell: Array) -> Array:
        return left.sums(right.sums(by_cell.T).T)

    left_ranks, right_ranks = left.centred_ranks(left_margins), right.centred_ranks(right_margins)
    spreads = left.sums(left_margins * left_ranks**2) * right.sums(right_margins * right_ranks**2).T
    down, across = left.sums(np.sign(left_margins)), right.sums(np.sign(right_margins)).T
    varies = np.minimum(down, across) > 1
    spearman = ratio(by_pair(table * products(left_ranks, right_ranks)), np.sqrt(spreads) * varies, 0)
    phi_squared = by_pair(ratio(table**2, products(left_margins, right_margins), 0)) - 1
    return Likeness(np.rint(people), spearman, _corrected_v(phi_squared, down, across, size * independence) * varies)


def _corrected_v(phi_squared: Array, rows: Array, columns: Array, size: Array) -> Array:
    """Bergsma's correction takes off what chance alone would give so many objects."""
    per_object = ratio(np.ones(size.shape), size - 1, 0)
    excess = np.maximum(phi_squared - (rows - 1) * (columns - 1) * per_object, 0)
    freedom = np.minimum(*(levels - 1 - (levels - 1) ** 2 * per_object for levels in (rows, columns)))
    is_defined = (size > 1) & (freedom > _SLACK)
    return np.sqrt(ratio(excess, freedom * is_defined, 0))


def _ranks(variable: Variable, weights: Array) -> Array:
    """Each row's mid-rank as a share, less a half; 0 where it has no level."""
    totals = _level_totals(variable, weights)
    ranks = ratio(np.cumsum(totals) - totals / 2, totals.sum(), 0.5) - 0.5
    return np.append(ranks, 0)[variable.levels]


def spearman(first: Variable, second: Variable, mass: Mass) -> tuple[float, float]:
    """The people who answered both, and the correlation among them."""
    has_both = (first.levels >= 0) & (second.levels >= 0)
    weights = mass.weight * has_both
    x, y = _ranks(first, weights), _ranks(second, weights)
    spread = np.sqrt((weights @ x**2) * (weights @ y**2))
    return float(mass.people @ has_both), float(ratio(weights @ (x * y), spread, 0))


def may_correlate(variables: Sequence[Variable], weights: Array, least: float) -> Array:
    """For each two variables, false only if their absolute Spearman correlation is surely below `least`.

    Among those who answered both, an overall rank is (1 − δ) × the rank among them + δ × a share, where δ is the part
    of the variable's answers that are left out. A share's deviation is at most ½, so as vectors the two ranks are
    at most asin(δ / 2σ) apart; and a correlation is the cosine of an angle.
    """
    ranks = np.array([_ranks(variable, weights).astype(np.float32) for variable in variables])
    weight, sums, squares, products = np.zeros((4, len(variables), len(variables)))
    for rows in _chunks(len(weights)):
        answered = np.array([variable.levels[rows] >= 0 for variable in variables], float)
        some = ranks[:, rows].astype(float)
        counted = (answered * weights[rows]).T
        weight += answered @ counted
        sums += some @ counted
        squares += some**2 @ counted
        products += some @ (some * weights[rows]).T
    means = ratio(sums, weight, 0)
    deviation = np.sqrt(np.maximum(ratio(squares, weight, 0) - means**2, 0))
    rough = ratio(np.abs(ratio(products, weight, 0) - means * means.T), deviation * deviation.T, 0)
    left_out = 1 - ratio(weight, np.diag(weight)[:, None], 0)
    drift = np.arcsin(np.clip(ratio(left_out, 2 * deviation, 1), 0, 1))
    narrowest = np.arccos(np.minimum(rough + _SLACK, 1)) - drift - drift.T
    return (weight > 0) & (narrowest <= np.arccos(least))
