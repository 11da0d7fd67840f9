"""Dates, times and durations as text, as `sources/values.py` has them.

A query is written without seeing its table, so it asks each column's type as it runs. Every branch must be valid for
a column of any type, and therefore starts from the column's text.
"""

import re

from ruleql.deployment.export.engines import BAR, Engine
from ruleql.deployment.export.items import case
from ruleql.sources.values import IN_DUCKDB, MIDNIGHT, InPostgres
from ruleql.sql.dialects import Postgres, Spark, SQLite

MOMENT = re.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}|-?[0-9]{2,}:[0-9]{2}")
"""How the text of any of them begins."""
_ZONED = "timestamp with time zone"


def moment_text(engine: Engine, table: str, name: str) -> str:
    """The column of this name in `table`, which the query calls t. Other types give their plain text."""
    column = f"t.{engine.identifier(name)}"
    match engine:
        case SQLite():
            branches = _in_sqlite(engine, column, _declared_in_sqlite(engine, table, name))
        case Postgres():
            branches = _in_postgres(column)
        case Spark():
            branches = _in_spark(column)
        case _:
            branches = _in_duckdb(column)
    lines = [f"WHEN {test} THEN {text}" for test, text in branches]
    return "\n            ".join(["CASE", *lines, f"ELSE {engine.as_text(column)}"]) + "\n        END"


def _in_duckdb(column: str) -> list[tuple[str, str]]:
    text = f"CAST({column} AS VARCHAR)"
    typed = {
        _ZONED: f"CAST({text} AS TIMESTAMPTZ)",
        "timestamp": text,
        "time with time zone": f"CAST({text} AS TIMETZ)",
        "interval": f"CAST({text} AS INTERVAL)",
    }
    return [(f"typeof({column}) ILIKE '{kind}%'", IN_DUCKDB.as_text(value, kind)) for kind, value in typed.items()]


class _InAnyDateStyle(InPostgres):
    def _cast(self, column: str) -> str:
        return f"replace(to_jsonb({column}) #>> '{{}}', 'T', ' ')"


def _in_postgres(column: str) -> list[tuple[str, str]]:
    text, values = f"(to_jsonb({column}) #>> '{{}}')", _InAnyDateStyle()
    kinds = ("date", "timestamp", _ZONED, "time with time zone", "interval")
    return [
        (f"pg_typeof({column}) = '{kind}'::regtype", values.as_text(f"CAST({text} AS {kind})", kind)) for kind in kinds
    ]


def _in_spark(column: str) -> list[tuple[str, str]]:
    text = f"CAST({column} AS STRING)"
    in_utc = f"CAST(to_utc_timestamp(CAST({text} AS TIMESTAMP), current_timezone()) AS STRING)"
    return [
        (f"typeof({column}) = 'timestamp'", f"replace({in_utc}, '{MIDNIGHT}', '')"),
        (f"typeof({column}) = 'timestamp_ntz'", f"replace({text}, '{MIDNIGHT}', '')"),
        (f"typeof({column}) LIKE 'interval%'", "raise_error('Give this query a duration as text, such as 26:00:00')"),
    ]


def _declared_in_sqlite(engine: Engine, table: str, name: str) -> str:
    """The test that the column is declared as a date or a time."""
    place = engine.literals(table.split(".")[::-1][:2])
    named = f"name = {engine.literal(name)} COLLATE NOCASE"
    return f"(SELECT type LIKE '%time%' OR type LIKE '%date%' FROM pragma_table_xinfo({place}) WHERE {named})"


def _in_sqlite(engine: Engine, column: str, is_declared: str) -> list[tuple[str, str]]:
    """SQLite's own functions would move a moment to UTC, and cut its fraction of a second."""
    text = engine.as_text(column)
    local = case([(f"{text} GLOB '*:??*[+-]??:??'", f"substr({text}, 1, length({text}) - 6)")], f"rtrim({text}, 'Z')")
    clock = "time(substr(local, 1, 8)) || rtrim(substr(local, 9), '.0')"
    moment = f"datetime(substr(local, 1, 19)) || rtrim(substr(local, 20), '.0') || '{BAR}'"
    day_or_moment = f"rtrim(replace({moment}, '{MIDNIGHT}{BAR}', ''), '{BAR}')"
    tidy = case([("local GLOB '??:*'", clock), ("local GLOB '????-*:*'", day_or_moment)])
    return [(is_declared, f"coalesce((SELECT {tidy} FROM (SELECT {local} AS local)), {text})")]
