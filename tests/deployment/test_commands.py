"""`ruleql apply` and `ruleql export` as their users meet them. The data is synthetic."""

import csv
import json
import lzma
import sqlite3
import subprocess
import sys
from contextlib import closing
from fractions import Fraction

import duckdb
import openpyxl
import pandas as pd
import polars as pl
import pytest
from conftest import ROOT, rows

import ruleql
from ruleql import limits

# Of each ten with a debt eight leave, and of the others one.
OLD = "id;debt;age;left\n" + "".join(
    f"{n};{'yes' if n % 2 else 'no'};{18 + n // 20 % 7},5;{'yes' if n // 2 % 10 < (8 if n % 2 else 1) else 'no'}\n"
    for n in range(400)
)
SPEC = """
source old = "old.csv" { delimiter ";"; decimal "," }
profile P from old { key id; optional debt; optional age number; optional left }
table T from P { conditions debt, age; decision left }
scorecard card from T { conclude left = yes; folds 0; max rules 1 }
rules written from T { if debt = yes and age > 10 then left = yes }
rules idle from T { if debt = yes then left = no }
"""
NEW = "age;id;Debt\n20;=1+1;YES\n21;b;no\n9,5;c; yes\n"


@pytest.fixture
def results(write):
    write("old.csv", OLD)
    write("new.csv", NEW)
    with ruleql.run(write("job.rql", SPEC)) as results:
        results.path.with_name("old.csv").unlink()
        yield results


def test_a_ranked_list_with_its_reasons(results, cli):
    header, *listed = csv.reader(cli("apply", "job.rql", "card", "new.csv").stdout.splitlines())
    assert header == ["object", "points", "risk", "rank", "reasons"]
    assert {row[0] for row in listed[:2]} == {"'=1+1", "c"} and [row[3] for row in listed] == ["1", "2", "3"]
    assert [float(row[2]) for row in listed] == pytest.approx([0.8, 0.8, 0.1], abs=0.08)
    [(base, premise, points)] = rows(results, "select base_points, premise, points from scorecards, scorecard_rules")
    assert {(int(row[1]), row[4]) for row in listed} == {(base, ""), (base + points, f"{premise} ({points:+})")}
    for top in ("1", "33%"):
        done = cli("apply", "job.rql", "card", "new.csv", "--top", top)
        assert list(csv.reader(done.stdout.splitlines()))[1:] == listed[:1] and "2 objects tie" in done.stderr


def test_decisions_go_to_a_file_and_never_over_the_data(results, cli, tmp_path):
    for _ in range(2):
        assert cli("apply", "job.rql", "written", "new.csv", "--out", "list.csv").stdout == ""
    assert (tmp_path / "list.csv").read_text("utf-8-sig") == "object,decision,confidence\n'=1+1,yes,0.8\nb,,\nc,,\n"
    ruleql.apply(results, "written", tmp_path / "new.csv", out=tmp_path / "list.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "list.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    (tmp_path / "mine.csv").write_text(NEW)
    for name, reason in (("new.csv", "is the data itself"), ("mine.csv", "is not an export")):
        with pytest.raises(ruleql.DataError, match=reason):
            ruleql.apply(results, "written", tmp_path / "new.csv", out=tmp_path / name)
        assert (tmp_path / name).read_text() == NEW


def test_frames_go_in_and_come_out(results):
    cells, remarks = {"debt": ["yes"] * 12, "age": range(100, 112)}, []
    found = ruleql.apply(results.path, "written", pd.DataFrame(cells), remark=remarks.append).df()
    assert found.values.tolist() == [[str(n), "yes", 0.8] for n in range(1, 13)]
    assert "18.5 … 24.5" in remarks[0] and "lacks the key id" in remarks[1]
    assert ruleql.apply(results, "card", pl.DataFrame(cells), top=5).pl()["rank"].to_list() == [1, 2, 3, 4, 5]
    assert ruleql.apply(results, "idle", pl.DataFrame(cells)).fetchall()[0] == ("1", None, None)


def test_applying_compiles_nothing(results, tmp_path):
    code = "import ruleql, sys; ruleql.apply('job.rql', 'card', 'new.csv'); assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    ("name", "cells", "options", "message"),
    [
        ("cart", NEW, {}, "did you mean card"),
        ("card", "id;age\n1;20\n", {}, "bad.csv has no column for debt"),
        ("card", "id;debt\n" + "".join(f"{n};Y\n" for n in range(12)), {}, "12 of the 12 answers to debt .* are new"),
        ("written", "id;debt;age\n1;yes;old\n", {}, "is not a number"),
        ("written", NEW, {"top": 5}, "do not rank"),
        ("card", NEW, {"top": 0}, "such as 500"),
        ("card", NEW, {"top": Fraction(1, 2)}, "such as 10%"),
        ("card", NEW, {"out": "list.txt"}, ".csv or .xlsx"),
    ],
)
def test_mistakes(results, write, name, cells, options, message):
    with pytest.raises(ruleql.RuleqlError, match=message):
        ruleql.apply(results, name, write("bad.csv", cells), **options)


