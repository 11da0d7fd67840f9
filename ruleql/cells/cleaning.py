"""From a feature's distinct raw cells to its domain and its answers."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import count
from typing import NamedTuple

import numpy as np

from ruleql import limits, printer
from ruleql.cells.answers import Answers, NumberAnswers, single_values
from ruleql.cells.numbers import AmbiguousNumber, plain_numbers, same_number, without_unit
from ruleql.cells.splitting import NOTHING_CHOSEN, split_cells
from ruleql.cells.ticks import tick_items
from ruleql.diagnostics import listing, nearest
from ruleql.methods.sets import Array, Sets
from ruleql.model import Feature
from ruleql.states import EMPTY, FIRST, MISSING, NOT_ASKED, UNKNOWN
from ruleql.text import (
    ERROR_CELL,
    LIST_START,
    NOT_ASKED_CELL,
    NUMBER,
    NUMBER_CELL,
    fold,
    number_text,
    shorten,
    spellings,
)

_CELLS_AT_ONCE = 500


class CellProblem(Exception):
    """Cells that the spec does not account for. The caller knows where they are."""

    def __init__(self, cells: Sequence[int], message: str, hint: str) -> None:
        self.cells, self.message, self.hint = cells, message, hint

    @property
    def depends_on_others(self) -> bool:
        """Whether the column's other cells might settle it."""
        return self.hint == AmbiguousNumber.HINT


class Cleaned(NamedTuple):
    """A feature's answers, and what the receipt should say of how they were read."""

    answers: Answers
    codes: Array
    """Each raw cell's answer."""
    merged: list[list[str]]
    """Spellings that were taken for one value, the one kept first."""
    strays: dict[str, float]
    """What `otherwise` caught, with how many people gave each."""
    lone_bin: str | None
    """The range of the numbers, if they all fall into one bin."""
    numbers: Array | None = None
    """For a number, that of each raw cell; NaN where it has none."""
    has_digits: bool = False
    """Whether any of those was written as a number, and not as a word that the feature reads."""


def clean(feature: Feature, cells: Sequence[str], people: Array, grouped: bool = False) -> Cleaned:
    """`cells` are distinct, and `people` has how many gave each. With `grouped`, a cell joins several rows' cells."""
    longest = max(cells, key=len, default="")
    if len(longest) > limits.CELL_CHARACTERS and not grouped:
        message = f"a cell of {feature.name} is longer than {limits.CELL_CHARACTERS:,} characters"
        raise CellProblem([cells.index(longest)], message, "leave the column out, or shorten the cell")
    items, held = _items(feature, cells, grouped)
    counts = people if held is None else np.bincount(held.items, np.repeat(people, held.sizes), len(items))
    reader = _ItemReader(feature, items, counts.tolist(), held)
    meanings = reader.meanings()
    if held is None:
        sets, codes = single_values(len(reader.values)), meanings
    else:
        values = reader.values or list(map(number_text, reader.numbers))
        sets, codes = _combine(feature, values, Sets(held.sizes, meanings[held.items]))
    if feature.when and NOT_ASKED_CELL in cells:
        codes[cells.index(NOT_ASKED_CELL)] = NOT_ASKED
    if feature.is_number:
        numbers = np.concatenate([np.full(FIRST, np.nan), reader.numbers])[codes]
        return Cleaned(NumberAnswers(feature), np.minimum(codes, FIRST), [], {}, None, numbers, reader.has_digits)
    return Cleaned(Answers(feature, reader.values, sets), codes, reader.merged, reader.strays, reader.lone_bin)


def state_markers(feature: Feature) -> dict[str, int]:
    """The folded items that are no values, each with the state that it stands for."""
    markers = {"": MISSING, "*": UNKNOWN} | ({NOTHING_CHOSEN: EMPTY} if feature.separator and feature.is_set else {})
    for texts, state in ((feature.missing, MISSING), (feature.unknown, UNKNOWN), (feature.empty, EMPTY)):
        markers |= {fold(text, exact=feature.exact): state for text in texts}
    return markers


