"""A Spark cluster, through Spark Connect. Only counts come back."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ruleql.diagnostics import first_line
from ruleql.sources.database import Log, Row
from ruleql.sources.remote import Remote
from ruleql.sources.typed import missing_extra
from ruleql.sources.values import InSpark
from ruleql.sql.dialects import Spark
from ruleql.text import shorten

try:
    with warnings.catch_warnings(action="ignore"):
        import grpc
        from pyspark.errors import PySparkException
        from pyspark.sql.connect.client import DefaultChannelBuilder
        from pyspark.sql.connect.client.retries import DefaultPolicy
        from pyspark.sql.connect.session import SparkSession
except ImportError:
    raise missing_extra("Spark sources", "spark", "pyspark-client") from None

_CONNECT_SECONDS = 5
_VALUES = InSpark()


class SparkDatabase(Remote):
    dialect = Spark()
    keeps_objects = True
    row_number = "monotonically_increasing_id()"

    def __init__(self, url: str, log: Log | None) -> None:
        super().__init__(log)
        self.url = url
        self.bytes_returned = 0
        self._cached: list[str] = []
        hint = "check the address, and that the Spark Connect server is running"
        with self._asking(hint):
            # Left to itself, the client retries an unreachable server for ten minutes.
            with DefaultChannelBuilder(url).toChannel() as channel:
                try:
                    grpc.channel_ready_future(channel).result(_CONNECT_SECONDS)
                except grpc.FutureTimeoutError:
                    raise self.failure("no Spark Connect server answers", hint) from None
            self._session = SparkSession(url)
            self._session.client.set_retry_policies([DefaultPolicy(max_retries=5)])
            # Literals are written for the default rules, whatever the cluster is set to.
            for setting in ("variable.substitute", "parser.escapedStringLiterals"):
                self._session.conf.set(f"spark.sql.{setting}", "false")
            self._session.conf.set("spark.sql.session.timeZone", "UTC")

    @contextmanager
    def _asking(
        self, hint: str = "check the table's name; a search needs ruleql installed on every worker"
    ) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        except (PySparkException, grpc.RpcError, ValueError) as error:
            raise self.failure(f"Spark says: {shorten(first_line(error), 300)}", hint) from None

    def columns(self, table: str) -> list[tuple[str, str, bool]]:
        with self._asking():
            described = self._session.sql(f"SELECT * FROM {table}").dtypes
        return [
            (name, _VALUES.as_text(self.dialect.identifier(name), kind), bool(_VALUES.item_kind(kind)))
            for name, kind in described
        ]

    def rows(self, sql: str) -> list[Row]:
        with self._asking():
            return self._fetch(self._session.sql(sql))

    def _fetch(self, frame: Any) -> list[Row]:
        table = frame.toArrow()
        self.bytes_returned += table.nbytes
        return list(zip(*(column.to_pylist() for column in table.columns), strict=True))

    def keep(self, sql: str) -> str:
        name = self.fresh_name("ruleql_step")
        self.rows(self.note("one step from rows to objects", f"CACHE LAZY TABLE {name} AS {sql}"))
        self._cached.append(name)
        return name

    def map_and_add(self, sql: str, count: Callable[[Any], Any], add: Callable[[Any], Any]) -> bytes:
        """Runs `count` on each partition, and `add` on what they give, both on the cluster. Empty for no rows."""
        with self._asking():
            counted = self._session.sql(sql).mapInArrow(count, "counts binary")
            added = self._fetch(counted.repartition(1).mapInArrow(add, "counts binary"))
        return bytes(added[0][0]) if added else b""

    def close(self) -> None:
        with suppress(Exception), self._asking():
            self._session.client.set_retry_policies([])
            self._session.interruptAll()
            for name in self._cached:
                self._session.sql(f"UNCACHE TABLE IF EXISTS {name}")
            self._session.stop()
