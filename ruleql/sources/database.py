"""Where counting happens: the embedded DuckDB, or a database that already holds the data."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import numpy as np

from ruleql.sql.dialects import DUCKDB, Dialect

Array = np.ndarray[Any, np.dtype[Any]]
Row = tuple[Any, ...]
Log = Callable[[str, str], None]
"""Takes a query's purpose and its SQL."""

_LARGEST_INLINE_LOOKUP = 150


def connect(**settings: Any) -> duckdb.DuckDBPyConnection:
    """An empty DuckDB that never downloads anything, and never reads Python's variables as tables."""
    offline = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    connection = duckdb.connect(config={**offline, "python_enable_replacements": False, **settings})
    connection.execute("SET enable_progress_bar = false")
    return connection


@contextmanager
def holding(
    connection: duckdb.DuckDBPyConnection, tables: Mapping[str, Mapping[str, Array]]
) -> Iterator[None]:
    """Lets SQL read some arrays as tables. An array of objects is text."""
    for name, columns in tables.items():
        connection.register(name, {column: np.ascontiguousarray(cells) for column, cells in columns.items()})
    yield
    for name in tables:
        connection.unregister(name)


class Database(ABC):
    dialect: Dialect
    keeps_objects = False
    """True where the objects are too many to bring to this machine."""

    def __init__(self, log: Log | None) -> None:
        self.log = log
        self._numbers = count()

    def fresh_name(self, kind: str) -> str:
        return f"{kind}_{next(self._numbers)}"

    def note(self, purpose: str, sql: str) -> str:
        if self.log:
            self.log(purpose, sql)
        return sql

    @abstractmethod
    def rows(self, sql: str) -> list[Row]: ...

    @abstractmethod
    def close(self) -> None: ...

    def batches(self, sql: str) -> Iterator[list[Row]]:
        """The rows of a large result, some at a time."""
        yield self.rows(sql)

    def lookup(self, text: str, keys: Sequence[str], numbers: Sequence[float]) -> str:
        return self.dialect.lookup(text, keys, numbers)

    def view(self, sql: str) -> str:
        """The query as something to select from."""
        return f"({sql}) AS {self.fresh_name('step')}"

    def keep(self, sql: str) -> str:
        """As `view`, for a result that will be read many times."""
        return self.view(sql)


class Embedded(Database):
    dialect = DUCKDB

    def __init__(
        self, scratch: Path, memory: int | None = None, threads: int | None = None, log: Log | None = None
    ) -> None:
        super().__init__(log)
        self.scratch = scratch
        self.settings: dict[str, Any] = {"temp_directory": str(scratch / "spill")}
        if threads:
            self.settings["threads"] = threads
        if memory:
            # The rest is left to the interpreter, its libraries and what DuckDB does not count.
            self.settings["memory_limit"] = f"{int(memory * 0.6)}B"
        self.connection = connect(pandas_analyze_sample=0, **self.settings)
        self.threads: int = threads or _cores()

    def rows(self, sql: str) -> list[Row]:
        return self.connection.execute(sql).fetchall()

    def arrays(self, sql: str) -> list[Array]:
        return [np.asarray(column) for column in self.connection.execute(sql).fetchnumpy().values()]

    def close(self) -> None:
        self.connection.close()

    def holding(self, **tables: Mapping[str, Array]) -> AbstractContextManager[None]:
        return holding(self.connection, tables)

    def lookup(self, text: str, keys: Sequence[str], numbers: Sequence[float]) -> str:
        if len(keys) <= _LARGEST_INLINE_LOOKUP and "\0" not in "".join(keys):
            return super().lookup(text, keys, numbers)
        name = self.fresh_name("spellings")
        with self.holding(lookup={"spelt": np.array(keys, object), "place": np.arange(len(keys))}):
            self.connection.execute(f"CREATE TYPE {name} AS ENUM (SELECT spelt FROM lookup ORDER BY place)")
        self.connection.execute(f"SET VARIABLE {name} = ?", [numbers])
        return f"getvariable('{name}')[enum_code(TRY_CAST({text} AS {name}))::INTEGER + 1]"

    def view(self, sql: str) -> str:
        return self._create("VIEW", sql)

    def keep(self, sql: str) -> str:
        return self._create("TABLE", sql)

    def _create(self, kind: str, sql: str) -> str:
        name = self.fresh_name("step")
        self.connection.execute(self.note("one step from rows to objects", f"CREATE {kind} {name} AS {sql}"))
        return name

    def numbered(self, table: str, place: Callable[[int], str]) -> "Relation":
        """A kept table as a relation. Numbering rows as they are read would take a single thread."""
        return Relation(self, f"(SELECT rowid + 1 AS n, * FROM {table})", place, table=table)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Relation(NamedTuple):
    """Something to select from, with a row number `n`."""

    database: Database
    sql: str
    place: Callable[[int], str]
    """Where a row is, in words that lead a user to it."""
    one_scan: bool = False
    """True where a scan is so dear that one must serve all columns."""
    repair: Callable[[], None] | None = None
    """Puts a slower, more forgiving reader behind the same SQL."""
    table: str | None = None
    """The same rows without `n`, if that is quicker to plan."""

    def rows(self, purpose: str, sql: str) -> list[Row]:
        try:
            return self.database.rows(self.database.note(purpose, sql))
        except (duckdb.InvalidInputException, duckdb.ConversionException):
            if not self.repair:
                raise
        self.repair()
        return self.database.rows(sql)

    def where(self, test: str) -> "Relation":
        return self._replace(
            sql=f"(SELECT * FROM {self.sql} WHERE {test}) AS {self.database.fresh_name('kept')}", table=None
        )

    def derive(self, sql: str, *, keep: bool = False) -> "Relation":
        return self._replace(sql=self.database.keep(sql) if keep else self.database.view(sql), table=None)

    def first_place(self, test: str) -> str:
        return self.place(
            self.rows("the place of a fault", f"SELECT min(n) FROM {self.sql} WHERE {test}")[0][0]
        )
