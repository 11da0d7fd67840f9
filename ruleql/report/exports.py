"""Whole tables as CSV, JSON and a workbook. No cell can become a formula."""

import csv
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, TextIO

import duckdb

from ruleql.diagnostics import data_error
from ruleql.report.crosstab_layout import Layout, crosstab_layouts
from ruleql.report.crosstab_sheet import write_crosstab
from ruleql.report.files import SIGNATURE, replacing
from ruleql.report.reading import NO_ROOM, Reading
from ruleql.report.sections.scorecards.card import read_card, signed
from ruleql.report.wording import Wording
from ruleql.results.reader import StoredResults
from ruleql.results.schema import PUBLIC
from ruleql.results.workspace import replace_together, workspace
from ruleql.sql.dialects import DUCKDB
from ruleql.text import NUMBER, unique_names

_SHEET_ROWS = 1_048_575
_SHEET_COLUMNS = 16_384
_CELL_CHARACTERS = 32_767
_FORMULA_START = r"^([\s\p{Z}]*[=+\-@＝＋－＠]|[\t\r])"
_MAIN_TABLES = (
    "features", "feature_values", "rules", "scorecards", "scorecard_rules", "scores", "classes", "class_members",
)  # fmt: skip
# A sheet of scores is handed on by itself, so those who are on the list get their reasons in words.
_SCORES_WITH_WORDS = """(
    SELECT *, if(selected IS NOT false, (
        SELECT string_agg(words, '; ' ORDER BY position)
        FROM (VALUES {rules}) AS rule (scorecard, position, words)
        WHERE rule.scorecard = score.scorecard AND list_contains(score.reasons, rule.position)
    ), NULL) AS reasons_in_words
    FROM scores AS score ORDER BY scorecard, source, rank
)"""


