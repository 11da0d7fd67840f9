"""The expressions that turn a source's rows into a profile's objects."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from ruleql.sql.dialects import Dialect, number
from ruleql.text import NOT_ASKED_CELL

_MOST_DRAWS = 24


def key(dialect: Dialect, columns: Sequence[int]) -> str:
    """One text that identifies a row by these columns."""
    return joined_key(dialect, [key_part(dialect, f"c{column}") for column in columns])


def key_part(dialect: Dialect, cell: str) -> str:
    """A cell of a key, trimmed, and with 7.0 as 7."""
    is_float = f"{cell} LIKE '%.0' AND {dialect.plain_number(cell)} IS NOT NULL"
    return dialect.trimmed(f"CASE WHEN {is_float} THEN substr({cell}, 1, length({cell}) - 2) ELSE {cell} END")


def joined_key(dialect: Dialect, parts: Sequence[str]) -> str:
    """Null where the key is blank. Several parts are joined by bars, and bars inside them escaped."""
    if len(parts) == 1:
        return f"nullif({parts[0]}, '')"
    slash, bar = dialect.literal("\\"), dialect.literal("|")
    escapes = dialect.literal("\\\\"), dialect.literal("\\|")
    escaped = (f"replace(replace(coalesce({part}, ''), {slash}, {escapes[0]}), {bar}, {escapes[1]})" for part in parts)
    pieces = [piece for part in escaped for piece in (bar, part)][1:]
    return f"nullif({dialect.concat(pieces)}, {dialect.literal('|' * (len(parts) - 1))})"


def within_source(dialect: Dialect, source_column: int, name: str) -> str:
    """An object's name after that of its source, and null where it has none."""
    return f"(c{source_column} || {dialect.literal('|')} || {name})"


def ticks(dialect: Dialect, marks: Sequence[tuple[int, Mapping[str, Sequence[str]]]]) -> str:
    """One character a column: the mark that its cell stands for, else 0."""

    def mark(column: int, spellings: Mapping[str, Sequence[str]]) -> str:
        cases = " ".join(f"WHEN c{column} IN ({dialect.literals(texts)}) THEN '{m}'" for m, texts in spellings.items())
        return f"CASE {cases} ELSE '0' END" if cases else "'0'"

    return dialect.concat([mark(column, spellings) for column, spellings in marks])


def if_asked(dialect: Dialect, asked: str, cell: str) -> str:
    """The cell, or the mark of a question that was not asked."""
    return f"CASE WHEN {asked} THEN {cell} ELSE {dialect.literal(NOT_ASKED_CELL)} END"


def unless_asked(asked: str, cell: str) -> str:
    """The cell of somebody who should not have been asked, else null."""
    return f"CASE WHEN {asked} THEN NULL ELSE {cell} END"


def person(dialect: Dialect, column: int, row: str) -> str:
    """Who a row belongs to under `cluster by`. Where that is blank, the row is a person of its own."""
    return f"coalesce({key(dialect, [column])}, {dialect.concat([dialect.literal('|'), row])})"


def is_held_out(share: Fraction, name: str = "object") -> str:
    """By a hash of a name, so that the split depends on neither the run nor the engine."""
    return f"md5({name}) < '{int(share * 16**8):08x}'"


def is_drawn(share: Fraction, name: str) -> str:
    """Whether a row is in a seeded sample. That says nothing about its side of a holdout."""
    return is_held_out(share, f"concat({name}, '~')")


def draw(name: str) -> str:
    """In DuckDB, a random number from a name: for folds and ties. It uses other digits than `is_held_out`."""
    return f"CAST('0x' || substr(md5({name}), 17, 13) AS BIGINT)"


def held_out_people(share: Fraction) -> str:
    """How many of a counted row's people are held out, each by a draw of their own.

    Past `_MOST_DRAWS` people, the draws' departure from the share is scaled to the spread of that many.
    """
    draws = (
        f"CASE WHEN people <= {earlier} THEN 0 WHEN {is_held_out(share, f'concat(object, {mark!r})')} THEN 1 ELSE 0 END"
        for earlier, mark in enumerate("#" * length for length in range(_MOST_DRAWS))
    )
    drawn, rate = f"least(people, {_MOST_DRAWS})", number(float(share))
    return f"round(people * {rate} + ({' + '.join(draws)} - {drawn} * {rate}) * sqrt(people / {drawn}))"
