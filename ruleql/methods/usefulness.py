"""Which features tell people apart, and which values are too rare to keep.

Thresholds are worked out as fractions, so that 80 of 100 is not above 0.8.
"""

from fractions import Fraction
from functools import cache

import numpy as np

from ruleql.methods.sets import Array
from ruleql.model import Rare, Theta


@cache
def threshold(line: Theta, domain_size: int) -> Fraction:
    """θ, kept at a half or more so that at most one answer can exceed it."""
    return min(max(line.intercept + line.slope * domain_size, Fraction(1, 2)), Fraction(1))


def is_extra(count: float, answered: float, theta: Fraction) -> bool:
    """Whether more than the share θ of those who answered gave one answer."""
    return bool(count > float(theta) * answered * (1 + 1e-14))


def gap(counts: Array) -> float | None:
    """δ: how far the least chosen value lies below the next, against the whole range."""
    if len(counts) < 3:
        return None
    ordered = np.sort(counts)
    lowest, second, highest = ordered.item(0), ordered.item(1), ordered.item(-1)
    return (second - lowest) / (highest - lowest) if highest > lowest else 0.0


def rare_values(counts: Array, answered: float, rare: Rare) -> Array:
    """A mask of the values, from the weight of each."""
    if rare.test == "gap":
        delta = gap(counts)
        is_wide = delta is not None and delta > float(rare.level)
        return counts == counts.min() if is_wide else np.zeros(len(counts), bool)
    if rare.test == "share":
        return counts < float(rare.level * Fraction(answered))
    used = np.sort(counts[counts > 0])
    if len(counts) < 3 or not len(used):
        return np.zeros(len(counts), bool)
    twice_median = used.item(len(used) // 2) + used.item((len(used) - 1) // 2)
    return counts * (2 * rare.level.denominator) < twice_median * rare.level.numerator


def merge_targets(counts: Array, rare: Array) -> Array:
    """For each value of an ordered domain, the less frequent of its nearest sound neighbours, or -1."""
    sound = np.concatenate([[-1], np.flatnonzero(~rare & (counts > 0)), [-1]])
    after = np.searchsorted(sound[1:-1], np.arange(len(counts))) + 1
    earlier, later = sound[after - 1], sound[after]
    padded = np.append(counts, np.inf)
    return np.where(padded[later] < padded[earlier], later, earlier)
