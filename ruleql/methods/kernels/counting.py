"""Counting premises on bitsets.

`bits` is (conditions, words), and `alive` has the rows that count. A span is a run of words, as its start, its
end and the stratum that its rows belong to. `masses` is (rows, parts), and empty where every row counts once.
"""

import numpy as np

from ruleql.methods.kernels.compiling import compiled, inner, lowest_bit, popcount
from ruleql.methods.sets import Array

_TILE = 512
"""Words at a time: a tile of every condition stays in the second-level cache."""


def count_scratch() -> tuple[Array, Array]:
    """The last arguments of `count`."""
    return np.empty(_TILE, np.uint64), np.empty(_TILE + 1, np.int64)


def histogram_scratch() -> tuple[Array, Array, Array]:
    """The last arguments of `histograms`."""
    return np.empty(_TILE, np.uint64), np.empty(_TILE * 64, np.uint32), np.empty(_TILE * 64, np.uint32)


@compiled
def mark(bits: Array, positions: Array, codes: Array, starts: Array, sizes: Array, conditions: Array) -> None:
    """Sets each row's bit in every condition that its answer satisfies."""
    for row in range(len(codes)):
        word, bit = positions[row] >> 6, np.uint64(1) << np.uint64(positions[row] & 63)
        start = starts[codes[row]]
        for at in range(start, start + sizes[codes[row]]):
            bits[conditions[at], word] |= bit


@inner
def _intersect(bits: Array, alive: Array, premise: Array, low: int, width: int, shared: Array) -> None:
    """Fills `shared` with the premise's rows in one tile."""
    words = alive[low : low + width]
    for at in range(width):
        shared[at] = words[at]
    for condition in premise:
        if condition >= 0:
            words = bits[condition, low : low + width]
            for at in range(width):
                shared[at] &= words[at]


@inner
def _add_masses(word: np.uint64, first_row: int, masses: Array, into: Array) -> None:
    people = weight = squares = 0.0
    last = masses.shape[1] - 1
    while word:
        row = first_row + lowest_bit(word)
        people += masses[row, 0]
        weight += masses[row, last // 2]
        squares += masses[row, last]
        word &= word - np.uint64(1)
    into[0] += people
    if last:
        into[1] += weight
        into[2] += squares


@compiled
def count(
    bits: Array,
    alive: Array,
    spans: Array,
    masses: Array,
    floor: Array,
    prefixes: Array,
    starts: Array,
    sizes: Array,
    lasts: Array,
    out: Array,
    shared: Array,
    occupied: Array,
) -> None:
    """Adds up the rows of each premise into `out`, which is (premises, strata, parts). Prefix p is extended by each
    of `lasts[starts[p]:][:sizes[p]]` in turn. A premise whose first stratum has fewer people or less weight than
    the `floor` is not counted in the others."""
    weight = out.shape[2] // 2
    for span in range(len(spans)):
        stratum = spans[span, 2]
        for low in range(spans[span, 0], spans[span, 1], _TILE):
            width = min(_TILE, spans[span, 1] - low)
            premise = -1
            for prefix in range(len(prefixes)):
                filled, dense = -1, False
                for last in range(starts[prefix], starts[prefix] + sizes[prefix]):
                    premise += 1
                    if stratum and (out[premise, 0, 0] < floor[0] or out[premise, 0, weight] < floor[1]):
                        continue
                    if filled < 0:
                        _intersect(bits, alive, prefixes[prefix], low, width, shared)
                        filled = 0
                        for at in range(width):
                            filled += shared[at] != 0
                        dense = len(masses) == 0 and filled * 6 > width
                        if not dense:
                            filled = 0
                            for at in range(width):
                                occupied[filled] = at
                                filled += shared[at] != 0
                    words = bits[lasts[last], low : low + width]
                    total = 0
                    if dense:
                        for at in range(width):
                            total += popcount(shared[at] & words[at])
                    elif len(masses) == 0:
                        for at in occupied[:filled]:
                            total += popcount(shared[at] & words[at])
                    else:
                        into = out[premise, stratum]
                        for at in occupied[:filled]:
                            _add_masses(shared[at] & words[at], (low + at) * 64, masses, into)
                    out[premise, stratum, 0] += total


@inner
def list_rows(shared: Array, width: int, first_row: int, rows: Array) -> int:
    """Writes the numbers of a tile's rows, and gives how many they are."""
    found = 0
    for at in range(width):
        word = shared[at]
        while word:
            rows[found] = first_row + at * 64 + lowest_bit(word)
            found += 1
            word &= word - np.uint64(1)
    return found


@compiled
def histograms(
    bits: Array,
    alive: Array,
    spans: Array,
    masses: Array,
    bins: Array,
    widths: Array,
    prefixes: Array,
    axes: Array,
    offsets: Array,
    out: Array,
    shared: Array,
    rows: Array,
    lines: Array,
) -> None:
    """Adds up the rows of each prefix in the cells of some cubes, into `out`: (prefixes, strata, parts, cells).

    `bins` is (numbers, rows), with values below each number's width. Cube c has the numbers `axes[c]`, and
    starts at the cell `offsets[c]`."""
    leading = axes.shape[1] - 1
    for prefix in range(len(prefixes)):
        for span in range(len(spans)):
            for low in range(spans[span, 0], spans[span, 1], _TILE):
                width = min(_TILE, spans[span, 1] - low)
                _intersect(bits, alive, prefixes[prefix], low, width, shared)
                found = list_rows(shared, width, low * 64, rows)
                for cube in range(len(axes)):
                    # Neighbouring cubes mostly differ in their last axis alone, and so share each row's line.
                    is_new = cube == 0
                    for axis in range(leading):
                        is_new = is_new or axes[cube, axis] != axes[cube - 1, axis]
                    if is_new:
                        _find_lines(bins, widths, axes[cube, :leading], rows[:found], lines)
                    last = axes[cube, leading]
                    cells = out[prefix, spans[span, 2], :, offsets[cube] :]
                    _add_rows(bins[last], np.uint32(widths[last]), masses, rows[:found], lines, cells)


@inner
def _find_lines(bins: Array, widths: Array, axes: Array, rows: Array, lines: Array) -> None:
    for at in range(len(rows)):
        lines[at] = 0
    for number in axes:
        column, width = bins[number], np.uint32(widths[number])
        for at in range(len(rows)):
            lines[at] = lines[at] * width + column[rows[at]]


@inner
def _add_rows(column: Array, width: np.uint32, masses: Array, rows: Array, lines: Array, cells: Array) -> None:
    if len(masses) == 0:
        for at in range(len(rows)):
            cells[0, lines[at] * width + column[rows[at]]] += 1
        return
    for at in range(len(rows)):
        cell = lines[at] * width + column[rows[at]]
        for part in range(len(cells)):
            cells[part, cell] += masses[rows[at], part]
