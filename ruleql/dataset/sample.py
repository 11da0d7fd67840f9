"""A sample: some of a population's objects, such as a table's, a segment's, or one side of a holdout.

Whatever finds rules takes a sample, and so need not know which it is, nor where its objects are.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import prod, sqrt
from typing import NamedTuple

import numpy as np

from ruleql import limits
from ruleql.cells.answers import Answers
from ruleql.conditions import Condition, Premise
from ruleql.dataset.population import Population
from ruleql.dataset.rows import Rows
from ruleql.dataset.tally import tally
from ruleql.diagnostics import DataError, Diagnostic, data_error, limit_error, listing
from ruleql.methods.cuts import USUAL_CUTS, Distribution, grid_for
from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array, groups, in_parallel, row_groups
from ruleql.model import Holdout
from ruleql.sources.database import Relation
from ruleql.sql import counting, numbers, objects

_FEW_COMBINATIONS = 100_000


class CrossCounts(NamedTuple):
    """The combinations of answers that occur: one feature's, and those of some context."""

    answers: Array
    context: list[Array]
    mass: Mass


class Sample(ABC):
    def __init__(self, population: Population, is_everyone: bool = False) -> None:
        self.population = population
        self._is_everyone = is_everyone
        self._crossed: dict[tuple[Answers, ...], CrossCounts] = {}
        self._distributions: dict[tuple[str, int], Distribution | None] = {}

    @abstractmethod
    def rows(self, features: Sequence[Answers]) -> Rows:
        """The objects in memory, with their answers to at least these features."""

    @abstractmethod
    def where(self, condition: Condition) -> "Sample": ...

    def split(self, holdout: Holdout) -> tuple["Sample", "Sample"]:
        """Those to find rules on, and the held-out objects."""
        return self._split_at_random(holdout) if isinstance(holdout, Fraction) else self._split_by(holdout)

    @abstractmethod
    def _split_at_random(self, share: Fraction) -> tuple["Sample", "Sample"]: ...

    @abstractmethod
    def _split_by(self, premise: Premise) -> tuple["Sample", "Sample"]: ...

    @abstractmethod
    def in_memory(self, most: int) -> "FetchedSample":
        """From a cluster, a seeded draw of about so many rows if it has more; else all the objects."""

    @abstractmethod
    def _cross(self, features: Sequence[Answers], context: Sequence[Answers]) -> list[CrossCounts]: ...

    @abstractmethod
    def _person_sizes(self) -> tuple[float, float]:
        """Σm and Σm², where m is the number of objects that a person has."""

    @abstractmethod
    def _distribute(self, features: Sequence[Answers], grid: int) -> list[Distribution | None]: ...

    def distributions(self, features: Sequence[Answers], cuts: int = USUAL_CUTS) -> list[Distribution | None]:
        """Of some numbers, fine enough for so many cuts. None where nobody answered."""
        if wanted := [answers for answers in features if (answers.name, cuts) not in self._distributions]:
            for answers, found in zip(wanted, self._distribute(wanted, grid_for(cuts)), strict=True):
                self._distributions[answers.name, cuts] = found
        return [self._distributions[answers.name, cuts] for answers in features]

    @cached_property
    def total(self) -> Mass:
        return self.masses([next(iter(self.population.answers.values()))])[0].sum()

    @cached_property
    def independence(self) -> float:
        """What an object is worth as evidence: 1, or less where `cluster by` gives a person several."""
        if self.population.profile.cluster_by is None:
            return 1
        total, squares = self.population.person_sizes[:2] if self._is_everyone else self._person_sizes()
        return total / squares if squares else 1

    def cross(self, features: Sequence[Answers], context: Sequence[Answers]) -> list[CrossCounts]:
        """Each feature's answers against those of the context."""
        if wanted := [answers for answers in features if (answers, *context) not in self._crossed]:
            for answers, counts in zip(wanted, self._cross(wanted, context), strict=True):
                self._crossed[answers, *context] = counts
        return [self._crossed[answers, *context] for answers in features]

    def masses(self, features: Sequence[Answers]) -> list[Mass]:
        """For each feature, the mass of each answer."""
        population = self.population
        known = {
            a: population.masses[a.name] for a in features if self._is_everyone and a is population.answers[a.name]
        }
        wanted = [answers for answers in features if answers not in known]
        for answers, counts in zip(wanted, self.cross(wanted, []), strict=True):
            known[answers] = counts.mass.by(counts.answers, len(answers))
        return [known[answers] for answers in features]

    def domains(self, features: Sequence[Answers]) -> list[Array]:
        """For each feature, which of its values there would be if these were all the objects."""
        open_ones = [] if self._is_everyone else [answers for answers in features if answers.feature.is_open]
        known = {answers: np.ones(len(answers.values), bool) for answers in features}
        for answers, mass in zip(open_ones, self.masses(open_ones), strict=True):
            known[answers] = (answers.by_value(mass.people) > 0) | (self.population.value_people(answers.name) == 0)
        return [known[answers] for answers in features]

    def segment_values(self, by: Answers) -> list[int]:
        """The values that somebody has, by their place in the domain."""
        values: list[int] = np.flatnonzero(by.by_value(self.masses([by])[0].people)).tolist()
        if len(values) > limits.SEGMENTS:
            raise limit_error(
                f"`by {by.name}` would make {len(values):,} segments, and the limit is {limits.SEGMENTS:,}",
                "split by a feature with fewer values, or group them with `bins` or `in {…}`",
                span.place if (span := self.population.profile.span) else None,
            )
        return values

    def segments(self, by: Answers, values: Sequence[int]) -> Iterator["Sample"]:
        """The objects that have each of these values."""
        return (self.where(by.condition(value)) for value in values)


