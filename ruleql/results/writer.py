"""Filling a new results file, and putting it in the old one's place in one step."""

import shutil
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ruleql.duck import Array, holding, quiet
from ruleql.results import schema
from ruleql.results.earlier import EarlierResults, contents
from ruleql.results.empty import attach_empty
from ruleql.results.privacy import Measured, Privacy, Public
from ruleql.results.workspace import replace_file
from ruleql.sources.database import Embedded
from ruleql.sources.opened import Remark
from ruleql.sql.dialects import DUCKDB
from ruleql.text import LIST_SEPARATOR

_BUFFERED_ROWS = 50_000
_MOST_WAITING = 12
_WIDE_VIEW = 30


def as_list(texts: Iterable[str]) -> str:
    """The cell of a list column, as `Store.add` takes it."""
    return LIST_SEPARATOR.join(texts)


class Store:
    """Writes happen in order on a thread and a connection of their own, while the run goes on."""

    def __init__(self, database: Embedded, target: Path, *, weighted: bool, keeps_rows: bool) -> None:
        self.database = database
        self.target = target
        self.privacy = Privacy(keeps_rows)
        self._file = database.scratch / "results"
        self._pending: dict[str, list[tuple[int, dict[str, Any]]]] = {}
        self._pending_rows: dict[str, int] = {}
        self._next_ids: dict[str, int] = {}
        self._connection = quiet(database.connection.cursor())
        self._earlier = EarlierResults(self._connection, target, keeps_rows)
        self._writer = ThreadPoolExecutor(1)
        self._checked = self._writer.submit(self._earlier.check)
        self._writes: deque[Future[Any]] = deque([self._checked])
        # Nothing may raise from here on: only a finished Store gets closed, and so has its thread stopped.
        self._writes.append(self._writer.submit(attach_empty, self._connection, self._file, weighted))

    def _write(self, sql: str, /, **arrays: Mapping[str, Array]) -> None:
        def write() -> None:
            with holding(self._connection, arrays):
                self._connection.execute(sql)

        self._writes.append(self._writer.submit(write))
        self._collect(_MOST_WAITING)

    def _collect(self, left: int) -> None:
        """Raises the first failure so far, and waits until no more than some writes are left."""
        while self._writes and (len(self._writes) > left or self._writes[0].done()):
            self._writes.popleft().result()

    def check_target(self) -> None:
        """Waits to know that the results may be stored, so that no long work is done in vain."""
        self._checked.result()

    def close(self) -> None:
        if self._writes:
            self._writer.shutdown(wait=False, cancel_futures=True)
            self._connection.interrupt()
        self._writer.shutdown()
        self._connection.close()

    def new_ids(self, kind: str, how_many: int = 1) -> int:
        """The first of some consecutive numbers that no other row of this kind has."""
        first = self._next_ids.get(kind, 1)
        self._next_ids[kind] = first + how_many
        return first

    def add(self, table: str, measured: Measured | None = None, /, *, about: Any = None, **columns: Any) -> None:
        """Adds rows, as far as the run's privacy lets them in. A column is an array or list with one entry a row,
        or one value for all. `about` has the number of people in the group that each row describes."""
        if (shown := self.privacy.applied(table, columns, measured, about)) is None:
            return
        columns = shown
        lengths = {len(cells) for cells in columns.values() if isinstance(cells, np.ndarray | list)}
        if length := lengths.pop() if lengths else 1:
            self._pending.setdefault(table, []).append((length, columns))
            self._pending_rows[table] = self._pending_rows.get(table, 0) + length
            if self._pending_rows[table] > _BUFFERED_ROWS:
                self._flush(table)

    def allow_fractions(self, table: str, counts: Iterable[str]) -> None:
        """Some columns of counts, which without survey weights are whole numbers."""
        self._write("; ".join(f"ALTER TABLE {table} ALTER {name} TYPE DOUBLE" for name in counts))

    def remark(self, scope: str, name: str, remarks: Iterable[Remark]) -> None:
        """Adds each remark to the table `notes`."""
        for kind, amount, detail, feature in remarks:
            self.add(
                "notes",
                scope=scope,
                name=name,
                feature=feature,
                kind=kind,
                amount=Public(amount) if kind in schema.NOTES_ON_COLUMNS else amount,
                detail=Public(detail) if kind in schema.NOTES_WITHOUT_CELLS else detail,
            )

    def _flush(self, table: str) -> None:
        chunks = self._pending.pop(table)
        del self._pending_rows[table]
        arrays, selected = {"position": np.zeros(sum(length for length, _ in chunks), bool)}, []
        for name, kind, *_ in schema.TABLES[table].columns:
            cells = [columns.get(name) for _, columns in chunks]
            if kind == "INTEGER[]":
                items = {f"{name}_{at}": item for at, item in enumerate(_padded(cells).T)}
                arrays |= items
                column = f"list_filter([{', '.join(items)}], lambda item: item > 0)"
            elif not any(isinstance(cell, np.ndarray | list) for cell in cells) and len(set(cells)) == 1:
                is_nan = cells[0] != cells[0]
                column = "NULL" if cells[0] is None or is_nan else DUCKDB.literal(str(cells[0]))
            else:
                column = f'"{name}"'
                arrays[name] = _joined(cells, [length for length, _ in chunks], kind.startswith("VARCHAR"))
            if kind == "VARCHAR[]":
                column = f"CASE {column} WHEN '' THEN [] ELSE string_split({column}, '{LIST_SEPARATOR}') END"
            selected.append(f"{column}::DOUBLE" if kind == "COUNT" else column)
        self._write(f"INSERT INTO {table} SELECT {', '.join(selected)} FROM buffered", buffered=arrays)

    def new_table(self, kind: str, query: str, **arrays: Mapping[str, Array]) -> str:
        """A table of the `store` schema, for a view to read. The query may read the run's tables, and the arrays."""
        self.privacy.check_rows_allowed()
        name = f"store.{kind}_{self.new_ids(kind)}"
        self._write(f"USE memory; CREATE TABLE results.{name} AS {query}", **arrays)
        self._write(f"USE results; COMMENT ON TABLE {name} IS 'The {kind} behind a view of the data schema'")
        return name

    def new_view(self, name: str, query: str, comment: str, columns: Sequence[tuple[str, str]]) -> None:
        """A view of objects, with a comment on it and on each of its columns."""
        self.privacy.check_rows_allowed()
        statements = []
        if len(columns) > _WIDE_VIEW:
            # Each comment copies its view's whole query, so a long one goes into a view of its own.
            inner = f"store.view_{self.new_ids('view')}"
            statements, query = [f"CREATE VIEW {inner} AS {query}"], f"SELECT * FROM {inner}"
        statements += [f"CREATE VIEW {name} AS {query}", *schema.comments("VIEW", name, comment, columns)]
        self._write(f"BEGIN; {'; '.join(statements)}; COMMIT")

    def flush(self) -> None:
        """Hands the waiting rows to the writing thread."""
        for table in list(self._pending):
            self._flush(table)

    def publish(self) -> None:
        """Finishes the file, carries over what the user added to the old one, and replaces that."""
        self.flush()
        self._write(f"INSERT INTO store.contents {contents('results')}")
        self._collect(0)
        self._earlier.carry_over(self.database.scratch)
        self._connection.execute("USE memory; CHECKPOINT results; DETACH results")
        with suppress(FileNotFoundError):
            shutil.copymode(self.target, self._file)
        # A log that outlived its file would be replayed onto this one.
        self._earlier.log.unlink(missing_ok=True)
        replace_file(self._file, self.target)


def _padded(matrices: Sequence[Any]) -> Array:
    """Lists of positive numbers, given as the rows of matrices with zeros in their gaps, as one matrix."""
    width = max(matrix.shape[1] for matrix in matrices)
    return np.concatenate([np.pad(matrix, ((0, 0), (0, width - matrix.shape[1]))) for matrix in matrices])


def _joined(cells: Sequence[Any], lengths: Sequence[int], is_text: bool) -> Array:
    if len(cells) == 1 and isinstance(cells[0], np.ndarray):
        return cells[0]
    column = np.empty(sum(lengths), object if is_text else float)
    start = 0
    for cell, length in zip(cells, lengths, strict=True):
        column[start : start + length] = cell
        start += length
    return column
