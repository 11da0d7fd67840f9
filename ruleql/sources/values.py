"""How a typed value becomes text: as a CSV file of the same table would have it.

| Value                | Text                                                        |
|----------------------|-------------------------------------------------------------|
| whole number         | 17, whatever its type                                       |
| moment               | 2026-01-31 08:00:01.5, on its own zone's clock, else on UTC |
| moment at midnight   | 2026-01-31, as its date                                     |
| time, duration       | 09:30:00, 26:00:00                                          |
| truth value          | true, false                                                 |
| bytes                | what they say in UTF-8                                      |
| list                 | its items, each as above                                    |

`as_text` says so for a value in Python, and an `InSql` for a column that stays in its engine.
"""

import re
from datetime import datetime, time, timedelta
from decimal import Decimal

import numpy as np

from ruleql.sql.dialects import DUCKDB, Dialect, Postgres, Spark
from ruleql.text import LIST_SEPARATOR, LIST_START

MIDNIGHT = " 00:00:00"
_LARGEST_WHOLE = 1e18
_OFFSET = re.compile(r"([+-])([0-9]{2}):?([0-9]{2})?")
_LONG_CHARACTER = "(c[2-9a-f]|d.|e0[ab].|ed[89].|(e[1-9abcef]|f0[9ab].|f[1-3][89ab].|f48.)[89ab].)[89ab]."
"""Several bytes that are one character of UTF-8, in hexadecimal."""
_NO_VALUE = ("None", "nan", "NaN", "<NA>", "NaT")


def as_text(value: object) -> str | None:
    """None for no value."""
    if isinstance(value, str):
        return value
    if (written := str(value)) in _NO_VALUE:
        return None
    match value:
        case bool() | np.bool_():
            return written.lower()
        case float() | np.floating() | Decimal() if abs(float(value)) < _LARGEST_WHOLE and value == int(value):
            return str(int(value))
        case datetime():
            return f"{value.date()} {as_text(value.time())}".removesuffix(MIDNIGHT)
        case time():
            return _clock(timedelta(0, value.second, value.microsecond, 0, value.minute, value.hour))
        case timedelta():
            return _clock(value)
        case np.datetime64() | np.timedelta64():
            return as_text(value.astype(f"{value.dtype.kind}8[us]").item())
        case bytes():
            return value.decode(errors="backslashreplace")
        case list() | tuple() | set() | frozenset() | np.ndarray():
            return LIST_START + LIST_SEPARATOR.join(item for item in map(as_text, value) if item is not None)
    return written


