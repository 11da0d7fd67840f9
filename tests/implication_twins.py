"""Implicative analysis object by object. A variable is a list: each object's grade, or None without an answer."""

from itertools import combinations, permutations
from math import sqrt
from statistics import fmean

import numpy as np
import twins
from scipy import stats


def answered_both(a, b, people):
    return [(x, y, row) for x, y, row in zip(a, b, people, strict=True) if x is not None and y is not None]


def counts_and_index(a, b, people):
    x, y, w = np.array(answered_both(a, b, twins.scaled_weights(people)), float).T
    index = (w @ (x * (1 - y)) - (w @ x) * (w @ (1 - y)) / w.sum()) / sqrt((w @ x**2) * (w @ (1 - y) ** 2) / w.sum())
    return w.sum(), w @ x, w @ y, w @ (x * y), index


def fisher_p(a, b, people, factor):
    sides = ([row._replace(decision=y) for x, y, row in answered_both(a, b, people) if x == side] for side in (1, 0))
    return twins.p_value(*sides, 1, factor)


def correlation_p(a, b, people, factor):
    each = [(x, y, row.weight) for x, y, row in answered_both(a, b, people) for _ in range(row.times)]
    x, y, weights = np.array(each, float).T

    def test(w):
        spread, freedom = np.cov(x, y, aweights=w), w.sum() ** 2 / (w @ w) * factor - 2
        r = spread[0, 1] / sqrt(spread[0, 0] * spread[1, 1])
        return stats.t.sf(r * sqrt(freedom / (1 - r * r)), freedom)

    return max(test(weights), test(np.ones(len(x))))


def significant_levels(merges, order):
    """`order` has what each ordered pair of variables is ranked by."""
    joined, criteria = set(), [0]
    for members in merges:
        joined |= set(combinations(members, 2))
        r, s = len(joined), len(order) - len(joined)
        below = sum(order[h] < order[g] for g in joined for h in order.keys() - joined)
        criteria.append((below - r * s / 2) / sqrt(r * s * (r + s + 1) / 12))
    rises = np.diff(criteria)

    def is_peak(at):
        neighbours = [rises[other] for other in (at - 1, at + 1) if 0 <= other < len(rises)]
        return all(rises[at] >= rise if len(neighbours) == 2 else rises[at] > rise for rise in neighbours)

    return [at + 1 for at in range(len(rises)) if is_peak(at)]


def pair_order(variables, people, strength):
    def key(a, b):
        _, n_a, n_b, _, _ = counts_and_index(variables[a], variables[b], people)
        return round(strength.get((a, b), 0), 13), -round(n_a, 8), -round(n_b, 8)

    return {pair: key(*pair) for pair in permutations(variables, 2)}


def carriers(merges, level, variables, intensity, weights):
    """Each object's contribution, typicality and whether it is in the optimal group."""
    generic = []
    for at, members in enumerate(merges[:level]):
        if set(members) <= set(merges[level - 1]):
            first = next((earlier for earlier in reversed(merges[:at]) if members[0] in earlier), members[:1])
            generic.append(max(((a, b) for a in first for b in members[len(first) :]), key=intensity.get))

    def agreement(a, b):
        return 0.5 if b is None else b + (1 - b) * (1 - (a or 0)) / 2

    caps = [min(intensity[pair], 0.999) for pair in generic]
    agreements = [[agreement(variables[a][at], variables[b][at]) for a, b in generic] for at in range(len(weights))]
    contributions = np.array([1 - sqrt(fmean((1 - t) ** 2 for t in own)) for own in agreements])
    distances = [sqrt(fmean((w - t) ** 2 / (1 - w) for w, t in zip(caps, own, strict=True))) for own in agreements]

    def between(cut):
        sides = contributions > cut + 1e-9, contributions <= cut + 1e-9
        upper, lower = (np.average(contributions[side], weights=weights[side]) for side in sides)
        return weights[sides[0]].sum() * weights[sides[1]].sum() * (upper - lower) ** 2

    cut = max(np.unique(contributions.round(10))[:-1], key=between)
    return contributions, 1 - np.array(distances) / max(distances), contributions > cut + 1e-9
