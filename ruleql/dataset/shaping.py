"""From a source's rows to a profile's objects: `where`, counts and weights, `group by`."""

import numpy as np

from ruleql import conditions
from ruleql.dataset.reader import FeatureReader
from ruleql.dataset.remarks import unseen_values
from ruleql.dataset.tally import Weighing
from ruleql.dataset.weights import number_column
from ruleql.diagnostics import DataError, Diagnostic, data_error, listing
from ruleql.model import Profile
from ruleql.origins import ROW_COLUMN, SOURCE_COLUMN
from ruleql.sources.database import Embedded, Relation
from ruleql.sources.opened import Remark
from ruleql.sql import objects


class Shaping:
    """Works through the steps, and ends with a reader of the objects' features."""

    def __init__(self, profile: Profile, rows: Relation, location: str, is_reused: bool) -> None:
        self.profile = profile
        self.remarks: list[Remark] = []
        self.source_rows: int | None = None
        """The rows before any step, if some step had to count them."""
        self.reader = FeatureReader(profile, rows, Weighing(), location)
        self.key = objects.key(rows.database.dialect, profile.key) if profile.key else None
        """The SQL of the key, while it has still to be checked."""
        self.name = self.key or f"CAST(n AS {rows.database.dialect.text_type})"
        """The SQL of an object's name."""
        if profile.is_stacked:
            self.name = objects.within_source(rows.database.dialect, SOURCE_COLUMN, self.key or f"c{ROW_COLUMN}")
            self.key = self.key and self.name
        self._filter()
        self._weigh()
        if self.key and profile.grouped:
            self._group(self.key)
            self.key, self.name = None, "object"
        elif is_reused and any(feature.options for feature in profile.features.values()):
            self._sum_up_boxes()

    def _go_on(self, relation: Relation, weighing: Weighing | None = None, cells: dict[str, str] | None = None) -> None:
        earlier = self.reader
        self.reader = FeatureReader(self.profile, relation, weighing or earlier.weighing, earlier.location, cells)

    def _count(self, relation: Relation) -> int:
        count = int(relation.rows("rows so far", f"SELECT count(*) FROM {relation.sql}")[0][0])
        self.source_rows = count if self.source_rows is None else self.source_rows
        return count

    def _filter(self) -> None:
        """Each condition only meets the rows that the earlier ones kept."""
        before = self._count(self.reader.relation) if self.profile.where else 0
        for condition in self.profile.where:
            reader = self.reader
            reader.read([condition.feature])
            reading = reader.readings[condition.feature]
            answers = reading.cleaned.answers
            written = conditions.text(condition._replace(feature=answers.feature.label))
            kept = reader.relation.derive(f"SELECT * FROM {reader.relation.sql} WHERE {reader.test((condition,))}")
            if not (after := self._count(kept)):
                given = (answers.values[at] for at in np.flatnonzero(answers.by_value(reading.mass.people)))
                hint = f"{answers.feature.label} holds {listing(given) or 'no answers'}"
                hint = "check the limit; a percentage is written 80%" if answers.feature.is_number else hint
                raise DataError(Diagnostic(f"no row is left after `where {written}`", self.profile.span, hint))
            self.remarks += [Remark("where", before - after, written), *unseen_values(answers, condition)]
            self._go_on(kept)
            before = after

    def _weigh(self) -> None:
        given = {"people": self.profile.count_by, "weight": self.profile.weight_by}
        numbers = {name: number_column(self.reader, f, name == "people") for name, f in given.items() if f}
        if not numbers:
            return
        rows = self.reader.relation
        before = self._count(rows)
        columns = ", ".join(f"{sql} AS {name}" for name, sql in numbers.items())
        weighed = rows.derive(f"SELECT *, {columns} FROM {rows.sql}")
        positive = weighed.where(" AND ".join(f"{name} > 0" for name in numbers))
        if nobody := before - self._count(positive):
            self.remarks.append(Remark("zero_weight", nobody))
        self._go_on(positive if nobody else weighed, Weighing("people" in numbers, "weight" in numbers))

    def _cells(self) -> tuple[dict[str, str], list[str]]:
        """A column's name for each feature, and the SQL of each one's cell."""
        features = [*self.profile.features.values(), *self.profile.filters.values()]
        return {feature.name: f"g{at}" for at, feature in enumerate(features)}, self.reader.answer_cells(features)

    def _sum_up_boxes(self) -> None:
        """Summing up hundreds of tick boxes is too slow to do at every pass."""
        rows, (names, cells) = self.reader.relation, self._cells()
        naming = {*self.profile.key, self.profile.cluster_by} - {None}
        naming |= {SOURCE_COLUMN, *(self.profile.key or [ROW_COLUMN])} if self.profile.is_stacked else set()
        columns = ["n", *(f"c{column}" for column in naming), *self.reader.weighing.columns]
        columns += [f"{cell} AS {name}" for cell, name in zip(cells, names.values(), strict=True)]
        query = f"SELECT {', '.join(columns)} FROM {rows.sql}"
        self._go_on(rows.derive(query, keep=isinstance(rows.database, Embedded)), cells=names)

    def _group(self, key: str) -> None:
        rows, (names, cells) = self.reader.relation, self._cells()
        dialect = rows.database.dialect
        gathered = (dialect.gathered(f"coalesce({cell}, '')") for cell in cells)
        columns = [f"{cell} AS {name}" for cell, name in zip(gathered, names.values(), strict=True)]
        agreeing = {name: (name, "their count or weight") for name in self.reader.weighing.columns}
        if (person := self.profile.cluster_by) is not None:
            agreeing[f"c{person}"] = objects.key(dialect, [person]), "the column of `cluster by`"
        columns += [f"min({sql}) AS {name}, max({sql}) AS most_{name}" for name, (sql, _) in agreeing.items()]
        query = f"SELECT min(n) AS n, {key} AS object, {', '.join(columns)} FROM {rows.sql} GROUP BY {key}"
        self.remarks.append(Remark("grouped", self._count(rows)))
        grouped = rows.derive(query, keep=True)
        faults = {"object IS NULL": "a column of `group by` is blank here"}
        for name, (_, what) in agreeing.items():
            faults[f"{name} <> most_{name}"] = f"the rows of this object differ in {what}"
        for test, message in faults.items():
            if self._count(grouped.where(test)):
                raise data_error(message, "correct it, or leave such rows out with `where`", grouped.first_place(test))
        self._go_on(grouped, cells=names)
