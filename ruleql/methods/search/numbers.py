"""Premises with bounds on numbers: a plain prefix, and a box in a cube of counts.

One pass over a prefix's rows fills the cube of some numbers, and every choice of their cuts is then read from it.
That costs rows + cuts³, where a bitset for each choice would cost rows × cuts³ / 64.
"""

from collections.abc import Iterator
from itertools import chain, combinations
from math import comb, prod

import numpy as np

from ruleql import limits
from ruleql.methods.counting import Counter, Cubes
from ruleql.methods.kernels.cubes import best_boxes, box_scratch
from ruleql.methods.mass import Mass
from ruleql.methods.search.levels import Levels, scores_of, too_large
from ruleql.methods.search.pool import SLACK, Pool
from ruleql.methods.search.terms import Found, Search, Ways, possible_premises
from ruleql.methods.sets import Array, batches, in_parallel, row_groups

_FEWEST_PREFIXES = 24
"""Each batch counts its prefixes' own subsets again, which a very small one would not repay."""
_SPARE_PLACES = 3
"""An axis has a place for each range, which is one more than its cuts; one before; and one for no answer."""


class NumberSearch:
    """Extends the stored premises of `levels` by bounds on numbers."""

    def __init__(self, search: Search, counter: Counter, pool: Pool, levels: Levels) -> None:
        self.search, self.counter, self.pool, self.levels = search, counter, pool, levels
        ladders = search.conditions.ladders
        self._cuts = np.array([len(ladder.text_ranks) for ladder in ladders], np.int64)
        self._firsts = np.array([ladder.first for ladder in ladders], np.int64)
        self._widths = self._cuts + _SPARE_PLACES
        self._text_ranks = np.zeros((len(ladders), self._widths.max(initial=0)), np.int64)
        for line, ladder in zip(self._text_ranks, ladders, strict=True):
            line[1 : 1 + len(ladder.text_ranks)] = ladder.text_ranks
        self._planes = (len(search.totals) + 1) * search.everyone.parts.shape[-1]

    def refuse_if_too_large(self, length: int) -> None:
        """For all that is to be done with the prefixes of this length."""
        search, room = self.search, self.search.max_conditions - length
        prefixes, people = 1, search.everyone.people
        if length:
            counts = self.levels.stored[length - 1].counts
            prefixes, people = len(counts), Mass(counts).people.sum()
        ways = (Ways(2 * cuts, intervals=comb(cuts, 2)) for cuts in self._cuts.tolist())
        premises = prefixes * possible_premises(ways, room)[1:].sum()
        cubes = sum(comb(len(self._cuts), depth) for depth in range(1, room + 1))
        steps = cubes * people / search.everyone.people * search.rows
        largest = prod(sorted(self._widths.tolist(), reverse=True)[:room]) * self._planes * 8
        is_too_wide = prefixes and largest * (_FEWEST_PREFIXES if length else 1) > limits.SEARCH_BYTES / 4
        if premises > limits.NUMBER_PREMISES or steps > limits.NUMBER_STEPS or is_too_wide:
            raise too_large(premises, search.max_conditions, has_numbers=True)

    def extend(self, length: int, depth: int) -> None:
        """Offers the pool the rules of a stored prefix of this length, with bounds on so many numbers."""
        if depth > len(self._cuts):
            return
        axes = np.fromiter(chain.from_iterable(combinations(range(len(self._cuts)), depth)), np.int64)
        axes = axes.reshape(-1, depth)
        cells = self._widths[axes].prod(axis=1)
        tasks = []
        for prefixes, subsets in self._prefix_batches(length, int(cells.sum())):
            for batch in batches(cells * len(prefixes) * self._planes, self.search.batch):
                tasks.append((Cubes(prefixes, axes[batch], np.append(0, np.cumsum(cells[batch]))), subsets))
        in_parallel(lambda task: self._search(*task, length), tasks, self.search.threads)

    def _prefix_batches(self, length: int, cells: int) -> Iterator[tuple[Array, Array]]:
        """Prefixes to count; and for each one to extend, which of those each subset of its conditions is."""
        if not length:
            yield np.full((1, 1), -1), np.zeros((1, 1), np.int64)
            return
        premises = self.levels.premises(length, self.levels.extensible(self.levels.stored[length - 1]))
        # (subsets, length): the bits of a subset's number say which conditions it keeps.
        is_kept = ((np.arange(1 << length)[:, None] >> np.arange(length)) & 1) == 1
        for kept in is_kept[1:-1]:
            # A shorter premise that was dropped could have no refinement worth keeping.
            premises = premises[self.levels.nodes(premises[:, kept]) >= 0]
        size = max(self.search.batch // (cells * self._planes), _FEWEST_PREFIXES)
        for start in range(0, len(premises), size):
            some = premises[start : start + size]
            every = np.sort(np.where(is_kept, some[:, None], -1).reshape(-1, length), axis=1)
            subsets, first = row_groups(every.T + 1, len(every))
            yield every[first], subsets.reshape(len(some), -1)

    def _search(self, cubes: Cubes, subsets: Array, length: int) -> None:
        search, depth = self.search, cubes.axes.shape[1]
        most = len(subsets) * len(cubes.axes) * len(search.totals) * 3**depth
        found, masses = np.empty((most, 3 + 2 * depth), np.int64), np.empty((most, 2, 3))
        counts = self.counter.fill(cubes)
        written = best_boxes(
            counts,
            cubes.axes,
            cubes.offsets,
            self._widths,
            self._text_ranks,
            subsets,
            search.among,
            search.terms,
            search.levels[length:],
            self.pool.threshold * SLACK,
            self.pool.best == 1,
            found,
            masses,
            *box_scratch(counts, depth, cubes.offsets, self._widths),
        )
        if written:
            masses = masses[:written, :, : search.everyone.parts.shape[-1]]
            targets, cube, strata = found[:written, :3].T
            prefixes = np.append(search.conditions.plain, -1)[cubes.prefixes[subsets[targets, -1]]]
            premises = self._premises(prefixes, cubes.axes[cube], found[:written, 3::2], found[:written, 4::2])
            self.pool.add(Found(premises, search.conclusions[strata], masses, scores_of(search, masses, strata)))

    def _premises(self, prefixes: Array, numbers: Array, lows: Array, highs: Array) -> Array:
        """The conditions of some prefixes and boxes, in ascending order and padded with -1."""
        firsts, cuts = self._firsts[numbers], self._cuts[numbers]
        lower = np.where(lows > 0, firsts + cuts - lows, -1)
        upper = np.where(highs <= cuts, firsts + cuts + highs - 1, -1)
        # As unsigned numbers, the padding sorts last.
        conditions = np.column_stack([prefixes, lower, upper]).astype(np.uint64)
        return np.sort(conditions, axis=1).astype(np.int64)[:, : self.search.max_conditions]
