"""A run, `apply` on its results, and the exported query on each engine say the same of untidy, synthetic cells."""

import sqlite3
from contextlib import closing
from random import Random
from typing import NamedTuple
from unicodedata import normalize

import duckdb
import polars as pl
import pytest
import servers
from conftest import rows

import ruleql
from ruleql import limits

CITY = 'city\'s "name" */'
PROFILE = r"""
    where status != gone and fee >= 0
    optional city from "city's \"name\" */" missing {"n/a"} unknown {"không rõ"}
    optional code exact
    optional level ordered
    optional mood in {low = "1" | "very, low", mid = "2.5", high = "3" | "rất cao"} ordered otherwise other
    optional fee number missing {99} unknown {"?"} reads {"none at all" = 0.125}
    optional share number
    optional age bins {young < 30, middle <= 59.5, old} when mood != low
    optional tools set empty {nothing} unknown {"?"} missing {"-"}
    optional diet set split "," in {"rice, fried", "cá", "7"} otherwise other
    optional marks set bins {poor < 5, good}
    optional boxes from columns "box *" empty {""} missing {skip} when level >= 2.5
    optional wish first split "," in {"rice, fried", "cá", rice}
    optional ways from columns "way *" ticked {y} typed {other}
    optional day
    optional tags set
    optional left
"""
PREMISES = r"""
    city = "Hà Nội" / city in {"Straße", "O'Hara \\ ${x} %"} / city != "Huế" / city is missing / city is unknown
    / city = 2 / code = "É" / code = a / level >= 2.5 / level = 10 / level is answered
    / mood = other / mood <= mid / mood = high / mood = mid / mood is missing
    / fee > 1234.5 / fee <= 0.125 / fee = 12.5 / fee is missing / fee is unknown / fee != 1000
    / share >= 85.5% / share < 0.2 / age = young / age <= middle / age is missing
    / tools has pen / tools has all {pen, "bút chì"} / tools lacks 2 / tools is empty / tools is unknown / tools is missing
    / diet has "rice, fried" / diet has other / diet has any {"cá", 7} / diet is empty / marks has poor / marks lacks good
    / boxes has a / boxes has No / boxes is empty / boxes is missing / boxes is unknown / boxes lacks "b c"
    / day >= "2026-02-01" / tools has pen and fee < 1000 / wish = "rice, fried" / wish = rice / wish is missing
    / ways has other / ways has bus / ways is missing
""".split("/ ")  # noqa: SIM905
WRITTEN = "\n".join(f"if {premise.strip()} then tags has t{at}" for at, premise in enumerate(PREMISES))
SPEC = f"""
profile P from old {{ key id, site {PROFILE} }}
table Tagged from P {{ conditions * except left; decision tags }}
rules each from Tagged {{ {WRITTEN}\n best 100 }}
table T from P {{ conditions * except tags; decision left }}
scorecard card from T {{ conclude left = yes; folds 0 }}
rules found from T {{ method search; max conditions 2 }}
table Plain from old {{ conditions tools, code; decision left }}
rules classes from Plain {{ best 40 }}
profile G from old {{
    group by person
    optional tools set empty {{nothing}} unknown {{"?"}}
    optional height number unknown {{"?"}} when tools lacks 2
    optional home
    optional left set
}}
table Persons from G {{ conditions *; decision left }}
rules grouped from Persons {{
    if tools is unknown then left has yes; if height > 170 and home = a then left has yes
    if height is unknown then left has no; if tools has pen then left has no; best 9
}}
"""
NAMES = ("each", "card", "found", "classes", "grouped")
CHOICES = {
    "status": ["here"] * 8 + ["gone", ""],
    CITY: ["Hà Nội", "Hà Nội", "Huế", "Straße", "STRASSE", "O'Hara \\ ${x} %", "2", "2.00", "n/a", "không rõ", "*", ""],
    "code": ["É", "é", "a", "A", "*"],
    "level": ["1", "2.5", "2.50", "10", "1e1", "+3", "3", "10", "", "*"],
    "mood": ["1", "1.0", "very, low", "2.5", "2,5", "2.50", "03", "rất cao", "rất cao", "meh", ""],
    "fee": ["12.5", "$12.50", "1,234.5", "1 234.51", "1,000", "2'000'000", "−3", "99", "99.0", "?", "none at all", "7"],
    "share": ["85.5%", "85.4 %", "100%", "5%", "19,9%", ""],
    "age": ["18", "29.99", "30", "59.5", "59,6", "70.0", "*", ""],
    "tools": ["pen", "pen;bút chì", "{pen, 2.0}", "bút chì ; 2", "nothing", "{}", "nothing;pen", "pen;?", "-", "-;", "pens", "{ }"],
    "diet": ["rice, fried", "rice, fried,rice, fried", "cá,rice, fried", "rice", "7.0, tofu", "{}", "", ",cá"],
    "marks": ["4;9", "4.99", "5; 7,5", "", "*;3"],
    "box a": ["1", "0", "", "", "skip"],
    "box b c": ["yes", "no", "no", "false", "*"],
    "box No": ["No", "", ""],
    "wish": ["rice, fried,cá", "cá , rice, fried", "rice,cá", "rice", "{cá, rice}", ",rice", "*", ""],
    "way bus": ["y", "n", ""],
    "way other": ["on foot", "xe đạp", "no", "", ""],
    "day": ["2026-01-31", "2026-02-01", "2026-02-01 08:00:00", "", "*"],
}  # fmt: skip


