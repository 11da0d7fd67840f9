"""Premises of plain conditions, one length at a time.

A premise is extended only while some refinement of it could still enter the result. All that a
rule is compared with covers more objects than it does, and so was kept whenever the rule matters.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from ruleql import limits
from ruleql.diagnostics import LimitError, limit_error
from ruleql.methods.counting import Counter, Extensions
from ruleql.methods.kernels import testing
from ruleql.methods.mass import Mass
from ruleql.methods.measures import Counts, implication_index, is_confident
from ruleql.methods.search.pool import SLACK, Pool
from ruleql.methods.search.terms import Found, Search, joined_fields
from ruleql.methods.sets import Array, batches, find, ranges

_WEIGHTED_COST = 20
_FIRST_TRIED = 2_000


class Level(NamedTuple):
    """Premises of one length, in lexicographic order."""

    parents: Array
    """Each one's place in the level before, without its last condition."""
    lasts: Array
    """(premises,): each one's last condition, by its place among the plain ones."""
    counts: Array
    """(premises, strata, parts)"""

    def take(self, indices: Array) -> "Level":
        return Level(*(field.take(indices, axis=0) for field in self))


def too_large(premises: float, length: int, has_numbers: bool = False) -> LimitError:
    smaller = "lower `cuts`" if has_numbers else "raise `min support`, lower `best`"
    return limit_error(
        f"the search is too large: it would count more than {premises:,.0f} premises of up to {length} conditions",
        f"set `max conditions {max(length - 1, 1)}`, {smaller}, or name fewer conditions",
    )


