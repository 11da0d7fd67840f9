"""An exported query reads typed dates, times and durations as ruleql does. All of it is synthetic."""

import sqlite3
from contextlib import closing

import duckdb
import pandas as pd
import pytest
import servers

import ruleql

COLUMNS = {
    "moment": ("timestamp", ["2026-01-31 00:00:00", "2026-01-31 08:00:01.500"], "2026-01-31"),
    "exact": ("timestamp", ["2026-01-31T08:00:01.500", "2026-01-31T00:00:00"], "2026-01-31 08:00:01.5"),
    "zoned": ("timestamptz", ["2026-02-01 00:00:00+00:00", "2026-01-31 23:00:00+00:00"], "2026-02-01"),
    "day": ("date", ["2026-01-31", "2026-02-01"], "2026-01-31"),
    "clock": ("time", ["09:30", "00:00:00.000"], "09:30:00"),
    "span": ("interval", ["1 day 2 hours", "2 hours"], "26:00:00"),
    "typed_in": ("text", ["2026-01-31", "2026-01-31 00:00:00"], "2026-01-31"),
}
"""Each column's type, its two cells, and the text of the first."""
EXPECTED = sorted([*(("2026-01-31", name) for name in [*COLUMNS, "late"]), ("2026-01-31 08:00:00", "early")])


@pytest.fixture(scope="module")
def results():
    old = {name: [text, "2020-01-01"] for name, (*_, text) in COLUMNS.items()}
    old |= {"id": [1, 2], "since": old["zoned"], "tags": [[*COLUMNS, "late"], ["early"]]}
    written = "; ".join(f'if {name} = "{text}" then tags has {name}' for name, (*_, text) in COLUMNS.items())
    spec = f"""
        source old = "old"
        profile P from old {{ key id; optional * }}
        table T from P {{ conditions *; decision tags }}
        rules R from T {{
            {written}
            if since >= "2026-02-01" then tags has late; if since < "2026-02-01" then tags has early
            best 20
        }}
    """
    with ruleql.run(spec, sources={"old": pd.DataFrame(old)}) as found:
        yield found


def decided(results, engine, connection, **changes):
    columns = COLUMNS | {"id": ("timestamp", ["2026-01-31 00:00:00", "2026-01-31 08:00:00"]), "since": COLUMNS["zoned"]}
    columns |= changes
    connection.execute(f"create table cells ({', '.join(f'{name} {kind}' for name, (kind, *_) in columns.items())})")
    for row in zip(*(cells for _, cells, *_ in columns.values()), strict=True):
        connection.execute(f"insert into cells values {row}")
    query = ruleql.export(results, "R", to=engine, table="cells")
    return sorted(row[:2] for row in connection.execute(query).fetchall())


def test_duckdb_in_another_zone(results):
    with duckdb.connect() as connection:
        connection.execute("set TimeZone = 'America/Lima'")
        assert decided(results, "duckdb", connection) == EXPECTED
        connection.execute("set TimeZone = 'UTC'")
        applied = ruleql.apply(results, "R", connection.sql("from cells").df())
    assert sorted(row[:2] for row in applied.fetchall()) == EXPECTED


def test_sqlite(results):
    with closing(sqlite3.connect(":memory:")) as connection:
        assert decided(results, "sqlite", connection, span=("time", ["26:00:00", "02:00:00"])) == EXPECTED


@pytest.mark.servers
def test_postgres_in_another_zone_and_style(results):
    import psycopg

    with servers.postgres() as (url, _), psycopg.connect(url) as connection:
        connection.execute("set DateStyle = German; set TimeZone = 'America/Lima'")
        assert decided(results, "postgresql", connection) == EXPECTED