def untidy(text, random):
    """Another way to write the same cell."""
    text = random.choice([str, str, str.upper, str.title])(text)
    text = normalize(random.choice(["NFC", "NFD"]), text)
    if random.random() < 0.3:
        text = text.replace(" ", random.choice(["  ", "\xa0", " \t"])) + random.choice([" ", "  "])
    return random.choice(["", "", " "]) + text if text.strip() else random.choice(["", None])


def people(seed, size):
    random, made = Random(seed), []
    for number in range(size):
        row = {name: random.choice(choices) for name, choices in CHOICES.items()}
        causes = (row[CITY] == "Hà Nội") + ("pen;" in row["tools"]) + (row["fee"] == "7") + (row["box a"] == "1")
        row = {name: untidy(cell, random) for name, cell in row.items()}
        person = number // 2
        row |= {"id": f"{number}{random.choice(['', '.0', ' '])}", "site": random.choice(["a|b", "c"])}
        row |= {"person": str(person), "home": random.choice(["ab"[person % 2], "", "*"])}
        row |= {"height": random.choice([str(160 + person % 20), "", "?"])}
        row["tags"] = ";".join(f"t{at}" for at in range(len(PREMISES)) if random.random() < 0.5)
        made.append(row | {"left": "yes" if random.random() < 0.08 + 0.6 * causes else "no"})
    return pl.DataFrame(made, infer_schema_length=None)


class Learnt(NamedTuple):
    results: ruleql.Results
    intake: pl.DataFrame
    expected: dict


@pytest.fixture(scope="module")
def learnt():
    intake = people(2, 400).drop("tags", "left")
    sources = 'source old = "old"\nsource new = "new"\n'
    spec = sources + SPEC + "".join(f"apply {name} to new\n" for name in NAMES)
    with ruleql.run(spec, sources={"old": people(1, 900), "new": intake}) as results:
        decided = "select object, decision, confidence from predictions where rule_set = '{}'"
        expected = {name: rows(results, decided.format(name)) for name in NAMES}
        yield Learnt(results, intake, expected | {"card": rows(results, "select object, points, risk from scores")})


def comparable(found):
    return sorted((key, str(said), round(number or 0, 12)) for key, said, number, *_ in found)


