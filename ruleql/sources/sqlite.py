"""A SQLite file, read in one transaction and never written."""

import os
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, time
from hashlib import md5
from pathlib import Path, PurePath
from typing import Any
from unicodedata import normalize
from urllib.parse import quote

from ruleql.sources.database import Log, Row
from ruleql.sources.remote import Remote
from ruleql.sources.values import as_text
from ruleql.sql.dialects import PLAIN_NUMBER, SQLite
from ruleql.text import ROW_SEPARATOR

_PLAIN_NUMBER = re.compile(PLAIN_NUMBER)


class _Gathered:
    def __init__(self) -> None:
        self.cells: set[str] = set()

    def step(self, cell: Any) -> None:
        self.cells.add(cell)

    def finalize(self) -> Any:
        return ROW_SEPARATOR.join(sorted(self.cells))


def read_only_uri(path: PurePath) -> str:
    """SQLite takes no host in a URI, so that of a Windows share goes into the path."""
    return f"file:///{quote(path.as_posix().removeprefix('/'), safe='/:')}?mode=ro"


class SQLiteDatabase(Remote):
    dialect = SQLite()

    def __init__(self, path: Path, log: Log | None) -> None:
        super().__init__(log)
        self.url = f"sqlite:///{os.path.normpath(path)}"
        with self._asking("sqlite:///name starts from the spec's folder, and sqlite:////name from the root"):
            self._connection = sqlite3.connect(read_only_uri(path.absolute()), uri=True)
            self._connection.execute("BEGIN")
        self._connection.create_function("plain_number", 1, _plain_number, deterministic=True)
        self._connection.create_function("full_match", 2, _full_match, deterministic=True)
        self._connection.create_function("md5", 1, lambda text: md5(text.encode()).hexdigest(), deterministic=True)
        self._connection.create_function("moment", 1, _moment, deterministic=True)
        self._connection.create_function("nfc_normalize", 1, _composed, deterministic=True)
        self._connection.create_aggregate("gathered", 1, _Gathered)

    @contextmanager
    def _asking(self, hint: str = "check the table's name, and that the file is a whole database") -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self.failure(f"SQLite says: {error}", hint) from None

    def columns(self, table: str) -> list[tuple[str, str, bool]]:
        with self._asking():
            names = [column[0] for column in self._connection.execute(f"SELECT * FROM {table} LIMIT 0").description]
            *schema, name = re.findall(r'"(?:[^"]|"")*"', table)
            declared = self._connection.execute(f"PRAGMA {'.'.join([*schema, 'table_xinfo'])}({name})")
            kinds = {name: kind.lower() for _, name, kind, *_ in declared}
        return [(name, _as_text(self.dialect.identifier(name), kinds.get(name, "")), False) for name in names]

    def rows(self, sql: str) -> list[Row]:
        return [row for batch in self.batches(sql) for row in batch]

    def batches(self, sql: str) -> Iterator[list[Row]]:
        with self._asking():
            cursor = self._connection.execute(sql)
            while batch := cursor.fetchmany(50_000):
                yield batch

    def lookup(self, text: str, keys: Sequence[str], numbers: Sequence[float]) -> str:
        name = self.fresh_name("lookup")
        self._connection.create_function(name, 1, dict(zip(keys, numbers, strict=True)).get, deterministic=True)
        return f"{name}({text})"

    def close(self) -> None:
        self._connection.close()


def _as_text(column: str, kind: str) -> str:
    whole = f"CAST({column} AS INTEGER)"
    number = f"CASE WHEN typeof({column}) = 'real' AND {column} = {whole} THEN {whole} ELSE {column} END"
    text = f"CAST({number} AS TEXT)"
    return f"{f'moment({text})' if 'time' in kind or 'date' in kind else text} COLLATE BINARY"


def _moment(text: str | None) -> str | None:
    """SQLite keeps moments and times as text, in whatever way the program that wrote them chose."""
    if text and ":" in text:
        with suppress(ValueError):
            return as_text(time.fromisoformat(text) if text[2:3] == ":" else datetime.fromisoformat(text))
    return text


def _composed(text: str | None) -> str | None:
    return text and normalize("NFC", text)


def _full_match(pattern: str, text: str | None) -> bool:
    return bool(text and re.fullmatch(pattern, text))


def _plain_number(text: str | None) -> float | None:
    return float(text) if text and _PLAIN_NUMBER.fullmatch(text) else None
