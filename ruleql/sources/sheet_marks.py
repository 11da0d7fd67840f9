"""What the XML of an xlsx or ods sheet says beside its values: merged cells, hidden rows and errors."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import product
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

_MERGE = re.compile(rb'mergeCell ref="([A-Z]+)([0-9]+):[A-Z]+([0-9]+)"')
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row r="([0-9]+)"[^>]* hidden="(?:1|true)"')
_CHUNK = 1 << 22
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"


class Merge(NamedTuple):
    """One column of a merged range of cells."""

    column: int
    first_line: int
    last_line: int


@dataclass
class Marks:
    merges: list[Merge] = field(default_factory=list)
    hidden: list[tuple[int, int]] = field(default_factory=list)
    """The first and last line of each run of hidden rows."""
    errors: list[tuple[int, int]] = field(default_factory=list)
    """The line and column of each error that the sheet's reader takes for text."""
    has_errors: bool = False


def marks_of(path: Path, sheet: str) -> Marks:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if "xl/workbook.xml" in archive.namelist():
                return _of_xlsx(archive, sheet)
            if "content.xml" in archive.namelist():
                return _of_ods(archive, sheet)
    return Marks()


def _of_xlsx(archive: zipfile.ZipFile, sheet: str) -> Marks:
    marks = Marks()
    for chunk in (chunk for member in _members(archive, sheet) for chunk in _whole_tags(archive, member)):
        marks.has_errors |= b' t="e"' in chunk
        if b' hidden="1"' in chunk or b' hidden="true"' in chunk:
            marks.hidden += [(int(line), int(line)) for line in _HIDDEN_ROW.findall(chunk)]
        for letters, first, last in _MERGE.findall(chunk):
            column = reduce(lambda number, letter: number * 26 + letter - 64, letters, 0) - 1
            marks.merges.append(Merge(column, int(first), int(last)))
    return marks


def _of_ods(archive: zipfile.ZipFile, sheet: str) -> Marks:
    marks, line, is_wanted = Marks(), 1, False
    with archive.open("content.xml") as stream:
        for event, element in ElementTree.iterparse(stream, ("start", "end")):
            if event == "start" and element.tag == f"{_TABLE}table":
                is_wanted = element.get(f"{_TABLE}name") == sheet
            elif event == "end" and element.tag == f"{_TABLE}table-row":
                if is_wanted:
                    lines = range(line, line + _number(element, "rows-repeated"))
                    _mark_ods_row(marks, element, lines)
                    line = lines.stop
                element.clear()
    return marks


def _mark_ods_row(marks: Marks, row: ElementTree.Element, lines: range) -> None:
    if row.get(f"{_TABLE}visibility", "visible") != "visible":
        marks.hidden.append((lines[0], lines[-1]))
    column = 0
    for cell in row:
        columns = range(column, column + _number(cell, "columns-repeated"))
        if (height := _number(cell, "rows-spanned")) > 1:
            marks.merges += [Merge(at, lines[0], lines[0] + height - 1) for at in columns]
        if cell.get(_CALC_TYPE) == "error":
            marks.errors += product(lines, columns)
        column = columns.stop


def _number(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _members(archive: zipfile.ZipFile, sheet: str) -> Iterator[str]:
    book, links = (ElementTree.fromstring(archive.read(f"xl/{n}")) for n in ("workbook.xml", "_rels/workbook.xml.rels"))
    entries = (entry for entry in book.iterfind("{*}sheets/{*}sheet") if entry.get("name") == sheet)
    ids = {value for entry in entries for key, value in entry.items() if key.endswith("}id")}
    for link in links:
        if link.get("Id") in ids:
            yield "xl/" + link.attrib["Target"].lstrip("/").removeprefix("xl/")


def _whole_tags(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """Pieces that cut no tag. Parsing the cells as XML would take longer than reading them did."""
    with archive.open(member) as stream:
        rest = b""
        while chunk := stream.read(_CHUNK):
            whole, _, rest = (rest + chunk).rpartition(b">")
            yield whole
