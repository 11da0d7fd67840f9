"""Reducts, the core and each condition's significance."""

from unittest.mock import patch

import numpy as np
import pytest
import twins
from examples import examples, scaled_down
from hypothesis import given, settings
from hypothesis import strategies as st

from ruleql.methods.reducts import reduce


@settings(max_examples=150)
@given(examples(rows=16, columns=6, values=5), st.sampled_from([3, 2048]), st.sampled_from([1, 40]))
def test_reduction_equals_its_twin(example, window, learnt):
    table, decisions, everything = (
        example.table,
        [ord(d) - ord("x") for d in example.decisions],
        range(len(example.kinds)),
    )
    with scaled_down(window), patch("ruleql.methods.reducts._DIFFERENCES_A_FAILURE", learnt):
        found = reduce(example.attributes(), np.array(decisions), np.ones(len(table)))

    def dependency(conditions):
        return sum(len(seen) == 1 for seen in twins.possible_decisions(table, decisions, conditions)) / len(table)

    expected = twins.reducts(table, decisions)
    assert sorted(found.reducts) == sorted(expected)
    assert list(map(set, found.possible.lists())) == twins.possible_decisions(table, decisions, everything)
    assert found.core == [all(at in reduct for reduct in expected) for at in everything]
    assert found.significance == pytest.approx(
        [dependency(everything) - dependency(set(everything) - {at}) for at in everything]
    )
