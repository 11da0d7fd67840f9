"""The best non-redundant short rules, exactly, one premise length at a time.

A premise is extended only while some refinement of it could still enter the result. All that a
rule is compared with covers more objects than it does, and so was kept whenever the rule matters.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

import numpy as np

from ruleql import limits
from ruleql.diagnostics import limit_error
from ruleql.methods.counting import Extensions
from ruleql.methods.evidence import SIGNIFICANCE, Evidence
from ruleql.methods.mass import Mass
from ruleql.methods.measures import Counts, comparable, implication_index, is_confident
from ruleql.methods.sets import Array, batches, find, ranges

_SLACK = 1 - 1e-9


class Search(NamedTuple):
    successors: Array
    """For each condition, the first later one that may share a premise with it."""
    totals: Mass
    """The mass of each stratum: the wanted decisions, then perhaps all others together."""
    wanted: int
    on_offer: int
    max_conditions: int
    min_support: float
    min_confidence: float
    best: int
    independence: float
    words: int
    """What counting one premise costs."""
    batch: int = 300_000


class Found(NamedTuple):
    premises: Array
    """Conditions in ascending order, padded with -1."""
    conclusions: Array
    premise_mass: Mass
    rule_mass: Mass
    scores: Array

    def take(self, indices: Array) -> "Found":
        return Found(*_taken(self, indices))


class _Level(NamedTuple):
    """Premises of one length, in lexicographic order."""

    parents: Array
    lasts: Array
    counts: Mass

    def take(self, indices: Array) -> "_Level":
        return _Level(*_taken(self, indices))


def possible_premises(features: Iterable[tuple[int, int]], longest: int) -> list[float]:
    """How many premises there are of each length. A feature is given by its number of conditions
    that must stand alone, and its number of those that may stand together."""
    total = np.ones(1)
    for alone, together in features:
        ways = [float(min(comb(together, size), 10**300)) for size in range(min(max(together, 1), longest) + 1)]
        ways[1] += alone
        with np.errstate(over="ignore"):
            total = np.minimum(np.convolve(total, ways)[: longest + 1], 1e300)
    return [*total.tolist(), *[0.0] * (longest + 1 - len(total))]


def best_rules(search: Search, count: Callable[[Extensions], Mass]) -> Found:
    """The best rules, and any that tie with the last of them."""
    return _Searcher(search, count).run()


def _taken(fields: Iterable[Any], indices: Array) -> list[Any]:
    return [field[indices] for field in fields]


def _joined(fields: Sequence[Any]) -> Any:
    return Mass.concatenate(fields) if isinstance(fields[0], Mass) else np.concatenate(fields)


def _over_strata(counts: Mass) -> Mass:
    return Mass(np.einsum("psm->pm", counts.parts))


class _Searcher:
    def __init__(self, search: Search, count: Callable[[Extensions], Mass]) -> None:
        self.search = search
        self.count = count
        self.everyone = search.totals.sum()
        n, n_b = self.everyone.weight, search.totals.weight[: search.wanted]
        self.other_shares = (n - n_b) / n
        self.levels: list[_Level] = []
        self.keys: list[Array] = []
        self.threshold = 0.0
        nothing = np.zeros(0, np.int64)
        padded = np.zeros((0, search.max_conditions), np.int64)
        self.found = Found(padded, nothing, self.everyone.zeros(0), self.everyone.zeros(0), np.zeros(0))

    def run(self) -> Found:
        search = self.search
        lasts = np.arange(len(search.successors))
        starts, sizes = np.zeros(1, np.int64), np.array([len(lasts)])
        for length in range(1, search.max_conditions + 1):
            extended = np.flatnonzero(sizes)
            kept, coming, held = [], 0, 0
            for batch in batches(sizes[extended], search.batch * 3 // (2 + len(search.totals))):
                parents = extended[batch]
                counts = self.count(Extensions(self._premises(parents), starts[parents], sizes[parents], lasts))
                level = _Level(
                    np.repeat(parents, sizes[parents]), lasts[ranges(starts[parents], sizes[parents])], counts
                )
                level = level.take(np.flatnonzero(self._promising(counts).any(axis=1)))
                self._consider(level)
                if length < search.max_conditions:
                    kept.append(self._extensible(level))
                    coming += int(self._extensions(kept[-1])[1].sum())
                    held += 2 * (2 * kept[-1].lasts.nbytes + kept[-1].counts.parts.nbytes)
                    self._refuse_if_too_large(length + 1, coming, held)
            if not kept:
                break
            level = self._extensible(_Level(*map(_joined, zip(*kept, strict=True))))
            self.levels.append(level)
            self.keys.append(self._key(level.parents, level.lasts))
            lasts, (starts, sizes) = level.lasts, self._extensions(level)
        return self.found

    def _refuse_if_too_large(self, length: int, premises: int, held: int) -> None:
        most = min(limits.SEARCH_PREMISES, limits.SEARCH_STEPS // max(self.search.words, 1))
        if premises > most or held > limits.SEARCH_BYTES:
            raise limit_error(
                f"the search is too large: it would count more than {premises:,} premises of {length} conditions",
                f"set `max conditions {length - 1}`, raise `min support`, lower `best`, or name fewer conditions",
            )

    def _key(self, parents: Array, lasts: Array) -> Array:
        return parents * len(self.search.successors) + lasts

    def _premises(self, nodes: Array) -> Array:
        """The conditions of some premises of the last stored level."""
        conditions = np.empty((len(nodes), len(self.levels)), np.int64)
        for position in reversed(range(len(self.levels))):
            conditions[:, position] = self.levels[position].lasts[nodes]
            nodes = self.levels[position].parents[nodes]
        return conditions

    def _extensions(self, level: _Level) -> tuple[Array, Array]:
        """For each premise, the run of later siblings whose last condition may be added to it."""
        keys = self._key(level.parents, level.lasts)
        starts = np.searchsorted(keys, self._key(level.parents, self.search.successors[level.lasts]))
        return starts, np.searchsorted(level.parents, level.parents, side="right") - starts

    def _promising(self, counts: Mass) -> Array:
        """For each premise and decision, whether the rule or a refinement could enter the result."""
        both = counts[:, : self.search.wanted]
        with np.errstate(divide="ignore", invalid="ignore"):
            needed = np.where(self.other_shares > 0, self.threshold**2 / self.other_shares * _SLACK, np.inf)
        promising: Array = (both.people >= max(self.search.min_support, 1)) & (both.weight >= needed)
        return promising

    def _extensible(self, level: _Level) -> _Level:
        # Nothing can gain on a rule that has no counter-example.
        people = level.counts.people
        improvable = people[:, : self.search.wanted] < people.sum(axis=1, keepdims=True)
        return level.take(np.flatnonzero((self._promising(level.counts) & improvable).any(axis=1)))

    def _counts(self, premises: Mass, rules: Mass, decisions: Array) -> Counts:
        return Counts.of(self.everyone, premises, self.search.totals[decisions], rules)

    def _consider(self, level: _Level) -> None:
        """Takes in those of the level's rules that qualify, are not redundant, and are among the best."""
        premise_mass = _over_strata(level.counts)
        n_a, n_ab = premise_mass.weight[:, None], level.counts.weight[:, : self.search.wanted]
        expected = n_a * self.other_shares
        nodes, decisions = np.nonzero(
            (n_a - n_ab - expected <= self.threshold * _SLACK * np.sqrt(expected))
            & is_confident(n_ab, n_a, self.search.min_confidence)
            & self._promising(level.counts)
        )
        premise_mass, rule_mass = premise_mass[nodes], level.counts[nodes, decisions]
        counts = self._counts(premise_mass, rule_mass, decisions)
        scores = comparable(implication_index(counts))
        order = np.flatnonzero(scores < 0)
        order = order[np.argsort(scores[order])]
        start, step = 0, max(2_000, self.search.best)
        while start < len(order) and scores[order[start]] <= self.threshold:
            part = order[start : start + step]
            premises = np.column_stack([self._premises(level.parents[nodes[part]]), level.lasts[nodes[part]]])
            rules = Found(premises, decisions[part], premise_mass[part], rule_mass[part], scores[part])
            self._keep(self._not_redundant(rules))
            start, step = start + step, step * 4

    def _keep(self, rules: Found) -> None:
        padding = self.search.max_conditions - rules.premises.shape[1]
        rules = rules._replace(premises=np.pad(rules.premises, ((0, 0), (0, padding)), constant_values=-1))
        found = Found(*map(_joined, zip(self.found, rules, strict=True)))
        if len(found.scores) >= self.search.best:
            self.threshold = float(np.partition(found.scores, self.search.best - 1)[self.search.best - 1])
        self.found = found.take(np.flatnonzero(found.scores <= self.threshold))

    def _not_redundant(self, rules: Found) -> Found:
        length = rules.premises.shape[1]
        shorter = [list(kept) for size in range(length - 1, 0, -1) for kept in combinations(range(length), size)]
        # The cheap test of size comes first, so that few rules are left for Fisher's.
        for test in (self._gain_is_large, self._gain_is_real):
            for kept in shorter:
                if not len(rules.scores):
                    return rules
                nodes = np.zeros(len(rules.scores), np.int64)
                for keys, position in zip(self.keys, kept, strict=False):
                    nodes = find(keys, self._key(nodes, rules.premises[:, position]))
                # A shorter premise that was dropped could have no refinement worth keeping.
                rules, counts = (
                    rules.take(np.flatnonzero(nodes >= 0)),
                    self.levels[len(kept) - 1].counts[nodes[nodes >= 0]],
                )
                wider = _over_strata(counts), counts[np.arange(len(counts)), rules.conclusions]
                rules = rules.take(np.flatnonzero(test(rules, *wider)))
        return rules

    def _gain_is_large(self, rules: Found, premises: Mass, both: Mass) -> Array:
        mine = self._counts(rules.premise_mass, rules.rule_mass, rules.conclusions)
        theirs = self._counts(premises, both, rules.conclusions)
        scores = comparable(implication_index(theirs))
        my_errors, their_errors = mine.counterexamples * theirs.n_a, theirs.counterexamples * mine.n_a
        qualifies = (scores < 0) & is_confident(theirs.n_ab, theirs.n_a, self.search.min_confidence)
        large = (rules.scores < scores) | (2 * my_errors <= their_errors) | ~qualifies
        return large & (my_errors < their_errors)

    def _gain_is_real(self, rules: Found, premises: Mass, both: Mass) -> Array:
        evidence = Evidence.of(premises, rules.premise_mass, both, rules.rule_mass, self.search.independence)
        return evidence.is_below(SIGNIFICANCE / self.search.on_offer)
