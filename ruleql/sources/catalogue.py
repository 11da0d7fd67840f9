"""A spec's sources, each opened when first needed and read once."""

from collections.abc import Sequence
from pathlib import Path

from ruleql.diagnostics import Diagnostic, RuleqlError, SpecError, data_error
from ruleql.header import Header
from ruleql.origins import DatabaseTable, File, Frame, InlineRows, Query, Source, Stack
from ruleql.sources.database import Embedded, Relation, fetched
from ruleql.sources.delimited import Delimited
from ruleql.sources.frames import FrameTable
from ruleql.sources.labelled import READERS, Labelled
from ruleql.sources.opened import Opened, refuse_duckdb_file
from ruleql.sources.remote import Remote
from ruleql.sources.typed import Inline, Json, Parquet
from ruleql.sql.dialects import DUCKDB
from ruleql.text import LIST_SEPARATOR, LIST_START, unique_names


class Catalogue:
    """A run's sources by name, each opened and read once."""

    def __init__(self, embedded: Embedded) -> None:
        self.embedded = embedded
        self.opened: dict[str, Opened] = {}
        self._declared: dict[str, tuple[Source, Sequence[str]]] = {}
        self._failed: dict[str, RuleqlError] = {}
        self._relations: dict[str, Relation] = {}
        self._opening: list[str] = []
        self._connections: dict[str, Remote] = {}

    def declare(self, source: Source, mentioned: Sequence[str]) -> None:
        self._declared[source.name] = source, [name for name in dict.fromkeys(mentioned) if name.strip("* ")]

    def header(self, name: str) -> Header:
        source, mentioned = self._declared[name]
        if name in self._failed:
            raise self._failed[name]
        if name in self._opening:
            message = f"{name} is derived from itself: {' → '.join([*self._opening, name])}"
            raise SpecError(Diagnostic(message, source.span, "let one of them select from a file"))
        if name not in self.opened:
            self._opening.append(name)
            try:
                self.opened[name] = self._open(source, mentioned)
            except OSError as error:
                self._failed[name] = data_error(
                    f"cannot read source {name}: {error.strerror or error}", place=error.filename
                )
                raise self._failed[name] from None
            except RuleqlError as error:
                self._failed[name] = error
                raise
            finally:
                self._opening.pop()
        return self.opened[name].header

    def _open(self, source: Source, mentioned: Sequence[str]) -> Opened:
        match source.origin:
            case File(path):
                return self._open_file(source, path, mentioned)
            case InlineRows() as rows:
                return Inline(source, rows, self.embedded)
            case Frame(table):
                return FrameTable(source, table, self.embedded)
            case Query() as query:
                from ruleql.sources.query import Derived

                others = [
                    name
                    for name in self._declared
                    if name != source.name and not isinstance(self._declared[name][0].origin, Stack)
                ]
                return Derived(source, query, self.embedded, others, self._with_own_names)
            case Stack() as stack:
                from ruleql.sources.stacked import Stacked

                members = [self.opened[name] for name in stack.sources]
                return Stacked(source, stack, members, self.relation, self.embedded)
            case DatabaseTable() as table:
                from ruleql.sources.urls import open_table

                return open_table(source, table, self.embedded, self._connections)

    def _open_file(self, source: Source, path: Path, mentioned: Sequence[str]) -> Opened:
        refuse_duckdb_file(path)
        match Path(path.name.lower().removesuffix(".gz")).suffix:
            case ".xlsx" | ".xlsm" | ".xlsb" | ".xls" | ".ods":
                from ruleql.sources.workbook import Workbook

                return Workbook(source, path, self.embedded, mentioned)
            case ".parquet" | ".pq":
                return Parquet(source, path, self.embedded)
            case ".json" | ".jsonl" | ".ndjson":
                return Json(source, path, self.embedded)
            case ".arff":
                from ruleql.sources.weka import Arff

                return Arff(source, path, self.embedded)
            case _ if path.suffix.lower() in READERS:
                return Labelled(source, path, self.embedded)
        return Delimited(source, path, self.embedded, mentioned)

    def relation(self, name: str, columns: Sequence[int] | None = None, streams: bool = False) -> Relation:
        """The first call reads the source, and so must ask for every column that will be needed."""
        if name not in self._relations:
            everything = range(len(self.header(name).names))
            self._relations[name] = self.opened[name].relation(columns or everything, streams)
        return self._relations[name]

    def rows_read(self, name: str) -> int | None:
        """None for a source that nothing has read."""
        relation = self._relations.get(name)
        return relation and int(relation.database.rows(f"SELECT count(*) FROM {relation.sql}")[0][0])

    def _with_own_names(self, name: str) -> str:
        header, relation = self.header(name), self.relation(name)
        cells = [f"c{at}" for at in range(len(header.names))]
        if relation.database.keeps_objects:
            message = f"{name} stays on its cluster, so an sql source cannot read it"
            raise SpecError(Diagnostic(message, self._declared[name][0].span, "make the query a view on the cluster"))
        table = fetched(relation, self.embedded, dict.fromkeys(cells, "VARCHAR")).sql
        columns = (
            f"list_filter(string_split(ltrim({cell}, '{LIST_START}'), '{LIST_SEPARATOR}'), lambda item: item <> '')"
            if at in header.lists
            else f"nullif(trim({cell}), '')"
            for at, cell in enumerate(cells)
        )
        names = map(DUCKDB.identifier, unique_names(header.names))
        return f"SELECT {', '.join(f'{c} AS {n}' for c, n in zip(columns, names, strict=True))} FROM {table}"

    def close(self) -> None:
        for connection in self._connections.values():
            connection.close()
