"""Whether the quotes of a tab-separated file enclose cells. Google Sheets writes them as they were typed."""

import re
from collections.abc import Iterable
from pathlib import Path

_CHUNK = 1 << 22
_OPENING = rb'"(?<![^\t\r\n]")'
_REST_OF_CELL = rb'(?:[^"\r\n]++|"")*+" *(?:[\t\r\n]|\Z)'
_STRAY = re.compile(_OPENING + b"(?!" + _REST_OF_CELL + b")")
_ENCLOSED = re.compile(_OPENING + _REST_OF_CELL)
_OVER_A_TAB = re.compile(_OPENING + rb'(?:[^"\t]++|"")*+(?:\t|\Z)')


def has_stray_quote(path: Path) -> bool:
    """Whether some cell starts with a quote, and does not end with one on the same line."""
    return _holds(path, _STRAY)


def has_enclosed_cell(path: Path) -> bool:
    return _holds(path, _ENCLOSED)


def may_enclose_a_tab(path: Path) -> bool:
    """A quick test, which errs towards yes."""
    return _holds(path, _OVER_A_TAB)


def looks_like_rows(cell: str) -> bool:
    return "\t" in cell and ("\n" in cell or "\r" in cell)


def _holds(path: Path, pattern: re.Pattern[bytes]) -> bool:
    with path.open("rb") as stream:
        chunks = iter(lambda: stream.read(_CHUNK) + stream.readline(), b"")
        return any(b'"' in chunk and pattern.search(chunk) for chunk in chunks)


def is_a_row_a_line(lines: Iterable[str]) -> bool:
    """Whether all have the same number of tabs. The lines of a cell with a line break do not."""
    tabs = (line.count("\t") for line in lines if line.strip())
    first = next(tabs, 0)
    return first > 0 and all(number == first for number in tabs)
