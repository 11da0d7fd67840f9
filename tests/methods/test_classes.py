"""Maximal tolerance classes and the greedy cover."""

from unittest.mock import patch

import numpy as np
import pytest
import twins
from examples import examples, scaled_down
from hypothesis import given, settings
from hypothesis import strategies as st

from ruleql.methods.classes import maximal_classes
from ruleql.methods.cover import greedy_cover


@settings(max_examples=250)
@given(examples(rows=30), st.sampled_from([0, 0, 3]), st.sampled_from([3, 2048]))
@pytest.mark.parametrize(
    ("find", "twin"), [(maximal_classes, twins.maximal_classes), (greedy_cover, twins.greedy_cover)]
)
def test_classes_equal_their_twin(find, twin, example, least, window):
    with scaled_down(window), patch("ruleql.methods.classes._ROWS_AT_ONCE", window):
        found = find(example.attributes(), np.ones(len(example.table)), least)
    assert sorted(found.members.lists()) == sorted(sorted(c) for c in twin(example.table) if len(c) >= least)
    for number, inside in enumerate(found.members.lists()):
        sizes = [len(values or ()) for values in twins.description(example.table, inside)]
        assert [len(shared.cells[shared.codes[number]]) for shared in found.descriptions] == sizes
