"""Conditions as SQL over a table's cleaned rows, and the views that are built on those rows.

In cleaned rows a missing answer is null, an unknown one is '*' or ['*'], and a set is a list.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ruleql.model import Condition
from ruleql.sql.counting import all_of
from ruleql.sql.dialects import DUCKDB, Dialect

UNKNOWN = "*"


class Column(NamedTuple):
    name: str
    is_set: bool
    has_unknown: bool


def predicate(dialect: Dialect, column: Column, condition: Condition, or_unknown: bool) -> str:
    """Comparisons of order must already be lists of values."""
    name, values = dialect.identifier(column.name), condition.values
    unknown = (UNKNOWN,) if column.has_unknown else ()
    lenient = unknown if or_unknown else ()

    def holds(some: Sequence[str]) -> str:
        if not some:
            return "FALSE"
        if column.is_set:
            return dialect.has_any(name, some)
        return f"{name} = {dialect.literal(some[0])}" if len(some) == 1 else f"{name} IN ({dialect.literals(some)})"

    match condition.operator:
        case "in" | "has any":
            return holds(values + lenient)
        case "has all":
            return all_of(holds((value, *lenient)) for value in values)
        case "!=" | "lacks" | "is answered":
            return f"{name} IS NOT NULL AND NOT {holds(values + unknown)}"
    state = f"{name} IS NULL" if condition.operator == "is missing" else dialect.is_empty(name)
    return f"({state} OR {holds(lenient)})" if lenient else state


def binary_form(table: str, columns: Sequence[tuple[Column, Sequence[str]]], names: Sequence[str]) -> str:
    """`names` has one name for each value of each column."""
    known, flags = ["object"], []
    for number, (column, values) in enumerate(columns):
        nothing, unknown = ("[]", "['*']") if column.is_set else ("''", "'*'")
        known.append(f"nullif(coalesce({DUCKDB.identifier(column.name)}, {nothing}), {unknown}) AS f{number}")
        form = "list_contains(f{}, {})" if column.is_set else "(f{} = {})"
        flags += [form.format(number, DUCKDB.literal(value)) for value in values]
    named = "".join(f", {flag}::INTEGER AS {DUCKDB.identifier(name)}" for flag, name in zip(flags, names, strict=True))
    return f"SELECT object{named} FROM (SELECT {', '.join(known)} FROM {table})"


def tolerance(table: str, columns: Sequence[Column]) -> str:
    def meet(column: Column) -> str:
        x, y = (f"{side}.{DUCKDB.identifier(column.name)}" for side in "xy")
        ways = [f"{x} IS NOT DISTINCT FROM {y}"]
        if column.is_set:
            ways.append(f"list_has_any({x}, {y})")
        if column.has_unknown:
            unknown = "['*']" if column.is_set else "'*'"
            ways += [f"{x} = {unknown}", f"{y} = {unknown}"]
        return f"({' OR '.join(ways)})"

    return f"SELECT x.object, y.object AS other FROM {table} x, {table} y WHERE {all_of(map(meet, columns))}"
