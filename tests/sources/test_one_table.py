"""One awkward table gives the same objects from every format and engine. All of it is synthetic."""

import json
import sqlite3
import zipfile
from contextlib import closing
from datetime import date, datetime, time, timedelta
from unicodedata import normalize
from zoneinfo import ZoneInfo

import duckdb
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest
import servers
import xlwt
from conftest import counts, notes, rows

import ruleql

HANOI = ZoneInfo("Asia/Ho_Chi_Minh")
NAMES = [normalize("NFD", "Việt"), "Hà", "Ha"]
TYPED = {
    "id": NAMES,
    "day": [date(2026, 1, 31), date(1999, 12, 1), None],
    "moment": [datetime(2026, 1, 31), datetime(2026, 1, 31, 8, 0, 1), None],
    "clock": [time(0), time(9, 30), None],
    "span": [timedelta(hours=26), timedelta(minutes=5), None],
    "zoned": [datetime(2026, 2, 1, 3, tzinfo=HANOI), datetime(2026, 2, 1, 7, tzinfo=HANOI), None],
    "tools": [["a", "b"], [], None],
    "blank": [None, None, None],
}
TEXT = TYPED | {
    "day": ["2026-01-31", "1999-12-01", None],
    "moment": ["2026-01-31", "2026-01-31 08:00:01", None],
    "clock": ["00:00:00", "09:30:00", None],
    "span": ["26:00:00", "00:05:00", None],
    "zoned": ["2026-02-01 03:00:00", "2026-02-01 07:00:00", None],
    "tools": ["a;b", "{}", None],
}
IN_UTC = {"zoned": ["2026-01-31 20:00:00", "2026-02-01", None]}
FEATURES = (
    "optional day; optional moment; optional clock; optional span; optional zoned; optional tools set; optional blank"
)
SPEC = f"profile P from s {{ key id; {FEATURES} }}\ntable T from P {{ conditions * }}"


def assert_read(results, **changes):
    table = TEXT | {"id": ["Việt", "Hà", "Ha"], "tools": TYPED["tools"]} | changes
    assert set(map(str, rows(results, f"select object, {', '.join(list(table)[1:])} from data.T"))) == set(
        map(str, lines(table))
    )


def lines(table):
    return list(zip(*table.values(), strict=True))


def as_text(*names):
    return TYPED | {name: TEXT[name] for name in names}


def xlsx(path):
    book = openpyxl.Workbook()
    for line in [list(TYPED), *lines(as_text("zoned", "tools"))]:
        book.active.append(line)
    book.save(path)


def xls(path):
    formats = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    for row, line in enumerate([list(TYPED), *lines(as_text("zoned", "tools"))]):
        for column, cell in enumerate(line):
            style = xlwt.easyxf(num_format_str=formats.get(type(cell), "General"))
            sheet.write(row, column, cell / timedelta(1) if isinstance(cell, timedelta) else cell, style)
    book.save(path)


