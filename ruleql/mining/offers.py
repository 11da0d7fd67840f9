"""The conditions that a search may build premises from."""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from ruleql.cells.answers import Answers, NumberAnswers
from ruleql.conditions import Bound, Condition, State
from ruleql.dataset.sample import Sample
from ruleql.methods.counting import Marks
from ruleql.methods.cuts import USUAL_CUTS
from ruleql.methods.search.terms import Conditions, Ladder, Ways, possible_premises
from ruleql.methods.sets import Array, Sets, joined
from ruleql.mining.premises import Premises, text_ranks
from ruleql.states import FIRST
from ruleql.text import number_text

_FEWEST_RUNGS = 5
"""A number with fewer cuts is quicker to count on bitsets than in cubes."""
_NONE = np.zeros(0, np.int64)


class FeatureConditions(NamedTuple):
    """One feature's conditions, numbered: its values, its lower bounds, its upper bounds, and its states.
    Each run of bounds goes from the narrowest to the widest."""

    answers: Answers
    values: Array
    """The place in the domain of each value that a condition may name."""
    lower: Array
    """For each lower bound, the first step that it admits."""
    upper: Array
    """For each upper bound, the last step that it admits."""
    states: list[State]
    people: Array
    """How many of the table's objects gave each answer."""
    cuts: Sequence[str] = ()
    """Of a number, between its ranges."""
    ends: tuple[int, int] | None = None
    """Of a scale, its first step and its last."""

    @property
    def size(self) -> int:
        return len(self.values) + len(self.lower) + len(self.upper) + len(self.states)

    @property
    def is_ladder(self) -> bool:
        """Whether it is a number with enough cuts to be counted in cubes."""
        return len(self.cuts) >= _FEWEST_RUNGS

    @property
    def ways(self) -> Ways:
        together = len(self.values) * self.answers.feature.is_set
        return Ways(self.size - together, together, comb(len(self.cuts), 2))

    def condition(self, number: int) -> Condition:
        """The one with this number."""
        answers = self.answers
        if number < len(self.values):
            return answers.condition(self.values[number])
        if (number := number - len(self.values)) < len(self.lower):
            step = self.lower[number]
            if self.cuts:
                return Bound(answers.name, ">", self.cuts[step - 1])
            return Bound(answers.name, ">=", answers.values[step])
        if (number := number - len(self.lower)) < len(self.upper):
            return Bound(answers.name, "<=", (self.cuts or answers.values)[self.upper[number]])
        return self.states[number - len(self.upper)]

    def common(self, least: float) -> "FeatureConditions":
        """Without the conditions that too few people satisfy. A ladder keeps all its rungs."""
        answers = self.answers
        by_value = answers.by_value(self.people)
        up_to = np.cumsum(by_value[: answers.steps])
        from_on = np.cumsum(by_value[: answers.steps][::-1])[::-1]
        return self._replace(
            values=self.values[by_value[self.values] >= least],
            lower=self.lower[(from_on[self.lower] >= least) | self.is_ladder],
            upper=self.upper[(up_to[self.upper] >= least) | self.is_ladder],
            states=[state for state in self.states if self.people[state.admits(answers)].sum() >= least],
        )

    def families(self) -> Array:
        """For each condition, a number from 0 up to the size + 2 that it shares with those of its family."""
        lower, upper = self.size, self.size + 1
        families = np.arange(self.size)
        bounds = slice(len(self.values), len(self.values) + len(self.lower) + len(self.upper))
        families[bounds] = [lower] * len(self.lower) + [upper] * len(self.upper)
        for step, family in zip(self.ends or (), (upper, lower), strict=False):
            families[np.flatnonzero(self.values == step)] = family
        return families

    def successors(self) -> Array:
        """For each condition, the first later one that may share a premise with it."""
        successors = np.full(self.size, self.size)
        if self.answers.feature.is_set:
            successors[: len(self.values)] = np.arange(len(self.values)) + 1
        elif self.cuts:
            successors[: len(self.lower)] = len(self.lower)
        return successors

    def without_rungs(self) -> "FeatureConditions":
        """Those that have a bitset."""
        return self._replace(lower=_NONE, upper=_NONE) if self.is_ladder else self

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
            runs.append(slice(start, start + len(limits)))
            start += len(limits)
        for number, state in enumerate(self.states, start):
            owners.append(np.flatnonzero(state.admits(answers)))
            marked.append(np.full(len(owners[-1]), number))
        is_mark = joined(marked) >= 0
        direct = Sets.from_pairs(joined(owners)[is_mark], joined(marked)[is_mark], len(answers))
        on_axis = np.append(np.full(FIRST, len(steps) + 1), steps + 1)
        return Marks(direct, runs, on_axis if self.is_ladder else None)


