"""Asking a database for frequencies, and getting them back as arrays."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from ruleql.methods.mass import Mass
from ruleql.sources.database import Relation
from ruleql.sql import counting

# Spark takes at most 64 columns in grouping sets.
_MOST_REMOTE_COLUMNS = 60
_MOST_SUSPECTS = 1_000
_WIDE = 100
_ROWS_A_BRANCH = 50


class Weighing(NamedTuple):
    """What a row counts for: one object, or as its `count by` and `weight by` say."""

    counted: bool = False
    weighted: bool = False
    scale: float = 1
    """What makes survey weights add up to the effective sample size."""

    @property
    def parts(self) -> list[str]:
        """The SQL of what one row adds to each part of a `Mass`."""
        return counting.measures(self.counted, self.weighted)

    @property
    def is_plain(self) -> bool:
        return not (self.counted or self.weighted)

    @property
    def columns(self) -> list[str]:
        """The columns that the `parts` read."""
        return ["people"] * self.counted + ["weight"] * self.weighted

    def mass(self, sums: Any) -> Mass:
        """From sums of the `parts`, one set of them a group."""
        parts = np.asarray(sums, float).reshape(-1, len(self.parts))
        return Mass(parts * [1, self.scale, self.scale**2] if self.weighted else parts)


class Tally(NamedTuple):
    """Distinct combinations of one column's cell and the context's."""

    cells: Sequence[Any]
    context: Sequence[Sequence[Any]]
    mass: Mass


def tally(
    relation: Relation,
    cells: Sequence[str],
    weighing: Weighing,
    purpose: str,
    context: Sequence[str] = (),
    key: str | None = None,
) -> list[Tally]:
    """One tally for each cell, and then one of the key's repeated or blank values."""
    dialect = relation.database.dialect
    if key and cells and relation.database.is_bounded:
        return [*tally(relation, cells, weighing, purpose, context), _repeats_within_bounds(relation, key)]
    distinct = list(dict.fromkeys(cells))
    columns = [*distinct, *filter(None, [key])]
    found: list[list[tuple[Any, ...]]] = [[] for _ in columns]
    step = len(columns) if dialect.unpivots else _MOST_REMOTE_COLUMNS
    for start in range(0, len(columns), max(step, 1)):
        part = columns[start : start + step]
        unique = len(part) - 1 if key and start + step >= len(columns) else None
        sql = counting.frequencies(
            dialect, relation.table or relation.sql, part, context, weighing.parts, _plan(relation, len(part)), unique
        )
        for row in relation.rows(purpose, sql):
            found[start + row[0]].append(row)
    tallies = []
    for rows in found:
        first_sum = 2 + len(context)
        fields = [list(map(itemgetter(at), rows)) for at in range(first_sum + len(weighing.parts))]
        sums = np.array(fields[first_sum:], float).T
        tallies.append(Tally(fields[1], fields[2:first_sum], weighing.mass(sums)))
    position = {cell: at for at, cell in enumerate(distinct)}
    return [tallies[position[cell]] for cell in cells] + tallies[len(distinct) :]


def _repeats_within_bounds(relation: Relation, key: str) -> Tally:
    """DuckDB can spill a hundred million hashes to disk in a small memory, but not as many texts."""
    hashed = f"CASE WHEN {key} IS NOT NULL THEN hash({key}) END"
    found = tally(relation, [], Weighing(), "keys that may repeat", key=hashed)[0]
    if not found.cells:
        return found
    suspects = ", ".join(str(number or 0) for number in found.cells[:_MOST_SUSPECTS])
    suspected = relation.where(f"coalesce({hashed}, 0) IN ({suspects})")
    return tally(suspected, [], Weighing(), "keys that repeat", key=key)[0]


def _plan(relation: Relation, columns: int) -> counting.Plan:
    """A branch for each column is quickest where columns are stored apart, but is dear to plan."""
    if columns > _WIDE and relation.database.dialect.unpivots:
        rows = 0 if relation.one_scan else relation.database.rows(f"SELECT count(*) FROM {relation.sql}")[0][0]
        return "unpivot" if rows < _ROWS_A_BRANCH * columns else "branches"
    return "grouping sets" if relation.one_scan else "branches"
