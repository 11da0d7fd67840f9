"""CSV and its relatives.

Python's csv module defines how a file reads. A large file that looks clean goes straight to
DuckDB, told exactly what to expect; any surprise there sends it back through Python.
"""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from ruleql import limits
from ruleql.diagnostics import DataError, data_error, limit_error
from ruleql.origins import Source
from ruleql.sources.database import Embedded, Relation
from ruleql.sources.decoding import as_utf8, not_text, transcoded
from ruleql.sources.grid import Grid, is_blank, is_total
from ruleql.sources.layout import SAMPLE_ROWS, Layout, filled, find_layout, is_header_like
from ruleql.sources.opened import Remark, exact_path
from ruleql.sources.quoting import (
    has_enclosed_cell,
    has_stray_quote,
    is_a_row_a_line,
    looks_like_rows,
    may_enclose_a_tab,
)
from ruleql.sql.dialects import DUCKDB

_DELIMITERS = ("\t", ",", ";", "|")
_SEP_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.I)
# Each buffer is one thread's task, and must hold DuckDB's longest line.
_LEAST_BUFFER, _BUFFER = 2_100_000, 16_000_000
_MARK = "\ufeff"
_SMALL_FILE = 100_000
# Up to here a table of the text is quicker than a scan that groups every column at once.
_MOST_KEPT_BYTES, _MOST_KEPT_COLUMNS = 8_000_000, 100
_SAMPLE_CHARACTERS = 4_000_000
_LONGEST_LINE = 64 * limits.CELL_CHARACTERS


class _Reading(NamedTuple):
    """The first rows under one delimiter."""

    delimiter: str
    rows: list[list[str]]
    ends: list[int]
    """The number of lines up to the end of each row."""
    layout: Layout

    def merit(self) -> tuple[int, bool, float, int]:
        layout = self.layout
        width = max(map(len, self.rows[layout.start : max(layout.body, layout.start + 1)]), default=0)
        lengths = [len(row) for row in self.rows[layout.body :] if row] or [width]
        even = sum(length == width for length in lengths) / len(lengths)
        if titled := any(map(filled, self.rows[: layout.start])):
            tabular = even >= 0.9 and is_header_like(self.rows, layout.start)
        else:
            tabular = sum(length > 1 for length in lengths) * 2 >= len(lengths)
        tabular = tabular and width > 1
        return layout.found, tabular, even if tabular or not titled else 0, -layout.start


