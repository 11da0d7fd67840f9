"""Statistical implicative analysis: every pair of variables, and the two trees."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ruleql.methods.distributions import counterexample_tails
from ruleql.methods.measures import Counts, comparable, entropic, implication_index, implifiance, ratio
from ruleql.methods.sets import Array, Sets, batches

_LEAST_SIMILARITY = 1e-12


class Merge(NamedTuple):
    members: list[int]
    value: float


class Analysis(NamedTuple):
    a: Array
    b: Array
    counts: Counts
    measures: dict[str, Array]
    similarity_tree: list[Merge]
    cohesion_tree: list[Merge]


def co_occurrences(variables: Sequence[Sets], codes: Sequence[Array], weights: Array, size: int) -> Array:
    """n_ab for every two variables. `variables` gives those of each answer of each feature."""
    together = np.zeros((size, size))
    # Single precision is twice as fast, and exact while it only adds ones.
    dtype: Any = np.float32 if (weights == 1).all() else np.float64
    for rows in batches(np.full(len(weights), size + 1), 1 << 22):
        binary = np.zeros((rows.stop - rows.start, size), dtype)
        for sets, answers in zip(variables, codes, strict=True):
            held = sets.take(answers[rows])
            binary[held.owners(), held.items] = 1
        together += binary.T @ (binary if dtype is np.float32 else binary * weights[rows, None])
    return together


def analyse(together: Array, n: float, related: Array, law: str) -> Analysis:
    """`related` marks the ordered pairs of variables that are compared."""
    from scipy.special import log_ndtr

    a, b = np.nonzero(related)
    sizes, everyone = together.diagonal(), np.full(len(a), n)
    counts = Counts(everyone, sizes[a], sizes[b], together[a, b])
    phi, log_tail = counterexample_tails(law, counts.counterexamples, counts.expected, counts.n)
    expected = ratio(counts.n_a * counts.n_b, counts.n, 0)
    excess = ratio(counts.n_ab - expected, np.sqrt(expected), 0)

    # Strong pairs all round to 1, so the trees work on a value's shortfall: log(−log value).
    with np.errstate(divide="ignore"):
        similar = np.where(excess > 8, log_ndtr(-excess), np.log(-log_ndtr(excess)))
    cohesive = _cohesion_shortfall(log_tail)
    measures = {
        "implication_index": implication_index(counts),
        "intensity": phi,
        "entropic": entropic(counts, phi),
        "implifiance": implifiance(counts, phi),
        "similarity": _value(similar),
        "cohesion": _value(cohesive),
    }
    similarities, cohesions = np.full((2, *related.shape), np.inf)
    similarities[a, b], cohesions[a, b] = similar, cohesive
    return Analysis(a, b, counts, measures, list(_similarity_tree(similarities)), list(_cohesion_tree(cohesions)))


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


class _Pairs:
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
    log_sizes, pairs = np.zeros(len(closest)), _Pairs(closest)
    for _ in members[1:]:
        kept, gone, score = pairs.best()
        if (value := float(_value(np.array(score)))) <= _LEAST_SIMILARITY:
            return
        members[kept] = members[kept] + members[gone]
        yield Merge(members[kept], value)
        closest[kept] = closest[:, kept] = np.minimum(closest[kept], closest[gone])
        closest[gone] = closest[:, gone] = np.inf
        log_sizes[kept] = np.log(len(members[kept]))
        scores = closest[kept] + log_sizes[kept] + log_sizes
        pairs.merge(kept, gone, scores, scores)


def _cohesion_tree(across: Array) -> Iterator[Merge]:
    members = [[variable] for variable in range(len(across))]
    sizes, within, pairs = np.ones(len(across)), np.full(len(across), -np.inf), _Pairs(across)
    for _ in members[1:]:
        kept, gone, score = pairs.best()
        if np.isinf(score):
            return
        members[kept] = members[kept] + members[gone]
        yield Merge(members[kept], float(_value(np.array(score))))
        within[kept] = np.logaddexp.reduce([within[kept], within[gone], across[kept, gone]])
        sizes[kept] += sizes[gone]
        across[kept] = np.logaddexp(across[kept], across[gone])
        across[:, kept] = np.logaddexp(across[:, kept], across[:, gone])
        across[gone] = across[:, gone] = np.inf
        inside, merged = np.logaddexp(within[kept], within), sizes[kept] + sizes
        row, column = (np.logaddexp(inside, side) for side in (across[kept], across[:, kept]))
        log_pairs = np.log(merged * (merged - 1) / 2)
        pairs.merge(kept, gone, row - log_pairs, column - log_pairs)
