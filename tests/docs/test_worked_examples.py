"""The made-up examples that open the sections of docs/method.md give the figures that it quotes."""

import pandas as pd
import pytest

import ruleql

JOB_AND_RESULT = "table T from P { conditions job; decision result }"


def query(header, counts, statements, sql, clauses="optional *"):
    """Runs statements on a profile P that has each row of `counts` so many times."""
    rows = [row.split() for row, count in counts.items() for _ in range(count)]
    frame = pd.DataFrame(rows, columns=header.split())
    spec = f'source s = "s.csv"\nprofile P from s {{ {clauses} }}\n{statements}'
    with ruleql.run(spec, sources={"s": frame}) as results:
        return results.sql(sql).fetchall()


def test_evidence():
    sql = "select round(effective, 1) from profiles"
    assert query("q w", {"a 1": 3, "b 5": 1}, "evaluate P", sql, "weight by w; optional q") == [(2.3,)]


def test_features():
    sql = "select round(theta, 3), verdict from features"
    assert query("q", {"a": 98, "b": 2}, "evaluate P", sql) == [(0.897, "useless")]


def test_values():
    sql = "select value from feature_values where verdict = 'rare'"
    assert query("q", {"a": 3, "b": 40, "c": 57}, "evaluate P", sql) == [("a",)]


@pytest.mark.parametrize(("times", "marked"), [(10, 1), (1, 0)])
def test_crosstabs(times, marked):
    counts = {"evening yes": 3 * times, "evening no": 2 * times, "day yes": 3 * times, "day no": 12 * times}
    sql = "select count(*) from crosstabs where value = 'yes' and by_value = 'evening' and differs = 'higher'"
    assert query("shift job", counts, "crosstab P { by shift }", sql) == [(marked,)]


def test_classes():
    counts = {"pen;laptop pass": 1, "pen pass": 1, "laptop fail": 1}
    statements = "table T from P { conditions tools; decision result }; rules r from T"
    sql = "select premise, size from classes order by premise"
    found = query("tools result", counts, statements, sql, "optional tools set; optional result")
    assert found == [("tools has laptop", 2), ("tools has pen", 2)]


def test_measures():
    counts = {"yes fail": 16, "yes pass": 4, "no fail": 24, "no pass": 56}
    statements = f"{JOB_AND_RESULT}; rules r from T {{ if job = yes then result = fail }}"
    [found] = query(
        "job result", counts, statements, "select support, confidence, lift, implication_index, intensity from rules"
    )
    assert found == pytest.approx((0.16, 0.8, 2, -2.31, 0.99), abs=0.005)


def test_reduction():
    counts = {"evening yes fail": 1, "evening no pass": 1, "morning no pass": 1}
    statements = "table T from P { conditions *; decision result }; reduce T"
    assert query("shift job result", counts, statements, "select features from reducts") == [(["job"],)]


def test_implications():
    counts = {"yes yes": 29, "yes no": 1, "no yes": 31, "no no": 39}
    sql = "select round(intensity, 3), edge from implications where n_a = 30 and n_b = 60"
    assert query("fractions multiplying", counts, "implications P", sql) == [(0.999, True)]
