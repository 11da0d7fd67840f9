"""A number's cuts, its ends, its summary and its histogram."""

from contextlib import nullcontext
from fractions import Fraction
from itertools import pairwise
from math import log10
from unittest.mock import patch

import number_twins
import pytest
from conftest import rows
from hypothesis import given, settings
from hypothesis import strategies as st
from surveys import Survey, survey
from twins import Row, p_value, scaled_weights

import ruleql
from ruleql.dataset.queried import QueriedSample
from ruleql.dataset.sample import FetchedSample

# Under a memory bound, the database works out the quantiles of a profile that has no table.
BOUNDS = [None, "300MB"]


def counted_in_sql():
    """Makes the embedded database work out the quantiles of a whole profile, as a cluster does."""

    def distribute(sample, *arguments):
        return QueriedSample(sample.population)._distribute(*arguments)

    return patch.object(FetchedSample, "_distribute", distribute)


def awkward_numbers(random):
    """One column twice, as the condition f and as the decision d."""
    unit = Fraction(10) ** random.choice([-12, -3, -1, 0, 0, 2, 15])
    spread, centre = random.choice([1, 3, 10, 40, 3000]), random.choice([0, 0, -7, 395, -(10**6)])
    common = [random.choice([0, centre])] * random.choice([0, 0, 30])
    steps = [centre + random.randint(-spread, spread) for _ in range(random.choice([2, 8, 40, 80]))] + common
    design = random.choice(["plain", "plain", "counted", "weighted", "counted weighted"])
    times = [1, 2, 30] if "counted" in design else [1]
    weights = ["0.1", "0.3", "1", "2.25"] if "weighted" in design else [1]
    objects = [Row(None, random.choice(times), Fraction(random.choice(weights))) for _ in steps]
    numbers = [step * unit for step in steps]
    cells = {"f": numbers, "d": numbers, "site": [frozenset(random.choice("ab")) for _ in steps]}
    return Survey({"f": "number", "d": "number", "site": "single"}, cells, objects, design)


def assert_summaries(results, table, name):
    for segment, objects in table.segments().items():
        query = "from feature_numbers where feature = ? and segment is not distinct from ?"
        [found], expected = results.records(query, name, segment), number_twins.summary(table.answers(name, objects))
        size = max(abs(expected["minimum"]), abs(expected["maximum"]))
        for average in ("mean", "sd"):
            assert found[average] == pytest.approx(expected.pop(average), rel=1e-9, abs=size * 1e-12)
        assert {column: found[column] for column in expected} == expected


def assert_histogram(results, table, name):
    bars = results.records("from feature_histograms where feature = ? order by low nulls first", name)
    assert [bar["low"] for bar in bars] + [None] == [None] + [bar["high"] for bar in bars]
    edges, cells = [Fraction(repr(bar["low"])) for bar in bars[1:]], table.cells[name]
    widths = {high - low for low, high in pairwise(edges)}
    assert len(widths) <= 1 and len(bars) <= 17
    for width in widths:
        assert round(10 ** (round(log10(width), 9) % 1), 6) in (1, 2, 5) and edges[0] % width == 0
    weights = scaled_weights(table.rows)
    bar_of = {x: sum(edge <= cell for edge in edges) for x, cell in enumerate(cells) if isinstance(cell, Fraction)}
    for at, bar in enumerate(bars):
        inside = [x for x in bar_of if bar_of[x] == at]
        count = sum(weights[x] for x in inside)
        expected = count, count / sum(weights[x] for x in bar_of), sum(table.rows[x].times for x in inside)
        assert (bar["count"], bar["share"], bar["people"]) == pytest.approx(expected)


@settings(max_examples=16)
@given(st.randoms(use_true_random=True))
def test_cuts_ends_and_summaries_equal_their_twins(random):
    """For the conclusion d <= v, the best bound on f is the cut just above v if there is one. So each cut shows."""
    table, k = awkward_numbers(random), random.choice([1, 2, 4, 9, 19, 19, 33])
    values = number_twins.distinct(table.answers("f"))
    conclusions = "; ".join(f"conclude d <= {number_twins.text(value)}" for value in values)
    search = "method search; max conditions 1; min support 1; findings 0"
    statements = f"""evaluate P {{ by site }}
    rules cuts from T {{ {search}; cuts {k}; {conclusions} }}
    rules ends from T {{ {search}; by site }}"""
    counting = random.choice([nullcontext, counted_in_sql])
    if counting is counted_in_sql:
        table = table._replace(cells=table.cells | {"site": [frozenset("a")] * len(table.rows)})
    with counting():
        results = ruleql.run(table.spec(statements))

    found = rows(results, "select distinct premise from rules where rule_set = 'cuts' and premise like 'f <= %'")
    assert sorted(Fraction(premise.split()[2]) for (premise,) in found) == number_twins.cuts(table.answers("f"), k)
    for segment, objects in table.segments().items():
        query = "select distinct decision from rules where rule_set = 'ends' and segment is not distinct from ?"
        ends = sorted(rule["decision"].split() for rule in results.records(query, segment))
        assert [(sign, Fraction(cut)) for sign, cut in ends] == number_twins.ends(table.answers("d", objects))
    assert_summaries(results, table, "f")
    assert_histogram(results, table, "f")


