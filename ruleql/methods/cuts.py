"""Quantiles of a number, and the round numbers at which a person would cut it."""

from bisect import bisect_right
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array, is_new

USUAL_CUTS = 19
_EXACT = Context(prec=800)
_FEWEST_BARS = 6
_NEARLY = 1 - 1e-12
"""Sums of weights carry rounding errors, and half of the answers must still be a half."""


def grid_for(cuts: int) -> int:
    """Every share that so many cuts look at is a multiple of one over this."""
    return 2 * cuts + 2


class Distribution(NamedTuple):
    """What cuts and summaries need of a number's answers, however many those are."""

    values: Array
    """Ascending. Not all: the first `grid` and the last two, and each quantile of the grid with the next value."""
    up_to: Array
    """For each of those, the share of the answers at or below it."""
    people: Array
    """For each of those, how many gave it."""
    distinct: int
    mode: float
    mean: float
    sd: float
    is_whole: bool
    """Whether the answers look like counts, with nothing between whole numbers."""

    @classmethod
    def of(cls, numbers: Array, mass: Mass, grid: int) -> "Distribution | None":
        """From each object's number, NaN where it has none. None if nobody has one."""
        if mass.is_ones:
            ordered = np.sort(numbers)
            ordered = ordered[: np.searchsorted(ordered, np.nan)]
            starts = np.flatnonzero(is_new(ordered))
            people = weights = np.diff(starts, append=len(ordered)).astype(float)
        else:
            order = np.argsort(numbers)[: np.count_nonzero(~np.isnan(numbers))]
            ordered, mass = numbers[order], mass[order]
            starts = np.flatnonzero(is_new(ordered))
            people, weights = (np.add.reduceat(part, starts) for part in (mass.people, mass.weight))
        if not len(starts):
            return None
        values, up_to = ordered[starts], np.cumsum(weights)
        total = up_to[-1]
        quantiles = np.searchsorted(up_to, np.arange(grid + 1) / grid * total * _NEARLY)
        kept = np.unique(np.concatenate([quantiles, quantiles + 1, np.arange(grid), len(values) - np.array([1, 2])]))
        kept = kept[(kept >= 0) & (kept < len(values))]
        mean = float(values @ weights / total)
        with np.errstate(over="ignore"):
            sd = float(np.sqrt((values - mean) ** 2 @ weights / total))
        mode = float(values[weights.round(9).argmax()])
        is_whole = bool((values == np.floor(values)).all())
        return cls(values[kept], up_to[kept] / total, people[kept], len(values), mode, mean, sd, is_whole)

    def place(self, share: Fraction) -> int:
        """Where the quantile is: the lowest value with at least this share of the answers at or below it."""
        return min(int(np.searchsorted(self.up_to, float(share) * _NEARLY)), len(self.values) - 1)

    def cut_at(self, share: Fraction, cuts: int = USUAL_CUTS) -> Decimal:
        """A round number near a quantile. It needs two distinct values."""
        half_step, last = Fraction(1, grid_for(cuts)), len(self.values) - 1
        low = min(self.place(share - half_step), last - 1)
        high = min(self.place(share + half_step) + 1, last)
        return round_number(*self.values[[low, self.place(share), high]].tolist())

    def cuts(self, cuts: int) -> list[Decimal]:
        """Ascending, and no two split the objects alike."""
        values = self.values.tolist()
        if self.distinct <= cuts + 1:
            found = [round_number(value, value, following) for value, following in pairwise(values)]
        else:
            found = [self.cut_at(Fraction(step, cuts + 1), cuts) for step in range(1, cuts + 1)]
        by_split: dict[int, Decimal] = {}
        for cut in found:
            by_split.setdefault(bisect_right(values, float(cut)), cut)
        return sorted(by_split.values())

    def ends(self) -> tuple[Decimal, Decimal] | None:
        """The cuts that set apart about the lowest quarter and the highest; None for a single value."""
        return (self.cut_at(Fraction(1, 4)), self.cut_at(Fraction(3, 4))) if self.distinct > 1 else None

    def bar_edges(self) -> list[Decimal]:
        """Round, even steps over all but the outermost answers. Each is where a bar of a histogram begins."""
        low, high = self.values[[self.place(Fraction(1, 40)), self.place(Fraction(39, 40))]].tolist()
        first, last = map(_decimal, (low, high) if low < high else self.values[[0, -1]].tolist())
        if first == last:
            return []
        widest = (last - first) / _FEWEST_BARS
        round_widths = (Decimal(digit).scaleb(widest.adjusted()) for digit in (1, 2, 5))
        width = max(step for step in round_widths if step <= widest)
        width = max(width, Decimal(1)) if self.is_whole else width
        steps = range(_steps(first, width, ROUND_FLOOR) + 1, _steps(last, width, ROUND_FLOOR) + 1)
        return [_EXACT.multiply(step, width) for step in steps]


def round_number(low: float, aim: float, high: float) -> Decimal:
    """From `low` up to, and without, `high`: a multiple of the highest power of ten; of several, the nearest to
    the aim, and the smaller on a tie."""
    first, wanted, end = map(_decimal, (low, aim, high))
    power = max(abs(first), abs(end)).adjusted() + 1
    while True:
        unit = Decimal(1).scaleb(power)
        steps = range(_steps(first, unit, ROUND_CEILING), _steps(end, unit, ROUND_CEILING))
        if multiples := [_EXACT.multiply(step, unit) for step in steps]:
            return min(multiples, key=lambda multiple: _EXACT.subtract(multiple, wanted).copy_abs())
        power -= 1


def _decimal(number: float) -> Decimal:
    """As the number was most likely written, and not as its binary digits go on."""
    return Decimal(repr(number))


def _steps(number: Decimal, unit: Decimal, rounding: str) -> int:
    return int(_EXACT.divide(number, unit).to_integral_value(rounding))
