"""Approximations, the core and reducts, without holding the pairs of objects.

A reduct is a minimal set of conditions that hits every difference: the conditions that tell some x
from some y whose decision x must not see. The differences are learnt as they are needed. Hitting
sets of those known are enumerated (Murakami and Uno's MMCS), each is tested on the table, and a
failure yields new differences (as in Birnick and others' HPIValid).
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ruleql import limits
from ruleql.methods import bits
from ruleql.methods.combinations import Combinations
from ruleql.methods.sets import Array, Sets, joined, scramble
from ruleql.methods.tolerance import WINDOW, Attribute, Blocks, tolerant

_SAMPLE = 400
_DIFFERENCES_A_FAILURE = 40


class Reduction(NamedTuple):
    """`core` and `significance` have one entry a condition, and a reduct lists conditions by their places."""

    possible: Sets
    """Each row's possible decisions."""
    core: list[bool]
    significance: list[float]
    """The share of the weight whose decision is no longer certain without it."""
    dependency: float
    """The share of the weight that has one possible decision."""
    reducts: list[list[int]]
    complete: bool
    """False where a limit ended the search. Only the shortest reduct so far is then kept."""


def possible_decisions(attributes: Sequence[Attribute], decisions: Array) -> Sets:
    """For each row, the decisions of the rows that are tolerant with it."""
    pairs, held, length = [], 0, len(decisions)
    for xs, ys in Blocks(attributes, length).witnesses(decisions, np.ones(length, bool)):
        pairs.append((xs, decisions[ys]))
        if (held := held + len(xs)) > 16 * length:
            so_far = _gathered(pairs, length)
            pairs, held = [(so_far.owners(), so_far.items)], 0
    return _gathered(pairs, length)


def _gathered(pairs: Sequence[tuple[Array, Array]], length: int) -> Sets:
    return Sets.from_pairs(joined(xs for xs, _ in pairs), joined(seen for _, seen in pairs), length)


def reduce(attributes: Sequence[Attribute], decisions: Array, weights: Array) -> Reduction:
    """`decisions` and `weights` have one entry a row."""
    is_plain = all(attribute.single_values() is not None for attribute in attributes)
    combinations = None if is_plain else Combinations.if_small(attributes, decisions)
    table = _CombinedTable(attributes, decisions, combinations) if combinations else _HashedTable(attributes, decisions)
    certain = table.possible.sizes == 1
    everything = range(len(attributes))
    core, significance = [], []
    for condition in everything:
        lost, is_needed = table.without(condition, certain)
        core.append(is_needed)
        significance.append(float(weights[lost].sum() / weights.sum()))
    table.steps = 0
    reducts, complete = [], True
    for reduct in _Enumeration(table, [c for c in everything if core[c]]).reducts():
        reducts.append(reduct)
        if len(reducts) > limits.REDUCTS or table.steps > max(limits.REDUCT_STEPS, 2_000 * len(decisions)):
            reducts, complete = [min(reducts, key=len)], False
            break
    reducts.sort(key=lambda reduct: (len(reduct), reduct))
    dependency = float(weights[certain].sum() / weights.sum())
    return Reduction(table.possible, core, significance, dependency, reducts, complete)


class _Table(ABC):
    """Tests sets of conditions against the rows."""

    def __init__(self, attributes: Sequence[Attribute], decisions: Array, possible: Sets) -> None:
        self.attributes, self.decisions, self.possible = attributes, decisions, possible
        self.steps = 0
        """A measure of the work done, the same on every machine."""
        self._values = [attribute.single_values() for attribute in attributes]

    @abstractmethod
    def without(self, condition: int, certain: Array) -> tuple[Array, bool]:
        """Which certain rows the other conditions would confuse, and whether they would confuse any row."""

    @abstractmethod
    def confused(self, conditions: Sequence[int]) -> tuple[Array, Array] | None:
        """Some pairs (x, y) that the conditions confuse, where x must not see y's decision."""

    def _all_but(self, condition: int) -> list[int]:
        return [other for other in range(len(self.attributes)) if other != condition]

    def differences(self, conditions: Sequence[int]) -> Array | None:
        """Some differences that the conditions miss, one a row; None if they miss none."""
        if len(conditions) == len(self.attributes) or not (found := self.confused(conditions)):
            return None
        xs, ys = (rows[:_SAMPLE] for rows in found)
        differing = [
            ~tolerant(attribute, xs, ys) if values is None else values[xs] != values[ys]
            for attribute, values in zip(self.attributes, self._values, strict=True)
        ]
        apart = np.column_stack(differing)
        return apart[np.argsort(apart.sum(axis=1), kind="stable")[:_DIFFERENCES_A_FAILURE]]


