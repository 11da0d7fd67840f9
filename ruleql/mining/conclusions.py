"""What rules may conclude: conditions on the decision, which may overlap."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ruleql.cells.answers import Answers
from ruleql.conditions import Among, Condition
from ruleql.dataset.sample import Sample
from ruleql.diagnostics import DataError, Diagnostic, suggestion
from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array, Sets, groups, joined


class Conclusions:
    def __init__(self, decision: Answers, conditions: list[Condition], of_answer: Sets) -> None:
        self.decision = decision
        self.conditions = conditions
        self.of_answer = of_answer
        """For each answer to the decision, the conclusions that it satisfies."""

    @classmethod
    def usual(cls, decision: Answers, everyone: Sample | None = None) -> "Conclusions":
        """One for each value. `everyone` leaves out the held-out objects, whose values must not count."""
        is_known = everyone.domains([decision])[0] if everyone else np.ones(len(decision.values), bool)
        held = decision.sets.keep_items(is_known[decision.sets.items])
        conditions = [decision.condition(value) for value in np.flatnonzero(is_known).tolist()]
        return cls(decision, conditions, Sets(held.sizes, (np.cumsum(is_known) - 1)[held.items]))

    @classmethod
    def named(cls, decision: Answers, written: Sequence[Condition]) -> "Conclusions":
        """Those of the spec, each once."""
        for value in (value for condition in written if isinstance(condition, Among) for value in condition.values):
            if decision.place(value) is None:
                hint = f"{suggestion(value, decision.values)}\n"
                hint += "  a value that nobody has yet can be declared with `in {…}`"
                raise DataError(Diagnostic(f"no object has {decision.name} = {value}", hint=hint))
        conditions = list(dict.fromkeys(map(decision.spelt, written)))
        admitted = [np.flatnonzero(condition.admits(decision)) for condition in conditions]
        numbers = np.repeat(np.arange(len(conditions)), [len(answers) for answers in admitted])
        return cls(decision, conditions, Sets.from_pairs(joined(admitted), numbers, len(decision)))

    def __len__(self) -> int:
        return len(self.conditions)

    def totals(self, by_answer: Mass) -> Mass:
        """The mass of each conclusion, from that of each answer to the decision."""
        return by_answer[self.of_answer.owners()].by(self.of_answer.items, len(self))

    @cached_property
    def _has_one_answer_each(self) -> bool:
        return bool(np.bincount(self.of_answer.items).max(initial=0) <= 1)

    def within(self, owners: Array, answers: Array, mass: Mass, is_distinct: bool = False) -> tuple[Array, Array, Mass]:
        """From the mass of some (group, answer to the decision) pairs, that of each (group, conclusion) that occurs."""
        satisfied = self.of_answer.take(answers)
        pairs = satisfied.owners()
        owners, concluded, mass = owners[pairs], satisfied.items, mass[pairs]
        if is_distinct and self._has_one_answer_each:
            return owners, concluded, mass
        kinds, first = groups(owners * np.int64(len(self)) + concluded)
        return owners[first], concluded[first], mass.by(kinds, len(first))
