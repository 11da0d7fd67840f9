"""The search's own Fisher test, which stops early and first tries a bound on χ²."""

from fractions import Fraction
from itertools import product

import numpy as np
import twins
from hypothesis import given, settings
from hypothesis import strategies as st
from twins import Row

from ruleql.methods.kernels import testing


def is_significant(inside, others, level, factor=1):
    def pair(rows):
        groups = rows, [row for row in rows if row.decision]
        return [[float(sum(row.times * row.weight**power for row in group)) for power in range(3)] for group in groups]

    passes = np.empty(1, bool)
    testing.significant(np.array([pair(inside)]), np.array([pair(inside + others)]), float(factor), level, passes)
    return passes[0]


def assert_edge(inside, others, factor=1):
    """The level at which the answer changes is the twin's p. A search's levels are at most 0.05."""
    if 1e-290 < (p := twins.p_value(inside, others, True, factor)) < 0.05:
        assert is_significant(inside, others, p * (1 + 1e-6), factor)
        assert not is_significant(inside, others, p * (1 - 1e-6), factor)
    else:
        assert is_significant(inside, others, 0.05 * (1 - 1e-9), factor) == (p < 0.05 * (1 - 1e-9))


def test_small_and_lopsided_tables():
    for a, b, c, d in product([1, 2, 3, 7, 40], [0, 1, 5, 300], [0, 1, 5, 300], [1, 4, 19, 60, 5000, 200_000]):
        assert_edge([Row(True, a), Row(False, b)], [Row(True, c), Row(False, d)])


@settings(max_examples=200)
@given(st.randoms(use_true_random=True))
def test_tables_near_the_level_under_every_design(random):
    size, rate = random.choice([20, 300, 20_000]), random.uniform(0.05, 0.6)
    weights = random.choice([["1"], ["0.3", "1", "2.25"]])

    def side(people, share):
        groups = product([(True, share), (False, 1 - share)], range(2))
        return [Row(has, round(people * part), Fraction(random.choice(weights))) for (has, part), _ in groups]

    inside = side(size, min(1, rate + random.uniform(0, 4) / size**0.5))
    assert_edge(inside, side(size * random.choice([0.5, 1, 30]), rate), random.choice([1, Fraction(3, 7)]))
