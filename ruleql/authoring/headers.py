"""How many rows a header has. A row that could be a person's stays one."""

import re
from collections.abc import Sequence
from itertools import takewhile

from ruleql.authoring.amounts import is_no_answer, stands_for
from ruleql.authoring.guesses import IDENTIFIER
from ruleql.authoring.tools import Tool, row_text
from ruleql.sources.layout import Cells, is_header_like
from ruleql.text import NUMBER

_DEEPEST = 3
_FEWEST_ROWS = 8
_KINDS = ("Response", "Open-Ended Response")
_FIGURES = re.compile(r"[-+$€£]?\d[\d\s.,:/T%-]*")


def header_rows(rows: Sequence[Cells], tool: Tool) -> int:
    if tool.name:
        return 1 + len(list(takewhile(lambda row: re.search(tool.subheading, row_text(row)), rows[1:_DEEPEST])))
    width = max(map(len, rows), default=0)
    rows = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in rows]
    depth = 1
    while depth < min(_DEEPEST, len(rows) - 1) and _is_subheading(rows, depth):
        depth += 1
    if depth > 1 or len(rows) < _FEWEST_ROWS or is_header_like(rows, 0):
        return depth
    # Tick boxes may repeat their own header.
    return int(any(set(column) == {"", column[0]} for column in zip(*rows, strict=True) if column[0]))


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
