"""Cleaning never fails but with a problem that names a cell."""

from contextlib import suppress

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from ruleql.cells.cleaning import CellProblem, clean
from ruleql.model import BinEnd, Feature, Value


@settings(max_examples=300)
@given(
    st.lists(st.text(' ;,{}*aA1.-e\x1d\x1e\x1f"', max_size=8) | st.text(max_size=4), max_size=6),
    st.sampled_from(
        [
            {},
            {"ordered": True},
            {"domain": (Value("a,a", ("a,a",)), Value("other", ("other",))), "otherwise": "other"},
            {"domain": (Value("low", ()),), "bounds": (BinEnd(5, True),)},
        ]
    ),
    st.sampled_from([None, ";", ","]),
    st.booleans(),
)
def test_any_cells_give_answers_or_a_problem(cells, clauses, separator, grouped):
    feature = Feature("f", (0,), "f", is_set=bool(separator), separator=separator, **clauses)
    with suppress(CellProblem):
        cleaned = clean(feature, cells, np.ones(len(cells)), grouped)
        assert len(cleaned.codes) == len(cells) and all(0 <= code < len(cleaned.answers) for code in cleaned.codes)
        assert all(value and value != "*" for value in cleaned.answers.values)
