"""What every kind of source offers once it is open."""

import glob
import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ruleql import limits
from ruleql.diagnostics import Diagnostic, SpecError, data_error, limit_error, nearest
from ruleql.header import Header
from ruleql.locks import is_duckdb_file
from ruleql.origins import Source
from ruleql.sources.database import Relation
from ruleql.sql.dialects import DUCKDB
from ruleql.text import tidy


class Remark(NamedTuple):
    """A line of the receipt; each kind is a message of the reports."""

    kind: str
    amount: float | None = None
    detail: str | None = None
    feature: str | None = None


class Opened(ABC):
    """A source whose header is known, and whose rows can be asked for."""

    header: Header

    def __init__(self, source: Source, location: str) -> None:
        self.source = source
        self.location = location
        self.size: int | None = None
        self.remarks: list[Remark] = []

    @abstractmethod
    def relation(self, columns: Sequence[int], streams: bool) -> Relation:
        """These columns as text, named `c` and their position. `streams` promises so few queries that a file is
        quicker read again than kept."""

    def verify_unchanged(self) -> None:  # noqa: B027
        """Raises if what was read may be a mixture of two versions."""

    def place(self, row: int) -> str:
        return f"{self.location}, row {row:,}"

    def named(self, found: Sequence[str]) -> tuple[str, ...]:
        """The columns' names: the spec's `names` if it has them, and a number for a blank one."""
        if len(found) > limits.COLUMNS:
            message = f"there are {len(found):,} columns, and the limit is {limits.COLUMNS:,}"
            raise limit_error(message, "export fewer columns, or check the `delimiter`", self.location)
        if self.source.names and len(self.source.names) != len(found):
            message = f"`names` lists {len(self.source.names)} columns, and {self.location} has {len(found)}"
            raise SpecError(Diagnostic(message, self.source.span, "give each column one name"))
        return tuple(tidy(name) or f"column_{at + 1}" for at, name in enumerate(self.source.names or found))


class OpenedFile(Opened):
    def __init__(self, source: Source, path: Path) -> None:
        super().__init__(source, os.path.normpath(path))
        self.path = path
        if not path.is_file():
            raise data_error(f"there is no file {self.location}", _finding_hint(path))
        self._version = _version(path)
        self.size = self._version[0]
        if not self.size:
            raise data_error("the file is empty", "export or copy it again", self.location)

    def verify_unchanged(self) -> None:
        if not self.path.exists() or _version(self.path) != self._version:
            raise data_error("the file changed while it was being read", "run again when it is complete", self.location)


def refuse_duckdb_file(path: Path) -> None:
    """Any reader but DuckDB would fail on it, and lose the lock of a connection that has it open."""
    if is_duckdb_file(path):
        hint = f'name one of its tables, as in source s = table "answers" at "duckdb:///{path.name}"'
        raise data_error("this is a DuckDB database", hint, os.path.normpath(path))


def _version(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ino


def _finding_hint(path: Path) -> str:
    if path.is_dir():
        return "this is a folder; name a file in it"
    if "\\" in path.name:
        return "write / between folders, on Windows too"
    close = path.parent.is_dir() and nearest(path.name, os.listdir(path.parent))
    return f"did you mean {close}?" if close else "a path starts from the folder of the spec that names it"


def exact_path(path: Path) -> str:
    """A path as SQL. DuckDB would take brackets and stars in it for a pattern."""
    return DUCKDB.literal(glob.escape(str(path.absolute())))
