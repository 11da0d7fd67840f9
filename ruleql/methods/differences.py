"""Whether a group's share differs from everyone else's, in either direction."""

from typing import NamedTuple

import numpy as np

from ruleql.methods.evidence import SIGNIFICANCE, Evidence, benjamini_hochberg
from ruleql.methods.mass import Mass, difference
from ruleql.methods.measures import Counts, ratio
from ruleql.methods.sets import Array


class Comparison(NamedTuple):
    """Cells of a crosstab as rules: "in the group → has the value", and "in the group → has not"."""

    weighted: Counts
    having: Evidence
    lacking: Evidence

    @classmethod
    def of(cls, everyone: Mass, group: Mass, value: Mass, both: Mass, independence: float) -> "Comparison":
        """From the masses of everyone, of each group, of those with the value, and of those in the group with it."""
        having = Evidence.of(everyone, group, value, both, independence)
        lacking = Evidence.of(everyone, group, everyone - value, group - both, independence)
        return cls(Counts.of(everyone, group, value, both), having, lacking)


def shares_and_tests(cells: Comparison) -> dict[str, Array]:
    """By their names in the results."""
    higher, lower = cells.having.p_value(), cells.lacking.p_value()
    p_value = np.minimum(2 * np.minimum(higher, lower), 1)
    adjusted = benjamini_hochberg(p_value)
    direction = np.where(higher < lower, "higher", "lower").astype(object)
    direction[adjusted >= SIGNIFICANCE] = None
    low, high = cells.having.interval()
    counts = cells.weighted
    others_share = ratio(difference(counts.n_b, counts.n_ab), difference(counts.n, counts.n_a))
    return {
        "share": counts.confidence,
        "share_low": low,
        "share_high": high,
        "p_value": p_value,
        "p_adjusted": adjusted,
        "differs": direction,
        "others_share": np.minimum(others_share, 1),
    }