@pytest.mark.parametrize(
    ("numbers", "cut"),
    [
        ("375 425", "400"),
        ("-425 -375", "-400"),
        ("-3 8", "0"),
        ("-3 0", "-3"),
        ("0.1 0.3", "0.1"),
        ("0.29 0.31", "0.3"),
        ("95 100", "95"),
        ("0.00000012 0.00000031", "0.0000002"),
    ],
)
def test_a_cut_is_a_number_that_a_person_would_have_chosen(numbers, cut):
    low, high = numbers.split()
    results = ruleql.run(f"""source s = rows {{\n| f | d | n |\n| {low} | x | 9 |\n| {high} | y | 9 |\n}}
    profile P from s {{ count by n; optional f number; mandatory d }}
    table T from P {{ conditions f; decision d }}
    rules r from T {{ method search }}""")
    assert rows(results, "select premise from rules order by decision") == [(f"f <= {cut}",), (f"f > {cut}",)]


@pytest.mark.parametrize("memory", BOUNDS)
@pytest.mark.parametrize("design", ["plain", "counted weighted"])
def test_a_number_is_judged_as_any_feature(design, memory):
    table = survey(3, 150, ["number", "coarse"], design=design)
    mostly_zero = [Fraction(x * (x % 25 == 0)) for x in range(150)]
    gappy = [[None, "*", *[cell] * 5][x % 7] for x, cell in enumerate(table.cells["f0"])]
    table = table._replace(kinds=table.kinds | {"f2": "number"}, cells=table.cells | {"f0": gappy, "f2": mostly_zero})
    results = ruleql.run(table.profile() + "evaluate P { by site }", memory=memory)
    weights, verdicts = scaled_weights(table.rows), set()
    for name in ("f0", "f1", "f2"):
        cells, domain = table.cells[name], number_twins.distinct(table.answers(name))
        theta = max(0.5, 0.987 - 0.045 * len(domain))
        for segment, objects in table.segments().items():
            count = {cell: sum(weights[x] for x in objects if cells[x] == cell) for cell in [*domain, None, "*"]}
            answered, top = sum(count[number] for number in domain), max(domain, key=count.get)
            expected = {
                "answered": answered,
                "missing": count[None],
                "unknown": count["*"],
                "domain_size": len(domain),
                "theta": theta,
                "top_answer": number_twins.text(top),
                "top_share": count[top] / answered,
                "delta": None,
                "verdict": "useless" if count[top] / answered > theta else "useful",
            }
            query = f"select {', '.join(expected)} from features where feature = ? and segment is not distinct from ?"
            assert results.records(query, name, segment) == [pytest.approx(expected)]
            verdicts.add(expected["verdict"])
        assert_summaries(results, table, name)
        assert_histogram(results, table, name)
    assert verdicts == {"useful", "useless"}
    assert rows(results, "from feature_values where feature like 'f%'") == []


@pytest.mark.parametrize(("failing", "verdict"), [(7, "useless"), (8, "informative")])
def test_a_number_that_is_mostly_one_value_is_kept_if_the_others_predict(failing, verdict):
    debtors = [Row("fail" if n < failing else "pass") for n in range(14)]
    assert (p_value(debtors, [Row("fail", 100), Row("pass", 300)], "fail") * 2 < 0.05) == (verdict == "informative")
    lines = "".join(f"| {n + 1}.5 | {row.decision} | 1 |\n" for n, row in enumerate(debtors))
    results = ruleql.run(f"""source s = rows {{\n| debt | d | n |\n| 0 | fail | 100 |\n| 0 | pass | 300 |\n{lines}}}
    profile P from s {{ count by n; optional debt number; mandatory d }}
    evaluate P
    table T from P {{ conditions debt; decision d }}""")
    assert rows(results, "select verdict from features where feature = 'debt'") == [(verdict,)]


def test_a_number_is_a_double_in_the_data_and_has_no_binary_form():
    results = ruleql.run("""source s = rows {\n| f | g |\n| 2.5 | a |\n| | a |\n| * | b |\n}
    profile P from s { optional f number; optional g }
    table T from P { conditions * }""")
    assert rows(results, "select f, f_unknown from data.T order by object") == [
        (2.5, False),
        (None, False),
        (None, True),
    ]
    assert results.sql("from onehot.T").columns == ["object", "g=a", "g=b"]


@pytest.mark.parametrize("statement", ["rules r from T", "rules r from T { method shortest }", "reduce T"])
def test_classes_refuse_a_number_and_suggest_bins_that_run(statement):
    spec = survey(1, 60, ["number"]).spec(statement)
    with pytest.raises(ruleql.SpecError, match="f0 is a number") as raised:
        ruleql.run(spec)
    bins = raised.value.diagnostics[0].hint.split("`")[1]
    ruleql.run(spec.replace("f0 number", f"f0 {bins}"))


@pytest.mark.parametrize("counting", [nullcontext, counted_in_sql])
@pytest.mark.parametrize(("stray", "is_whole"), [("68", True), ("68.5", False)])
def test_one_fraction_among_thousands_of_whole_numbers_is_noticed(run, write, counting, stray, is_whole):
    write("d.csv", "f\n" + "".join(f"{n % 1000}\n" for n in range(5000)) + stray)
    with counting():
        results = run('source s = "d.csv"\nprofile P from s { optional f number }\nevaluate P')
    assert rows(results, "select is_whole from feature_numbers") == [(is_whole,)]
