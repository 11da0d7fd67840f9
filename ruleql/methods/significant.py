"""The significant levels of a tree (Lerman, Gras): the merges that agree best with the order of all pairs."""

from collections.abc import Iterable, Sequence

import numpy as np

from ruleql.methods.measures import comparable, ratio
from ruleql.methods.sets import Array, groups, row_groups


def falling_ranks(numbers: Array) -> Array:
    """A matrix of numbers as ranks: 0 for the highest, and the same for equal ones."""
    return groups(-comparable(numbers).ravel())[0].reshape(numbers.shape)


def significant_levels(merges: Iterable[tuple[Sequence[int], Sequence[int]]], shortfall: Array, rarity: Array) -> Array:
    """For each merge of a first group with a second, whether it is significant.

    `shortfall` is low for a strong pair, and `rarity` has the `falling_ranks` of each pair's n_a.
    """
    is_pair = ~np.eye(len(shortfall), dtype=bool)
    keys = [key[is_pair] for key in (falling_ranks(shortfall), rarity, rarity.T)]
    pairs = len(keys[0])
    places = np.zeros(shortfall.shape, np.int64)
    places[is_pair] = row_groups(keys, pairs)[0]
    tied = np.bincount(places[is_pair])
    below = np.cumsum(tied) - tied

    joined = np.zeros(len(tied), np.int64)
    steps = []
    for first, second in merges:
        new, times = np.unique(places[np.ix_(first, second)], return_counts=True)
        ties = joined[new] @ times + times @ (times - 1) // 2
        steps.append((times.sum(), below[new] @ times, ties))
        joined[new] += times
    inside, all_below, ties_inside = np.cumsum(np.array(steps, float).reshape(-1, 3), axis=0).T
    outside = pairs - inside
    # Of every two joined pairs that do not tie, one is below the other, and is no outsider.
    outsiders_below = all_below - (inside * (inside - 1) / 2 - ties_inside)
    spread = np.sqrt(inside * outside * (pairs + 1) / 12)
    criterion = ratio(outsiders_below - inside * outside / 2, spread, 0)
    return _peaks(comparable(np.diff(criterion, prepend=0)))


def _peaks(rises: Array) -> Array:
    is_peak = np.ones(len(rises), bool)
    if len(rises) > 1:
        is_peak[1:-1] = (rises[1:-1] >= rises[:-2]) & (rises[1:-1] >= rises[2:])
        is_peak[[0, -1]] = rises[0] > rises[1], rises[-1] > rises[-2]
    return is_peak
