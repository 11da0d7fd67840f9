"""The `apply` statement."""

from conftest import SPECS, rows
from examples import PEOPLE

import ruleql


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


def test_apply_ignores_a_where_on_the_decisions_column():
    new = "source new = rows {\n| tools | age | d |\n| a | 5 | |\n}\n"
    spec = PEOPLE.replace("mandatory d", "where d != z; mandatory result from d").replace(
        "decision d", "decision result"
    )
    assert rows(
        ruleql.run(f"{spec}{new}rules r from T {{ if tools has a then result = x }}\napply r to new"),
        "select decision from predictions",
    ) == [("x",)]
