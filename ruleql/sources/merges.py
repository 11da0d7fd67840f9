"""The cells of an xlsx sheet that are merged downwards, which the sheet's reader leaves blank."""

import re
import zipfile
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

_MERGE = re.compile(rb'mergeCell ref="([A-Z]+)([0-9]+):[A-Z]+([0-9]+)"')
_CHUNK, _OVERLAP = 1 << 22, 64


class Merge(NamedTuple):
    column: int
    first_line: int
    last_line: int


def downward_merges(path: Path, sheet: str) -> list[Merge]:
    if not zipfile.is_zipfile(path):
        return []
    with zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return []
        found = {match for member in _members(archive, sheet) for match in _matches(archive, member)}
    return sorted(
        Merge(reduce(lambda number, letter: number * 26 + letter - 64, letters, 0) - 1, int(first), int(last))
        for letters, first, last in found
        if first != last
    )


def _members(archive: zipfile.ZipFile, sheet: str) -> Iterator[str]:
    book, links = (ElementTree.fromstring(archive.read(f"xl/{n}")) for n in ("workbook.xml", "_rels/workbook.xml.rels"))
    entries = (entry for entry in book.iterfind("{*}sheets/{*}sheet") if entry.get("name") == sheet)
    ids = {value for entry in entries for key, value in entry.items() if key.endswith("}id")}
    for link in links:
        if link.get("Id") in ids:
            yield "xl/" + link.attrib["Target"].lstrip("/").removeprefix("xl/")


def _matches(archive: zipfile.ZipFile, member: str) -> Iterator[tuple[bytes, bytes, bytes]]:
    """Merges come after all the cells, and parsing those as XML would take longer than reading them did."""
    with archive.open(member) as stream:
        tail = b""
        while chunk := stream.read(_CHUNK):
            yield from _MERGE.findall(tail + chunk[:_OVERLAP]) + _MERGE.findall(chunk)
            tail = chunk[-_OVERLAP:]