def _clock(span: timedelta) -> str:
    minutes, seconds = divmod(abs(span) // timedelta(seconds=1), 60)
    fraction = f".{abs(span).microseconds:06}".rstrip(".0")
    sign = "-" if span < timedelta() else ""
    return f"{sign}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}{fraction}"


class InSql:
    """DuckDB's columns; the other engines say where they depart from it."""

    dialect: Dialect = DUCKDB

    def as_text(self, column: str, kind: str, zone: str = "UTC") -> str:
        """`kind` is the engine's own name for the column's type."""
        if item_kind := self.item_kind(kind):
            return self._list(column, self.as_text("item", item_kind, zone))
        kind = kind.lower()
        if kind.startswith(("float", "double", "real", "decimal", "numeric")):
            return self._number(column)
        if kind.startswith("timestamp"):
            moment = self._on_clock(column, zone) if "with time zone" in kind else column
            return f"regexp_replace({self._cast(moment)}, '{MIDNIGHT}$', '')"
        if kind.startswith("time"):
            return self._cast(f"CAST({column} AS TIME)")
        if kind.startswith("interval"):
            return self._duration(column, kind)
        if kind in ("blob", "bytea"):
            return self._decoded(column)
        if self.is_json(kind):
            return f"CASE WHEN {self.is_json_list(column)} THEN {self._json_list(column)} ELSE {self._json(column)} END"
        return column if kind == "varchar" else self._cast(column)

    def item_kind(self, kind: str) -> str | None:
        """None unless it is a list."""
        return kind.rpartition("[")[0] if kind.endswith("]") else None

    def is_json(self, kind: str) -> bool:
        return kind.lower() in ("json", "jsonb")

    def is_json_list(self, column: str) -> str:
        return f"json_type({column}) = 'ARRAY'"

    def _cast(self, column: str) -> str:
        return f"CAST({column} AS {self.dialect.text_type})"

    def _number(self, column: str) -> str:
        is_whole = f"abs({column}) < {_LARGEST_WHOLE} AND {column} = floor({column})"
        whole = self._cast(f"CAST({column} AS BIGINT)")
        return f"CASE WHEN {is_whole} THEN {whole} ELSE nullif(nullif({self._cast(column)}, 'NaN'), 'nan') END"

    def _on_clock(self, column: str, zone: str) -> str:
        if offset := _OFFSET.fullmatch(zone):
            sign, hours, minutes = offset.groups("0")
            return f"timezone('UTC', {column}) {sign} INTERVAL '{hours} hours {minutes} minutes'"
        return f"timezone({self.dialect.literal(zone)}, {column})"

    def _duration(self, column: str, kind: str) -> str:
        """Months have no length in hours, and so stay in words."""
        has_months = f"extract(year FROM {column}) <> 0 OR extract(month FROM {column}) <> 0"
        return f"CASE WHEN {has_months} THEN {self._in_words(column)} ELSE {self._cast(self._in_hours(column))} END"

    def _in_words(self, column: str) -> str:
        return self._cast(column)

    def _in_hours(self, column: str) -> str:
        return f"to_microseconds(epoch_us({column}))"

    def _decoded(self, column: str) -> str:
        return f"coalesce(try(decode({column})), {self._cast(column)})"

    def _json(self, column: str) -> str:
        return f"({column} ->> '$')"

    def _json_list(self, column: str) -> str:
        return self._list(f"({column} ->> '$[*]')", "item")

    def _list(self, column: str, item: str) -> str:
        """`item` is the text of one of them, which it calls item."""
        items = column if item == "item" else self._each(column, item)
        start, separator = map(self.dialect.literal, (LIST_START, LIST_SEPARATOR))
        return f"CASE WHEN {column} IS NOT NULL THEN concat({start}, {self._joined(items, separator)}) END"

    def _each(self, column: str, item: str) -> str:
        return f"list_transform({column}, lambda item: {item})"

    def _joined(self, items: str, separator: str) -> str:
        return f"array_to_string({items}, {separator})"


class InPostgres(InSql):
    dialect = Postgres()
    settings = "SET DateStyle = ISO; SET IntervalStyle = postgres; SET TimeZone = UTC; SET extra_float_digits = 1"

    def is_json_list(self, column: str) -> str:
        return f"jsonb_typeof({column}::jsonb) = 'array'"

    def _in_words(self, column: str) -> str:
        return f"replace({self._cast(column)}, 'mon', 'month')"

    def _in_hours(self, column: str) -> str:
        return f"make_interval(secs => extract(epoch FROM {column}))"

    def _decoded(self, column: str) -> str:
        # convert_from would stop the run at the first picture or hash.
        is_text = f"encode({column}, 'hex') ~ '^(0[1-9a-f]|[1-7].|{_LONG_CHARACTER})*$'"
        return f"CASE WHEN {is_text} THEN convert_from({column}, 'UTF8') ELSE encode({column}, 'escape') END"

    def _json(self, column: str) -> str:
        return f"({column}::jsonb #>> '{{}}')"

    def _json_list(self, column: str) -> str:
        return self._list(f"ARRAY(SELECT jsonb_array_elements_text({column}::jsonb))", "item")

    def _each(self, column: str, item: str) -> str:
        return f"ARRAY(SELECT {item} FROM unnest({column}) AS items(item))"


class InSpark(InSql):
    dialect = Spark()

    def item_kind(self, kind: str) -> str | None:
        return kind[len("array<") : -1] if kind.startswith("array<") else None

    def _duration(self, column: str, kind: str) -> str:
        if "year" in kind or "month" in kind:
            return self._cast(column)
        in_hours = self._cast(f"CAST({column} AS INTERVAL HOUR TO SECOND)")
        return f"regexp_extract({in_hours}, '-?[0-9][0-9:.]*', 0)"

    def _each(self, column: str, item: str) -> str:
        return f"transform({column}, item -> {item})"

    def _joined(self, items: str, separator: str) -> str:
        return f"array_join({items}, {separator})"


IN_DUCKDB = InSql()
