"""A PostgreSQL server, asked within one read-only snapshot."""

from collections.abc import Iterator
from contextlib import contextmanager

from ruleql.diagnostics import first_line
from ruleql.sources.database import Log, Row
from ruleql.sources.remote import Remote
from ruleql.sources.typed import missing_extra
from ruleql.sources.values import InPostgres
from ruleql.sql.dialects import Postgres

try:
    import psycopg
except ImportError:
    raise missing_extra("PostgreSQL sources", "postgres", "psycopg[binary]") from None

_CONNECT_SECONDS = 5
_VALUES = InPostgres()


class PostgresDatabase(Remote):
    one_scan = True

    def __init__(self, url: str, log: Log | None) -> None:
        super().__init__(log)
        self.url = url
        patience = {} if "connect_timeout" in url else {"connect_timeout": _CONNECT_SECONDS}
        with self._asking("check the address, the user and the password, and that the server is running"):
            self._connection = psycopg.connect(url, client_encoding="utf8", **patience)
            self._connection.read_only = True
            self._connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
            # Literals are written for the standard's rules, and rows are numbered from the table's start.
            self._connection.execute(
                "SET standard_conforming_strings = on; SET synchronize_seqscans = off; SET jit = off"
            )
            self._connection.execute(_VALUES.settings)
            self.dialect = Postgres(self._connection.info.parameter_status("server_encoding") == "UTF8")

    @contextmanager
    def _asking(
        self, hint: str = 'name the table as "schema.table", in its exact case, and check that the user may read it'
    ) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            raise self.failure(f"PostgreSQL says: {first_line(error)}", hint) from None

    def columns(self, table: str) -> list[tuple[str, str, bool]]:
        with self._asking():
            described = self._connection.execute(f"SELECT * FROM {table} LIMIT 0").description
        names = "SELECT format_type(oid, NULL) FROM unnest(ARRAY[{}]::oid[]) WITH ORDINALITY AS t(oid, at) ORDER BY at"
        kinds = self.rows(names.format(", ".join(str(column.type_code) for column in described or ())))
        return [self._column(table, column.name, kind) for column, (kind,) in zip(described or (), kinds, strict=True)]

    def _column(self, table: str, name: str, kind: str) -> tuple[str, str, bool]:
        column = self.dialect.identifier(name)
        is_list = bool(_VALUES.item_kind(kind))
        if _VALUES.is_json(kind):
            is_list = bool(self.rows(f"SELECT 1 FROM {table} WHERE {_VALUES.is_json_list(column)} LIMIT 1"))
        return name, f'({_VALUES.as_text(column, kind)}) COLLATE "C"', is_list

    def rows(self, sql: str) -> list[Row]:
        with self._asking():
            return list(self._connection.execute(sql).fetchall())

    def batches(self, sql: str) -> Iterator[list[Row]]:
        with self._asking(), self._connection.cursor(name=self.fresh_name("objects")) as cursor:
            cursor.execute(sql)
            while batch := cursor.fetchmany(50_000):
                yield batch

    def close(self) -> None:
        self._connection.close()
