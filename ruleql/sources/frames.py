"""pandas, polars and Arrow tables, none of whose libraries is imported here."""

import sys
from collections.abc import Sequence
from typing import Any

from ruleql.diagnostics import Diagnostic, SpecError
from ruleql.duck import quiet
from ruleql.origins import Source
from ruleql.sources import arrow
from ruleql.sources.database import Embedded, Relation
from ruleql.sources.typed import Typed
from ruleql.sources.values import as_text
from ruleql.text import LIST_START


class ArrowStream:
    """Shows DuckDB only the stream of a table, for which it needs no pyarrow."""

    def __init__(self, table: Any) -> None:
        self._table = table

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__()


class FrameTable(Typed):
    def __init__(self, source: Source, table: Any, database: Embedded) -> None:
        package = type(table).__module__.partition(".")[0]
        super().__init__(source, f"{source.name} ({package} table)")
        table = table.to_frame() if hasattr(type(table), "to_frame") else table
        table = _plain_polars(table) if package == "polars" else table
        if hasattr(table, "iloc"):
            table, names, lists = _plain_pandas(table)
        elif hasattr(table, "__arrow_c_stream__"):
            # A reader of batches can be read only once.
            self.timings = arrow.of_table(table.schema.empty_table() if hasattr(table, "read_all") else table)
            table, names, lists = ArrowStream(table), [], set()
        else:
            hint = "pass a path, or a pandas, polars or Arrow table"
            raise SpecError(Diagnostic(f"source {source.name} cannot be a {type(table).__name__}", hint=hint))
        copy = database.fresh_name("frame")
        with self.reading(), quiet(database.connection.cursor()) as reader:
            given = reader.register("given", table).table("given").columns
            reader.execute(f"CREATE TABLE {copy} ({', '.join(f'c{at}' for at in range(len(given)))}) AS FROM given")
        self.describe(database, copy, names or given)
        self.header = self.header._replace(lists=self.header.lists | lists)

    def relation(self, columns: Sequence[int], streams: bool) -> Relation:
        view = self.database.view(f"SELECT rowid + 1 AS n, {self.cells(columns)} FROM {self._table}")
        return Relation(self.database, view, self.place)


def _plain_polars(frame: Any) -> Any:
    """Collected, and with a type for the columns that have only nulls, which DuckDB refuses."""
    polars = sys.modules["polars"]
    return (
        frame.lazy().cast({polars.Null: polars.String, polars.List(polars.Null): polars.List(polars.String)}).collect()
    )


def _plain_pandas(frame: Any) -> tuple[Any, list[str], set[int]]:
    """The frame with any object as text, its columns' names, and which of them hold lists."""
    frame = frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame
    names = [" - ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    frame, lists = frame.set_axis([f"c{at}" for at in range(len(names))], axis=1), set()
    for at, name in enumerate(frame.columns):
        # A zone is named after a comma, in both kinds of dtype.
        if frame[name].dtype.kind == "M" and "," in frame[name].dtype.name:
            frame = frame.assign(**{name: frame[name].dt.tz_localize(None)})
        if frame[name].dtype.kind not in "biufM" and not frame[name].dtype.name.startswith(("str", "large_str")):
            cells = frame[name].astype(object).map(as_text, na_action="ignore").astype(object)
            frame = frame.assign(**{name: cells})
            if any(cell.startswith(LIST_START) for cell in cells.dropna()):
                lists.add(at)
    return frame, names, lists
