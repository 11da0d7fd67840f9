"""A sample: some of a population's objects, such as a table's, a segment's, or one side of a holdout.

Whatever finds rules takes a sample, and so need not know which it is, nor where its objects are. Here they are
in memory; `queried.py` has the kind that a database counts.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from ruleql import limits
from ruleql.cells.answers import Answers
from ruleql.conditions import Condition, Premise
from ruleql.dataset.population import Population
from ruleql.dataset.rows import Rows
from ruleql.diagnostics import limit_error
from ruleql.methods.cuts import USUAL_CUTS, Distribution, grid_for
from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array, groups, in_parallel, row_groups
from ruleql.model import Holdout
from ruleql.sql import objects

_FEW_COMBINATIONS = 100_000
"""Up to about so many, every combination of answers gets a counter, which spares a sort."""
_ROWS_WORTH_THREADS = 100_000


class CrossCounts(NamedTuple):
    """The combinations of answers that occur: one feature's, and those of some context."""

    answers: Array
    """(combinations,): the feature's answer in each."""
    context: list[Array]
    """For each feature of the context, its answer in each combination."""
    mass: Mass


class Sample(ABC):
    """Counts its objects' answers on demand, and remembers the counts."""

    def __init__(self, population: Population, is_everyone: bool = False) -> None:
        self.population = population
        self._is_everyone = is_everyone
        self._crossed: dict[tuple[Answers, ...], CrossCounts] = {}
        self._distributions: dict[tuple[str, int], Distribution | None] = {}

    @abstractmethod
    def rows(self, features: Sequence[Answers]) -> Rows:
        """The objects in memory, with their answers to at least these features."""

    @abstractmethod
    def where(self, condition: Condition) -> "Sample":
        """Those who satisfy a condition."""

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
        any_feature = next(iter(self.population.answers.values()))
        return self.masses([any_feature])[0].sum()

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
        # Reading the population has already counted everyone's answers, though not those of a number cut anew.
        as_read = [answers for answers in features if self._is_everyone and answers is population.answers[answers.name]]
        known = {answers: population.masses[answers.name] for answers in as_read}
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


def holdout_name(population: Population) -> str | None:
    """The column whose hash sends a whole row to one side. None where a row's people are split."""
    if population.profile.cluster_by is not None:
        return "person"
    return None if population.weighing.counted else "object"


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
        rows = self._rows
        threads = self.population.embedded.threads if len(rows) > _ROWS_WORTH_THREADS else 1
        return in_parallel(lambda column: Distribution.of(column, rows.mass, grid), rows.numbers(features), threads)

    def _person_sizes(self) -> tuple[float, float]:
        persons, _ = groups(self._rows.columns(["hash(person)"])[0])
        sizes = np.bincount(persons, self._rows.mass.people)
        return float(sizes.sum()), float(sizes @ sizes)
