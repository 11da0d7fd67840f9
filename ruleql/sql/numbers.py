"""Numbers in SQL: reading them from text, putting them into ranges, and their quantiles."""

from collections.abc import Iterable, Sequence

from ruleql.sql.dialects import Dialect, number
from ruleql.states import FIRST
from ruleql.text import NUMBER_CELL


def written_as(dialect: Dialect, cell: str, decimal: str, separators: str, unit: str) -> str:
    """The cell's number if it is written with this decimal mark, these marks between thousands and this unit."""
    if (decimal, separators, unit) == (".", "", ""):
        return dialect.finite_number(cell)
    text = f"trim(replace({cell}, {dialect.literal(unit)}, ''))" if unit else cell
    digits = f"[0-9]+|[1-9][0-9]{{0,2}}([{separators}][0-9]{{3}})+" if separators else "[0-9]+"
    tests = [dialect.matches(text, f"[+-]?({digits})([{decimal}][0-9]+)?")]
    for separator in separators:
        text = f"replace({text}, {dialect.literal(separator)}, '')"
    text = f"replace({text}, ',', '.')" if decimal == "," else text
    if unit == "%":
        # An exponent gives the very double that 0.855 does, where dividing 85.5 might not.
        text = dialect.concat([text, "'e-2'"])
        tests.append(f"substr({cell}, length({cell})) = '%'")
    return f"CASE WHEN {' AND '.join(tests)} THEN {dialect.plain_number(text)} END"


def other_than(value: str, special: Iterable[str]) -> str:
    """Null for the numbers that may stand for something else, such as 99 for no answer."""
    listed = ", ".join(number(float(text)) for text in special)
    return f"CASE WHEN {value} NOT IN ({listed}) THEN {value} END" if listed else value


def unless_read(dialect: Dialect, value: str, cell: str) -> str:
    """The cell, or one text for all that the database has read."""
    return f"CASE WHEN {value} IS NULL THEN {cell} ELSE {dialect.literal(NUMBER_CELL)} END"


def range_code(state: str, value: str, edges: Sequence[float]) -> str:
    """The answer number of the range that a number is in, else that of its state."""
    ranges = [f"WHEN {value} <= {number(edge)} THEN {FIRST + at}" for at, edge in enumerate(edges)]
    return (
        f"CASE WHEN {value} IS NULL THEN {state} {' '.join(ranges)} ELSE {FIRST + len(edges)} END" if edges else state
    )


def distributions(relation: str, columns: Sequence[str], people: str, weight: str, grid: int) -> str:
    """For some values of each column: which column, the value, the share up to it, its people, whether it is the
    commonest, the number of distinct values, the mean, the variance, and how many values are not whole.
    `Distribution` says which values."""

    def one(which: int, column: str) -> str:
        distinct = f"""SELECT {column} AS x, sum({people}) AS p, sum({weight}) * {number(1.0)} AS w
            FROM {relation} WHERE {column} IS NOT NULL GROUP BY {column}"""
        ranked = f"""SELECT x, p, w, sum(w) OVER (ORDER BY x) AS up_to,
            coalesce(lag(w) OVER (ORDER BY x), 0) AS earlier,
            row_number() OVER (ORDER BY x) AS place, row_number() OVER (ORDER BY w DESC, x) AS commonness,
            count(*) OVER () AS size, sum(w) OVER () AS total, sum(w * x) OVER () / sum(w) OVER () AS mean
            FROM ({distinct}) AS distinct_values"""
        spread = f"""SELECT *, sum(w * (x - mean) * (x - mean)) OVER () AS squares,
            sum(CASE WHEN x = round(x) THEN 0 ELSE 1 END) OVER () AS fractions FROM ({ranked}) AS ranked"""
        # Rounding half a step lower is a floor that every dialect has; the margins allow for the errors of sums.
        at_quantile = (
            f"round(up_to * {grid} / total + 1.500001) > round((up_to - w - earlier) * {grid} / total + 1.499999)"
        )
        return f"""SELECT {which}, x, up_to / total, p, CASE commonness WHEN 1 THEN 1 ELSE 0 END,
            size, mean, squares / total, fractions
            FROM ({spread}) AS spread WHERE {at_quantile} OR place <= {grid} OR place >= size - 1 OR commonness = 1"""

    return "\nUNION ALL ".join(one(which, column) for which, column in enumerate(columns))
