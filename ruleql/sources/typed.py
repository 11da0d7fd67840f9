"""Sources whose columns already have names and types: Parquet, JSON, frames and DuckDB."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb
import numpy as np

from ruleql.diagnostics import data_error, first_line
from ruleql.header import Header
from ruleql.origins import InlineRows, Source
from ruleql.sources import arrow
from ruleql.sources.database import Embedded, Relation
from ruleql.sources.decoding import as_utf8
from ruleql.sources.opened import Opened, OpenedFile, exact_path
from ruleql.sources.values import IN_DUCKDB
from ruleql.sql.dialects import DUCKDB


class Typed(Opened):
    """A source that DuckDB reads with types, each of which becomes text here."""

    timings: Sequence[arrow.Timing] = ()
    """One for each column, where the source has an Arrow schema."""

    def describe(self, database: Embedded, table: str, names: Sequence[str] | None = None) -> None:
        self.database, self._table = database, table
        described = database.rows(f"DESCRIBE FROM {table}")
        self._doubles = {
            at: DUCKDB.identifier(name) for at, (name, kind, *_) in enumerate(described) if kind == "DOUBLE"
        }
        columns = [(DUCKDB.identifier(name), kind) for name, kind, *_ in described]
        self._cells = [self.as_text(at, column, kind) for at, (column, kind) in enumerate(columns)]
        lists = frozenset(at for at, (column, kind) in enumerate(columns) if self._has_lists(column, kind))
        self.header = Header(self.named(names or [name for name, *_ in described]), lists)

    def as_text(self, at: int, column: str, kind: str) -> str:
        zone, scaling = self.timings[at] if self.timings else arrow.Timing()
        if scaling is not None and kind == "BIGINT":
            column, kind = f"to_microseconds({column} {scaling})", "INTERVAL"
        if "TIME ZONE" in kind:
            # For a moment inside a struct, which is written on the session's clock.
            self.database.rows("SET TimeZone = 'UTC'")
        return IN_DUCKDB.as_text(column, kind, zone)

    def _has_lists(self, column: str, kind: str) -> bool:
        if IN_DUCKDB.is_json(kind):
            return bool(
                self.database.rows(f"SELECT 1 FROM {self._table} WHERE {IN_DUCKDB.is_json_list(column)} LIMIT 1")
            )
        return bool(IN_DUCKDB.item_kind(kind))

    def cells(self, columns: Sequence[int]) -> str:
        return ", ".join(f"{self._cells[column]} AS c{column}" for column in columns)

    def relation(self, columns: Sequence[int], streams: bool) -> Relation:
        with self.reading():
            table = self.database.keep(f"SELECT {self.cells(columns)} FROM {self._table}")
        return self.database.numbered(table, self.place)

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except (duckdb.OutOfMemoryException, duckdb.InterruptException):
            raise
        except duckdb.Error as error:
            self.verify_unchanged()
            reason = re.sub(r' in file "[^"]*"', "", first_line(error))
            raise data_error(
                f"cannot read it: {reason}", "check that it is whole, and of this format", self.location
            ) from None


class Collated(Typed):
    """Its columns may have a collation, under which má and ma would be one answer."""

    def as_text(self, at: int, column: str, kind: str) -> str:
        return f"decode(encode({super().as_text(at, column, kind)}))"


class Parquet(Typed, OpenedFile):
    def __init__(self, source: Source, path: Path, database: Embedded) -> None:
        super().__init__(source, path)
        with self.reading():
            table = f"read_parquet({exact_path(path)}, hive_partitioning = false)"
            stored = f"SELECT value FROM parquet_kv_metadata({exact_path(path)}) WHERE key = 'ARROW:schema'"
            described = database.rows(f"DESCRIBE FROM {table}")
            if any(kind == "BIGINT" or "TIME ZONE" in kind for _, kind, *_ in described):
                for (schema,) in database.rows(stored):
                    by_name = arrow.of_parquet(schema)
                    self.timings = [by_name.get(name, arrow.Timing()) for name, *_ in described]
            self._hides_row_number = any(name.lower() == "file_row_number" for name, *_ in described)
            self.describe(database, table)

    def relation(self, columns: Sequence[int], streams: bool) -> Relation:
        # It is a column store already, and a copy of it would only cost time and memory.
        number = "row_number() OVER ()" if self._hides_row_number else "file_row_number + 1"
        # Writing a weight as text and reading it back would take half of every pass.
        doubles = frozenset(columns).intersection(self._doubles)
        stored = "".join(f", {self._doubles[at]} AS d{at}" for at in sorted(doubles))
        view = self.database.view(f"SELECT {number} AS n, {self.cells(columns)}{stored} FROM {self._table}")
        return Relation(self.database, view, self.place, doubles=doubles)


class Json(Typed, OpenedFile):
    def __init__(self, source: Source, path: Path, database: Embedded) -> None:
        super().__init__(source, path)
        text = exact_path(as_utf8(self, database, with_mark=False))
        file = f"{text}, hive_partitioning = false, records = true"
        everything = "sample_size = -1, maximum_depth = 3, map_inference_threshold = -1, field_appearance_threshold = 0"
        with self.reading():
            found = [(name, kind) for name, kind, *_ in database.rows(f"DESCRIBE FROM read_json({file}, {everything})")]
            # Detected types would rewrite text that looks like a date or a number.
            kinds = (
                "VARCHAR[]" if kind.endswith("]") else "JSON" if kind == "JSON" else "VARCHAR" for _, kind in found
            )
            columns = ", ".join(
                f"{DUCKDB.literal(name)}: '{kind}'" for (name, _), kind in zip(found, kinds, strict=True)
            )
            self.describe(database, f"read_json({file}, format = 'auto', columns = {{{columns}}})")
            self._refuse_misreadings(found, text)

    def _refuse_misreadings(self, found: Sequence[tuple[str, str]], path: str) -> None:
        nested = [kind.startswith("STRUCT") or kind.endswith("]") for _, kind in found]
        wraps = all(nested) or any(kind.startswith("STRUCT") and kind.endswith("]") for _, kind in found)
        if wraps and self.database.rows(f"SELECT count(*) FROM {self._table}") == [(1,)]:
            hint = 'save the records as one list, or one a line; in pandas, to_json(orient="records")'
            raise data_error("the file is one object, and not a list of records", hint, self.location)
        # DuckDB numbers keys that differ only in case, and then finds no such key.
        if numbered := [name for name, _ in found if re.search(r"_[0-9]+$", name)]:
            records = f"read_json_objects({path}, format = 'auto', hive_partitioning = false)"
            keys = {key for (key,) in self.database.rows(f"SELECT DISTINCT unnest(json_keys(json)) FROM {records}")}
            if twin := next((name.rpartition("_")[0] for name in numbered if name not in keys), None):
                message = f"the key {twin} is written in more than one letter case"
                raise data_error(message, "give it one spelling, or give the keys different names", self.location)


class Inline(Typed):
    def __init__(self, source: Source, origin: InlineRows, database: Embedded) -> None:
        super().__init__(source, origin.spans[0].place)
        self._spans = origin.spans
        names, *rows = origin.rows
        cells = np.array(rows, object).reshape(len(rows), len(names))
        with database.holding(written={f"c{at}": cells[:, at] for at in range(len(names))}):
            self.describe(database, database.keep("SELECT nullif(COLUMNS(*), '') FROM written"), names)

    def place(self, row: int) -> str:
        return self._spans[row].place


def missing_extra(what: str, extra: str, package: str) -> Exception:
    return data_error(f"{what} need ruleql's optional extra `{extra}`", f'install it with: pip install "{package}"')
