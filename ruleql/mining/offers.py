"""The conditions that a search may build premises from."""

from typing import NamedTuple

import numpy as np

from ruleql import limits
from ruleql.cells.answers import EMPTY, FIRST, MISSING, NOT_ASKED, Answers
from ruleql.diagnostics import limit_error
from ruleql.methods.measures import PEOPLE
from ruleql.methods.search import possible_premises
from ruleql.methods.sets import Array, Sets, ranges
from ruleql.mining.parts import Part
from ruleql.model import Condition


class Offer(NamedTuple):
    """One feature's conditions, numbered: its values, then >=, then <=, then missing and empty."""

    answers: Answers
    thresholds: int
    states: list[int]
    people: Array
    """How many of the table's objects gave each answer."""

    @classmethod
    def of(cls, part: Part, answers: Answers) -> "Offer":
        people = part.table.answer_masses(answers)[:, PEOPLE]
        is_scale = answers.feature.ordered and not answers.feature.is_set
        occurring = {MISSING: people[MISSING] + people[NOT_ASKED], EMPTY: people[EMPTY]}
        states = [state for state, count in occurring.items() if count]
        return cls(answers, max(len(answers.values) - 2, 0) * is_scale, states, people)

    @property
    def size(self) -> int:
        return len(self.answers.values) + 2 * self.thresholds + len(self.states)

    @property
    def combinable(self) -> int:
        """How many of its first conditions may share a premise."""
        return len(self.answers.values) * self.answers.feature.is_set

    def condition(self, number: int) -> Condition:
        values = self.answers.values
        if number < len(values):
            return self.answers.condition(number)
        if (number := number - len(values)) < 2 * self.thresholds:
            operator = ">=" if number < self.thresholds else "<="
            return Condition(self.answers.name, operator, (values[1 + number % self.thresholds],))
        return self.answers.condition(len(values) + (self.states[number - 2 * self.thresholds] == EMPTY))

    def satisfied(self) -> Sets:
        """The conditions that each answer satisfies."""
        answers, size, steps = self.answers, len(self.answers.values), self.thresholds
        owners, conditions = [answers.sets.owners()], [answers.sets.items]
        if size * steps * 32 > limits.SEARCH_BYTES:
            message = f"{answers.name} has {size:,} ordered values, too many to try each as a threshold"
            raise limit_error(message, "put them into `bins`")
        if steps:
            values = np.arange(size)
            above = np.maximum(values - 1, 0)
            for starts, sizes in (
                (np.full(size, size), np.minimum(values, steps)),
                (size + steps + above, steps - above),
            ):
                owners.append(np.repeat(FIRST + values, sizes))
                conditions.append(ranges(starts, sizes))
        for number, state in enumerate(self.states, size + 2 * steps):
            owners.append(np.array([MISSING, NOT_ASKED] if state == MISSING else [EMPTY]))
            conditions.append(np.full(len(owners[-1]), number))
        return Sets.from_pairs(np.concatenate(owners), np.concatenate(conditions), len(answers))


def premise_numbers(part: Part, longest: int) -> Array:
    """How many premises there could be of each length."""
    offers = (Offer.of(part, answers) for answers in part.conditions)
    return np.array(possible_premises(((offer.size - offer.combinable, offer.combinable) for offer in offers), longest))
