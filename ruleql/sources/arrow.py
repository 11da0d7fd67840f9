"""What an Arrow schema knows and DuckDB drops: a moment's zone, and that a number in Parquet is a duration."""

from base64 import b64decode
from typing import Any, NamedTuple

_MICROSECONDS = {"SECOND": "* 1000000", "MILLI": "* 1000", "MICRO": "", "NANO": "// 1000"}


class Timing(NamedTuple):
    """How to read one column's moments or durations."""

    zone: str = "UTC"
    scaling: str | None = None
    """For a duration, the SQL that turns its number into microseconds."""


def of_table(table: Any) -> list[Timing]:
    import nanoarrow

    return list(map(_timing, nanoarrow.ArrayStream(table).schema.fields))


def of_parquet(stored_schema: bytes) -> dict[str, Timing]:
    import nanoarrow

    fields = nanoarrow.ArrayStream.from_readable(b64decode(stored_schema)).schema.fields
    return {field.name: _timing(field) for field in fields}


def _timing(field: Any) -> Timing:
    if field.type.name.endswith("LIST"):
        return Timing(_timing(field.value_type).zone)
    return Timing(field.timezone or "UTC", _MICROSECONDS[field.unit.name] if field.type.name == "DURATION" else None)
