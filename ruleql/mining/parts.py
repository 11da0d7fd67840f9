"""The objects that one ranking of rules is about, and what every method gives back for them."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property, partial
from math import ceil
from typing import NamedTuple

import numpy as np

from ruleql.cells.answers import FIRST, Answers
from ruleql.dataset.segments import segment_values
from ruleql.dataset.tables import DecisionTable, Rows
from ruleql.dataset.tally import tally, total_by
from ruleql.diagnostics import DataError, Diagnostic, suggestion
from ruleql.methods.measures import PEOPLE
from ruleql.methods.sets import Array, Sets, batches
from ruleql.model import Condition, Premise, RuleSet
from ruleql.sources.database import Relation
from ruleql.sql import counting, objects


class Premises(NamedTuple):
    conditions: list[Condition]
    numbers: Array
    """One row a premise: its conditions' numbers, and -1 where it has none."""
    admit_unknown: bool = False

    @classmethod
    def of(cls, premises: Sequence[Premise]) -> "Premises":
        known: dict[Condition, int] = {}
        numbers = np.full((len(premises), max(map(len, premises), default=0)), -1)
        for row, premise in zip(numbers, premises, strict=True):
            row[: len(premise)] = [known.setdefault(condition, len(known)) for condition in premise]
        return cls(list(known), numbers)

    def take(self, indices: Array) -> "Premises":
        """Some premises, with only the conditions that they use."""
        numbers = self.numbers[indices]
        used = np.flatnonzero(np.bincount(numbers[numbers >= 0], minlength=1))
        renumbered = np.full(len(self.conditions) + 1, -1, np.int32)
        renumbered[used] = np.arange(len(used))
        return self._replace(conditions=[self.conditions[number] for number in used], numbers=renumbered[numbers])

    def texts(self, write: Callable[[Condition], str], between: str, before: Sequence[str] = ()) -> list[str]:
        written = np.array([*map(write, self.conditions), ""], object)
        texts: list[str] = []
        for batch in batches(np.full(len(self.numbers), self.numbers.shape[1] + 1), 1 << 20):
            columns = [
                *([text] * (batch.stop - batch.start) for text in before),
                *written[self.numbers[batch].T].tolist(),
            ]
            rows = zip(*columns, strict=True) if columns else [()] * (batch.stop - batch.start)
            has_gaps = (self.numbers[batch] < 0).any()
            texts += [between.join(filter(None, row)) for row in rows] if has_gaps else map(between.join, rows)
        return texts


class ClassList(NamedTuple):
    premises: Premises
    masses: Array
    decisions: Sets
    members: Sets
    """Each class's patterns."""
    patterns: Array
    """The pattern of each of the part's rows."""


class Candidates(NamedTuple):
    """Rules before they are measured and ranked."""

    premises: Premises
    premise_of: Array
    decisions: Array
    premise_masses: Array
    rule_masses: Array
    tested: Array | float
    """How many rules could have come up in each one's place."""
    classes: ClassList | None = None


class Part:
    """A rule set's overall result, or one segment's; under `holdout`, without the held-out objects."""

    def __init__(
        self, table: DecisionTable, rules: RuleSet, segment: Condition | None, totals: Array, rows: Callable[[], Rows]
    ) -> None:
        self.table = table
        self.rules = rules
        self.segment = segment
        self.totals = totals
        """The mass of each decision."""
        self.everyone = totals.sum(axis=0)
        self.conditions = [answers for answers in table.conditions if not segment or answers.name != segment.feature]
        self._all_rows = rows
        support = rules.min_support
        self.min_support = ceil(support * int(self.everyone[PEOPLE])) if isinstance(support, Fraction) else support

    @cached_property
    def wanted(self) -> Array:
        """The decisions that rules may conclude."""
        if self.rules.conclude is None:
            return np.arange(len(self.totals))
        return np.unique([decision_place(self.table.outcome, value, self.rules) for value in self.rules.conclude])

    def _side(self, held_out: bool) -> list[str]:
        if not self.rules.holdout:
            return []
        return [("" if held_out else "NOT ") + objects.is_held_out(self.rules.holdout)]

    def relation(self, held_out: bool = False) -> Relation:
        tests = [self.table.test_of(self.segment)] if self.segment else []
        return self.table.relation.where(counting.all_of(tests + self._side(held_out)))

    def predicates(self) -> list[str]:
        """What picks the part out of the cleaned rows."""
        return ([self.table.predicate(self.segment)] if self.segment else []) + self._side(False)

    @cached_property
    def _both_sides(self) -> Rows:
        return self._all_rows()

    def rows(self, held_out: bool = False) -> Rows:
        rows = self._both_sides
        return rows.take(np.flatnonzero(rows.held_out == held_out)) if self.rules.holdout else rows

    def decisions(self, rows: Rows) -> Array:
        return rows.codes[self.table.outcome.name].astype(np.int64) - FIRST


def decision_place(outcome: Answers, value: str, rules: RuleSet) -> int:
    if (place := outcome.place(value)) is None:
        hint = f"{suggestion(value, outcome.values)}\n  a value that nobody has yet can be declared with `in {{…}}`"
        raise DataError(Diagnostic(f"no object has {outcome.name} = {value}", rules.span, hint))
    return place


def parts_of(table: DecisionTable, rules: RuleSet) -> Iterator[Part]:
    """The overall part, and then each segment that has objects."""
    population, size = table.population, len(table.outcome.values)
    if rules.holdout and table.is_on_cluster and not population.profile.key:
        hint = "add a `key` to the profile; a cluster's rows have no lasting numbers"
        raise DataError(Diagnostic("`holdout` on a cluster needs a key", rules.span, hint))
    finding = table.relation.where(f"NOT {objects.is_held_out(rules.holdout)}") if rules.holdout else table.relation
    context = [population.column(rules.by)] if rules.by else []
    found = tally(
        finding, [population.column(table.outcome.name)], population.weighing, f"decisions of {rules.name}", context
    )[0]
    if not found.cells:
        raise DataError(Diagnostic("`holdout` leaves no object to find rules on", rules.span, "hold out fewer"))
    decisions = np.array(found.cells) - FIRST
    yield Part(table, rules, None, total_by(decisions, found.masses, size), lambda: table.rows(rules.holdout))
    if not rules.by:
        return
    by = population.answers[rules.by]
    within = by.holders(np.array(found.context[0]))
    holders = cache(lambda: by.holders(table.rows(rules.holdout).codes[by.name]))

    def segment_rows(value: int) -> Rows:
        return table.rows(rules.holdout).take(holders()[value])

    for value in segment_values(population, rules.by):
        if len(inside := within[value]):
            totals = total_by(decisions[inside], found.masses[inside], size)
            yield Part(table, rules, by.condition(value), totals, partial(segment_rows, value))
