"""The `rules` statement: written rules, holdouts and segments."""

import pytest
import twins
from conftest import notes, rows
from examples import PEOPLE, example

import ruleql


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


def test_a_weighted_rule_must_also_pass_on_people():
    lines = "| a | x | 2 |\n" * 8 + "| a | y | 1 |\n" * 4 + "| b | x | 1 |\n" * 3 + "| b | y | 3 |\n" * 9
    spec = f"source s = rows {{\n| f | d | w |\n{lines}}}\nprofile P from s {{ weight by w; optional * }}\ntable T from P {{ conditions f; decision d }}\n"
    results = ruleql.run(
        spec + "rules a from T { if f = a then d = x }\nrules b from T { method search }\nrules c from T"
    )
    # Weighted it is 80% against 10%, but that is only 8 of 12 people against 3 of 12.
    expected = (pytest.approx(20 * 50 / 120), pytest.approx(twins.fisher(24, 12, 11, 8)))
    assert rows(results, "select n_a, p_value from rules where premise = 'f = a' and decision = 'x'") == [expected] * 3


def test_a_written_rule_may_test_a_feature_that_is_not_useful():
    spec = "source s = rows {\n| a | b | d |\n| x | 1 | p |\n| x | 2 | q |\n}\ntable T from s { conditions useful; decision d }"
    assert rows(ruleql.run(spec + "\nrules r from T { if a = x then d = p }"), "select n_a, n_ab from rules") == [
        (2, 1)
    ]


@pytest.mark.parametrize("rule", ["method search; conclude {drop}", "if credits >= 60 then out = drop"])
def test_a_bound_is_stored_as_a_comparison(rule):
    lines = "| 10 | stay |\n| 20 | stay |\n| 60 | drop |\n| 120 | drop |\n" * 10
    results = ruleql.run(f"""source s = rows {{\n| credits | out |\n{lines}}}
    profile P from s {{ optional credits ordered; mandatory out }}
    table T from P {{ conditions credits; decision out }}
    rules r from T {{ {rule} }}""")
    [(predicate,)] = rows(results, "select predicate from rules where premise = 'credits >= 60'")
    unseen = "(values ('9'), ('59.5'), ('60'), ('90'), ('150'), ('*'), (null)) new(credits)"
    assert rows(results, f"select credits from {unseen} where {predicate}") == [("60",), ("90",), ("150",)]


def test_other_is_no_step_of_a_scale():
    lines = "| low | p |\n| mid | p |\n| high | q |\n| dunno | q |\n" * 10
    results = ruleql.run(f"""source s = rows {{\n| mood | d |\n{lines}}}
    profile P from s {{ optional mood in {{low, mid, high}} ordered otherwise other; mandatory d }}
    table T from P {{ conditions *; decision d }}
    rules found from T {{ method search }}
    rules written from T {{
        if mood >= mid then d = q; if mood > high then d = q; if mood <= high then d = q; if mood = other then d = q
    }}""")
    admitted = {"mood >= mid": 20, "mood > high": 0, "mood <= high": 30, "mood = other": 10}
    assert dict(rows(results, "select premise, n_a from rules where rule_set = 'written'")) == admitted
    assert rows(results, "select premise from rules where rule_set = 'found' and n_a > 10") == [("mood <= mid",)]
    for predicate, n_a in rows(results, "select predicate, n_a from rules"):
        assert rows(results, f"select count(*) from data.T where {predicate}") == [(n_a,)]


def test_one_number_is_one_step():
    lines = "| 1 | p |\n| 2.5 | p |\n| 2.50 | q |\n| 2,5 | q |\n| 3 | q |\n| 04 | q |\n| 4 | q |\n" * 10
    results = ruleql.run(f"""source s = rows {{\n| x | d |\n{lines}}}
    profile P from s {{ optional x ordered; mandatory d }}
    evaluate P
    table T from P {{ conditions x; decision d }}
    rules found from T {{ method search; min support 40 }}
    rules written from T {{ if x >= 2.50 then d = q; if x = 2.50 then d = q; if x < 2.5 then d = p }}""")
    assert rows(results, "select count from feature_values where feature = 'x'") == [(10,), (30,), (10,), (20,)]
    assert rows(results, "select n_a from rules where rule_set = 'written' order by n_a") == [(10,), (30,), (60,)]
    assert rows(results, "select n_a from rules where rule_set = 'found' and premise like 'x >= 2.5%'") == [(60,)]


@pytest.mark.parametrize("owner", ["P", "s"])
@pytest.mark.parametrize(("chosen", "expected"), [("*", ["age", "same"]), ("useful", ["age"])])
def test_conditions_leave_out_names_and_patterns(chosen, expected, owner):
    results = ruleql.run(f"""source s = rows {{
        | age | gender | exit_day | exit_why | same | d |
        | 1   | f      | 1        | a        | k    | x |
        | 2   | m      | 2        | b        | k    | y |
    }}
    profile P from s {{ optional * }}
    table T from {owner} {{ conditions {chosen} except gender, "exit_*"; decision d }}""")
    assert rows(results, "select list(feature) from table_features where role = 'condition'") == [(expected,)]
