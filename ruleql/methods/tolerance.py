"""Which rows are tolerant with which, found without ever listing the pairs.

Conditions with one known value in every row cut the table into blocks that nothing crosses. The
rows, sorted by block, are then met in windows of bitsets that stay in the cache.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ruleql import limits
from ruleql.diagnostics import limit_error
from ruleql.methods import bits
from ruleql.methods.sets import Array, Sets, find, gather, groups, joined, row_groups, sort_pairs

WINDOW = 2048
_QUERIES_AT_ONCE = 2048


class Attribute(NamedTuple):
    """One condition of a table. An empty cell stands for unknown: it could be anything."""

    cells: Sets
    codes: Array
    """Each row's cell."""

    def take(self, rows: Array) -> "Attribute":
        return Attribute(self.cells, self.codes[rows])

    def at(self, rows: Array) -> Sets:
        return self.cells.take(self.codes[rows])

    def single_values(self) -> Array | None:
        """Each row's value, if every row has exactly one."""
        if not (self.cells.sizes == 1)[self.codes].all():
            return None
        values: Array = np.append(self.cells.items, 0)[self.cells.starts][self.codes]
        return values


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
        result: Array = self.bits.take(
            np.where(queries.sizes > 0, slots[queries.starts], unknown_slot), axis=0
        )
        longer, position = np.flatnonzero(queries.sizes > 1), 1
        while len(longer):
            more = self.bits.take(slots[queries.starts[longer] + position], axis=0)
            result[longer] = operation(result.take(longer, axis=0), more, out=more)
            position += 1
            longer = longer[queries.sizes[longer] > position]
        return result


class Window:
    """A run of rows. A query is one set for each loose attribute, and a block."""

    def __init__(self, rows: Array, blocks: Array, attributes: Sequence[Attribute]) -> None:
        self.rows = rows
        self.first_block, self.last_block = int(blocks[0]), int(blocks[-1])
        self._block_bits = _Index(Sets.singletons(blocks)).bits
        self._indexes = [_Index(attribute.at(rows)) for attribute in attributes]

    def meeting(self, blocks: Array, queries: Sequence[Attribute]) -> tuple[Array, Array]:
        """The queries that some row shares a value with on every attribute, and those rows."""
        # Where queries far outnumber their distinct cells, each cell's rows are worked out once.
        tables = [
            index.combine(np.bitwise_or, query.cells, index.anything)
            if len(query.cells) < len(blocks)
            else None
            for index, query in zip(self._indexes, queries, strict=True)
        ]
        found, parts = [], [self._block_bits[:0]]
        for start in range(0, len(blocks), _QUERIES_AT_ONCE):
            live = np.arange(start, min(start + _QUERIES_AT_ONCE, len(blocks)))
            met = self._block_bits.take(blocks[live] - self.first_block, axis=0)
            for index, query, table in zip(self._indexes, queries, tables, strict=True):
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
        pairs = zip(self._indexes, queries, strict=True)
        held = (index.combine(np.bitwise_and, query, index.absent) for index, query in pairs)
        result = next(held)
        for more in held:
            result &= more
        return result


class Blocks:
    """A table's rows, grouped by the conditions on which tolerance is plain equality."""

    def __init__(self, attributes: Sequence[Attribute], length: int) -> None:
        values = [attribute.single_values() for attribute in attributes]
        self.loose = [attribute for attribute, plain in zip(attributes, values, strict=True) if plain is None]
        self.of_row, _ = row_groups((plain for plain in values if plain is not None), length)

    @cached_property
    def members(self) -> Sets:
        return gather(self.of_row, np.arange(len(self.of_row)))[1]

    def windows(self) -> Iterator[Window]:
        steps = float(np.square(self.members.sizes, dtype=float).sum()) / 64 * len(self.loose)
        if steps > limits.TOLERANCE_STEPS:
            raise limit_error(
                f"comparing these {len(self.of_row):,} distinct rows would take too long",
                "add a condition that has one known value a row, keep fewer rows with `where`, or use `method search`",
            )
        for start in range(0, len(self.of_row), WINDOW):
            rows = self.members.items[start : start + WINDOW]
            yield Window(rows, self.of_row[rows], self.loose)

    def scan(self, blocks: Array, queries: Sequence[Attribute]) -> Iterator[tuple[Window, Array, Array]]:
        """Each window, with the queries that it meets and its rows that meet them."""
        ordered, order = sort_pairs(blocks, np.arange(len(blocks)))
        for window in self.windows():
            near = order[slice(*np.searchsorted(ordered, [window.first_block, window.last_block + 1]))]
            found, met = window.meeting(blocks[near], [query.take(near) for query in queries])
            yield window, near[found], met

    def witnesses(self, decisions: Array) -> tuple[Array, Array]:
        """Pairs of tolerant rows (x, y), with a y for every decision that x is tolerant with."""
        if not self.loose:
            _, first = row_groups((self.of_row, decisions), len(decisions))
            seen = Sets.from_pairs(self.of_row[first], first, len(self.members)).take(self.of_row)
            return seen.owners(), seen.items
        xs, ys = [], []
        for window, queries, met in self.scan(self.of_row, self.loose):
            kinds, first = groups(decisions[window.rows])
            others = ~bits.from_pairs(kinds, np.arange(len(kinds)), (len(first), met.shape[1]))
            while len(queries):
                row = bits.first_row(met)
                xs.append(queries)
                ys.append(window.rows[row])
                met &= others.take(kinds[row], axis=0)
                left = np.flatnonzero(met.any(axis=1))
                queries, met = queries[left], met[left]
            if sum(map(len, xs)) > 16 * len(decisions):
                x, y = joined(xs), joined(ys)
                _, kept = row_groups((x, decisions[y]), len(x))
                xs, ys = [x[kept]], [y[kept]]
        return joined(xs), joined(ys)


def tolerant(attribute: Attribute, xs: Array, ys: Array) -> Array:
    """For each pair of rows, whether their cells share a value."""
    left, right = attribute.at(xs), attribute.at(ys)
    width = int(attribute.cells.items.max(initial=0)) + 1
    shared = find(right.owners() * width + right.items, left.owners() * width + left.items) >= 0
    met: Array = (left.keep_items(shared).sizes > 0) | (left.sizes == 0) | (right.sizes == 0)
    return met
