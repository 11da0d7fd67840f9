"""What rules say about each new object, as the columns of `scores` and of `predictions`."""

import numpy as np

from ruleql import conditions
from ruleql.dataset.rows import Rows
from ruleql.methods.scoring.logistic import risk_of
from ruleql.methods.sets import Array
from ruleql.mining.firing import Fired, Firing
from ruleql.mining.scorecards.card import RankedList


def score_columns(ranked: RankedList, rows: Rows) -> dict[str, Array]:
    return {
        "object": rows.objects()[ranked.rows],
        "points": ranked.points,
        "risk": risk_of(ranked.points),
        "rank": np.arange(len(rows)) + 1,
    }


def concluded_by(firing: Firing, fired: Fired) -> Array:
    """The conclusion of each rule that fired, and -1 where none did."""
    return np.append(firing.conclusion_of, -1)[fired.rules]


def prediction_columns(firing: Firing, fired: Fired, rows: Rows) -> dict[str, Array]:
    concluded = concluded_by(firing, fired)

    def of_rule(column: Array) -> Array:
        return np.append(column, np.nan)[fired.rules]

    return {
        "object": rows.objects()[fired.rows],
        "decision": np.array([*map(conditions.decision_text, firing.conclusions), None], object)[concluded],
        "conclusion": np.array([*map(conditions.text, firing.conclusions), None], object)[concluded],
        "rank": of_rule(firing.ranks),
        "finding": of_rule(firing.positions),
        "confidence": of_rule(firing.confidence),
        "choice": np.where(concluded >= 0, fired.choices, np.nan),
    }
