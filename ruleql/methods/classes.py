"""Every maximal tolerance class, by splitting on one condition at a time.

If one class lies inside another, each of its parts after a split lies inside a part of the other.
So classes that are not maximal, or too small, can be dropped after every split.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ruleql import limits
from ruleql.diagnostics import LimitError, limit_error
from ruleql.methods.sets import Array, Sets, batches, gather, groups, in_parallel, is_new, joined, ranges, scramble
from ruleql.methods.tolerance import Attribute, plain_blocks

_ROWS_AT_ONCE = 4_096
_PAIRS_AT_ONCE = 500_000


class Classes(NamedTuple):
    """Tolerance classes: each one's rows, and what those share."""

    members: Sets
    descriptions: list[Attribute]
    """For each condition, the values that each class's members share; none if all are unknown."""


def maximal_classes(attributes: Sequence[Attribute], people: Array, least: float, threads: int = 1) -> Classes:
    """The maximal classes of at least `least` people."""
    homes, varying = plain_blocks(attributes, len(people))
    blocks = gather(homes, np.arange(len(people)))[1]
    loose = sorted(varying, key=lambda attribute: attribute.cells.sizes[attribute.codes].sum())
    memberships: list[int] = []

    def classes_in(batch: slice) -> Sets:
        part = blocks.take(np.arange(batch.start, batch.stop))
        rows, size = part.items, people[part.items]
        classes = large_enough(Sets(part.sizes, np.arange(len(rows))), size, least)
        for attribute in loose:
            classes = _split(classes, attribute.take(rows))
            classes = _maximal(large_enough(classes, size, least), len(rows))
        memberships.append(len(classes.items))
        if sum(memberships) > limits.MEMBERSHIPS:
            raise too_many_classes()
        return Sets(classes.sizes, rows[classes.items])

    parts = in_parallel(classes_in, list(batches(blocks.sizes, _ROWS_AT_ONCE)), threads)
    return described(Sets.concatenate(parts), attributes, threads)


def too_many_classes() -> LimitError:
    return limit_error(
        "this table has too many classes to list",
        "use `method search` for the best short rules or `method cover` for at most one class an object; "
        "or name fewer conditions, or raise `min support`",
    )


def large_enough(classes: Sets, people: Array, least: float) -> Sets:
    """The classes of at least `least` people, where `people` has each row's."""
    return classes.select(classes.reduce(np.add, people[classes.items]) >= least) if least > 0 else classes


