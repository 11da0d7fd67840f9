"""Many small sets of integers in two flat arrays, and the whole-array steps that work on them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import chain, count
from typing import Any, TypeVar

import numpy as np

# numpy's stubs give Any for most arithmetic on arrays, which would need a cast at every return.
Array = np.ndarray[Any, np.dtype[Any]] | Any
T = TypeVar("T")
R = TypeVar("R")


class Sets:
    """Set i is `items[starts[i]:][:sizes[i]]`, in ascending order."""

    def __init__(self, sizes: Array, items: Array) -> None:
        self.sizes = sizes
        self.items = items

    @classmethod
    def of(cls, sets: Sequence[Sequence[int]]) -> "Sets":
        sizes = np.fromiter(map(len, sets), np.int64, len(sets))
        return cls(sizes, np.fromiter(chain.from_iterable(sets), np.int64, sizes.sum()))

    @classmethod
    def singletons(cls, items: Array) -> "Sets":
        return cls(np.ones(len(items), np.int64), items)

    @classmethod
    def from_pairs(cls, owners: Array, items: Array, length: int) -> "Sets":
        """`length` sets, from (set, item) pairs in any order and with any repeats."""
        rises_in_set = (owners[1:] == owners[:-1]) & (items[1:] > items[:-1])
        if ((owners[1:] > owners[:-1]) | rises_in_set).all():
            return cls(np.bincount(owners, minlength=length), items.astype(np.int64, copy=False))
        owners, items = sort_pairs(owners, items)
        new = is_new(owners) | is_new(items)
        if not new.all():
            owners, items = owners[new], items[new]
        return cls(np.bincount(owners, minlength=length), items)

    @classmethod
    def concatenate(cls, parts: Sequence["Sets"]) -> "Sets":
        return cls(joined(part.sizes for part in parts), joined(part.items for part in parts))

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, index: int) -> Array:
        return self.items[self.starts[index] : self.starts[index] + self.sizes[index]]

    @cached_property
    def starts(self) -> Array:
        return np.cumsum(self.sizes) - self.sizes

    def owners(self) -> Array:
        """For each item, the set that it is in."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def lists(self) -> list[list[int]]:
        items = self.items.tolist()
        return [items[a:b] for a, b in zip(self.starts.tolist(), np.cumsum(self.sizes).tolist(), strict=True)]

    def take(self, indices: Array) -> "Sets":
        """The sets at these places, in that order."""
        sizes = self.sizes[indices]
        return Sets(sizes, self.items[ranges(self.starts[indices], sizes)])

    def select(self, wanted: Array) -> "Sets":
        """The sets that a mask marks."""
        return Sets(self.sizes[wanted], self.items[np.repeat(wanted, self.sizes)])

    def keep_items(self, wanted: Array) -> "Sets":
        """Every set, with only the items that a mask over all `items` marks."""
        return Sets(np.bincount(self.owners()[wanted], minlength=len(self)), self.items[wanted])

    def reduce(self, operation: np.ufunc, values: Array) -> Array:
        """One result for each set from one value for each item. No set may be empty."""
        return operation.reduceat(values, self.starts) if len(self) else values[:0]

    def has_any(self, wanted: Array) -> Array:
        """For each set, whether it holds an item that the mask marks."""
        return np.bincount(self.owners()[wanted[self.items]], minlength=len(self)) > 0

    def membership(self) -> Callable[[Array, Array], Array]:
        """A test of whether each of some sets holds each of some items."""
        # A numpy integer, so that products with narrow answer numbers are widened.
        width = np.int64(self.items.max(initial=0)) + 2
        keys = self.owners() * width + self.items
        if len(self) * width <= 1 << 22:
            table = np.zeros(len(self) * width, bool)
            table[keys] = True
            return lambda owners, items: table[owners * width + np.minimum(items, width - 1)]
        return lambda owners, items: find(keys, owners * width + np.minimum(items, width - 1)) >= 0

    def distinct(self) -> tuple[Array, Array]:
        """For each set the number of its kind, and for each kind the first set of it."""
        for seed in count():
            sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(scramble(self.items, seed))])
            kinds, first = groups(sums[self.starts + self.sizes] - sums[self.starts])
            repeats = np.flatnonzero(first[kinds] != np.arange(len(self)))
            these, originals = self.take(repeats), self.take(first[kinds[repeats]])
            if np.array_equal(these.sizes, originals.sizes) and np.array_equal(these.items, originals.items):
                break
        return kinds, first


