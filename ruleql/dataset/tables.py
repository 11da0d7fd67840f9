"""A decision table: the objects with a known decision, and their answers as arrays."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ruleql.cells.answers import FIRST, UNKNOWN, Answers
from ruleql.dataset.population import Joint, Population
from ruleql.dataset.tally import total_by
from ruleql.diagnostics import DataError, Diagnostic
from ruleql.methods.measures import PEOPLE
from ruleql.methods.sets import Array
from ruleql.methods.tolerance import Attribute
from ruleql.model import Condition, Table
from ruleql.sources.database import Embedded, Relation
from ruleql.sql import counting, objects
from ruleql.sql.predicates import Column, predicate
from ruleql.text import unique_names


class Rows(NamedTuple):
    """Objects in row order or, from a cluster, their distinct rows."""

    numbers: Array
    codes: dict[str, Array]
    masses: Array
    held_out: Array

    def take(self, indices: Array) -> "Rows":
        codes = {name: column[indices] for name, column in self.codes.items()}
        return Rows(self.numbers[indices], codes, self.masses[indices], self.held_out[indices])

    def attributes(self, conditions: Sequence[Answers]) -> list[Attribute]:
        return [answers.attribute(self.codes[answers.name]) for answers in conditions]


def fetch_rows(
    population: Population, relation: Relation, names: Sequence[str], holdout: Fraction | None = None
) -> Rows:
    weighing, database = population.weighing, relation.database
    columns = [*map(population.column, names), *([objects.is_held_out(holdout)] if holdout else [])]
    if isinstance(database, Embedded):
        parts = [] if weighing.is_plain else weighing.parts
        numbers, *arrays = database.arrays(f"SELECT n, {', '.join([*columns, *parts])} FROM {relation.sql}")
    else:
        found = relation.rows("distinct rows", counting.distinct_rows(relation.sql, columns, weighing.parts))
        numbers, *arrays = map(np.array, zip(*found, strict=True))
    sums = arrays[len(columns) :]
    masses = weighing.masses(np.column_stack(sums) if sums else np.ones(len(numbers)))
    held_out = arrays[len(names)].astype(bool) if holdout else np.zeros(len(numbers), bool)
    rows = Rows(numbers, dict(zip(names, arrays, strict=False)), masses, held_out)
    return rows if (numbers[1:] > numbers[:-1]).all() else rows.take(np.argsort(numbers))


class DecisionTable:
    def __init__(self, table: Table, population: Population, conditions: Sequence[str], others: Sequence[str]) -> None:
        """`others` are the features that rules on this table are split by, or that written rules test."""
        self.name, self.span = table.name, table.span
        self.population = population
        self.conditions = [population.answers[name] for name in conditions]
        self.decision = population.answers[table.decision] if table.decision else None
        self.roles = dict.fromkeys(conditions, "condition") | dict.fromkeys(filter(None, [table.decision]), "decision")
        self.roles |= {name: "other" for name in others if name not in self.roles}
        self.columns = {
            name: Column(
                column, population.answers[name].feature.is_set, bool(population.masses[name][UNKNOWN, PEOPLE])
            )
            for name, column in zip(self.roles, unique_names(self.roles, ["object", "object_weight"]), strict=True)
        }
        self.test = f"{population.column(table.decision)} >= {FIRST}" if table.decision else "1 = 1"
        self.total = population.masses[table.decision][FIRST:].sum(axis=0) if table.decision else population.total
        self._rows: dict[Fraction | None, Rows] = {}
        if not self.total[PEOPLE]:
            hint = f"check the column of {table.decision}, and its missing markers"
            raise DataError(Diagnostic(f"no object of {table.name} has a decision", table.span, hint))

    @property
    def outcome(self) -> Answers:
        """The decision, for the statements that the checker only allows where there is one."""
        assert self.decision is not None
        return self.decision

    @cached_property
    def relation(self) -> Relation:
        return self.population.coded.where(self.test)

    @property
    def is_on_cluster(self) -> bool:
        return self.relation.database.keeps_objects

    def rows(self, holdout: Fraction | None = None) -> Rows:
        if holdout not in self._rows:
            self._rows[holdout] = fetch_rows(self.population, self.relation, list(self.roles), holdout)
        return self._rows[holdout]

    @cached_property
    def joints(self) -> dict[str, Joint]:
        """Each condition's answers against the decision's values."""
        names = [answers.name for answers in self.conditions]
        joints = {}
        for name, joint in zip(names, self.population.joints(names, [self.outcome.name]), strict=True):
            known = joint.context[0] >= FIRST
            joints[name] = Joint(joint.answers[known], [joint.context[0][known] - FIRST], joint.masses[known])
        return joints

    def answer_masses(self, answers: Answers) -> Array:
        """The mass of each answer among the table's objects."""
        if self.decision is None or self.total[PEOPLE] == self.population.total[PEOPLE]:
            return self.population.masses[answers.name]
        if answers is self.decision:
            return self.population.masses[answers.name] * (np.arange(len(answers)) >= FIRST)[:, None]
        joint = self.joints[answers.name]
        return total_by(joint.answers, joint.masses, len(answers))

    def test_of(self, condition: Condition) -> str:
        """The condition over `relation`."""
        accepted = self.population.answers[condition.feature].satisfying(condition)
        return counting.among(self.population.column(condition.feature), np.flatnonzero(accepted).tolist())

    def predicate(self, condition: Condition, or_unknown: bool = False) -> str:
        """The condition over the cleaned rows that users query."""
        if condition.operator[0] in "<>":
            answers = self.population.answers[condition.feature]
            admitted = tuple(answers.values[value] for value in np.flatnonzero(answers.named(condition)))
            condition = Condition(condition.feature, "in", admitted)
        return predicate(self.relation.database.dialect, self.columns[condition.feature], condition, or_unknown)
