"""Search, written rules, holdout and apply."""

from fractions import Fraction

import pytest
import twins
from conftest import SPECS, notes, rows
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


def test_a_count_is_so_many_rows():
    short = example(4, rows=60, columns=4)
    repeated = [x for x, times in enumerate(short.times) for _ in range(times)]
    long = short._replace(
        table=[short.table[x] for x in repeated], decisions=[short.decisions[x] for x in repeated], times=repeated
    )
    statements = (
        "evaluate P\nrules a from T { method search }\nrules b from T { min support 3 }\nreduce T\nimplications T"
    )
    counted, spelt_out = ruleql.run(short.spec(statements, counted=True)), ruleql.run(long.spec(statements))
    for table in ("features", "feature_values", "rules", "approximations", "condition_roles", "implications", "trees"):
        assert rows(counted, f"from {table}") == rows(spelt_out, f"from {table}") != []


@pytest.mark.parametrize("seed", [1, 2, 7])
def test_found_rules_parse_back_to_the_same_counts(seed):
    table = example(seed, rows=300, columns=4, values=5)
    found = rows(ruleql.run(table.spec("rules r from T { method search }")), RULES.format("r"))
    written = "\n".join(f"if {premise} then d = {printer.word(decision)}" for premise, decision, _, _ in found)
    assert rows(ruleql.run(table.spec(f"rules w from T {{\n{written}\n}}")), RULES.format("w")) == found != []


PEOPLE = """source s = rows {
    | id | tools | age | d |
    | 1  | a;b   | 20  | x |
    | 2  | a     | 30  | x |
    | 3  | {}    | 9   | y |
    | 4  |       |     | y |
    | 5  | *     | *   | x |
    | 6  | b;c   | 100 | y |
}
profile P from s { key id; optional tools set; optional age ordered; mandatory d }
table T from P { conditions *; decision d }
"""


def test_every_kind_of_condition():
    admitted = {
        "tools has a": "12",
        "tools has any {a, c}": "126",
        "tools has all {a, b}": "1",
        "tools lacks a": "36",
        "tools is empty": "3",
        "tools is answered": "1236",
        "tools is missing": "4",
        "age = 20": "1",
        "age != 20": "236",
        "age in {9, 100}": "36",
        "age < 20": "3",
        "age <= 25": "13",
        "age > 30": "6",
        "age >= 30 and tools has b": "6",
        "tools has z": "",
    }
    results = ruleql.run(
        PEOPLE + "rules r from T {\n" + "".join(f"if {premise} then d = x\n" for premise in admitted) + "}"
    )
    found = rows(results, "select premise, n_a, predicate, p_value, p_adjusted from rules")
    assert len(found) == len(admitted)
    for premise, n_a, predicate, p_value, p_adjusted in found:
        assert (
            "".join(object for (object,) in rows(results, f"select object from data.T where {predicate}"))
            == admitted[premise]
        )
        assert (n_a, p_adjusted) == (len(admitted[premise]), min(1, p_value * len(admitted)))
    assert "unseen_value" in notes(results)


def test_search_corrects_for_every_rule_that_could_have_come_up():
    table = example(11, rows=400, columns=3)
    results = ruleql.run(table.spec("rules r from T { method search; max conditions 1; conclude {x} }"))
    offered = sum(
        len(list(twins.offered_conditions("f", table.column(at), kind))) for at, kind in enumerate(table.kinds)
    )
    p_value, p_adjusted = rows(results, "select p_value, p_adjusted from rules where rank = 1")[0]
    assert p_adjusted == pytest.approx(p_value * offered) and p_adjusted < 1


@pytest.mark.parametrize("method", ["search", "classes", "shortest"])
def test_holdout_and_segments_are_in_the_predicate(method):
    spec = example(2, rows=300, columns=3).spec(f"rules r from T {{ method {method}; holdout 30%; by f2 }}")
    results = ruleql.run(spec)
    query = "select predicate, decision, n_a, holdout_n_a, holdout_confidence from rules where rank <= 3"
    assert rows(results, query) == rows(ruleql.run(spec), query) != []
    assert 180 < rows(results, "select n from rule_sets where segment is null")[0][0] < 240
    for predicate, decision, n_a, held_out, confidence in rows(results, query):
        assert rows(results, f"select count(*) from data.T where {predicate}") == [(n_a,)]
        other_side = (
            f"select count(*), avg((d = '{decision}')::int) from data.T where {predicate.replace('NOT md5', 'md5')}"
        )
        assert rows(results, other_side) == [(held_out, pytest.approx(confidence))]


