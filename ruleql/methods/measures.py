"""How good a rule a → b is, from its counts. A measure that is undefined is NaN."""

from typing import NamedTuple

import numpy as np

from ruleql.methods.distributions import counterexample_tails, fisher, normal_tail
from ruleql.methods.sets import Array

# A mass is what a group of objects adds up to, along an array's last axis. Without survey
# weights its three parts are equal.
PEOPLE, WEIGHT, SQUARES = range(3)
SIGNIFICANCE = 0.05
_Z_95 = 1.959963984540054


class Counts(NamedTuple):
    n: Array
    n_a: Array
    n_b: Array
    n_ab: Array
    squares: Array
    squares_a: Array
    """Sums of squared weights, which give a group's effective size."""

    @classmethod
    def of(cls, everyone: Array, premise: Array, decision: Array, both: Array) -> "Counts":
        """From four masses, or arrays of them."""
        weights = (mass[..., WEIGHT] for mass in (everyone, premise, decision, both))
        return cls(*np.broadcast_arrays(*weights, everyone[..., SQUARES], premise[..., SQUARES]))

    def take(self, indices: Array) -> "Counts":
        return Counts(*(field[indices] for field in self))

    @property
    def counterexamples(self) -> Array:
        return _difference(self.n_a, self.n_ab)

    @property
    def expected(self) -> Array:
        """λ: the counter-examples that independence would give."""
        return ratio(self.n_a * _difference(self.n, self.n_b), self.n, 0)

    @property
    def confidence(self) -> Array:
        return ratio(self.n_ab, self.n_a)


def _difference(whole: Array, part: Array) -> Array:
    """Sums of weights carry rounding errors, which must not leave a sliver of an object behind."""
    rest = whole - part
    return np.where(rest > whole * 1e-12, rest, 0)


def ratio(above: Array, below: Array, otherwise: float = np.nan) -> Array:
    out = np.full(np.broadcast(above, below).shape, otherwise, float)
    return np.divide(above, below, out=out, where=below > 0)


def is_confident(n_ab: Array, n_a: Array, least: float) -> Array:
    """With a hair of slack, so that 3 of 5 reaches 60%."""
    return n_ab >= n_a * least * (1 - 1e-13)


def comparable(numbers: Array) -> Array:
    """Rounded to about 12 digits, so that what is equal on paper ties."""
    mantissas, exponents = np.frexp(numbers)
    return np.ldexp(np.rint(mantissas * 2.0**40), exponents - 40)


def implication_index(counts: Counts) -> Array:
    """Standardised excess of counter-examples over chance; lower is better."""
    found, expected = counts.counterexamples, counts.expected
    excess = np.where(np.abs(found - expected) > expected * 1e-13, found - expected, 0)
    return ratio(excess, np.sqrt(expected), 0)


def intensity(counts: Counts, law: str) -> tuple[Array, Array]:
    """φ, and a score that orders rules as 1 − φ does, also where φ rounds to 1."""
    if law == "normal":
        index = implication_index(counts)
        return normal_tail(index), index
    return counterexample_tails(law, counts.counterexamples, counts.expected, counts.n)


def _entropy(share: Array) -> Array:
    p = np.clip(share, 1e-300, 0.5)
    return -(p * np.log2(p) + (1 - p) * np.log2(1 - p))


def _error_rates(counts: Counts) -> tuple[Array, Array]:
    """Counter-examples as a share of the rule's premise, and of its contrapositive's."""
    found = counts.counterexamples
    return ratio(found, counts.n_a), np.minimum(ratio(found, _difference(counts.n, counts.n_b)), 1)


def entropic(counts: Counts, phi: Array) -> Array:
    direct, contrapositive = (1 - _entropy(rate) ** 2 for rate in _error_rates(counts))
    return np.sqrt(phi * (direct * contrapositive) ** 0.25)


def implifiance(counts: Counts, phi: Array) -> Array:
    direct, contrapositive = _error_rates(counts)
    return phi * ((1 - direct) * (1 - contrapositive)) ** 0.25


def effective_size(weight: Array, squares: Array) -> Array:
    """Kish's effective sample size."""
    return ratio(weight * weight, squares, 0)


def fourfold(counts: Counts) -> tuple[Array, Array, Array, Array]:
    """The 2×2 table in whole objects: the premise's and the others, each at their effective size."""
    others = _difference(counts.n, counts.n_a)
    inside = effective_size(counts.n_a, counts.squares_a)
    outside = effective_size(others, _difference(counts.squares, counts.squares_a))
    a = np.rint(ratio(counts.n_ab, counts.n_a, 0) * np.rint(inside))
    c = np.rint(np.clip(ratio(counts.n_b - counts.n_ab, others, 0), 0, 1) * np.rint(outside))
    return a, np.rint(inside) - a, c, np.rint(outside) - c


def p_value(counts: Counts) -> Array:
    return fisher(*fourfold(counts))


def wilson_interval(share: Array, size: Array) -> tuple[Array, Array]:
    """The 95% interval of a share seen among so many."""
    spread = ratio(np.asarray(_Z_95**2), size)
    centre = share + spread / 2
    half = np.sqrt(np.maximum(spread * share * (1 - share), 0) + spread * spread / 4)
    return np.maximum((centre - half) / (1 + spread), 0), np.minimum((centre + half) / (1 + spread), 1)


def all_measures(counts: Counts, law: str) -> tuple[dict[str, Array], Array]:
    """Every measure of a rule by its name in the results, and the score behind the intensity."""
    phi, score = intensity(counts, law)
    low, high = wilson_interval(counts.confidence, effective_size(counts.n_a, counts.squares_a))
    measures = {
        "support": ratio(counts.n_ab, counts.n),
        "confidence": counts.confidence,
        "confidence_low": low,
        "confidence_high": high,
        "lift": ratio(counts.n_ab * counts.n, counts.n_a * counts.n_b),
        "implication_index": implication_index(counts),
        "intensity": phi,
        "entropic": entropic(counts, phi),
        "implifiance": implifiance(counts, phi),
        "p_value": p_value(counts),
    }
    return measures, score
