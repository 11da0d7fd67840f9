"""What rules may conclude: conditions on the decision, which may overlap."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ruleql.cells.answers import Answers
from ruleql.conditions import Among, Bound, Condition
from ruleql.dataset.sample import Sample
from ruleql.diagnostics import DataError, Diagnostic, suggestion
from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array, Sets, groups, joined
from ruleql.text import number_text


def two_ends(number: Answers, sample: Sample) -> list[Condition]:
    """About the lowest quarter of a number's answers, and the highest. None where it has one value."""
    [distribution] = sample.distributions([number])
    if not (ends := distribution and distribution.ends()):
        return []
    return [Bound(number.name, "<=", number_text(ends[0])), Bound(number.name, ">", number_text(ends[1]))]


class Conclusions:
    """Numbered, each with the answers to the decision that satisfy it."""

    def __init__(self, decision: Answers, conditions: list[Condition], of_answer: Sets) -> None:
        self.decision = decision
        self.conditions = conditions
        self.of_answer = of_answer
        """For each answer to the decision, the conclusions that it satisfies."""

    @classmethod
    def usual(cls, decision: Answers, everyone: Sample | None = None) -> "Conclusions":
        """One for each value, or a number's two ends. `everyone` leaves out the held-out objects."""
        if decision.feature.is_number:
            return cls.named(decision, two_ends(decision, everyone) if everyone else [])
        is_known = everyone.domains([decision])[0] if everyone else np.ones(len(decision.values), bool)
        held = decision.sets.keep_items(is_known[decision.sets.items])
        conditions = [decision.condition(value) for value in np.flatnonzero(is_known).tolist()]
        return cls(decision, conditions, Sets(held.sizes, (np.cumsum(is_known) - 1)[held.items]))

    @classmethod
    def named(cls, decision: Answers, written: Sequence[Condition]) -> "Conclusions":
        """Those of the spec, each once."""
        naming = (c for c in written if isinstance(c, Among) and not decision.feature.is_number)
        for value in (value for condition in naming for value in condition.values):
            if decision.place(value) is None:
                hint = f"{suggestion(value, decision.values)}\n"
                hint += "  a value that nobody has yet can be declared with `in {…}`"
                raise DataError(Diagnostic(f"no object has {decision.name} = {value}", hint=hint))
        conditions = list(dict.fromkeys(map(decision.spelt, written)))
        decision = decision.resolving(conditions)
        admitted = [np.flatnonzero(condition.admits(decision)) for condition in conditions]
        numbers = np.repeat(np.arange(len(conditions)), [len(answers) for answers in admitted])
        return cls(decision, conditions, Sets.from_pairs(joined(admitted), numbers, len(decision)))

    def __len__(self) -> int:
        return len(self.conditions)

    def exclusive_groups(self) -> list[list[int]]:
        """The conclusions in groups, of each of which an object satisfies at most one."""
        if self.of_answer.sizes.max(initial=0) <= 1:
            return [list(range(len(self)))] if len(self) else []
        return [[number] for number in range(len(self))]

    def strata(self, group: Sequence[int]) -> Array:
        """For each answer to the decision, the place in the group of its conclusion, or else the group's size."""
        places = np.full(len(self), len(group))
        places[group] = np.arange(len(group))
        strata = np.full(len(self.decision), len(group))
        np.minimum.at(strata, self.of_answer.owners(), places[self.of_answer.items])
        return strata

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
        keys = owners * np.int64(len(self)) + concluded
        if (span := int(keys.max(initial=0)) + 1) <= len(keys):
            occurring = np.flatnonzero(np.bincount(keys))
            return *np.divmod(occurring, len(self)), mass.by(keys, span)[occurring]
        kinds, first = groups(keys)
        return owners[first], concluded[first], mass.by(kinds, len(first))
