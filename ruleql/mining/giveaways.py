"""Conditions that fix a decision almost perfectly: often they were only recorded after it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ruleql.cells.answers import Answers
from ruleql.conditions import Condition
from ruleql.dataset.sample import Sample
from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array
from ruleql.mining.conclusions import Conclusions
from ruleql.mining.offers import at_cuts
from ruleql.states import FIRST, UNKNOWN

_FEWEST_PEOPLE = 20
_MOST_ERRORS = 0.02
_LEAST_COVERAGE = 0.5
_MOST_STEPS = 50


class Giveaway(NamedTuple):
    """A feature that all but fixes a conclusion."""

    feature: str
    conclusion: Condition
    picked_out: float
    """The people with the conclusion whom the feature points to, of `concluding` in all."""
    concluding: float


def giveaways(sample: Sample, features: Sequence[Answers], conclusions: Conclusions) -> Iterator[Giveaway]:
    """The features whose answers point, almost without error, to at least half of a conclusion's people."""
    totals = conclusions.totals(sample.masses([conclusions.decision])[0]).people
    everyone = sample.total.people
    possible = (totals >= _FEWEST_PEOPLE) & (totals <= everyone - _FEWEST_PEOPLE)
    if not possible.any():
        return
    # A decision that nearly all have is easy to be right about.
    allowed = np.minimum(_MOST_ERRORS, (1 - totals / everyone) / 20)

    def telling(groups: Array, decisions: Array, people: Array, combine: np.ufunc) -> Array:
        """For each conclusion, its people in the groups where hardly anyone is without it."""
        sizes = np.bincount(groups, people)
        large = np.flatnonzero(sizes[groups] >= _FEWEST_PEOPLE)
        group, concluded, both = conclusions.within(groups[large], decisions[large], Mass(people[large, None]))
        is_telling = sizes[group] - both.people <= allowed[concluded] * sizes[group]
        covered = np.zeros(len(conclusions))
        combine.at(covered, concluded[is_telling], both.people[is_telling])
        return covered

    features = [answers for answers, _ in at_cuts(features, sample)]
    for answers, counts in zip(features, sample.cross(features, [conclusions.decision]), strict=True):
        known = counts.answers != UNKNOWN
        codes, decisions, people = counts.answers[known], counts.context[0][known], counts.mass.people[known]
        by_state = telling((codes >= FIRST).astype(np.int64), decisions, people, np.maximum)
        held = answers.tolerance_cells
        if answers.feature.is_set:
            # Most options are too rare to cover any conclusion.
            is_common = sample.population.value_people(answers.name) >= _LEAST_COVERAGE * totals[possible].min()
            held = held.keep_items(np.append(is_common, [True, True])[held.items])
        held = held.take(codes)
        spread = np.repeat(decisions, held.sizes), np.repeat(people, held.sizes)
        # The groups of a set's values overlap, so they cannot be added up.
        by_value = telling(held.items, *spread, np.maximum if answers.feature.is_set else np.add)
        picked_out = np.maximum(by_state, by_value) * possible
        # The ranges of a number can each be too small to tell, where all those past some cut are not.
        is_step = (codes >= FIRST) & (codes < FIRST + answers.steps)
        for cut in range(FIRST + 1, FIRST + answers.steps) if answers.steps <= _MOST_STEPS else ():
            sides = (codes[is_step] >= cut).astype(np.int64), decisions[is_step], people[is_step]
            picked_out = np.maximum(picked_out, telling(*sides, np.maximum) * possible)
        worst = int((picked_out / np.maximum(totals, 1)).argmax())
        if picked_out[worst] >= _LEAST_COVERAGE * max(totals[worst], 1):
            yield Giveaway(answers.name, conclusions.conditions[worst], picked_out[worst], totals[worst])