def assert_agrees(learnt, engine, ask, names=NAMES):
    for name in names:
        found = ask(ruleql.export(learnt.results, name, to=engine, table="cells"))
        assert comparable(found) == comparable(learnt.expected[name]), name


def test_the_cells_tell_every_rule_apart(learnt):
    fired = [decision for _, decision, _ in learnt.expected["each"]]
    objects = len({key for key, *_ in learnt.expected["each"]})
    never = {at for at in range(len(PREMISES)) if not 0 < fired.count(f"t{at}") < objects}
    # `where fee >= 0` leaves nobody without a fee; `grouped` tests such states.
    assert {PREMISES[at].strip() for at in never} <= {"fee is missing", "fee is unknown"}
    assert all(len({said for _, said, _ in learnt.expected[name]}) > 1 for name in NAMES)


def test_apply_gives_what_the_run_did(learnt):
    for name in NAMES:
        found = ruleql.apply(learnt.results, name, learnt.intake).fetchall()
        assert [row[:3] for row in found] == learnt.expected[name], name


def test_duckdb(learnt):
    with duckdb.connect() as connection:
        connection.register("cells", learnt.intake)
        assert_agrees(learnt, "duckdb", lambda query: connection.execute(query).fetchall())


def test_sqlite(learnt):
    with closing(sqlite3.connect(":memory:")) as connection:
        learnt.intake.to_pandas().to_sql("cells", connection, index=False)
        assert_agrees(learnt, "sqlite", lambda query: connection.execute(query).fetchall())


@pytest.mark.servers
def test_postgres(learnt):
    import psycopg

    columns = ", ".join('"' + name.replace('"', '""') + '" text' for name in learnt.intake.columns)
    with servers.postgres() as (url, _), psycopg.connect(url) as connection:
        connection.execute(f"create table cells ({columns})")
        with connection.cursor().copy("copy cells from stdin") as copy:
            for row in learnt.intake.iter_rows():
                copy.write_row(row)
        connection.execute("set transaction read only")
        assert_agrees(learnt, "postgresql", lambda query: connection.execute(query).fetchall())


@pytest.mark.servers
def test_spark(learnt, tmp_path, monkeypatch):
    from pyspark.sql.connect.session import SparkSession

    random = Random(3)
    ages = [random.randrange(18, 60) for _ in range(2000)]
    left = ["yes" if random.random() < (0.8 if age > 45 else 0.1) else "no" for age in ages]
    plain = pl.DataFrame({"id": range(len(ages)), "age": ages, "left": left})
    learnt.intake.write_parquet(tmp_path / "cells.parquet")
    plain.write_parquet(tmp_path / "plain.parquet")
    with servers.spark() as cluster:
        for table in ("cells", "plain"):
            cluster.publish(table, tmp_path / f"{table}.parquet")
        session = SparkSession(cluster.url)
        assert_agrees(learnt, "spark", lambda query: session.sql(query).collect())
        session.stop()

        spec = f"""
            source far = table "plain" at "{cluster.url}"
            source near = "plain.parquet"
            profile P from far {{ key id; optional age number; optional left }}
            table T from P {{ conditions age; decision left }}
            scorecard card from T {{ folds 0 }}
            apply card to far {{ top 100 }}
            apply card to near {{ top 100 }}
        """
        monkeypatch.setattr(limits, "CLUSTER_DRAW", 1000)
        with ruleql.run(spec, sources={"near": plain}) as results:
            scores = "select * exclude source from scores where source = '{}' order by rank"
            assert rows(results, scores.format("far")) == rows(results, scores.format("near"))
            assert all(ages[int(key)] > 45 for (key,) in rows(results, "select object from scores where selected"))
        monkeypatch.setattr(limits, "CLUSTER_SCORES", 1000)
        with pytest.raises(ruleql.LimitError, match="ruleql export RESULTS card --to spark --table"):
            ruleql.run(spec, sources={"near": plain})
