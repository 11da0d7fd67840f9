"""What `--no-rows` does to each kind of column. Every row passes through here before it is written.

    public   says nothing about people: a name from the spec, a setting, a verdict, a rank
    count    a number of people or their weight; it is rounded
    measure  follows from counts; it must come from a `Measured`, which gets the rounded ones
    average  of people's numbers; it keeps three digits
    quote    a text that people gave; it must be `Quoted`, and is null if few did
    subject  as a quote, but the whole row goes
    link     the number of a row elsewhere; if that was left out, it is 0 and this row goes too
    private  is null
    path     loses its folders
    object   the whole table stays empty

What is held back is never written, so it cannot be recovered from the file.
"""

from collections.abc import Callable, Mapping
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np

from ruleql import limits
from ruleql.duck import Array
from ruleql.results.schema import TABLES

_NULL = np.array(None)
_KINDS = {name: {column.name: column.kind for column in table.columns} for name, table in TABLES.items()}


class Quoted(NamedTuple):
    """Texts that people gave, each with the number of people who gave it."""

    texts: Any
    people: Any


class Public(NamedTuple):
    """Cells that say nothing about people, in a column whose cells usually do."""

    cells: Any


class Measured(NamedTuple):
    """Columns that follow from counts."""

    work: Callable[..., Mapping[str, Any]]
    """Gives the columns by name. It must read no count but those that it is given."""
    counts: tuple[Any, ...]
    """Its arguments: numbers or arrays, or named tuples of them."""
    exact: Mapping[str, Any] | None = None
    """What it gives for the exact counts, if that is known already."""


class Privacy(NamedTuple):
    """A run's policy on what may be stored."""

    keeps_rows: bool
    smallest_group: float = limits.SMALLEST_GROUP
    """The fewest objects that are surely five people. It is more where one person has several."""

    def shows(self, people: Any) -> Any:
        """Whether a group of so many people, or each of an array of them, may appear."""
        return np.greater_equal(people, 0 if self.keeps_rows else self.smallest_group)

    def counts(self, exact: Any) -> Any:
        """Counts as they may be shown, for work that several tables share."""
        return exact if self.keeps_rows else rounded(exact)

    def check_rows_allowed(self) -> None:
        """Guards against a statement that tries to store objects under `--no-rows`."""
        if not self.keeps_rows:
            raise TypeError("results without rows cannot hold a table or view of objects")

    def applied(
        self, table: str, columns: Mapping[str, Any], measured: Measured | None, about: Any
    ) -> dict[str, Any] | None:
        """The columns as they may be written; None if no row may. A column that breaks its kind's rule is refused."""
        kinds = _KINDS[table]
        if not self.keeps_rows and "object" in kinds.values():
            return None
        derived = self._worked_out(measured) if measured else {}
        shown: dict[str, Any] = {}
        is_kept = True if about is None or self.keeps_rows else self.shows(about)
        for name, given in {**columns, **derived}.items():
            if name not in kinds:
                raise TypeError(f"the schema has not classified {table}.{name}")
            kind = kinds[name]
            if isinstance(given, Quoted):
                shown[name] = given.texts
                if not self.keeps_rows and kind == "subject":
                    is_kept = is_kept & self.shows(given.people)
                elif not self.keeps_rows:
                    shown[name] = np.where(self.shows(given.people), np.array(given.texts, object), _NULL)[()]
            elif isinstance(given, Public):
                shown[name] = given.cells
            elif given is None or (name in derived and kind not in ("quote", "subject")):
                shown[name] = given
            elif kind in ("measure", "quote", "subject"):
                raise TypeError(f"{table}.{name} is a {kind}, and needs the counts behind it")
            elif kind == "link":
                shown[name], is_kept = given, is_kept & np.greater(given, 0)
            else:
                shown[name] = given if self.keeps_rows else _WITHOUT_ROWS[kind](given)
        return _rows(shown, is_kept)

    def _worked_out(self, measured: Measured) -> Mapping[str, Any]:
        if not self.keeps_rows:
            return measured.work(*map(rounded, measured.counts))
        return measured.work(*measured.counts) if measured.exact is None else measured.exact


def rounded(counts: Any) -> Any:
    """To the nearest multiple of the smallest group. A named tuple is rounded field by field."""
    if isinstance(counts, tuple):
        return type(counts)(*map(rounded, counts))
    return np.floor(np.asarray(counts, float) / limits.SMALLEST_GROUP + 0.5) * limits.SMALLEST_GROUP


def _three_digits(numbers: Any) -> Any:
    return np.vectorize(lambda number: float(f"{number:.3g}"), [float])(numbers)[()]


_WITHOUT_ROWS: dict[str, Callable[[Any], Any]] = {
    "public": lambda cells: cells,
    "count": rounded,
    "average": _three_digits,
    "private": lambda _: None,
    "path": lambda location: PurePath(location).name,
}


def _rows(columns: dict[str, Any], is_kept: Array | bool) -> dict[str, Any] | None:
    if is_kept is True or np.all(is_kept):
        return columns
    if not np.any(is_kept):
        return None
    arrays = {name: np.array(cells, object) if isinstance(cells, list) else cells for name, cells in columns.items()}
    return {name: cells[is_kept] if isinstance(cells, np.ndarray) else cells for name, cells in arrays.items()}
