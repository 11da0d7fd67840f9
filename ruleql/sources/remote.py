"""Tables that stay in their database, which does the grouping."""

import os
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from ruleql.diagnostics import DataError, Diagnostic, SpecError, data_error
from ruleql.model import DatabaseTable, Header, Source
from ruleql.sources.database import Database, Embedded, Relation
from ruleql.sources.opened import Opened, OpenedFile
from ruleql.sources.typed import Typed
from ruleql.sql.dialects import DUCKDB
from ruleql.text import split_secrets


class Remote(Database):
    row_number = "row_number() OVER ()"
    one_scan = False
    url = ""

    @abstractmethod
    def columns(self, table: str) -> list[tuple[str, str, bool]]:
        """Each column's name, its cell as text in SQL, and whether it holds lists."""

    def failure(self, reason: str, hint: str) -> DataError:
        """Drivers quote the URL, or pieces of it, in their messages."""
        shown, secrets = split_secrets(self.url)
        for secret in secrets:
            reason = reason.replace(secret, "***").replace(unquote(secret), "***")
        return data_error(reason, hint, shown)


class RemoteTable(Opened):
    def __init__(self, source: Source, table: str, database: Remote) -> None:
        super().__init__(source, f"{table} at {split_secrets(database.url)[0]}")
        self.database = database
        self._table = database.dialect.table(table)
        names, self._cells, lists = zip(*database.columns(self._table), strict=True)
        self.header = Header(self.named(names), frozenset(at for at, is_list in enumerate(lists) if is_list))

    def relation(self, columns: Sequence[int], once: bool) -> Relation:
        cells = ", ".join(f"{self._cells[column]} AS c{column}" for column in columns)
        view = self.database.view(f"SELECT {self.database.row_number} AS n, {cells} FROM {self._table}")
        unnumbered = self.database.view(f"SELECT {cells} FROM {self._table}")
        return Relation(self.database, view, self.place, self.database.one_scan, table=unnumbered)

    def place(self, row: int) -> str:
        return self.location if self.database.keeps_objects else super().place(row)


class DuckDbTable(Typed, OpenedFile):
    def __init__(self, source: Source, table: str, path: Path, database: Embedded) -> None:
        super().__init__(source, path)
        self.location = f"{table} at {self.location}"
        where = DUCKDB.literal(str(path.resolve()))
        with self.reading():
            attached = database.rows(f"SELECT database_name FROM duckdb_databases() WHERE path = {where}")
            catalog = attached[0][0] if attached else database.fresh_name("attached")
            database.rows(f"ATTACH IF NOT EXISTS {where} AS {catalog} (TYPE duckdb, READ_ONLY)")
            self.describe(database, f"{catalog}.{DUCKDB.table(table)}")


def open_table(source: Source, origin: DatabaseTable, embedded: Embedded, opened: list[Database]) -> Opened:
    """Any connection that it makes is added to `opened`, for the caller to close."""
    url = os.environ.get(origin.url) if origin.url_is_variable else origin.url
    if not url:
        raise data_error(f"the environment variable {origin.url} is not set", "set it to the database's URL")
    scheme, separator, rest = url.partition("://")
    database: Remote
    match scheme.lower().partition("+")[0] if separator else "duckdb":
        case "duckdb" if separator or url.endswith((".duckdb", ".db", ".ddb")):
            return DuckDbTable(source, origin.table, origin.folder / (rest[1:] if separator else url), embedded)
        case "sqlite":
            from ruleql.sources.sqlite import SQLiteDatabase

            database = SQLiteDatabase(origin.folder / rest[1:], embedded.log)
        case "postgres" | "postgresql":
            from ruleql.sources.postgres import PostgresDatabase

            database = PostgresDatabase(f"postgresql://{rest}", embedded.log)
        case "sc":
            from ruleql.sources.spark import SparkDatabase

            database = SparkDatabase(url, embedded.log)
        case _:
            hint = "it starts with postgresql://, sqlite:///, duckdb:/// or sc://"
            raise SpecError(Diagnostic("this is not the URL of a database that ruleql reads", source.span, hint))
    opened.append(database)
    return RemoteTable(source, origin.table, database)
