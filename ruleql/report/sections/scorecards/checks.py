"""A scorecard's stored validations, and what their counts can support."""

from math import isfinite, sqrt
from statistics import NormalDist
from typing import NamedTuple

from ruleql.report.reading import Reading, Record
from ruleql.report.sections.scorecards.card import StoredCard

_OWN_SAMPLES = ("folds", "holdout")
_TENTHS = 10
_FEWEST_A_SIDE = 5
_FEWEST_A_ROUNDED_TENTH = 20
_LEVEL = 0.05
_LEAST_GAP = 0.1
"""A risk that is off by less than this part of itself changes no decision, however many people show it."""


class Check(NamedTuple):
    """How a scorecard fared on one sample."""

    sample: str
    overall: Record
    groups: list[Record]
    tenths: list[Record]
    """All ten, or none."""
    is_weighted: bool
    independence: float
    """Persons over objects: the least that an object counts for, where one person has several."""

    @property
    def beats_chance(self) -> bool:
        return can_be_ranked(self.overall) and self.overall["auc_low"] > 0.5


def own_checks(reading: Reading, card: StoredCard) -> list[Check]:
    """By folds and on the holdout."""
    checks = [_check(reading, card, sample, card.is_weighted) for sample in _OWN_SAMPLES]
    return [check for check in checks if check]


def source_check(reading: Reading, card: StoredCard, scoring: Record) -> Check | None:
    # A new source may lack the weights that the scorecard was learnt with.
    profiles = [profile for profile in reading.profiles.values() if profile["source"] == scoring["source"]]
    is_weighted = card.is_weighted and any(profile["effective"] is not None for profile in profiles)
    return _check(reading, card, scoring["source"], is_weighted)


def _check(reading: Reading, card: StoredCard, sample: str, is_weighted: bool) -> Check | None:
    chosen = "WHERE scorecard = ? AND sample = ?"
    validations = reading.records(f"FROM validations {chosen}", card.name, sample)
    overall = next((row for row in validations if row["segment"] is None), None)
    if card.is_empty or not (overall and overall["n"]):
        return None
    groups = [row for row in validations if row is not overall]
    tenths = reading.records(f"FROM gains {chosen} ORDER BY tenth", card.name, sample)
    profile = reading.profiles[reading.tables[card.record["table_name"]]["profile"]]
    independence = profile["persons"] / profile["objects"] if profile["persons"] else 1
    return Check(sample, overall, groups, _usable(reading, tenths), is_weighted, independence)


def _usable(reading: Reading, tenths: list[Record]) -> list[Record]:
    """The rounded counts of small tenths would show the rounding, and little else."""
    fewest = _FEWEST_A_ROUNDED_TENTH if reading.say.rounded_to else 1
    return tenths if len(tenths) == _TENTHS and all(tenth["n"] >= fewest for tenth in tenths) else []


def can_be_ranked(validation: Record) -> bool:
    """With hardly anyone on one side, the interval of the auc is not to be believed."""
    smaller_side = min(validation["n_b"], validation["n"] - validation["n_b"])
    ends = validation["auc_low"], validation["auc_high"]
    return smaller_side >= _FEWEST_A_SIDE and all(end is not None and isfinite(end) for end in ends)


def critical_z(comparisons: int) -> float:
    """Among many groups one always looks off, so each is held to a stricter level."""
    return NormalDist().inv_cdf(1 - _LEVEL / 2 / max(comparisons, 1))


def misstatement(check: Check, counts: Record, comparisons: int, rounded_to: int | None) -> str | None:
    """Whether the mean risk is too high or too low, by more than chance and rounding explain."""
    size = min(counts["n"], counts["people"]) * check.independence
    if not size:
        return None
    foretold, observed = counts["mean_risk"], counts["n_b"] / counts["n"]
    variance = max(rate * (1 - rate) for rate in (foretold, observed))
    margin = critical_z(comparisons) * sqrt(variance / size) + (rounded_to or 0.5) / counts["n"]
    if abs(foretold - observed) <= max(margin, _LEAST_GAP * min(foretold, 1 - foretold)):
        return None
    return "high" if foretold > observed else "low"
