"""A decision table: the objects with a known decision, and the features that its statements read."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, partial

from ruleql import conditions
from ruleql.cells.answers import Answers
from ruleql.conditions import Condition, State
from ruleql.dataset.queried import QueriedSample
from ruleql.dataset.sample import Sample, holdout_name
from ruleql.diagnostics import DataError, Diagnostic
from ruleql.model import Holdout, Table
from ruleql.sources.database import Relation
from ruleql.sql import objects
from ruleql.sql.predicates import Column
from ruleql.states import UNKNOWN
from ruleql.text import NUMBER, unique_names


class DecisionTable:
    def __init__(self, table: Table, everyone: Sample, conditions: Sequence[str], others: Sequence[str]) -> None:
        """`others` are the features that rules on this table are split by, or that written rules test."""
        self.name, self.span = table.name, table.span
        self.everyone = everyone
        """The profile's objects, with or without a decision."""
        self.population = population = everyone.population
        self.conditions = [population.answers[name] for name in conditions]
        self.decision = population.answers[table.decision] if table.decision else None
        self.roles = dict.fromkeys(conditions, "condition") | dict.fromkeys(filter(None, [table.decision]), "decision")
        self.roles |= {name: "other" for name in others if name not in self.roles}
        own_columns = ["object", "object_weight"] + ["object_person"] * (population.profile.cluster_by is not None)
        names = unique_names([*self.roles, *(f"{name}_unknown" for name in self.roles)], own_columns)
        named = zip(self.roles, names, names[len(self.roles) :], strict=False)
        self.columns = {name: self._column(population.answers[name], column, flag) for name, column, flag in named}
        """Each feature's column among the cleaned rows that users query."""
        self.total = population.total
        if self.decision:
            is_decided = State(self.decision.name, "answered").admits(self.decision)
            self.total = population.masses[self.decision.name][is_decided].sum()
        if not self.total.people:
            hint = f"check the column of {table.decision}, and its missing markers"
            raise DataError(Diagnostic(f"no object of {table.name} has a decision", table.span, hint))

    def _column(self, answers: Answers, name: str, unknown_flag: str) -> Column:
        has_unknown = bool(self.population.masses[answers.name].people[UNKNOWN])
        steps = answers.values[: answers.steps] if answers.feature.domain else ()
        dialect = self.population.coded.database.dialect
        column = Column(dialect, name, answers.feature.is_set, has_unknown, steps, partial(_odd_numbers, answers))
        if answers.feature.is_number:
            return column._replace(is_number=True, unknown_flag=unknown_flag if has_unknown else None)
        return column

    @property
    def outcome(self) -> Answers:
        """The decision, for the statements that the checker only allows where there is one."""
        assert self.decision is not None
        return self.decision

    def decided(self, sample: Sample) -> Sample:
        """Those of some of the profile's objects that are in the table."""
        is_whole = self.total.people == self.population.total.people
        return sample if is_whole else sample.where(State(self.outcome.name, "answered"))

    def split(self, everyone: Sample, holdout: Holdout) -> tuple[Sample, Sample]:
        """The profile's objects to learn from, and the table's that are held out."""
        learning, held_out = everyone.split(holdout)
        held_out = self.decided(held_out)
        if not self.decided(learning).total.people:
            raise DataError(Diagnostic("`holdout` leaves no object to learn from", hint="hold out fewer"))
        if not (isinstance(holdout, Fraction) or held_out.total.people):
            premise = " and ".join(map(conditions.text, holdout))
            hint = f"check its values; to score objects that have no {self.outcome.name} yet, use `apply`"
            raise DataError(Diagnostic(f"`holdout where {premise}` picks no object that has a decision", hint=hint))
        return learning, held_out

    @cached_property
    def sample(self) -> Sample:
        return self.decided(self.everyone)

    @cached_property
    def relation(self) -> Relation:
        """The table's objects in SQL."""
        sample = self.decided(QueriedSample(self.population))
        assert isinstance(sample, QueriedSample)
        return sample.relation

    def predicate(self, condition: Condition, or_unknown: bool = False) -> str:
        """The condition over the cleaned rows that users query."""
        column = self.columns[condition.feature]
        return conditions.predicate(condition, column, or_unknown and column.has_unknown)

    def learning_predicate(self, holdout: Holdout) -> str | None:
        """What picks out the cleaned rows that are not held out; None where rows are split between the sides."""
        if not isinstance(holdout, Fraction):
            return f"NOT coalesce({' AND '.join(map(self.predicate, holdout))}, false)"
        name = holdout_name(self.population)
        return name and f"NOT {objects.is_held_out(holdout, 'object_person' if name == 'person' else name)}"


def _odd_numbers(answers: Answers) -> dict[str, float]:
    pairs = zip(answers.values, answers.numbers.tolist(), strict=True)
    return {text: number for text, number in pairs if not NUMBER.fullmatch(text) or float(text) != number}
