"""Which rules of a rule set fire on new objects, and in what order."""

from typing import NamedTuple

import numpy as np

from ruleql.conditions import Condition
from ruleql.dataset.rows import Rows
from ruleql.methods.measures import comparable
from ruleql.methods.sets import Array, is_new, joined, sort_pairs
from ruleql.mining.matching import first_matches
from ruleql.mining.premises import Premises
from ruleql.mining.ranking import Ranking
from ruleql.model import RuleSet


class Firing(NamedTuple):
    """The rules that may fire. The arrays have one entry a rule."""

    premises: Premises
    conclusions: list[Condition]
    conclusion_of: Array
    """Its place in `conclusions`."""
    queues: Array
    """Of the rules with one number here, an object takes the first that it satisfies."""
    confidence: Array
    """On the objects that it was found on; for a finding, on those that it adds."""
    ranks: Array
    """From 1, in the rule set."""
    positions: Array
    """Among the findings. Like a rank, NaN for a rule that has none."""
    keeps_one: bool
    """Whether an object can have only one of the conclusions, and so keeps the most confident."""


class Fired(NamedTuple):
    """In row order, and each row's most confident first. A row that no rule fires for has one entry."""

    rows: Array
    """The row of each entry."""
    rules: Array
    """-1 for none."""
    choices: Array
    """From 1 in each row."""


def firing_of(rules: RuleSet, ranking: Ranking) -> Firing:
    """A search fires its findings. Other rules fire by falling confidence: the `best` ones, else the sound ones."""
    conclusions, keeps_one = ranking.conclusions.conditions, ranking.conclusions.decision.feature.is_category
    if findings := ranking.findings:
        concluded, confidence = findings.conclusion_of, findings.measure("confidence")
        order = findings.ranks, findings.positions
        return Firing(findings.premises, conclusions, concluded, concluded, confidence, *order, keeps_one)
    if rules.best:
        is_chosen = ranking.selected == "best"
    else:
        is_chosen = ranking.measure("implication_index") < 0
        # Nobody chose a class's rule, so only the evidence speaks for it.
        is_chosen &= ranking.strengths.reliable[ranking.strength_of] | (not rules.method.builds_classes)
    confidence = ranking.measure("confidence")
    chosen = np.flatnonzero(is_chosen & ~np.isnan(confidence))
    chosen = chosen[np.argsort(-comparable(confidence[chosen]), kind="stable")]
    premises, concluded = ranking.premises.take(ranking.premise_of[chosen]), ranking.conclusion_of[chosen]
    queues, positions = concluded * (not keeps_one), np.full(len(chosen), np.nan)
    return Firing(premises, conclusions, concluded, queues, confidence[chosen], chosen + 1.0, positions, keeps_one)


def preferences(firing: Firing) -> Array:
    """Each rule's place from 0, the most confident first. Between equals, the earlier conclusion wins."""
    return np.argsort(np.lexsort((firing.conclusion_of, -comparable(firing.confidence))))


def fire(firing: Firing, rows: Rows) -> Fired:
    """The first rule of each queue that each row satisfies; with `keeps_one`, only the most confident of those."""
    matched, rules = [], []
    for queue in np.unique(firing.queues).tolist():
        waiting = np.flatnonzero(firing.queues == queue)
        first = first_matches(firing.premises.take(waiting), rows)
        matched.append(np.flatnonzero(first >= 0))
        rules.append(waiting[first[first >= 0]])
    unmatched = np.flatnonzero(np.bincount(joined(matched), minlength=len(rows)) == 0)
    matched.append(unmatched)
    rules.append(np.full(len(unmatched), -1))
    preference = preferences(firing)
    objects, fired = joined(matched), joined(rules)
    keys = objects * (len(preference) + 1) + np.append(preference, 0)[fired]
    order = sort_pairs(keys, np.arange(len(keys)))[1]
    objects, fired = objects[order], fired[order]
    starts = np.flatnonzero(is_new(objects))
    choices = np.arange(len(objects)) - starts[objects] + 1
    kept = starts if firing.keeps_one else slice(None)
    return Fired(objects[kept], fired[kept], choices[kept])
