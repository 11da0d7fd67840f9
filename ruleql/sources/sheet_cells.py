"""A sheet as a table of `line` and text cells.

An xlsx sheet goes straight to DuckDB through fastexcel. That reader cannot tell errors from blanks, nor
times and durations from days of 1900, so a sheet that may have those is read cell by cell, as other formats are.
"""

import re
from datetime import timedelta
from pathlib import Path

import duckdb
import fastexcel
import numpy as np
import python_calamine as calamine

from ruleql.sources.database import Embedded
from ruleql.sources.sheet_marks import Marks, Merge
from ruleql.sources.values import MIDNIGHT, as_text
from ruleql.text import ERROR_CELL

_DECIMALS = 9
"""As fastexcel rounds, which hides the noise that formulas leave."""
_LONG_DURATION = re.compile(r"(-?)PT([0-9]{1,9})H([0-9]{1,2})M([0-9]{1,2}(?:[.][0-9]+)?)S")
"""How an ods duration arrives that is no time of day."""


def quickly(book: fastexcel.ExcelReader, name: str, database: Embedded) -> str | None:
    """None for a sheet that needs more care."""
    try:
        # Without dtypes, text among numbers would be read as null.
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, schema_sample_rows=1, dtypes="string")
    except fastexcel.CalamineError:
        return None
    if not sheet.width or not sheet.height:
        return None
    cells = ["NULL::VARCHAR"] * sheet.selected_columns[0].absolute_index + [
        f"CASE WHEN #{at} NOT LIKE '____-__-__ __:__:__%' THEN #{at} WHEN #{at} < '1905' THEN error('maybe a time') "
        f"WHEN #{at} LIKE '%.___' THEN rtrim(#{at}, '0') ELSE regexp_replace(#{at}, '{MIDNIGHT}$', '') END"
        for at in range(1, sheet.width + 1)
    ]
    named = ", ".join(f"{cell} AS c{at}" for at, cell in enumerate(cells))
    database.connection.register("sheet", sheet)
    try:
        return database.keep(f"SELECT row_number() OVER () AS line, {named} FROM sheet")
    except duckdb.InvalidInputException:
        return None
    finally:
        database.connection.unregister("sheet")


def carefully(path: Path, name: str, database: Embedded, marks: Marks) -> str | None:
    """None for an empty sheet. The merges of binary formats are added to `marks`."""
    is_binary = path.suffix.lower() in (".xls", ".xlsb")
    with calamine.load_workbook(path) as book:
        sheet = book.get_sheet_by_name(name, load_merged_cells=is_binary)
    if is_binary:
        marks.merges += [Merge(left, top + 1, bottom + 1) for (top, left), (bottom, _) in sheet.merged_cell_ranges]
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    columns = [np.array(list(map(_as_text, cells)), object) for cells in zip(*rows, strict=True)]
    if not columns:
        return None
    for line, column in marks.errors:
        if line <= len(rows) and column < len(columns):
            columns[column][line - 1] = ERROR_CELL
    with database.holding(sheet={f"c{at}": cells for at, cells in enumerate(columns)}):
        return database.keep("SELECT row_number() OVER () AS line, nullif(COLUMNS(*)::VARCHAR, '') FROM sheet")


def _as_text(cell: object) -> str | None:
    if isinstance(cell, calamine.CellError):
        return ERROR_CELL
    if isinstance(cell, float):
        return np.format_float_positional(round(cell, _DECIMALS), trim="-")
    if isinstance(cell, str) and (span := _LONG_DURATION.fullmatch(cell)):
        length = timedelta(hours=int(span[2]), minutes=int(span[3]), seconds=float(span[4]))
        return as_text(-length if span[1] else length)
    return as_text(cell)
