"""Implicative analysis where the objects stay on a cluster."""

from collections.abc import Iterable, Mapping, Sequence

from ruleql.sql.dialects import Dialect


def flag(test: str) -> str:
    return f"(CASE WHEN {test} THEN 1 ELSE 0 END)"


def step_grade(code: str, first: int, steps: int) -> str:
    """A scale's answer from 0 to 1, and 0 for one that is no step."""
    grade = f"CAST({code} - {first} AS DOUBLE) / {steps - 1}"
    return f"(CASE WHEN {code} BETWEEN {first} AND {first + steps - 1} THEN {grade} ELSE 0 END)"


def products(
    dialect: Dialect,
    relation: str,
    everyone: int,
    features: Sequence[tuple[str, list[list[int]]]],
    grades: Mapping[int, str],
    parts: Sequence[str],
) -> str:
    """Spark: the mass of the product of every two columns of a sparse matrix.

    Each feature comes with the columns that its answers fill. A filled cell is 1, unless `grades` has its SQL.
    """
    held = [dialect.array([str(everyone)])]
    for code, answers in features:
        by_answer = dialect.array(dialect.array(map(str, some)) for some in answers)
        held.append(f"CAST({by_answer}[{code}] AS ARRAY<INT>)")
    cells = [f"concat({', '.join(held)}) AS held"]
    cells += [f"{part} AS m{at}" for at, part in enumerate(parts)]
    cells += [f"{grade} AS g{column}" for column, grade in grades.items()]
    cases = " ".join(f"WHEN {column} THEN g{column}" for column in grades)
    product = "".join(f" * CASE {side} {cases} ELSE 1 END" for side in "ab") if grades else ""
    sums = ", ".join(f"sum(m{at}{product})" for at in range(len(parts)))
    pairs = "LATERAL VIEW explode(held) AS a LATERAL VIEW explode(held) AS b"
    return f"SELECT a, b, {sums} FROM (SELECT {', '.join(cells)} FROM {relation}) {pairs} WHERE a <= b GROUP BY a, b"


def disagreement(pairs: Iterable[tuple[str, str, str]], decimals: int) -> str:
    """The sum of (2 − doubled agreement)², from each pair's a, its b, and whether b was answered."""
    terms = [f"power(2 - round(1 + {b} - {answered} * {a} * (1 - {b}), {decimals}), 2)" for a, b, answered in pairs]
    # Halving keeps the expression shallow, however large the class.
    while len(terms) > 1:
        terms = [f"({' + '.join(terms[at : at + 2])})" for at in range(0, len(terms), 2)]
    return terms[0]
