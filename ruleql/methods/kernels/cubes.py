"""The best rule of each family in cubes of counts. `boxes.py` describes a cube."""

import numpy as np

from ruleql.methods.kernels.boxes import box_masses, corner_of, intervals, next_range, sum_up
from ruleql.methods.kernels.compiling import compiled, inner
from ruleql.methods.kernels.families import SCORE, keep_best
from ruleql.methods.kernels.testing import (
    GAIN_LEVEL,
    INDEPENDENCE,
    SUPPORT,
    Pair,
    least_chi_square,
    pair_of,
)
from ruleql.methods.sets import Array


def box_scratch(counts: Array, depth: int, offsets: Array, widths: Array) -> tuple[Array, ...]:
    """The last arguments of `best_boxes`."""
    plane = int(widths.max()) ** 2
    sizes, strides = np.empty(depth, np.int64), np.empty(depth, np.int64)
    everyone = np.empty((len(counts), counts.shape[2], np.diff(offsets).max()))
    planes, hits = np.zeros((4, plane)), np.empty((plane, 2), np.int64)
    box, wider = np.empty((depth, 2), np.int64), np.empty((depth, 2), np.int64)
    merits, boxes = np.empty((3**depth, 3)), np.empty((3**depth, depth, 2), np.int64)
    return sizes, strides, everyone, planes, hits, box, wider, merits, boxes


@compiled
def best_boxes(
    counts: Array,
    axes: Array,
    offsets: Array,
    widths: Array,
    text_ranks: Array,
    subsets: Array,
    totals: Array,
    terms: Array,
    levels: Array,
    threshold: float,
    keeps_one: bool,
    found: Array,
    found_masses: Array,
    sizes: Array,
    strides: Array,
    everyone: Array,
    planes: Array,
    hits: Array,
    box: Array,
    wider: Array,
    merits: Array,
    boxes: Array,
) -> int:
    """Writes the best rule of each family whose index is within the threshold, and gives how many there are.

    counts        (prefixes, strata, parts, cells), as `histograms` fills it; it is summed in place
    text_ranks    (numbers, places): the order of the cuts' texts
    subsets       (targets, 2^length): for each prefix to extend, the prefix of each subset of its conditions
    totals        (conclusions, 2, parts): everyone, and those with the conclusion
    levels        for each number of bounds, the p that a rule must be below; 1 for no test
    keeps_one     whether only the very best rule matters, so that each find tightens the threshold
    found         (rules, 3 + 2 × axes): the target, the cube, the conclusion, and each axis' low and high
    found_masses  (rules, 2, 3)
    sizes, …      from `box_scratch`
    """
    depth, written = axes.shape[1], 0
    for cube in range(len(axes)):
        cells = counts[:, :, :, offsets[cube] : offsets[cube + 1]]
        stride = 1
        for axis in range(depth - 1, -1, -1):
            sizes[axis], strides[axis] = widths[axes[cube, axis]], stride
            stride *= sizes[axis]
        sum_up(counts, offsets[cube], sizes, strides, everyone)
        for conclusion in range(len(totals)):
            both = cells[:, conclusion]
            total = pair_of(totals[conclusion, 0], totals[conclusion, 1])
            for target in range(len(subsets)):
                merits[:, SCORE] = 0
                shape, scratch = (sizes, strides, axes[cube], text_ranks), (planes, hits, box, wider)
                _scan(everyone, both, subsets[target], shape, total, terms, levels, threshold, scratch, merits, boxes)
                for family in range(len(merits)):
                    if merits[family, SCORE] < 0:
                        found[written, 0], found[written, 1], found[written, 2] = target, cube, conclusion
                        for axis in range(depth):
                            found[written, 3 + 2 * axis] = boxes[family, axis, 0]
                            found[written, 4 + 2 * axis] = boxes[family, axis, 1]
                        rule = box_masses(everyone, both, subsets[target, -1], strides, boxes[family])
                        for part in range(3):
                            found_masses[written, 0, part] = rule[0][part]
                            found_masses[written, 1, part] = rule[1][part]
                        written += 1
                        if keeps_one:
                            threshold = min(threshold, merits[family, SCORE])
    return written


