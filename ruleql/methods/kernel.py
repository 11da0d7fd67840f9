"""The search's inner loops, compiled by numba. Importing this module is slow; only a search does."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic

from ruleql.methods.sets import Array

F = TypeVar("F", bound=Callable[..., Any])
_TILE = 512
"""Words at a time: a tile of every condition stays in the second-level cache."""


def _compiled(function: F) -> F:
    try:
        return cast(F, numba.njit(cache=True, nogil=True)(function))
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return cast(F, numba.njit(nogil=True)(function))


def _popcount_instruction(_context: Any, _word: Any) -> Any:
    return numba.int64(numba.uint64), lambda _, builder, __, arguments: builder.ctpop(arguments[0])


_popcount = intrinsic(_popcount_instruction)


@_compiled
def mark(bits: Array, positions: Array, codes: Array, starts: Array, sizes: Array, conditions: Array) -> None:
    """Sets each row's bit in every condition that its answer satisfies."""
    for row in range(len(codes)):
        word, bit = positions[row] >> 6, np.uint64(1) << np.uint64(positions[row] & 63)
        start = starts[codes[row]]
        for at in range(start, start + sizes[codes[row]]):
            bits[conditions[at], word] |= bit


@_compiled
def count(
    bits: Array, bounds: Array, masses: Array, prefixes: Array, starts: Array, sizes: Array, lasts: Array, out: Array
) -> None:
    """Adds up the rows of each premise, stratum by stratum. Prefix p is extended by each of
    `lasts[starts[p]:][:sizes[p]]` in turn. `masses` is empty where every row counts once."""
    shared = np.empty(_TILE, np.uint64)
    occupied = np.empty(_TILE + 1, np.int64)
    for stratum in range(len(bounds) - 1):
        for low in range(bounds[stratum], bounds[stratum + 1], _TILE):
            width = min(_TILE, bounds[stratum + 1] - low)
            premise = 0
            for prefix in range(len(prefixes)):
                shared[:] = ~np.uint64(0)
                for condition in prefixes[prefix]:
                    words = bits[condition, low : low + width]
                    for at in range(width):
                        shared[at] &= words[at]
                filled = 0
                for at in range(width):
                    filled += shared[at] != 0
                dense = len(masses) == 0 and filled * 6 > width
                if not dense:
                    filled = 0
                    for at in range(width):
                        occupied[filled] = at
                        filled += shared[at] != 0
                for last in range(starts[prefix], starts[prefix] + sizes[prefix]):
                    words = bits[lasts[last], low : low + width]
                    total = 0
                    if dense:
                        for at in range(width):
                            total += _popcount(shared[at] & words[at])
                        out[premise, stratum, 0] += total
                    elif len(masses) == 0:
                        for at in occupied[:filled]:
                            total += _popcount(shared[at] & words[at])
                        out[premise, stratum, 0] += total
                    else:
                        people = weight = squares = 0.0
                        for at in occupied[:filled]:
                            word = shared[at] & words[at]
                            while word:
                                below = word - np.uint64(1)
                                row = (low + at) * 64 + _popcount(below & ~word)
                                people += masses[row, 0]
                                weight += masses[row, 1]
                                squares += masses[row, 2]
                                word &= below
                        out[premise, stratum, 0] += people
                        out[premise, stratum, 1] += weight
                        out[premise, stratum, 2] += squares
                    premise += 1


def load() -> None:
    """Loads the compiled code, which otherwise happens at the first call."""
    bits, numbers = np.zeros((0, 0), np.uint64), np.zeros(0, np.int64)
    mark(bits, numbers, numbers.astype(np.int32), numbers, numbers, numbers)
    count(bits, numbers, np.zeros((0, 3)), np.zeros((0, 0), np.int64), numbers, numbers, numbers, np.zeros((0, 0, 0)))
