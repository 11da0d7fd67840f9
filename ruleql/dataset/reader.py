"""The features of some rows: their cells as SQL, and those cells cleaned."""

from collections.abc import Iterable, Mapping, Sequence
from math import isnan
from typing import NamedTuple

import numpy as np

from ruleql.cells.answers import NumberAnswers
from ruleql.cells.cleaning import CellProblem, Cleaned, clean
from ruleql.cells.numbers import likely_format, plain_numbers
from ruleql.cells.ticks import column_marks
from ruleql.conditions import Condition, Premise
from ruleql.dataset.tally import Tally, Weighing, tally
from ruleql.diagnostics import DataError, data_error, listing
from ruleql.methods.mass import Mass
from ruleql.model import Feature, Profile
from ruleql.sources.database import Relation
from ruleql.sql import counting, objects
from ruleql.sql import numbers as sql_numbers
from ruleql.text import NUMBER_CELL, fold, shorten, spellings

_FIRST_ROWS = 200


class Reading(NamedTuple):
    """One feature, read and cleaned."""

    cell: str
    """The SQL of the feature's raw cell."""
    raw: list[str]
    """Its distinct raw cells."""
    cleaned: Cleaned
    mass: Mass
    """Of each answer."""
    unasked: Tally | None
    """The cells of those whom its `when` leaves out."""
    number: str | None = None
    """For a number, the SQL that reads it where the database can. Such a raw cell is `NUMBER_CELL`."""


