"""`method search`."""

from fractions import Fraction

import pytest
from conftest import rows
from examples import DESIGNS, example, examples
from hypothesis import given, settings
from hypothesis import strategies as st
from search_twins import Search, each_value

import ruleql
from ruleql import printer


def searched(table, design, longest, support=5, confidence=0, best=100):
    decisions = [frozenset([decision]) for decision in table.decisions]
    conclusions = each_value("d", decisions, "single", range(len(decisions)))
    rules = Search(table.offered(), conclusions, table.rows(design), longest, support, confidence).rules(best)
    return [(rule.premise, rule.conclusion.operand, rule.n_a, rule.n_ab) for rule in rules]


RULES = "select premise, decision, n_a, n_ab from rules where rule_set = '{}' order by rank"


@settings(max_examples=35)
@given(
    examples(rows=200, least_rows=30),
    st.sampled_from(DESIGNS),
    st.integers(1, 4),
    st.sampled_from([1, 5]),
    st.sampled_from([0, 60]),
    st.sampled_from([2, 100]),
)
def test_search_equals_exhaustive_enumeration(example, design, longest, support, confidence, best):
    settings = (
        f"method search; max conditions {longest}; min support {support}; min confidence {confidence}%; best {best}"
    )
    results = ruleql.run(example.spec(f"rules r from T {{ {settings} }}", design))
    expected = searched(example, design, longest, support, Fraction(confidence, 100), best)
    assert rows(results, RULES.format("r")) == [pytest.approx(rule) for rule in expected]


@pytest.mark.long_after(1)
@pytest.mark.parametrize("design", ["weighted", "clustered", "weighted clustered"])
def test_a_second_condition_must_gain_under_the_design(design):
    """At this size, some premises of two conditions pass the plain test of their gain and fail the design's."""
    longer = {"plain": 0, design: 0}
    for seed in (1, 7, 11):
        table = example(seed, rows=250, columns=2)
        for name in longer:
            expected = searched(table, name, longest=2)
            longer[name] += sum(" and " in premise for premise, *_ in expected)
        results = ruleql.run(table.spec("rules r from T { method search; max conditions 2 }", design))
        assert rows(results, RULES.format("r")) == [pytest.approx(rule) for rule in expected]
    assert longer["plain"] > longer[design] > 0


@pytest.mark.parametrize("seed", [1, 2, 7])
def test_found_rules_parse_back_to_the_same_counts(seed):
    table = example(seed, rows=300, columns=4, values=5)
    found = rows(ruleql.run(table.spec("rules r from T { method search }")), RULES.format("r"))
    written = "\n".join(f"if {premise} then d = {printer.word(decision)}" for premise, decision, _, _ in found)
    assert rows(ruleql.run(table.spec(f"rules w from T {{\n{written}\n}}")), RULES.format("w")) == found != []


def test_search_corrects_for_every_rule_that_could_have_come_up():
    table = example(11, rows=400, columns=3)
    results = ruleql.run(table.spec("rules r from T { method search; max conditions 1; conclude {x} }"))
    offered = len(table.offered())
    p_value, p_adjusted = rows(results, "select p_value, p_adjusted from rules where rank = 1")[0]
    assert p_adjusted == pytest.approx(p_value * offered) and p_adjusted < 1


def test_a_condition_that_gives_the_decision_away_is_pointed_out(run, write):
    lines = [f"{n if n % 3 == 0 else ''},{n % 2},{'left' if n % 3 == 0 else 'stayed'}\n" for n in range(300)]
    write("d.csv", "left_on,group,result\n" + "".join(lines))
    results = run(
        'source s = "d.csv"\ntable T from s { conditions *; decision result }\nrules r from T { method search }'
    )
    assert rows(results, "select feature from notes where kind = 'giveaway'") == [("left_on",)]
    assert "gives away" in results.text()


@pytest.mark.parametrize("kind", ["number", "ordered"])
@pytest.mark.parametrize(("strays", "warned"), [(0, [("days",)]), (1, [])])
def test_all_past_a_cut_can_give_the_decision_away(kind, strays, warned):
    """No one range or step has the twenty people that it takes."""
    left = [(n >= 150) != (n % 10 < strays) for n in range(200)]
    lines = "".join(f"| {n // 5} | {'left' if has_left else 'stayed'} |\n" for n, has_left in enumerate(left))
    results = ruleql.run(f"""source s = rows {{\n| days | result |\n{lines}}}
    profile P from s {{ optional days {kind}; mandatory result }}
    table T from P {{ conditions days; decision result }}
    rules r from T {{ method search }}""")
    assert rows(results, "select feature from notes where kind = 'giveaway'") == warned


@pytest.mark.parametrize("method", ["search", "classes"])
def test_a_tie_in_all_else_goes_by_the_decisions_text(method):
    lines = "| a | z | 10 |\n| a | y | 10 |\n| b | x | 20 |\n"
    spec = f"""source s = rows {{\n| f | d | n |\n{lines}}}
    profile P from s {{ count by n; optional f; mandatory d in {{z, y, x}} }}
    table T from P {{ conditions f; decision d }}
    rules every from T {{ method {method} }}
    rules two from T {{ method {method}; best 2 }}"""
    query = "select list(decision order by rank) from rules where rule_set = 'every' or selected = 'best' group by rule_set order by rule_set"
    assert rows(ruleql.run(spec), query) == [(["x", "y", "z"],), (["x", "y"],)]
