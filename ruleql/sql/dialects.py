"""What differs between the databases that count for ruleql. Users' text enters SQL only here."""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from unicodedata import normalize

from ruleql.text import ROW_SEPARATOR

PLAIN_NUMBER = "[+-]?([0-9]{1,30}([.][0-9]{0,30})?|[.][0-9]{1,30})([eE][+-]?[0-9]{1,2})?"
_WHITE_SPACE = " \t\r\n\xa0"
_MOST_ARGUMENTS = 90
_ACCENT = "[\u0300-\u0345]"


class Dialect:
    """DuckDB's SQL; the others say where they depart from it."""

    text_type = "VARCHAR"
    unmaterialised = "NOT MATERIALIZED "
    has_grouping_sets = True
    unpivots = True
    """Whether it can tally thousands of columns in one query."""

    def identifier(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def table(self, dotted: str) -> str:
        return ".".join(map(self.identifier, dotted.split(".")))

    def literal(self, text: str) -> str:
        quoted = "'" + text.replace("'", "''") + "'"
        return "(" + quoted.replace("\0", "' || chr(0) || '") + ")" if "\0" in text else quoted

    def literals(self, texts: Iterable[str]) -> str:
        return ", ".join(map(self.literal, texts))

    def array(self, items: Iterable[str]) -> str:
        return f"[{', '.join(items)}]"

    def has_any(self, column: str, values: Sequence[str]) -> str:
        if len(values) == 1:
            return f"list_contains({column}, {self.literal(values[0])})"
        return f"list_has_any({column}, [{self.literals(values)}])"

    def is_empty(self, column: str) -> str:
        return f"len({column}) = 0"

    def trimmed(self, text: str) -> str:
        return self._composed(self._stripped(text))

    def _stripped(self, text: str) -> str:
        return f"trim({text}, {self.literal(_WHITE_SPACE)})"

    def _composed(self, text: str) -> str:
        return f"nfc_normalize({text})"

    def concat(self, parts: Sequence[str]) -> str:
        """Of texts that are never null."""
        if len(parts) <= _MOST_ARGUMENTS:
            return self._concat(parts)
        runs = range(0, len(parts), _MOST_ARGUMENTS)
        return self.concat([self._concat(parts[start : start + _MOST_ARGUMENTS]) for start in runs])

    def _concat(self, parts: Sequence[str]) -> str:
        return f"concat({', '.join(parts)})"

    def plain_number(self, text: str) -> str:
        """The number that a text plainly stands for, else null."""
        return f"TRY_CAST({text} AS DOUBLE)"

    def finite_number(self, text: str) -> str:
        """As `plain_number`, without the words and separators that the database would also take."""
        number = self.plain_number(text)
        return f"CASE WHEN isfinite({number}) AND NOT contains({text}, '_') THEN {number} END"

    def matches(self, text: str, pattern: str) -> str:
        """Whether the whole text fits a regular expression."""
        return f"regexp_full_match({text}, {self.literal(pattern)})"

    def gathered(self, text: str) -> str:
        """An aggregate: a group's distinct cells as one, the same every time."""
        return f"array_to_string(list_sort(list_distinct(list({text}))), {self.literal(ROW_SEPARATOR)})"

    def lookup(self, text: str, keys: Sequence[str], numbers: Sequence[float]) -> str:
        """The number that goes with a text, or null."""
        position = f"enum_code(TRY_CAST({text} AS ENUM({self.literals(keys)})))"
        return f"{self.array(map(number, numbers))}[{position}::INTEGER + 1]"


class _StrictNumbers(Dialect):
    """Its `plain_number` takes nothing else."""

    def finite_number(self, text: str) -> str:
        return self.plain_number(text)


class Postgres(_StrictNumbers):
    text_type = "text"
    unpivots = False

    def __init__(self, is_unicode: bool = True) -> None:
        self._is_unicode = is_unicode

    def _composed(self, text: str) -> str:
        return f"normalize({text}, NFC)" if self._is_unicode else text

    def _stripped(self, text: str) -> str:
        if self._is_unicode:
            return f"btrim({text}, {self.literal(_WHITE_SPACE)})"
        # Under SQL_ASCII btrim takes off bytes, and à ends in the same one as a no-break space.
        spaces = f"({'|'.join(_WHITE_SPACE)})+"
        return f"regexp_replace({text}, {self.literal(f'^{spaces}|{spaces}$')}, '', 'g')"

    def plain_number(self, text: str) -> str:
        return f"CASE WHEN {self.matches(text, PLAIN_NUMBER)} THEN CAST({text} AS float8) END"

    def matches(self, text: str, pattern: str) -> str:
        return f"{text} ~ {self.literal(f'^({pattern})$')}"

    def gathered(self, text: str) -> str:
        return f"string_agg(DISTINCT {text}, {self.literal(ROW_SEPARATOR)} ORDER BY {text})"

    def lookup(self, text: str, keys: Sequence[str], numbers: Sequence[float]) -> str:
        table = self.literal(json.dumps(dict(zip(keys, numbers, strict=True)), ensure_ascii=False))
        return f"CAST({table}::jsonb ->> {text} AS {'integer' if isinstance(numbers[0], int) else 'float8'})"


class SQLite(_StrictNumbers):
    """Its connection supplies the functions that SQLite lacks."""

    has_grouping_sets = False
    unpivots = False

    def _composed(self, text: str) -> str:
        # A call into Python is dear, and text of one byte a character needs none.
        return f"CASE WHEN length({text}) = length(CAST({text} AS BLOB)) THEN {text} ELSE nfc_normalize({text}) END"

    def _concat(self, parts: Sequence[str]) -> str:
        return f"({' || '.join(parts)})"

    def plain_number(self, text: str) -> str:
        return f"plain_number({text})"

    def matches(self, text: str, pattern: str) -> str:
        return f"full_match({self.literal(pattern)}, {text})"

    def gathered(self, text: str) -> str:
        return f"gathered({text})"


class Spark(_StrictNumbers):
    text_type = "STRING"
    unmaterialised = ""
    unpivots = False
    _LARGEST_MAP = 200

    def identifier(self, name: str) -> str:
        return "`" + name.replace("`", "``") + "`"

    def literal(self, text: str) -> str:
        # Spark would put a setting's value in place of ${name}, even inside quotes.
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("${", "$\\{") + "'"

    def array(self, items: Iterable[str]) -> str:
        return f"array({', '.join(items)})"

    def has_any(self, column: str, values: Sequence[str]) -> str:
        return f"arrays_overlap({column}, array({self.literals(values)}))"

    def is_empty(self, column: str) -> str:
        return f"size({column}) = 0"

    def _stripped(self, text: str) -> str:
        return f"btrim({text}, {self.literal(_WHITE_SPACE)})"

    def _composed(self, text: str) -> str:
        """Spark cannot normalise text, so each accent is joined to the letter before it from a table."""
        letter = f"left(substring_index({self.literal(_compositions())}, concat('|', right(done, 1), mark), -1), 1)"
        joined = f"concat(left(done, length(done) - 1), {letter})"
        step = f"if(mark RLIKE '{_ACCENT}' AND done <> '' AND {letter} <> '|', {joined}, concat(done, mark))"
        composed = f"aggregate(split({text}, ''), '', (done, mark) -> {step})"
        return f"CASE WHEN {text} RLIKE '{_ACCENT}' THEN {composed} ELSE {text} END"

    def plain_number(self, text: str) -> str:
        return f"CASE WHEN {self.matches(text, PLAIN_NUMBER)} THEN try_cast({text} AS DOUBLE) END"

    def matches(self, text: str, pattern: str) -> str:
        return f"{text} RLIKE {self.literal(f'^({pattern})$')}"

    def gathered(self, text: str) -> str:
        return f"array_join(array_sort(collect_set({text})), {self.literal(ROW_SEPARATOR)})"

    def lookup(self, text: str, keys: Sequence[str], numbers: Sequence[float]) -> str:
        pairs = [f"{self.literal(key)}, {number(value)}" for key, value in zip(keys, numbers, strict=True)]
        if len(pairs) <= self._LARGEST_MAP:
            return f"try_element_at(map({', '.join(pairs)}), {text})"
        # A map is searched from its start for every row; this becomes a broadcast hash join.
        rows = ", ".join(f"({pair})" for pair in pairs)
        return f"(SELECT max(looked_up) FROM VALUES {rows} AS lookup(spelt, looked_up) WHERE spelt = {text})"


@cache
def _compositions() -> str:
    """A bar, a letter, an accent and the two as one, for the Latin, Greek and Cyrillic letters."""
    letters = map(chr, [*range(0x41, 0x500), *range(0x1E00, 0x2000)])
    pairs = (letter + chr(accent) for letter in letters if letter.isalpha() for accent in range(0x300, 0x346))
    return "".join(f"|{pair}{one}" for pair in pairs if len(one := normalize("NFC", pair)) == 1)


def number(value: float) -> str:
    """With an exponent, a float is a double and not a decimal in every dialect."""
    return str(value) if isinstance(value, int) else f"{value:.17e}"


DUCKDB = Dialect()
