"""Finding the header among the first rows of a sheet or a text file."""

from collections.abc import Sequence
from typing import NamedTuple

from ruleql.header import Columns
from ruleql.origins import Source
from ruleql.text import tidy

Cells = Sequence[str]
SAMPLE_ROWS = 200
_DEEPEST_HEADER = 40


class Layout(NamedTuple):
    """Where a grid's header is, and the columns that it names."""

    start: int
    """The header's first row."""
    body: int
    """The first row after it."""
    names: list[str]
    spare: frozenset[int]
    found: int
    """How many of the names that the spec mentions are in this header."""


def filled(row: Cells) -> int:
    return len(list(filter(str.strip, filter(None, row))))


def _extent(row: Cells) -> int:
    return next((at + 1 for at in reversed(range(len(row))) if row[at].strip()), 0)


def _usual(numbers: Sequence[int]) -> int:
    return sorted(numbers)[(len(numbers) - 1) // 2]


def find_layout(rows: Sequence[Cells], source: Source, mentioned: Sequence[str]) -> Layout:
    """The header is where the spec's names appear, else the first row that is not a title."""
    starts = [at for at, row in enumerate(rows[:_DEEPEST_HEADER]) if any(map(str.strip, row))] or [0]
    if source.skip is not None or not source.header:
        return _layout(rows, starts[0], source, mentioned)
    best = _layout(rows, _below_titles(rows, starts, source.header), source, mentioned)
    for start in starts:
        if best.found == len(mentioned) or source.names:
            break
        # Rows as full as the header are a table already, and no title.
        is_widest = all(filled(row) < max(filled(rows[start]), 2) for row in rows[:start])
        if start < best.start or (start > best.start and is_widest and is_header_like(rows, start)):
            best = max(best, _layout(rows, start, source, mentioned), key=lambda layout: layout.found)
    return best


def is_header_like(rows: Sequence[Cells], start: int) -> bool:
    """Whether few of a row's cells come again further down their columns, as answers would."""
    row, below = rows[start][:50], rows[start + 1 :]
    # Files that were pasted together repeat their header, but not often.
    if 10 * sum(other == rows[start] for other in below) <= len(below) + 10:
        below = [other for other in below if other != rows[start]]
    later = {pair for other in below for pair in enumerate(other[:50])}
    return 4 * sum(pair in later for pair in enumerate(row) if pair[1].strip()) <= filled(row) - 1


def _below_titles(rows: Sequence[Cells], starts: Sequence[int], header_rows: int) -> int:
    width = max((filled(row) for row in rows[:_DEEPEST_HEADER]), default=0)
    margin = (
        min(next((at for at, cell in enumerate(rows[start]) if cell.strip()), 0) for start in starts) if rows else 0
    )
    for number, start in enumerate(starts[:-1]):
        row = rows[start]
        lone = filled(row) == 1 and width > 1 and (bool(row[margin].strip()) or width > 2)
        # Anything narrow that an empty row sets apart from a wider table is a preamble.
        gap = next((at for at in range(number, len(starts) - 1) if starts[at + 1] > starts[at] + 1), None)
        apart = gap is not None and _usual([filled(rows[below]) for below in starts[gap + 1 :]]) > max(
            _extent(rows[above]) - margin for above in starts[number : gap + 1]
        )
        if not (apart or (lone and (header_rows == 1 or len(row) == 1))):
            return start
    return starts[0]


def _heading(cell: str) -> str:
    """Qualtrics' third header row is for machines."""
    return "" if cell.startswith('{"ImportId"') else tidy(cell)


def _layout(rows: Sequence[Cells], start: int, source: Source, mentioned: Sequence[str]) -> Layout:
    top = [[_heading(cell) for cell in row] for row in rows[start : start + source.header]]
    below = rows[start + source.header :]
    physical = max(map(len, top or below[:1]), default=0)
    width = max(map(_extent, top), default=min(len(source.names), physical))
    if width < physical:
        width = min(physical, max([width, *map(_extent, below)]))
    top = [(row + [""] * width)[:width] for row in top]
    unnamed = [at for at in range(width) if top and not any(row[at] for row in top)]
    spare = frozenset(at for at in unnamed if not any(len(row) > at and row[at].strip() for row in below))
    for row in top[:-1]:
        for at in range(1, width):
            row[at] = row[at] or ("" if at in spare else row[at - 1])
    names = [" - ".join(filter(None, (row[at] for row in top))) for at in range(width)]
    if source.names:
        found = len(mentioned) * (len(source.names) == width)
    else:
        columns = Columns(names)
        found = sum(bool(columns.find(name)) for name in mentioned)
    return Layout(start, start + source.header, names, spare, found)
