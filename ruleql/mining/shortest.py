"""The method `shortest`: each class's fewest conditions that admit no new decision."""

from collections.abc import Sequence

import numpy as np

from ruleql.cells.answers import Answers
from ruleql.dataset.rows import Rows
from ruleql.dataset.sample import Sample
from ruleql.methods.classes import maximal_classes
from ruleql.methods.combinations import Combinations
from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array, row_groups
from ruleql.methods.shortest import shortest_among_combinations, shortest_premises
from ruleql.mining.classes import classes_of
from ruleql.mining.conclusions import Conclusions
from ruleql.mining.matching import count_rules, satisfied_bits
from ruleql.mining.offers import conditions_on_offer, premise_numbers
from ruleql.mining.premises import Premises
from ruleql.mining.question import CountedRules, FoundClasses, Question
from ruleql.states import FIRST, UNKNOWN

_SEVERAL = -2
"""In place of a value, for a condition that names more than one."""


def shortest_rules(sample: Sample, question: Question) -> CountedRules:
    classes, _ = classes_of(sample, question, maximal_classes, 0)
    table = _Table(sample, question.features, question.conclusions)
    numbers = table.shortened(classes)
    _, first = row_groups(numbers.T + 1, len(numbers))
    premises = classes.premises._replace(numbers=numbers).take(first[(numbers[first] >= 0).any(axis=1)])

    matched, both = table.counted(premises)
    owners, concluded = np.nonzero(both.people)
    known = None
    if any(mass.people[UNKNOWN] for mass in sample.masses(question.features)):
        known_matched, known_both = table.counted(premises._replace(admit_unknown=False))
        known = known_matched[owners], known_both[owners, concluded]
    lengths = premises.lengths[owners]
    offers = conditions_on_offer(question.features, sample, question.table, question.everyone)
    possible = premise_numbers(offers, int(lengths.max(initial=1)))
    tested = possible[lengths] * len(question.features) * len(question.conclusions)
    return CountedRules(premises, owners, concluded, matched[owners], both[owners, concluded], tested, known, classes)


class _Table:
    """Looks premises of single values up among the combinations, where those are few, and matches the others."""

    def __init__(self, sample: Sample, features: Sequence[Answers], conclusions: Conclusions) -> None:
        self.sample, self.features, self.conclusions = sample, features, conclusions
        self.rows: Rows = sample.rows([*features, conclusions.decision])
        self.decisions = self.rows.codes([conclusions.decision])[0].astype(np.int64) - FIRST
        self.combinations = Combinations.if_small(self.rows.attributes(features), self.decisions)

    def _values(self, premises: Premises) -> tuple[Array, Array]:
        """The premises that can be looked up, and their (premises, features) values with -1 for none."""
        if not self.combinations:
            return np.zeros(len(premises.numbers), bool), premises.numbers[:0]
        single = {a.condition(value): value for a in self.features for value in range(len(a.values) + 2)}
        values = np.array([*(single.get(condition, _SEVERAL) for condition in premises.conditions), -1])
        is_plain = (values[premises.numbers] != _SEVERAL).all(axis=1)
        return is_plain, values[premises.numbers[is_plain]]

    def shortened(self, classes: FoundClasses) -> Array:
        """The numbers of each class's conditions, with -1 for those that it can do without."""
        full, weights = classes.premises, self.rows.mass.weight
        numbers, (is_plain, values) = full.numbers.copy(), self._values(full)
        if self.combinations and is_plain.any():
            allowed = classes.decisions.select(is_plain)
            is_kept = shortest_among_combinations(self.combinations, values, allowed, self.decisions, weights)
            numbers[is_plain] = np.where(is_kept, numbers[is_plain], -1)
        if not is_plain.all():
            allowed, satisfied = classes.decisions.select(~is_plain), satisfied_bits(full, self.rows)
            numbers[~is_plain] = shortest_premises(numbers[~is_plain], satisfied, allowed, self.decisions, weights)
        return numbers

    def counted(self, premises: Premises) -> tuple[Mass, Mass]:
        """As `count_rules`."""
        (is_plain, values), total = self._values(premises), self.sample.total
        matched, both = total.zeros(len(is_plain)), total.zeros(len(is_plain), len(self.conclusions))
        if not is_plain.all():
            found = count_rules(self.sample, premises.take(np.flatnonzero(~is_plain)), self.conclusions)
            matched.parts[~is_plain], both.parts[~is_plain] = (mass.parts for mass in found)
        if self.combinations and is_plain.any():
            plain, entries = np.flatnonzero(is_plain), self.combinations.steps(values).sum(axis=1)
            for decision in np.flatnonzero(np.bincount(self.decisions)).tolist():
                rows = np.flatnonzero(self.decisions == decision)
                for part, amounts in enumerate(self.rows.mass[rows].parts.T):
                    totals = self.combinations.totals(rows, amounts, premises.admit_unknown)
                    totals = totals[self.combinations.anything + entries]
                    matched.parts[plain, part] += totals
                    for conclusion in self.conclusions.of_answer[FIRST + decision].tolist():
                        both.parts[plain, conclusion, part] += totals
        return matched, both
