"""The rows below a header, as people leave them: with gaps, repeats of the header, and totals."""

import re
from collections.abc import Sequence
from pathlib import Path

from ruleql.diagnostics import DataError, Diagnostic, data_error
from ruleql.header import Header
from ruleql.origins import Source
from ruleql.sources.database import Embedded
from ruleql.sources.layout import Cells, Layout, filled, is_header_like
from ruleql.sources.opened import OpenedFile, Remark
from ruleql.sql.dialects import DUCKDB
from ruleql.text import shorten, tidy

_TOTAL = re.compile(r"((grand )?totals?|sum|average|mean|tổng( cộng| số)?|cộng|trung bình)\b.{0,12}", re.I)
_TAIL = 20
_COMPARED = 100


def is_total(row: Cells) -> bool:
    return bool(_TOTAL.fullmatch(next(filter(None, map(tidy, row)), "")))


def is_blank(columns: Sequence[int]) -> str:
    """SQL that, for most rows, only has to look at the first character."""
    cells = ", ".join(f"c{column}" for column in columns)
    spaces = rf"regexp_full_match(concat({cells}), '[\s\p{{Z}}\x1a]*')"
    return f"CASE WHEN c{columns[0]} BETWEEN '!' AND '~' THEN false ELSE {spaces} END"


class FooterError(DataError):
    """The last rows may be totals or notes, and the spec has to say."""

    rows = 0
    """How many rows `footer` would have to leave out."""


class Grid(OpenedFile):
    """A file of rows and columns in which the table has to be found."""

    def __init__(self, source: Source, path: Path, database: Embedded) -> None:
        super().__init__(source, path)
        self.database = database
        self.choices: dict[str, str] = {}
        """The settings that were found out, and that a spec could pin down."""
        self._table = ""

    def adopt(self, layout: Layout, sample: Sequence[Cells]) -> None:
        if not layout.names:
            raise data_error("there is no table in this file", "check `skip`, `header` and `sheet`", self.location)
        self.layout, self.sample = layout, sample
        self.header = Header(self.named(layout.names), spare=layout.spare)
        # A header of tick boxes can look just like someone who ticked them all.
        can_repeat = self.source.header and is_header_like(sample, layout.start) and filled(sample[layout.start]) > 1
        self._headings = sample[layout.start : layout.body] if can_repeat else []
        if titles := [row for row in sample[: layout.start] if filled(row)]:
            self.remarks.append(Remark("title_rows", len(titles), shorten(tidy(" ".join(titles[0])))))
        if self.source.skip:
            self.remarks.append(Remark("skipped_lines", self.source.skip))

    def is_heading(self, row: int = 0) -> str:
        """SQL for a row that repeats one of the header's, as in files that were pasted together."""
        if not self._headings:
            return "false"
        cells = [*self._headings[row], *[""] * len(self.layout.names)][: min(len(self.layout.names), _COMPARED)]
        return " AND ".join(f"coalesce(c{at}, '') = {DUCKDB.literal(cell)}" for at, cell in enumerate(cells))

    def has_stray_cell(self, width: int) -> str:
        stray = [*sorted(self.layout.spare), *range(len(self.layout.names), width)]
        return f"NOT {is_blank(stray)}" if stray else "false"

    def tidy_body(self, table: str, width: int, cut_short: bool = False) -> str:
        """Takes a kept table of `line` and `width` cells, and leaves only the rows of data in it."""
        blank, firsts = is_blank(range(width)), f"(SELECT rowid FROM {table} WHERE {self.is_heading()})"
        later = (f"({self.is_heading(row)} AND rowid - {row} IN {firsts})" for row in range(1, len(self._headings)))
        heading = f"({' OR '.join([self.is_heading(), *later])})"
        last = self._last_line(table, blank, cut_short)
        if width == 1:
            # With one column, a blank row inside the table is a missing answer.
            blank = f"({blank} AND line > {last})"
        counts = (
            f"count(*) FILTER ({blank}), count(*) FILTER ({heading}), min(line) FILTER ({self.has_stray_cell(width)})"
        )
        blanks, headings, stray = self.database.rows(f"SELECT {counts} FROM {table}")[0]
        if stray is not None and stray <= last:
            raise self.too_many_cells(stray)
        for kind, amount in (
            ("empty_rows", blanks),
            ("repeated_headers", headings),
            ("footer_rows", self.source.footer),
        ):
            if amount:
                self.remarks.append(Remark(kind, amount))
        if blanks or headings or self.source.footer:
            table = self.database.keep(
                f"FROM {table} WHERE NOT {blank} AND NOT {heading} AND line <= {last} ORDER BY line"
            )
        self._table = table
        return table

    def too_many_cells(self, line: int) -> Exception:
        return data_error(
            "this row has a cell that no header stands over",
            'put "quotes" round a cell that holds the delimiter, or give the column a header; '
            "if the header is further down, say so with `skip`",
            self.line_place(line),
        )

    def _last_line(self, table: str, blank: str, cut_short: bool) -> int:
        """The line of the last row of data. What might be a footer needs the spec to say."""
        footer = self.source.footer
        positions = f"SELECT rowid FROM {table} WHERE NOT {blank} ORDER BY rowid DESC LIMIT {(footer or 0) + _TAIL}"
        if not (wanted := [row for (row,) in self.database.rows(positions)]):
            return 0
        found = self.database.rows(f"SELECT rowid, * FROM {table} WHERE rowid >= {wanted[-1]} AND NOT {blank}")
        tail = [(row[0], row[1], [cell or "" for cell in row[2:]]) for row in sorted(found, reverse=True)]
        if footer is not None:
            return int(tail[footer][1]) if footer < len(tail) else 0
        lone = next((at for at, (_, _, row) in enumerate(tail) if filled(row) > 1), 0)
        notes = max((at + 1 for at in range(lone) if tail[at][0] > tail[at + 1][0] + 1), default=0)
        totals = [
            at + 1 for at, (_, _, row) in enumerate(tail[: lone + 1]) if is_total(row) and self._is_unique(table, row)
        ]
        if rows := max([notes, *totals, int(cut_short)]):
            what = (
                "a row of totals"
                if rows in totals
                else "a note below the table"
                if notes
                else "a note, or the file was cut short"
            )
            hint = f"add `footer {rows}` to the source to leave out the last {rows}, or `footer 0` if it is data"
            error = FooterError(Diagnostic(f"this looks like {what}", None, hint, self.line_place(tail[rows - 1][1])))
            error.rows = rows
            raise error
        return int(tail[0][1])

    def _is_unique(self, table: str, row: Cells) -> bool:
        at, label = next(pair for pair in enumerate(row) if pair[1].strip())
        return self.database.rows(f"SELECT count(*) FROM {table} WHERE c{at} = {DUCKDB.literal(label)}") == [(1,)]

    def line_place(self, line: int) -> str:
        return f"{self.location}:{line}"

    def place(self, row: int) -> str:
        return self.line_place(self.database.rows(f"SELECT line FROM {self._table} WHERE rowid = {row - 1}")[0][0])