@inner
def _scan(
    everyone: Array,
    both: Array,
    subsets: Array,
    shape: tuple[Array, Array, Array, Array],
    total: Pair,
    terms: Array,
    levels: Array,
    threshold: float,
    scratch: tuple[Array, Array, Array, Array],
    merits: Array,
    boxes: Array,
) -> None:
    """Goes through every box of one prefix's cube, a line of the last axis at a time. Quick tests leave a few
    hits on each line, and only those meet the exact ones."""
    (sizes, strides, _, _), (planes, hits, box, wider) = shape, scratch
    depth, prefix = len(sizes), subsets[-1]
    spare, other_share = len(levels) - 1 - depth, 1 - total[1][1] / total[0][1]
    least = least_chi_square(terms[GAIN_LEVEL], total[0][0])
    # Rounding the cells of a shrunken table can raise its χ², so the quick test then only asks for some gain.
    quick = least if terms[INDEPENDENCE] == 1 else 0.0
    has_other_conditions = depth > 1 or len(subsets) > 1
    limits = quick if has_other_conditions else -1.0, threshold**2 * (1 - 1e-8), other_share, terms[SUPPORT]
    weighted = 2 * (everyone.shape[1] > 1)
    # The ranges of all axes but the last turn like an odometer. A single axis has one line, and nothing to turn.
    axis, line_axis = 0, max(depth - 2, 0)
    box[0, 0] = box[0, 1] = 0
    is_new_plane = True
    while axis >= 0:
        if depth == 1:
            axis, low, high = -1, 0, 1
        elif not next_range(box, axis, sizes[axis], spare > 0 and intervals(box, sizes, axis) < spare):
            axis, is_new_plane = axis - 1, True
            continue
        elif axis < line_axis:
            axis += 1
            box[axis, 0] = box[axis, 1] = 0
            continue
        else:
            low, high = box[axis, 0], box[axis, 1]
        if is_new_plane:
            _fill_planes(everyone, both, prefix, sizes, strides, box, planes)
            is_new_plane = False
        size, may_be_interval = sizes[-1], spare > 0 and intervals(box, sizes, depth - 1) < spare
        found = _hits_on_line(planes, weighted, size, low * size, high * size, may_be_interval, limits, hits)
        if found:
            tests = total, terms, levels, least
            keep_best(everyone, both, subsets, shape, tests, hits[:found], box, wider, merits, boxes)


@inner
def _fill_planes(
    everyone: Array, both: Array, prefix: int, sizes: Array, strides: Array, box: Array, planes: Array
) -> None:
    """The last two axes within the box's ranges on the others: the people of the premise and of both sides, and
    then their weights. A single axis is the second line of a plane whose first is empty."""
    depth = len(sizes)
    length, start = (sizes[-1] * sizes[-2], 0) if depth > 1 else (sizes[0], sizes[0])
    for plane in range(2 if everyone.shape[1] == 1 else 4):
        cube = both[prefix, plane // 2] if plane % 2 else everyone[prefix, plane // 2]
        into = planes[plane]
        for at in range(start + length):
            into[at] = 0
        into = into[start:]
        for corner in range(1 << max(depth - 2, 0)):
            offset, sign = corner_of(box, strides, max(depth - 2, 0), corner)
            if sign:
                cells = cube[offset : offset + length]
                for at in range(length):
                    into[at] += sign * cells[at]


@inner
def _hits_on_line(
    planes: Array,
    weighted: int,
    size: int,
    low: int,
    high: int,
    may_be_interval: bool,
    limits: tuple[float, float, float, float],
    hits: Array,
) -> int:
    """The ranges of the last axis that reach the threshold and may gain on having no condition there.

    The line is the difference of those that start at `high` and `low`. `limits` are the least χ² of a gain,
    negative for no test; the squared threshold; the share of objects without the conclusion; and the support."""
    least, squared, other_share, support = limits
    top = size - 2
    n_ab = planes[weighted + 1, high + top] - planes[weighted + 1, low + top]
    if n_ab * other_share < squared or planes[1, high + top] - planes[1, low + top] < support:
        return 0
    a_high, a_low, b_high, b_low = planes[0, high:], planes[0, low:], planes[1, high:], planes[1, low:]
    n_high, n_low = planes[weighted, high:], planes[weighted, low:]
    ab_high, ab_low = planes[weighted + 1, high:], planes[weighted + 1, low:]
    people, concluding = a_high[top + 1] - a_low[top + 1], b_high[top + 1] - b_low[top + 1]
    needed, rate = least * concluding * (people - concluding) / people, 1 - other_share
    found = 0
    for start in range(top):
        a_before, b_before = a_high[start] - a_low[start], b_high[start] - b_low[start]
        n_before, ab_before = n_high[start] - n_low[start], ab_high[start] - ab_low[start]
        first = start + 1 if may_be_interval or start == 0 else top
        for end in range(first, top + (start > 0)):
            a, b = a_high[end] - a_low[end] - a_before, b_high[end] - b_low[end] - b_before
            n_a, n_ab = n_high[end] - n_low[end] - n_before, ab_high[end] - ab_low[end] - ab_before
            gain, excess = b * people - a * concluding, n_ab - n_a * rate
            may_gain = (gain * abs(gain) > needed * a * (people - a)) | (least < 0)
            if may_gain & (excess * abs(excess) > squared * other_share * n_a) & (b >= support):
                hits[found, 0], hits[found, 1] = start, end
                found += 1
    return found