def ods_cell(value, more=""):
    match value:
        case date():
            more = f'office:value-type="date" office:date-value="{value.isoformat()}"'
        case time():
            more = f'office:value-type="time" office:time-value="{value:PT%HH%MM%SS}"'
        case timedelta():
            hours, minutes = divmod(value // timedelta(minutes=1), 60)
            more = f'office:value-type="time" office:time-value="PT{hours:02}H{minutes:02}M00S"'
        case str():
            more += f' office:value-type="string" office:string-value="{value}"'
    return f"<table:table-cell {more}/>"


def ods(path, cells=None, hidden=()):
    cells = cells or [map(ods_cell, line) for line in [list(TYPED), *lines(as_text("zoned", "tools"))]]
    shown = ['table:visibility="collapse"' * (at in hidden) for at in range(len(cells))]
    body = "".join(f"<table:table-row {shown[at]}>{''.join(line)}</table:table-row>" for at, line in enumerate(cells))
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table"))
    spaces += ' xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"'
    table = f'<office:body><office:spreadsheet><table:table table:name="S">{body}</table:table></office:spreadsheet></office:body>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:document-content {spaces}>{table}</office:document-content>")


LABELS = {"tools": {1: "a;b", 2: "{}"}}


def coded(*texts):
    return pd.DataFrame(as_text("zoned", *texts) | {"tools": [1, 2, None], "blank": [float("nan")] * 3})


def sav(path):
    frame = coded().assign(span=[26 * 3600, 300, None])
    pyreadstat.write_sav(frame, str(path), variable_value_labels=LABELS, variable_format={"span": "TIME8"})


def arff(path):
    head = "@relation t\n" + "".join(f"@attribute {name} string\n" for name in TEXT) + "@data\n"
    path.write_text(
        head + pl.DataFrame(TEXT).write_csv(include_header=False, null_value="?", quote_style="non_numeric"), "utf-8"
    )


WRITERS = {
    "d.xls": xls,
    "d.ods": ods,
    "d.csv": lambda path: pl.DataFrame(TEXT).write_csv(path),
    "d.json": lambda path: path.write_text(json.dumps(pl.DataFrame(TEXT | {"tools": TYPED["tools"]}).to_dicts())),
    "polars.parquet": lambda path: pl.DataFrame(TYPED).write_parquet(path),
    "pandas.parquet": lambda path: pd.DataFrame(TYPED | {"id": [name.encode() for name in NAMES]}).to_parquet(path),
    "d.xlsx": xlsx,
    "d.sav": sav,
    "d.dta": lambda path: pyreadstat.write_dta(coded("span"), str(path), variable_value_labels=LABELS),
    "d.xpt": lambda path: pyreadstat.write_xport(coded("span").assign(tools=TEXT["tools"]), str(path)),
    "d.arff": arff,
}


@pytest.mark.parametrize("name", WRITERS)
def test_files(run, tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert_read(run(f'source s = "{name}"\n{SPEC}'))


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_frames(frame):
    assert_read(ruleql.run(f'source s = "unused"\n{SPEC}', sources={"s": frame(TYPED)}))


def test_a_collation_does_not_merge_keys_or_answers(run, tmp_path):
    with duckdb.connect(tmp_path / "d.duckdb") as connection:
        connection.execute("create table t (id text collate nocase, f text collate noaccent)")
        connection.execute("insert into t values ('a', 'má'), ('A', 'ma'), ('b', 'mà')")
    spec = 'source s = table "t" at "duckdb:///d.duckdb"\nprofile P from s { group by id; optional f }\nevaluate P'
    assert counts(run(spec)) == {"f": {"má": 1, "ma": 1, "mà": 1}}


def test_times_in_a_workbook_that_counts_from_1904(run, tmp_path):
    book = openpyxl.Workbook()
    book.epoch = datetime(1904, 1, 1)
    for line in [list(TYPED), *lines(as_text("zoned", "tools"))]:
        book.active.append(line)
    book.save(tmp_path / "d.xlsx")
    assert_read(run(f'source s = "d.xlsx"\n{SPEC}'))


def test_duckdb_with_collations_on_a_machine_in_another_zone(cli, write, tmp_path, monkeypatch):
    with duckdb.connect(tmp_path / "d.duckdb") as connection:
        connection.register("given", pa.table(TYPED))
        connection.execute("create table t as select * replace (id collate noaccent as id) from given")
    monkeypatch.setenv("TZ", "America/Lima")
    cli("run", write("job.rql", f'source s = table "t" at "duckdb:///d.duckdb"\n{SPEC}'))
    assert_read(ruleql.open(tmp_path / "job.rql"), **IN_UTC)


def test_sqlite(run, tmp_path):
    with closing(sqlite3.connect(tmp_path / "d.db")) as connection:
        pd.DataFrame(as_text("span", "tools")).to_sql("t", connection, index=False)
    assert_read(run(f'source s = table "t" at "sqlite:///d.db"\n{SPEC}'))


@pytest.mark.servers
def test_postgres():
    import psycopg

    columns = (
        "id text, day date, moment timestamp, clock time, span interval, zoned timestamptz, tools jsonb, blank bytea"
    )
    table = TYPED | {"tools": ['["a", "b"]', "[]", None]}
    with servers.postgres() as (url, _):
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute("create database old encoding 'SQL_ASCII' template template0")
            connection.execute("create table bare (); alter role analyst set DateStyle = German")
            connection.execute("alter role analyst set TimeZone = 'America/Lima'")
        for address, names in ((url, NAMES), (url.removesuffix("postgres") + "old", ["Việt", "Hà", "Ha"])):
            with psycopg.connect(address, client_encoding="utf8") as connection:
                connection.execute(f"create table t ({columns})")
                connection.cursor().executemany(f"insert into t values (%s{', %s' * 7})", lines(table | {"id": names}))
            assert_read(ruleql.run(f'source s = table "t" at "{address}"\n{SPEC}'), **IN_UTC)
        with pytest.raises(ruleql.DataError, match="no columns"):
            ruleql.run(f'source s = table "bare" at "{url}"\n{SPEC}')


@pytest.mark.servers
def test_spark(tmp_path):
    from pyspark.sql.connect.session import SparkSession

    table = as_text("clock", "span") | {"id": [NAMES[0], "Việt", "Ha"]}
    pl.DataFrame(table, schema_overrides={"blank": pl.String}).write_parquet(tmp_path / "t.parquet")
    with servers.spark() as cluster:
        cluster.publish("raw", tmp_path / "t.parquet")
        session = SparkSession(cluster.url)
        session.sql("CREATE VIEW t AS SELECT * EXCEPT (span), CAST(span AS INTERVAL HOUR TO SECOND) AS span FROM raw")
        session.stop()
        source = f'source s = table "t" at "{cluster.url}"\n'
        found = counts(ruleql.run(f"{source}profile P from s {{ {FEATURES} }}\nevaluate P"))
        with pytest.raises(ruleql.DataError, match="the key Việt repeats"):
            ruleql.run(f"{source}profile P from s {{ key id; optional day }}\nevaluate P")
    table = TEXT | IN_UTC | {"tools": ["a", "b"]}
    assert found == {name: dict.fromkeys(table[name][:2], 1) for name in list(table)[1:-1]}


def test_a_parquet_column_does_not_number_the_rows(run, tmp_path):
    pl.DataFrame({"f": ["a", "b"], "File_Row_Number": [5, 5]}).write_parquet(tmp_path / "d.parquet")
    results = run('source s = "d.parquet"\nprofile P from s { optional f }\ntable T from P { conditions * }')
    assert rows(results, "select object from data.T") == [("1",), ("2",)]


def test_merged_cells_fill_in_xls_and_ods(run, tmp_path):
    merged = ods_cell("A", 'table:number-rows-spanned="2"')
    ods(
        tmp_path / "d.ods",
        [map(ods_cell, "fy"), [merged, ods_cell("x")], ["<table:covered-table-cell/>", ods_cell("z")]],
    )
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    sheet.write_merge(1, 2, 0, 0, "A")
    for place in ((0, 0, "f"), (0, 1, "y"), (1, 1, "x"), (2, 1, "z")):
        sheet.write(*place)
    book.save(tmp_path / "d.xls")
    for name in ("d.ods", "d.xls"):
        results = run(f'source s = "{name}"\nprofile P from s {{ optional f }}\nevaluate P')
        assert (counts(results), notes(results)) == ({"f": {"A": 2}}, {"merged_cells": 1})


def test_error_cells_are_missing_and_hidden_rows_are_counted(run, tmp_path):
    book = openpyxl.Workbook()
    for line in [["id", "tools"], [1, "#N/A"], [2, "#SPILL!"], [3, None], [4, "pen"]]:
        book.active.append(line)
    book.active["B3"].data_type = "e"
    book.active.row_dimensions[5].hidden = True
    book.save(tmp_path / "d.xlsx")
    spec = 'source s = "d.xlsx"\nprofile P from s { key id; optional tools set empty {""} }\nevaluate P\n'
    results = run(spec + "table T from P { conditions * }")
    assert rows(results, "select tools from data.T") == [(None,), (None,), ([],), (["pen"],)]
    assert notes(results) == {"error_cells": 2, "hidden_rows": 1}


def test_error_cells_and_hidden_rows_in_ods(run, tmp_path):
    error = ods_cell("", 'calcext:value-type="error"')
    cells = [map(ods_cell, "fy"), [ods_cell("a"), error], map(ods_cell, "bx"), map(ods_cell, "cx"), [ods_cell(None)]]
    ods(tmp_path / "d.ods", cells, hidden=(2, 4))
    results = run('source s = "d.ods"\nprofile P from s { optional y }\nevaluate P')
    assert (counts(results), notes(results)) == ({"y": {"x": 2}}, {"error_cells": 1, "hidden_rows": 1})


def test_error_cells_in_xls(run, tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    for place in ((0, 0, "f"), (0, 1, "y"), (1, 0, "a"), (2, 0, "b"), (2, 1, "x")):
        sheet.write(*place)
    sheet.row(1).set_cell_error(1, "#DIV/0!")
    book.save(tmp_path / "d.xls")
    results = run('source s = "d.xls"\nprofile P from s { optional y }\nevaluate P')
    assert (counts(results), notes(results)) == ({"y": {"x": 1}}, {"error_cells": 1})
