"""A table's cleaned rows in SQL: a column as conditions test it, and the views that are built on those rows.

In cleaned rows a missing answer is null, an unknown one is '*' or ['*'], a set is a list, and a number is a
double.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ruleql.sql.counting import all_of
from ruleql.sql.dialects import DUCKDB, Dialect
from ruleql.text import DATE

UNKNOWN = "*"
_SAFE_DIGITS = 15


class Column(NamedTuple):
    """A feature's column among the cleaned rows."""

    dialect: Dialect
    name: str
    is_set: bool
    has_unknown: bool
    steps: Sequence[str]
    """The steps of a declared scale."""
    odd_numbers: Callable[[], Mapping[str, float]]
    """Gives the values that are numbers, but not as SQL writes them."""
    is_number: bool = False
    unknown_flag: str | None = None
    """For a number that is sometimes unknown, the column that says where."""

    @property
    def _cell(self) -> str:
        return self.dialect.identifier(self.name)

    def holds_any(self, values: Sequence[str]) -> str:
        if self.is_number:
            return f"{self._cell} IN ({', '.join(map(double, values))})"
        if self.is_set:
            return self.dialect.has_any(self._cell, values)
        literals = self.dialect.literals(values)
        return f"{self._cell} = {literals}" if len(values) == 1 else f"{self._cell} IN ({literals})"

    def is_in_state(self, state: str) -> str:
        if self.is_number:
            return self._number_in_state(state)
        match state:
            case "missing":
                return f"{self._cell} IS NULL"
            case "unknown":
                return self.holds_any([UNKNOWN])
            case "empty":
                return self.dialect.is_empty(self._cell)
        return f"{self._cell} IS NOT NULL" + (f" AND NOT {self.is_in_state('unknown')}" if self.has_unknown else "")

    def _number_in_state(self, state: str) -> str:
        is_unknown = self.dialect.identifier(self.unknown_flag) if self.unknown_flag else "FALSE"
        if state == "missing":
            return f"{self._cell} IS NULL" + (f" AND NOT {is_unknown}" if self.unknown_flag else "")
        return is_unknown if state == "unknown" else f"{self._cell} IS NOT NULL"

    def positions(self, limit: str) -> tuple[str, str]:
        """The cell and a bound's limit, as two expressions that compare in the feature's order."""
        if self.is_number:
            return self._cell, double(limit)
        if self.steps:
            ranks = {step: rank for rank, step in enumerate(self.steps, 1)}
            return f"CASE {self._cell} {self._cases(ranks)} END", str(ranks[limit])
        if DATE.fullmatch(limit):
            return f"substr(nullif({self._cell}, '{UNKNOWN}'), 1, 10)", self.dialect.literal(limit)
        number = f"TRY_CAST({self._cell} AS DOUBLE)"
        odd = self.odd_numbers()
        return f"CASE {self._cell} {self._cases(odd)} ELSE {number} END" if odd else number, limit

    def _cases(self, numbers: Mapping[str, float]) -> str:
        return " ".join(f"WHEN {self.dialect.literal(text)} THEN {number}" for text, number in numbers.items())


def double(number: str) -> str:
    """A long decimal would be rounded otherwise than the cells were."""
    return number if len(number) <= _SAFE_DIGITS else f"{number}e0"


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
    """A query for every pair of objects that are tolerant on all these columns."""

    def meet(column: Column) -> str:
        x, y = (f"{side}.{DUCKDB.identifier(column.name)}" for side in "xy")
        ways = [f"{x} IS NOT DISTINCT FROM {y}"]
        if column.is_set:
            ways.append(f"list_has_any({x}, {y})")
        if column.unknown_flag:
            ways += [f"{side}.{DUCKDB.identifier(column.unknown_flag)}" for side in "xy"]
        elif column.has_unknown:
            unknown = "['*']" if column.is_set else "'*'"
            ways += [f"{x} = {unknown}", f"{y} = {unknown}"]
        return f"({' OR '.join(ways)})"

    return f"SELECT x.object, y.object AS other FROM {table} x, {table} y WHERE {all_of(map(meet, columns))}"
