"""One table gives the same results from every kind of source."""

import json
import sqlite3
import sys
import zipfile
from contextlib import closing
from datetime import date, time

import duckdb
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest
import xlwt
from conftest import counts, notes, rows

import ruleql

LISTS = {
    "id": [1, 2, 3, 4],
    "tools": [["a", "b"], ["b"], [], None],
    "score": [2.0, 4.5, None, 2.0],
    "code": ["007", "7", "x", "7"],
}
JOINED = LISTS | {"tools": ["a;b", "b", "{}", None]}
SPEC = "profile P from s { key id; optional tools set; optional score ordered; optional code }\nevaluate P\ntable T from P { conditions * }"
EXPECTED = [
    ("1", 1, ["a", "b"], "2", "007"),
    ("2", 1, ["b"], "4.5", "7"),
    ("3", 1, [], None, "x"),
    ("4", 1, None, "2", "7"),
]


def records(columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    book.save(path)
    return book


def xlsx(path):
    workbook(path, About=[["Read me"]], Form=[["Survey"], [], list(JOINED), *zip(*JOINED.values(), strict=True)])


def xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    for column, (name, cells) in enumerate(JOINED.items()):
        for row, cell in enumerate([name, *cells]):
            sheet.write(row, column, cell)
    book.save(path)


def ods(path):
    def cell(value):
        kind = (
            ""
            if value is None
            else 'office:value-type="string"'
            if isinstance(value, str)
            else f'office:value-type="float" office:value="{value}"'
        )
        return f"<table:table-cell {kind}>{f'<text:p>{value}</text:p>' * bool(kind)}</table:table-cell>"

    lines = "".join(
        f"<table:table-row>{''.join(map(cell, line))}</table:table-row>"
        for line in [list(JOINED), *zip(*JOINED.values(), strict=True)]
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        table = f'<office:body><office:spreadsheet><table:table table:name="S">{lines}</table:table></office:spreadsheet></office:body>'
        archive.writestr("content.xml", f"<office:document-content {spaces}>{table}</office:document-content>")


WRITERS = {
    "d.csv": lambda path: pl.DataFrame(JOINED).write_csv(path),
    "d.parquet": lambda path: pl.DataFrame(LISTS).write_parquet(path),
    "d.json": lambda path: path.write_text(json.dumps(records(LISTS), indent=1), "utf-8-sig"),
    "d.jsonl": lambda path: path.write_text(
        "\n".join(map(json.dumps, records(LISTS | {"tools": [["a", "b"], "b", [], None], "code": ["007", 7, "x", 7]})))
    ),
    "d.xlsx": xlsx,
    "d.xls": xls,
    "d.ods": ods,
    "d.sav": lambda path: pyreadstat.write_sav(pd.DataFrame(JOINED).fillna({"tools": ""}), str(path)),
}


@pytest.mark.parametrize("name", WRITERS)
def test_files(run, tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert rows(run(f'source s = "{name}"\n{SPEC}'), "from data.T") == EXPECTED


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_that_is_cut_short_is_refused(run, tmp_path, name):
    WRITERS[name](tmp_path / name)
    (tmp_path / name).write_bytes(
        (whole := (tmp_path / name).read_bytes())[: -7 if name.endswith(("csv", "jsonl")) else len(whole) // 3]
    )
    with pytest.raises(ruleql.DataError, match=name):
        run(f'source s = "{name}"\n{SPEC}')


@pytest.mark.parametrize(
    "frame",
    [
        pl.DataFrame(LISTS),
        pa.table(LISTS),
        pd.DataFrame(LISTS),
        pd.DataFrame(JOINED).set_index("id"),
        pd.DataFrame(LISTS | {"tools": [{"a", "b"}, ("b",), set(), None]}),
    ],
)
def test_frames(frame):
    assert rows(ruleql.run(f'source s = "unused.csv"\n{SPEC}', sources={"s": frame}), "from data.T") == EXPECTED


def test_database_files(run, tmp_path):
    with duckdb.connect(tmp_path / "d.duckdb") as connection:
        connection.register("given", pa.table(LISTS)).execute(
            "create schema crm; create table crm.people as from given"
        )
    with closing(sqlite3.connect(tmp_path / "d.db")) as connection:
        pd.DataFrame(JOINED).to_sql("people", connection, index=False)
    for origin in ('"crm.people" at "duckdb:///d.duckdb"', '"people" at "sqlite:///d.db"'):
        assert rows(run(f"source s = table {origin}\n{SPEC}"), "from data.T") == EXPECTED
        derived = f'source t = table {origin}\nsource s = sql """select * from t"""\n{SPEC}'
        assert rows(run(derived), "from data.T") == EXPECTED
    with pytest.raises(ruleql.DataError, match="SQLite says"):
        run(f'source s = table "people" at "sqlite:///absent.db"\n{SPEC}')
    assert not (tmp_path / "absent.db").exists()


def test_sheets_with_merged_headers_a_margin_and_totals(run, tmp_path):
    lines = [
        [],
        [None, "id", "Seen", None],
        [None, None, "A", "B"],
        [None, 1, "x", None],
        [],
        [None, 2, "x", "x"],
        [None, "Total", 2, 1],
    ]
    book = workbook(tmp_path / "d.xlsx", First=[["id"], [9]], Second=lines)
    book["Second"].merge_cells("C2:D2")
    book.save(tmp_path / "d.xlsx")
    spec = 'source s = "d.xlsx" {{ sheet "second"; header 2; {} }}\nprofile P from s {{ optional n from column 2; optional seen from columns "Seen - *" }}\nevaluate P'
    with pytest.raises(ruleql.DataError, match=r"d.xlsx:7 \(sheet Second\): this looks like a row of totals"):
        run(spec.format(""))
    results = run(spec.format("footer 1"))
    assert (counts(results), notes(results)) == (
        {"n": {"1": 1, "2": 1}, "seen": {"A": 2, "B": 1}},
        {"empty_rows": 1, "footer_rows": 1},
    )


def test_a_cell_merged_downwards_counts_for_each_row(run, tmp_path):
    book = workbook(tmp_path / "d.xlsx", S=[["id", "class"], [1, "10A"], [2], [3], [4], [5, "10B"], [6]])
    for cells in ("B2:B4", "B6:B7"):
        book["S"].merge_cells(cells)
    book.save(tmp_path / "d.xlsx")
    assert counts(run('source s = "d.xlsx"\nprofile P from s { optional class }\nevaluate P')) == {
        "class": {"10A": 3, "10B": 2}
    }


def test_dates_times_and_hidden_sheets(run, tmp_path):
    book = workbook(
        tmp_path / "d.xlsx", Old=[["f"], ["stale"]], New=[["f"], [date(2026, 1, 31)], [time(8, 15)], [0.1 + 0.2]]
    )
    book["Old"].sheet_state, book.active = "hidden", 1
    book.save(tmp_path / "d.xlsx")
    assert list(counts(run('source s = "d.xlsx"\nprofile P from s { optional f }\nevaluate P'))["f"]) == [
        "0.3",
        "08:15:00",
        "2026-01-31",
    ]


def test_spss_labels_and_missing_codes(run, tmp_path, monkeypatch):
    labels = {
        "column_labels": ["Do you agree?"],
        "variable_value_labels": {"q1": {1: "Yes", 2: "No", 9: "Refused"}},
        "missing_ranges": {"q1": [9]},
    }
    pyreadstat.write_sav(pd.DataFrame({"q1": [1.0, 2.0, 1.0, 9.0]}), str(tmp_path / "d.sav"), **labels)
    spec = 'source s = "d.sav"\nprofile P from s { optional q1; optional agrees from "Do you*" }\nevaluate P'
    results = run(spec)
    assert counts(results) == {name: {"No": 1, "Yes": 2} for name in ("q1", "agrees")}
    assert rows(results, "select distinct question, missing from features") == [("Do you agree?", 1)]
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(ruleql.DataError, match="pip install"):
        run(spec)


TWO = "source a = rows {\n| id | n |\n| 1 | 4 |\n| 2 | 7 |\n}\nsource b = rows {\n| id | f |\n| 2 | x |\n}\n"


def test_sql_joins_and_derives():
    query = "with big as (from a where n::int > 5) select f, n::int * 2 as twice from big join b using (id)"
    assert counts(ruleql.run(f'{TWO}source s = sql """{query}"""\nprofile P from s {{ optional * }}\nevaluate P')) == {
        "f": {"x": 1},
        "twice": {"14": 1},
    }


@pytest.mark.parametrize(
    "query",
    [
        "select * from read_csv('secret.csv')",
        "select * from 'secret.csv'",
        "select (select content from read_text('secret.csv'))",
        "select * from query('from read_csv(''secret.csv'')')",
        """select * from (with "secret.csv" as (select 1) select 2), "secret.csv" """,
        "select * from duckdb_settings()",
        "select * from duckdb_databases",
        "copy a to 'written.csv'",
        "select 1; select 2",
        "install httpfs",
        "select * from s",
        "select nothing from a",
    ],
)
def test_sql_reaches_only_declared_sources(write, tmp_path, monkeypatch, query):
    monkeypatch.chdir(tmp_path)
    write("secret.csv", "f\nhidden\n")
    with pytest.raises(ruleql.SpecError, match="spec:10"):
        ruleql.run(f'{TWO}source s = sql """{query}"""\nprofile P from s {{ optional * }}')
    assert [path.name for path in tmp_path.iterdir()] == ["secret.csv"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"Name": "a"}, {"name": "b"}]', "letter case"),
        ('{"a": {"0": "x"}}', "one object"),
        ('{"n": 1, "data": [{"a": 1}]}', "one object"),
    ],
)
def test_json_that_would_be_misread_is_refused(run, write, text, message):
    write("d.json", text)
    with pytest.raises(ruleql.DataError, match=message):
        run('source s = "d.json"\nprofile P from s { optional * }')


def test_frames_with_odd_columns():
    spec = 'source s = "unused"\nprofile P from s { optional * }\ntable T from P { conditions * }'
    odd = {
        "band": pd.cut([1, 9], [0, 5, 10]),
        "month": pd.period_range("2026-01", periods=2, freq="M"),
        "tools": [["a", pd.NA], [float("nan")]],
        "at": pd.to_datetime(["2026-01-01 00:00:00.0", "2026-01-01 00:00:00.5"]),
    }
    expected = [
        ("1", 1, "(0, 5]", "2026-01", ["a"], "2026-01-01"),
        ("2", 1, "(5, 10]", "2026-02", [], "2026-01-01 00:00:00.5"),
    ]
    assert rows(ruleql.run(spec, sources={"s": pd.DataFrame(odd)}), "from data.T") == expected
    assert rows(ruleql.run(spec, sources={"s": pl.Series("rowid", [7, 7])}), "from data.T") == [
        ("1", 1, "7"),
        ("2", 1, "7"),
    ]
