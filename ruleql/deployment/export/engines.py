"""What an exported query needs of each database beyond its `Dialect`. None of it needs a function to be installed."""

import re
from collections.abc import Callable, Sequence
from math import inf

from ruleql.sql.dialects import Dialect, Postgres, Spark, SQLite

BAR = "¦"
"""Stands between the items of a set and, once that is clean, also around them."""
ITEM_NAMES = ("item", "key", "value", "type", "atom", "id", "parent", "fullkey", "path", "json", "root")
"""They would hide a column of the same name from `each_item`."""

_SPACES = r"\t-\r\x1c-\x20\x85\xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}"
_INVISIBLE = r"\x{feff}\x{200b}"
_UNSEEN = re.compile("([\x01-\x1f\xa0])")
_WHOLE = "^(-?[0-9]+)[.]0+$"


def other_mark(mark: str) -> str:
    return "," if mark == "." else "."


class Engine(Dialect):
    """DuckDB; the others say where they depart from it."""

    title = "DuckDB"
    double_type = "DOUBLE"
    step_keyword = "AS"
    row_number = "row_number() OVER ()"
    least = "least"
    character = "chr"
    longest_name = inf
    """In bytes."""
    composes = True
    """Whether it can join a letter and its accent into one character."""
    has_lists = True
    cautions: tuple[str, ...] = ()

    def literal(self, text: str) -> str:
        """Tabs and line breaks are written by their numbers, since they would not survive being pasted."""
        pieces = [
            f"{self.character}({ord(piece)})" if _UNSEEN.fullmatch(piece) else self._quoted(piece)
            for piece in filter(None, _UNSEEN.split(text))
        ]
        return f"({' || '.join(pieces)})" if len(pieces) > 1 else next(iter(pieces), "''")

    def _quoted(self, text: str) -> str:
        return super().literal(text)

    def as_text(self, column: str) -> str:
        return f"CAST({column} AS {self.text_type})"

    def list_items(self, column: str) -> str:
        """A list's items as one text."""
        return f"array_to_string({column}, '{BAR}')"

    def list_size(self, column: str) -> str:
        return f"len({column})"

    def has_any(self, column: str, values: Sequence[str]) -> str:
        tests = [self.contains(column, f"{BAR}{value}{BAR}") for value in values]
        return tests[0] if len(tests) == 1 else f"({' OR '.join(tests)})"

    def is_empty(self, column: str) -> str:
        return f"{column} = '{BAR}'"

    def contains(self, text: str, part: str) -> str:
        return f"instr({text}, {self.literal(part)}) > 0"

    def replaced(self, text: str, old: str, new: str) -> str:
        return f"replace({text}, {self.literal(old)}, {self.literal(new)})"

    def without(self, text: str, characters: str) -> str:
        return f"translate({text}, {self.literal(characters)}, '')"

    def _substituted(self, text: str, pattern: str, new: str) -> str:
        return f"regexp_replace({text}, {self.literal(pattern)}, {self.literal(new)}, 'g')"

    def tidied(self, text: str) -> str:
        """As `text.tidy`."""
        visible = self._composed(self._substituted(text, f"[{_INVISIBLE}]", ""))
        return f"trim({self._substituted(visible, f'[{_SPACES}]+', ' ')})"

    def whole(self, text: str) -> str:
        """2 for 2.0."""
        return self._substituted(text, _WHOLE, r"\1")

    def has_thousands(self, text: str, mark: str) -> str:
        """Whether it is a number with this decimal mark and with its digits in groups of three."""
        return self.matches(text, f"[+-]?[1-9][0-9]{{0,2}}([{other_mark(mark)}' ][0-9]{{3}})+([{mark}][0-9]+)?%?")

    def each_item(self, items: str, change: Callable[[str], str]) -> str:
        return f"array_to_string([{change('item')} FOR item IN string_split({items}, '{BAR}')], '{BAR}')"

    def first_item(self, items: str) -> str:
        return f"split_part({items}, '{BAR}', 1)"

    def united(self, sets: str) -> str:
        """An aggregate: distinct texts one after the other, and null for none."""
        return f"string_agg(DISTINCT {sets}, '')"

    def risk(self, points: str) -> str:
        return f"1 / (1 + power(2, -CAST({points} AS {self.double_type}) / 10))"