class _CombinedTable(_Table):
    """Looks up what each row sees, as bits."""

    def __init__(self, attributes: Sequence[Attribute], decisions: Array, combinations: Combinations) -> None:
        self._seen_with = partial(combinations.seen_by_rows, combinations.decisions_seen(decisions))
        self._may_see = self._seen_with(range(len(attributes)))
        is_possible = bits.unpack(self._may_see[:, None].astype(np.uint64), int(decisions.max()) + 1)
        possible = Sets.from_pairs(*np.divmod(np.flatnonzero(is_possible), is_possible.shape[1]), len(decisions))
        super().__init__(attributes, decisions, possible)

    def without(self, condition: int, certain: Array) -> tuple[Array, bool]:
        is_confused = self._seen_with(self._all_but(condition)) != self._may_see
        return is_confused & certain, bool(is_confused.any())

    def confused(self, conditions: Sequence[int]) -> tuple[Array, Array] | None:
        self.steps += 10 * len(self.decisions) + 5_000
        unwanted = self._seen_with(conditions) & ~self._may_see
        if not unwanted[x := int(unwanted.argmax())]:
            return None
        ys = np.flatnonzero(np.uint64(unwanted[x]) >> self.decisions.astype(np.uint64) & np.uint64(1))
        for condition in conditions:
            ys = ys[tolerant(self.attributes[condition], np.full(len(ys), x), ys)]
        return np.full(len(ys), x), ys


class _HashedTable(_Table):
    """Compares only the rows that agree on the single-valued conditions."""

    def __init__(self, attributes: Sequence[Attribute], decisions: Array) -> None:
        super().__init__(attributes, decisions, possible_decisions(attributes, decisions))
        self._everyone = np.ones(len(decisions), bool)
        self._may_see = self.possible.membership()
        self._regions = self.possible.distinct()[0].astype(np.uint64)
        self._region_bits = np.uint64(int(self._regions.max(initial=0)).bit_length())
        self._hashes = {
            condition: scramble(values, condition) << self._region_bits
            for condition, values in enumerate(self._values)
            if values is not None
        }
        self._whole_key = self.key(range(len(attributes)))

    def without(self, condition: int, certain: Array) -> tuple[Array, bool]:
        rest, key = self._all_but(condition), self._whole_key - self.key([condition])
        lost = np.zeros(len(self.decisions), bool)
        for confused, _ in self.conflicts(rest, self.suspects(key), certain):
            lost[confused] = True
        return lost, bool(lost.any()) or (not certain.all() and self.confused(rest, key) is not None)

    def key(self, conditions: Sequence[int]) -> Array:
        """A hash of each row's block. A collision only makes more rows suspect."""
        key = np.zeros(len(self.decisions), np.uint64)
        for condition in conditions:
            if condition in self._hashes:
                key += self._hashes[condition]
        return key

    def suspects(self, key: Array, most_blocks: int | None = None) -> Array:
        """The rows of blocks whose members differ in their possible decisions. No other can conflict."""
        ordered = key | self._regions
        ordered.sort()
        self.steps += len(key) + 5_000
        steps = (ordered[1:] ^ ordered[:-1]) - np.uint64(1)
        mixed = np.flatnonzero(steps < (np.uint64(1) << self._region_bits) - np.uint64(1))
        if not len(mixed):
            return mixed
        blocks = ordered[mixed[:most_blocks]] >> self._region_bits << self._region_bits
        # A small table of hash bits lets most rows be passed over without a search.
        seen = np.zeros(1 << 16, bool)
        seen[blocks >> np.uint64(48)] = True
        near = np.flatnonzero(seen[(key >> np.uint64(48)).astype(np.intp)])
        return near[blocks[np.minimum(np.searchsorted(blocks, key[near]), len(blocks) - 1)] == key[near]]

    def conflicts(self, conditions: Sequence[int], rows: Array, asking: Array) -> Iterator[tuple[Array, Array]]:
        """Pairs (x, y) of these rows that the conditions confuse, where x is asking and must not see y's decision."""
        if not asking[rows].any():
            return
        blocks = Blocks([self.attributes[condition].take(rows) for condition in conditions], len(rows))
        self.steps += (30 * len(rows) + 30_000) * len(blocks.varying) + 50_000
        windows = len(blocks.members.items) // WINDOW + 1
        for xs, ys in blocks.witnesses(self.decisions[rows], asking[rows]):
            self.steps += int(blocks.steps) // (8 * windows)
            if (wrong := ~self._may_see(rows[xs], self.decisions[rows[ys]])).any():
                yield rows[xs[wrong]], rows[ys[wrong]]

    def confused(self, conditions: Sequence[int], key: Array | None = None) -> tuple[Array, Array] | None:
        key = self.key(conditions) if key is None else key
        if not len(rows := self.suspects(key, _DIFFERENCES_A_FAILURE)):
            return None
        found = next(self.conflicts(conditions, rows[:_SAMPLE], self._everyone), None)
        return found or next(self.conflicts(conditions, self.suspects(key), self._everyone), None)


