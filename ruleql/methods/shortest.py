"""The fewest of a class's conditions that admit no new decision.

A premise that is too short lets in some row with a new decision, and any longer one that works
must shut that row out. So each premise grows only by the conditions that its intruder fails.
"""

from typing import NamedTuple

import numpy as np

from ruleql import limits
from ruleql.diagnostics import limit_error
from ruleql.methods import bits
from ruleql.methods.sets import Array, Sets, batches, is_new, ranges

_CELLS_AT_ONCE = 4_000_000


class _Drafts(NamedTuple):
    """Premises of one length, in the order of their classes."""

    owners: Array
    chosen: Array
    """The positions of their conditions."""
    barred: Array
    """The positions that an earlier sibling took, so that no premise is reached twice."""

    def take(self, indices: Array) -> "_Drafts":
        return _Drafts(self.owners[indices], self.chosen[indices], self.barred[indices])


def shortest_premises(premises: Array, satisfied: Array, allowed: Sets, decisions: Array, weights: Array) -> Array:
    """`premises` holds a condition's number or -1 for each class and position, `satisfied` each
    condition's rows as bits (all rows for -1), and `allowed` each class's decisions. Dropped conditions become -1."""
    kinds, first = allowed.distinct()
    intruders = np.array([bits.pack(~np.isin(decisions, allowed[example])) for example in first])
    result = np.full_like(premises, -1)
    pending = [_Drafts(np.arange(len(premises)), np.zeros((len(premises), 0), np.int32), premises < 0)]
    tried = 0
    while pending:
        drafts = pending.pop()
        if (parts := _divided(drafts)) is not None:
            pending.extend(parts)
            continue
        if (tried := tried + len(drafts.owners)) > limits.SHORTENING_PREMISES:
            raise limit_error(
                "these classes have too many shorter premises to try",
                "use `method search`, which finds the best short rules directly, or name fewer conditions",
            )
        conditions = premises[drafts.owners[:, None], drafts.chosen]
        intruder = _first_intruder(satisfied, conditions, intruders, kinds[drafts.owners])
        works = np.flatnonzero(intruder < 0)
        best = works[_preferred(drafts.take(works), conditions[works], satisfied, weights)]
        result[drafts.owners[best, None], drafts.chosen[best]] = conditions[best]
        growing = np.flatnonzero(~np.isin(drafts.owners, drafts.owners[best]))
        if len(growing):
            pending.append(_grown(drafts.take(growing), intruder[growing], premises, satisfied))
    return result


def _divided(drafts: _Drafts) -> list[_Drafts] | None:
    """Halves that keep each class together, if the next step would be too large."""
    if drafts.barred.size <= _CELLS_AT_ONCE or drafts.owners[0] == drafts.owners[-1]:
        return None
    low = drafts.owners <= (drafts.owners[0] + drafts.owners[-1]) // 2
    return [drafts.take(np.flatnonzero(~low)), drafts.take(np.flatnonzero(low))]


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


def _grown(drafts: _Drafts, intruder: Array, premises: Array, satisfied: Array) -> _Drafts:
    words = satisfied[premises[drafts.owners], intruder[:, None] >> 6]
    useful = ~bits.is_set(words, intruder[:, None]) & ~drafts.barred
    parents, positions = np.nonzero(useful)
    earlier = np.tri(useful.shape[1], dtype=bool).take(positions, axis=0)
    barred = drafts.barred.take(parents, axis=0) | (useful.take(parents, axis=0) & earlier)
    return _Drafts(drafts.owners[parents], np.column_stack([drafts.chosen[parents], positions]), barred)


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
