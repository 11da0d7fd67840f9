"""A sample's answers counted within groups."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from ruleql import limits
from ruleql.cells.answers import Answers
from ruleql.conditions import Among
from ruleql.dataset.sample import Sample
from ruleql.diagnostics import limit_error
from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array
from ruleql.mining.conclusions import Conclusions
from ruleql.model import Crosstab
from ruleql.states import EMPTY
from ruleql.text import number_text

_MOST_COMBINATIONS = 20_000
"""Of one feature's answers with those of several banners. Past this, one pass for all of them saves nothing."""


class Question(NamedTuple):
    """The rows that one feature gives a crosstab, among all who answered."""

    values: Conclusions
    base: Mass
    having: Mass
    """Of each value."""
    mean: float | None


class Banner(NamedTuple):
    """The columns that one `by` feature gives a crosstab."""

    answers: Answers
    groups: Array
    """The values that somebody has, by their place in the domain."""


class Panel(NamedTuple):
    """One question by one banner. Each array has one entry a cell: value by value, and within that group by group."""

    question: Question
    banner: Banner
    values: Array
    """By their place among the question's values."""
    groups: Array
    """By their place in the banner's domain."""
    everyone: Mass
    """All who answered both."""
    base: Mass
    """Those of them in the group."""
    having: Mass
    """Those of them who have the value."""
    both: Mass
    """Those in the group who have the value."""
    means: Array
    """A number's mean in the group; NaN for any other feature."""


class Tabulation(NamedTuple):
    """A whole crosstab, counted."""

    questions: list[Question]
    banners: list[Banner]
    panels: list[Panel]


def tabulate(sample: Sample, crosstab: Crosstab) -> Tabulation:
    """Every row against every banner, except a feature against itself."""
    answers = sample.population.answers
    banners = [Banner(answers[name], np.array(sample.segment_values(answers[name]), int)) for name in crosstab.by]
    features = [answers[name] for name in crosstab.rows if crosstab.by != (name,)]
    _check_size(features, banners, crosstab)
    numbers = [feature for feature in features if feature.feature.is_number]
    means = dict(zip(numbers, _means(sample, numbers), strict=True))
    rows = [_rows(feature, sample) for feature in features]
    ranged = [values.decision for values in rows]
    questions = [
        Question(values, mass[EMPTY:].sum(), values.totals(mass), means.get(feature))
        for feature, values, mass in zip(features, rows, sample.masses(ranged), strict=True)
    ]
    crossed = dict(_crossed(sample, ranged, [banner.answers for banner in banners]))
    group_means = [_group_means(sample, numbers, banner) for banner in banners]
    panels = [
        _panel(question, banner, *crossed[question.values.decision, banner.answers], within.get(feature))
        for feature, question in zip(features, questions, strict=True)
        for banner, within in zip(banners, group_means, strict=True)
        if feature is not banner.answers
    ]
    return Tabulation(questions, banners, panels)


def _check_size(features: Sequence[Answers], banners: Sequence[Banner], crosstab: Crosstab) -> None:
    rows = sum(2 if answers.feature.is_number else len(answers.values) for answers in features)
    if (cells := rows * sum(len(banner.groups) for banner in banners)) > limits.CROSSTAB_CELLS:
        largest = max([*features, *(banner.answers for banner in banners)], key=lambda answers: len(answers.values))
        raise limit_error(
            f"this crosstab would have {cells:,} cells, and the limit is {limits.CROSSTAB_CELLS:,}",
            f"{largest.name} has {len(largest.values):,} values; leave it out, as with `rows * except`, or group them",
            crosstab.span.place,
        )


def _rows(feature: Answers, sample: Sample) -> Conclusions:
    """Each value, or a number's two ends. A number that everyone gave alike has that one row."""
    values = Conclusions.usual(feature, sample)
    if feature.feature.is_number and not values and (distribution := sample.distributions([feature])[0]):
        return Conclusions.named(feature, [Among(feature.name, (number_text(distribution.mode),))])
    return values


def _means(sample: Sample, numbers: Sequence[Answers]) -> list[float]:
    return [found.mean if found else np.nan for found in sample.distributions(numbers)]


def _group_means(sample: Sample, numbers: Sequence[Answers], banner: Banner) -> dict[Answers, Array]:
    """For each number, its mean in each value of the banner."""
    means = np.full((len(numbers), len(banner.answers.values)), np.nan)
    groups = banner.groups.tolist()
    if numbers:
        for group, members in zip(groups, sample.segments(banner.answers, groups), strict=True):
            means[:, group] = _means(members, numbers)
    return dict(zip(numbers, means, strict=True))


def _crossed(
    sample: Sample, features: Sequence[Answers], banners: Sequence[Answers]
) -> Iterator[tuple[tuple[Answers, Answers], tuple[Array, Array, Mass]]]:
    """For each feature and banner: answers to the one, answers to the other, and the mass of each such pair."""
    combinations = prod(len(banner) - EMPTY for banner in banners)
    few = [answers for answers in features if (len(answers) - EMPTY) * combinations <= _MOST_COMBINATIONS]
    many = [answers for answers in features if answers not in few]
    for some, context in [(few, banners), *((many, [banner]) for banner in banners)]:
        for answers, counts in zip(some, sample.cross(some, context), strict=True):
            for banner, beside in zip(context, counts.context, strict=True):
                yield (answers, banner), (counts.answers, beside, counts.mass)


def _panel(question: Question, banner: Banner, answers: Array, beside: Array, mass: Mass, means: Array | None) -> Panel:
    rows, width = question.values, len(banner.answers.values)
    answered = np.flatnonzero((answers >= EMPTY) & (beside >= EMPTY))
    answers, beside, mass = answers[answered], beside[answered], mass[answered]
    having = rows.totals(mass.by(answers, len(rows.decision)))
    # Where the banner is a set, one answer is in several groups.
    memberships = banner.answers.sets.take(beside)
    members, member_groups = memberships.owners(), memberships.items
    base = mass[members].by(member_groups, width)
    held = rows.of_answer.take(answers[members])
    holders = held.owners()
    both = mass[members[holders]].by(held.items * np.int64(width) + member_groups[holders], len(rows) * width)
    cells = np.flatnonzero(np.tile(base.people > 0, len(rows)))
    values, groups = np.divmod(cells, max(width, 1))
    everyone = mass.sum().times(np.ones(len(cells)))
    cell_means = np.full(len(cells), np.nan) if means is None else means[groups]
    return Panel(question, banner, values, groups, everyone, base[groups], having[values], both[cells], cell_means)
