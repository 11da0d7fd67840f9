"""A loaded profile: its objects, with a number for each answer."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ruleql.cells.answers import Answers, NumberAnswers
from ruleql.conditions import Among, Condition
from ruleql.dataset.remarks import cleaning_remarks
from ruleql.dataset.shaping import Shaping
from ruleql.diagnostics import DataError, Diagnostic
from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array
from ruleql.model import Profile
from ruleql.sources.database import Embedded, Relation, fetched
from ruleql.sql import counting, numbers, objects


class Population:
    """All the objects of a profile. `coded` has them in SQL, and a `Sample` counts any part of them."""

    def __init__(self, profile: Profile, rows: Relation, location: str, embedded: Embedded, is_reused: bool) -> None:
        """`is_reused` says that statements will want the objects themselves, and not only frequencies."""
        self.profile, self.location = profile, location
        self.embedded, self.is_reused = embedded, is_reused
        shaping = Shaping(profile, rows, location, is_reused)
        self._reader, self._name = shaping.reader, shaping.name
        self._reader.read(profile.features, shaping.key)
        readings = {name: self._reader.readings[name] for name in profile.features}
        self.answers = {name: reading.cleaned.answers for name, reading in readings.items()}
        self._columns = {name: f"a{number}" for number, name in enumerate(profile.features)}

        unscaled = next(iter(readings.values())).mass.sum() if readings else self._counted()
        if not unscaled.people:
            message = f"{profile.name} has no objects: {location} has no rows that count"
            raise DataError(Diagnostic(message, profile.span, "check the file, and its `header` and `skip`"))
        self.weighing = self._reader.weighing._replace(scale=float(unscaled.weight / unscaled.squares))
        self.total = self.weighing.mass(unscaled.parts)[0]
        self.masses = {name: self.weighing.mass(reading.mass.parts) for name, reading in readings.items()}
        """Of each answer of each feature."""
        self.source_rows = int(self.total.people) if shaping.source_rows is None else shaping.source_rows
        self.remarks = shaping.remarks
        for feature in profile.features.values():
            self.remarks += cleaning_remarks(self._reader, feature)
        self._value_people: dict[str, Array] = {}

    def _counted(self) -> Mass:
        relation, weighing = self._reader.relation, self._reader.weighing
        sums = relation.rows("the objects in all", f"SELECT {counting.sums(weighing.parts)} FROM {relation.sql}")[0]
        return weighing.mass([part or 0 for part in sums])[0]

    @property
    def is_on_cluster(self) -> bool:
        return self._reader.relation.database.keeps_objects

    def decimal_mark(self, name: str) -> str:
        return self._reader.decimal_mark(name)

    def value_people(self, name: str) -> Array:
        """How many people have each of a feature's values."""
        if name not in self._value_people:
            self._value_people[name] = self.answers[name].by_value(self.masses[name].people)
        return self._value_people[name]

    def fewest_givers(self, condition: Condition) -> float:
        """How many people gave the rarest value that a condition's text quotes."""
        answers, people = self.answers[condition.feature], self.value_people(condition.feature)
        if answers.feature.is_number:
            return min((self._number_givers(condition, value) for value in condition.values), default=np.inf)
        # A bound may be any number, but a value that is not in the domain was given by nobody.
        unplaced = 0 if isinstance(condition, Among) else np.inf
        places = map(answers.place, condition.values)
        return min((unplaced if place is None else people[place] for place in places), default=np.inf)

    def _number_givers(self, condition: Condition, value: str) -> float:
        """A round bound quotes nobody. Between close answers there is no round one, and a cut may be an answer."""
        exactly = Among(condition.feature, (value,))
        if isinstance(condition, Among):
            return self.people_with(exactly)
        is_round = float(f"{float(value):.3g}") == float(value)
        return np.inf if is_round else self.people_with(exactly) or np.inf

    def people_with(self, condition: Condition) -> float:
        sql = f"SELECT {counting.sums(self.weighing.parts[:1])} FROM {self.coded.where(self.test(condition)).sql}"
        return float(self.coded.rows("those who satisfy a condition", sql)[0][0] or 0)

    def column(self, answers: Answers) -> str:
        """The SQL of an object's answer number in `coded`."""
        code = self._columns[answers.name]
        if isinstance(answers, NumberAnswers):
            return numbers.range_code(code, self.number_column(answers), answers.edges)
        return code

    def number_column(self, answers: Answers) -> str:
        """The column of `coded` that has a number's values."""
        return f"{self._columns[answers.name]}_number"

    def resolving(self, conditions: Sequence[Condition]) -> list[Answers]:
        """The features that some conditions test, each fine enough to tell who satisfies them."""
        names = dict.fromkeys(condition.feature for condition in conditions)
        return [self.answers[name].resolving(conditions) for name in names]

    def test(self, condition: Condition) -> str:
        """The condition as SQL over `coded`."""
        [answers] = self.resolving([condition])
        return counting.among(self.column(answers), np.flatnonzero(condition.admits(answers)).tolist())

    def coding(self) -> str:
        """The query behind `coded`."""
        columns = [f"{sql} AS {name}" for name, (sql, _) in self.coded_columns.items()]
        return self._reader.relation.database.joining(", ".join(columns), self._reader.relation.sql)

    @cached_property
    def coded_columns(self) -> dict[str, tuple[str, str]]:
        """The SQL and the type of `n`, `object`, any `person`, `people` and `weight`, and each feature's answer."""
        columns = {"n": ("n", "BIGINT"), "object": (self._name, "VARCHAR")}
        if self.profile.cluster_by is not None:
            dialect = self._reader.relation.database.dialect
            columns["person"] = objects.person(dialect, self.profile.cluster_by, self._name), "VARCHAR"
        columns |= {name: (name, "DOUBLE") for name in self.weighing.columns}
        for name, answers in self.answers.items():
            kind = "SMALLINT" if len(answers) < 1 << 15 else "INTEGER"
            columns[self._columns[name]] = f"CAST({self._reader.code(name)} AS {kind})", kind
            if answers.feature.is_number:
                columns[self.number_column(answers)] = self._reader.number(name), "DOUBLE"
        return columns

    @cached_property
    def coded(self) -> Relation:
        """The objects, with the number of an answer for each cell. They are kept if they will be read again."""
        relation = self._reader.relation
        is_embedded = relation.database is self.embedded
        is_near = is_embedded or self.is_on_cluster
        query = self.coding()
        # Grouping loses the order of the rows, and so do large lookups, which are joins.
        is_shuffled = self.profile.grouped or self.embedded.has_joins
        keeps_order = is_embedded and relation.table and not is_shuffled
        if self.is_reused and keeps_order and self.answers and self.profile.cluster_by is None:
            return self._numbered_once_kept(relation)
        order = " ORDER BY n" if self.is_reused and is_embedded and is_shuffled else ""
        coded = relation.derive(query + order, keep=self.is_reused and is_near)
        return self.fetched(coded) if self.is_reused and not is_near else coded

    def _numbered_once_kept(self, relation: Relation) -> Relation:
        """Numbering the rows while they are coded would leave that to a single thread."""
        later = {"n": "rowid + 1"} | ({} if self.profile.key else {"object": "CAST(rowid + 1 AS VARCHAR)"})
        cells = ", ".join(f"{sql} AS {name}" for name, (sql, _) in self.coded_columns.items() if name not in later)
        kept = relation.derive(f"SELECT {cells} FROM {relation.table}", keep=True)
        numbers = ", ".join(f"{sql} AS {name}" for name, sql in later.items())
        return kept._replace(sql=f"(SELECT {numbers}, * FROM {kept.sql})")

    def fetched(self, relation: Relation) -> Relation:
        """Some of the coded objects in the embedded engine."""
        return fetched(relation, self.embedded, {name: kind for name, (_, kind) in self.coded_columns.items()})

    @cached_property
    def person_sizes(self) -> tuple[float, float, int]:
        """Under `cluster by`: Σm and Σm² of the persons' numbers of objects, and how many persons there are."""
        sql = counting.person_sizes(self.coded.sql, self.weighing.parts[0])
        total, squares, persons = self.coded.rows("the objects of each person", sql)[0]
        return float(total), float(squares), int(persons)

    def most_objects_of(self, persons: int) -> float:
        """The most objects that so many persons can have between them."""
        if self.profile.cluster_by is None:
            return persons
        sql = counting.largest_persons(self.coded.sql, self.weighing.parts[0], persons)
        return float(sum(size for (size,) in self.coded.rows("the persons with most objects", sql)))