def at_cuts(features: Sequence[Answers], sample: Sample, cuts: int = USUAL_CUTS) -> list[tuple[Answers, list[str]]]:
    """The features with each number cut into ranges, and the cuts as a spec writes them."""
    numbers = [answers for answers in features if isinstance(answers, NumberAnswers)]
    found: dict[Answers, tuple[Answers, list[str]]] = {}
    for answers, distribution in zip(numbers, sample.distributions(numbers, cuts), strict=True):
        limits = list(map(number_text, distribution.cuts(cuts))) if distribution else []
        found[answers] = answers.cut_at(map(float, limits)), limits
    return [found.get(answers, (answers, [])) for answers in features]


def conditions_on_offer(
    features: Sequence[Answers], sample: Sample, table: Sample, everyone: Sample, cuts: int = USUAL_CUTS
) -> list[FeatureConditions]:
    """A number's are those of the sample. Any other feature offers the same in every segment of a table: the values
    that are known among `everyone`, and the states that occur in the `table`."""
    cut = at_cuts(features, sample, cuts)
    numbers = [answers for answers, _ in cut if answers.feature.is_number]
    others = [answers for answers in features if not answers.feature.is_number]
    masses = dict(zip([*numbers, *others], [*sample.masses(numbers), *table.masses(others)], strict=True))
    domains, offers = dict(zip(others, everyone.domains(others), strict=True)), []
    for answers, limits in cut:
        people, states = masses[answers].people, [State(answers.name, state) for state in ("missing", "empty")]
        states = [state for state in states if people[state.admits(answers)].any()]
        if answers.feature.is_number:
            ranges = np.arange(len(limits) + 1)
            states += [State(answers.name, "answered")] if states else []
            offers.append(FeatureConditions(answers, _NONE, ranges[:0:-1], ranges[:-1], states, people, limits))
        else:
            steps = np.flatnonzero(domains[answers][: answers.steps])
            inner, ends = steps[1:-1], (steps[0], steps[-1]) if len(steps) else None
            values = np.flatnonzero(domains[answers])
            offers.append(FeatureConditions(answers, values, inner[::-1], inner, states, people, ends=ends))
    return offers


def premise_numbers(offers: Sequence[FeatureConditions], longest: int) -> Array:
    """How many premises there could be of each length."""
    return possible_premises((offer.ways for offer in offers), longest)


class NumberedConditions:
    """The conditions of all features that enough people satisfy, in one numbering."""

    def __init__(self, offers: Sequence[FeatureConditions], least: float) -> None:
        self._offers = [offer.common(least) for offer in offers]
        self._firsts = np.cumsum([0, *(offer.size for offer in self._offers)])
        self.features = [offer.answers for offer in offers]
        self.marks: list[Marks] = []
        families, plain, successors, ladders, bitsets = [], [], [], [], 0
        for at, (offer, first) in enumerate(zip(self._offers, self._firsts.tolist(), strict=False)):
            bare = offer.without_rungs()
            families.append(first + 2 * at + offer.families())
            plain.append(first + offer.size - bare.size + np.arange(bare.size))
            successors.append(bitsets + bare.successors())
            ladders += [Ladder(first, text_ranks(offer.cuts))] if offer.is_ladder else []
            self.marks.append(bare.marks(bitsets))
            bitsets += bare.size
        on_offer = sum(offer.size for offer in offers)
        self.for_search = Conditions(joined(families), joined(plain), joined(successors), ladders, on_offer)

    def premises(self, numbers: Array) -> Premises:
        """From (premises, width) numbers, padded with -1."""
        used, places = np.unique(np.append(numbers.ravel(), -1), return_inverse=True)
        owners = np.searchsorted(self._firsts, used[1:], side="right") - 1
        pairs = zip(owners.tolist(), (used[1:] - self._firsts[owners]).tolist(), strict=True)
        conditions = [self._offers[owner].condition(number) for owner, number in pairs]
        return Premises(conditions, places[:-1].reshape(numbers.shape) - 1)