def _flat(relation: duckdb.DuckDBPyRelation) -> list[str]:
    """SQL for each column as a number, a truth value or text; a list is written as a set."""

    def flat(column: str, kind: str) -> str:
        if kind.endswith("]"):
            return f"'{{' || array_to_string({column}, ', ') || '}}'"
        return (
            column
            if re.fullmatch(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|DOUBLE|FLOAT|BOOLEAN", kind)
            else f"{column}::VARCHAR"
        )

    return [flat(f"#{at}", str(kind)) for at, kind in enumerate(relation.types, 1)]


def _defused(text: str) -> str:
    """SQL that puts an apostrophe before text that a spreadsheet would take for a formula."""
    risky = f"regexp_matches({text}, '{_FORMULA_START}') AND NOT regexp_full_match({text}, '{NUMBER.pattern}')"
    return f"CASE WHEN {risky} THEN '''' || {text} ELSE {text} END"


def write_csv(relation: duckdb.DuckDBPyRelation, out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    names = ", ".join(_defused(DUCKDB.literal(name)) for name in relation.columns)
    writer.writerow(relation.limit(0).aggregate(f"count(*), {names}").fetchall()[0][1:])
    columns = (_defused(column) if column.endswith("VARCHAR") else column for column in _flat(relation))
    writer.writerows(relation.project(", ".join(f"{column} AS c{at}" for at, column in enumerate(columns))).iter_rows())


def write_json(relation: duckdb.DuckDBPyRelation, out: TextIO) -> None:
    names = unique_names(relation.columns)
    cells = (
        f"if(isfinite(#{at}), #{at}, NULL)" if str(kind) in ("DOUBLE", "FLOAT") else f"#{at}"
        for at, kind in enumerate(relation.types, 1)
    )
    pairs = ", ".join(f"{DUCKDB.literal(name)}, {cell}" for name, cell in zip(names, cells, strict=True))
    out.write("[")
    out.writelines(
        f"{',' * bool(at)}\n{row}" for at, (row,) in enumerate(relation.project(f"json_object({pairs})").iter_rows())
    )
    out.write("]")


def write_all_json(results: StoredResults, out: TextIO) -> None:
    for at, name in enumerate(PUBLIC):
        out.write(f"{',' if at else '{'}\n{json.dumps(name)}: ")
        write_json(results.sql(f"FROM {name}"), out)
    out.write("\n}\n")


def _exported(results: StoredResults) -> dict[str, str]:
    """The main results first, then the rest and the cleaned rows. The binary form and the tolerant
    pairs follow from those, and can be far larger."""
    tables = {name: sql for name, sql in results.tables().items() if name in PUBLIC or name.startswith("data.")}
    return {name: tables[name] for name in dict.fromkeys([*_MAIN_TABLES, *PUBLIC, *tables])}


def _file_names(tables: Iterable[str]) -> list[str]:
    return [f"{name}.csv" for name in unique_names(re.sub(r"[^\w.-]", "_", name)[:60] for name in tables)]


def save_csv_files(results: StoredResults, folder: Path) -> None:
    tables = _exported(results)
    files = _file_names(tables)
    marker = folder / "run.csv"
    is_ours = marker.is_file() and marker.read_bytes().startswith("\ufeffformat_version,ruleql_version".encode())
    if not is_ours and (taken := [file for file in files if (folder / file).exists()]):
        raise data_error(f"{folder} already has a {taken[0]}, which is not an export of ruleql's", "name a new folder")
    # An earlier export's rows must not be handed on with results that hold none.
    if is_ours and (stale := sorted({path.name for path in folder.glob("data.*.csv")} - set(files))):
        message = f"{folder} holds {stale[0]}, which is no part of these results"
        raise data_error(message, "remove it, or name a new folder")
    folder.mkdir(parents=True, exist_ok=True)
    with workspace(folder) as scratch:
        for file, table in zip(files, tables.values(), strict=True):
            # The byte-order mark is what makes Excel read UTF-8.
            with (scratch / file).open("w", encoding="utf-8-sig", newline="") as out:
                write_csv(results.sql(f"FROM {table}"), out)
        replace_together(sorted(files, key=lambda file: file != marker.name), scratch, folder)


def save_table(relation: duckdb.DuckDBPyRelation, name: str, path: Path) -> None:
    """As a workbook or as CSV, by the path's ending."""
    if path.suffix.lower() == ".xlsx":
        _save_sheets([(name, relation)], path)
        return
    header = f"\ufeff{','.join(relation.columns)}\n"
    with replacing(path, header) as file, file.open("w", encoding="utf-8-sig", newline="") as out:
        write_csv(relation, out)


def _scores_with_words(results: StoredResults, language: str) -> str:
    reading, rules = Reading(results, language, NO_ROOM), ["(NULL::VARCHAR, NULL::INTEGER, NULL::VARCHAR)"]
    for record in reading.records("FROM scorecards"):
        for rule in read_card(reading, record).rules:
            words = f"{rule.words} ({signed(rule.points)})"
            rules.append(f"({DUCKDB.literal(record['scorecard'])}, {rule.position}, {DUCKDB.literal(words)})")
    return _SCORES_WITH_WORDS.format(rules=", ".join(rules))


def save_workbook(results: StoredResults, path: Path, language: str) -> None:
    tables = _exported(results) | {"scores": _scores_with_words(results, language)}
    _save_sheets(
        ((name, results.sql(f"FROM {table}")) for name, table in tables.items()),
        path,
        crosstab_layouts(results.records),
        language,
    )


def _save_sheets(
    tables: Iterable[tuple[str, duckdb.DuckDBPyRelation]],
    path: Path,
    crosstabs: Iterable[Layout] = (),
    language: str = "en",
) -> None:
    import xlsxwriter

    say = Wording(language)
    with replacing(path) as file:
        as_text = {"strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True, "tmpdir": file.parent, **as_text})
        for layout in crosstabs:
            write_crosstab(book, _new_sheet(book, say("crosstab_sheet", name=layout.profile)), layout, say)
        overflow: list[tuple[str, int, str, str]] = []
        for name, relation in tables:
            if len(relation.columns) > _SHEET_COLUMNS:
                raise data_error(f"{name} has more columns than a sheet can hold", "export with --csv DIR")
            flat = ", ".join(f"{column} AS c{at}" for at, column in enumerate(_flat(relation)))
            _write_sheets(book, name, relation.columns, relation.project(flat).iter_rows(), overflow)
        _write_sheets(book, "long_cells", ["sheet", "row", "column", "continues"], iter(overflow), [])
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        with zipfile.ZipFile(file, "a") as archive:
            archive.comment = SIGNATURE.encode()


def _new_sheet(book: Any, name: str) -> Any:
    taken = [sheet.name for sheet in book.worksheets()]
    return book.add_worksheet(unique_names([re.sub(r"[^\w. -]", "_", name)[:26]], taken)[0])


def _write_sheets(
    book: Any, name: str, columns: list[str], rows: Iterator[tuple[Any, ...]], overflow: list[Any]
) -> None:
    """A table goes on over as many sheets as it needs, and a text that is too long in `overflow`."""
    for first in rows:
        sheet = _new_sheet(book, name)
        sheet.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        for at, (column, cell) in enumerate(zip(columns, first, strict=True)):
            sheet.set_column(at, at, min(max(len(column), len(cell) if isinstance(cell, str) else 8) + 2, 60))
            sheet.write_string(0, at, column, bold)
        for line, row in zip(count(1), chain([first], islice(rows, _SHEET_ROWS - 1))):
            for at, cell in enumerate(row):
                if isinstance(cell, str):
                    sheet.write_string(line, at, cell[:_CELL_CHARACTERS])
                    rest = range(_CELL_CHARACTERS, len(cell), _CELL_CHARACTERS)
                    overflow += [
                        (sheet.name, line + 1, columns[at], cell[start : start + _CELL_CHARACTERS]) for start in rest
                    ]
                elif cell is not None:
                    sheet.write(line, at, cell)
