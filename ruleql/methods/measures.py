"""How good a rule a → b is, from its counts. A measure that is undefined is NaN."""

from typing import NamedTuple

import numpy as np

from ruleql.methods.distributions import counterexample_tails, normal_tail
from ruleql.methods.mass import Mass, difference
from ruleql.methods.sets import Array


class Counts(NamedTuple):
    """The margins of each rule's 2×2 table, as weights: everyone, the premise, the conclusion, and both. All four have
    one shape, with one entry a rule."""

    n: Array
    n_a: Array
    n_b: Array
    n_ab: Array

    @classmethod
    def of(cls, everyone: Mass, premise: Mass, conclusion: Mass, both: Mass) -> "Counts":
        return cls(*np.broadcast_arrays(everyone.weight, premise.weight, conclusion.weight, both.weight))

    def take(self, indices: Array) -> "Counts":
        return Counts(*(field[indices] for field in self))

    @property
    def counterexamples(self) -> Array:
        return difference(self.n_a, self.n_ab)

    @property
    def expected(self) -> Array:
        """λ: the counter-examples that independence would give."""
        return ratio(self.n_a * difference(self.n, self.n_b), self.n, 0)

    @property
    def confidence(self) -> Array:
        return ratio(self.n_ab, self.n_a)


def ratio(above: Array, below: Array, otherwise: float = np.nan) -> Array:
    """above / below, and `otherwise` where `below` is not positive."""
    out = np.full(np.broadcast(above, below).shape, otherwise, float)
    return np.divide(above, below, out=out, where=below > 0)


def is_confident(n_ab: Array, n_a: Array, least: float) -> Array:
    """With a hair of slack, so that 3 of 5 reaches 60%."""
    return n_ab >= n_a * least * (1 - 1e-13)


def comparable(numbers: Array, digits: int = 12) -> Array:
    """Rounded to about so many digits, so that what is equal on paper ties."""
    (mantissas, exponents), bits = np.frexp(numbers), digits * 10 // 3
    return np.ldexp(np.rint(mantissas * 2.0**bits), exponents - bits)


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
    return ratio(found, counts.n_a), np.minimum(ratio(found, difference(counts.n, counts.n_b)), 1)


def entropic(counts: Counts, phi: Array) -> Array:
    """The intensity φ, lowered by the entropy of the errors of the rule and of its contrapositive."""
    direct, contrapositive = (1 - _entropy(rate) ** 2 for rate in _error_rates(counts))
    return np.sqrt(phi * (direct * contrapositive) ** 0.25)


def implifiance(counts: Counts, phi: Array) -> Array:
    """The intensity φ, lowered by the confidence of the rule and of its contrapositive."""
    direct, contrapositive = _error_rates(counts)
    return phi * ((1 - direct) * (1 - contrapositive)) ** 0.25


def rule_measures(counts: Counts, law: str) -> dict[str, Array]:
    """Every measure of a rule's strength by its name in the results."""
    phi, _ = intensity(counts, law)
    return {
        "counterexamples": counts.counterexamples,
        "support": ratio(counts.n_ab, counts.n),
        "confidence": counts.confidence,
        "lift": ratio(counts.n_ab * counts.n, counts.n_a * counts.n_b),
        "implication_index": implication_index(counts),
        "intensity": phi,
        "entropic": entropic(counts, phi),
        "implifiance": implifiance(counts, phi),
    }
