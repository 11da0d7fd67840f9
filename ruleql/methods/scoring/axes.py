"""The objects as a scorecard learns from them.

An axis is one feature, or one option of a set. It has up to 63 slots, and every object is in one: missing, silent
(no condition admits it), the steps of a scale or number, the values that a condition may name, and the rest.
A condition is a mask of slots on one axis, and a rule has at most one mask an axis.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ruleql.methods import bits
from ruleql.methods.kernels import scoring as kernel
from ruleql.methods.kernels.scoring import FIRST_SLOT, MISSING_SLOT
from ruleql.methods.sets import Array

MOST_SLOTS = 63

Rule = tuple[tuple[int, int], ...]
"""Axes in ascending order, each with its mask."""


class Axis(NamedTuple):
    """How many slots of each kind an axis has."""

    steps: int
    named: int
    has_rest: bool
    has_states: bool
    """Whether `is missing` and `is answered` are on offer."""

    @property
    def size(self) -> int:
        return FIRST_SLOT + self.steps + self.named + self.has_rest

    @property
    def answered(self) -> int:
        """The mask of all who answered."""
        return (1 << self.size) - (1 << FIRST_SLOT)

    @property
    def on_offer(self) -> int:
        """Its conditions, but for lists of values."""
        return 2 * max(self.steps - 1, 0) + self.named * (1 + (self.named > 2)) + 2 * self.has_states

    def bounds(self, mask: int) -> tuple[int | None, int | None]:
        """The first and the last step of a mask, each None where it is no bound."""
        steps = mask >> FIRST_SLOT
        if not steps or steps >> self.steps:
            return None, None
        first, last = (steps & -steps).bit_length() - 1, steps.bit_length() - 1
        return first or None, last if last < self.steps - 1 else None

    def opposite(self, mask: int) -> int | None:
        """The mask of the one condition that says the contrary, if there is one that is no longer."""
        missing, others = 1 << MISSING_SLOT, self.answered ^ mask
        if mask in (missing, self.answered):
            return (missing | self.answered) ^ mask
        if self.steps:
            return others if self.length(mask) == 1 and not self.has_rest else None
        # The last slot is the rest, which no list can name.
        is_named = not (self.has_rest and others >> (self.size - 1))
        is_short_list = is_named and others.bit_count() <= mask.bit_count()
        return others if mask.bit_count() == 1 or is_short_list else None

    def length(self, mask: int) -> int:
        """How many conditions a mask is written as."""
        return 1 + (None not in self.bounds(mask))

    def listed(self, mask: int) -> int:
        """How many values a mask lists past the first."""
        is_list = self.named > 3 and (mask ^ self.answered).bit_count() > 1
        return mask.bit_count() - 1 if is_list else 0


class SlottedRows:
    """Rows as bitsets of slots, for finding a rule's rows, and as lists of slots, for adding up histograms."""

    def __init__(self, axes: Sequence[Axis], slots: Array) -> None:
        """`slots` is (axes, rows)."""
        self.axes, self.length = axes, slots.shape[1]
        sizes = np.array([axis.size for axis in axes], np.int64)
        usual = np.array([np.bincount(line).argmax() for line in slots], np.uint8)
        shapes = [(axis.steps, axis.named) for axis in axes]
        columns = np.cumsum(sizes) - sizes, sizes, np.reshape(shapes, (-1, 2)), usual, [a.has_states for a in axes]
        self.layout = np.column_stack(columns).astype(np.int64)
        self._slots = int(sizes.sum())
        self._starts = np.append(0, np.cumsum((slots != usual[:, None]).sum(axis=0))).astype(np.uint64)
        self._listed = np.empty(self._starts[-1], np.uint32)
        self._bits = np.zeros((self._slots + 1, bits.words_for(self.length)), np.uint64)
        kernel.index_rows(slots, self.layout, self._bits, self._starts[:-1].copy(), self._listed)
        self._bits[-1] = bits.pack(np.ones(self.length, bool))

    def rows_of(self, rules: Sequence[Rule]) -> Array:
        """(rules, words)"""
        width = max(map(len, rules), default=0)
        padded = np.array([[*rule, *[(0, 0)] * (width - len(rule))] for rule in rules], np.uint64)
        axes, masks = padded.reshape(len(rules), width, 2).transpose(2, 0, 1)
        rows = np.empty((len(rules), self._bits.shape[1]), np.uint64)
        scratch = np.empty(self._bits.shape[1], np.uint64)
        kernel.rule_rows(self._bits, self.layout, np.array(axes, np.int64, order="C"), masks.copy(), rows, scratch)
        return rows

    def histograms(self, rows: Array, slopes: Array) -> Array:
        """(sets of rows, slots + 1, 2): the sums of the slopes in each slot, and last in all of them."""
        sums = np.zeros((len(rows), self._slots + 1, 2))
        kernel.histograms(rows, self._starts, self._listed, self.layout, slopes, sums)
        return sums

    def best_conditions(
        self, sums: Array, wholes: Array, ridge: float, value_cost: float = 0, longest: int = 1
    ) -> tuple[Array, Array]:
        """As the kernel of that name gives them."""
        best, masks = np.zeros((len(sums), len(self.axes), 2, 3)), np.zeros((len(sums), len(self.axes), 2), np.uint64)
        scratch = np.empty(64, np.int64), np.empty(64)
        kernel.best_conditions(
            sums, self.layout, wholes, float(ridge), float(value_cost), longest, best, masks, *scratch
        )
        return best, masks

    def length_of(self, rule: Rule) -> int:
        """How many conditions a rule is written as."""
        return sum(self.axes[axis].length(mask) for axis, mask in rule)

    def listed_in(self, rule: Rule) -> int:
        """How many values its lists have past their first."""
        return sum(self.axes[axis].listed(mask) for axis, mask in rule)
