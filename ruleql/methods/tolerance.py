"""Which rows are tolerant with which, found without ever listing the pairs.

Rows are put into blocks so that every tolerant pair shares one. The rows, sorted by block, are then
met in windows of bitsets that stay in the cache.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, reduce
from typing import NamedTuple

import numpy as np

from ruleql import limits
from ruleql.diagnostics import limit_error
from ruleql.methods import bits
from ruleql.methods.sets import Array, Sets, find, gather, groups, joined, row_groups, sort_pairs

WINDOW = 2048
_QUERIES_AT_ONCE = 2048
_FEW_PAIRS = 10_000_000
_MOST_COPIES = 8
_WORTHWHILE = 0.5


class Attribute(NamedTuple):
    """One condition of a table. An empty cell stands for unknown: it could be anything."""

    cells: Sets
    codes: Array
    """Each row's cell."""

    @property
    def width(self) -> int:
        """One more than its highest value."""
        return int(self.cells.items.max(initial=0)) + 1

    def take(self, rows: Array) -> "Attribute":
        return Attribute(self.cells, self.codes[rows])

    def at(self, rows: Array) -> Sets:
        """The cells of some rows."""
        return self.cells.take(self.codes[rows])

    def compacted(self) -> "Attribute":
        """The same rows, with each cell that they use once and no other."""
        used = np.bincount(self.codes, minlength=len(self.cells)) > 0
        cells = self.cells.select(used)
        kinds, first = cells.distinct()
        return Attribute(cells.take(first), kinds[(np.cumsum(used) - 1)[self.codes]])

    def single_values(self) -> Array | None:
        """Each row's value, if every row has exactly one."""
        if not (self.cells.sizes == 1)[self.codes].all():
            return None
        return np.append(self.cells.items, 0)[self.cells.starts][self.codes]


def distinct_rows(attributes: Sequence[Attribute], length: int) -> tuple[Array, Array]:
    """Each row's pattern, and each pattern's first row. Patterns are numbered as they first occur."""
    kinds, first = row_groups((attribute.codes for attribute in attributes), length)
    return groups(first)[0][kinds], np.sort(first)


class _Index:
    """For each value of one attribute, the rows of a window that have it or are unknown."""

    def __init__(self, cells: Sets) -> None:
        self.values, slots = np.unique(cells.items, return_inverse=True)
        self.absent, self.anything = len(self.values), len(self.values) + 1
        self.bits = bits.from_pairs(slots, cells.owners(), (len(self.values) + 2, bits.words_for(len(cells))))
        self.bits |= bits.pack(cells.sizes == 0)
        self.bits[self.anything] = bits.pack(np.ones(len(cells), bool))

    def combine(self, operation: np.ufunc, queries: Sets, unknown_slot: int) -> Array:
        slots = np.append(find(self.values, queries.items), -1)
        slots[slots < 0] = self.absent
        result: Array = self.bits.take(np.where(queries.sizes > 0, slots[queries.starts], unknown_slot), axis=0)
        longer, position = np.flatnonzero(queries.sizes > 1), 1
        while len(longer):
            more = self.bits.take(slots[queries.starts[longer] + position], axis=0)
            result[longer] = operation(result.take(longer, axis=0), more, out=more)
            position += 1
            longer = longer[queries.sizes[longer] > position]
        return result


