"""Where counting happens: the embedded DuckDB, or a database that already holds the data."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import count
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, TypeVar

import duckdb
import numpy as np

from ruleql.duck import Array, connect, holding
from ruleql.locks import restore_read_lock
from ruleql.sql.dialects import DUCKDB, Dialect

T = TypeVar("T")
Row = tuple[Any, ...]
Log = Callable[[str, str], None]
"""Takes a query's purpose and its SQL."""

_LARGEST_INLINE_LOOKUP = 150
_LARGEST_ENUM = 20_000
_MOST_JOINS = 16


class Database(ABC):
    """Something that answers SQL in a dialect."""

    dialect: Dialect
    keeps_objects = False
    """True where the objects are too many to bring to this machine."""
    is_bounded = False
    """True where the run must stay within some memory."""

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

    def joining(self, columns: str, relation: str) -> str:
        """A query for some columns, many of which may be lookups."""
        return f"SELECT {columns} FROM {relation}"

    def view(self, sql: str) -> str:
        """The query as something to select from."""
        return f"({sql}) AS {self.fresh_name('step')}"

    def keep(self, sql: str) -> str:
        """As `view`, for a result that will be read many times."""
        return self.view(sql)


class Embedded(Database):
    """The run's own DuckDB, in memory."""

    dialect = DUCKDB

    def __init__(
        self, scratch: Path, memory: int | None = None, threads: int | None = None, log: Log | None = None
    ) -> None:
        super().__init__(log)
        self.scratch = scratch
        self._attached: dict[Path, str] = {}
        self._joins: dict[str, tuple[str, str]] = {}
        self.settings: dict[str, Any] = {"temp_directory": str(scratch / "spill")}
        if threads:
            self.settings["threads"] = threads
        if memory:
            self.is_bounded = True
            # The rest is left to the interpreter, its libraries and what DuckDB does not count.
            self.settings["memory_limit"] = f"{int(memory * 0.6)}B"
        self.connection = connect(pandas_analyze_sample=0, **self.settings)
        self.threads: int = threads or _cores()
        self._turn = Lock()
        """Folds are learnt side by side, and a connection serves one query at a time."""

    def rows(self, sql: str) -> list[Row]:
        with self._turn:
            return self.connection.execute(sql).fetchall()

    def arrays(self, sql: str) -> list[Array]:
        with self._turn:
            return [np.asarray(column) for column in self.connection.execute(sql).fetchnumpy().values()]

    def attach(self, path: Path) -> str:
        """The name in SQL of a DuckDB file, opened once for reading."""
        path = path.resolve()
        if path not in self._attached:
            catalog = self.fresh_name("attached")
            self.rows(f"ATTACH {DUCKDB.literal(str(path))} AS {catalog} (TYPE duckdb, READ_ONLY)")
            self._attached[path] = catalog
        return self._attached[path]

    def close(self) -> None:
        self.connection.close()
        for path in self._attached:
            restore_read_lock(path)

    def holding(self, **tables: Mapping[str, Array]) -> AbstractContextManager[None]:
        return holding(self.connection, tables)

    def lookup(self, text: str, keys: Sequence[str], numbers: Sequence[float]) -> str:
        if len(keys) <= _LARGEST_INLINE_LOOKUP and "\0" not in "".join(keys):
            return super().lookup(text, keys, numbers)
        name = self.fresh_name("spellings")
        with self.holding(lookup={"spelt": np.array(keys, object), "number": np.array(numbers)}):
            self.connection.execute(f"CREATE TABLE {name} AS FROM lookup")
        # An enum is quickest while it is small, and each join costs memory for every column of the query.
        if len(keys) <= _LARGEST_ENUM or len(self._joins) >= _MOST_JOINS:
            self.connection.execute(f"CREATE TYPE {name}_enum AS ENUM (SELECT spelt FROM {name} ORDER BY rowid)")
            self.connection.execute(f"SET VARIABLE {name} = (SELECT list(number ORDER BY rowid) FROM {name})")
            return f"getvariable('{name}')[enum_code(TRY_CAST({text} AS {name}_enum))::INTEGER + 1]"
        subquery = f"(SELECT number FROM {name} WHERE spelt = {text})"
        self._joins[subquery] = f"{name}.number", f" LEFT JOIN {name} ON {name}.spelt = {text}"
        return subquery

    @property
    def has_joins(self) -> bool:
        """Whether any lookup so far is too large to be an expression."""
        return bool(self._joins)

    def joining(self, columns: str, relation: str) -> str:
        # DuckDB would copy all the rows for each subquery. The later ones may hold the earlier.
        joins = ""
        for subquery, (column, join) in reversed(self._joins.items()):
            if subquery in columns or subquery in joins:
                columns, joins = columns.replace(subquery, column), join + joins.replace(subquery, column)
        return f"SELECT {columns} FROM {relation}{joins}"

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
    """The same rows without `n`, if that is quicker. In the embedded engine, `n` is a row's place there."""
    doubles: frozenset[int] = frozenset()
    """The columns `c7` that the source stores as doubles, and that are also there as such, under `d7`."""

    def rows(self, purpose: str, sql: str) -> list[Row]:
        return self._repairing(self.database.rows, self.database.note(purpose, sql))

    def _repairing(self, run: Callable[[str], T], sql: str) -> T:
        try:
            return run(sql)
        except (duckdb.InvalidInputException, duckdb.ConversionException):
            if not self.repair:
                raise
        self.repair()
        return run(sql)

    def where(self, test: str) -> "Relation":
        return self._replace(
            sql=f"(SELECT * FROM {self.sql} WHERE {test}) AS {self.database.fresh_name('kept')}", table=None
        )

    def derive(self, sql: str, *, keep: bool = False) -> "Relation":
        if keep:
            return self._replace(sql=self._repairing(self.database.keep, sql), table=None, one_scan=False)
        # What a view works out would be worked out again at every scan.
        return self._replace(sql=self.database.view(sql), table=None, one_scan=self.database.dialect.has_grouping_sets)

    def first_place(self, test: str) -> str:
        return self.place(self.rows("the place of a fault", f"SELECT min(n) FROM {self.sql} WHERE {test}")[0][0])


def fetched(relation: Relation, embedded: Embedded, types: dict[str, str]) -> Relation:
    """The relation in the embedded engine: itself if it is there, else a copy of these columns."""
    if relation.database is embedded:
        return relation
    table = embedded.keep(f"SELECT {', '.join(f'NULL::{kind} AS {name}' for name, kind in types.items())} LIMIT 0")
    sql = relation.database.note("the objects", f"SELECT {', '.join(types)} FROM {relation.sql}")
    for batch in relation.database.batches(sql):
        columns = zip(types.items(), zip(*batch, strict=True), strict=True)
        arrays = {name: np.array(cells, object if kind == "VARCHAR" else float) for (name, kind), cells in columns}
        with embedded.holding(batch=arrays):
            embedded.rows(f"INSERT INTO {table} FROM batch")
    return Relation(embedded, table, relation.place)
