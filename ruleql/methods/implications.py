"""Statistical implicative analysis: every pair of variables, and the two trees."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ruleql.methods.distributions import counterexample_tails
from ruleql.methods.measures import comparable, entropic, implication_index, implifiance, ratio
from ruleql.methods.pairs import Pairs
from ruleql.methods.sets import Array
from ruleql.methods.significant import falling_ranks, significant_levels

_LEAST_SIMILARITY = 1e-12


class Merge(NamedTuple):
    """One level of a tree: the variables of its two sides, and their similarity or cohesion."""

    first: list[int]
    second: list[int]
    value: float

    @property
    def members(self) -> list[int]:
        return self.first + self.second


class Tree(NamedTuple):
    """A similarity or cohesion tree, as its merges from the first to the last."""

    merges: list[Merge]
    significant: Array
    """(merges,): whether each level is significant."""


class Analysis:
    """The `measures` of some pairs, by their names in the results, and the trees that follow from them."""

    def __init__(self, pairs: Pairs, law: str) -> None:
        from scipy.special import log_ndtr, ndtr

        self.pairs = pairs
        counts, index = pairs.counts, implication_index(pairs.counts)
        phi, self._log_tail = counterexample_tails(law, counts.counterexamples, counts.expected, counts.n)
        # The other laws are of whole counter-examples, so graded variables always follow the normal one.
        graded = pairs.is_graded
        index[graded] = pairs.take(graded).graded_index()
        phi[graded], self._log_tail[graded] = ndtr(-index[graded]), log_ndtr(index[graded])
        of_a, of_b = pairs.squares
        spread = np.sqrt(ratio(of_a.weight * of_b.weight, counts.n, 0))
        excess = ratio(counts.n_ab - ratio(counts.n_a * counts.n_b, counts.n, 0), spread, 0)

        # Strong pairs all round to 1, so the trees work on a value's shortfall: log(−log value).
        with np.errstate(divide="ignore"):
            self._similar = np.where(excess > 8, log_ndtr(-excess), np.log(-log_ndtr(excess)))
        self._cohesive = _cohesion_shortfall(self._log_tail)
        self.measures = {
            "implication_index": index,
            "intensity": phi,
            "entropic": entropic(counts, phi),
            "implifiance": implifiance(counts, phi),
            "similarity": _value(self._similar),
            "cohesion": _value(self._cohesive),
        }

    def _matrix(self, of_pairs: Array) -> Array:
        """For every two variables; infinite where they are not compared."""
        matrix = np.full((len(self.pairs.columns.value),) * 2, np.inf)
        matrix[self.pairs.a, self.pairs.b] = of_pairs
        return matrix

    @property
    def log_tails(self) -> Array:
        """log(1 − intensity), for every two variables."""
        return self._matrix(self._log_tail)

    @cached_property
    def trees(self) -> dict[str, Tree]:
        columns = self.pairs.columns
        rarity = falling_ranks(self.pairs.sums.weight[np.ix_(columns.value, columns.answered)])

        def tree(merging: Iterator[Merge], shortfall: Array) -> Tree:
            merges = list(merging)
            sides = ((merge.first, merge.second) for merge in merges)
            return Tree(merges, significant_levels(sides, self._matrix(shortfall), rarity))

        return {
            "similarity": tree(_similarity_tree(self._matrix(self._similar)), self._similar),
            "cohesion": tree(_cohesion_tree(self._matrix(self._cohesive)), self._cohesive),
        }


def _value(shortfall: Array) -> Array:
    return np.exp(-np.exp(shortfall))


def _cohesion_shortfall(log_tail: Array) -> Array:
    """From log(1 − φ). Cohesion is √(1 − H(φ)²), so −log cohesion tends to H²/2."""
    logs = np.minimum(log_tail, np.log(0.5))
    tail = np.maximum(np.exp(logs), 1e-300)
    log_entropy = np.minimum(logs + np.log((-logs - (1 - tail) * np.log1p(-tail) / tail) / np.log(2)), 0)
    with np.errstate(divide="ignore"):
        exact = np.log(-np.log1p(-np.exp(2 * log_entropy)) / 2)
    shortfall = np.where(log_entropy < -20, 2 * log_entropy - np.log(2), exact)
    return np.where(log_tail < np.log(0.5), shortfall, np.inf)


class _Scores:
    """Scores of ordered pairs of groups, with each row's lowest kept at hand."""

    def __init__(self, scores: Array) -> None:
        self.scores = comparable(scores)
        self.lowest = self.scores.min(axis=1, initial=np.inf)

    def best(self) -> tuple[int, int, float]:
        first = int(self.lowest.argmin())
        return first, int(self.scores[first].argmin()), float(self.lowest[first])

    def merge(self, kept: int, gone: int, row: Array, column: Array) -> None:
        stale = np.isfinite(self.lowest) & (self.scores[:, [kept, gone]].min(axis=1) == self.lowest)
        stale[[kept, gone]] = True
        self.scores[kept], self.scores[:, kept] = comparable(row), comparable(column)
        self.scores[gone] = self.scores[:, gone] = self.scores[kept, kept] = np.inf
        self.lowest = np.minimum(self.lowest, self.scores[:, kept])
        self.lowest[stale] = self.scores[stale].min(axis=1)


def _similarity_tree(closest: Array) -> Iterator[Merge]:
    members = [[variable] for variable in range(len(closest))]
    log_sizes, pairs = np.zeros(len(closest)), _Scores(closest)
    for _ in members[1:]:
        kept, gone, score = pairs.best()
        if (value := float(_value(np.array(score)))) <= _LEAST_SIMILARITY:
            return
        yield Merge(members[kept], members[gone], value)
        members[kept] = members[kept] + members[gone]
        closest[kept] = closest[:, kept] = np.minimum(closest[kept], closest[gone])
        closest[gone] = closest[:, gone] = np.inf
        log_sizes[kept] = np.log(len(members[kept]))
        scores = closest[kept] + log_sizes[kept] + log_sizes
        pairs.merge(kept, gone, scores, scores)


def _cohesion_tree(across: Array) -> Iterator[Merge]:
    members = [[variable] for variable in range(len(across))]
    sizes, within, pairs = np.ones(len(across)), np.full(len(across), -np.inf), _Scores(across)
    for _ in members[1:]:
        kept, gone, score = pairs.best()
        if np.isinf(score):
            return
        yield Merge(members[kept], members[gone], float(_value(np.array(score))))
        members[kept] = members[kept] + members[gone]
        within[kept] = np.logaddexp.reduce([within[kept], within[gone], across[kept, gone]])
        sizes[kept] += sizes[gone]
        across[kept] = np.logaddexp(across[kept], across[gone])
        across[:, kept] = np.logaddexp(across[:, kept], across[:, gone])
        across[gone] = across[:, gone] = np.inf
        inside, merged = np.logaddexp(within[kept], within), sizes[kept] + sizes
        row, column = (np.logaddexp(inside, side) for side in (across[kept], across[:, kept]))
        log_pairs = np.log(merged * (merged - 1) / 2)
        pairs.merge(kept, gone, row - log_pairs, column - log_pairs)
