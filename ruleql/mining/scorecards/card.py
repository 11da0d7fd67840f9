"""A scorecard, and the scores that it gives. Using one needs no compiled code."""

from fractions import Fraction
from math import ceil
from typing import NamedTuple

import numpy as np

from ruleql.conditions import Condition
from ruleql.dataset.rows import Rows
from ruleql.methods import bits
from ruleql.methods.scoring.logistic import risk_of
from ruleql.methods.scoring.quality import Scored, falling_order
from ruleql.methods.sets import Array
from ruleql.mining.matching import admitted, satisfied_bits
from ruleql.mining.premises import Premises


class Card(NamedTuple):
    """An object's score is the base points, and those of each rule that holds for it."""

    conclusion: Condition
    premises: Premises
    points: Array
    """Of each rule."""
    base_points: int
    base_rate: float
    """The conclusion's rate among the objects that it was learnt on."""


def holding(premises: Premises, rows: Rows) -> Array:
    """(rules, words): each one's rows."""
    found = [matches for _, matches in admitted(premises, satisfied_bits(premises, rows))]
    return np.concatenate(found) if found else np.zeros((0, bits.words_for(len(rows))), np.uint64)


def points_of(card: Card, holds: Array) -> Array:
    """From (rules, rows) of 0 and 1."""
    points = np.full(holds.shape[1], card.base_points, np.int64)
    for worth, line in zip(card.points.astype(np.int16), holds, strict=True):
        points += worth * line
    return points


def scored(card: Card, rows: Rows) -> Scored:
    """For objects that all have the decision."""
    risks = risk_of(points_of(card, bits.unpack(holding(card.premises, rows), len(rows))))
    return Scored(risks, np.full(len(rows), card.base_rate), rows.satisfying(card.conclusion), rows.draws(), rows.mass)


class RankedList(NamedTuple):
    """New objects by falling risk. One entry each."""

    rows: Array
    """Each one's place among the rows as they were read."""
    points: Array
    """Its score."""
    reasons: Array
    """(objects, rules): the position from 1 of each rule that holds, else 0."""
    selected: Array | None
    """Under `top`."""


def ranked_list(card: Card, rows: Rows, top: int | Fraction | None) -> RankedList:
    """`top` is a number of people or a share of them. A counted row that reaches past it is still taken whole."""
    holds = bits.unpack(holding(card.premises, rows), len(rows))
    points = points_of(card, holds)
    order, selected = falling_order(points, rows.draws()), None
    if top is not None:
        people = rows.mass.people[order]
        places = ceil(top * int(people.sum())) if isinstance(top, Fraction) else top
        selected = np.cumsum(people) - people < places
    positions = np.arange(1, len(holds) + 1, dtype=np.uint8)
    return RankedList(order, points[order], holds.T[order] * positions, selected)
