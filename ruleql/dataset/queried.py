"""Samples that stay in their database, where SQL counts them."""

from collections.abc import Sequence
from fractions import Fraction
from math import sqrt

import numpy as np

from ruleql.cells.answers import Answers
from ruleql.conditions import Condition, Premise
from ruleql.dataset.population import Population
from ruleql.dataset.rows import Rows
from ruleql.dataset.sample import CrossCounts, FetchedSample, Sample, holdout_name
from ruleql.dataset.tally import tally
from ruleql.diagnostics import DataError, Diagnostic, data_error, listing
from ruleql.methods.cuts import Distribution
from ruleql.methods.sets import Array
from ruleql.sources.database import Relation
from ruleql.sql import counting, numbers, objects


def everyone(population: Population) -> Sample:
    """All the objects: in memory if statements need them anyway, else counted where they are."""
    if population.is_reused and not population.is_on_cluster:
        return FetchedSample(Rows.of(population, population.coded), is_everyone=True)
    return QueriedSample(population, is_everyone=True)


class QueriedSample(Sample):
    """Objects that their database counts."""

    def __init__(self, population: Population, relation: Relation | None = None, is_everyone: bool = False) -> None:
        super().__init__(population, is_everyone)
        self._relation = relation
        self._rows: dict[tuple[Answers, ...], Rows] = {}

    @property
    def relation(self) -> Relation:
        return self._relation or self.population.coded

    def rows(self, features: Sequence[Answers]) -> Rows:
        if (key := tuple(features)) not in self._rows:
            self._rows[key] = Rows.distinct(self.population, self.relation, features)
        return self._rows[key]

    def _kept(self, test: str) -> "QueriedSample":
        return QueriedSample(self.population, self.relation.where(test))

    def where(self, condition: Condition) -> Sample:
        return self._kept(self.population.test(condition))

    def _split_by(self, premise: Premise) -> tuple[Sample, Sample]:
        is_held_out = counting.all_of(map(self.population.test, premise))
        return self._kept(f"NOT ({is_held_out})"), self._kept(is_held_out)

    def _split_at_random(self, share: Fraction) -> tuple[Sample, Sample]:
        population, profile = self.population, self.population.profile
        if population.is_on_cluster and not profile.key:
            hint = "add a `key` to the profile; a cluster's rows have no lasting numbers"
            raise DataError(Diagnostic("`holdout` on a cluster needs a key", hint=hint))
        if name := holdout_name(population):
            is_held_out = objects.is_held_out(share, name)
            return self._kept(f"NOT {is_held_out}"), self._kept(is_held_out)
        others = ", ".join(name for name in population.coded_columns if name != "people")

        def side(people: str) -> Sample:
            relation = self.relation.derive(f"SELECT {others}, {people} AS people FROM {self.relation.sql}")
            return QueriedSample(population, relation.where("people > 0"))

        held_out = objects.held_out_people(share)
        return side(f"people - {held_out}"), side(held_out)

    def in_memory(self, most: int) -> "FetchedSample":
        relation = self.relation
        if (rows := relation.rows("the rows in all", f"SELECT count(*) FROM {relation.sql}")[0][0]) > most:
            relation = relation.where(objects.is_drawn(Fraction(most, rows), holdout_name(self.population) or "object"))
        if relation.database is self.population.embedded:
            # A view with joins need not give its rows in the same order twice.
            relation = relation.derive(f"SELECT * FROM {relation.sql}", keep=True)
        return FetchedSample(Rows.of(self.population, relation), self._is_everyone and rows <= most)

    def _cross(self, features: Sequence[Answers], context: Sequence[Answers]) -> list[CrossCounts]:
        population, crossed = self.population, []
        columns, beside = (list(map(population.column, some)) for some in (features, context))
        against = f" against {listing(answers.name for answers in context)}" if context else ""
        purpose = f"answers of {population.profile.name}{against}"
        for found in tally(self.relation, columns, population.weighing, purpose, beside):
            if None in found.cells:
                raise data_error("the source changed while it was being read", "run again", population.location)
            arrays = [np.array(cells, np.int64) for cells in (found.cells, *found.context)]
            crossed.append(CrossCounts(arrays[0], arrays[1:], found.mass))
        return crossed

    def _distribute(self, features: Sequence[Answers], grid: int) -> list[Distribution | None]:
        population, parts = self.population, self.population.weighing.parts
        columns = list(map(population.number_column, features))
        people, weight = parts[0], parts[len(parts) // 2]
        sql = numbers.distributions(self.relation.sql, columns, people, weight, grid)
        found = self.relation.rows(f"quantiles of {listing(answers.name for answers in features)}", sql)
        rows = np.array(sorted(found), float).reshape(-1, 9)
        return [_distribution(rows[rows[:, 0] == at, 1:]) for at in range(len(features))]

    def _person_sizes(self) -> tuple[float, float]:
        sql = counting.person_sizes(self.relation.sql, self.population.weighing.parts[0])
        total, squares, _ = self.relation.rows("the objects of each person", sql)[0]
        return float(total or 0), float(squares or 0)


def _distribution(rows: Array) -> Distribution | None:
    if not len(rows):
        return None
    values, up_to, people, is_mode, distinct, mean, variance, fractions = rows.T
    summary = values[is_mode.argmax()], mean[0], sqrt(variance[0]), not fractions[0]
    return Distribution(values, up_to, people, int(distinct[0]), *summary)
