"""One array over every combination of values, for tables that have many rows and few values.

Each condition is an axis, with a slot for each value and a last one for "any". A premise of single values is then
one entry, and so is a row's tolerance with all others: neither needs a pass over the rows.
"""

from collections.abc import Sequence
from math import prod

import numpy as np

from ruleql.methods.sets import Array, Sets
from ruleql.methods.tolerance import Attribute

_MOST_ENTRIES = 1 << 24
_ENTRIES_A_ROW = 300
_COPIES_A_ROW = 40
_MOST_DECISIONS = 64


class Combinations:
    """The entries of that array, and the tables over them."""

    def __init__(self, attributes: Sequence[Attribute]) -> None:
        self._attributes = [attribute.compacted() for attribute in attributes]
        self._values = [np.unique(attribute.cells.items) for attribute in self._attributes]
        self._shape = [len(values) + 1 for values in self._values]
        self._raw_shape = [size + 1 for size in self._shape]
        """While rows are entered, each axis has a further slot for the unknown cells."""
        self._strides = [prod(self._shape[axis + 1 :]) for axis in range(len(self._shape))]
        self.anything = prod(self._shape) - 1
        """The entry of the premise without conditions."""

    @classmethod
    def if_small(cls, attributes: Sequence[Attribute], decisions: Array) -> "Combinations | None":
        """None where bitsets of the rows would be quicker."""
        most = min(_MOST_ENTRIES, _ENTRIES_A_ROW * len(decisions))
        if 3 ** len(attributes) > most or decisions.max(initial=0) >= _MOST_DECISIONS:
            return None
        found = cls(attributes)
        if prod(found._raw_shape) > most:
            return None
        copies = np.ones(len(decisions))
        for attribute in filter(_has_sets, found._attributes):
            copies *= attribute.cells.sizes[attribute.codes] + 1
        return found if copies.mean() <= _COPIES_A_ROW else None

    def steps(self, values: Array) -> Array:
        """From (premises, conditions) values, with -1 for none: how far each moves its premise from `anything`."""
        axes = zip(values.T, self._values, self._strides, strict=True)
        moves = [(np.searchsorted(known, own) - len(known)) * stride * (own >= 0) for own, known, stride in axes]
        return np.column_stack(moves).astype(np.int32)

    def totals(self, rows: Array, amounts: Array, admit_unknown: bool = True) -> Array:
        """For each entry, the sum of the amounts of those of these rows that satisfy its premise."""
        owners, keys = self._own_entries(rows)
        return self._summed_up(np.bincount(keys, amounts[owners], prod(self._raw_shape)), np.add, admit_unknown)

    def _own_entries(self, rows: Array) -> tuple[Array, Array]:
        """The entries of the raw array that these rows fill, each with its row's place among them."""
        shape = self._raw_shape
        owners, keys = np.arange(len(rows)), np.zeros(len(rows), np.int32)
        # Rows multiply at each set, so those come last.
        for axis in sorted(range(len(shape)), key=lambda axis: _has_sets(self._attributes[axis])):
            slots, codes = self._slots_filled(axis), self._attributes[axis].codes[rows]
            owners, keys = _spread(owners, keys, slots, codes, prod(shape[axis + 1 :]))
        return owners, keys

    def _summed_up(self, raw: Array, add: np.ufunc, admit_unknown: bool) -> Array:
        """From the raw array, one axis at a time: "any" takes in the other slots, and the unknown slot goes."""
        table = raw.reshape(self._raw_shape)
        for axis, attribute in enumerate(self._attributes):
            along = np.moveaxis(table, axis, 0)
            values, anything, unknown = along[:-2], along[-2:-1], along[-1:]
            add(anything, unknown, out=anything)
            if not _has_sets(attribute):
                add(anything, add.reduce(values, axis=0), out=anything)
            if admit_unknown:
                add(values, unknown, out=values)
            table = np.moveaxis(along[:-1], 0, axis)
        return table.ravel()

    def _slots_filled(self, axis: int) -> Sets:
        """For each cell, its values. An unknown one has a slot past the others for now, and a set also fills
        that of "any", since its values would add up to too much."""
        cells, known = self._attributes[axis].cells, self._values[axis]
        is_unknown = cells.sizes == 0
        extra = np.flatnonzero(is_unknown | _has_sets(self._attributes[axis]))
        slots = np.append(np.searchsorted(known, cells.items), len(known) + is_unknown[extra])
        return Sets.from_pairs(np.append(cells.owners(), extra), slots, len(cells))

    def decisions_seen(self, decisions: Array) -> Array:
        """For each entry, as bits, the decisions of the rows that satisfy its premise."""
        seen = np.zeros(prod(self._raw_shape), np.min_scalar_type(1 << int(decisions.max(initial=0))))
        for decision in np.flatnonzero(np.bincount(decisions)).tolist():
            seen[self._own_entries(np.flatnonzero(decisions == decision))[1]] |= 1 << decision
        return self._summed_up(seen, np.bitwise_or, admit_unknown=True)

    def seen_by_rows(self, seen: Array, conditions: Sequence[int]) -> Array:
        """For each row, the decisions of those that it is tolerant with on some conditions."""
        length = len(self._attributes[0].codes)
        owners, keys = np.arange(length), np.full(length, self.anything, np.int32)
        for axis in sorted(conditions, key=lambda axis: _has_sets(self._attributes[axis])):
            (cells, codes), known = self._attributes[axis], self._values[axis]
            unknown = np.flatnonzero(cells.sizes == 0)
            slots = np.append(np.searchsorted(known, cells.items), np.full(len(unknown), len(known)))
            asked = Sets.from_pairs(np.append(cells.owners(), unknown), slots, len(cells))
            owners, keys = _spread(owners, keys - len(known) * self._strides[axis], asked, codes, self._strides[axis])
        return np.bitwise_or.reduceat(seen[keys], np.searchsorted(owners, np.arange(length)))


def _has_sets(attribute: Attribute) -> bool:
    return bool(attribute.cells.sizes.max(initial=0) > 1)


def _spread(owners: Array, keys: Array, slots: Sets, codes: Array, stride: int) -> tuple[Array, Array]:
    """Each key once for each slot of its row's cell, and moved by it."""
    moves = Sets(slots.sizes, (slots.items * stride).astype(np.int32))
    if len(moves.items) == len(moves):
        return owners, keys + moves.items[codes[owners]]
    taken = moves.take(codes[owners])
    return np.repeat(owners, taken.sizes), np.repeat(keys, taken.sizes) + taken.items
