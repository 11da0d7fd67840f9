"""Filling a new results file, and putting it in the old one's place in one step."""

import os
import shutil
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from threading import Thread
from typing import Any

import duckdb
import numpy as np

from ruleql.diagnostics import data_error, listing
from ruleql.results import schema
from ruleql.results.reader import attach
from ruleql.sources.database import Array, Embedded
from ruleql.sources.opened import Remark, first_line
from ruleql.sql.dialects import DUCKDB
from ruleql.text import LIST_SEPARATOR

_BUFFERED_ROWS = 50_000
_OLDEST_READER = "STORAGE_VERSION 'v1.0.0'"


def as_list(texts: Iterable[str]) -> str:
    """The cell of a list column, as `Store.add` takes it."""
    return LIST_SEPARATOR.join(texts)


class Store:
    def __init__(self, database: Embedded, target: Path, *, weighted: bool, keeps_rows: bool) -> None:
        self.database = database
        self.target = target
        self.keeps_rows = keeps_rows
        self._file = database.scratch / "results"
        self._pending: dict[str, list[tuple[int, dict[str, Any]]]] = {}
        self._pending_rows: dict[str, int] = {}
        self._next_ids: dict[str, int] = {}
        self._table_numbers = count(1)
        self._check_target()
        path = DUCKDB.literal(str(self._file))
        database.rows(f"ATTACH {path} AS results ({_OLDEST_READER}, RECOVERY_MODE no_wal_writes)")
        # The catalogue has a connection of its own, so that it is written while the data is read.
        self._catalogue = database.connection.cursor()
        self._failure: BaseException | None = None
        self._defining = Thread(target=self._define, args=(weighted,))
        self._defining.start()

    def _define(self, weighted: bool) -> None:
        try:
            self._catalogue.execute(f"USE results; BEGIN; {schema.definition(weighted)}; COMMIT")
        except duckdb.Error as error:
            self._failure = error

    def wait(self) -> None:
        self._defining.join()

    def _ready(self) -> None:
        self.wait()
        if self._failure:
            raise self._failure

    def new_ids(self, kind: str, how_many: int = 1) -> int:
        """The first of some consecutive numbers that no other row of this kind has."""
        first = self._next_ids.get(kind, 1)
        self._next_ids[kind] = first + how_many
        return first

    def add(self, table: str, /, **columns: Any) -> None:
        """Adds rows. A column is an array or list with one entry a row, or one value for all."""
        lengths = {len(cells) for cells in columns.values() if isinstance(cells, np.ndarray | list)}
        if length := lengths.pop() if lengths else 1:
            self._pending.setdefault(table, []).append((length, columns))
            self._pending_rows[table] = self._pending_rows.get(table, 0) + length
            if self._pending_rows[table] > _BUFFERED_ROWS:
                self._flush(table)

    def remark(self, scope: str, name: str, remarks: Iterable[Remark]) -> None:
        for remark in remarks:
            self.add("notes", scope=scope, name=name, **remark._asdict())

    def _flush(self, table: str) -> None:
        chunks = self._pending.pop(table)
        del self._pending_rows[table]
        arrays, selected = {"position": np.zeros(sum(length for length, _ in chunks), bool)}, []
        for name, kind, _ in schema.TABLES[table].columns:
            cells = [columns.get(name) for _, columns in chunks]
            if not any(isinstance(cell, np.ndarray | list) for cell in cells) and len(set(cells)) == 1:
                column = "NULL" if cells[0] is None else DUCKDB.literal(str(cells[0]))
            else:
                column = f'"{name}"'
                arrays[name] = _joined(cells, [length for length, _ in chunks], kind.startswith("VARCHAR"))
            if kind == "VARCHAR[]":
                column = f"CASE {column} WHEN '' THEN [] ELSE string_split({column}, '{LIST_SEPARATOR}') END"
            selected.append(f"{column}::DOUBLE" if kind == "COUNT" else column)
        self.insert(table, f"SELECT {', '.join(selected)} FROM buffered", buffered=arrays)

    def insert(self, table: str, query: str, /, **arrays: Mapping[str, Array]) -> None:
        self._ready()
        with self.database.holding(**arrays):
            self.database.rows(f"INSERT INTO results.{table if '.' in table else f'main.{table}'} {query}")

    def new_table(self, kind: str, query: str, /, **arrays: Mapping[str, Array]) -> str:
        """A table of the `store` schema, for a view to read."""
        self._ready()
        name = f"store.{kind}_{next(self._table_numbers)}"
        with self.database.holding(**arrays):
            self.database.rows(f"CREATE TABLE results.{name} AS {query}")
        self._catalogue.execute(f"COMMENT ON TABLE {name} IS 'The {kind} behind a view of the data schema'")
        return name

    def new_view(self, name: str, query: str, comment: str, columns: Iterable[tuple[str, str]]) -> None:
        self._ready()
        statements = [f"CREATE VIEW {name} AS {query}", *schema.comments("VIEW", name, comment, columns)]
        self._catalogue.execute(f"BEGIN; {'; '.join(statements)}; COMMIT")

    def publish(self) -> None:
        for table in list(self._pending):
            self._flush(table)
        self.insert("store.contents", _contents("results"))
        self._keep_users_objects()
        self._catalogue.close()
        self.database.rows("CHECKPOINT results; DETACH results")
        with suppress(FileNotFoundError):
            shutil.copymode(self.target, self._file)
        # A log that outlived its file would be replayed onto this one.
        self._log.unlink(missing_ok=True)
        try:
            os.replace(self._file, self.target)
        except PermissionError:
            raise data_error(
                f"cannot replace {self.target}", "close it in any program that has it open"
            ) from None

    @property
    def _log(self) -> Path:
        return self.target.with_name(self.target.name + ".wal")

    def _check_target(self) -> Sequence[str]:
        """What the user has added to the earlier results. Anything but results is refused."""
        if not os.path.lexists(self.target):
            return []
        connection = self.database.connection
        attach(connection, self.target, "earlier")
        if self._log.exists():
            # Another program ended without saving; its changes must be in the file before it is copied.
            connection.execute("DETACH earlier")
            attach(connection, self.target, "earlier", read_only=False)
        extras = " UNION ALL ".join(
            f"SELECT schema_name, {kind}_name FROM duckdb_{kind}s() WHERE database_name = 'earlier'{only}"
            for kind, only in (("sequence", ""), ("type", " AND NOT internal"))
        )
        theirs = f"({_contents('earlier')} EXCEPT FROM earlier.store.contents) UNION ALL {extras}"
        macros = "SELECT schema_name, function_name FROM duckdb_functions() WHERE database_name = 'earlier'"
        added = [name for _, name in self.database.rows(f"{theirs} UNION ALL {macros}")]
        connection.execute("DETACH earlier")
        if added and not self.keeps_rows:
            message = f"{self.target} holds your own {listing(added)}, which may name people"
            raise data_error(message, "write the results without rows to a new file, with --out FILE")
        return added

    def _keep_users_objects(self) -> None:
        if not (added := self._check_target()):
            return
        copy = shutil.copyfile(self.target, self.database.scratch / "earlier")
        attach(self.database.connection, copy, "theirs", read_only=False)
        ours = "SELECT table_type, table_schema, table_name FROM information_schema.tables SEMI JOIN theirs.store.contents AS made"
        found = self.database.rows(
            f"{ours} ON table_schema = schema_name AND tables.table_name = made.table_name WHERE table_catalog = 'theirs'"
        )
        try:
            for kind, *names in found:
                self.database.rows(
                    f"DROP {kind.split()[-1]} theirs.{'.'.join(map(DUCKDB.identifier, names))}"
                )
            self.database.rows("COPY FROM DATABASE theirs TO results; DETACH theirs")
        except (duckdb.CatalogException, duckdb.BinderException, duckdb.DependencyException) as error:
            message = (
                f"your own {listing(added)} in {self.target} cannot be carried over: {first_line(error)}"
            )
            raise data_error(
                message, "rename or drop what is in the way, or write to a new file with --out FILE"
            ) from None


def _contents(catalog: str) -> str:
    return " UNION ALL ".join(
        f"SELECT schema_name, {kind}_name FROM duckdb_{kind}s() WHERE database_name = '{catalog}'"
        for kind in ("table", "view")
    )


def _joined(cells: Sequence[Any], lengths: Sequence[int], is_text: bool) -> Array:
    if len(cells) == 1 and isinstance(cells[0], np.ndarray):
        return cells[0]
    column = np.empty(sum(lengths), object if is_text else float)
    start = 0
    for cell, length in zip(cells, lengths, strict=True):
        column[start : start + length] = cell
        start += length
    return column