def _items(feature: Feature, cells: Sequence[str], grouped: bool) -> tuple[list[str], Sets | None]:
    """The distinct items, and those of each cell; None where each cell is just one item."""
    if feature.options is not None:
        return tick_items(feature, cells)
    if feature.when:
        cells = ["" if cell == NOT_ASKED_CELL else cell for cell in cells]
    if not (feature.separator or grouped or LIST_START in "".join(cells)):
        return list(cells), None
    numbers: dict[str, int] = defaultdict(count().__next__)
    parts = []
    # A few cells at a time, so that their items stay in the processor's cache.
    for start in range(0, len(cells), _CELLS_AT_ONCE):
        sizes, flat = split_cells(feature, cells[start : start + _CELLS_AT_ONCE], grouped)
        parts.append(Sets(np.array(sizes, np.int64), np.fromiter(map(numbers.__getitem__, flat), np.int64, len(flat))))
    return list(numbers), Sets.concatenate(parts)


def _combine(feature: Feature, values: Sequence[str], meanings: Sets) -> tuple[Sets, Array]:
    """A value outweighs a missing or empty marker beside it. An unknown item makes a set unknown."""
    owners, is_value = meanings.owners(), meanings.items >= FIRST
    kept = slice(None) if is_value.all() else is_value
    chosen = Sets.from_pairs(owners[kept], meanings.items[kept] - FIRST, len(meanings))
    codes = np.full(len(meanings), MISSING)
    codes[owners[meanings.items == EMPTY]] = EMPTY
    codes[owners[meanings.items == UNKNOWN]] = UNKNOWN
    if not feature.is_set:
        if len(several := np.flatnonzero(chosen.sizes > 1)):
            given = listing([values[value] for value in chosen[several[0]]], 4)
            raise CellProblem(
                several[:1].tolist(),
                f"{feature.name} takes one value an object, and here it has {given}",
                "declare it as a `set`, in a profile"
                if not feature.is_number
                else "correct it, or combine them in `sql`",
            )
        codes[chosen.sizes > 0] = FIRST + chosen.items
        return single_values(len(values)), codes
    answered = (chosen.sizes > 0) & (codes != UNKNOWN)
    chosen = chosen.select(answered)
    kinds, first = chosen.distinct()
    codes[answered] = FIRST + kinds
    distinct = chosen.take(first)
    return Sets(np.concatenate([np.zeros(FIRST, np.int64), distinct.sizes]), distinct.items), codes


def _numbers_then_texts(keys: Sequence[str]) -> list[int]:
    """The places of some keys, in the order of an undeclared domain."""
    is_number = np.array([NUMBER.fullmatch(key) is not None for key in keys], bool)
    numbers = sorted(np.flatnonzero(is_number).tolist(), key=lambda at: (float(keys[at]), keys[at]))
    return numbers + sorted(np.flatnonzero(~is_number).tolist(), key=keys.__getitem__)


