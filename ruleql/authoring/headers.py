"""How many rows a header has. A row that could be a person's stays one."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from ruleql.authoring.amounts import is_no_answer, stands_for
from ruleql.authoring.guesses import IDENTIFIER
from ruleql.authoring.tools import Tool, row_text
from ruleql.sources.layout import Cells, is_header_like
from ruleql.text import NUMBER, fold

_DEEPEST = 3
_FEWEST_ROWS = 8
_KINDS = ("Response", "Open-Ended Response")
_FIGURES = re.compile(r"[-+$€£]?\d[\d\s.,:/T%-]*")


class Expected(NamedTuple):
    """A column as a codebook announces it."""

    name: str
    wording: str
    answers: frozenset[str]
    """Its codes and labels, folded."""


def header_rows(rows: Sequence[Cells], tool: Tool, expected: Sequence[Expected]) -> int:
    if tool.name:
        return 1 + len(list(takewhile(lambda row: re.search(tool.subheading, row_text(row)), rows[1:_DEEPEST])))
    width = max(map(len, rows), default=0)
    rows = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in rows]
    headings = {fold(text) for column in expected for text in (column.name, column.wording) if text}
    is_announced = any(fold(cell) in headings for row in rows[:1] for cell in row)
    if not is_announced and lacks_header(rows, expected):
        return 0
    depth = 1
    while depth < min(_DEEPEST, len(rows) - 1) and not _gives_expected_answers(rows[0], rows[depth], expected):
        if not (_holds_headings(rows, depth, headings) or _is_subheading(rows, depth)):
            break
        depth += 1
    if is_announced or depth > 1 or len(rows) < _FEWEST_ROWS or is_header_like(rows, 0):
        return depth
    # Tick boxes may repeat their own header.
    return int(any(set(column) == {"", column[0]} for column in zip(*rows, strict=True) if column[0]))


def lacks_header(rows: Sequence[Cells], expected: Sequence[Expected]) -> bool:
    """Whether the very first row answers a codebook's questions, all of them and in its order."""
    names = [column.name for column in expected]
    return any(len(row) == len(names) and _gives_expected_answers(names, row, expected) for row in rows[:1])


def _gives_expected_answers(names: Cells, row: Cells, expected: Sequence[Expected]) -> bool:
    answers = {fold(column.name): column.answers for column in expected if column.answers}
    said = [(fold(name), fold(cell)) for name, cell in zip(names, row, strict=True) if cell]
    fits = [cell in answers[name] for name, cell in said if name in answers]
    # Options stand under blanks in a header's second row.
    return bool(fits) and all(fits) and all(name for name, _ in said)


def _holds_headings(rows: Sequence[Cells], at: int, headings: set[str]) -> bool:
    """A tick box may hold its own wording too, but then does so again further down."""
    later = {pair for row in rows[at + 1 :] for pair in enumerate(row)}
    said = [(column, cell) for column, cell in enumerate(rows[at]) if cell]
    found = sum(fold(cell) in headings and (column, cell) not in later for column, cell in said)
    return 2 * found > len(said)


def _is_subheading(rows: Sequence[Cells], at: int) -> bool:
    """Such a row is wordy, says what no answer says, and stands under blanks or over figures."""
    row, above = rows[at], rows[at - 1]
    body = rows[_DEEPEST:] if len(rows) > _DEEPEST + 1 else rows[at + 1 :]
    below = [set(column) - {""} for column in zip(*body, strict=True)]
    said = [(cell, top, cells) for cell, top, cells in zip(row, above, below, strict=True) if cell]
    if any(cell in _KINDS and cell not in cells for cell, _, cells in said):
        return True
    # A tick box repeats its option, so only a column with several answers shows a person.
    like_answers = sum(bool(NUMBER.fullmatch(cell)) or (cell in cells and len(cells) > 1) for cell, _, cells in said)
    if 10 * like_answers >= len(said):
        return False
    over_figures = [
        cell for cell, cells in zip(row, below, strict=True) if cells and all(map(_FIGURES.fullmatch, cells))
    ]
    if any(map(_FIGURES.fullmatch, over_figures)):
        return False
    under_blanks = sum(not top for _, top, _ in said)
    echoes = any(cell == top and cell not in cells for cell, top, cells in said) and row != above
    is_new = sum(cell not in cells for cell, _, cells in said) > 1 and len(rows) >= _FEWEST_ROWS
    labels = [cell for cell in over_figures if cell and not is_no_answer(cell) and stands_for(cell) is None]
    # One word over figures may be a person's "twenty".
    has_labels = len(labels) > 1 or any(map(IDENTIFIER.search, labels))
    asks = 2 * sum(cell.endswith("?") for cell, _, _ in said) >= len(said)
    return echoes or (under_blanks > 1 and (at == 1 or bool(over_figures))) or (is_new and (has_labels or asks))
