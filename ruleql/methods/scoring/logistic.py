"""Logistic regression on a few rules. Objects that satisfy the same rules are one pattern, so it is quick."""

from functools import cached_property
from math import log

import numpy as np

from ruleql.methods import bits
from ruleql.methods.sets import Array, row_groups

POINTS_A_LOGIT = 10 / log(2)
"""Ten points double the odds."""
_USUAL_WEIGHT = 1.0
"""Past this, the ridge lets go of a weight. Else a strong rule would be understated, or shared out among copies."""
_LEAST_NOVELTY = 0.3
"""The share of a new rule's variance that the earlier rules must leave undescribed."""
_MOST_STEPS = 40
_SETTLED = 1e-3
"""The gain in log-likelihood below which a step is the last."""


def risk_of(points: Array) -> Array:
    return _risk(np.asarray(points) / POINTS_A_LOGIT)


def _risk(logits: Array) -> Array:
    return 1 / (1 + np.exp(np.clip(-logits, -700, 700)))


def _log_odds(masses: Array) -> Array:
    total, concluding = masses.sum(axis=0)
    return np.log([(concluding + 1e-9) / (total - concluding + 1e-9)])


class Logistic:
    """Fitted weights for an intercept and some rules, with a ridge on the rules'."""

    def __init__(self, masses: Array, patterns: Array, design: Array, ridge: float, start: Array) -> None:
        self.masses = masses
        """(rows, 2): each row's weight, and that of its objects with the conclusion."""
        self.patterns = patterns
        """Each row's."""
        self.design = design
        """(patterns, 1 + rules): a 1 for the intercept, and for each rule that holds."""
        self.ridge = ridge
        self.totals, self.concluding = (np.bincount(patterns, mass, len(design)) for mass in masses.T)
        self._ridges = np.append(1e-9, np.full(design.shape[1] - 1, ridge))
        self.weights = self._fitted(start, np.ones(len(start), bool))
        self.likelihood = self._likelihood(self.weights)
        """Its logarithm, less the ridge's penalty."""

    @classmethod
    def empty(cls, masses: Array, ridge: float) -> "Logistic":
        """With the intercept alone."""
        return cls(masses, np.zeros(len(masses), np.uint32), np.ones((1, 1)), ridge, _log_odds(masses))

    @classmethod
    def of(cls, masses: Array, holding: Array, ridge: float) -> "Logistic":
        """`holding` has each rule's rows as bits."""
        columns = [bits.unpack(rows, len(masses)) for rows in holding]
        patterns, first = row_groups(columns, len(masses))
        design = np.column_stack([np.ones(len(first)), *(column[first] for column in columns)])
        start = np.append(_log_odds(masses), np.zeros(len(holding)))
        return cls(masses, patterns.astype(np.uint32), design, ridge, start)

    def adding(self, rows: Array) -> "Logistic":
        """With one more rule, whose rows are given as bits."""
        split = self.patterns * np.uint32(2) + bits.unpack(rows, len(self.patterns))
        is_used = np.bincount(split) > 0
        earlier, holds = np.divmod(np.flatnonzero(is_used), 2)
        patterns = (np.cumsum(is_used) - 1).astype(np.uint32).take(split)
        design = np.column_stack([self.design[earlier], holds])
        return Logistic(self.masses, patterns, design, self.ridge, np.append(self.weights, 0))

    def dropping(self, rule: int) -> "Logistic":
        """Fitted again without the rule at this place."""
        design = np.delete(self.design, 1 + rule, axis=1)
        merged, first = row_groups(np.packbits(design.astype(bool), axis=1).T, len(design))
        patterns = merged.astype(np.uint32).take(self.patterns)
        return Logistic(self.masses, patterns, design[first], self.ridge, np.delete(self.weights, 1 + rule))

    def _penalties(self, weights: Array) -> Array:
        """The ridge that holds each weight, under a prior with heavy tails."""
        return self._ridges / (1 + (weights / _USUAL_WEIGHT) ** 2)

    def _likelihood(self, weights: Array) -> float:
        logits = self.design @ weights
        penalty = self._ridges @ np.log1p((weights / _USUAL_WEIGHT) ** 2) * _USUAL_WEIGHT**2 / 2
        return float(self.concluding @ logits - self.totals @ np.logaddexp(0, logits) - penalty)

    def _curvature(self, risks: Array, weights: Array) -> Array:
        return (self.design.T * (self.totals * risks * (1 - risks))) @ self.design + np.diag(self._penalties(weights))

    def _fitted(self, weights: Array, is_free: Array) -> Array:
        """By Newton's method, moving only some of the weights."""
        for _ in range(_MOST_STEPS):
            risks, step = _risk(self.design @ weights), np.zeros(len(weights))
            gradient = (self.concluding - self.totals * risks) @ self.design - self._penalties(weights) * weights
            curvature = self._curvature(risks, weights)[np.ix_(is_free, is_free)]
            step[is_free] = np.linalg.solve(curvature, gradient[is_free])
            # A long step can overshoot, where nearly all of a rule's objects have one outcome.
            weights = weights + step / max(np.abs(step).max() / 1.5, 1)
            if step @ gradient < _SETTLED:
                break
        return weights

    @cached_property
    def risks(self) -> Array:
        """Of each pattern."""
        return _risk(self.design @ self.weights)

    def slopes(self) -> Array:
        """(rows, 2): the gradient and the curvature of each row's log-likelihood."""
        risks = self.risks.take(self.patterns)
        expected = self.masses[:, 0] * risks
        return np.column_stack([self.masses[:, 1] - expected, expected * (1 - risks)])

    def gains(self, by_pattern: Array) -> Array:
        """What adding each of some rules would gain, by the score test. `by_pattern` is (rules, patterns, 2)."""
        totals, concluding = by_pattern[..., 0], by_pattern[..., 1]
        gradients = concluding.sum(axis=1) - totals @ self.risks
        bends = self.design * (self.risks * (1 - self.risks))[:, None]
        shared, curvature = totals @ bends, (self.design.T * self.totals) @ bends

        def undescribed(ridges: Array) -> Array:
            """The part of each rule's curvature that the model's own rules leave."""
            described = np.linalg.solve(curvature + np.diag(ridges), shared.T).T * shared
            return np.maximum(shared[:, 0] - described.sum(axis=1), 0)

        # A near copy of some rules would gain by sharing their penalty, and tell a reader nothing.
        alone = shared[:, 0] * (1 - shared[:, 0] / curvature[0, 0])
        is_new = undescribed(np.full(len(curvature), 1e-6)) > _LEAST_NOVELTY * alone
        return is_new * gradients**2 / (2 * (undescribed(self._penalties(self.weights)) + self.ridge))

    def points(self) -> Array:
        """Whole points for the intercept and each rule. They are rounded one at a time, the intercept last, and
        those that are left make up for each rounding."""
        weights, is_free = self.weights.copy(), np.ones(len(self.weights), bool)
        for at in [*range(1, len(weights)), 0]:
            weights[at], is_free[at] = round(weights[at] * POINTS_A_LOGIT) / POINTS_A_LOGIT, False
            weights = self._fitted(weights, is_free) if at else weights
        return np.rint(weights * POINTS_A_LOGIT).astype(np.int64)