class Levels:
    """The premises that a search has kept, as a tree of prefixes."""

    def __init__(self, search: Search, counter: Counter, pool: Pool) -> None:
        self.search, self.counter, self.pool = search, counter, pool
        self.stored: list[Level] = []
        """Of each length so far, the premises that are worth extending."""
        self._keys: list[Array] = []
        self._wanted, self._other_shares = len(search.totals), search.other_shares
        self._lasts = np.arange(len(search.conditions.plain))
        self._starts, self._sizes = np.zeros(1, np.int64), np.array([len(self._lasts)])

    def count_next(self) -> None:
        """Counts the next length, and offers its rules to the pool."""
        search, length = self.search, len(self.stored) + 1
        starts, sizes, lasts = self._starts, self._sizes, self._lasts
        extended = np.flatnonzero(sizes)
        nothing = np.zeros(0, np.int64)
        kept, coming, held = [], 0, 0
        for batch in batches(sizes[extended], search.batch * 3 // (3 + self._wanted)):
            parents = extended[batch]
            floor = (max(search.min_support, 1), float(self._needed()[0])) if self._wanted == 1 else (0, 0)
            extensions = Extensions(self.premises(length - 1, parents), starts[parents], sizes[parents], lasts, floor)
            counts = self.counter.count(extensions).parts
            promising = np.flatnonzero(self._promising(counts).any(axis=1))
            level = Level(np.repeat(parents, sizes[parents]), lasts[ranges(starts[parents], sizes[parents])], counts)
            level = level.take(promising)
            self._consider(level)
            if length < search.max_conditions:
                kept.append(level.take(self.extensible(level)))
                coming += int(self._extensions(kept[-1])[1].sum())
                held += 2 * sum(field.nbytes for field in kept[-1])
                self._refuse_if_too_large(length + 1, coming, held)
        level = Level(*joined_fields(kept)) if kept else Level(nothing, nothing, np.zeros((0, self._wanted, 1)))
        level = level.take(self.extensible(level))
        self.stored.append(level)
        self._keys.append(self._key(level.parents, level.lasts))
        self._lasts, (self._starts, self._sizes) = level.lasts, self._extensions(level)

    def _refuse_if_too_large(self, length: int, premises: int, held: int) -> None:
        words = self.search.rows // 64 * (_WEIGHTED_COST if self.search.everyone.is_weighted else 1)
        if premises > min(limits.SEARCH_PREMISES, limits.SEARCH_STEPS // max(words, 1)) or held > limits.SEARCH_BYTES:
            raise too_large(premises, length)

    def _key(self, parents: Array, lasts: Array) -> Array:
        return parents * len(self.search.conditions.plain) + lasts

    def premises(self, length: int, nodes: Array) -> Array:
        """The plain conditions of some stored premises."""
        conditions = np.empty((len(nodes), length), np.int64)
        for position in reversed(range(length)):
            conditions[:, position] = self.stored[position].lasts[nodes]
            nodes = self.stored[position].parents[nodes]
        return conditions

    def nodes(self, premises: Array) -> Array:
        """Where each of some premises of one length is stored, or -1."""
        nodes = np.zeros(len(premises), np.int64)
        for keys, column in zip(self._keys, premises.T, strict=False):
            nodes = find(keys, self._key(nodes, column))
        return nodes

    def _extensions(self, level: Level) -> tuple[Array, Array]:
        """For each premise, the run of later siblings whose last condition may be added to it."""
        keys = self._key(level.parents, level.lasts)
        starts = np.searchsorted(keys, self._key(level.parents, self.search.conditions.successors[level.lasts]))
        return starts, np.searchsorted(level.parents, level.parents, side="right") - starts

    def _needed(self) -> Array:
        """For each conclusion, the weight that a rule needs to reach the threshold even without a counter-example."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(self._other_shares > 0, self.pool.threshold**2 / self._other_shares * SLACK**3, np.inf)

    def _promising(self, counts: Array) -> Array:
        """For each premise and conclusion, whether the rule or a refinement could enter the result."""
        both = Mass(counts[:, : self._wanted])
        return (both.people >= max(self.search.min_support, 1)) & (both.weight >= self._needed())

    def extensible(self, level: Level) -> Array:
        """The places of the premises that are still worth extending."""
        # Nothing can gain on a rule that has no counter-example.
        people = Mass(level.counts).people
        improvable = people[:, : self._wanted] < people.sum(axis=1, keepdims=True)
        return np.flatnonzero((self._promising(level.counts) & improvable).any(axis=1))

    def _consider(self, level: Level) -> None:
        """Offers the pool those of the level's rules that qualify, are not redundant, and are among the best."""
        search, pool = self.search, self.pool
        n_a = Mass(np.einsum("psm->pm", level.counts)).weight[:, None]
        n_ab = Mass(level.counts).weight[:, : self._wanted]
        expected = n_a * self._other_shares
        nodes, strata = np.nonzero(
            (n_a - n_ab - expected <= pool.threshold * SLACK * np.sqrt(expected))
            & is_confident(n_ab, n_a, search.min_confidence)
            & self._promising(level.counts)
        )
        masses = _pairs(level.counts.take(nodes, axis=0), strata)
        tested = self._significant(masses, strata, len(self.stored) + 1)
        nodes, strata, masses = nodes[tested], strata[tested], masses[tested]
        scores = scores_of(search, masses, strata)
        order = np.flatnonzero(scores < 0)
        order = order[np.argsort(scores[order])]
        start, step = 0, max(_FIRST_TRIED, pool.best)
        while start < len(order) and scores[order[start]] <= pool.threshold * SLACK:
            part = order[start : start + step]
            prefixes = self.premises(len(self.stored), level.parents[nodes[part]])
            premises = np.column_stack([prefixes, level.lasts[nodes[part]]])
            rules = self._not_redundant(Found(premises, strata[part], masses[part], scores[part]))
            numbered = search.conditions.plain[rules.premises]
            pool.add(rules._replace(premises=numbered, conclusions=search.conclusions[rules.conclusions]))
            start, step = start + step, step * 4

    def _significant(self, masses: Array, strata: Array, length: int) -> Array | slice:
        if (level := float(self.search.levels[length])) >= 1:
            return slice(None)
        passes = np.empty(len(masses), bool)
        testing.significant(masses, self.search.among[strata], float(self.search.independence), level, passes)
        return np.flatnonzero(passes)

    def _not_redundant(self, rules: Found) -> Found:
        length, people = rules.premises.shape[1], float(self.search.everyone.people)
        subsets = (list(kept) for size in range(length - 1, 0, -1) for kept in combinations(range(length), size))
        for kept in subsets:
            nodes = self.nodes(rules.premises[:, kept])
            # A shorter premise that was dropped could have no refinement worth keeping.
            rules, nodes = rules.take(np.flatnonzero(nodes >= 0)), nodes[nodes >= 0]
            if not len(nodes):
                break
            wider = _pairs(self.stored[len(kept) - 1].counts[nodes], rules.conclusions)
            passes = np.empty(len(nodes), bool)
            testing.gain(rules.masses, wider, self._other_shares[rules.conclusions], self.search.terms, people, passes)
            rules = rules.take(np.flatnonzero(passes))
        return rules


def _pairs(counts: Array, strata: Array) -> Array:
    """(rules, 2, parts): the mass of each premise, and that of its part in one stratum."""
    return np.stack([np.einsum("psm->pm", counts), counts[np.arange(len(counts)), strata]], axis=1)


def scores_of(search: Search, masses: Array, strata: Array) -> Array:
    """The implication index of rules with (rules, 2, parts) masses, each concluding its stratum."""
    premise, both = Mass(masses[:, 0]), Mass(masses[:, 1])
    return implication_index(Counts.of(search.everyone, premise, search.totals[strata], both))