def _split(classes: Sets, attribute: Attribute) -> Sets:
    width = attribute.width
    codes, owners = attribute.codes[classes.items], classes.owners()
    if attribute.cells.sizes[codes].sum() > limits.MEMBERSHIPS:
        raise too_many_classes()
    cells = attribute.cells.take(codes)
    keys = np.repeat(owners * width, cells.sizes) + cells.items
    parts, members = gather(keys, np.repeat(classes.items, cells.sizes))
    unknown = np.flatnonzero(cells.sizes == 0)
    if not len(unknown):
        return members
    # An unknown joins every part of its class; a class of nothing but unknowns stays whole.
    undivided = np.flatnonzero(np.bincount(parts // width, minlength=len(classes)) == 0)
    every_part = np.sort(np.concatenate([parts, undivided * width]))
    joins = Sets(np.bincount(every_part // width), every_part)
    if len(keys) + joins.sizes[owners[unknown]].sum() > limits.MEMBERSHIPS:
        raise too_many_classes()
    joins = joins.take(owners[unknown])
    keys = np.concatenate([np.repeat(parts, members.sizes), joins.items])
    return gather(keys, np.concatenate([members.items, np.repeat(classes.items[unknown], joins.sizes)]))[1]


def _maximal(classes: Sets, rows: int) -> Sets:
    """Without repeats, and without the classes that lie inside another."""
    if np.bincount(classes.items).max(initial=0) < 2:
        return classes
    classes = classes.take(classes.distinct()[1])
    # Whatever contains a class is among the classes of its least shared member.
    sharing = np.bincount(classes.items, minlength=rows)
    by_sharing = sharing * rows + np.arange(rows)
    shared, pivots = np.divmod(classes.reduce(np.minimum, by_sharing[classes.items]), rows)
    suspects = np.flatnonzero(shared > 1)
    if shared.sum() > limits.CLASS_COMPARISONS:
        raise too_many_classes()
    is_pivot = np.zeros(rows, bool)
    is_pivot[pivots[suspects]] = True
    at = np.flatnonzero(is_pivot[classes.items])
    around = Sets(sharing * is_pivot, gather(classes.items[at], classes.owners()[at])[1].items)
    # Each row sets one of 64 bits, so a class with a bit that another lacks cannot lie inside it.
    signatures = np.uint64(1) << (scramble(np.arange(rows)) >> np.uint64(58))
    signatures = classes.reduce(np.bitwise_or, signatures[classes.items])
    holds, keep = classes.membership(), np.ones(len(classes), bool)
    for batch in batches(shared[suspects], _PAIRS_AT_ONCE):
        others = around.take(pivots[suspects[batch]])
        inner, outer = np.repeat(suspects[batch], others.sizes), others.items
        likely = np.flatnonzero(signatures[inner] & ~signatures[outer] == 0)
        likely = likely[classes.sizes[inner[likely]] < classes.sizes[outer[likely]]]
        keep[_contained(classes, inner[likely], outer[likely], holds)] = False
    return classes.select(keep)


def _contained(classes: Sets, inner: Array, outer: Array, holds: Callable[[Array, Array], Array]) -> Array:
    """The inner classes that lie inside their outer one. One is enough, so first choices go first."""
    first = is_new(inner)
    found = inner[first][_true_of_all(classes, inner[first], outer[first], holds)]
    rest = ~first & ~np.isin(inner, found)
    return np.concatenate([found, inner[rest][_true_of_all(classes, inner[rest], outer[rest], holds)]])


def _true_of_all(classes: Sets, which: Array, claims: Array, test: Callable[[Array, Array], Array]) -> Array:
    """Whether `test(claim, member)` holds for all members of each class. Most claims fail at once."""
    holds = np.ones(len(which), bool)
    live, done, step = np.arange(len(which)), 0, 2
    while len(live):
        sizes = np.minimum(classes.sizes[which[live]] - done, step)
        members = classes.items[ranges(classes.starts[which[live]] + done, sizes)]
        tested = np.repeat(live, sizes)
        holds[tested[~test(claims[tested], members)]] = False
        done, step = done + step, step * 3
        live = live[holds[live] & (classes.sizes[which[live]] > done)]
    return holds


def described(members: Sets, attributes: Sequence[Attribute], threads: int = 1) -> Classes:
    """Some sets of rows, with the values that the members of each share."""
    parts = [members.take(np.arange(b.start, b.stop)) for b in batches(members.sizes, _PAIRS_AT_ONCE)]
    return Classes(members, in_parallel(lambda attribute: _description(parts, attribute), attributes, threads))


def _description(parts: Sequence[Sets], attribute: Attribute) -> Attribute:
    cells = attribute.cells
    by_size = np.argsort(np.where(cells.sizes > 0, cells.sizes, np.iinfo(np.int64).max))
    size_rank = groups(by_size)[1].astype(np.int32)[attribute.codes]
    holds = cells.membership()

    def shares(values: Array, rows: Array) -> Array:
        return holds(attribute.codes[rows], values) | (cells.sizes[attribute.codes[rows]] == 0)

    # What members share lies within their smallest cell, and is all of it if that is one value.
    codes, narrowed, known = [], [], len(cells)
    for classes in parts:
        smallest = by_size[classes.reduce(np.minimum, size_rank[classes.items])]
        doubtful = np.flatnonzero((cells.sizes[smallest] > 1) & (classes.sizes > 1))
        values = cells.take(smallest[doubtful])
        narrowed.append(values.keep_items(_true_of_all(classes, doubtful[values.owners()], values.items, shares)))
        smallest[doubtful] = known + np.arange(len(doubtful))
        known += len(doubtful)
        codes.append(smallest)
    return Attribute(Sets.concatenate([cells, *narrowed]), joined(codes)).compacted()
