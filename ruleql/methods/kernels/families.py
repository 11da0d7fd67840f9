"""The exact tests of a box, which decide whether it becomes the best rule of its family."""

from ruleql.methods.kernels.boxes import box_masses
from ruleql.methods.kernels.compiling import inner
from ruleql.methods.kernels.testing import (
    INDEPENDENCE,
    TIE,
    Pair,
    gains,
    index,
    is_significant,
    least_chi_square,
    qualifies,
)
from ruleql.methods.sets import Array

SCORE, _SUPPORT, _TEXT = range(3)
"""What decides between the rules of one family."""


@inner
def keep_best(
    everyone: Array,
    both: Array,
    subsets: Array,
    shape: tuple[Array, Array, Array, Array],
    tests: tuple[Pair, Array, Array, float],
    hits: Array,
    box: Array,
    wider: Array,
    merits: Array,
    boxes: Array,
) -> None:
    """Makes each hit the best of its family, if it beats that one and passes the exact tests."""
    (sizes, strides, numbers, text_ranks), (total, terms, levels, least) = shape, tests
    other_share = 1 - total[1][1] / total[0][1]
    for hit in range(len(hits)):
        box[-1, 0], box[-1, 1] = hits[hit, 0], hits[hit, 1]
        rule = box_masses(everyone, both, subsets[-1], strides, box)
        family, bounds, text = 0, 0, 0.0
        for axis in range(len(sizes)):
            has_lower, has_upper = box[axis, 0] > 0, box[axis, 1] < sizes[axis] - 2
            # A digit an axis: 0 for a lower bound, 1 for an upper one, and 2 for both.
            family = family * 3 + has_lower + 2 * has_upper - 1
            bounds += has_lower + has_upper
            if has_lower:
                text = text * sizes[axis] + text_ranks[numbers[axis], box[axis, 0]]
            if has_upper:
                text = text * sizes[axis] + text_ranks[numbers[axis], box[axis, 1]]
        score, n_ab = index(rule[0][1], rule[1][1], other_share), rule[1][1]
        if not (_beats(score, n_ab, text, merits[family]) and qualifies(rule, other_share, terms)):
            continue
        level, is_kept = levels[bounds], True
        reliably = least_chi_square(level, total[0][0]) if level < 1 else 0.0
        # Every test is first tried in its quick form, since most hits fail one of them.
        for is_exact in (False, True):
            if is_kept and level < 1:
                is_kept = is_significant(rule, total, terms[INDEPENDENCE], level, reliably, is_exact)
            if is_kept:
                test = rule, other_share, least, is_exact
                is_kept = _gains_on_all(everyone, both, subsets, sizes, strides, terms, box, wider, bounds, test)
        if is_kept:
            merits[family, SCORE], merits[family, _SUPPORT], merits[family, _TEXT] = score, n_ab, text
            for axis in range(len(sizes)):
                boxes[family, axis, 0], boxes[family, axis, 1] = box[axis, 0], box[axis, 1]


@inner
def _beats(score: float, n_ab: float, text: float, merit: Array) -> bool:
    if abs(score - merit[SCORE]) > -score * TIE:
        return bool(score < merit[SCORE])
    if abs(n_ab - merit[_SUPPORT]) > n_ab * TIE:
        return bool(n_ab > merit[_SUPPORT])
    return bool(text < merit[_TEXT])


@inner
def _gains_on_all(
    everyone: Array,
    both: Array,
    subsets: Array,
    sizes: Array,
    strides: Array,
    terms: Array,
    box: Array,
    wider: Array,
    bounds: int,
    test: tuple[Pair, float, float, bool],
) -> bool:
    """Whether a rule gains on every one made of some of its conditions. The longest of those come first."""
    rule, other_share, least, is_exact = test
    every_bound, whole_prefix = (1 << bounds) - 1, len(subsets) - 1
    for kept in range(every_bound, -1, -1):
        remaining = kept
        for axis in range(len(sizes)):
            low, high, top = box[axis, 0], box[axis, 1], sizes[axis] - 2
            if low > 0:
                low, remaining = low * (remaining & 1), remaining >> 1
            if high < top:
                high, remaining = high if remaining & 1 else top, remaining >> 1
            wider[axis, 0], wider[axis, 1] = low, high + (low == 0 and high == top)
        for subset in range(whole_prefix, -1, -1):
            if (kept == every_bound and subset == whole_prefix) or kept == subset == 0:
                continue
            shorter = box_masses(everyone, both, subsets[subset], strides, wider)
            if not gains(rule, shorter, other_share, terms, least, is_exact):
                return False
    return True
