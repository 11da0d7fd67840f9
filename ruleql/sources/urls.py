"""From a database's URL to its table. A driver is imported only when a URL asks for it."""

import os
from pathlib import Path

from ruleql.diagnostics import Diagnostic, SpecError, data_error
from ruleql.origins import DatabaseTable, Source
from ruleql.sources.database import Embedded
from ruleql.sources.opened import Opened, OpenedFile, refuse_duckdb_file
from ruleql.sources.remote import Remote, RemoteTable
from ruleql.sources.typed import Collated
from ruleql.sql.dialects import DUCKDB


class DuckDbTable(Collated, OpenedFile):
    def __init__(self, source: Source, table: str, path: Path, database: Embedded) -> None:
        super().__init__(source, path)
        self.location = f"{table} at {self.location}"
        with self.reading():
            self.describe(database, f"{database.attach(path)}.{DUCKDB.table(table)}")


def open_table(source: Source, origin: DatabaseTable, embedded: Embedded, opened: dict[str, Remote]) -> Opened:
    """Tables at one URL share the connection in `opened`, which the caller closes."""
    url = os.environ.get(origin.url) if origin.url_is_variable else origin.url
    if not url:
        raise data_error(f"the environment variable {origin.url} is not set", "set it to the database's URL")
    scheme, separator, rest = url.partition("://")
    address = f"{origin.folder} {url}" if scheme.lower().startswith("sqlite") else url
    if address in opened:
        return RemoteTable(source, origin.table, opened[address])
    database: Remote
    match scheme.lower().partition("+")[0] if separator else "duckdb":
        case "duckdb" if separator or url.endswith((".duckdb", ".db", ".ddb")):
            return DuckDbTable(source, origin.table, origin.folder / (rest[1:] if separator else url), embedded)
        case "sqlite":
            from ruleql.sources.sqlite import SQLiteDatabase

            path = origin.folder / rest[1:]
            refuse_duckdb_file(path)
            database = SQLiteDatabase(path, embedded.log)
        case "postgres" | "postgresql":
            from ruleql.sources.postgres import PostgresDatabase

            database = PostgresDatabase(f"postgresql://{rest}", embedded.log)
        case "sc":
            from ruleql.sources.spark import SparkDatabase

            database = SparkDatabase(url, embedded.log)
        case _:
            hint = "it starts with postgresql://, sqlite:///, duckdb:/// or sc://"
            raise SpecError(Diagnostic("this is not the URL of a database that ruleql reads", source.span, hint))
    opened[address] = database
    return RemoteTable(source, origin.table, database)