class FeatureReader:
    """Reads a profile's features from one relation."""

    def __init__(
        self,
        profile: Profile,
        relation: Relation,
        weighing: Weighing,
        location: str,
        gathered: Mapping[str, str] | None = None,
    ) -> None:
        """`gathered` names each feature's column, where its cell has been worked out already."""
        self.profile = profile
        self.relation = relation
        self.weighing = weighing
        self.location = location
        self.readings: dict[str, Reading] = {}
        self._gathered = gathered
        self._codes: dict[str, str] = {}
        self._decimal_marks: dict[str, str] = {}
        self.percentages: set[str] = set()
        """The numbers that are written as percentages."""

    def answer_cells(self, features: Sequence[Feature]) -> list[str]:
        """Each feature's cell, whether or not the object was asked."""
        if self._gathered is not None:
            return [self._gathered[feature.name] for feature in features]
        boxes = list(dict.fromkeys(column for f in features if f.options is not None for column in f.columns))
        tallies = tally(self.relation, [f"c{box}" for box in boxes], Weighing(), "what the tick boxes hold")
        seen = {box: [cell or "" for cell in found.cells] for box, found in zip(boxes, tallies, strict=True)}

        def cell(feature: Feature) -> str:
            if feature.options is None:
                return f"c{feature.columns[0]}"
            marks = column_marks(feature, [seen[column] for column in feature.columns], self.location)
            return objects.ticks(self.relation.database.dialect, list(zip(feature.columns, marks, strict=True)))

        return [cell(feature) for feature in features]

    def read(self, names: Iterable[str], key: str | None = None) -> None:
        """Cleans these features from one pass over the rows, which also checks a key."""
        wanted = list(dict.fromkeys(names))
        if earlier := [test.feature for name in wanted for test in self.profile.feature(name).when]:
            self.read(earlier)
        features = [self.profile.feature(name) for name in wanted if name not in self.readings]
        cells = self.answer_cells(features)
        numbers = self._number_sql(features, cells)
        unsure = self._read(features, cells, numbers, key)
        self._read([features[at] for at in unsure], [cells[at] for at in unsure], {}, None)

    def _number_sql(self, features: Sequence[Feature], cells: Sequence[str]) -> dict[str, str]:
        """For each number, SQL that reads the cells that are written as its first ones are."""
        wanted = [(feature, cell) for feature, cell in zip(features, cells, strict=True) if feature.is_number]
        if not wanted:
            return {}
        query = f"SELECT {', '.join(cell for _, cell in wanted)} FROM {self.relation.sql} LIMIT {_FIRST_ROWS}"
        first_rows, numbers = self.relation.rows("how numbers are written", query), {}
        for at, (feature, cell) in enumerate(wanted):
            special = [*feature.missing, *feature.unknown, *(text for text, _ in feature.reads)]
            texts, folded = spellings(list({row[at] or "" for row in first_rows})), set(map(fold, special))
            found = likely_format([text for text in texts if text.casefold() not in folded], feature.decimal)
            self._decimal_marks[feature.name] = found.decimal
            if found.unit == "%":
                self.percentages.add(feature.name)
            dialect = self.relation.database.dialect
            number = sql_numbers.written_as(dialect, cell, found.decimal, found.separators, found.unit)
            numbers[feature.name] = sql_numbers.other_than(number, filter(None, plain_numbers(special, found.decimal)))
        return numbers

    def _read(
        self, features: Sequence[Feature], cells: Sequence[str], numbers: Mapping[str, str], key: str | None
    ) -> list[int]:
        """Gives the places of the numbers that have to be read again without the database's help: a cell in
        another format can change what the usual ones mean, as 1,5 does for 1.234."""
        dialect, cells, numbers, unasked_cells = self.relation.database.dialect, list(cells), dict(numbers), {}
        for at, feature in enumerate(features):
            if number := numbers.get(feature.name):
                cells[at] = sql_numbers.unless_read(dialect, number, cells[at])
            if feature.when:
                asked = self.test(feature.when)
                unasked_cells[feature.name] = objects.unless_asked(asked, cells[at])
                cells[at] = objects.if_asked(dialect, asked, cells[at])
                numbers |= {feature.name: f"CASE WHEN {asked} THEN {number} END"} if number else {}
        purpose = f"frequencies of {self.profile.name}"
        tallies = tally(self.relation, [*cells, *unasked_cells.values()], self.weighing, purpose, key=key)
        if key and tallies[-1].cells:
            raise self._bad_key(key, tallies[-1])
        unasked = dict(zip(unasked_cells, tallies[len(cells) :], strict=False))
        problems, unsure = [], []
        for at, (feature, cell, found) in enumerate(zip(features, cells, tallies, strict=False)):
            raw, number = [text or "" for text in found.cells], numbers.get(feature.name)
            try:
                cleaned = clean(feature, raw, found.mass.people, self.is_grouped)
            except CellProblem as problem:
                if number and problem.depends_on_others:
                    unsure.append(at)
                else:
                    problems.append((cell, raw, problem))
                continue
            if number and cleaned.has_digits:
                unsure.append(at)
            mass = found.mass.by(cleaned.codes, len(cleaned.answers))
            self.readings[feature.name] = Reading(cell, raw, cleaned, mass, unasked.get(feature.name), number)
        if problems:
            raise DataError(*(self.located(*problem).diagnostics[0] for problem in problems[:10]))
        return unsure

    @property
    def is_grouped(self) -> bool:
        """Whether a cell gathers those of several rows."""
        return self._gathered is not None and self.profile.grouped

    def located(self, cell: str, raw: Sequence[str], problem: CellProblem) -> DataError:
        texts = list(dict.fromkeys(raw[at] for at in problem.cells))
        found = self.relation.database.lookup(f"coalesce({cell}, '')", texts, [1] * len(texts))
        return data_error(problem.message, problem.hint, self.relation.first_place(f"{found} = 1"))

    def _bad_key(self, key: str, found: Tally) -> DataError:
        relation = self.relation
        if None in found.cells:
            hint = "fill it in, or remove `key` to number the rows"
            return data_error(
                f"the key of {self.profile.name} is blank here", hint, relation.first_place(f"{key} IS NULL")
            )
        repeated = sorted(found.cells)
        test = f"{key} = {relation.database.dialect.literal(repeated[0])}"
        first, last = relation.rows("the places of a key", f"SELECT min(n), max(n) FROM {relation.sql} WHERE {test}")[0]
        others = f"; so do {listing(repeated[1:], 4)}" if len(repeated) > 1 else ""
        return data_error(
            f"the key {shorten(repeated[0])} repeats that of {relation.place(first)}{others}",
            "add columns to the `key`, or write `group by` in its place if such rows are one object",
            relation.place(last),
        )

    def decimal_mark(self, name: str) -> str:
        """The one that a feature declares, else the one that its first cells have."""
        raw = self.readings[name].raw[:_FIRST_ROWS] if name in self.readings else []
        raw = [cell for cell in raw if "," in cell or "." in cell]
        found = likely_format(spellings(raw), self.profile.feature(name).decimal)
        return self._decimal_marks.get(name, found.decimal)

    def code(self, name: str) -> str:
        """The SQL of a feature's answer number."""
        if name not in self._codes:
            reading = self.readings[name]
            codes = dict(zip(reading.raw, reading.cleaned.codes.tolist(), strict=True)) or {"": 0}
            self._codes[name] = self.relation.database.lookup(
                f"coalesce({reading.cell}, '')", list(codes), list(codes.values())
            )
        return self._codes[name]

    def number(self, name: str) -> str:
        """The SQL of a number's value, which is null where it has none."""
        reading = self.readings[name]
        assert reading.cleaned.numbers is not None
        pairs = zip(reading.raw, reading.cleaned.numbers.tolist(), strict=True)
        known = {text: number for text, number in pairs if not isnan(number) and text != NUMBER_CELL}
        ways = [reading.number] if reading.number else []
        if known:
            ways.append(self.relation.database.lookup(f"coalesce({reading.cell}, '')", list(known), [*known.values()]))
        return f"coalesce({', '.join(ways)})" if len(ways) > 1 else next(iter(ways), "NULL")

    def test(self, premise: Premise) -> str:
        return counting.all_of(map(self._test, premise))

    def _test(self, condition: Condition) -> str:
        name = condition.feature
        answers, code = self.readings[name].cleaned.answers.resolving([condition]), self.code(name)
        if isinstance(answers, NumberAnswers):
            code = sql_numbers.range_code(code, self.number(name), answers.edges)
        return counting.among(code, np.flatnonzero(condition.admits(answers)).tolist())
