"""The paper's greedy classes, from every starting row at once.

A row that holds all of the description so far joins without changing it, and a row that fails to
meet it can never meet a narrower one. So only the first row that narrows it matters at each step.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ruleql import limits
from ruleql.methods import bits
from ruleql.methods.classes import Classes, described, large_enough, too_many_classes
from ruleql.methods.sets import Array, Sets, joined, row_groups
from ruleql.methods.tolerance import Attribute, Blocks, Window


class _Descriptions(NamedTuple):
    blocks: Array
    values: list[Attribute]

    def take(self, indices: Array) -> "_Descriptions":
        return _Descriptions(self.blocks[indices], [values.take(indices) for values in self.values])

    def settled(self) -> Array:
        """True where every condition is down to one value, so that nothing can narrow it."""
        settled: Array = np.all([values.cells.sizes[values.codes] == 1 for values in self.values], axis=0)
        return settled


def _distinct(parts: Sequence[_Descriptions]) -> _Descriptions:
    """The parts as one, without repeats and without the cells that nothing uses."""
    values = []
    for same in zip(*(part.values for part in parts), strict=True):
        used = [np.unique(attribute.codes, return_inverse=True) for attribute in same]
        cells = Sets.concatenate([a.cells.take(codes) for a, (codes, _) in zip(same, used, strict=True)])
        offsets = np.cumsum([0, *(len(codes) for codes, _ in used)])
        kinds, first = cells.distinct()
        codes = joined(inverse + offset for (_, inverse), offset in zip(used, offsets, strict=False))
        values.append(Attribute(cells.take(first), kinds[codes]))
    blocks = joined(part.blocks for part in parts)
    _, first = row_groups([blocks, *(attribute.codes for attribute in values)], len(blocks))
    return _Descriptions(blocks, values).take(first)


def greedy_cover(attributes: Sequence[Attribute], people: Array, least: float, threads: int = 1) -> Classes:
    blocks = Blocks(attributes, len(people))
    members = _members(blocks, _final_descriptions(blocks)) if blocks.loose else blocks.members
    return described(large_enough(members, people, least), attributes, threads)


def _final_descriptions(blocks: Blocks) -> _Descriptions:
    starts = _Descriptions(blocks.of_row, blocks.loose)
    ordered = blocks.of_row[blocks.members.items]
    holds = [attribute.cells.membership() for attribute in blocks.loose]
    final, carried, begun = [], starts.take(ordered[:0]), 0
    for window in blocks.windows():
        upto = int(np.searchsorted(ordered, window.last_block + 1))
        moving = _distinct([carried, starts.take(blocks.members.items[begun:upto])])
        resting, begun = [], upto
        while len(moving.blocks):
            moved, rows = _first_narrowing(window, moving)
            resting.append(moving.take(np.delete(np.arange(len(moving.blocks)), moved)))
            values = []
            for mine, theirs, has in zip(moving.values, blocks.loose, holds, strict=True):
                current, codes = mine.at(moved), theirs.codes[rows]
                against = codes[current.owners()]
                kept = current.keep_items(has(against, current.items) | (theirs.cells.sizes[against] == 0))
                # Where the description was still unknown, the row's own cell takes its place.
                unknown = np.flatnonzero(current.sizes == 0)
                at = np.arange(len(moved))
                at[unknown] = len(moved) + np.arange(len(unknown))
                values.append(Attribute(Sets.concatenate([kept, theirs.cells.take(codes[unknown])]), at))
            moving = _Descriptions(moving.blocks[moved], values)
        rested = _distinct([*resting, moving])
        unfinished = window.last_block + (window.rows[-1] == blocks.members[window.last_block][-1])
        over = rested.settled() | (rested.blocks < unfinished)
        final.append(_distinct([rested.take(np.flatnonzero(over))]))
        carried = rested.take(np.flatnonzero(~over))
    return _distinct(final)


def _first_narrowing(window: Window, descriptions: _Descriptions) -> tuple[Array, Array]:
    """The descriptions that a row of the window narrows, and the first such row of each."""
    loose = np.flatnonzero(~descriptions.settled())
    found, met = window.meeting(*descriptions.take(loose))
    found = loose[found]
    rows = bits.first_row(met & ~window.containing([values.at(found) for values in descriptions.values]))
    return found[rows >= 0], window.rows[rows[rows >= 0]]


def _members(blocks: Blocks, descriptions: _Descriptions) -> Sets:
    owners, rows = [], []
    for window, found, met in blocks.scan(*descriptions):
        lines, positions = bits.to_pairs(met)
        owners.append(found[lines])
        rows.append(window.rows[positions])
        if sum(map(len, rows)) > limits.MEMBERSHIPS:
            raise too_many_classes()
    return Sets.from_pairs(joined(owners), joined(rows), len(descriptions.blocks))