class _Enumeration:
    """Sets of differences are Python integers, one bit a difference."""

    def __init__(self, table: _Table, core: Sequence[int]) -> None:
        self.table = table
        self.core = list(core)
        self.hits = [0] * len(table.attributes)
        self.known = 0

    def reducts(self) -> Iterator[list[int]]:
        # Explicit frames, because a reduct may be longer than Python lets a recursion be deep.
        stack: list[tuple[list[int], list[int]]] = [
            ([], [condition for condition in range(len(self.hits)) if condition not in self.core])
        ]
        while stack:
            chosen, candidates = stack.pop()
            self.table.steps += 1_000
            missed = self._missed_if_minimal(chosen)
            if missed == 0:
                found = self.table.differences([*self.core, *chosen])
                if found is None:
                    yield sorted([*self.core, *chosen])
                    continue
                missed = self._learn(found)
            if missed is None:
                continue
            branches = self._branches(missed, candidates)
            rest = [condition for condition in candidates if condition not in branches]
            stack.extend(([*chosen, branches[at]], rest + branches[:at]) for at in reversed(range(len(branches))))

    def _missed_if_minimal(self, chosen: Sequence[int]) -> int | None:
        once = twice = 0
        for condition in chosen:
            twice |= once & self.hits[condition]
            once |= self.hits[condition]
        alone = once ^ twice
        return self.known ^ once if all(self.hits[condition] & alone for condition in chosen) else None

    def _learn(self, differences: Array) -> int:
        shift = self.known.bit_length()
        for condition, column in enumerate(np.packbits(differences.T, axis=1, bitorder="little")):
            self.hits[condition] |= int.from_bytes(column.tobytes(), "little") << shift
        learnt = ((1 << len(differences)) - 1) << shift
        self.known |= learnt
        return learnt

    def _branches(self, missed: int, candidates: Sequence[int]) -> list[int]:
        """The candidates in one missed difference that has few, the most useful first."""
        narrowest, branches = missed, []
        for condition in candidates:
            if without := narrowest ^ (narrowest & self.hits[condition]):
                narrowest = without
            else:
                branches.append(condition)
        return sorted(branches, key=lambda condition: -(missed & self.hits[condition]).bit_count())
