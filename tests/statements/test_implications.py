"""The `implications` statement: pairs, edges and trees."""

from itertools import permutations
from random import Random

import pytest
import search_twins
import twins
from conftest import rows
from examples import examples
from hypothesis import given, settings

import ruleql


@settings(max_examples=8)
@given(examples(rows=30, least_rows=5, columns=3))
def test_implications_and_trees_equal_their_twin(example):
    results = ruleql.run(example.spec("implications T { threshold 0.7 }"))
    columns = [
        (f"f{at}", example.column(at), "set" if kind == "set" else "single") for at, kind in enumerate(example.kinds)
    ]
    columns.append(("d", [frozenset(decision) for decision in example.decisions], "single"))
    answered = {
        name: frozenset(at for at, cell in enumerate(cells) if isinstance(cell, frozenset))
        for name, cells, _ in columns
    }
    offered = (v for name, cells, kind in columns for v in search_twins.each_value(name, cells, kind, answered[name]))
    variables = [v for v in offered if v.rows < answered[v.feature]]
    expected = {
        (a.text, b.text): twins.implication(len(both), a.rows & both, b.rows & both)
        for a, b in permutations(variables, 2)
        if (a.feature != b.feature or a.operator == "has") and (both := answered[a.feature] & answered[b.feature])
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
            {(v.text,) for v in variables},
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
