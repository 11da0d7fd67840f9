"""Reduction and implicative analysis."""

from random import Random
from unittest.mock import patch

import numpy as np
import pytest
import twins
from conftest import SPECS, rows
from examples import example, examples, scaled_down
from hypothesis import given, settings
from hypothesis import strategies as st

import ruleql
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


def test_the_papers_table_reduced(tmp_path):
    results = ruleql.run(SPECS / "reduction.rql", out=tmp_path / "out")
    assert rows(results, "select features from reducts") == [(["c2", "c3", "c5"],)]
    assert rows(results, "select decision, lower, upper from approximations") == [("1", 2, 4), ("2", 2, 6), ("3", 2, 4)]
    assert rows(results, "select object from object_regions where not certain") == [("x3",), ("x4",), ("x9",), ("x10",)]
    assert "These 3 of your 5 questions decide as well as all of them" in results.text()


def test_too_many_reducts_leave_the_core_and_one():
    table = example(5, rows=12, columns=9, values=9)
    every = twins.reducts(table.table, table.decisions)
    with patch("ruleql.limits.REDUCTS", 2):
        results = ruleql.run(table.spec("reduce T"))
    [(reduct,)] = rows(results, "select features from reducts")
    assert len(every) > 2 and [int(name[1:]) for name in reduct] in every
    assert rows(results, "select complete from reductions") == [(False,)]
    assert "too many" in " ".join(results.text().split())


@settings(max_examples=25)
@given(examples(rows=30, least_rows=5, columns=3))
def test_implications_and_trees_equal_their_twin(example):
    results, n = ruleql.run(example.spec("implications T { threshold 0.7 }")), len(example.table)
    columns = [
        (f"f{at}", example.column(at), "set" if kind == "set" else "single") for at, kind in enumerate(example.kinds)
    ]
    columns.append(("d", [frozenset(decision) for decision in example.decisions], "single"))
    variables = [
        v for column in columns for v in twins.offered_conditions(*column) if " is " not in v[0] and len(v[2]) < n
    ]
    expected = {
        (a[0], b[0]): twins.implication(n, a[2], b[2])
        for a in variables
        for b in variables
        if a is not b and (a[1] != b[1] or not a[1])
    }
    found = rows(results, "select a, b, intensity, similarity, cohesion, edge, n_a <= n_b from implications")
    assert {row[:2]: row[2:5] for row in found} == {
        pair: pytest.approx(values, abs=1e-6) for pair, values in expected.items()
    }
    assert all(edge == (intensity >= 0.7 and is_smaller) for _, _, intensity, _, _, edge, is_smaller in found)

    # Ties may go either way, so each merge only has to be one of the best that were open.
    for kind, at, scores_of, floor in (
        ("similarity", 1, twins.similarity_of, 1e-12),
        ("cohesion", 2, twins.cohesion_of, 0),
    ):
        groups, between = (
            {(name,) for name, _, _ in variables},
            {pair: values[at] for pair, values in expected.items()},
        )
        for members, value in rows(results, f"select members, value from trees where kind = '{kind}' order by level"):
            scores = scores_of(groups, between)
            [pair] = [pair for pair in scores if pair[0] + pair[1] == tuple(members)]
            assert scores[pair] == pytest.approx(value, rel=1e-5) == pytest.approx(max(scores.values()), rel=1e-5)
            groups = groups - set(pair) | {tuple(members)}
        assert max(scores_of(groups, between).values(), default=0) <= floor


def test_the_strongest_pairs_keep_their_order_where_intensity_rounds_to_one(run, write):
    random, lines = Random(1), ["a,b,c,d"]
    for _ in range(20_000):
        a, c = random.random() < 0.3, random.random() < 0.4
        lines.append(
            ",".join(str(int(flag)) for flag in (a, a or random.random() < 0.2, c, c or random.random() < 0.05))
        )
    write("d.csv", "\n".join(lines))
    results = run('source s = "d.csv"\nprofile P from s { optional v from columns "*" empty {""} }\nimplications P')
    merges = rows(results, "select members, value from trees where kind = 'cohesion' and level <= 2 order by level")
    assert merges == [(["v has c", "v has d"], 1), (["v has a", "v has b"], 1)]
