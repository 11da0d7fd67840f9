"""The results file that a run is about to replace, and what its user has added to it."""

import os
import shutil
from pathlib import Path

import duckdb

from ruleql.diagnostics import data_error, first_line, listing
from ruleql.locks import restore_read_lock
from ruleql.results.reader import attach
from ruleql.sql.dialects import DUCKDB


def contents(catalog: str, kinds: tuple[str, ...] = ("table", "view")) -> str:
    """A query for the schema and name of everything of these kinds in a database."""
    return " UNION ALL ".join(
        f"SELECT schema_name, {kind}_name FROM duckdb_{kind}s() WHERE database_name = '{catalog}'"
        + " AND NOT internal" * (kind == "type")
        for kind in kinds
    )


class EarlierResults:
    """The file that a run will replace, and the tables that its user added."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, path: Path, keeps_rows: bool) -> None:
        self._connection, self._path, self._keeps_rows = connection, path, keeps_rows
        self.log = path.with_name(f"{path.name}.wal")
        self._added: list[str] = []
        self._version: object = None

    def check(self) -> None:
        """Refuses a file that is not ruleql's, or that another program is writing."""
        if not os.path.lexists(self._path):
            self._added = []
            return
        try:
            self._look_for_additions()
        finally:
            self._connection.execute("DETACH DATABASE IF EXISTS earlier")
            restore_read_lock(self._path)
        if self._added and not self._keeps_rows:
            message = f"{self._path} holds your own {listing(self._added)}, which may name people"
            raise data_error(message, "write the results without rows to a new file, with --out FILE")

    def _look_for_additions(self) -> None:
        connection = self._connection
        attach(connection, self._path, "earlier")
        if self.log.exists():
            # A program ended without saving; its changes must be in the file before that is copied.
            connection.execute("DETACH earlier")
            attach(connection, self._path, "earlier", read_only=False)
            connection.execute("CHECKPOINT earlier")
        status = self._path.stat()
        if (version := (status.st_ino, status.st_mtime_ns)) != self._version:
            tables = f"({contents('earlier')}) EXCEPT FROM earlier.store.contents"
            others = contents("earlier", ("sequence", "type", "function"))
            found = connection.execute(f"({tables}) UNION ALL {others}").fetchall()
            self._added, self._version = sorted(name for _, name in found), version

    def carry_over(self, scratch: Path) -> None:
        """Copies the user's own tables, views and macros into the new results."""
        self.check()
        if not self._added:
            return
        connection = self._connection
        copy = shutil.copyfile(self._path, scratch / "earlier")
        restore_read_lock(self._path)
        attach(connection, copy, "theirs", read_only=False)
        try:
            for kind in ("view", "table"):
                ours = connection.execute(f"{contents('theirs', (kind,))} INTERSECT FROM theirs.store.contents")
                for names in ours.fetchall():
                    connection.execute(f"DROP {kind} theirs.{'.'.join(map(DUCKDB.identifier, names))}")
            connection.execute("COPY FROM DATABASE theirs TO results; DETACH theirs")
        except (
            duckdb.CatalogException,
            duckdb.BinderException,
            duckdb.ConstraintException,
            duckdb.DependencyException,
        ) as error:
            message = f"your own {listing(self._added)} in {self._path} cannot be kept: {first_line(error)}"
            hint = "rename or drop what is in the way, or write to a new file with --out FILE"
            raise data_error(message, hint) from None
