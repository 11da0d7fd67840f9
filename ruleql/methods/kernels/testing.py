"""Whether one rule of a search is worth keeping. `evidence.py` has the same test for whole arrays, without numba.

A group is three numbers: its people, their weight and the squares of their weights. A pair is the group of a
premise, and then that of the objects that also have the conclusion.
"""

import math

import numpy as np

from ruleql.methods.kernels.compiling import compiled, inner
from ruleql.methods.sets import Array

Group = tuple[float, float, float]
Pair = tuple[Group, Group]

TIE = 1e-10
"""Indices this close, relatively, are equal on paper."""
CONFIDENCE, INDEPENDENCE, GAIN_LEVEL, SUPPORT = range(4)
"""Places in a search's `terms`: `min confidence`, what an object is worth, the p of a real gain, `min support`."""


@inner
def index(n_a: float, n_ab: float, other_share: float) -> float:
    """The implication index, where `other_share` of all objects lack the conclusion."""
    expected = n_a * other_share
    excess = n_a - n_ab - expected
    return excess / math.sqrt(expected) if abs(excess) > expected * 1e-12 and expected > 0 else 0.0


@inner
def qualifies(rule: Pair, other_share: float, terms: Array) -> bool:
    """Whether it has fewer counter-examples than chance would give, and `min confidence`."""
    n_a, n_ab = rule[0][1], rule[1][1]
    return bool(index(n_a, n_ab, other_share) < 0 and n_ab >= n_a * terms[CONFIDENCE] * (1 - 1e-12))


@inner
def _counterexamples(rule: Pair) -> float:
    """Their weight. People tell whether there are any, since a difference of weights may leave a sliver."""
    (people, n_a, _), (concluding, n_ab, _) = rule
    return n_a - n_ab if people > concluding else 0.0


@inner
def gain_is_large(rule: Pair, wider: Pair, other_share: float, terms: Array) -> bool:
    """Fewer errors than the wider rule and, if that qualifies, a lower index or at most half its rate of them."""
    n_a, wider_n_a = rule[0][1], wider[0][1]
    # The two rates, each multiplied by both premises' weights.
    errors, wider_errors = _counterexamples(rule) * wider_n_a, _counterexamples(wider) * n_a
    if errors >= wider_errors:
        return False
    if 2 * errors <= wider_errors * (1 + 1e-12) or not qualifies(wider, other_share, terms):
        return True
    return index(n_a, rule[1][1], other_share) < index(wider_n_a, wider[1][1], other_share) * (1 + TIE)


@inner
def least_chi_square(level: float, n: float) -> float:
    """No 2×2 table of n objects with a lower χ² has Fisher's p below the level.

    A table's own chance is at least exp(−n·KL) / (3√n) by Stirling's formula, and n·KL is at most χ²."""
    return max(-math.log(level) - math.log(3 * math.sqrt(n + 1)), 0.0)


@inner
def _fisher_is_below(a: float, b: float, c: float, d: float, level: float, least: float, is_exact: bool) -> bool:
    """Without `is_exact`, only whether it could be."""
    a, b, c, d = _whole(a), _whole(b), _whole(c), _whole(d)
    n, cross = a + b + c + d, a * d - b * c
    if cross <= 0 or n * cross * cross < least * (a + b) * (c + d) * (a + c) * (b + d):
        return False
    if not is_exact:
        return True
    margins = math.lgamma(a + b + 1) + math.lgamma(c + d + 1) + math.lgamma(a + c + 1) + math.lgamma(b + d + 1)
    cells = math.lgamma(a + 1) + math.lgamma(b + 1) + math.lgamma(c + 1) + math.lgamma(d + 1)
    term = total = math.exp(margins - cells - math.lgamma(n + 1))
    level *= 1 - 1e-11
    while total < level and b > 0 and c > 0:
        ratio = b * c / ((a + 1) * (d + 1))
        # The ratios fall, so the rest of the tail is less than a geometric series.
        if ratio < 1 and total + term * ratio / (1 - ratio) < level:
            return True
        a, b, c, d, term = a + 1, b - 1, c - 1, d + 1, term * ratio
        total += term
    return total < level


@inner
def _whole(cell: float) -> float:
    return float(np.rint(np.rint(max(cell, 0.0) * 2.0**24) / 2.0**24))


@inner
def _effective_cells(side: Group, concluding: Group) -> tuple[float, float]:
    if side[0] <= 0:
        return 0.0, 0.0
    rate, size = min(max(concluding[1] / side[1], 0.0), 1.0), side[1] ** 2 / side[2]
    if 0 < concluding[0] < side[0]:
        spread = concluding[2] * (1 - rate) ** 2 + (side[2] - concluding[2]) * rate**2
        size = min(size, side[1] ** 2 * rate * (1 - rate) / spread)
    return size * rate, size * (1 - rate)


@inner
def _without(whole: Group, part: Group) -> Group:
    return whole[0] - part[0], whole[1] - part[1], whole[2] - part[2]


@inner
def is_significant(rule: Pair, among: Pair, worth: float, level: float, least: float, is_exact: bool) -> bool:
    """Whether Fisher's p of a rule among some objects is below the level, on people and at the effective sizes.
    `least` is the level's `least_chi_square`."""
    others, others_with = _without(among[0], rule[0]), _without(among[1], rule[1])
    a, b, c, d = rule[1][0], rule[0][0] - rule[1][0], others_with[0], others[0] - others_with[0]
    if not _fisher_is_below(a * worth, b * worth, c * worth, d * worth, level, least, is_exact):
        return False
    if among[0][0] == among[0][1] == among[0][2]:
        return True
    (a, b), (c, d) = _effective_cells(rule[0], rule[1]), _effective_cells(others, others_with)
    return _fisher_is_below(a * worth, b * worth, c * worth, d * worth, level, least, is_exact)


@inner
def gains(rule: Pair, wider: Pair, other_share: float, terms: Array, least: float, is_exact: bool) -> bool:
    """Whether a rule's gain over one made of some of its conditions is both large and real."""
    if not gain_is_large(rule, wider, other_share, terms):
        return False
    return is_significant(rule, wider, terms[INDEPENDENCE], terms[GAIN_LEVEL], least, is_exact)


@inner
def pair_of(premise: Array, both: Array) -> Pair:
    """From two arrays of one part or three."""
    last = len(premise) - 1
    return (premise[0], premise[last // 2], premise[last]), (both[0], both[last // 2], both[last])


@compiled
def gain(rules: Array, wider: Array, other_shares: Array, terms: Array, people: float, out: Array) -> None:
    """`gains` for many. `rules` and `wider` are (rules, 2, parts)."""
    least = least_chi_square(terms[GAIN_LEVEL], people)
    for at in range(len(out)):
        rule, shorter = pair_of(rules[at, 0], rules[at, 1]), pair_of(wider[at, 0], wider[at, 1])
        out[at] = gains(rule, shorter, other_shares[at], terms, least, True)


@compiled
def significant(rules: Array, among: Array, worth: float, level: float, out: Array) -> None:
    """`is_significant` for many. `rules` and `among` are (rules, 2, parts)."""
    for at in range(len(out)):
        rule, everyone = pair_of(rules[at, 0], rules[at, 1]), pair_of(among[at, 0], among[at, 1])
        out[at] = is_significant(rule, everyone, worth, level, least_chi_square(level, everyone[0][0]), True)
