"""The conditions that a search may build premises from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ruleql.cells.answers import Answers
from ruleql.conditions import Bound, Condition, State
from ruleql.methods.counting import Marks
from ruleql.methods.search import possible_premises
from ruleql.methods.sets import Array, Sets, joined
from ruleql.mining.question import Question
from ruleql.states import FIRST


class FeatureConditions(NamedTuple):
    """One feature's conditions, numbered: its values, its lower bounds, its upper bounds, and its states.
    Each run of bounds goes from the narrowest to the widest."""

    answers: Answers
    values: Array
    """Places in the domain, as are the next two."""
    lower: Array
    upper: Array
    states: list[State]
    people: Array
    """How many of the table's objects gave each answer."""

    @property
    def size(self) -> int:
        return len(self.values) + len(self.lower) + len(self.upper) + len(self.states)

    @property
    def combinable(self) -> int:
        """How many of its first conditions may share a premise."""
        return len(self.values) * self.answers.feature.is_set

    def condition(self, number: int) -> Condition:
        answers = self.answers
        if number < len(self.values):
            return answers.condition(self.values[number])
        number -= len(self.values)
        for operator, steps in ((">=", self.lower), ("<=", self.upper)):
            if number < len(steps):
                return Bound(answers.name, operator, answers.values[steps[number]])
            number -= len(steps)
        return self.states[number]

    def common(self, least: float) -> "FeatureConditions":
        """Without the conditions that too few people satisfy."""
        answers = self.answers
        by_value = answers.by_value(self.people)
        up_to = np.cumsum(by_value[: answers.steps])
        from_on = np.cumsum(by_value[: answers.steps][::-1])[::-1]
        return self._replace(
            values=self.values[by_value[self.values] >= least],
            lower=self.lower[from_on[self.lower] >= least],
            upper=self.upper[up_to[self.upper] >= least],
            states=[state for state in self.states if self.people[state.admits(answers)].sum() >= least],
        )

    def marks(self, first: int) -> Marks:
        """Whom the conditions admit, when they are numbered from `first`."""
        answers, steps = self.answers, np.arange(self.answers.steps)
        numbers = np.full(len(answers.values), -1)
        numbers[self.values] = first + np.arange(len(self.values))
        owners, marked, runs = [answers.sets.owners()], [numbers[answers.sets.items]], []
        start = first + len(self.values)
        for limits, places in ((-self.lower, -steps), (self.upper, steps)):
            narrowest = np.searchsorted(limits, places)
            owners.append(FIRST + steps)
            marked.append(np.where(narrowest < len(limits), start + narrowest, -1))
            runs.append(slice(start, start := start + len(limits)))
        for number, state in enumerate(self.states, start):
            owners.append(np.flatnonzero(state.admits(answers)))
            marked.append(np.full(len(owners[-1]), number))
        is_mark = joined(marked) >= 0
        return Marks(Sets.from_pairs(joined(owners)[is_mark], joined(marked)[is_mark], len(answers)), runs)


def conditions_on_offer(question: Question) -> list[FeatureConditions]:
    features, offers = question.features, []
    domains, masses = question.everyone.domains(features), question.table.masses(features)
    for answers, is_known, mass in zip(features, domains, masses, strict=True):
        states = [State(answers.name, state) for state in ("missing", "empty")]
        occurring = [state for state in states if mass.people[state.admits(answers)].any()]
        inner_steps = np.flatnonzero(is_known[: answers.steps])[1:-1]
        values = np.flatnonzero(is_known)
        offers.append(FeatureConditions(answers, values, inner_steps[::-1], inner_steps, occurring, mass.people))
    return offers


def premise_numbers(offers: Sequence[FeatureConditions], longest: int) -> Array:
    """How many premises there could be of each length."""
    return np.array(possible_premises(((offer.size - offer.combinable, offer.combinable) for offer in offers), longest))