def test_weighted_fisher_takes_each_side_at_its_effective_size():
    lines = "| a | x | 2 |\n" * 8 + "| a | y | 1 |\n" * 4 + "| b | x | 1 |\n" * 3 + "| b | y | 3 |\n" * 9
    spec = f"source s = rows {{\n| f | d | w |\n{lines}}}\nprofile P from s {{ weight by w; optional * }}\ntable T from P {{ conditions f; decision d }}\n"
    results = ruleql.run(
        spec + "rules a from T { if f = a then d = x }\nrules b from T { method search }\nrules c from T"
    )
    # The premise: 20² / 36 rounds to 11, 80% of them x. The others: 30² / 84 rounds to 11, 10% of them x.
    expected = (pytest.approx(20 * 50 / 120), pytest.approx(twins.fisher(22, 11, 10, 9)))
    assert rows(results, "select n_a, p_value from rules where premise = 'f = a' and decision = 'x'") == [expected] * 3


def test_apply_fires_the_most_confident_rule(run):
    arrivals = """source new = rows {
        | d | c5 | c4 | c3  | c2 | c1  | object |
        | 3 | 2  | 1  | 0;2 | 0  | 1   | y1     |
        | 1 | *  | 0  | 1   | 1  | 2   | y2     |
        | 1 | 1  | 2  | 2   | 2  | 0;1 | y3     |
    }"""
    results = run(f'use "{SPECS / "paper.rql"}"\n{arrivals}\napply ranked to new')
    assert rows(results, "select object, decision, rank from predictions") == [
        ("y1", "3", 2),
        ("y2", "2", 3),
        ("y3", None, None),
    ]
    assert rows(
        results, "select objects, covered, judged, correct, known, majority, majority_correct from applications"
    ) == [(3, 2, 2, 1, 3, "2", 0)]


def test_apply_compares_numbers_that_the_table_never_had():
    new = "source new = rows {\n| tools | age |\n| q | 55 |\n| q | 5 |\n}\n"
    results = ruleql.run(PEOPLE + new + "rules r from T { if age > 30 then d = y }\napply r to new")
    assert rows(results, "select object, decision from predictions") == [("1", "y"), ("2", None)]


def test_a_condition_that_gives_the_decision_away_is_pointed_out(run, write):
    lines = [f"{n if n % 3 == 0 else ''},{n % 2},{'left' if n % 3 == 0 else 'stayed'}\n" for n in range(300)]
    write("d.csv", "left_on,group,result\n" + "".join(lines))
    results = run(
        'source s = "d.csv"\ntable T from s { conditions *; decision result }\nrules r from T { method search }'
    )
    assert rows(results, "select feature from notes where kind = 'giveaway'") == [("left_on",)]
    assert "gives away" in results.text()


def test_a_written_rule_may_test_a_feature_that_is_not_useful():
    spec = "source s = rows {\n| a | b | d |\n| x | 1 | p |\n| x | 2 | q |\n}\ntable T from s { conditions useful; decision d }"
    assert rows(ruleql.run(spec + "\nrules r from T { if a = x then d = p }"), "select n_a, n_ab from rules") == [
        (2, 1)
    ]


def test_apply_ignores_a_where_on_the_decisions_column():
    new = "source new = rows {\n| tools | age | d |\n| a | 5 | |\n}\n"
    spec = PEOPLE.replace("mandatory d", "where d != z; mandatory result from d").replace(
        "decision d", "decision result"
    )
    assert rows(
        ruleql.run(f"{spec}{new}rules r from T {{ if tools has a then result = x }}\napply r to new"),
        "select decision from predictions",
    ) == [("x",)]
