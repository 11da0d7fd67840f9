"""The fewest of a class's conditions that admit no new decision.

A premise that is too short lets in some row with a new decision, and any longer one that works
must shut that row out. So each premise grows only by the conditions that its intruder fails.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from ruleql import limits
from ruleql.diagnostics import limit_error
from ruleql.methods import bits
from ruleql.methods.combinations import Combinations
from ruleql.methods.sets import Array, Sets, batches, is_new, ranges

_BYTES_AT_ONCE = 8_000_000
_CELLS_AT_ONCE = 1 << 18
_WAY_FORWARD = "use `method search`, which finds the best short rules directly, or name fewer conditions"


class _Drafts(NamedTuple):
    """Premises of one length, in the order of their classes."""

    owners: Array
    """(drafts,): the class of each."""
    chosen: Array
    """(drafts, length): the positions of their conditions."""
    barred: Array
    """(drafts, words): as bits, the positions that an earlier sibling took, so that no premise is reached twice."""

    def take(self, indices: Array) -> "_Drafts":
        return _Drafts(*(array.take(indices, axis=0) for array in self))


class _Growth(NamedTuple):
    """Drafts that are too short. Their children are counted before they are built."""

    parents: _Drafts
    useful: Array
    """(drafts, words): as bits, the positions by which each may grow."""

    def children(self) -> int:
        return int(np.bitwise_count(self.useful).sum())

    def bytes_of_children(self) -> int:
        return self.children() * sum(array[0].nbytes for array in self.parents)

    def is_of_one_class(self) -> bool:
        return bool(self.parents.owners[0] == self.parents.owners[-1])

    def halves(self) -> list["_Growth"]:
        """Each class stays together, and the earlier classes come last."""
        owners = self.parents.owners
        is_early = owners <= (owners[0] + owners[-1]) // 2
        sides = np.flatnonzero(~is_early), np.flatnonzero(is_early)
        return [_Growth(self.parents.take(side), self.useful[side]) for side in sides]


def shortest_premises(premises: Array, satisfied: Array, allowed: Sets, decisions: Array, weights: Array) -> Array:
    """`premises` holds a condition's number or -1 for each class and position, `satisfied` each
    condition's rows as bits (all rows for -1), and `allowed` each class's decisions. Dropped conditions become -1."""
    kinds, first = allowed.distinct()
    deciding = bits.from_pairs(decisions, np.arange(len(decisions)), (int(decisions.max()) + 1, satisfied.shape[1]))
    intruders = np.array([satisfied[-1] & ~np.bitwise_or.reduce(deciding[allowed[example]]) for example in first])
    result = np.full_like(premises, -1)
    pending: list[_Growth] = []

    def settle(drafts: _Drafts) -> None:
        """Takes the best draft of each class that has a sound one, and leaves the other classes to grow."""
        conditions = premises[drafts.owners[:, None], drafts.chosen]
        intruder = _first_intruder(satisfied, conditions, intruders, kinds[drafts.owners])
        works = np.flatnonzero(intruder < 0)
        best = works[_preferred(drafts.take(works), conditions[works], satisfied, weights)]
        result[drafts.owners[best, None], drafts.chosen[best]] = conditions[best]
        growing = np.flatnonzero(~np.isin(drafts.owners, drafts.owners[best]))
        if len(growing):
            pending.append(_growth(drafts.take(growing), intruder[growing], premises, satisfied))

    settle(_Drafts(np.arange(len(premises)), np.zeros((len(premises), 0), np.int32), bits.pack(premises < 0)))
    tried = len(premises)
    while pending:
        growth = pending.pop()
        size = growth.bytes_of_children()
        if size > _BYTES_AT_ONCE and not growth.is_of_one_class():
            pending.extend(growth.halves())
            continue
        _check_size(size)
        tried += growth.children()
        if tried > limits.SHORTENING_PREMISES:
            raise limit_error("these classes have too many shorter premises to try", _WAY_FORWARD)
        settle(_grown(growth))
    return result


def shortest_among_combinations(
    table: Combinations, values: Array, allowed: Sets, decisions: Array, weights: Array
) -> Array:
    """The same choice for (classes, positions) single values, as a mask of those that stay. Each shorter premise
    is one lookup, so all are tried."""
    seen, covered = table.decisions_seen(decisions), table.totals(np.arange(len(weights)), weights).round(9)
    forbidden = ~allowed.reduce(np.bitwise_or, np.left_shift(1, allowed.items).astype(seen.dtype))
    # A position without a condition moves nowhere, so a premise with it was already tried without it.
    steps, pending = np.ascontiguousarray(table.steps(values).T), np.arange(len(values))
    is_kept = np.zeros(values.shape, bool)
    for length in range(values.shape[1] + 1):
        most = np.full(len(pending), -1.0)
        for chosen in combinations(range(values.shape[1]), length):
            entries = sum((steps[position] for position in chosen), np.full(len(pending), table.anything, np.int32))
            works = np.flatnonzero(seen.take(entries) & forbidden == 0)
            better = works[covered[entries[works]] > most[works]]
            most[better] = covered[entries[better]]
            is_kept[pending[better]] = np.isin(np.arange(values.shape[1]), chosen)
        steps, forbidden, pending = steps[:, most < 0], forbidden[most < 0], pending[most < 0]
    return is_kept


def _check_size(bytes_of_one_class: int) -> None:
    if bytes_of_one_class > limits.SHORTENING_BYTES:
        raise limit_error("one class has too many shorter premises to hold", _WAY_FORWARD)


def _first_intruder(satisfied: Array, conditions: Array, intruders: Array, kinds: Array) -> Array:
    found = np.full(len(conditions), -1)
    live, start, step = np.arange(len(conditions)), 0, 2
    while len(live) and start < satisfied.shape[1]:
        window, unwanted = (np.ascontiguousarray(a[:, start : start + step]) for a in (satisfied, intruders))
        for batch in batches(np.full(len(live), step), 1 << 16):
            part = live[batch]
            admitted = unwanted.take(kinds[part], axis=0)
            for column in conditions[part].T:
                admitted &= window.take(column, axis=0)
            rows = bits.first_row(admitted)
            found[part] = np.where(rows < 0, -1, rows + start * 64)
        live, start, step = live[found[live] < 0], start + step, min(step * 4, 512)
    return found


def _growth(drafts: _Drafts, intruder: Array, premises: Array, satisfied: Array) -> _Growth:
    growth = _Growth(drafts, np.empty_like(drafts.barred))
    size = 0
    for batch in batches(np.full(len(intruder), premises.shape[1]), _CELLS_AT_ONCE):
        rows = intruder[batch, None]
        words = satisfied[premises[drafts.owners[batch]], rows >> 6]
        growth.useful[batch] = bits.pack(~bits.is_set(words, rows)) & ~drafts.barred[batch]
        if growth.is_of_one_class():
            # Refused as soon as it is certain, since the counting itself can take long.
            size += _Growth(drafts, growth.useful[batch]).bytes_of_children()
            _check_size(size)
    return growth


def _grown(growth: _Growth) -> _Drafts:
    words = growth.useful.shape[1]
    flags = np.unpackbits(growth.useful.view(np.uint8), axis=1, bitorder="little")
    parents, positions = np.nonzero(flags.view(bool))
    taken = growth.useful.take(parents, axis=0)
    taken &= bits.up_to(words).take(positions, axis=0)
    owners, chosen, barred = growth.parents.take(parents)
    barred |= taken
    return _Drafts(owners, np.column_stack([chosen, positions.astype(np.int32)]), barred)


def _preferred(drafts: _Drafts, conditions: Array, satisfied: Array, weights: Array) -> Array:
    """For each class the draft that covers most, and then has the earliest conditions."""
    sizes = np.diff(np.flatnonzero(is_new(drafts.owners)), append=len(drafts.owners))
    rivals = ranges((np.cumsum(sizes) - sizes)[sizes > 1], sizes[sizes > 1])
    covered = np.zeros(len(drafts.owners))
    for batch in batches(np.full(len(rivals), satisfied.shape[1]), 1 << 16):
        part = rivals[batch]
        admitted = satisfied.take(conditions[part, 0], axis=0)
        for column in conditions[part, 1:].T:
            admitted &= satisfied.take(column, axis=0)
        lines, rows = bits.to_pairs(admitted)
        covered[part] = np.bincount(lines, weights[rows], len(part)).round(9)
    order = np.lexsort((*np.sort(drafts.chosen, axis=1).T[::-1], -covered, drafts.owners))
    return order[is_new(drafts.owners[order])]
