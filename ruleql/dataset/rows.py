"""Objects in memory: arrays of answer numbers, fetched when they are first needed."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from ruleql.cells.answers import Answers, NumberAnswers
from ruleql.conditions import Condition, admitted_answers
from ruleql.dataset.population import Population
from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array
from ruleql.methods.tolerance import Attribute
from ruleql.sources.database import Relation
from ruleql.sql import counting, objects


class Columns(Protocol):
    """Fetches some objects' columns."""

    def __call__(self, expressions: Sequence[str]) -> list[Array]:
        """An array for each SQL expression over the coded objects."""


class Rows:
    """Some objects in row order or, from a cluster, their distinct rows."""

    def __init__(self, population: Population, fetch: Columns, mass: Mass, features: Sequence[Answers] = ()) -> None:
        """`features` are those that distinct rows are distinct on."""
        self.population = population
        self.mass = mass
        """Of each row."""
        self._fetch = fetch
        self._features = {answers.name: answers for answers in features}
        self._columns: dict[str, Array] = {}
        self._ranged: dict[Answers, Array] = {}
        self._origin: tuple[Rows, Array] | None = None
        """The rows that these were first taken from, and which they are there."""

    @classmethod
    def of(cls, population: Population, relation: Relation) -> "Rows":
        """Some of the coded objects, brought to this machine if they are not on it."""
        database, weighing = population.embedded, population.weighing
        table = population.fetched(relation).sql
        numbers = database.arrays(f"SELECT n FROM {table}")[0]
        order = slice(None) if (numbers[1:] > numbers[:-1]).all() else np.argsort(numbers)

        def fetch(expressions: Sequence[str]) -> list[Array]:
            columns = ", ".join(f"{sql} AS x{at}" for at, sql in enumerate(expressions))
            return [column[order] for column in database.arrays(f"SELECT {columns} FROM {table}")]

        mass = Mass.ones(len(numbers)) if weighing.is_plain else weighing.mass(np.column_stack(fetch(weighing.parts)))
        rows = cls(population, fetch, mass)
        rows._columns["n"] = numbers[order]
        return rows

    @classmethod
    def distinct(cls, population: Population, relation: Relation, features: Sequence[Answers]) -> "Rows":
        """The distinct answers to some features, each with the mass of the objects that gave them."""
        columns, weighing = list(map(population.column, features)), population.weighing
        found = sorted(relation.rows("distinct rows", counting.distinct_rows(relation.sql, columns, weighing.parts)))
        numbers = np.array([row[: 1 + len(columns)] for row in found], np.int64).reshape(-1, 1 + len(columns))
        arrays = dict(zip(["n", *columns], numbers.T, strict=True))
        mass = weighing.mass([row[1 + len(columns) :] for row in found])
        return cls(population, lambda expressions: [arrays[sql] for sql in expressions], mass, features)

    def __len__(self) -> int:
        return len(self.mass)

    def take(self, indices: Array, mass: Mass | None = None) -> "Rows":
        """Some of the rows; with `mass`, standing for fewer people than they did."""
        # Going straight to the origin spares the rows in between a copy of each column.
        origin, places = (self._origin[0], self._origin[1][indices]) if self._origin else (self, indices)

        def fetch(expressions: Sequence[str]) -> list[Array]:
            return [column.take(places) for column in origin.columns(expressions)]

        taken = Rows(self.population, fetch, self.mass[indices] if mass is None else mass, [*self._features.values()])
        taken._origin = origin, places
        return taken

    def with_people(self, people: Array) -> "Rows":
        """Counted rows, each standing for only so many of its people."""
        kept = np.flatnonzero(people)
        mass = self.mass[kept].times(people[kept] / self.mass.people[kept])
        mass.people[:] = people[kept]
        return self.take(kept, mass)

    def columns(self, expressions: Sequence[str]) -> list[Array]:
        """An array for each SQL expression, with one entry a row. Each is fetched once."""
        if wanted := [sql for sql in dict.fromkeys(expressions) if sql not in self._columns]:
            self._columns |= zip(wanted, self._fetch(wanted), strict=True)
        return [self._columns[sql] for sql in expressions]

    def codes(self, features: Sequence[Answers]) -> list[Array]:
        """Each row's answer number, for each feature."""
        if self._features:
            return self.columns(list(map(self.population.column, features)))
        population = self.population
        states = self.columns([population.column(population.answers[answers.name]) for answers in features])
        self.numbers([answers for answers in features if isinstance(answers, NumberAnswers) and answers.edges])
        return list(map(self._in_ranges, features, states))

    def _in_ranges(self, answers: Answers, codes: Array) -> Array:
        """A number's answers, from those in which all numbers are alike."""
        if not (isinstance(answers, NumberAnswers) and answers.edges):
            return codes
        if answers in self._ranged:
            return self._ranged[answers]
        [numbers] = self.numbers([answers])
        ranges: Array = np.zeros(len(codes), np.uint8 if len(answers) < 256 else np.int32)
        # For the usual few dozen edges, this is quicker than a binary search.
        for edge in answers.edges:
            ranges += (numbers > edge).view(np.uint8)
        # One condition's ranges are quickly made again, and there can be hundreds of those.
        return self._ranged.setdefault(answers, codes + ranges) if len(answers.edges) > 2 else codes + ranges

    def numbers(self, features: Sequence[Answers]) -> list[Array]:
        """Each row's number, or NaN, for each feature."""
        return self.columns([f"coalesce({self.population.number_column(answers)}, 'nan')" for answers in features])

    def satisfying(self, condition: Condition, or_unknown: bool = False) -> Array:
        """A mask of the rows."""
        answers = self._features.get(condition.feature) or self.population.resolving([condition])[0]
        return admitted_answers(condition, answers, or_unknown).take(self.codes([answers])[0])

    def attributes(self, features: Sequence[Answers]) -> list[Attribute]:
        return [answers.attribute(codes) for answers, codes in zip(features, self.codes(features), strict=True)]

    def objects(self) -> Array:
        """Each row's key or, without one, its number."""
        return self.columns(["object" if self.population.profile.has_names else "n"])[0]

    def draws(self, name: str = "object") -> Array:
        """A random number for each row, which follows from its key or its person."""
        return self.columns([objects.draw(name)])[0]
