"""Between a sample's features and the learner's axes: answers to slots, and masks back to conditions."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from ruleql import limits
from ruleql.cells.answers import Answers, NumberAnswers
from ruleql.conditions import Among, Bound, Condition, State
from ruleql.dataset.sample import Sample
from ruleql.methods.kernels.scoring import FIRST_SLOT, MISSING_SLOT, SILENT_SLOT
from ruleql.methods.scoring.axes import MOST_SLOTS, Axis
from ruleql.methods.sets import Array
from ruleql.mining.offers import at_cuts
from ruleql.states import EMPTY, FIRST, UNKNOWN

_CUTS, _FINEST = 31, 399
_MOST_VALUES = MOST_SLOTS - FIRST_SLOT - 1


class FeatureAxis(NamedTuple):
    """One axis of the learner, with the conditions that its slots stand for."""

    answers: Answers
    shape: Axis
    slots: Array
    """Each answer's."""
    lower: Sequence[Condition] = ()
    """For each step but the first, the condition that admits it and the later ones."""
    upper: Sequence[Condition] = ()
    """For each step but the last, the condition that admits it and the earlier ones."""
    named: Sequence[Condition] = ()

    def conditions(self, mask: int) -> list[Condition]:
        """A mask as a spec would write it: one condition, or two bounds."""
        name, shape = self.answers.name, self.shape
        if mask in (1 << MISSING_SLOT, shape.answered):
            return [State(name, "answered" if mask == shape.answered else "missing")]
        first, last = shape.bounds(mask)
        if (first, last) != (None, None):
            lower = [self.lower[first - 1]] if first else []
            upper = [] if last is None else [self.upper[last]]
            return lower + upper
        left_out = mask ^ shape.answered
        if left_out.bit_count() == 1 and mask.bit_count() > 1:
            return [Among(name, self._named(left_out)[0].values, wanted="none")]
        named = self._named(mask)
        return named if len(named) == 1 else [Among(name, tuple(condition.values[0] for condition in named))]

    def _named(self, mask: int) -> list[Condition]:
        return [
            condition for slot, condition in enumerate(self.named, FIRST_SLOT + self.shape.steps) if mask >> slot & 1
        ]


def feature_axes(sample: Sample, features: Sequence[Answers]) -> list[FeatureAxis]:
    """A condition only names a value that enough people gave for it to be shown."""
    cut = _at_cuts(features, sample)
    axes: list[FeatureAxis] = []
    for (answers, cuts), mass in zip(cut, sample.masses([answers for answers, _ in cut]), strict=True):
        people = answers.by_value(mass.people)
        has_states = bool(mass.people[State(answers.name, "missing").admits(answers)].any())
        if answers.feature.is_number:
            bounds = ([Bound(answers.name, side, limit) for limit in cuts] for side in (">", "<="))
            shape = Axis(len(cuts) + 1, 0, False, has_states)
            axes.append(FeatureAxis(answers, shape, _slots(np.arange(len(people))), *bounds))
        elif answers.feature.is_set:
            axes += _set_axes(answers, people, mass.people[EMPTY], has_states)
        else:
            axes.append((_scale_axis if answers.steps else _category_axis)(answers, people, has_states))
    return [axis for axis in axes if axis.shape.on_offer]


def _at_cuts(features: Sequence[Answers], sample: Sample) -> list[tuple[Answers, list[str]]]:
    """Where one value fills most quantiles, as 0 often does, the others are cut more finely."""
    cut = at_cuts(features, sample, _CUTS)
    for at, (answers, (_, cuts)) in enumerate(zip(features, cut, strict=True)):
        if not isinstance(answers, NumberAnswers) or 2 * len(cuts) >= _CUTS:
            continue
        [found] = sample.distributions([answers], _CUTS)
        if found and found.distinct > _CUTS + 1:
            [(_, finer)] = at_cuts([answers], sample, min(_CUTS * (_CUTS + 1) // (len(cuts) + 1), _FINEST))
            kept = finer[:: ceil(len(finer) / (_MOST_VALUES - 1))]
            cut[at] = answers.cut_at(map(float, kept)), kept
    return cut


def _slots(of_answered: Array, empty: int = 0) -> Array:
    """Each answer's slot, from the place of each one past the states."""
    slots = np.append(np.full(FIRST, MISSING_SLOT), FIRST_SLOT + of_answered)
    slots[UNKNOWN], slots[EMPTY] = SILENT_SLOT, FIRST_SLOT + empty
    return slots.astype(np.uint8)


def _commonest(people: Array, most: int) -> Array:
    common = np.argsort(-people, kind="stable")[:most]
    return np.sort(common[people[common] >= limits.SMALLEST_GROUP])


def _category_axis(answers: Answers, people: Array, has_states: bool) -> FeatureAxis:
    named = _commonest(people, _MOST_VALUES)
    places = np.full(len(people), len(named))
    places[named] = np.arange(len(named))
    shape = Axis(0, len(named), bool(people.sum() > people[named].sum()), has_states)
    return FeatureAxis(answers, shape, _slots(places), named=[answers.condition(value) for value in named.tolist()])


def _scale_axis(answers: Answers, people: Array, has_states: bool) -> FeatureAxis:
    """A rare step joins the one after it, and so do most steps of a very long scale."""
    steps, has_other = people[: answers.steps], bool(people[answers.steps :].any())
    common = np.flatnonzero(steps >= limits.SMALLEST_GROUP)
    if len(common) > _CUTS + 1:
        shares = np.arange(1, _CUTS + 2) / (_CUTS + 1) * steps[common].sum()
        common = np.unique(common[np.minimum(np.searchsorted(np.cumsum(steps[common]), shares), len(common) - 1)])
    ends, size = common[:-1].tolist(), max(len(common), 1)
    places = np.append(np.searchsorted(ends, np.arange(answers.steps)), np.full(len(people) - answers.steps, size))

    # A declared scale has nothing past its ends, so those are simply named.
    is_closed = not answers.feature.is_open

    def lower(end: int) -> Condition:
        is_next_common = steps[end + 1] >= limits.SMALLEST_GROUP
        if is_next_common and is_closed and end + 2 == answers.steps:
            return answers.condition(end + 1)
        return Bound(answers.name, *((">=", answers.values[end + 1]) if is_next_common else (">", answers.values[end])))

    upper = [
        Bound(answers.name, "<=", answers.values[end]) if end or not is_closed else answers.condition(0) for end in ends
    ]
    return FeatureAxis(answers, Axis(size, 0, has_other, has_states), _slots(places), list(map(lower, ends)), upper)


def _set_axes(answers: Answers, people: Array, empty: float, has_states: bool) -> Iterator[FeatureAxis]:
    """One for the set's states, and one for each option, whose two steps are lacking it and having it."""
    name, is_empty = answers.name, int(empty >= limits.SMALLEST_GROUP)
    slots = _slots(np.full(len(answers) - FIRST, is_empty))
    yield FeatureAxis(answers, Axis(0, is_empty, True, has_states), slots, named=[State(name, "empty")] * is_empty)
    holders = answers.holders(np.arange(len(answers)))
    for value in _commonest(people, limits.SCORECARD_OPTIONS).tolist():
        slots, option = _slots(np.zeros(len(answers) - FIRST, int)), (answers.values[value],)
        slots[holders[value]] += 1
        has, lacks = Among(name, option, of_set=True), Among(name, option, of_set=True, wanted="none")
        yield FeatureAxis(answers, Axis(2, 0, False, False), slots, [has], [lacks])
