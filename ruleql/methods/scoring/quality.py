"""How well risks foretell a conclusion."""

from typing import NamedTuple

import numpy as np

from ruleql.methods.evidence import Z_95
from ruleql.methods.mass import Mass
from ruleql.methods.measures import ratio
from ruleql.methods.sets import Array, groups

_TENTHS = 10


class Scored(NamedTuple):
    """Objects whose outcome is known, with the risks that a scorecard gave them. One entry a row."""

    risks: Array
    base_rates: Array
    """The rate among the objects that its scorecard was learnt on."""
    concludes: Array
    """Whether it has the conclusion."""
    draws: Array
    """Breaks ties between equal risks."""
    mass: Mass

    def take(self, indices: Array) -> "Scored":
        return Scored._make(column[indices] for column in self)

    @classmethod
    def concatenate(cls, parts: list["Scored"]) -> "Scored":
        columns = (np.concatenate(column) for column in zip(*(part[:4] for part in parts), strict=True))
        return cls._make([*columns, Mass.concatenate([part.mass for part in parts])])


def auc(scored: Scored) -> float:
    """The chance that an object with the conclusion has a higher risk than one without; a tie counts half."""
    levels, first = groups(scored.risks)
    weights = scored.mass.weight
    concluding, others = (
        np.bincount(levels, weights * side, len(first)) for side in (scored.concludes, ~scored.concludes)
    )
    return float(ratio(concluding @ (np.cumsum(others) - others / 2), concluding.sum() * others.sum()))


def quality_measures(scored: Scored, independence: float) -> dict[str, float]:
    """By their names in the results."""
    weights, area = scored.mass.weight, auc(scored)
    sides = (scored.mass[side].sum() for side in (scored.concludes, ~scored.concludes))
    concluding, others = (float(ratio(side.weight**2, side.squares)) * independence for side in sides)
    # Hanley and McNeil's variance with their larger term for both sides (Newcombe), which needs no pairs.
    pairs = ((concluding + others) / 2 - 1) * ((1 - area) / (2 - area) + area / (1 + area))
    margin = Z_95 * np.sqrt(max(area * (1 - area) * (1 + pairs) / (concluding * others), 0))
    return {
        "auc": area,
        "auc_low": float(np.maximum(area - margin, 0)),
        "auc_high": float(np.minimum(area + margin, 1)),
        "brier": float(np.average((scored.risks - scored.concludes) ** 2, weights=weights)),
        "base_brier": float(np.average((scored.base_rates - scored.concludes) ** 2, weights=weights)),
        "mean_risk": float(np.average(scored.risks, weights=weights)),
    }


def falling_order(risks: Array, draws: Array) -> Array:
    """The rows from the highest risk down, with ties in the order of their draws."""
    by_draw = np.argsort(draws, kind="stable")
    return by_draw[np.argsort(-risks[by_draw], kind="stable")]


class Tenths(NamedTuple):
    """One entry a tenth, the highest risks first."""

    weight: Array
    concluding: Array
    """The weight of those with the conclusion."""
    people: Array
    mean_risk: Array


def tenths(scored: Scored) -> Tenths:
    """A row that stands for several people, or has a survey weight, may be shared between two tenths."""
    scored = scored.take(falling_order(scored.risks, scored.draws))
    weights = scored.mass.weight
    reached = np.append(0, np.cumsum(weights))
    borders = reached[-1] * np.arange(_TENTHS + 1) / _TENTHS
    borders = borders if scored.mass.is_weighted else np.ceil(borders - 1e-9)

    def summed(amounts: Array) -> Array:
        return np.diff(np.interp(borders, reached, np.append(0, np.cumsum(amounts))))

    sizes = np.diff(borders)
    return Tenths(
        sizes,
        summed(weights * scored.concludes),
        summed(scored.mass.people),
        ratio(summed(weights * scored.risks), sizes),
    )
