"""Counting many premises over some rows. Counts of different rows add up, wherever they are made."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple, Protocol

import numpy as np

from ruleql import limits
from ruleql.diagnostics import limit_error
from ruleql.methods import bits
from ruleql.methods.kernels import counting
from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array, Sets, batches, in_parallel, ranges, sort_pairs


class Marks(NamedTuple):
    """Which conditions the answers of one feature satisfy."""

    direct: Sets
    """Each answer's conditions; of a run of bounds, only the narrowest."""
    runs: list[slice]
    """Runs of conditions in which each admits all that the one before does."""
    places: Array | None = None
    """For a number that is counted in cubes, each answer's place on its axis."""


class Extensions(NamedTuple):
    """Prefix p, extended by each of `lasts[starts[p]:][:sizes[p]]` in turn."""

    prefixes: Array
    """(prefixes, length): conditions."""
    starts: Array
    """(prefixes,), as is `sizes`."""
    sizes: Array
    lasts: Array
    """Conditions. Several prefixes may share a run of them."""
    floor: tuple[float, float] = (0, 0)
    """The people and the weight that the first stratum must have for the others to matter."""


class Cubes(NamedTuple):
    """Cubes of counts, one after another, to be filled for each of some prefixes."""

    prefixes: Array
    """(prefixes, length): conditions, padded with -1."""
    axes: Array
    """(cubes, depth): the numbers of each."""
    offsets: Array
    """Where each begins among the cells, and where the last ends."""


class Counter(Protocol):
    """Counts a sample's objects by stratum, here or on a cluster."""

    def count(self, extensions: Extensions) -> Mass:
        """(premises, strata)"""

    def fill(self, cubes: Cubes) -> Array:
        """(prefixes, strata, parts, cells)"""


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
        if shape[0] * bits.words_for(len(strata)) * 8 > limits.SEARCH_BYTES:
            raise limit_error(
                f"{shape[0]:,} conditions over {len(strata):,} objects do not fit a search",
                "raise `min support`, declare numbers as `number`, or name fewer conditions",
            )
        sizes = np.bincount(strata, minlength=shape[1])
        ends = np.cumsum(bits.words_for(sizes))
        self._spans = np.column_stack([ends - bits.words_for(sizes), ends, np.arange(shape[1])])
        self._positions = np.empty(len(strata), np.int64)
        self._positions[sort_pairs(strata, np.arange(len(strata)))[1]] = ranges(self._spans[:, 0] * 64, sizes)
        self._bits = np.zeros((shape[0], ends[-1]), np.uint64)
        self._alive = self._as_words(np.ones(len(strata), bool))
        self._masses = np.zeros((0 if mass.is_ones else ends[-1] * 64 + 1, mass.parts.shape[-1]))
        if not mass.is_ones:
            self._masses[self._positions] = mass.parts
        numbers = [at for at, feature in enumerate(marks) if feature.places is not None]
        self._bins = np.zeros((len(numbers), ends[-1] * 64), np.uint8)
        self._widths = np.array([feature.places.max() + 1 for feature in marks if feature.places is not None], np.int64)
        self._threads = threads

        def mark(feature: int) -> None:
            (sets, runs, places), answers = marks[feature], codes[feature].astype(np.int32)
            if len(sets.items):
                counting.mark(self._bits, self._positions, answers, sets.starts, sets.sizes, sets.items)
            for wider in (condition for run in runs for condition in range(run.start + 1, run.stop)):
                self._bits[wider] |= self._bits[wider - 1]
            if places is not None:
                self._bins[numbers.index(feature)][self._positions] = places.astype(np.uint8).take(answers)

        in_parallel(mark, range(len(marks)), threads)

    def _as_words(self, is_set: Array) -> Array:
        spread = np.zeros(self._bits.shape[1] * 64, bool)
        spread[self._positions] = is_set
        return bits.pack(spread)

    def narrowed(self, stratum: int, is_left: Array) -> "Bitsets":
        """The same bits for some of the rows, with this stratum first and all others as a second."""
        narrowed = copy(self)
        start, end, _ = self._spans[stratum]
        narrowed._spans = np.array([[start, end, 0], [0, start, 1], [end, self._bits.shape[1], 1]])
        narrowed._alive = self._as_words(is_left)
        return narrowed

    @property
    def _strata(self) -> int:
        return int(self._spans[:, 2].max()) + 1

    def count(self, extensions: Extensions) -> Mass:
        prefixes, starts, sizes, lasts = (np.array(array, np.int64) for array in extensions[:4])
        ends, floor = np.cumsum(sizes), np.array(extensions.floor, float)
        out = np.zeros((sizes.sum(), self._strata, self._masses.shape[1]))
        rows = self._bits, self._alive, self._spans, self._masses

        def count(part: slice) -> None:
            into = out[ends[part.start] - sizes[part.start] : ends[part.stop - 1]]
            premises = prefixes[part], starts[part], sizes[part], lasts
            counting.count(*rows, floor, *premises, into, *counting.count_scratch())

        # Parts are kept short, so that threads stay evenly loaded and Ctrl-C is heard.
        words = self._bits.shape[1] + 1
        part_size = min(max(len(out) // (4 * self._threads), 10**7 // words), 10**9 // words)
        in_parallel(count, list(batches(sizes + 4, part_size)), self._threads)
        return Mass(out)

    def fill(self, cubes: Cubes) -> Array:
        prefixes, axes, offsets = (np.array(array, np.int64) for array in cubes)
        out = np.zeros((len(prefixes), self._strata, self._masses.shape[1], offsets[-1]))
        rows = self._bits, self._alive, self._spans, self._masses
        counting.histograms(
            *rows, self._bins, self._widths, prefixes, axes, offsets, out, *counting.histogram_scratch()
        )
        return out
