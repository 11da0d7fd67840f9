"""Tail probabilities, kept as logarithms where they would underflow.

scipy takes longer to import than a small run takes altogether, so the default law and Fisher's
test do without it.
"""

import math
from collections.abc import Callable

import numpy as np

from ruleql.methods.sets import Array

_TABULATED = 256
_LOG_FACTORIALS = np.array([math.lgamma(number + 1) for number in range(_TABULATED)])


def normal_tail(z: Array) -> Array:
    """P(Z > z)."""
    return np.fromiter(map(math.erfc, (z / math.sqrt(2)).ravel().tolist()), float, z.size).reshape(z.shape) / 2


def _log_factorial(numbers: Array) -> Array:
    x = np.maximum(numbers, _TABULATED)
    stirling = (x + 0.5) * np.log(x) - x + math.log(2 * math.pi) / 2 + (1 / 12 - 1 / (360 * x * x)) / x
    return np.where(numbers < _TABULATED, _LOG_FACTORIALS[np.clip(numbers, 0, _TABULATED - 1).astype(int)], stirling)


def _log_choose(n: Array, k: Array) -> Array:
    return _log_factorial(n) - _log_factorial(k) - _log_factorial(n - k)


def _series(length: int, ratio: Callable[[Array, Array], Array]) -> Array:
    """1 + r₀ + r₀r₁ + …, for ratios that fall. `ratio` takes a column of positions and a row of steps."""
    total, term = np.ones(length), np.ones(length)
    live, done, step = np.arange(length), 0, 4
    while len(live):
        terms = term[live, None] * np.cumprod(np.maximum(ratio(live[:, None], done + np.arange(step)), 0), axis=1)
        total[live] += terms.sum(axis=1)
        term[live] = terms[:, -1]
        live, done = live[term[live] > total[live] * 1e-17], done + step
        step = max(4, min(2 * step, 2_000_000 // max(len(live), 1)))
    return total


def _log_hypergeometric(a: Array, b: Array, c: Array, d: Array) -> Array:
    """The log chance of exactly the table [[a, b], [c, d]], given its margins."""
    return _log_choose(a + b, a) + _log_choose(c + d, c) - _log_choose(a + b + c + d, a + c)


def fisher(a: Array, b: Array, c: Array, d: Array) -> Array:
    """One-sided exact p of the table [[a, b], [c, d]]: the chance of a or more."""
    # The sum always runs away from the mean; below it, it gives the complement.
    above = a * d > b * c
    certain = ~above & ((a == 0) | (d == 0))
    w, x, y, z = (
        np.where(above, kept, np.maximum(swapped, 0))
        for kept, swapped in ((a, b + 1), (b, a - 1), (c, d - 1), (d, c + 1))
    )

    def ratio(at: Array, k: Array) -> Array:
        return np.maximum(x[at] - k, 0) * (y[at] - k) / ((w[at] + k + 1) * (z[at] + k + 1))

    tail = np.exp(_log_hypergeometric(w, x, y, z)) * _series(len(a), ratio)
    return np.where(certain, 1.0, np.clip(np.where(above, tail, 1 - tail), 0, 1))


def counterexample_tails(law: str, found: Array, expected: Array, n: Array) -> tuple[Array, Array]:
    """P(X > found) and log P(X ≤ found), for the number X of counter-examples that chance gives."""
    from scipy import special

    if law == "normal":
        index = np.divide(found - expected, np.sqrt(expected), out=np.zeros(found.shape), where=expected > 0)
        return special.ndtr(-index), special.log_ndtr(index)
    k = np.floor(found + 1e-9)
    if law == "poisson":
        above, below = special.gammainc(k + 1, expected), special.gammaincc(k + 1, expected)
    else:
        n = np.maximum(np.rint(n), k)
        rate = np.minimum(expected / np.maximum(n, 1), 1)
        above = np.where(k < n, special.betainc(k + 1, np.maximum(n - k, 1), rate), 0)
        below = np.where(k < n, special.betaincc(k + 1, np.maximum(n - k, 1), rate), 1)
    with np.errstate(divide="ignore"):
        logs = np.where(above < 0.5, np.log1p(-above), np.log(below))
    tiny = np.flatnonzero((below < 1e-290) & (k < expected) & (expected < n))
    k, mean, n = k[tiny], expected[tiny], n[tiny]
    if law == "poisson":
        first = k * np.log(mean) - mean - _log_factorial(k)
        rest = _series(len(k), lambda at, j: (k[at] - j) / mean[at])
    else:
        first = _log_choose(n, k) + k * np.log(mean / n) + (n - k) * np.log1p(-mean / n)
        rest = _series(len(k), lambda at, j: (k[at] - j) / (n[at] - k[at] + j + 1) * (n[at] / mean[at] - 1))
    logs[tiny] = first + np.log(rest)
    return above, logs
