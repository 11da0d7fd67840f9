"""Who carries each significant class of a cohesion tree: its optimal group, and the answers that go with that."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ruleql.dataset.tally import tally
from ruleql.methods.contributions import GRADED_DECIMALS, GenericPairs, contribution, doubled_agreement, optimal_cut
from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array
from ruleql.mining.variables import Question, Variables
from ruleql.sources.database import Relation
from ruleql.sql import pairs as pair_sql


class Contributions(NamedTuple):
    """To one class: of each object, or of each kind of object."""

    scores: Array
    """(objects or kinds,): from 0 to 1."""
    mass: Mass
    answers: Array
    """To a supplementary feature, if one was asked for."""


class Carriers:
    """The objects that carry each significant class of a cohesion tree."""

    def __init__(self, variables: Variables, generic: GenericPairs, cluster: Relation | None) -> None:
        """`cluster` has the objects if they are not in memory."""
        self.variables, self.generic = variables, generic
        self._cluster = cluster
        self.cuts: list[float] = []
        """For each class, the contribution that its optimal group exceeds."""
        optimal = []
        for scores, mass, _ in self._contributions(None):
            self.cuts.append(optimal_cut(scores, mass.weight))
            optimal.append(mass.by(scores > self.cuts[-1], 2)[1])
        self.optimal = Mass.stack(optimal)

    @cached_property
    def agreements(self) -> Array:
        """Doubled, with a row for each generic pair and a column for each object."""
        a, b = (self.variables.columns.take(ends) for ends in (self.generic.a, self.generic.b))
        blocks = self.variables.blocks()
        return np.hstack([doubled_agreement(block[a.value], block[b.value], block[b.answered]) for block, _ in blocks])

    def _contributions(self, by: Question | None) -> Iterator[Contributions]:
        return self._in_memory(by) if self._cluster is None else self._on_cluster(self._cluster, by)

    @cached_property
    def _disagreements(self) -> Array:
        return (2 - self.agreements) ** 2

    def _in_memory(self, by: Question | None) -> Iterator[Contributions]:
        rows = self.variables.sample.rows(self.variables.features)
        answers = rows.codes([by.answers])[0] if by else None
        # Four times the most pairs that a class can have fits 16 bits, which add up fastest.
        dtype = np.uint16 if self.agreements.dtype == np.uint8 else np.float64
        for run in self.generic.classes.values():
            total = self._disagreements[run].sum(axis=0, dtype=dtype)
            mass = rows.mass
            if dtype == np.uint16 and by is None:
                # Whole totals are few, so the objects are added up by theirs.
                mass = mass.by(total, int(total.max()) + 1)
                total = np.flatnonzero(mass.people)
                mass = mass[total]
            yield Contributions(contribution(total, run.stop - run.start), mass, answers)

    def _on_cluster(self, relation: Relation, by: Question | None) -> Iterator[Contributions]:
        variables, population = self.variables, self.variables.sample.population
        ends = zip(self.generic.a.tolist(), self.generic.b.tolist(), strict=True)
        pairs = [(variables.value_sql(a), variables.value_sql(b), variables.answered_sql(b)) for a, b in ends]
        runs = list(self.generic.classes.values())
        cells = [pair_sql.disagreement(pairs[run], GRADED_DECIMALS) for run in runs]
        beside = [population.column(by.answers)] if by else []
        tallies = tally(relation, cells, population.weighing, "contributions to classes", beside)
        for run, found in zip(runs, tallies, strict=True):
            scores = contribution(np.array(found.cells, float), run.stop - run.start)
            yield Contributions(scores, found.mass, np.array(found.context[0], np.int64) if by else None)

    def described(self, questions: Sequence[Question]) -> list[Mass]:
        """The masses of "value → in the optimal group", among those who answered: everyone, premise, conclusion, both.

        Each has a row for each class, and a column for each value of each question.
        """
        parts = np.concatenate([self._described(question) for question in questions], axis=2)
        return [Mass(part) for part in parts.swapaxes(0, 1)]

    def _described(self, question: Question) -> Array:
        held, classes = question.held, []
        for cut, (scores, mass, answers) in zip(self.cuts, self._contributions(question), strict=True):
            sides = [some.by(answers, len(held)) for some in (mass, mass.times(scores > cut))]
            everyone, optimal = (side[question.is_answered].sum().parts for side in sides)
            premise, both = (side[held.owners()].by(held.items, question.size).parts for side in sides)
            classes.append(np.broadcast_arrays(everyone, premise, optimal, both))
        return np.array(classes)
