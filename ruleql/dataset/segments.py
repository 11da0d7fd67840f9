"""The segments of a `by` feature."""

import numpy as np

from ruleql import limits
from ruleql.dataset.population import Population
from ruleql.diagnostics import limit_error


def segment_values(population: Population, by: str) -> list[int]:
    """The values that somebody has, by their place in the domain."""
    values: list[int] = np.flatnonzero(population.value_people(by)).tolist()
    if len(values) > limits.SEGMENTS:
        raise limit_error(
            f"`by {by}` would make {len(values):,} segments, and the limit is {limits.SEGMENTS:,}",
            "split by a feature with fewer values, or group them with `bins` or `in {…}`",
            population.profile.span.place,
        )
    return values
