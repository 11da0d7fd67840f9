"""Cubes of counts, and reading a box from one.

A cube has an axis for each of some numbers. An axis with m cuts has m + 3 places: an empty one, the m + 1 ranges,
and one for no answer. Once the cube is summed along every axis, a box (low, high] of places is read off its
corners. So (0, j] is an upper bound, (j, m + 1] a lower one, and (0, m + 2] no condition at all.
"""

from ruleql.methods.kernels.compiling import inner
from ruleql.methods.kernels.testing import (
    Pair,
)
from ruleql.methods.sets import Array


@inner
def sum_up(counts: Array, offset: int, sizes: Array, strides: Array, everyone: Array) -> None:
    """Sums one cube along every axis, for each prefix, stratum and part; and all strata together into `everyone`."""
    length = sizes[0] * strides[0]
    for prefix in range(counts.shape[0]):
        for part in range(counts.shape[2]):
            total = everyone[prefix, part]
            for stratum in range(counts.shape[1]):
                cells = counts[prefix, stratum, part, offset : offset + length]
                _accumulate(cells, sizes, strides)
                if stratum:
                    for at in range(length):
                        total[at] += cells[at]
                else:
                    for at in range(length):
                        total[at] = cells[at]


@inner
def _accumulate(cells: Array, sizes: Array, strides: Array) -> None:
    width = sizes[-1]
    for start in range(0, len(cells), width):
        line, running = cells[start : start + width], 0.0
        for at in range(width):
            running += line[at]
            line[at] = running
    for axis in range(len(sizes) - 1):
        stride = strides[axis]
        for block in range(0, len(cells), stride * sizes[axis]):
            for start in range(block + 2 * stride, block + stride * sizes[axis], stride):
                earlier, later = cells[start - stride : start], cells[start : start + stride]
                for at in range(stride):
                    later[at] += earlier[at]


@inner
def next_range(box: Array, axis: int, size: int, may_be_interval: bool) -> bool:
    """Moves an axis on to its next range, from (0, 0) before the first. False after the last."""
    low, high, top = box[axis, 0], box[axis, 1] + 1, size - 2
    if high > top or (high == top and low == 0):
        low += 1
        high = low + 1 if may_be_interval else top
    box[axis, 0], box[axis, 1] = low, high
    return bool(low < top)


@inner
def intervals(box: Array, sizes: Array, axes: int) -> int:
    """How many of the first axes have two bounds."""
    found = 0
    for axis in range(axes):
        found += box[axis, 0] > 0 and box[axis, 1] < sizes[axis] - 2
    return found


@inner
def corner_of(box: Array, strides: Array, axes: int, corner: int) -> tuple[int, float]:
    """Where one corner of a box is on its first axes, and its sign: 0 for one that holds nothing."""
    offset, sign = 0, 1.0
    for axis in range(axes):
        is_low = corner >> axis & 1
        offset += box[axis, 1 - is_low] * strides[axis]
        if is_low:
            sign = -sign if box[axis, 0] else 0.0
    return offset, sign


@inner
def box_masses(everyone: Array, both: Array, prefix: int, strides: Array, box: Array) -> Pair:
    """The masses of a prefix's objects within a box: of all of them, and of those with the conclusion."""
    a = b = n_a = n_ab = squares_a = squares_ab = 0.0
    for corner in range(1 << len(strides)):
        at, sign = corner_of(box, strides, len(strides), corner)
        if sign:
            a, b = a + sign * everyone[prefix, 0, at], b + sign * both[prefix, 0, at]
            if everyone.shape[1] > 1:
                n_a, n_ab = n_a + sign * everyone[prefix, 1, at], n_ab + sign * both[prefix, 1, at]
                squares_a, squares_ab = (
                    squares_a + sign * everyone[prefix, 2, at],
                    squares_ab + sign * both[prefix, 2, at],
                )
    if everyone.shape[1] == 1:
        return (a, a, a), (b, b, b)
    # People are whole, but differences of weights leave slivers behind.
    return (a, n_a, squares_a), ((a, n_a, squares_a) if a == b else (b, n_ab, squares_ab))
