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
from ruleql.methods.tolerance import Attribute, Blocks


class _Descriptions(NamedTuple):
    homes: Array
    values: list[Attribute]
    """For each of the table's varying conditions."""

    def take(self, indices: Array) -> "_Descriptions":
        return _Descriptions(self.homes[indices], [values.take(indices) for values in self.values])

    def unsettled(self) -> Array:
        """Those with more than one value somewhere; nothing can narrow the others."""
        return np.flatnonzero(np.any([values.cells.sizes[values.codes] != 1 for values in self.values], axis=0))


def _distinct(parts: Sequence[_Descriptions]) -> _Descriptions:
    """The parts as one, without repeats."""
    values = []
    for same in zip(*(part.values for part in parts), strict=True):
        offsets = np.cumsum([0, *(len(attribute.cells) for attribute in same)])
        codes = joined(attribute.codes + offset for attribute, offset in zip(same, offsets, strict=False))
        values.append(Attribute(Sets.concatenate([attribute.cells for attribute in same]), codes).compacted())
    homes = joined(part.homes for part in parts)
    _, first = row_groups([homes, *(attribute.codes for attribute in values)], len(homes))
    return _Descriptions(homes, values).take(first)


def greedy_cover(attributes: Sequence[Attribute], people: Array, least: float, threads: int = 1) -> Classes:
    """The distinct classes that start from each row, if they have at least `least` people."""
    blocks = Blocks(attributes, len(people))
    members = _members(blocks, _final_descriptions(blocks)) if blocks.varying else blocks.members
    return described(large_enough(members, people, least), attributes, threads)


def _final_descriptions(blocks: Blocks) -> _Descriptions:
    moving, final = _Descriptions(blocks.home, blocks.varying), []
    while len(moving.homes):
        unsettled, nowhere = moving.unsettled(), len(blocks.home)
        first = np.full(len(moving.homes), nowhere)
        for window, found, narrowing in blocks.scan(*moving.take(unsettled), first_only=True):
            np.minimum.at(first, unsettled[found], window.rows[bits.first_row(narrowing)])
        final.append(moving.take(np.flatnonzero(first == nowhere)))
        moved = np.flatnonzero(first < nowhere)
        pairs = zip(moving.values, blocks.varying, strict=True)
        narrowed = [_narrowed(mine.at(moved), theirs.take(first[moved])) for mine, theirs in pairs]
        moving = _distinct([_Descriptions(moving.homes[moved], narrowed)])
    return _distinct(final)


def _narrowed(current: Sets, rows: Attribute) -> Attribute:
    """What each set shares with its row's cell; or that cell, where the set is still unknown."""
    against = rows.codes[current.owners()]
    kept = current.keep_items(rows.cells.membership()(against, current.items) | (rows.cells.sizes[against] == 0))
    codes = np.where(current.sizes > 0, len(rows.cells) + np.arange(len(current)), rows.codes)
    return Attribute(Sets.concatenate([rows.cells, kept]), codes)


def _members(blocks: Blocks, descriptions: _Descriptions) -> Sets:
    owners, rows = [], []
    for window, found, met in blocks.scan(*descriptions):
        lines, positions = bits.to_pairs(met)
        owners.append(found[lines])
        rows.append(window.rows[positions])
        if sum(map(len, rows)) > limits.MEMBERSHIPS:
            raise too_many_classes()
    return Sets.from_pairs(joined(owners), joined(rows), len(descriptions.homes))