class Window:
    """A run of rows, sorted by block. A query has one attribute for each of the table's varying ones."""

    def __init__(self, rows: Array, blocks: Array, attributes: Sequence[Attribute]) -> None:
        self.rows = rows
        self._first_block = blocks[0]
        self._block_bits = _Index(Sets.singletons(blocks)).bits
        self._index = cache(lambda at: _Index(attributes[at].at(rows)))

    def meeting(self, blocks: Array, queries: Mapping[int, Attribute]) -> tuple[Array, Array]:
        """The queries that some row of their block shares a value with on these attributes, and those rows."""
        indexes = [self._index(at) for at in queries]
        # Where queries outnumber their distinct cells, each cell's rows are worked out once.
        tables = [
            index.combine(np.bitwise_or, query.cells, index.anything) if len(query.cells) < len(blocks) else None
            for index, query in zip(indexes, queries.values(), strict=True)
        ]
        found, parts = [], []
        for start in range(0, len(blocks), _QUERIES_AT_ONCE):
            live = np.arange(start, min(start + _QUERIES_AT_ONCE, len(blocks)))
            met = self._block_bits.take(blocks[live] - self._first_block, axis=0)
            for index, query, table in zip(indexes, queries.values(), tables, strict=True):
                if table is None:
                    met &= index.combine(np.bitwise_or, query.at(live), index.anything)
                else:
                    met &= table.take(query.codes[live], axis=0)
            some = np.flatnonzero(met.any(axis=1))
            found.append(live[some])
            parts.append(met[some])
        return joined(found), np.concatenate(parts)

    def containing(self, queries: Sequence[Sets]) -> Array:
        """For each query, the rows that hold all its values on every attribute."""
        indexes = map(self._index, range(len(queries)))
        held = (
            index.combine(np.bitwise_and, query, index.absent) for index, query in zip(indexes, queries, strict=True)
        )
        return reduce(np.bitwise_and, held)


def plain_blocks(attributes: Sequence[Attribute], length: int) -> tuple[Array, list[Attribute]]:
    """Each row's group by the conditions on which tolerance is plain equality, and the other conditions."""
    values = [attribute.single_values() for attribute in attributes]
    varying = [attribute for attribute, plain in zip(attributes, values, strict=True) if plain is None]
    return row_groups((plain for plain in values if plain is not None), length)[0], varying


def _spread(rows: Array, keys: Array, attribute: Attribute, width: int) -> tuple[Array, Array]:
    """Each row once for each of its values, or for every value if it is unknown, with its key extended by it."""
    cells = Sets.concatenate([attribute.cells, Sets(np.array([width]), np.arange(width))])
    codes = attribute.codes[rows].astype(np.int64)
    values = cells.take(np.where(cells.sizes[codes] > 0, codes, len(cells) - 1))
    return np.repeat(rows, values.sizes), np.repeat(keys * width, values.sizes) + values.items


