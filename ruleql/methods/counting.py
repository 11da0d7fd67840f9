"""Counting many premises over some rows. Counts of different rows add up, wherever they are made."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ruleql import limits
from ruleql.diagnostics import limit_error
from ruleql.methods.bits import words_for
from ruleql.methods.sets import Array, Sets, batches, in_parallel, ranges, sort_pairs


class Candidates(NamedTuple):
    """Prefix p, extended by each of `lasts[starts[p]:][:sizes[p]]` in turn."""

    prefixes: Array
    starts: Array
    sizes: Array
    lasts: Array


class Bitsets:
    """Each condition's rows as bits, with the rows sorted by stratum and each stratum in whole words."""

    def __init__(
        self,
        satisfies: Sequence[Sets],
        codes: Sequence[Array],
        strata: Array,
        masses: Array | None,
        shape: tuple[int, int],
        threads: int,
    ) -> None:
        """`satisfies` gives the conditions of each answer of each feature, `codes` each row's
        answers, and `shape` the numbers of conditions and of strata."""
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
        self._masses = np.zeros((0 if masses is None else self._bounds[-1] * 64 + 1, 3))
        if masses is not None:
            self._masses[positions] = masses
        self._threads = threads

        def mark(feature: int) -> None:
            sets = satisfies[feature]
            kernel.mark(self._bits, positions, codes[feature].astype(np.int32), sets.starts, sets.sizes, sets.items)

        in_parallel(mark, range(len(satisfies)), threads)

    def count(self, candidates: Candidates) -> Array:
        """The mass of each premise in each stratum; its one part, where every row counts once."""
        from ruleql.methods import kernel

        prefixes, starts, sizes, lasts = (np.array(array, np.int64) for array in candidates)
        ends = np.cumsum(sizes)
        out = np.zeros((sizes.sum(), len(self._bounds) - 1, 3 if len(self._masses) else 1))

        def count(part: slice) -> None:
            into = out[ends[part.start] - sizes[part.start] : ends[part.stop - 1]]
            kernel.count(self._bits, self._bounds, self._masses, prefixes[part], starts[part], sizes[part], lasts, into)

        # Parts are kept short, so that threads stay evenly loaded and Ctrl-C is heard.
        words = int(self._bounds[-1]) + 1
        part_size = min(max(len(out) // (4 * self._threads), 10**7 // words), 10**9 // words)
        in_parallel(count, list(batches(sizes + 4, part_size)), self._threads)
        return out