class Delimited(Grid):
    def __init__(self, source: Source, path: Path, database: Embedded, mentioned: Sequence[str]) -> None:
        super().__init__(source, path, database)
        self._text = as_utf8(self, database)
        self._is_quoted = source.quotes != "no"
        with self._lines() as lines:
            delimiter, self._preamble, sample = self._sample(lines)
            text = "".join(sample)
            absent = next((candidate for candidate in _DELIMITERS if candidate not in text), None)
            candidates = [delimiter] if delimiter else [d for d in _DELIMITERS if d in text or d == absent]
            readings = [self._read(sample, candidate, mentioned) for candidate in candidates]
            self._reading = self._choose(readings)
            if source.quotes is None and self._reading.delimiter == "\t" and self._has_typed_quotes():
                self._is_quoted = False
                self._reading = self._read(sample, "\t", mentioned)
            # Nothing reads the header again, so a fault in it must come out now.
            layout, ends = self._reading.layout, [0, *self._reading.ends]
            top = ends[min(layout.start, len(ends) - 1)]
            list(islice(self._rows(sample[top:], self._preamble + top), source.header))
        self.adopt(self._reading.layout, self._reading.rows)
        # DuckDB takes a quote after several spaces for text, and a padded file may have one anywhere.
        self._is_padded = f"{self._reading.delimiter}  " in text
        self._body: str | None = None

    def _has_typed_quotes(self) -> bool:
        """Whether each line is a row, though a quote at the start of some cell says otherwise."""
        reading = self._reading
        above = self._preamble + [0, *reading.ends][min(reading.layout.start, len(reading.ends))]
        with self._lines() as lines:
            table = islice(lines, above, None)
            header = next(table, "")
            if header.count('"') == 2 * (header.count("\t") + 1) or not has_stray_quote(self._text):
                return False
            is_even = is_a_row_a_line(chain([header], table))
        if is_even and has_enclosed_cell(self._text) and self._fits_with_quotes(above):
            raise _unclear_quotes(self.location)
        if not is_even and may_enclose_a_tab(self._text) and (line := self._swallowing_line(above)):
            raise _unclear_quotes(self.line_place(line))
        return is_even

    def _swallowing_line(self, above: int) -> int | None:
        """The first row in which a pair of quotes encloses what may be rows of their own."""
        with self._lines() as lines, suppress(DataError):
            rows = self._rows(islice(lines, above, None), above)
            return next((line for line, row in rows if any(map(looks_like_rows, row))), None)
        return None

    def _fits_with_quotes(self, above: int) -> bool:
        with self._lines() as lines, suppress(DataError):
            return len({len(row) for _, row in self._rows(islice(lines, above, None), above) if row}) == 1
        return False

    def _reader(self, lines: Iterable[str], delimiter: str, strict: bool = False) -> Any:
        quoting: Any = csv.QUOTE_MINIMAL if self._is_quoted else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ", quoting=quoting, strict=strict)

    @contextmanager
    def _lines(self) -> Iterator[Iterator[str]]:
        previous = csv.field_size_limit(limits.CELL_CHARACTERS)
        try:
            with self._text.open(encoding="utf-8-sig", newline="") as stream:
                yield iter(lambda: stream.readline(_LONGEST_LINE), "")
        except UnicodeDecodeError:
            transcoded(self, self.database)
            raise
        finally:
            csv.field_size_limit(previous)

    def _sample(self, lines: Iterator[str]) -> tuple[str | None, int, list[str]]:
        delimiter, skipped = self.source.delimiter, sum(1 for _ in islice(lines, self.source.skip or 0))
        sample, size = [], 0
        for line in lines:
            sample.append(line.removeprefix(_MARK))
            size += len(line)
            if len(sample) >= 2 * SAMPLE_ROWS or size > _SAMPLE_CHARACTERS or (len(sample) > 50 and size > _SMALL_FILE):
                break
        if any("\0" in line for line in sample[:1]) or sum(line.count("\0") for line in sample) * 3 > size:
            raise not_text(self)
        if sample and sample[0].strip().lower() in ('sep="', '"sep=""'):
            hint = "a quote cannot separate columns; remove this line, or add `skip 1` to the source"
            raise data_error("this line names no usable delimiter", hint, self.line_place(skipped + 1))
        if sample and (declared := _SEP_LINE.fullmatch(sample[0])):
            return delimiter or declared[1], skipped + 1, sample[1:]
        return delimiter, skipped, sample

    def _read(self, sample: list[str], delimiter: str, mentioned: Sequence[str]) -> _Reading:
        # The last row is always dropped: it is the line added here, or an open quote has swallowed that.
        reader = self._reader([*sample, "end"], delimiter)
        rows: list[list[str]] = []
        ends = []
        with suppress(csv.Error):
            for row in reader:
                if len(rows) == SAMPLE_ROWS or reader.line_num > len(sample):
                    break
                rows.append(row)
                ends.append(reader.line_num)
        return _Reading(delimiter, rows, ends, find_layout(rows, self.source, mentioned))

    def _rows(self, lines: Iterable[str], above: int) -> Iterator[tuple[int, list[str]]]:
        """Each row with its first line, read strictly. `above` lines come before these."""
        delimiter, line = self._reading.delimiter, above
        # Spaces after a closing quote: the last of an odd run, or the second of an empty cell.
        edge = re.escape(delimiter)
        after_quote = re.compile(f'((?<![{edge}"])(?:"")*"|(?<![^{edge} ])"") +(?={edge}|[\r\n]|$)')
        trimmed = (after_quote.sub(r"\1", text) if '" ' in text and delimiter != " " else text for text in lines)
        trimmed = (text.removeprefix(_MARK) for text in trimmed)
        reader = self._reader(trimmed, delimiter, strict=True)
        try:
            for row in reader:
                yield line + 1, row
                line = above + reader.line_num
        except csv.Error as error:
            raise self._malformed(error, line + 1) from None

    def _choose(self, readings: list[_Reading]) -> _Reading:
        merits = [reading.merit() for reading in readings]
        best, *rivals = (reading for reading, merit in zip(readings, merits, strict=True) if merit == max(merits))
        if rivals and max(merits)[1] and best.delimiter != "\t":
            choices = " or ".join(f'delimiter "{reading.delimiter}"' for reading in (best, *rivals))
            raise data_error(
                "more than one character could separate the columns", f"add {choices} to the source", self.location
            )
        return best

    @property
    def _body_line(self) -> int:
        """The number of lines above the first row of data."""
        return self._preamble + [0, *self._reading.ends][min(self.layout.body, len(self._reading.ends))]

    def relation(self, columns: Sequence[int], streams: bool) -> Relation:
        database, names = self.database, ", ".join(f"c{column}" for column in columns)
        if self._body is None and self._looks_clean():
            if streams and (self._text.stat().st_size > _MOST_KEPT_BYTES or len(columns) > _MOST_KEPT_COLUMNS):
                return self._streamed(names)
            try:
                return database.numbered(database.keep(f"SELECT {names} FROM {self._direct()}"), self.place)
            except (duckdb.InvalidInputException, duckdb.ConversionException):
                pass
        return database.numbered(self._tidied(), self.place)

    def _streamed(self, names: str) -> Relation:
        database = self.database
        cells = database.view(f"SELECT {names} FROM {self._direct()}")
        numbered = database.view(f"SELECT row_number() OVER () AS n, * FROM {cells}")

        def repair() -> None:
            database.rows(f"CREATE OR REPLACE VIEW {cells} AS SELECT {names} FROM {self._tidied()}")

        return Relation(database, numbered, self.place, one_scan=True, repair=repair, table=cells)

    def place(self, row: int) -> str:
        self._tidied()
        return super().place(row)

    def _looks_clean(self) -> bool:
        size = self._text.stat().st_size
        # DuckDB and Python count lines differently where a skipped one has a quoted line break.
        if (
            size < _SMALL_FILE
            or self.source.footer
            or self._is_padded
            or self._body_line > self._preamble + self.layout.body
        ):
            return False
        with self._text.open("rb") as stream:
            stream.seek(-_SMALL_FILE, 2)
            tail = stream.read().decode("utf-8", "replace").rstrip("\r\n").splitlines()[-20:]
        # Whether these are a footer is for the careful reader to say.
        rows: list[list[str]] = [next(self._reader([line], self._reading.delimiter), []) for line in tail]
        return self.source.footer == 0 or not (
            any(map(is_total, rows)) or filled(rows[-1] if rows else []) < min(2, len(self.layout.names))
        )

    def _direct(self) -> str:
        rows = self._reading.rows[self.layout.body :]
        width = max(len(self.layout.names), len(rows[0]) if rows else 0)
        buffer = min(max(self._text.stat().st_size // 4, _LEAST_BUFFER), _BUFFER)
        surprise = f"{is_blank(range(width))} OR {self.is_heading()} OR {self.has_stray_cell(width)}"
        surprise += f" OR prefix(c0, '{_MARK}')"
        text = _read_csv(
            self._text,
            [f"c{at}" for at in range(width)],
            self._reading.delimiter,
            f"skip = {self._body_line}, buffer_size = {buffer}",
            '"' if self._is_quoted else "",
        )
        headings = DUCKDB.literals(["", *(row[0] for row in self.sample[self.layout.start : self.layout.body] if row)])
        # The first cell alone clears nearly every row.
        usual = f"c0 >= '!' AND c0 < '~' AND c0 NOT IN ({headings}) AND NOT {self.has_stray_cell(width)}"
        return f"{text} WHERE CASE WHEN {usual} THEN true WHEN {surprise} THEN error('not a clean file') ELSE true END"

    def _tidied(self) -> str:
        if self._body is None:
            width, copy = len(self.layout.names), self.database.scratch / self.database.fresh_name("rows")
            with self._lines() as lines, copy.open("w", encoding="utf-8", newline="") as out:
                longest, short, cut_short = self._rewrite(islice(lines, self._body_line, None), csv.writer(out), width)
            names = [f"c{at}" for at in range(width)]
            text = _read_csv(copy, ["line", *names], ",", rf"new_line = '\r\n', max_line_size = {longest + 2_000_000}")
            table = self.database.keep(f"SELECT * REPLACE (line::BIGINT AS line) FROM {text}")
            copy.unlink()
            self._body = self.tidy_body(table, width, cut_short)
            if short and not (cut_short and self.source.footer):
                self.remarks.append(Remark("short_rows", short))
        return self._body

    def _rewrite(self, lines: Iterator[str], writer: Any, width: int) -> tuple[int, int, bool]:
        """Writes rows of one width, each after its line number. Returns a bound on a row's bytes,
        the number of rows that were short, and whether the last row was the only one."""
        longest = short = 0
        last_is_short = False
        too_long, rows_from_it = 0, 0
        for line, row in self._rows(lines, self._body_line):
            size = sum(map(len, row))
            if len(row) != width:
                too_long = too_long or line * bool(filled(row[width:]))
                last_is_short = len(row) < width if filled(row) else last_is_short
                short += len(row) < width and filled(row) > 0
                row = (row + [""] * width)[:width]
            elif size:
                last_is_short = False
            # A row that is too long is only let through as part of a declared footer.
            if too_long and (rows_from_it := rows_from_it + bool(size)) > (self.source.footer or 0):
                raise self.too_many_cells(too_long)
            writer.writerow([line, *row])
            longest = max(longest, size)
        return 4 * longest + 3 * width, short, last_is_short and short == 1

    def _malformed(self, error: csv.Error, line: int) -> Exception:
        if "field limit" in str(error):
            message = f"a cell here is longer than {limits.CELL_CHARACTERS:,} characters"
            return limit_error(message, "look for a quote that is never closed", self.line_place(line))
        unclosed = "end of data" in str(error)
        message = (
            "a quote in this row is never closed"
            if unclosed
            else "a quoted cell in this row goes on after its closing quote"
        )
        hint = (
            'put "quotes" round the whole cell, and double each quote inside it, or add `quotes no` if all are text'
            + ("; or the file was cut short" if unclosed else "")
        )
        return data_error(message, hint, self.line_place(line))


def _unclear_quotes(place: str) -> Exception:
    hint = "add `quotes no` to the source if each line is a row, as from Google Sheets; else `quotes yes`"
    return data_error("the quotes could enclose cells, or be part of their text", hint, place)


def _read_csv(path: Path, names: Sequence[str], delimiter: str, options: str, quote: str = '"') -> str:
    """Nothing is left to DuckDB's sniffer, which can drop rows and cells without a word."""
    columns = ", ".join(f"{name}: 'VARCHAR'" for name in names)
    return (
        f"read_csv({exact_path(path)}, auto_detect = false, header = false, hive_partitioning = false, "
        "compression = 'none', "
        f"delim = {DUCKDB.literal(delimiter)}, quote = '{quote}', escape = '{quote}', "
        f"{options}, columns = {{{columns}}})"
    )
