"""`method search`."""

from fractions import Fraction

import pytest
import twins
from conftest import rows
from examples import example, examples
from hypothesis import given, settings
from hypothesis import strategies as st

import ruleql
from ruleql import printer

RULES = "select premise, decision, n_a, n_ab from rules where rule_set = '{}' order by rank"


@settings(max_examples=50)
@given(
    examples(rows=200, least_rows=30),
    st.booleans(),
    st.integers(1, 4),
    st.sampled_from([1, 5]),
    st.sampled_from([0, 60]),
    st.sampled_from([2, 100]),
)
def test_search_equals_exhaustive_enumeration(example, counted, longest, support, confidence, best):
    settings = (
        f"method search; max conditions {longest}; min support {support}; min confidence {confidence}%; best {best}"
    )
    results = ruleql.run(example.spec(f"rules r from T {{ {settings} }}", counted))
    offered = [
        c for at, kind in enumerate(example.kinds) for c in twins.offered_conditions(f"f{at}", example.column(at), kind)
    ]
    times = example.times if counted else [1] * len(example.table)
    assert rows(results, RULES.format("r")) == twins.search(
        offered, example.decisions, times, longest, support, Fraction(confidence, 100), best
    )


@pytest.mark.parametrize("seed", [1, 2, 7])
def test_found_rules_parse_back_to_the_same_counts(seed):
    table = example(seed, rows=300, columns=4, values=5)
    found = rows(ruleql.run(table.spec("rules r from T { method search }")), RULES.format("r"))
    written = "\n".join(f"if {premise} then d = {printer.word(decision)}" for premise, decision, _, _ in found)
    assert rows(ruleql.run(table.spec(f"rules w from T {{\n{written}\n}}")), RULES.format("w")) == found != []


def test_search_corrects_for_every_rule_that_could_have_come_up():
    table = example(11, rows=400, columns=3)
    results = ruleql.run(table.spec("rules r from T { method search; max conditions 1; conclude {x} }"))
    offered = sum(
        len(list(twins.offered_conditions("f", table.column(at), kind))) for at, kind in enumerate(table.kinds)
    )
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
