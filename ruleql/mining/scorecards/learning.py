"""Learning a scorecard: a pure function of a sample."""

from collections.abc import Sequence

import numpy as np

from ruleql import limits
from ruleql.cells.answers import Answers
from ruleql.conditions import Condition, Premise
from ruleql.dataset.sample import FetchedSample
from ruleql.methods.scoring import gate
from ruleql.methods.scoring.axes import SlottedRows
from ruleql.methods.scoring.learning import Learner
from ruleql.methods.scoring.logistic import Logistic
from ruleql.methods.sets import Array
from ruleql.mining.premises import Premises
from ruleql.mining.scorecards.axes import feature_axes
from ruleql.mining.scorecards.card import Card, holding
from ruleql.model import Scorecard

_FINAL_RIDGE = 8.0
"""Lighter than while choosing, so that the risks are not pulled towards the base rate."""


def learn_card(sample: FetchedSample, features: Sequence[Answers], conclusion: Condition, settings: Scorecard) -> Card:
    """The rules are chosen on a part of a very large sample. The points always come from all of it."""
    rows = sample.rows([])
    concludes = rows.satisfying(conclusion)
    searched = FetchedSample(rows.take(_searched_rows(rows.draws(), concludes)))
    premises = Premises.of(_rules(searched, features, conclusion, settings) if 0 < concludes.sum() < len(rows) else [])
    masses = _evidence(sample, concludes)
    model = Logistic.of(masses, holding(premises, rows), _FINAL_RIDGE)
    base_points, *worth = model.points().tolist()
    points = np.array(worth, np.int64)
    order = np.argsort(-points, kind="stable")
    order = order[points[order] != 0]
    return Card(conclusion, premises.take(order), points[order], base_points, masses[:, 1].sum() / masses[:, 0].sum())


def _searched_rows(draws: Array, concludes: Array) -> Array:
    """In an order that does not depend on the source's. Where they are too many, the rarer side keeps the most:
    thinning one side moves only the intercept."""
    order = np.argsort(draws, kind="stable")
    rarer, commoner = sorted((np.flatnonzero(concludes[order] == side) for side in (True, False)), key=len)
    rarer = rarer[: limits.SCORECARD_ROWS // 2]
    return order[np.sort(np.concatenate([rarer, commoner[: limits.SCORECARD_ROWS - len(rarer)]]))]


def _evidence(sample: FetchedSample, concludes: Array) -> Array:
    """(rows, 2): weights that add up to the sample's effective size, and their parts with the conclusion."""
    total, weights = sample.total, sample.rows([]).mass.weight
    scaled = weights * (total.weight / total.squares * sample.independence)
    return np.column_stack([scaled, scaled * concludes])


def _rules(
    sample: FetchedSample, features: Sequence[Answers], conclusion: Condition, settings: Scorecard
) -> list[Premise]:
    if not (axes := feature_axes(sample, features)):
        return []
    rows, longest = sample.rows(features), settings.max_conditions
    concludes, people = rows.satisfying(conclusion), np.ascontiguousarray(rows.mass.people)
    codes = rows.codes([axis.answers for axis in axes])
    slots = np.array([axis.slots.take(column) for axis, column in zip(axes, codes, strict=True)])
    slotted = SlottedRows([axis.shape for axis in axes], slots)
    learner = Learner(slotted, _evidence(sample, concludes), people, longest)
    first = learner.best_rule(learner.model, [])
    if not first or not (
        gate.is_strong(slotted, first.rule, rows.mass, concludes, sample.independence, longest)
        or gate.has_diffuse_signal(slotted, people, concludes, sample.independence)
    ):
        return []
    learner.learn(settings.max_rules)
    return [tuple(test for axis, mask in rule for test in axes[axis].conditions(mask)) for rule in learner.as_reasons()]
