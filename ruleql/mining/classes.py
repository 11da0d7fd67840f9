"""Rules from tolerance classes: the methods `classes` and `cover`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ruleql import conditions
from ruleql.cells.answers import Answers
from ruleql.conditions import Condition, State
from ruleql.dataset.rows import Rows
from ruleql.dataset.sample import Sample
from ruleql.methods.classes import Classes, maximal_classes
from ruleql.methods.cover import greedy_cover
from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array, Sets, row_groups, sort_pairs
from ruleql.methods.tolerance import Attribute, distinct_rows
from ruleql.mining.conclusions import Conclusions
from ruleql.mining.premises import Premises
from ruleql.mining.question import CountedRules, FoundClasses, Question
from ruleql.sql import counting
from ruleql.states import UNKNOWN

_FindClasses = Callable[[Sequence[Attribute], Array, float, int], Classes]


class _Contingency(NamedTuple):
    """Each class with each answer to the decision among its members, in order."""

    owners: Array
    answers: Array
    mass: Mass
    known: Mass | None
    """The part of the mass that has no unknown cell where the class has a condition; None if that is all."""


def class_rules(sample: Sample, question: Question) -> CountedRules:
    return _rules_of(*classes_of(sample, question, maximal_classes, question.least_support(sample)), question)


def cover_rules(sample: Sample, question: Question) -> CountedRules:
    return _rules_of(*classes_of(sample, question, greedy_cover, question.least_support(sample)), question)


def classes_of(sample: Sample, question: Question, find: _FindClasses, least: int) -> tuple[FoundClasses, _Contingency]:
    """The classes of at least `least` people that `find` gives, and their counts by decision."""
    decision = question.conclusions.decision
    rows = sample.rows([*question.features, decision])
    attributes = rows.attributes(question.features)
    patterns, first = distinct_rows(attributes, len(rows))
    people = np.bincount(patterns, rows.mass.people)
    distinct = [attribute.take(first) for attribute in attributes]
    classes = find(distinct, people, least, sample.population.embedded.threads)
    premises = _descriptions(question.features, classes)
    unknown_cells = np.sum([attribute.codes == UNKNOWN for attribute in distinct], axis=0)
    counts = _contingency(rows, decision, classes.members, patterns, unknown_cells, premises)

    size = len(classes.members)
    usual = question.conclusions if decision.feature.is_number else Conclusions.usual(decision)
    held = usual.of_answer.take(counts.answers)
    decisions = Sets.from_pairs(np.repeat(counts.owners, held.sizes), held.items, size)
    texts = list(map(conditions.decision_text, usual.conditions))
    found = FoundClasses(premises, counts.mass.by(counts.owners, size), decisions, texts, classes.members, patterns)
    return found, counts


def _rules_of(classes: FoundClasses, counts: _Contingency, question: Question) -> CountedRules:
    """A class gives a rule for each conclusion that a member satisfies."""
    conclusions, size = question.conclusions, len(classes.mass)
    owners, concluded, both = conclusions.within(counts.owners, counts.answers, counts.mass, is_distinct=True)
    known = None
    if counts.known is not None:
        known_both = conclusions.within(counts.owners, counts.answers, counts.known, is_distinct=True)[2]
        known = counts.known.by(counts.owners, size)[owners], known_both
    tested = float(size * len(conclusions))
    return CountedRules(classes.premises, owners, concluded, classes.mass[owners], both, tested, known, classes)


def _descriptions(features: Sequence[Answers], classes: Classes) -> Premises:
    listed: list[Condition] = []
    numbers = np.empty((len(classes.members), len(features)), np.int32)
    for column, answers, shared in zip(numbers.T, features, classes.descriptions, strict=True):
        is_known = shared.cells.sizes > 0
        column[:] = np.where(is_known, len(listed) + np.cumsum(is_known) - 1, -1)[shared.codes]
        listed += [answers.condition(*values) for values in shared.cells.lists() if values]
    if not listed:
        # Every cell is unknown, and a premise has to say something.
        listed = [State(answers.name, "unknown") for answers in features]
        numbers[:] = np.arange(len(features))
    return Premises(listed, numbers, admit_unknown=True)


def _contingency(
    rows: Rows, decision: Answers, members: Sets, patterns: Array, unknown_cells: Array, premises: Premises
) -> _Contingency:
    """`patterns` has each row's pattern, and `unknown_cells` each pattern's number of unknown cells."""
    embedded, decisions = rows.population.embedded, rows.codes([decision])[0]
    kinds, first = row_groups((patterns, decisions), len(patterns))
    parts = rows.mass.by(kinds, len(first)).parts
    by_pattern = {"pattern": patterns[first].astype(np.int32), "decision": decisions[first].astype(np.int32)}
    by_pattern |= {f"m{number}": part for number, part in enumerate(parts.T)}
    memberships = {"class": members.owners().astype(np.int32), "pattern": members.items.astype(np.int32)}
    if has_unknown := bool(unknown_cells.any()):
        # Where a class has no condition, all its members are unknown; any further unknown cell is in its premise.
        undescribed = premises.numbers.shape[1] - premises.lengths
        memberships["known"] = unknown_cells[members.items] == np.repeat(undescribed, members.sizes)
    with embedded.holding(memberships=memberships, patterns=by_pattern):
        owners, answers, *sums = embedded.arrays(counting.class_counts(parts.shape[1], has_unknown))
    order = sort_pairs(owners.astype(np.int64) * len(decision) + answers, np.arange(len(owners)))[1]
    mass, *known = (Mass(some) for some in np.hsplit(np.column_stack(sums)[order], 1 + has_unknown))
    return _Contingency(owners[order].astype(np.int64), answers[order].astype(np.int64), mass, next(iter(known), None))


def mean_decisions_of_classes(sample: Sample, classes: FoundClasses, decision: Answers) -> Array:
    """For each class, the mean of a number among its members. NaN on a cluster, whose distinct rows lack it."""
    if sample.population.is_on_cluster:
        return np.full(len(classes.mass), np.nan)
    rows = sample.rows([])
    by_pattern = np.bincount(classes.patterns, rows.numbers([decision])[0] * rows.mass.weight)
    return classes.members.reduce(np.add, by_pattern[classes.members.items]) / classes.mass.weight
