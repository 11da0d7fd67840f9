"""Rules that the spec's author wrote, counted."""

import numpy as np

from ruleql.dataset.sample import Sample
from ruleql.mining.matching import count_rules
from ruleql.mining.premises import Premises
from ruleql.mining.question import CountedRules, Question


def written_rules(sample: Sample, question: Question) -> CountedRules:
    answers, conclusions, written = sample.population.answers, question.conclusions, question.rules.written
    places = {conclusion: place for place, conclusion in enumerate(conclusions.conditions)}
    # `conclude` may leave some out.
    wanted = [rule for rule in written if conclusions.decision.spelt(rule.conclusion) in places]
    premises = Premises.of([tuple(answers[test.feature].spelt(test) for test in rule.premise) for rule in wanted])
    concluded = np.array([places[conclusions.decision.spelt(rule.conclusion)] for rule in wanted], np.int64)
    matched, both = count_rules(sample, premises, conclusions)
    each = np.arange(len(wanted))
    return CountedRules(premises, each, concluded, matched, both[each, concluded], float(len(written)))
