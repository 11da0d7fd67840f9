"""A codebook's rows, read as any source is."""

import html
import re
from pathlib import Path
from typing import NamedTuple

from ruleql.diagnostics import DataError
from ruleql.origins import File, Source
from ruleql.sources.catalogue import Catalogue
from ruleql.sources.database import Embedded
from ruleql.text import fold, spelling

# These show which sheet and which row hold the header.
_LIKELY_HEADERS = ("code", "label", "question")
_MARKUP = re.compile(r"</?(?:b|i|u|p|br|em|strong|span|div|font|center|h[1-6])(?:\s[^<>]*)?/?>|\*\*", re.I)
# Without its semicolon, the "&not" of "R&notes" is text.
_ENTITY = re.compile(r"&#?\w+;")


class Table(NamedTuple):
    headers: list[str]
    """In lower case, with a space for any punctuation."""
    rows: list[list[str]]
    location: str

    def column(self, *patterns: str) -> list[str]:
        """The cells under the first of these headers that the table has; blanks if it has none."""
        position = self.position(*patterns)
        return ["" if position is None else row[position] for row in self.rows]

    def position(self, *patterns: str) -> int | None:
        found = (at for pattern in patterns for at, header in enumerate(self.headers) if re.fullmatch(pattern, header))
        return next(found, None)


def read_table(path: Path, encoding: str, embedded: Embedded, sheet: str | None = None) -> Table:
    catalogue = Catalogue(embedded)
    catalogue.declare(Source("codebook", File(path), encoding=encoding, sheet=sheet, footer=0), _LIKELY_HEADERS)
    try:
        names = catalogue.header("codebook").names
        relation = catalogue.relation("codebook")
    except DataError as error:
        raise type(error)(*(found._replace(hint=_hint(found.hint or "")) for found in error.diagnostics)) from None
    cells = ", ".join(f"c{at}" for at in range(len(names)))
    rows = relation.rows("the codebook", f"SELECT {cells} FROM {relation.sql} ORDER BY n")
    headers = [re.sub(r"[\W_]+", " ", fold(name)).strip() for name in names]
    return Table(headers, [[cell or "" for cell in row] for row in rows], catalogue.opened["codebook"].location)


def _hint(for_a_source: str) -> str:
    """A codebook has no settings in a spec, which the reader's own hints would have the user change."""
    if "cp1258" in for_a_source:
        return (
            'save the codebook as "CSV UTF-8" or as a workbook, or run it again with '
            "--codebook-encoding cp1252 for Western Windows, or --codebook-encoding cp1258 for Vietnamese"
        )
    if "utf-16le" in for_a_source:
        return "give it the ending of its real format, such as .xlsx; for UTF-16 text, add --codebook-encoding utf-16le"
    return 'check the path, and save the codebook as a workbook, or as CSV in UTF-8 with "quotes" round its texts'


def plain_text(text: str) -> str:
    """A label without the markup that styles it on a form."""
    return spelling(_ENTITY.sub(lambda found: html.unescape(found[0]), _MARKUP.sub(" ", text)))