def joined(parts: Iterable[Array]) -> Array:
    """Concatenated; of no parts, an empty array of integers."""
    return np.concatenate(list(parts) or [np.zeros(0, np.int64)])


def ranges(starts: Array, sizes: Array) -> Array:
    """The concatenation of `arange(start, start + size)`."""
    ends = np.cumsum(sizes)
    positions = np.repeat(starts - ends + sizes, sizes)
    positions += np.arange(len(positions))
    return positions


def is_new(ordered: Array) -> Array:
    """True where an entry differs from the one before."""
    new = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=new[1:])
    return new


def sort_pairs(major: Array, minor: Array) -> tuple[Array, Array]:
    """Pairs of non-negative integers, sorted by the first and then the second."""
    shift = int(minor.max(initial=0)).bit_length()
    width = int(major.max(initial=0)).bit_length() + shift
    if width > 63:
        order = np.lexsort((minor, major))
        return major[order], minor[order]
    # Sorting one packed number is several times faster than any indirect sort, and the narrower the faster.
    packed = np.left_shift(major, shift, dtype=np.int32 if width < 32 else np.int64)
    packed |= minor
    packed.sort()
    return np.right_shift(packed, shift, dtype=np.int64), np.bitwise_and(packed, (1 << shift) - 1, dtype=np.int64)


def gather(keys: Array, items: Array) -> tuple[Array, Sets]:
    """The distinct keys, and for each the items that came with it."""
    keys, items = sort_pairs(keys, items)
    starts = np.flatnonzero(is_new(keys))
    return keys[starts], Sets(np.diff(starts, append=len(keys)), items)


def find(ordered: Array, wanted: Array) -> Array:
    """Each wanted entry's position in an ascending array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    at = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return np.where(ordered[at] == wanted, at, -1)


def groups(keys: Array) -> tuple[Array, Array]:
    """For each key the rank of its value, and for each value the first position that has it."""
    order = np.argsort(keys)
    new = is_new(keys[order])
    ranks = np.empty(len(keys), np.int64)
    ranks[order] = np.cumsum(new) - 1
    return ranks, np.minimum.reduceat(order, np.flatnonzero(new)) if len(keys) else order


def row_groups(columns: Iterable[Array], length: int) -> tuple[Array, Array]:
    """`groups` for rows of non-negative integers, ranked by their columns in turn."""
    key, span = np.zeros(length, np.int64), 1
    for column in columns:
        radix = int(column.max(initial=0)) + 1
        if span * radix >= 1 << 62:
            key, first = groups(key)
            span = len(first)
            if span == length:
                return key, first
        key = key * radix + column
        span *= radix
    return groups(key)


def scramble(numbers: Array, seed: int = 0) -> Array:
    """SplitMix64: 64 well-mixed bits for each number."""
    top = int(numbers.max(initial=0)) + 1
    if 2 * top < len(numbers):
        return scramble(np.arange(top), seed)[numbers]
    bits = (numbers.astype(np.uint64) + np.uint64((seed << 32) + 1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def batches(costs: Array, budget: float) -> Iterator[slice]:
    """Consecutive runs whose costs add up to about the budget."""
    cuts = np.flatnonzero(is_new((np.cumsum(costs) - costs) // max(int(budget), 1))).tolist()
    return map(slice, cuts, [*cuts[1:], len(costs)])


def in_parallel(work: Callable[[T], R], tasks: Sequence[T], threads: int) -> list[R]:
    """For work that releases the interpreter's lock, as numpy does on large arrays."""
    if threads < 2 or len(tasks) < 2:
        return [work(task) for task in tasks]
    pool = ThreadPoolExecutor(threads)
    try:
        return list(pool.map(work, tasks))
    finally:
        pool.shutdown(cancel_futures=True)
