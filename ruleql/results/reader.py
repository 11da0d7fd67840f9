"""Stored results, open for reading."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import duckdb

from ruleql.diagnostics import DataError, Diagnostic, SpecError, data_error, first_line
from ruleql.duck import connect
from ruleql.locks import is_duckdb_file, restore_read_lock
from ruleql.results.schema import FORMAT_VERSION
from ruleql.results.upgrade import upgrade
from ruleql.sql.dialects import DUCKDB

_READING = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)


def attach(connection: duckdb.DuckDBPyConnection, path: Path, name: str, *, read_only: bool = True) -> int:
    """Attaches a file and gives its format, if it holds results in one that this release reads."""
    not_ours = data_error(f"{path} is not a ruleql results file", "name another file; this one is left as it is")
    held = data_error(f"{path} is open for writing in another program or connection", "close it there, and try again")
    try:
        # Raises for a missing file, with the system's reason.
        path.stat()
        if not is_duckdb_file(path):
            raise not_ours
        options = "TYPE duckdb, READ_ONLY" if read_only else "TYPE duckdb"
        connection.execute(f"ATTACH {DUCKDB.literal(str(path.absolute()))} AS {name} ({options})")
        version, release = connection.execute(f"SELECT format_version, ruleql_version FROM {name}.main.run").fetchall()[
            0
        ]
    except OSError as error:
        # On Windows, a file that DuckDB is writing cannot even be read.
        if isinstance(error, PermissionError) and sys.platform == "win32":
            raise held from None
        raise data_error(f"cannot open {path}: {error.strerror}", "`ruleql run SPEC` makes the results") from None
    except (duckdb.CatalogException, IndexError):
        raise not_ours from None
    except duckdb.Error as error:
        if any(sign in str(error).lower() for sign in ("lock", "already", "another process", "file handle conflict")):
            raise held from None
        if isinstance(error, duckdb.BinderException):
            raise not_ours from None
        hint = "move it away, and run the spec again"
        raise data_error(f"{path} is damaged, or from a newer DuckDB: {first_line(error)}", hint) from None
    if version > FORMAT_VERSION:
        message = (
            f"{path} is in format {version}, from ruleql {release}; this release reads up to format {FORMAT_VERSION}"
        )
        raise data_error(message, "upgrade ruleql; the file is left as it is")
    return int(version)


def reading_connection() -> duckdb.DuckDBPyConnection:
    """Results that have a connection of their own never see an earlier file of the same name."""
    return connect(temp_directory="")


class StoredResults:
    """A results file may come from anyone, and its views are SQL; so nothing else is within reach."""

    def __init__(self, path: Path, connection: duckdb.DuckDBPyConnection | None = None) -> None:
        """`connection` is an unused one from `reading_connection`."""
        self.path = path
        self.connection = connection or reading_connection()
        try:
            version = attach(self.connection, path, "results")
            self.connection.execute("USE results; SET enable_external_access = false")
            if version < FORMAT_VERSION:
                self._upgrade()
        except DataError:
            StoredResults.close(self)
            raise

    def _upgrade(self) -> None:
        try:
            upgrade(self.connection)
        except (duckdb.CatalogException, duckdb.BinderException) as error:
            message = f"ruleql's own tables in {self.path} have been changed: {first_line(error)}"
            raise data_error(message, "run the spec again; the tables that you added are kept") from None

    def sql(self, query: str, parameters: Sequence[object] | None = None) -> duckdb.DuckDBPyRelation:
        """One read-only query over the results."""
        with query_errors():
            statements = self.connection.extract_statements(query)
            if not statements or not all(map(self._is_query, statements)):
                hint = "to add tables of your own, open the file in DuckDB; later runs keep them"
                raise SpecError(Diagnostic("the results can only be queried, as with SELECT", hint=hint))
            return self.connection.sql(query, params=parameters)

    def _is_query(self, statement: duckdb.Statement) -> bool:
        if statement.type != duckdb.StatementType.MULTI:
            return statement.type in _READING
        # Whatever holds a PIVOT has this type, be it a CREATE or a COPY. Only a query can be selected from.
        text = statement.query.encode()
        ends = (start for start, _ in duckdb.tokenize(statement.query) if text[start : start + 1] == b";")
        try:
            self.connection.extract_statements(f"FROM ({text[: next(ends, None)].decode()}\n)")
        except duckdb.ParserException:
            return False
        return True

    def tables(self) -> dict[str, str]:
        """Every table and view for users, their own too: its plain name, and its name in SQL."""
        where = "table_catalog IN ('results', 'temp') AND table_schema <> 'store'"
        found = self.connection.execute(
            f"SELECT table_schema, table_name FROM information_schema.tables WHERE {where} ORDER BY ALL"
        )
        return {
            name if schema == "main" else f"{schema}.{name}": f"{DUCKDB.identifier(schema)}.{DUCKDB.identifier(name)}"
            for schema, name in found.fetchall()
        }

    def records(self, query: str, *parameters: object) -> list[dict[str, Any]]:
        cursor = self.connection.execute(query, parameters)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def arrays(self, query: str) -> list[Any]:
        """Each column as a numpy array."""
        return list(self.connection.execute(query).fetchnumpy().values())

    def close(self) -> None:
        self.connection.close()
        restore_read_lock(self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@contextmanager
def query_errors() -> Iterator[None]:
    """For a user's query, whose errors may come as late as its last row."""
    try:
        yield
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except duckdb.Error as error:
        advice = "\n".join(line for line in str(error).splitlines()[1:] if line.strip())
        if "Referenced column" in str(error):
            advice += "\n  in SQL, text goes in 'single quotes', and \"double\" ones name a column"
        raise SpecError(Diagnostic(first_line(error), hint=advice or "`show tables` lists the tables")) from None
