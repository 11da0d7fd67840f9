"""Sheets of xlsx, xls and ods workbooks."""

import zipfile
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

import fastexcel
import numpy as np
import python_calamine as calamine

from ruleql import limits
from ruleql.diagnostics import (
    Diagnostic,
    SpecError,
    data_error,
    first_line,
    limit_error,
    suggestion,
    wordless_listing,
)
from ruleql.origins import Source
from ruleql.sources.database import Embedded, Relation
from ruleql.sources.grid import Grid
from ruleql.sources.layout import SAMPLE_ROWS, Layout, find_layout
from ruleql.sources.opened import Remark
from ruleql.sources.sheet_cells import carefully, quickly
from ruleql.sources.sheet_marks import Marks, marks_of
from ruleql.text import ERROR_CELL, fold


class Workbook(Grid):
    def __init__(self, source: Source, path: Path, database: Embedded, mentioned: Sequence[str]) -> None:
        super().__init__(source, path, database)
        self._marks: dict[str, Future[Marks]] = {}
        finder = ThreadPoolExecutor(1)
        try:
            self._refuse_if_too_large()
            book = fastexcel.read_excel(path)
            best: tuple[Layout, list[list[str]], str, str] | None = None
            for name in self._sheets(book.sheet_names):
                self._marks[name] = finder.submit(marks_of, path, name)
                table, sample = self._load(book, name)
                layout = find_layout(sample, source, mentioned)
                if best is None or (layout.found, min(len(layout.names), 2)) > (
                    best[0].found,
                    min(len(best[0].names), 2),
                ):
                    best = layout, sample, table, name
                if layout.found * 2 > len(mentioned) if mentioned else len(layout.names) > 1:
                    break
        except (fastexcel.FastExcelError, calamine.CalamineError, ElementTree.ParseError, zipfile.BadZipFile) as error:
            hint = "open it in a spreadsheet program and save it again, without a password"
            raise data_error(f"the workbook cannot be read: {first_line(error)}", hint, self.location) from None
        finally:
            finder.shutdown()
        assert best
        layout, sample, self._cells, self.sheet = best
        self._width = len(sample[0]) if sample else 0
        self.adopt(layout, sample)
        if len(book.sheet_names) > 1:
            self.choices["sheet"] = self.sheet
        if len(book.sheet_names) > 1 and source.sheet is None:
            others = wordless_listing(name for name in book.sheet_names if name != self.sheet)
            self.remarks.append(Remark("other_sheets", len(book.sheet_names) - 1, others))
        self._body: str | None = None

    def _refuse_if_too_large(self) -> None:
        if zipfile.is_zipfile(self.path):
            with zipfile.ZipFile(self.path) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
            if unpacked > limits.WORKBOOK_BYTES:
                message = f"the workbook unpacks to {unpacked:,} bytes, and the limit is {limits.WORKBOOK_BYTES:,}"
                raise limit_error(message, "save the sheet as CSV, which has no limit", self.location)

    def _sheets(self, names: list[str]) -> list[str]:
        """The sheets to try. Without a name, it is the first that has the spec's columns."""
        wanted = self.source.sheet
        if wanted is None:
            return names
        numbered = [name for number, name in enumerate(names, 1) if str(number) == wanted]
        if found := [name for name in names if fold(name) == fold(wanted)] or numbered:
            return found[:1]
        message = f"{self.location} has no sheet named {wanted}"
        raise SpecError(Diagnostic(message, self.source.span, suggestion(wanted, names)))

    def _load(self, book: fastexcel.ExcelReader, name: str) -> tuple[str, list[list[str]]]:
        if self.source.sheet is None and len(book.sheet_names) > 1 and self._is_hidden(name):
            return "", []
        table = quickly(book, name, self.database) if self.path.suffix.lower() in (".xlsx", ".xlsm") else None
        marks = self._marks[name].result()
        if table is None or marks.has_errors:
            table = carefully(self.path, name, self.database, marks)
        if table is None:
            return "", []
        top = f"SELECT * EXCLUDE (line) FROM {table} LIMIT {SAMPLE_ROWS} OFFSET {self.source.skip or 0}"
        return table, [[cell or "" for cell in row] for row in self.database.rows(top)]

    def _is_hidden(self, name: str) -> bool:
        with calamine.load_workbook(self.path) as book:
            shown = {sheet.name: sheet.visible for sheet in book.sheets_metadata}
        return shown[name] != calamine.SheetVisibleEnum.Visible

    def relation(self, columns: Sequence[int], streams: bool) -> Relation:
        if self._body is None:
            body = self.database.keep(f"FROM {self._cells} WHERE line > {(self.source.skip or 0) + self.layout.body}")
            self.database.rows(f"DROP TABLE {self._cells}")
            self._fill_merged(body)
            self._body = self.tidy_body(body, self._width)
            self._count_unseen(self._body, columns)
        return self.database.numbered(self._body, self.place)

    def _count_unseen(self, body: str, columns: Sequence[int]) -> None:
        errors = ", ".join(f"count_if(c{column} = '{ERROR_CELL}')" for column in columns)
        amounts = {"error_cells": sum(filter(None, self.database.rows(f"SELECT {errors} FROM {body}")[0]))}
        if hidden := self._marks[self.sheet].result().hidden:
            firsts, lasts = np.array(hidden).T
            with self.database.holding(hidden={"head": firsts, "foot": lasts}):
                lines = "SELECT unnest(range(head, foot + 1)) FROM hidden"
                amounts["hidden_rows"] = self.database.rows(f"SELECT count(*) FROM {body} WHERE line IN ({lines})")[0][
                    0
                ]
        self.remarks += [Remark(kind, amount) for kind, amount in amounts.items() if amount]

    def _fill_merged(self, body: str) -> None:
        """A cell that is merged down over several rows belongs to each of them."""
        top = (self.source.skip or 0) + self.layout.body
        merges = [
            merge
            for merge in sorted(self._marks[self.sheet].result().merges)
            if merge.last_line > merge.first_line > top and merge.column < self._width
        ]
        for column, same in groupby(merges, lambda merge: merge.column):
            _, firsts, lasts = np.array(list(same)).T
            with self.database.holding(merged={"head": firsts, "foot": lasts}):
                lines = f"SELECT unnest(range(head, foot + 1)) AS below, c{column} AS cell"
                lines += f" FROM merged JOIN {body} ON line = head"
                self.database.rows(f"UPDATE {body} SET c{column} = cell FROM ({lines}) WHERE line = below")
        if merges:
            self.remarks.append(Remark("merged_cells", len(merges)))

    def line_place(self, line: int) -> str:
        return f"{self.location}:{line} (sheet {self.sheet})"
