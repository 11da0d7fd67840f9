"""The samples that a rule set is found on: overall and in each segment, without the held-out objects."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleql.conditions import Condition
from ruleql.dataset.queried import QueriedSample
from ruleql.dataset.sample import Sample
from ruleql.dataset.tables import DecisionTable
from ruleql.mining.finding import conclusions_of
from ruleql.mining.question import Question
from ruleql.model import RuleSet


class Part(NamedTuple):
    """A rule set's overall result, or one segment's."""

    segment: Condition | None
    question: Question
    sample: Sample
    held_out: Sample | None


def parts_of(table: DecisionTable, rules: RuleSet) -> Iterator[Part]:
    """The overall part, and then each segment that has objects to find rules on."""
    population = table.population
    everyone = QueriedSample(population, is_everyone=True) if rules.method.counts_in_sql else table.everyone
    held_out = None
    if rules.holdout:
        everyone, held_out = table.split(everyone, rules.holdout)
    sample = table.sample if everyone is table.everyone else table.decided(everyone)
    by = population.answers[rules.by] if rules.by else None
    values = sample.segment_values(by) if by else []
    conclusions = conclusions_of(rules, table.outcome, sample if table.outcome.feature.is_number else everyone)
    question = Question(rules, table.conditions, conclusions, everyone, sample, 1 + len(values))
    yield Part(None, question, sample, held_out)
    question = question._replace(features=[answers for answers in table.conditions if answers is not by])
    if by and (question.features or rules.written):
        held_outs = held_out.segments(by, values) if held_out else (None for _ in values)
        for value, segment, others in zip(values, sample.segments(by, values), held_outs, strict=True):
            if table.outcome.feature.is_number:
                question = question._replace(conclusions=conclusions_of(rules, table.outcome, segment))
            yield Part(by.condition(value), question, segment, others)
