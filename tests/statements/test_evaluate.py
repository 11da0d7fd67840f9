from math import isclose

import pytest
import twins
from conftest import SPECS, counts, rows
from examples import Example, examples
from hypothesis import given, settings

import ruleql


def counted(clauses="", evaluate="", **times):
    lines = "".join(f"| {value.lstrip('_')} | {number} |\n" for value, number in times.items())
    source = f"source s = rows {{\n| f | times |\n{lines}}}"
    return ruleql.run(
        f"{source}\nprofile P from s {{ count by times; optional f {clauses} }}\nevaluate P {{ {evaluate} }}"
    )


@settings(max_examples=12)
@given(examples(rows=25))
def test_frequencies_equal_their_twin(example):
    results = ruleql.run(example.spec("evaluate P"))
    for at in range(len(example.kinds)):
        *states, top, values = twins.frequencies(example.column(at))
        query = f"select answered, missing, unknown, round(top_share * answered) from features where feature = 'f{at}'"
        assert rows(results, query) == [(*states, top)]
        assert counts(results).get(f"f{at}", {}) == values


def test_the_thesis_example(tmp_path):
    results = ruleql.run(SPECS / "thesis.rql", out=tmp_path / "out")
    assert rows(results, "select verdict, theta from features") == [
        ("useful", 0.897),
        ("useful", 0.807),
        ("useless", 0.807),
    ]
    assert rows(results, "select delta from features where feature = 'ca_học'") == [(0.76,)]
    marked = rows(results, "select value, verdict from feature_values where verdict <> 'ordinary'")
    assert marked == [
        ("sáng", "mandatory"),
        ("trưa", "rare"),
        ("độc thân", "extra"),
        ("ly dị", "unused"),
        ("ở góa", "unused"),
    ]


@pytest.mark.parametrize(("top", "verdict"), [(80, "useful"), (81, "useless")])
def test_a_share_must_be_strictly_above_theta(top, verdict):
    assert rows(counted("theta 80%", a=top, b=100 - top), "select verdict, conclusive from features") == [
        (verdict, False)
    ]


def test_theta_fits_the_thesis_table():
    fit = "theta fit {2: 0.9, 3: 0.85, 4: 0.8, 5: 0.75, 6: 0.7, 7: 0.7, 8: 0.65, 9: 0.6, 10: 0.5}"
    assert isclose(rows(counted("", fit, a=1, b=1), "select theta from features")[0][0], 0.896667, abs_tol=1e-6)


@pytest.mark.parametrize(
    ("clauses", "times", "rare"),
    [
        ("", {"a": 32, "b": 34, "c": 34}, []),
        ("rare gap 0.5", {"a": 32, "b": 34, "c": 34}, [("a", "other")]),
        ("", {"a": 1, "b": 1, "c": 40, "d": 58}, [("a", "other"), ("b", "other")]),
        ("rare gap 0.76", {"a": 3, "b": 22, "c": 28}, []),
        ("rare share 5%", {"a": 4, "b": 5, "c": 50, "d": 41}, [("a", "other")]),
        ("ordered", {"_1": 40, "_2": 1, "_3": 2, "_10": 30, "_11": 30}, [("2", "10"), ("3", "10")]),
        ("ordered", {"_1": 30, "_2": 1, "_3": 30}, [("2", "1")]),
    ],
)
def test_rare_values(clauses, times, rare):
    assert (
        rows(counted(clauses, **times), "select value, merge_into from feature_values where verdict = 'rare'") == rare
    )


def test_a_dominated_feature_that_predicts_is_kept(tmp_path):
    results = ruleql.run(SPECS / "university.rql", out=tmp_path / "out")
    found = rows(results, "select feature, verdict, predicts from features where feature in ('fees', 'laptop')")
    assert found == [("fees", "informative", "result = fail"), ("laptop", "useless", None)]
    conditions = rows(results, "select feature from table_features where table_name = 'Risk' and role = 'condition'")
    assert [name for (name,) in conditions] == ["level", "shift", "job", "skills", "fees", "missed"]


def test_segments_and_survey_weights():
    source = "source s = rows {\n| site | f | w |\n| a | x | 1 |\n| a | y | 3 |\n| b | x | 2 |\n|   | x | 2 |\n}"
    results = ruleql.run(f"{source}\nprofile P from s {{ weight by w; optional * }}\nevaluate P {{ by site }}")
    found = rows(results, "select segment, value, count, share from feature_values where feature = 'f'")
    scale = 8 / 18
    expected = [
        (None, "x", 5, 5 / 8),
        (None, "y", 3, 3 / 8),
        ("a", "x", 1, 1 / 4),
        ("a", "y", 3, 3 / 4),
        ("b", "x", 2, 1),
        ("b", "y", 0, 0),
    ]
    assert found == [
        (segment, value, pytest.approx(w * scale), pytest.approx(share)) for segment, value, w, share in expected
    ]


@pytest.mark.parametrize("design", ["plain", "weighted", "clustered"])
def test_a_rare_value_that_predicts_is_not_merged(design):
    """The rare values fail ever more often, so that the test's edge lies between two of them."""
    failing = {"a": (100, 400), "b": (100, 400), **{f"common{n}": (50, 200) for n in range(9)}}
    failing |= {f"rare{fails}": (fails, 12) for fails in (0, 3, 6, 7, 8, 9, 12)}
    answers = [(value, "x" if n < fails else "y") for value, (fails, size) in failing.items() for n in range(size)]
    table = Example(
        ["single"], [[frozenset([value])] for value, _ in answers], [d for _, d in answers], [1] * len(answers)
    )
    objects = table.rows(design)
    results = ruleql.run(table.spec("evaluate P { rare share 2% }", design))
    expected = {}
    for value in (value for value in failing if value.startswith("rare")):
        inside, others = (
            [row for row, (v, _) in zip(objects, answers, strict=True) if (v == value) == side]
            for side in (True, False)
        )
        p, decision = min((twins.p_value(inside, others, d, twins.cluster_factor(objects)), d) for d in "xy")
        expected[value] = ("informative", None, f"d = {decision}") if p * 2 < 0.05 else ("rare", "other", None)
    found = rows(results, "select value, verdict, merge_into, predicts from feature_values where value like 'rare%'")
    assert {value: tuple(rest) for value, *rest in found} == expected
    assert {verdict for verdict, _, _ in expected.values()} == {"informative", "rare"}


def test_on_a_scale_a_rare_step_joins_its_neighbour_and_never_other():
    lines = "| low | p | 100 |\n| mid | p | 90 |\n| high | q | 8 |\n| dunno | p | 60 |\n"
    results = ruleql.run(f"""source s = rows {{\n| mood | d | n |\n{lines}}}
    profile P from s {{ count by n; optional mood in {{low, mid, high}} ordered otherwise other; mandatory d }}
    evaluate P
    table T from P {{ conditions *; decision d }}""")
    query = "select verdict, merge_into, predicts from feature_values where value = 'high'"
    assert rows(results, query) == [("informative", "mid", "d = q")]
