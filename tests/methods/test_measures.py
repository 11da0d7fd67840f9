from fractions import Fraction
from math import comb, exp, lgamma, log, sqrt

import numpy as np
import pytest
import twins
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from ruleql.methods import measures
from ruleql.methods.distributions import counterexample_tails
from ruleql.methods.evidence import Evidence, trust_measures


def counts(n, n_a, n_b, n_ab):
    return measures.Counts(*(np.array([float(number)]) for number in (n, n_a, n_b, n_ab)))


def all_measures(table, law):
    return measures.rule_measures(table, law) | trust_measures(Evidence(table, table), np.ones(1))


@settings(max_examples=300)
@given(st.tuples(*[st.integers(0, 6) | st.integers(0, 3000)] * 4).filter(sum))
def test_measures_equal_scipys(cells):
    a, b, c, _ = cells
    n, n_a, n_b = sum(cells), a + b, a + c
    expected = n_a * (n - n_b) / n
    laws = {
        "normal": stats.norm.sf(twins.index(n, n_a, n_b, a)),
        "poisson": stats.poisson.sf(b, expected),
        "binomial": stats.binom.sf(b, n, expected / n),
    }
    for law, phi in laws.items():
        found = all_measures(counts(n, n_a, n_b, a), law)
        assert found["intensity"][0] == pytest.approx(phi, rel=1e-6, abs=1e-200)
        assert not any(np.isinf(values[0]) for values in found.values())
    assert found["p_value"][0] == pytest.approx(twins.fisher(n, n_a, n_b, a), rel=1e-7, abs=1e-290)
    if n_a:
        interval = stats.binomtest(a, n_a).proportion_ci(method="wilson")
        assert (found["confidence_low"][0], found["confidence_high"][0]) == pytest.approx(interval)


def test_gras_measures_by_their_formulas():
    found = all_measures(counts(100, 20, 60, 18), "normal")
    phi = stats.norm.sf((2 - 8) / sqrt(8))
    h1, h2 = (stats.entropy([p, 1 - p], base=2) for p in (2 / 20, 2 / 40))
    assert found["entropic"][0] == pytest.approx(sqrt(phi * ((1 - h1**2) * (1 - h2**2)) ** 0.25))
    assert found["implifiance"][0] == pytest.approx(phi * (0.9 * 0.95) ** 0.25)


def test_log_tails_do_not_underflow():
    arguments = np.array([10.0]), np.array([2000.0]), np.array([5000.0])
    poisson = special.logsumexp([k * log(2000) - 2000 - lgamma(k + 1) for k in range(11)])
    binomial = sum(comb(5000, k) * Fraction(2, 5) ** k * Fraction(3, 5) ** (5000 - k) for k in range(11))
    assert exp(poisson) == 0
    assert counterexample_tails("poisson", *arguments)[1][0] == pytest.approx(poisson)
    assert counterexample_tails("binomial", *arguments)[1][0] == pytest.approx(
        log(binomial.numerator) - log(binomial.denominator)
    )
