"""The pairs of a profile's questions that say much the same."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ruleql import limits
from ruleql.cells.answers import Answers
from ruleql.dataset.queried import QueriedSample
from ruleql.dataset.rows import Rows
from ruleql.dataset.sample import Sample
from ruleql.diagnostics import limit_error, wordless_listing
from ruleql.methods import likeness
from ruleql.methods.likeness import Variable
from ruleql.methods.sets import Array
from ruleql.model import Evaluation
from ruleql.sources.opened import Remark
from ruleql.states import FIRST

_FEW_STEPS = 12
"""A longer scale is quicker to rank than to table."""
_NEARLY = 1 - 1e-9


class Pair(NamedTuple):
    """A row of the table `feature_pairs`."""

    feature: str
    other: str
    n: float
    strength: float
    measure: str
    is_reversed: bool


def alike_pairs(sample: Sample, settings: Evaluation) -> tuple[list[Pair], list[Remark]]:
    """In the profile's order, and with what the receipt should say."""
    population, least = sample.population, (settings.alike or 1) * _NEARLY
    questions = [population.answers[name] for name in population.profile.starred]
    single = [answers for answers in questions if answers.values and not answers.feature.is_set]
    features = [answers for answers in single if _is_ordered(answers) or len(answers.values) <= limits.ALIKE_VALUES]
    remarks = []
    if left_out := [answers.name for answers in single if answers not in features]:
        remarks.append(Remark("not_compared", len(left_out), wordless_listing(left_out)))
    if len(features) < 2:
        return [], remarks
    _check_size(features, min(population.source_rows, limits.ALIKE_ROWS), settings)
    # The draw is made in SQL, so that it is the same wherever the objects are.
    drawn = QueriedSample(population) if population.source_rows > limits.ALIKE_ROWS else sample
    rows = drawn.in_memory(limits.ALIKE_ROWS).rows(features)
    if (people := rows.mass.people.sum()) < population.total.people:
        remarks.append(Remark("compared_on_draw", float(people)))
    people, strengths = _strengths(rows, features, least, sample.independence)
    pairs = []
    for first, second in np.argwhere(np.triu(np.abs(strengths) >= least, 1)).tolist():
        one, other, strength = features[first], features[second], float(strengths[first, second])
        if not one.feature.shares_a_column(other.feature):
            measure = "spearman" if _is_ordered(one) and _is_ordered(other) else "cramer"
            pairs.append(
                Pair(one.name, other.name, people[first, second], min(abs(strength), 1), measure, strength < 0)
            )
    return pairs, remarks


def _is_ordered(answers: Answers) -> bool:
    return answers.steps > 0


def _is_taken_by_fifths(answers: Answers) -> bool:
    return answers.feature.is_number or len(answers.values) > limits.ALIKE_VALUES


def _check_size(features: Sequence[Answers], rows: int, settings: Evaluation) -> None:
    levels = sum(5 if _is_taken_by_fifths(answers) else len(answers.values) for answers in features)
    if (steps := max(rows, 2_000) * levels**2) > limits.ALIKE_STEPS:
        raise limit_error(
            f"`alike` would take {steps:,} steps to compare {levels:,} values, and the limit is {limits.ALIKE_STEPS:,}",
            "remove `alike`, or evaluate a profile with fewer features",
            settings.span.place if settings.span else None,
        )


def _variable(rows: Rows, answers: Answers, size: int) -> Variable:
    """A number's distinct values, or the first so many values of another feature."""
    if answers.feature.is_number:
        [numbers] = rows.numbers([answers])
        distinct, places = np.unique(numbers, return_inverse=True)
        return Variable(np.where(np.isnan(numbers), -1, places).astype(np.int32), len(distinct))
    levels = rows.codes([answers])[0] - FIRST
    return Variable(np.where((levels >= 0) & (levels < size), levels, -1), size)


def _strengths(rows: Rows, features: Sequence[Answers], least: float, independence: float) -> tuple[Array, Array]:
    """For each two features: the people who answered both, and their signed strength, which may be 0 if it is weak."""
    rows.numbers([answers for answers in features if answers.feature.is_number])
    whole = [_variable(rows, answers, len(answers.values)) for answers in features]
    is_ordered = np.array(list(map(_is_ordered, features)))
    is_short = np.array([not a.feature.is_number and a.steps == len(a.values) <= _FEW_STEPS for a in features])
    people, strengths = np.zeros((2, len(features), len(features)))

    # Without a category to go against, only the short scales need a table.
    in_table = np.flatnonzero(is_short | (not is_ordered.all()))
    coarse = [
        likeness.in_fifths(whole[at], rows.mass.weight) if _is_taken_by_fifths(features[at]) else whole[at]
        for at in in_table.tolist()
    ]
    if coarse:
        found, cells = likeness.tabled(coarse, rows.mass, independence), np.ix_(in_table, in_table)
        people[cells] = found.people
        strengths[cells] = np.where(np.outer(is_short, is_short)[cells], found.spearman, found.cramer)

    to_rank = np.triu(np.outer(is_ordered, is_ordered) & ~np.outer(is_short, is_short), 1)
    if to_rank.any():
        strengths[to_rank] = 0
        ordered = np.flatnonzero(is_ordered).tolist()
        # The `other` of a scale is none of its steps.
        steps = {
            at: _variable(rows, features[at], features[at].steps) if features[at].feature.adds_other else whole[at]
            for at in ordered
        }
        to_rank[np.ix_(ordered, ordered)] &= likeness.may_correlate(list(steps.values()), rows.mass.weight, least)
        for first, second in np.argwhere(to_rank).tolist():
            people[first, second], strengths[first, second] = likeness.spearman(steps[first], steps[second], rows.mass)
    return people, strengths
