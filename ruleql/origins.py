"""A checked source: where its rows come from, and how they are laid out there."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ruleql.diagnostics import Span
from ruleql.header import Header

SOURCE_COLUMN, ROW_COLUMN = 0, 1
"""The first columns of a `Stack`: the name of a row's source, and its number there."""


class File(NamedTuple):
    path: Path


class InlineRows(NamedTuple):
    """Rows that the spec itself spells out."""

    rows: tuple[tuple[str, ...], ...]
    spans: tuple[Span, ...]


class Query(NamedTuple):
    """A source that is the result of some SQL."""

    sql: str
    span: Span


class DatabaseTable(NamedTuple):
    """A table behind a URL, or behind the environment variable that holds one."""

    table: str
    url: str
    url_is_variable: bool
    folder: Path


class Frame(NamedTuple):
    """A pandas, polars or Arrow table that stands in for a source."""

    table: object


class Stack(NamedTuple):
    """Several sources that one profile reads."""

    sources: tuple[str, ...]
    places: tuple[tuple[int | None, ...], ...]
    """For each column, its position in each source."""
    header: Header

    def columns_of(self, member: int, columns: Iterable[int]) -> list[int]:
        """Where one of the sources has these columns, leaving out those that it lacks."""
        places = {self.places[column][member] for column in columns}
        return sorted(position for position in places if position is not None)


Origin = File | InlineRows | Query | DatabaseTable | Frame | Stack


class Source(NamedTuple):
    """A `source` statement."""

    name: str
    origin: Origin
    span: Span | None = None
    header: int = 1
    names: tuple[str, ...] = ()
    skip: int | None = None
    footer: int | None = None
    delimiter: str | None = None
    encoding: str = "utf-8"
    decimal: str | None = None
    sheet: str | None = None
    missing: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    quotes: str | None = None
    """yes where quotes enclose cells, and no where they are text."""
