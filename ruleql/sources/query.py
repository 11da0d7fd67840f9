"""`sql` sources. Specs pass between institutions, so the query runs in a DuckDB of its own that
holds copies of the sources it names and can touch nothing else."""

import json
from collections.abc import Callable, Collection, Iterator
from typing import Any

import duckdb

from ruleql.diagnostics import DataError, Diagnostic, SpecError, first_line, suggestion
from ruleql.duck import connect
from ruleql.origins import Query, Source
from ruleql.sources.database import Embedded
from ruleql.sources.frames import ArrowStream
from ruleql.sources.typed import Collated
from ruleql.sql.dialects import DUCKDB

_HARMLESS_FUNCTIONS = ("unnest", "range", "generate_series")


class Derived(Collated):
    """The rows of an `sql` source."""

    def __init__(
        self,
        source: Source,
        query: Query,
        database: Embedded,
        declared: Collection[str],
        table_of: Callable[[str], str],
    ) -> None:
        """`table_of` gives a declared source as a query with its own column names."""
        super().__init__(source, f"{source.name} (sql)")
        self._query = query
        # One thread keeps a join's rows in the same order on every run.
        settings = database.settings | {
            "threads": 1,
            "temp_directory": str(database.scratch / database.fresh_name("spill")),
        }
        with connect(**settings) as sandbox:
            for name in self._sources_read(sandbox, declared):
                sandbox.register("incoming rows", ArrowStream(database.connection.sql(table_of(name))))
                sandbox.execute(f'CREATE TABLE {DUCKDB.identifier(name)} AS FROM "incoming rows"')
                sandbox.unregister("incoming rows")
            sandbox.execute("SET TimeZone = 'UTC'")
            sandbox.execute("SET enable_external_access = false; SET lock_configuration = true")
            try:
                result = sandbox.sql(database.note(f"source {source.name}", query.sql))
                names = result.columns
                result.create("query result")
            except (duckdb.BinderException, duckdb.CatalogException, duckdb.PermissionException) as error:
                advice = next(iter(str(error).splitlines()[1:2]), "")
                raise self._mistake(
                    first_line(error), advice or "cells are text: cast them, as in age::integer"
                ) from None
            except duckdb.Error as error:
                hint = "cells are text; try_cast gives null where a cast would fail"
                raise DataError(Diagnostic(f"the query failed: {first_line(error)}", query.span, hint)) from None
            database.connection.register("derived", ArrowStream(sandbox.sql('FROM "query result"')))
            self.describe(database, database.keep("FROM derived"), names)
            database.connection.unregister("derived")

    def _mistake(self, message: str, hint: str | None) -> SpecError:
        return SpecError(Diagnostic(message, self._query.span, hint))

    def _sources_read(self, sandbox: duckdb.DuckDBPyConnection, declared: Collection[str]) -> list[str]:
        try:
            statements = sandbox.extract_statements(self._query.sql)
        except duckdb.Error as error:
            raise self._mistake(f"the query does not parse: {first_line(error)}", "it is DuckDB's SQL") from None
        tree = json.loads(sandbox.execute("SELECT json_serialize_sql(?)", [self._query.sql]).fetchall()[0][0])
        if [statement.type for statement in statements] != [duckdb.StatementType.SELECT] or tree["error"]:
            raise self._mistake("an sql source is exactly one SELECT", "it can read declared sources, and nothing else")
        nodes = list(_nodes(tree))
        own = {entry["key"].casefold() for node in nodes for entry in node.get("cte_map", {}).get("map", ())}
        by_fold = {name.casefold(): name for name in declared}
        read = {}
        for node in nodes:
            if node.get("type") == "TABLE_FUNCTION" and node["function"]["function_name"] not in _HARMLESS_FUNCTIONS:
                message = f"an sql source cannot call {node['function']['function_name']}"
                raise self._mistake(message, "declare the file as a source of its own, and select from that")
            if node.get("type") == "BASE_TABLE":
                name = node["table_name"]
                if name.casefold() in by_fold and not node["schema_name"]:
                    read[name.casefold()] = name if name in declared else by_fold[name.casefold()]
                elif name.casefold() not in own:
                    raise self._mistake(f"no other source is named {name}", suggestion(name, declared))
        return list(read.values())


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, dict):
            yield node
            pending.extend(node.values())
        elif isinstance(node, list):
            pending.extend(node)