def test_results_that_hold_no_recipe_say_what_to_do(write, tmp_path):
    write("old.csv", OLD)
    with ruleql.run(write("job.rql", SPEC), rows=False) as results:
        assert rows(results, "select distinct recipe from store.recipes") == [(None,)]
        with pytest.raises(ruleql.DataError, match="without --no-rows"):
            ruleql.export(results, "card", to="sqlite", table="t")
    earlier = write("earlier.duckdb", lzma.decompress((ROOT / "tests" / "format-1.duckdb.xz").read_bytes()))
    with ruleql.open(earlier) as results, pytest.raises(ruleql.DataError, match="run the spec again"):
        ruleql.apply(results, results.rule_sets.project("rule_set").fetchall()[0][0], tmp_path / "old.csv")


@pytest.mark.parametrize(("change", "message"), [("version = 99", "upgrade ruleql"), ("recipe = '[]'", "been changed")])
def test_a_recipe_that_cannot_be_read(results, change, message):
    results.close()
    with duckdb.connect(results.path) as connection:
        connection.execute(f"update store.recipes set {change}")
    with pytest.raises(ruleql.DataError, match=message):
        ruleql.export(results.path, "card", to="duckdb", table="t")


def test_a_recipe_of_version_1_keeps_working(results, tmp_path):
    """The file beside this one is never to be made again."""
    results.close()
    recipe = json.loads((ROOT / "tests" / "deployment" / "recipe-1.json").read_text())
    with duckdb.connect(results.path) as connection:
        connection.execute("update store.recipes set version = 1, recipe = ?", [json.dumps(recipe)])
    found = ruleql.apply(results.path, "written", tmp_path / "new.csv").fetchall()
    assert found == [("=1+1", "yes", 0.8), ("b", None, None), ("c", None, None)]


def test_the_query_reads_typed_columns_and_needs_them_all(results, cli):
    table = "create table \"new */ term\" as select 1.0 as id, 'Yes' as debt, 20 as age union all select 2.0, 'yes', 3"
    for engine, connect in (("sqlite", sqlite3.connect), ("duckdb", duckdb.connect)):
        query = cli("export", "job.rql", "written", "--to", engine, "--table", "new */ term").stdout
        with closing(connect(":memory:")) as connection:
            connection.execute(table)
            assert connection.execute(query).fetchall() == [("1", "yes", 0.8), ("2", None, None)]
            idle = ruleql.export(results, "idle", to=engine, table="new */ term")
            assert connection.execute(idle).fetchall() == [("1", None, None), ("2", None, None)]
            connection.execute('alter table "new */ term" drop column debt')
            with pytest.raises((sqlite3.Error, duckdb.Error), match="debt"):
                connection.execute(query)
        assert query.startswith("-- The rules written") and "*/" not in query.partition("WITH")[0]


def test_exports_that_are_refused(results, monkeypatch):
    for options, message in (({"to": "postgres", "table": "t"}, "postgresql"), ({"to": "spark", "table": ""}, "name")):
        with pytest.raises(ruleql.SpecError, match=message):
            ruleql.export(results, "card", **options)
    monkeypatch.setattr(limits, "EXPORTED_RULES", 0)
    with pytest.raises(ruleql.LimitError, match="keep fewer"):
        ruleql.export(results, "written", to="duckdb", table="t")


def test_a_repeated_column_name_is_numbered(run, write):
    write("twice.csv", "other,other,left\n" + "a,x,yes\na,y,no\n" * 10)
    results = run("""
        source s = "twice.csv"
        profile P from s { optional second from column 2; optional left }
        table T from P { conditions second; decision left }
        rules r from T { if second = x then left = yes }
    """)
    query = ruleql.export(results, "r", to="duckdb", table="t")
    with duckdb.connect() as connection:
        connection.execute("create table t as select 'y' as other, 'x' as other_2")
        assert connection.execute(query).fetchall() == [("1", "yes", 1.0)] and "must call it: other_2" in query


def test_an_empty_card_needs_no_column_and_no_key(run, write):
    data = write("noise.csv", "f,d\n" + "a,p\na,q\nb,p\nb,q\n" * 10)
    learnt = run(
        'source s = "noise.csv"\ntable T from s { conditions f; decision d }\nscorecard c from T { conclude {p} }'
    )
    scores = ruleql.apply(learnt, "c", data).fetchall()
    assert sorted((int(row[0]), row[2]) for row in scores) == [(n, 0.5) for n in range(1, 41)]
