"""Loading a profile: from a source's rows to objects with numbered answers."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ruleql import printer
from ruleql.cells.answers import Answers
from ruleql.dataset.reader import FeatureReader
from ruleql.dataset.tally import Weighing, tally
from ruleql.dataset.weights import number_column
from ruleql.diagnostics import DataError, Diagnostic, data_error, listing, nearest
from ruleql.methods.measures import PEOPLE, SQUARES, WEIGHT
from ruleql.methods.sets import Array
from ruleql.model import Condition, Profile
from ruleql.sources.catalogue import fetched
from ruleql.sources.database import Embedded, Relation
from ruleql.sources.opened import Remark
from ruleql.sql import objects
from ruleql.text import shorten


class Joint(NamedTuple):
    """The combinations of answers that occur: one feature's, and those of some context."""

    answers: Array
    context: list[Array]
    masses: Array


class Population:
    def __init__(self, profile: Profile, rows: Relation, location: str, embedded: Embedded, reused: bool) -> None:
        """`reused` says that statements will want the objects themselves, and not only frequencies."""
        self.profile = profile
        self.remarks: list[Remark] = []
        self.source_rows: int | None = None
        self._embedded, self._reused = embedded, reused
        self._value_people: dict[str, Array] = {}
        self._joints: dict[tuple[str, ...], Joint] = {}
        dialect = rows.database.dialect
        scope = self._weighed(self._filtered(FeatureReader(profile, rows, Weighing(), location)))
        key = objects.key(dialect, profile.key) if profile.key else None
        if key and profile.grouped:
            scope, key = self._grouped(scope, key), None
        elif reused and any(feature.options for feature in profile.features.values()):
            scope = self._with_boxes_summed(scope)
        scope.read(profile.features, key)
        self._scope = scope
        self._object = "object" if profile.grouped else key or f"CAST(n AS {dialect.text_type})"

        self.answers = {name: scope.readings[name].cleaned.answers for name in profile.features}
        self._columns = {name: f"a{number}" for number, name in enumerate(profile.features)}
        total = scope.readings[next(iter(profile.features))].masses.sum(axis=0)
        if not total[PEOPLE]:
            raise DataError(
                Diagnostic(
                    f"{profile.name} has no objects: {location} has no rows that count",
                    profile.span,
                    "check the file, and its `header` and `skip`",
                )
            )
        scale = total[WEIGHT] / total[SQUARES]
        self.weighing = scope.weighing._replace(scale=scale)
        factors = np.array([1, scale, scale * scale])
        self.total = total * factors
        self.masses = {name: scope.readings[name].masses * factors for name in profile.features}
        if self.source_rows is None:
            self.source_rows = int(total[PEOPLE])
        self.remarks += self._cleaning_remarks()

    def _count(self, relation: Relation) -> int:
        count = int(relation.rows("rows so far", f"SELECT count(*) FROM {relation.sql}")[0][0])
        self.source_rows = count if self.source_rows is None else self.source_rows
        return count

    def _filtered(self, scope: FeatureReader) -> FeatureReader:
        """Each condition only meets the rows that the earlier ones kept."""
        before = self._count(scope.relation) if self.profile.where else 0
        for condition in self.profile.where:
            scope.read([condition.feature])
            answers = scope.readings[condition.feature].cleaned.answers
            unseen = list(unseen_values(answers, condition))
            kept = scope.relation.derive(f"SELECT * FROM {scope.relation.sql} WHERE {scope.test((condition,))}")
            if not (after := self._count(kept)):
                given = np.flatnonzero(answers.by_value(scope.readings[answers.name].masses[:, PEOPLE]))
                hint = f"{answers.name} holds {listing(answers.values[at] for at in given) or 'no answers'}"
                raise DataError(
                    Diagnostic(f"no row is left after `where {printer.condition(condition)}`", self.profile.span, hint)
                )
            self.remarks += [Remark("where", before - after, printer.condition(condition)), *unseen]
            scope, before = FeatureReader(self.profile, kept, scope.weighing, scope.location), after
        return scope

    def _weighed(self, scope: FeatureReader) -> FeatureReader:
        given = {"people": self.profile.count_by, "weight": self.profile.weight_by}
        numbers = {name: number_column(scope, feature, name == "people") for name, feature in given.items() if feature}
        if not numbers:
            return scope
        before, relation = self._count(scope.relation), scope.relation
        relation = relation.derive(
            f"SELECT *, {', '.join(f'{sql} AS {name}' for name, sql in numbers.items())} FROM {relation.sql}"
        )
        if nobody := before - self._count(positive := relation.where(" AND ".join(f"{name} > 0" for name in numbers))):
            self.remarks.append(Remark("zero_weight", nobody))
        weighing = Weighing("people" in numbers, "weight" in numbers)
        return FeatureReader(self.profile, positive if nobody else relation, weighing, scope.location)

    def _cells(self, scope: FeatureReader) -> tuple[dict[str, str], list[str]]:
        """A column's name for each feature, and the SQL of each one's cell."""
        features = [*self.profile.features.values(), *self.profile.filters.values()]
        return {feature.name: f"g{at}" for at, feature in enumerate(features)}, scope.answer_cells(features)

    def _with_boxes_summed(self, scope: FeatureReader) -> FeatureReader:
        """Summing up hundreds of tick boxes is too slow to do at every pass."""
        names, cells = self._cells(scope)
        columns = ["n", *(f"c{column}" for column in set(self.profile.key)), *self._numbers(scope.weighing)]
        columns += [f"{cell} AS {name}" for cell, name in zip(cells, names.values(), strict=True)]
        kept = scope.relation.derive(
            f"SELECT {', '.join(columns)} FROM {scope.relation.sql}", keep=scope.relation.database is self._embedded
        )
        return FeatureReader(self.profile, kept, scope.weighing, scope.location, names)

    def _grouped(self, scope: FeatureReader, key: str) -> FeatureReader:
        rows, (names, cells) = scope.relation, self._cells(scope)
        gathered = (rows.database.dialect.gathered(f"coalesce({cell}, '')") for cell in cells)
        columns = [f"{cell} AS {name}" for cell, name in zip(gathered, names.values(), strict=True)]
        numbers = self._numbers(scope.weighing)
        columns += [f"min({name}) AS {name}, max({name}) AS most_{name}" for name in numbers]
        sql = f"SELECT min(n) AS n, {key} AS object, {', '.join(columns)} FROM {rows.sql} GROUP BY {key}"
        self.remarks.append(Remark("grouped", self._count(rows)))
        grouped = rows.derive(sql, keep=True)
        faults = {"object IS NULL": "a column of `group by` is blank here"}
        faults |= {
            f"{name} <> most_{name}": "the rows of this object differ in their count or weight" for name in numbers
        }
        for test, message in faults.items():
            if self._count(grouped.where(test)):
                raise data_error(message, "correct it, or leave such rows out with `where`", grouped.first_place(test))
        return FeatureReader(self.profile, grouped, scope.weighing, scope.location, names)

    @staticmethod
    def _numbers(weighing: Weighing) -> list[str]:
        return ["people"] * weighing.counted + ["weight"] * weighing.weighted

    def _cleaning_remarks(self) -> Iterator[Remark]:
        for name, feature in self.profile.features.items():
            cleaned = self._scope.readings[name].cleaned
            if cleaned.merged:
                examples = (" = ".join(map(shorten, spellings[:4])) for spellings in cleaned.merged[:5])
                yield Remark("spellings", len(cleaned.merged), "; ".join(examples), name)
            if cleaned.strays:
                yield Remark(
                    f"sent_to_{feature.otherwise}", sum(cleaned.strays.values()), listing(cleaned.strays, 5), name
                )
            if cleaned.lone_bin:
                yield Remark("lone_bin", detail=cleaned.lone_bin, feature=name)
            if not (feature.is_set or feature.domain) and (separator := _joining(cleaned.answers.values[:1000])):
                yield Remark("looks_like_set", detail=printer.quoted(separator), feature=name)
            for condition in feature.when:
                yield from unseen_values(self._scope.readings[condition.feature].cleaned.answers, condition)

    def value_people(self, name: str) -> Array:
        """How many people have each of a feature's values."""
        if name not in self._value_people:
            self._value_people[name] = self.answers[name].by_value(self.masses[name][:, PEOPLE])
        return self._value_people[name]

    def column(self, name: str) -> str:
        """A feature's column in `coded`."""
        return self._columns[name]

    def coding(self) -> str:
        """The query for `n`, `object`, any `people` and `weight`, and each feature's answer number."""
        columns = [f"{sql} AS {name}" for name, (sql, _) in self._coded_columns.items()]
        return self._scope.relation.database.joining(", ".join(columns), self._scope.relation.sql)

    @cached_property
    def _coded_columns(self) -> dict[str, tuple[str, str]]:
        columns = {"n": ("n", "BIGINT"), "object": (self._object, "VARCHAR")}
        columns |= {name: (name, "DOUBLE") for name in self._numbers(self.weighing)}
        for name, answers in self.answers.items():
            kind = "SMALLINT" if len(answers) < 1 << 15 else "INTEGER"
            columns[self.column(name)] = f"CAST({self._scope.code(name)} AS {kind})", kind
        return columns

    @cached_property
    def coded(self) -> Relation:
        relation = self._scope.relation
        is_near = relation.database is self._embedded or relation.database.keeps_objects
        # Large lookups are joins, which lose the order of the rows.
        order = " ORDER BY n" if self._reused and relation.database is self._embedded else ""
        coded = relation.derive(self.coding() + order, keep=self._reused and is_near)
        if self._reused and not is_near:
            return fetched(coded, self._embedded, {name: kind for name, (_, kind) in self._coded_columns.items()})
        return coded

    def objects(self, numbers: Array) -> Array:
        """The objects with these row numbers. Without a key, they are the numbers."""
        if not self.profile.key:
            return numbers
        known, keys = self._keys
        return keys[np.searchsorted(known, numbers)]

    @cached_property
    def _keys(self) -> list[Array]:
        return self._embedded.arrays(f"SELECT n, object FROM {self.coded.sql} ORDER BY n")

    def joints(self, names: Sequence[str], context: Sequence[str]) -> list[Joint]:
        """Each feature's answers against those of the context."""
        if wanted := [name for name in names if (name, *context) not in self._joints]:
            columns, beside = (list(map(self.column, some)) for some in (wanted, context))
            purpose = f"answers of {self.profile.name} against {listing(context)}"
            for name, found in zip(wanted, tally(self.coded, columns, self.weighing, purpose, beside), strict=True):
                if None in found.cells:
                    raise data_error("the source changed while it was being read", "run again", self._scope.location)
                arrays = [np.array(cells, np.int64) for cells in (found.cells, *found.context)]
                self._joints[name, *context] = Joint(arrays[0], arrays[1:], found.masses)
        return [self._joints[name, *context] for name in names]


def _joining(values: Sequence[str]) -> str | None:
    """The separator of values that seem to join several others."""
    for separator in ";,":
        joined, alone = [value.split(separator) for value in values if separator in value], set(values)
        if sum(any(part.strip() in alone for part in parts) for parts in joined) * 2 > len(joined) > 2:
            return separator
    return None


def unseen_values(answers: Answers, condition: Condition) -> Iterator[Remark]:
    """A value that nobody gave is allowed in a condition, but is more often a slip of the pen."""
    if condition.operator[0] not in "<>":
        for value in condition.values:
            if answers.place(value) is None:
                close = nearest(value, answers.values)
                yield Remark("unseen_value", detail=value + (f" (≈ {close})" if close else ""), feature=answers.name)
