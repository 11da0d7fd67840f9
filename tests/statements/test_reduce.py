"""The `reduce` statement."""

from unittest.mock import patch

import twins
from conftest import SPECS, rows
from examples import example

import ruleql


def test_the_papers_table_reduced(tmp_path):
    results = ruleql.run(SPECS / "reduction.rql", out=tmp_path / "out")
    assert rows(results, "select features from reducts") == [(["c2", "c3", "c5"],)]
    assert rows(results, "select decision, lower, upper from approximations") == [("1", 2, 4), ("2", 2, 6), ("3", 2, 4)]
    assert rows(results, "select object from object_regions where not certain") == [("x3",), ("x4",), ("x9",), ("x10",)]
    assert "These 3 of your 5 questions tell “d” as well as all of them" in results.text()


def test_too_many_reducts_leave_the_core_and_one():
    table = example(5, rows=12, columns=9, values=9)
    every = twins.reducts(table.table, table.decisions)
    with patch("ruleql.limits.REDUCTS", 2):
        results = ruleql.run(table.spec("reduce T", "counted"))
    [(reduct,)] = rows(results, "select features from reducts")
    assert len(every) > 2 and [int(name[1:]) for name in reduct] in every
    assert rows(results, "select complete from reductions") == [(False,)]
    assert "too many" in " ".join(results.text().split())