class Blocks:
    """Where it saves work, a varying condition cuts the blocks too. A row then stands in several."""

    def __init__(self, attributes: Sequence[Attribute], length: int) -> None:
        self.home, self.varying = plain_blocks(attributes, length)
        self._cutting: dict[int, int] = {}
        """The varying attributes that cut the blocks, each with its number of values."""
        self._keys, self.members = gather(self.home, np.arange(length))
        for at, attribute in enumerate(self.varying):
            sizes, width = attribute.cells.sizes[attribute.codes], attribute.width
            copies = np.where(sizes > 0, sizes, width)[self.members.items].sum()
            fits = copies <= _MOST_COPIES * length and (int(self._keys.max(initial=0)) + 1) * width < 1 << 62
            if fits and _pairs(self.members) > _FEW_PAIRS + WINDOW * copies / 4:
                rows, keys = _spread(self.members.items, np.repeat(self._keys, self.members.sizes), attribute, width)
                keys, members = gather(keys, rows)
                if _pairs(members) < _WORTHWHILE * _pairs(self.members):
                    self._keys, self.members, self._cutting[at] = keys, members, width
        self.loose = [at for at in range(len(self.varying)) if at not in self._cutting]
        self.steps = _pairs(self.members) / 64 * len(self.loose)
        self._is_narrow = sum(attribute.width for attribute in self.varying) < WINDOW
        self._windows: dict[int, Window] = {}

    def scan(
        self, homes: Array, queries: Sequence[Attribute], first_only: bool = False
    ) -> Iterator[tuple[Window, Array, Array]]:
        """Each window, with the queries that it meets and the rows that meet them. With `first_only`,
        those are the rows that would also narrow a query, and it leaves a block once it has any."""
        if self.steps > limits.TOLERANCE_STEPS:
            raise limit_error(
                f"comparing these {len(self.home):,} distinct rows would take too long",
                "add a condition that has one value a row, keep fewer rows with `where`, or use `method search`",
            )
        owners, keys = np.arange(len(homes)), homes
        for at, width in self._cutting.items():
            owners, keys = _spread(owners, keys, queries[at], width)
        blocks, owners = sort_pairs(find(self._keys, keys), owners)
        waiting, block_of = np.ones(len(owners), bool), self.members.owners()
        for start in range(0, len(block_of), WINDOW):
            span = slice(start, start + WINDOW)
            low, high = np.searchsorted(blocks, [block_of[start], block_of[span][-1] + 1])
            if not len(near := low + np.flatnonzero(waiting[low:high])):
                continue
            window = self._windows.get(start) or Window(self.members.items[span], block_of[span], self.varying)
            found, met = window.meeting(blocks[near], {at: queries[at].take(owners[near]) for at in self.loose})
            near = near[found]
            if first_only:
                # Such scans are repeated, so their windows are kept, unless wide domains make them large.
                if self._is_narrow:
                    self._windows[start] = window
                met &= ~window.containing([query.at(owners[near]) for query in queries])
                some = np.flatnonzero(met.any(axis=1))
                near, met = near[some], met[some]
                waiting[near] = False
            yield window, owners[near], met

    def witnesses(self, decisions: Array, wanted: Array) -> Iterator[tuple[Array, Array]]:
        """Pairs of tolerant rows (x, y): for each wanted x, a y of every decision that it is tolerant with."""
        if not self.loose:
            rows, blocks = self.members.items, self.members.owners()
            _, first = row_groups((blocks, decisions[rows]), len(rows))
            seen = Sets.from_pairs(blocks[first], rows[first], len(self.members)).take(blocks[wanted[rows]])
            yield np.repeat(rows[wanted[rows]], seen.sizes), seen.items
            return
        asking = np.flatnonzero(wanted)
        for window, found, met in self.scan(self.home[asking], [attribute.take(asking) for attribute in self.varying]):
            kinds, first = groups(decisions[window.rows])
            others = ~bits.from_pairs(kinds, np.arange(len(kinds)), (len(first), met.shape[1]))
            xs, ys = [], []
            while len(found):
                row = bits.first_row(met)
                xs.append(asking[found])
                ys.append(window.rows[row])
                met &= others.take(kinds[row], axis=0)
                left = np.flatnonzero(met.any(axis=1))
                found, met = found[left], met[left]
            yield joined(xs), joined(ys)


def _pairs(blocks: Sets) -> float:
    return float(np.square(blocks.sizes, dtype=float).sum())


def tolerant(attribute: Attribute, xs: Array, ys: Array) -> Array:
    """For each pair of rows, whether their cells share a value."""
    left, right = attribute.at(xs), attribute.at(ys)
    width = attribute.width
    shared = find(right.owners() * width + right.items, left.owners() * width + left.items) >= 0
    return (left.keep_items(shared).sizes > 0) | (left.sizes == 0) | (right.sizes == 0)


def are_alone(attributes: Sequence[Attribute], is_asking: Array) -> Array:
    """For each row that is asking, whether it is tolerant with no other."""
    blocks, is_alone = Blocks(attributes, len(is_asking)), is_asking.copy()
    members = blocks.members
    if not blocks.loose:
        is_alone[members.select(members.sizes > 1).items] = False
        return is_alone
    asking = np.flatnonzero(is_alone)
    for window, found, met in blocks.scan(blocks.home[asking], [a.take(asking) for a in blocks.varying]):
        meets_another = (np.bitwise_count(met).sum(axis=1) > 1) | (window.rows[bits.first_row(met)] != asking[found])
        is_alone[asking[found[meets_another]]] = False
    return is_alone