class _ItemReader:
    """Gives each item its meaning: a state, or FIRST plus its place in the domain."""

    def __init__(self, feature: Feature, items: Sequence[str], counts: list[float], held: Sets | None) -> None:
        self.feature = feature
        self.texts = spellings(items)
        self.counts = counts
        self.errors = [items.index(ERROR_CELL)] if ERROR_CELL in items else []
        self.held = held
        self.values = [value.name for value in feature.domain or ()]
        self.merged: list[list[str]] = []
        self.strays: dict[str, float] = {}
        self.lone_bin: str | None = None
        self.numbers = np.zeros(0)
        """A number's distinct values."""
        self.has_digits = False

    def meanings(self) -> Array:
        feature = self.feature
        markers = state_markers(feature)
        keys = self._keys(self.texts)
        meanings = np.array([markers.get(key, -1) for key in keys], np.int64)
        meanings[self.errors] = MISSING
        plain = np.flatnonzero(meanings < 0).tolist()
        if feature.is_number:
            self.numbers, places = np.unique(self._amounts(plain, keys)[0], return_inverse=True)
            meanings[plain] = FIRST + places
        elif feature.bounds is not None:
            meanings[plain] = self._binned(plain, keys)
        elif feature.domain:
            meanings[plain] = self._declared(plain, keys)
        else:
            if feature.ordered or feature.decimal == ",":
                numbers = self._numbers(plain, [self.texts[item] for item in plain], feature.ordered)
                for item, number in zip(plain, numbers, strict=True):
                    if number:
                        self.texts[item] = number
                        keys[item] = same_number(number) if feature.ordered else number
            meanings[plain] = self._open(plain, keys)
        return meanings

    def _keys(self, texts: Sequence[str]) -> list[str]:
        return list(texts) if self.feature.exact else list(map(str.casefold, texts))

    def _spellings(self, items: Sequence[int], keys: Sequence[str]) -> dict[str, str]:
        """Each key's commonest spelling, noting those that have several."""
        spelt = {keys[item]: self.texts[item] for item in items}
        if len(spelt) < len(items):
            variants: dict[str, dict[str, float]] = {keys[i]: {} for i in items if spelt[keys[i]] != self.texts[i]}
            for item in items:
                if (seen := variants.get(keys[item])) is not None:
                    seen[self.texts[item]] = seen.get(self.texts[item], 0) + self.counts[item]
            for key in sorted(variants):
                self.merged.append([text for _, text in sorted((-n, text) for text, n in variants[key].items())])
                spelt[key] = self.merged[-1][0]
        return spelt

    def _open(self, items: Sequence[int], keys: Sequence[str]) -> Array:
        spelt = self._spellings(items, keys)
        distinct = list(spelt)
        order = _numbers_then_texts(distinct) if self.feature.options is None else list(range(len(distinct)))
        self.values = np.array(list(spelt.values()), object)[order].tolist()
        meanings = np.empty(len(order), np.int64)
        meanings[order] = FIRST + np.arange(len(order))
        # A column of ids has as many keys as items, and looking each one up would be most of its time.
        if len(distinct) == len(items):
            return meanings
        place = dict(zip(distinct, count()))
        return meanings[[place[keys[item]] for item in items]]

    def _declared(self, items: Sequence[int], keys: Sequence[str]) -> list[int]:
        feature = self.feature
        assert feature.domain
        meaning = {key: FIRST + at for at, value in enumerate(feature.domain) for key in self._keys(value.spellings)}
        if unmatched := [item for item in items if keys[item] not in meaning]:
            with suppress(AmbiguousNumber):
                numbers = plain_numbers([keys[item] for item in unmatched], feature.decimal)
                same = same_number if feature.ordered else str
                by_number = {same(key): place for key, place in meaning.items()}
                pairs = ((keys[item], same(number)) for item, number in zip(unmatched, numbers, strict=True) if number)
                meaning |= {key: by_number[number] for key, number in pairs if number in by_number}
        self._spellings([item for item in items if keys[item] in meaning], keys)
        strays = self._by_count([item for item in items if keys[item] not in meaning and self.counts[item]], keys)
        if strays and not feature.otherwise:
            close = nearest(self.texts[strays[0][0]], (text for value in feature.domain for text in value.spellings))
            advice = "add it to the domain, or add `otherwise other` or `otherwise missing`"
            raise self._problem(
                strays,
                "is not in its domain",
                f"did you mean {printer.word(close)}? If not, {advice}" if close else advice,
            )
        self.strays = {self.texts[same[0]]: sum(self.counts[item] for item in same) for same in strays}
        fallback = FIRST + list(map(fold, self.values)).index("other") if feature.otherwise == "other" else MISSING
        return [meaning.get(keys[item], fallback) for item in items]

    def _amounts(self, items: Sequence[int], keys: Sequence[str]) -> tuple[Array, str]:
        """The items as numbers, and the unit that they were written in. A percentage becomes a share."""
        words = {fold(text, exact=self.feature.exact): number for text, number in self.feature.reads}
        words[NUMBER_CELL] = 0
        numbers = np.array([words.get(keys[item], np.nan) for item in items], float)
        written = np.array(items, np.int64)[np.isnan(numbers)].tolist()
        texts, unit = without_unit([self.texts[item] for item in written])
        plain = self._numbers(written, texts, True)
        amounts = [Decimal(text or 0) / 100 for text in plain] if unit == "%" else plain
        numbers[np.isnan(numbers)] = np.array(amounts, float)
        if len(endless := np.flatnonzero(np.isinf(numbers))):
            raise self._problem([[items[endless[0]]]], "is too large a number", "correct it, or list it as `missing`")
        self.has_digits = bool(written)
        return numbers + 0.0, unit

    def _binned(self, items: Sequence[int], keys: Sequence[str]) -> Array:
        assert self.feature.bounds is not None
        numbers, unit = self._amounts(items, keys)
        if (unit == "%") > self.feature.in_percent:
            raise self._problem(
                [items[:1]], "is a percentage, and its bins are not", "write their ends with %, as in 80%"
            )
        places = np.zeros(len(numbers), np.int64)
        for end, inclusive in self.feature.bounds:
            places += numbers > end if inclusive else numbers >= end
        if len(numbers) > 1 and places.min() == places.max():
            self.lone_bin = f"{numbers.min():g} … {numbers.max():g}"
        if beyond := [items[at] for at in np.flatnonzero(places == len(self.values)).tolist()]:
            raise self._problem(
                self._by_count(beyond, self.texts),
                "is beyond its last bin",
                "end the bins with one that has no upper end",
            )
        return FIRST + places

    def _numbers(self, items: Sequence[int], texts: Sequence[str], required: bool) -> list[str | None]:
        """The items' texts as plain numbers."""
        try:
            numbers = plain_numbers(texts, self.feature.decimal)
        except AmbiguousNumber as error:
            raise self._problem([[items[error.position]]], "can be read in two ways", error.HINT) from None
        if required and None in numbers:
            words = self._by_count(
                [item for item, number in zip(items, numbers, strict=True) if not number], self.texts
            )
            word = printer.word(shorten(self.texts[words[0][0]]))
            hint = f"correct it or, if it means no answer, add `missing {{{word}}}`"
            if self.feature.is_number or self.feature.bounds is not None:
                hint += f"; if it stands for a number, add `reads {{{word} = …}}`"
            else:
                hint += "; list words in order with `in {…}`, and declare amounts with a unit as a `number`"
            raise self._problem(words, "is not a number", hint)
        return numbers

    def _by_count(self, items: Sequence[int], keys: Sequence[str]) -> list[list[int]]:
        """The items with one key together, the commonest first."""
        same: dict[str, list[int]] = {}
        for item in sorted(items, key=lambda item: (-self.counts[item], self.texts[item])):
            same.setdefault(keys[item], []).append(item)
        return sorted(same.values(), key=lambda group: -sum(self.counts[item] for item in group))

    def _problem(self, groups: Sequence[Sequence[int]], complaint: str, hint: str) -> CellProblem:
        def shown(group: Sequence[int]) -> str:
            return f"{printer.quoted(shorten(self.texts[group[0]]))} ({sum(self.counts[item] for item in group):,.0f}×)"

        cells = groups[0] if self.held is None else self.held.owners()[np.isin(self.held.items, groups[0])].tolist()
        others = f"; the same goes for {listing(map(shown, groups[1:]), 4)}" if len(groups) > 1 else ""
        return CellProblem(cells, f"{self.feature.label}: {shown(groups[0])} {complaint}{others}", hint)
