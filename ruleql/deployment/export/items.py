"""What one folded item of a feature means, in SQL. `cells/cleaning.py` is the original.

From `marked` on, an item is a value or one of `STATES`.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

from ruleql.cells.cleaning import state_markers
from ruleql.cells.splitting import NOTHING_CHOSEN
from ruleql.conditions import Bound, Condition
from ruleql.deployment.export.engines import Engine, other_mark
from ruleql.model import Feature
from ruleql.sql.predicates import double
from ruleql.states import EMPTY, MISSING, UNKNOWN
from ruleql.text import DATE, NUMBER, fold, number_text

STATES = {MISSING: "", UNKNOWN: "*", EMPTY: NOTHING_CHOSEN}
_CURRENCIES = "$€£¥₫đ"


def case(branches: Iterable[tuple[str, str]], otherwise: str | None = None, subject: str = "") -> str:
    """A CASE of (test, result) pairs, or only its last result if there are none."""
    parts = [f"WHEN {test} THEN {result}" for test, result in branches]
    if not parts:
        return otherwise or "NULL"
    return " ".join(filter(None, ["CASE", subject, *parts, otherwise and f"ELSE {otherwise}", "END"]))


def among(engine: Engine, text: str, texts: Iterable[str]) -> str:
    """Whether the SQL `text` is one of these texts."""
    listed = list(dict.fromkeys(texts))
    if len(listed) > 1:
        return f"{text} IN ({engine.literals(listed)})"
    return f"{text} = {engine.literal(listed[0])}" if listed else "FALSE"


class Items:
    def __init__(self, engine: Engine, feature: Feature, tests: Sequence[Condition], decimal_mark: str) -> None:
        """`tests` are all the conditions on the feature that the query has."""
        self.engine, self.feature, self.tests = engine, feature, tests
        self.mark = "," if (feature.decimal or decimal_mark) == "," else "."
        self.markers = state_markers(feature)
        self._states = [STATES[MISSING], STATES[UNKNOWN]] + [STATES[EMPTY]] * feature.is_set

    @cached_property
    def is_number(self) -> bool:
        """Whether the clean cell is a number. So is that of a category whose values are compared as numbers."""
        feature = self.feature
        is_bounded = any(isinstance(test, Bound) and not DATE.fullmatch(test.limit) for test in self.tests)
        return feature.is_number or (feature.is_open and not feature.is_set and (feature.ordered or is_bounded))

    @property
    def is_amount(self) -> bool:
        """Whether an item may have a unit, or be a word that stands for a number."""
        return self.feature.is_number or self.feature.bounds is not None

    @cached_property
    def reads_numbers(self) -> bool:
        """Whether it matters how numbers are written."""
        feature = self.feature
        if self.is_amount or self.is_number:
            return True
        may_rewrite = feature.domain or feature.ordered or feature.decimal == ","
        return bool(may_rewrite) and any(map(NUMBER.fullmatch, self._value_keys))

    def key(self, text: str) -> str:
        return fold(text, exact=self.feature.exact)

    def value_key(self, value: str) -> str:
        """A condition's value as the clean cell has it."""
        if self.feature.domain:
            return value
        pointed = self.key(value.replace(",", "."))
        is_rewritten = self.is_number or self.feature.ordered or self.feature.decimal == ","
        return pointed if is_rewritten and NUMBER.fullmatch(pointed) else self.key(value)

    @cached_property
    def _value_keys(self) -> list[str]:
        if self.is_amount or self.is_number:
            return [self.key(word) for word, _ in self.feature.reads]
        if self.feature.domain:
            return [self.key(text) for value in self.feature.domain for text in value.spellings]
        return list(dict.fromkeys(self.value_key(value) for test in self.tests for value in test.values))

    @property
    def named(self) -> list[str]:
        """The texts that an item is compared with."""
        return [*self.markers, *self._value_keys]

    def state_or_key(self, text: str) -> str:
        """What `marked` makes of a text that is known beforehand."""
        key = self.key(text)
        return STATES[self.markers[key]] if key in self.markers else key

    def marked(self, item: str) -> str:
        """The item, with each marker as the one mark of its state. An amount loses its unit of money, and its words
        become their numbers."""
        engine, branches = self.engine, []
        for state, mark in STATES.items():
            if texts := [text for text, meant in self.markers.items() if meant == state and text != mark]:
                branches.append((among(engine, item, texts), engine.literal(mark)))
        if not self.is_amount:
            return case(branches, item)
        for word, number in self.feature.reads:
            written = number_text(number).replace(".", self.mark)
            branches.append((among(engine, item, [self.key(word)]), engine.literal(written)))
        bare = engine.replaced(engine.without(item, _CURRENCIES), self.key("VND"), "")
        return case(branches, f"trim({engine.replaced(bare, ' %', '%')})")

    def digits(self, item: str) -> str:
        """A number with a decimal point, and with nothing between its thousands."""
        engine, mark, other = self.engine, self.mark, other_mark(self.mark)

        def pointed(text: str, mark: str) -> str:
            return engine.replaced(text, ",", ".") if mark == "," else text

        def ungrouped(mark: str) -> str:
            return pointed(engine.without(item, f"{other_mark(mark)}' "), mark)

        branches = [(engine.has_thousands(item, mark), ungrouped(mark))]
        if not self.feature.decimal:
            is_unusual = f"({item} LIKE '%{other}%' OR {item} LIKE '%{mark}%{mark}%')"
            branches.append((f"{is_unusual} AND {engine.has_thousands(item, other)}", ungrouped(other)))
        if not self.is_amount and (words := [key for key in self._value_keys if not key.isdigit()]):
            branches.insert(0, (among(engine, item, words), item))
        plain = case(branches, pointed(item, self.feature.decimal or ","))
        # An exponent gives the very double that 0.855 does, where dividing 85.5 might not.
        return engine.replaced(plain, "%", "e-2") if self.is_amount else plain

    def meaning(self, item: str) -> str:
        """The bin or the declared value that the item stands for."""
        engine, feature = self.engine, self.feature
        states = (among(engine, item, self._states), item)
        if feature.bounds is not None:
            return case([states, *self._bins(item)], "''")
        if not feature.domain:
            by_number = self._by_number(item, {key: key for key in self._value_keys}, item)
            return item if self.is_number else by_number
        names = {self.key(text): value.name for value in feature.domain for text in value.spellings}
        spelt = (
            (among(engine, item, map(self.key, value.spellings)), engine.literal(value.name))
            for value in feature.domain
        )
        others = [value.name for value in feature.domain if fold(value.name) == "other"]
        stray = engine.literal(others[0] if feature.otherwise == "other" else "")
        return case([states, *spelt], self._by_number(item, names, stray))

    def _by_number(self, item: str, names: dict[str, str], otherwise: str) -> str:
        """On a scale, 2.50 is 2.5."""
        steps = [key for key in names if NUMBER.fullmatch(key)] if self.feature.ordered else []
        branches = ((as_double(key), self.engine.literal(names[key])) for key in steps)
        return case(branches, otherwise, self.engine.finite_number(item))

    def _bins(self, item: str) -> list[tuple[str, str]]:
        engine, ends = self.engine, self.feature.bounds or ()
        number = f"CAST({item} AS {engine.double_type})"
        tests = [f"{number} {'<=' if end.inclusive else '<'} {as_double(end.number)}" for end in ends]
        names = [engine.literal(value.name) for value in self.feature.domain or ()]
        return [(f"{engine.finite_number(item)} IS NULL", "''"), *zip([*tests, "TRUE"], names, strict=False)]


def as_double(number: str | float) -> str:
    return double(number_text(float(number)))
