"""The inner loops of learning a scorecard. `scoring/axes.py` says what axes, slots and masks are."""

import numpy as np

from ruleql.methods.kernels.compiling import compiled, inner, lowest_bit, popcount
from ruleql.methods.sets import Array

MISSING_SLOT, SILENT_SLOT, FIRST_SLOT = range(3)
START, SIZE, STEPS, NAMED, USUAL, HAS_STATES = range(6)
"""The columns of a layout, which has a row for each axis."""
_ONE = np.uint64(1)


@compiled
def index_rows(slots: Array, layout: Array, bits: Array, ends: Array, listed: Array) -> None:
    """From each row's slot on each axis: the rows of each slot as `bits`, and for each row the slots that are
    not its axes' usual ones, in `listed`. `ends` has where each row's begin, and afterwards where they end."""
    for axis in range(len(slots)):
        start, usual = layout[axis, START], layout[axis, USUAL]
        for row in range(slots.shape[1]):
            slot = slots[axis, row]
            bits[start + slot, row >> 6] |= _ONE << np.uint64(row & 63)
            if slot != usual:
                listed[ends[row]] = start + slot
                ends[row] += 1


@compiled
def rule_rows(bits: Array, layout: Array, axes: Array, masks: Array, out: Array, admitted: Array) -> None:
    """The rows of each rule. `axes` and `masks` are (rules, conditions), with a mask of 0 for no condition.
    `admitted` is room for the rows of one."""
    for rule in range(len(axes)):
        rows = out[rule]
        for at in range(len(rows)):
            rows[at] = bits[-1, at]
        for condition in range(axes.shape[1]):
            axis, mask = axes[rule, condition], masks[rule, condition]
            if mask == 0:
                continue
            # Every row is in one slot, so a wide mask is quicker to make from the slots that it lacks.
            is_wide = 2 * popcount(mask) > layout[axis, SIZE]
            admitted[:] = 0
            for slot in range(layout[axis, SIZE]):
                if (mask >> np.uint64(slot) & _ONE == _ONE) != is_wide:
                    words = bits[layout[axis, START] + slot]
                    for at in range(len(admitted)):
                        admitted[at] |= words[at]
            flip = ~np.uint64(0) if is_wide else np.uint64(0)
            for at in range(len(admitted)):
                rows[at] &= admitted[at] ^ flip


@compiled
def histograms(rows: Array, starts: Array, listed: Array, layout: Array, slopes: Array, out: Array) -> None:
    """For each set of rows, the sums of the gradient and the curvature in each slot, and last in all of them.
    `slopes` is (rows, 2), and `out` is (sets, slots + 1, 2)."""
    for which in range(len(rows)):
        sums, gradient, curvature = out[which], 0.0, 0.0
        for at in range(rows.shape[1]):
            word = rows[which, at]
            while word:
                row = np.uint64(at * 64 + lowest_bit(word))
                word &= word - _ONE
                slope, bend = slopes[row, 0], slopes[row, 1]
                gradient, curvature = gradient + slope, curvature + bend
                for place in range(starts[row], starts[row + _ONE]):
                    slot = listed[place]
                    sums[slot, 0] += slope
                    sums[slot, 1] += bend
        sums[-1, 0], sums[-1, 1] = gradient, curvature
        for axis in range(len(layout)):
            start, slope, bend = layout[axis, START], gradient, curvature
            for slot in range(start, start + layout[axis, SIZE]):
                slope, bend = slope - sums[slot, 0], bend - sums[slot, 1]
            sums[start + layout[axis, USUAL], 0], sums[start + layout[axis, USUAL], 1] = slope, max(bend, 0.0)


@inner
def _slots(start: int, end: int) -> np.uint64:
    return np.uint64((_ONE << np.uint64(end)) - (_ONE << np.uint64(start)))


@inner
def _offer(
    mask: np.uint64,
    slope: float,
    bend: float,
    cost: float,
    frame: tuple[float, float, float],
    best: Array,
    masks: Array,
) -> None:
    """Keeps the best condition that raises the risk, and the best that lowers it."""
    parent, whole, ridge = frame
    if bend < 1e-9 or parent - bend < 1e-9:
        return
    merit = slope * slope / (2 * (bend * (1 - bend / whole) + ridge)) - cost
    side = 0 if slope > 0 else 1
    if merit > best[side, 0]:
        best[side, 0], best[side, 1], best[side, 2], masks[side] = merit, slope, bend, mask