class _Postgres(Engine, Postgres):
    title = "PostgreSQL"
    double_type = "float8"
    longest_name = 63
    # Else each step's SQL is copied to every place where a later one reads it.
    step_keyword = "AS MATERIALIZED"
    cautions = ("It needs PostgreSQL 13 or later, a database in UTF-8, and for durations the default IntervalStyle.",)

    def _quoted(self, text: str) -> str:
        # An ordinary literal's backslashes depend on a setting.
        return "E" + super()._quoted(text.replace("\\", "\\\\")) if "\\" in text else super()._quoted(text)

    def as_text(self, column: str) -> str:
        # In a Turkish collation, lower('I') is not 'i'.
        return f'{super().as_text(column)} COLLATE "C"'

    def list_size(self, column: str) -> str:
        return f"cardinality({column})"

    def contains(self, text: str, part: str) -> str:
        return f"strpos({text}, {self.literal(part)}) > 0"

    def _substituted(self, text: str, pattern: str, new: str) -> str:
        escaped = pattern.replace(r"\x{", r"\u").replace("}", "") if r"\x{" in pattern else pattern
        return super()._substituted(text, escaped, new)

    def each_item(self, items: str, change: Callable[[str], str]) -> str:
        return f"(SELECT string_agg({change('item')}, '{BAR}') FROM regexp_split_to_table({items}, '{BAR}') AS item)"


class _Spark(Engine, Spark):
    title = "Spark"
    row_number = "row_number() OVER (ORDER BY monotonically_increasing_id())"
    composes = False

    def list_items(self, column: str) -> str:
        return f"array_join(CAST({column} AS ARRAY<STRING>), '{BAR}')"

    def list_size(self, column: str) -> str:
        return f"size({column})"

    def _substituted(self, text: str, pattern: str, new: str) -> str:
        return f"regexp_replace({text}, {self.literal(pattern)}, {self.literal(new)})"

    def _composed(self, text: str) -> str:
        return text

    def whole(self, text: str) -> str:
        return self._substituted(text, _WHOLE, "$1")

    def each_item(self, items: str, change: Callable[[str], str]) -> str:
        return f"array_join(transform(split({items}, '{BAR}'), item -> {change('item')}), '{BAR}')"

    def united(self, sets: str) -> str:
        return f"nullif(array_join(collect_set({sets}), ''), '')"


class _SQLite(Engine, SQLite):
    """It has no regular expressions, and some builds have no `power`."""

    title = "SQLite"
    double_type = "REAL"
    step_keyword = "AS MATERIALIZED"
    least = "min"
    character = "char"
    composes = False
    has_lists = False
    cautions = (
        "It needs SQLite 3.38 or later.",
        "SQLite takes only spaces, tabs, line breaks and no-break spaces for white space; ruleql also takes rarer "
        "kinds, such as the thin space.",
    )

    def _composed(self, text: str) -> str:
        return text

    def without(self, text: str, characters: str) -> str:
        for character in characters:
            text = self.replaced(text, character, "")
        return text

    def tidied(self, text: str) -> str:
        for code in (0xFEFF, 0x200B):
            text = f"replace({text}, char({code}), '')"
        for code in (9, 10, 13, 0xA0, 0x202F):
            text = f"replace({text}, char({code}), ' ')"
        # Each space gets a mark after it, and a space that follows a mark goes.
        return f"trim(replace(replace(replace({text}, ' ', char(32, 1)), char(1, 32), ''), char(1), ''))"

    def whole(self, text: str) -> str:
        digits = f"rtrim(rtrim({text}, '0'), '.')"
        is_whole = f"{text} GLOB '*[0-9].0*' AND ltrim({digits}, '-') NOT GLOB '*[^0-9]*'"
        return f"CASE WHEN {is_whole} THEN {digits} ELSE {text} END"

    def plain_number(self, text: str) -> str:
        # Compared with a number, a text only becomes one if the whole of it is one.
        return f"CASE WHEN CAST({text} AS REAL) = {text} THEN CAST({text} AS REAL) END"

    def has_thousands(self, text: str, mark: str) -> str:
        gap = f"[{other_mark(mark)}'' ]"
        group = f"{gap}[0-9][0-9][0-9]"
        starts_so = f"substr(ltrim({text}, '+-'), 1, 7) GLOB '[1-9]*{group}*'"
        return f"{starts_so} AND {text} NOT GLOB '*{group}[0-9]*' AND {text} NOT GLOB '*{mark}*{gap}*'"

    def each_item(self, items: str, change: Callable[[str], str]) -> str:
        listed = f"""'[' || replace(json_quote({items}), '{BAR}', '","') || ']'"""
        return f"(SELECT group_concat({change('value')}, '{BAR}') FROM json_each({listed}))"

    def first_item(self, items: str) -> str:
        return f"substr({items}, 1, instr({items} || '{BAR}', '{BAR}') - 1)"

    def united(self, sets: str) -> str:
        return f"group_concat(DISTINCT {sets})"

    def risk(self, points: str) -> str:
        tenths = " ".join(f"WHEN {tenth} THEN {2 ** (tenth / 10)!r}" for tenth in range(10))
        odds = f"(1 << min(abs({points}) / 10, 62)) * CASE abs({points}) % 10 {tenths} END"
        return f"abs(({points} > 0) - 1 / (1 + {odds}))"


ENGINES = {"duckdb": Engine(), "sqlite": _SQLite(), "postgresql": _Postgres(), "spark": _Spark()}
