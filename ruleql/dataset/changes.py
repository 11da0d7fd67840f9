"""What the receipt says about a profile of several sources: the questions and answers that only some have."""

from collections.abc import Iterator

import numpy as np

from ruleql.cells.answers import Answers
from ruleql.dataset.sample import CrossCounts, Sample
from ruleql.diagnostics import wordless_listing
from ruleql.sources.opened import Remark
from ruleql.states import EMPTY, FIRST

_FEWEST_EXPECTED = 5
"""Where fewer people would be expected to give an answer, it can be absent by chance."""


def changes_between_sources(everyone: Sample) -> Iterator[Remark]:
    source, *others = everyone.population.answers.values()
    for answers in others:
        if answers.feature.not_in:
            people = everyone.masses([source])[0].people[FIRST:]
            lacking = [source.values.index(name) for name in answers.feature.not_in]
            yield Remark("not_in_source", float(people[lacking].sum()), ", ".join(answers.feature.not_in), answers.name)
    worded = [answers for answers in others if not answers.feature.is_number]
    for answers, counts in zip(worded, everyone.cross(worded, [source]), strict=True):
        yield from _absent_answers(answers, source, counts)


def _absent_answers(answers: Answers, source: Answers, counts: CrossCounts) -> Iterator[Remark]:
    within = (counts.context[0] == FIRST + at for at in range(len(source.values)))
    people = [np.bincount(counts.answers[is_in], counts.mass.people[is_in], len(answers)) for is_in in within]
    answered, given = np.array([some[EMPTY:].sum() for some in people]), np.array(list(map(answers.by_value, people)))
    for name, base, own in zip(source.values, answered, given, strict=True):
        expected = given.sum(axis=0) * base / max(answered.sum() - base, 1)
        absent = np.flatnonzero((own == 0) & (np.minimum(expected, given.sum(axis=0)) >= _FEWEST_EXPECTED))
        if len(absent):
            detail = f"{name}: {wordless_listing(answers.values[at] for at in absent)}"
            yield Remark("answers_not_in_source", len(absent), detail, answers.name)
