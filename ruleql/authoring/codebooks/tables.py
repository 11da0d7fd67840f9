"""A codebook's rows, read as any source is."""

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


def read_table(path: Path, embedded: Embedded, sheet: str | None = None) -> Table:
    catalogue = Catalogue(embedded)
    catalogue.declare(Source("codebook", File(path), sheet=sheet, footer=0), _LIKELY_HEADERS)
    try:
        names = catalogue.header("codebook").names
        relation = catalogue.relation("codebook")
    except DataError as error:
        hint = 'check the path, and save the codebook as a workbook, or as CSV in UTF-8 with "quotes" round its texts'
        raise type(error)(*(diagnostic._replace(hint=hint) for diagnostic in error.diagnostics)) from None
    cells = ", ".join(f"c{at}" for at in range(len(names)))
    rows = relation.rows("the codebook", f"SELECT {cells} FROM {relation.sql} ORDER BY n")
    headers = [re.sub(r"[\W_]+", " ", fold(name)).strip() for name in names]
    return Table(headers, [[cell or "" for cell in row] for row in rows], catalogue.opened["codebook"].location)


def plain_text(text: str) -> str:
    """A label without the markup that styles it on a form."""
    return spelling(_MARKUP.sub(" ", text))
