"""`method search`: from a part's conditions to the kernel, here or on a cluster, and back to rules."""

from collections.abc import Callable

import numpy as np

from ruleql.dataset.tally import total_by
from ruleql.methods import counting
from ruleql.methods.bits import words_for
from ruleql.methods.search import Search, best_rules
from ruleql.methods.sets import Array, Sets
from ruleql.mining.offers import Offer, premise_numbers
from ruleql.mining.parts import Candidates, Part, Premises

_WEIGHTED_COST = 20
_CLUSTER_BATCH = 3_000_000


def search_rules(part: Part, threads: int) -> Candidates:
    rules, wanted = part.rules, part.wanted
    assert rules.best
    offers = [Offer.of(part, answers) for answers in part.conditions]
    satisfies: list[Sets] = []
    origins: list[tuple[Offer, int]] = []
    successors: list[int] = []
    for offer in offers:
        # A condition that too few objects satisfy is on offer, but needs no bitset.
        sets = offer.satisfied()
        usable = np.bincount(sets.items, offer.people[sets.owners()], offer.size) >= max(part.min_support, 1)
        sets, start, numbers = (sets.keep_items(usable[sets.items]), len(origins), np.flatnonzero(usable).tolist())
        satisfies.append(Sets(sets.sizes, (start + np.cumsum(usable) - 1)[sets.items]))
        origins += [(offer, number) for number in numbers]
        successors += [
            at + 1 if number < offer.combinable else len(origins) for at, number in enumerate(numbers, start)
        ]

    strata = np.full(len(part.totals), len(wanted))
    strata[wanted] = np.arange(len(wanted))
    totals = total_by(strata, part.totals, int(strata.max()) + 1)
    weighing, shape = part.table.population.weighing, (len(origins), len(totals))
    search = Search(
        successors=np.array(successors, np.int64),
        totals=totals,
        wanted=len(wanted),
        on_offer=sum(offer.size for offer in offers),
        max_conditions=rules.max_conditions,
        min_support=part.min_support,
        min_confidence=float(rules.min_confidence),
        best=int(rules.best.amount),
        words=0,
    )
    count: Callable[[counting.Candidates], Array]
    if part.table.is_on_cluster:
        from ruleql.mining.cluster import cluster_counter

        count, search = cluster_counter(part, satisfies, strata, shape), search._replace(batch=_CLUSTER_BATCH)
    else:
        rows = part.rows()
        codes, masses = (
            [rows.codes[answers.name] for answers in part.conditions],
            None if weighing.is_plain else rows.masses,
        )
        count = counting.Bitsets(satisfies, codes, strata[part.decisions(rows)], masses, shape, threads).count
        search = search._replace(words=words_for(len(rows.numbers)) * (1 if weighing.is_plain else _WEIGHTED_COST))
    found = best_rules(search, count)

    premises = [
        tuple(origins[n][0].condition(origins[n][1]) for n in premise if n >= 0) for premise in found.premises.tolist()
    ]
    lengths = (found.premises >= 0).sum(axis=1)
    tested = premise_numbers(part, rules.max_conditions)[lengths] * rules.max_conditions * len(wanted)
    each = np.arange(len(premises))
    return Candidates(
        Premises.of(premises), each, wanted[found.decisions], found.premise_masses, found.rule_masses, tested
    )