@compiled
def best_conditions(
    sums: Array,
    layout: Array,
    wholes: Array,
    ridge: float,
    value_cost: float,
    longest: int,
    best: Array,
    masks: Array,
    order: Array,
    ratios: Array,
) -> None:
    """For each histogram and axis, the two conditions whose rule would gain most, by the score test.

    `wholes` has for each the curvature of the smallest group in the model that holds its rows. `best` is
    (histograms, axes, 2, 3), for the merit, the gradient and the curvature, and `masks` is (histograms, axes, 2).
    A list has at most `longest` values, and each past the first costs `value_cost`. `order` and `ratios` are room
    for the slots of one axis."""
    for which in range(len(sums)):
        frame = sums[which, -1, 1], wholes[which], ridge
        for axis in range(len(layout)):
            size, steps, named = layout[axis, SIZE], layout[axis, STEPS], layout[axis, NAMED]
            slots = sums[which, layout[axis, START] : layout[axis, START] + size]
            kept, kept_masks = best[which, axis], masks[which, axis]
            kept[:, 0] = -np.inf
            answered, slope, bend = _slots(FIRST_SLOT, size), 0.0, 0.0
            for slot in range(FIRST_SLOT, size):
                slope, bend = slope + slots[slot, 0], bend + slots[slot, 1]
            if layout[axis, HAS_STATES]:
                _offer(_slots(MISSING_SLOT, MISSING_SLOT + 1), slots[0, 0], slots[0, 1], 0.0, frame, kept, kept_masks)
                _offer(answered, slope, bend, 0.0, frame, kept, kept_masks)
            _offer_bounds(slots, steps, frame, kept, kept_masks)
            for slot in range(FIRST_SLOT + steps, FIRST_SLOT + steps + named):
                own = _slots(slot, slot + 1)
                _offer(own, slots[slot, 0], slots[slot, 1], 0.0, frame, kept, kept_masks)
                if named > 2:
                    _offer(answered ^ own, slope - slots[slot, 0], bend - slots[slot, 1], 0.0, frame, kept, kept_masks)
            if named > 3:
                _sort_values(slots, named, ridge, order, ratios)
                _offer_lists(slots, order[:named], min(longest, named - 2), value_cost, frame, kept, kept_masks)


@inner
def _offer_bounds(slots: Array, steps: int, frame: tuple[float, float, float], best: Array, masks: Array) -> None:
    end = FIRST_SLOT + steps
    slope = bend = 0.0
    for slot in range(FIRST_SLOT, end - 1):
        slope, bend = slope + slots[slot, 0], bend + slots[slot, 1]
        _offer(_slots(FIRST_SLOT, slot + 1), slope, bend, 0.0, frame, best, masks)
    slope = bend = 0.0
    for slot in range(end - 1, FIRST_SLOT, -1):
        slope, bend = slope + slots[slot, 0], bend + slots[slot, 1]
        _offer(_slots(slot, end), slope, bend, 0.0, frame, best, masks)


@inner
def _sort_values(slots: Array, named: int, ridge: float, order: Array, ratios: Array) -> None:
    """By the weight that each would get alone."""
    for at in range(named):
        slot, place = FIRST_SLOT + at, at
        ratio = slots[slot, 0] / (slots[slot, 1] + ridge + 1e-9)
        while place and ratios[place - 1] > ratio:
            order[place], ratios[place] = order[place - 1], ratios[place - 1]
            place -= 1
        order[place], ratios[place] = slot, ratio


@inner
def _offer_lists(
    slots: Array, order: Array, longest: int, cost: float, frame: tuple[float, float, float], best: Array, masks: Array
) -> None:
    for is_from_top in (False, True):
        mask, slope, bend = np.uint64(0), 0.0, 0.0
        for length in range(longest):
            slot = order[len(order) - 1 - length] if is_from_top else order[length]
            mask, slope, bend = mask | _slots(slot, slot + 1), slope + slots[slot, 0], bend + slots[slot, 1]
            _offer(mask, slope, bend, cost * length, frame, best, masks)


@compiled
def by_pattern(rows: Array, patterns: Array, masses: Array, out: Array) -> None:
    """For each set of rows, the sums of the `masses` (rows, 2) in each pattern, into `out`: (sets, patterns, 2)."""
    for which in range(len(rows)):
        sums = out[which]
        for at in range(rows.shape[1]):
            word = rows[which, at]
            while word:
                row = np.uint64(at * 64 + lowest_bit(word))
                word &= word - _ONE
                sums[patterns[row], 0] += masses[row, 0]
                sums[patterns[row], 1] += masses[row, 1]
