"""Frequencies and contingency counts.

The relations here have a row number `n` and text cells `c0`, `c1`, … or answer numbers `a0`, `a1`, …
Once a profile's `count by` and `weight by` are read, they also have `people` and `weight`.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Literal

from ruleql.sql.dialects import Dialect

Plan = Literal["branches", "grouping sets", "unpivot"]
_MOST_RUNS = 8


def measures(counted: bool, weighted: bool) -> list[str]:
    """What one row adds to a mass: people, and with survey weights also weight and its square."""
    people = "people" if counted else "1"
    return [people, f"{people} * weight", f"{people} * weight * weight"] if weighted else [people]


def sums(parts: Sequence[str], when: str | None = None) -> str:
    """The select list that adds up each part of a mass, perhaps only where a test holds."""
    if when:
        return ", ".join(f"sum(CASE WHEN {when} THEN {part} ELSE 0 END)" for part in parts)
    return ", ".join("count(*)" if part == "1" else f"sum({part})" for part in parts)


def frequencies(
    dialect: Dialect,
    relation: str,
    cells: Sequence[str],
    context: Sequence[str],
    parts: Sequence[str],
    plan: Plan,
    key: int | None = None,
) -> str:
    """Rows of (which of the cells, its value, the context's values, the mass). The cell numbered
    `key` should be unique, and only gives the values that repeat or are null."""
    head = ""
    if plan != "branches" or not all(map(str.isidentifier, [relation, *cells, *context])):
        named = {f"x{at}": cell for at, cell in enumerate(cells)} | {f"y{at}": cell for at, cell in enumerate(context)}
        named |= {f"m{at}": part for at, part in enumerate(parts) if part != "1"}
        columns = ", ".join(f"{cell} AS {name}" for name, cell in named.items())
        head, relation = (f"WITH objects AS {dialect.unmaterialised}(SELECT {columns} FROM {relation})\n", "objects")
        cells, context = [f"x{at}" for at in range(len(cells))], [f"y{at}" for at in range(len(context))]
        parts = [part if part == "1" else f"m{at}" for at, part in enumerate(parts)]
    beside = "".join(f", {cell}" for cell in context)

    def select(which: str, cell: str, source: str, groups: str) -> str:
        query = f"SELECT {which} AS which, {cell} AS seen{beside}, {sums(parts)}"
        if key is None:
            return f"{query} FROM {source} GROUP BY {groups}"
        # Spark cannot see the columns of grouping sets from a HAVING.
        counted = f"({query}, count(*) AS times FROM {source} GROUP BY {groups}) AS counted"
        return f"SELECT * FROM {counted} WHERE which <> {key} OR times > 1 OR seen IS NULL"

    if plan == "unpivot":
        source = f"objects UNPIVOT INCLUDE NULLS (cell FOR name IN ({', '.join(cells)}))"
        return head + select("name[2:]::INTEGER", "cell", source, f"name, cell{beside}")
    if plan == "grouping sets":
        which = " ".join(f"WHEN grouping({cell}) = 0 THEN {at}" for at, cell in enumerate(cells))
        sets = ", ".join(f"({cell}{beside})" for cell in cells)
        return head + select(f"CASE {which} END", f"coalesce({', '.join(cells)})", relation, f"GROUPING SETS ({sets})")
    return head + "\nUNION ALL ".join(select(str(at), cell, relation, cell + beside) for at, cell in enumerate(cells))


def among(code: str, numbers: Sequence[int]) -> str:
    """Whether an answer's number is one of these, which ascend."""
    # Consecutive numbers are equally far from their places.
    consecutive = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in run] for _, run in consecutive]
    if not runs:
        return "1 = 0"
    if len(runs) == 1 and len(numbers) > 1:
        return f"{code} BETWEEN {numbers[0]} AND {numbers[-1]}"
    if len(runs) <= _MOST_RUNS and len(numbers) > 1_000:
        return "(" + " OR ".join(f"{code} BETWEEN {run[0]} AND {run[-1]}" for run in runs) + ")"
    return f"{code} IN ({', '.join(map(str, numbers))})"


def all_of(tests: Iterable[str]) -> str:
    return " AND ".join(tests) or "1 = 1"


def premise_counts(relation: str, decision: str, premises: Sequence[str], parts: Sequence[str]) -> str:
    """For each decision, the mass that satisfies each premise."""
    masses = ", ".join(sums(parts, premise) for premise in premises)
    return f"SELECT {decision}, {masses} FROM {relation} GROUP BY {decision}"


def class_counts(parts: int, has_unknown: bool = False) -> str:
    """Each class's mass for each decision, from memberships(class, pattern, known) and the patterns' masses.
    With unknown cells, the mass of the known memberships follows."""
    masses = [f"sum(m{number}) AS m{number}" for number in range(parts)]
    masses += [f"sum(if(known, m{number}, 0)) AS known{number}" for number in range(parts * has_unknown)]
    return f"SELECT class, decision, {', '.join(masses)} FROM memberships JOIN patterns USING (pattern) GROUP BY ALL"


def person_sizes(relation: str, people: str) -> str:
    """Σm and Σm², where m is the number of objects that a person has; and the number of persons."""
    sizes = f"SELECT sum({people}) AS m FROM {relation} GROUP BY person"
    return f"SELECT sum(m), sum(m * m), count(*) FROM ({sizes}) AS persons"


def largest_persons(relation: str, people: str, how_many: int) -> str:
    """The numbers of objects of the persons who have most."""
    return f"SELECT sum({people}) AS m FROM {relation} GROUP BY person ORDER BY m DESC LIMIT {how_many}"


def distinct_rows(relation: str, columns: Sequence[str], parts: Sequence[str]) -> str:
    return f"SELECT min(n), {', '.join(columns)}, {sums(parts)} FROM {relation} GROUP BY {', '.join(columns)}"
