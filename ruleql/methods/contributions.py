"""How far objects agree with the classes of a cohesion tree (Gras), and which of them carry each class."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ruleql.methods.implications import Merge
from ruleql.methods.measures import comparable
from ruleql.methods.sets import Array, groups

_MOST_INTENSE = 0.999
GRADED_DECIMALS = 8


class GenericPairs(NamedTuple):
    """The most intense pair of each merge within a significant class."""

    a: Array
    """(pairs,): the variable that implies. `b` is the one implied."""
    b: Array
    intensity: Array
    """(pairs,): capped just below 1."""
    classes: dict[int, slice]
    """For each significant level, its pairs."""


def generic_pairs(tree: Sequence[Merge], significant: Array, log_tails: Array) -> GenericPairs:
    """`log_tails` has log(1 − intensity) for every two variables."""
    levels = (np.flatnonzero(significant) + 1).tolist()
    # A merge lies between two neighbours among the members of a class, so those within a class are a run.
    merge_before = {merge.second[0]: merge for merge in tree}
    places: dict[int, int] = {}
    for level in reversed(levels):
        for variable in tree[level - 1].members[1:]:
            places.setdefault(variable, len(places))
    ends = [_most_intense(merge_before[variable], log_tails) for variable in places]
    a, b = np.array(ends, np.int64).reshape(-1, 2).T
    runs = {level: tree[level - 1].members[1:] for level in levels}
    classes = {level: slice(places[run[0]], places[run[-1]] + 1) for level, run in runs.items()}
    return GenericPairs(a, b, np.minimum(-np.expm1(log_tails[a, b]), _MOST_INTENSE), classes)


def _most_intense(merge: Merge, log_tails: Array) -> tuple[int, int]:
    across = comparable(log_tails[np.ix_(merge.first, merge.second)])
    row, column = divmod(int(across.argmin()), len(merge.second))
    return merge.first[row], merge.second[column]


def doubled_agreement(a: Array, b: Array, answered_b: Array) -> Array:
    """2 with b, 0 for a counter-example, and 1 otherwise; in between for graded variables."""
    return np.round(1 + b - answered_b * a * (1 - b), GRADED_DECIMALS)


def contribution(disagreement: Array, pairs: int) -> Array:
    """From the sum of (2 − doubled agreement)² over a class's pairs."""
    return 1 - np.sqrt(disagreement / (4 * pairs))


def optimal_cut(contributions: Array, weights: Array) -> float:
    """The optimal group contributes more than this. It has nobody where all contribute alike."""
    # Scores that differ only by rounding errors must stay on one side.
    kinds, first = groups(comparable(contributions, 7))
    if len(first) < 2:
        return np.inf
    scores, masses = contributions[first], np.bincount(kinds, weights)
    lower = np.cumsum(masses)[:-1]
    upper = np.cumsum(masses[::-1])[-2::-1]
    deviation = np.cumsum(masses * (scores - np.average(scores, weights=masses)))[:-1]
    between = comparable(deviation**2 / (lower * upper), 9)
    # Of equally good cuts, the highest.
    at = len(between) - 1 - int(between[::-1].argmax())
    return float(scores[at : at + 2].mean())