def everyone(population: Population) -> Sample:
    """All the objects: in memory if statements need them anyway, else counted where they are."""
    if population.is_reused and not population.is_on_cluster:
        return FetchedSample(Rows.of(population, population.coded), is_everyone=True)
    return QueriedSample(population, is_everyone=True)


def holdout_name(population: Population) -> str | None:
    """The column whose hash sends a whole row to one side. None where a row's people are split."""
    if population.profile.cluster_by is not None:
        return "person"
    return None if population.weighing.counted else "object"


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
        sql = numbers.distributions(self.relation.sql, columns, parts[0], parts[len(parts) // 2], grid)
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


class FetchedSample(Sample):
    """Objects that are counted in memory."""

    def __init__(self, rows: Rows, is_everyone: bool = False) -> None:
        super().__init__(rows.population, is_everyone)
        self._rows = rows

    @cached_property
    def total(self) -> Mass:
        return self._rows.mass.sum()

    def rows(self, features: Sequence[Answers]) -> Rows:
        # One query for all of them is quicker than one for each.
        self._rows.codes(features)
        return self._rows

    def _kept(self, is_kept: Array) -> Sample:
        return self if is_kept.all() else FetchedSample(self._rows.take(np.flatnonzero(is_kept)))

    def where(self, condition: Condition) -> Sample:
        return self._kept(self._rows.satisfying(condition))

    def segments(self, by: Answers, values: Sequence[int]) -> Iterator[Sample]:
        holders = by.holders(self._rows.codes([by])[0])
        return (FetchedSample(self._rows.take(holders[value])) for value in values)

    def _split_by(self, premise: Premise) -> tuple[Sample, Sample]:
        is_held_out = np.logical_and.reduce(list(map(self._rows.satisfying, premise)))
        return self._kept(~is_held_out), self._kept(is_held_out)

    def _split_at_random(self, share: Fraction) -> tuple[Sample, Sample]:
        rows = self._rows
        if name := holdout_name(self.population):
            is_held_out = rows.columns([objects.is_held_out(share, name)])[0]
            return self._kept(~is_held_out), self._kept(is_held_out)
        held_out = rows.columns([objects.held_out_people(share)])[0]
        return FetchedSample(rows.with_people(rows.mass.people - held_out)), FetchedSample(rows.with_people(held_out))

    def in_memory(self, most: int) -> "FetchedSample":
        return self

    def fold(self, number: int, folds: int) -> tuple["FetchedSample", Rows]:
        """Those to learn from, and those in one of so many folds. A counted row's people are dealt out at random."""
        rows = self._rows
        if name := holdout_name(self.population):
            is_tested = rows.draws(name) % folds == number
            return FetchedSample(rows.take(np.flatnonzero(~is_tested))), rows.take(np.flatnonzero(is_tested))
        order, people = np.argsort(rows.draws(), kind="stable"), rows.mass.people
        dealt = np.random.default_rng(0).multinomial(people[order].astype(np.int64), np.full(folds, 1 / folds))
        tested = dealt[np.argsort(order), number]
        return FetchedSample(rows.with_people(people - tested)), rows.with_people(tested)

    def _cross(self, features: Sequence[Answers], context: Sequence[Answers]) -> list[CrossCounts]:
        rows = self.rows([*features, *context])
        beside, sizes = rows.codes(context), [len(answers) for answers in context]
        is_small = prod(sizes) < _FEW_COMBINATIONS
        shared = np.ravel_multi_index(beside, sizes) if context and is_small else 0
        crossed = []
        for answers, codes in zip(features, rows.codes(features), strict=True):
            shape = (len(answers), *sizes)
            if is_small and prod(shape) < _FEW_COMBINATIONS + 4 * len(rows):
                mass = rows.mass.by(codes * np.int64(prod(sizes)) + shared, prod(shape))
                occurring = np.flatnonzero(mass.people)
                found, *others = np.unravel_index(occurring, shape)
                crossed.append(CrossCounts(found, others, mass[occurring]))
            else:
                kinds, first = row_groups([codes, *beside], len(rows))
                found, *others = (column[first].astype(np.int64) for column in (codes, *beside))
                crossed.append(CrossCounts(found, others, rows.mass.by(kinds, len(first))))
        return crossed

    def _distribute(self, features: Sequence[Answers], grid: int) -> list[Distribution | None]:
        rows, threads = self._rows, self.population.embedded.threads if len(self._rows) > _FEW_COMBINATIONS else 1
        return in_parallel(lambda column: Distribution.of(column, rows.mass, grid), rows.numbers(features), threads)

    def _person_sizes(self) -> tuple[float, float]:
        persons, _ = groups(self._rows.columns(["hash(person)"])[0])
        sizes = np.bincount(persons, self._rows.mass.people)
        return float(sizes.sum()), float(sizes @ sizes)
