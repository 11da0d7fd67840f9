"""The features of some rows: their cells as SQL, and those cells cleaned."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ruleql.cells.cleaning import CellProblem, Cleaned, clean
from ruleql.cells.ticks import column_marks
from ruleql.conditions import Premise
from ruleql.dataset.tally import Tally, Weighing, tally
from ruleql.diagnostics import DataError, data_error, listing
from ruleql.methods.mass import Mass
from ruleql.model import Feature, Profile
from ruleql.sources.database import Relation
from ruleql.sql import counting, objects
from ruleql.text import shorten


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
        cells, unasked_cells = self.answer_cells(features), {}
        for at, feature in enumerate(features):
            if feature.when:
                asked = self.test(feature.when)
                unasked_cells[feature.name] = objects.unless_asked(asked, cells[at])
                cells[at] = objects.if_asked(self.relation.database.dialect, asked, cells[at])
        purpose = f"frequencies of {self.profile.name}"
        tallies = tally(self.relation, [*cells, *unasked_cells.values()], self.weighing, purpose, key=key)
        if key and tallies[-1].cells:
            raise self._bad_key(key, tallies[-1])
        unasked = dict(zip(unasked_cells, tallies[len(cells) :], strict=False))
        problems = []
        for feature, cell, found in zip(features, cells, tallies, strict=False):
            raw = [text or "" for text in found.cells]
            try:
                cleaned = clean(feature, raw, found.mass.people, self.is_grouped)
            except CellProblem as problem:
                problems.append((cell, raw, problem))
            else:
                mass = found.mass.by(cleaned.codes, len(cleaned.answers))
                self.readings[feature.name] = Reading(cell, raw, cleaned, mass, unasked.get(feature.name))
        if problems:
            raise DataError(*(self.located(*problem).diagnostics[0] for problem in problems[:10]))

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

    def code(self, name: str) -> str:
        """The SQL of a feature's answer number."""
        if name not in self._codes:
            reading = self.readings[name]
            codes = dict(zip(reading.raw, reading.cleaned.codes.tolist(), strict=True)) or {"": 0}
            self._codes[name] = self.relation.database.lookup(
                f"coalesce({reading.cell}, '')", list(codes), list(codes.values())
            )
        return self._codes[name]

    def test(self, premise: Premise) -> str:
        accepted = (test.admits(self.readings[test.feature].cleaned.answers) for test in premise)
        return counting.all_of(
            counting.among(self.code(test.feature), np.flatnonzero(answers).tolist())
            for test, answers in zip(premise, accepted, strict=True)
        )
