"""`method search`: from a sample's conditions to the kernel, here or on a cluster, and back to rules."""

from collections.abc import Callable

import numpy as np

from ruleql import warmup
from ruleql.dataset.sample import Sample
from ruleql.methods.bits import words_for
from ruleql.methods.counting import Bitsets, Extensions
from ruleql.methods.mass import Mass
from ruleql.methods.search import Search, best_rules
from ruleql.mining.offers import conditions_on_offer, premise_numbers
from ruleql.mining.premises import Premises
from ruleql.mining.question import CountedRules, Question

_WEIGHTED_COST = 20
_CLUSTER_BATCH = 3_000_000


def search_rules(sample: Sample, question: Question) -> CountedRules:
    rules, conclusions, population = question.rules, question.conclusions, sample.population
    assert rules.best
    least, offers = question.least_support(sample), conditions_on_offer(question)
    # A condition that too few objects satisfy is on offer, but needs no bitset.
    usable = [offer.common(max(least, 1)) for offer in offers]
    origins = [(offer, number) for offer in usable for number in range(offer.size)]
    firsts = np.cumsum([0, *(offer.size for offer in usable)]).tolist()
    marks = [offer.marks(first) for offer, first in zip(usable, firsts, strict=False)]
    successors = [
        at + 1 if number < offer.combinable else at - number + offer.size for at, (offer, number) in enumerate(origins)
    ]

    strata = np.full(len(conclusions.decision), len(conclusions))
    strata[conclusions.of_answer.owners()] = conclusions.of_answer.items
    totals = sample.masses([conclusions.decision])[0].by(strata, len(conclusions) + 1)
    totals = totals if totals.people[-1] else totals[:-1]
    shape = len(origins), len(totals)
    search = Search(
        successors=np.array(successors, np.int64),
        totals=totals,
        wanted=len(conclusions),
        on_offer=sum(offer.size for offer in offers),
        max_conditions=rules.max_conditions,
        min_support=least,
        min_confidence=float(rules.min_confidence),
        best=int(rules.best.amount),
        independence=sample.independence,
        words=0,
    )
    count: Callable[[Extensions], Mass]
    if population.is_on_cluster:
        from ruleql.mining.cluster import cluster_counter

        count = cluster_counter(sample, [conclusions.decision, *question.features], marks, strata, shape)
        search = search._replace(batch=_CLUSTER_BATCH)
    else:
        rows = sample.rows([conclusions.decision, *question.features])
        decisions, *codes = rows.codes([conclusions.decision, *question.features])
        warmup.finish()
        count = Bitsets(marks, codes, strata[decisions], rows.mass, shape, population.embedded.threads).count
        search = search._replace(words=words_for(len(rows)) * (1 if population.weighing.is_plain else _WEIGHTED_COST))
    found = best_rules(search, count)

    written = [tuple(origins[n][0].condition(origins[n][1]) for n in row if n >= 0) for row in found.premises.tolist()]
    premises = Premises.of(written)
    tested = premise_numbers(offers, rules.max_conditions)[premises.lengths] * rules.max_conditions * len(conclusions)
    each = np.arange(len(written))
    return CountedRules(premises, each, found.conclusions, found.premise_mass, found.rule_mass, tested)
