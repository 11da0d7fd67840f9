"""Counting many premises over some rows. Counts of different rows add up, wherever they are made."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ruleql import limits
from ruleql.diagnostics import limit_error
from ruleql.methods.bits import words_for
from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array, Sets, batches, in_parallel, ranges, sort_pairs


class Marks(NamedTuple):
    """Which conditions the answers of one feature satisfy."""

    direct: Sets
    """Each answer's conditions; of a run of bounds, only the narrowest."""
    runs: list[slice]
    """Runs of conditions in which each admits all that the one before does."""


class Extensions(NamedTuple):
    """Prefix p, extended by each of `lasts[starts[p]:][:sizes[p]]` in turn."""

    prefixes: Array
    starts: Array
    sizes: Array
    lasts: Array


class Bitsets:
    """Each condition's rows as bits, with the rows sorted by stratum and each stratum in whole words."""

    def __init__(
        self,
        marks: Sequence[Marks],
        codes: Sequence[Array],
        strata: Array,
        mass: Mass,
        shape: tuple[int, int],
        threads: int,
    ) -> None:
        """`codes` has each row's answers, and `shape` the numbers of conditions and of strata."""
        from ruleql.methods import kernel

        sizes = np.bincount(strata, minlength=shape[1])
        self._bounds = np.concatenate([[0], np.cumsum((sizes + 63) // 64)])
        if shape[0] * words_for(len(strata)) * 8 > limits.SEARCH_BYTES:
            raise limit_error(
                f"{shape[0]:,} conditions over {len(strata):,} objects do not fit a search",
                "raise `min support`, put numbers into `bins`, or name fewer conditions",
            )
        positions = np.empty(len(strata), np.int64)
        positions[sort_pairs(strata, np.arange(len(strata)))[1]] = ranges(self._bounds[:-1] * 64, sizes)
        self._bits = np.zeros((shape[0], self._bounds[-1]), np.uint64)
        self._masses = np.zeros((0 if mass.is_ones else self._bounds[-1] * 64 + 1, 3))
        self._parts = mass.parts.shape[-1]
        if not mass.is_ones:
            self._masses[positions] = mass.parts
        self._threads = threads

        def mark(feature: int) -> None:
            sets, runs = marks[feature]
            kernel.mark(self._bits, positions, codes[feature].astype(np.int32), sets.starts, sets.sizes, sets.items)
            for run in runs:
                for wider in range(run.start + 1, run.stop):
                    self._bits[wider] |= self._bits[wider - 1]

        in_parallel(mark, range(len(marks)), threads)

    def count(self, extensions: Extensions) -> Mass:
        """(premises, strata): the mass of each premise in each stratum."""
        from ruleql.methods import kernel

        prefixes, starts, sizes, lasts = (np.array(array, np.int64) for array in extensions)
        ends = np.cumsum(sizes)
        out = np.zeros((sizes.sum(), len(self._bounds) - 1, 3 if len(self._masses) else 1))

        def count(part: slice) -> None:
            into = out[ends[part.start] - sizes[part.start] : ends[part.stop - 1]]
            kernel.count(self._bits, self._bounds, self._masses, prefixes[part], starts[part], sizes[part], lasts, into)

        # Parts are kept short, so that threads stay evenly loaded and Ctrl-C is heard.
        words = int(self._bounds[-1]) + 1
        part_size = min(max(len(out) // (4 * self._threads), 10**7 // words), 10**9 // words)
        in_parallel(count, list(batches(sizes + 4, part_size)), self._threads)
        return Mass(out[..., : self._parts])
