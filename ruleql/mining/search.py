"""`method search`: from a sample's conditions to the kernels, here or on a cluster, and back to rules."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ruleql.dataset.sample import Sample
from ruleql.methods.counting import Bitsets, Counter
from ruleql.methods.evidence import SIGNIFICANCE
from ruleql.methods.kernels import testing
from ruleql.methods.mass import Mass
from ruleql.methods.measures import comparable
from ruleql.methods.search.pool import Pool
from ruleql.methods.search.running import fill_pool
from ruleql.methods.search.terms import Found, Search, joined_fields
from ruleql.methods.sets import Array
from ruleql.mining.matching import count_rules, first_matches
from ruleql.mining.offers import NumberedConditions, conditions_on_offer, premise_numbers
from ruleql.mining.premises import Premises
from ruleql.mining.question import CountedRules, Question

_BATCH, _CLUSTER_BATCH = 300_000, 3_000_000

_Narrow = Callable[[int, Premises], Counter]
"""Gives a counter of one stratum against all others, without the objects that some premises cover."""


def search_rules(sample: Sample, question: Question) -> CountedRules:
    return _Searcher(sample, question).rules()


class _Searcher:
    def __init__(self, sample: Sample, question: Question) -> None:
        self.sample, self.question = sample, question
        rules, population = question.rules, sample.population
        offers = conditions_on_offer(question.features, sample, question.table, question.everyone, rules.cuts)
        least = question.least_support(sample)
        self.conditions = NumberedConditions(offers, max(least, 1))
        conclusions, longest = question.conclusions, rules.max_conditions
        self.tested = premise_numbers(offers, longest) * longest * len(conclusions)
        """For each length, how many rules could have come up."""
        self.search = Search(
            conditions=self.conditions.for_search,
            everyone=sample.total,
            totals=conclusions.totals(sample.masses([conclusions.decision])[0]),
            conclusions=np.arange(len(conclusions)),
            max_conditions=longest,
            min_support=least,
            min_confidence=float(rules.min_confidence),
            independence=sample.independence,
            rows=0 if population.is_on_cluster else len(sample.rows([])),
            threads=1 if population.is_on_cluster else population.embedded.threads,
            batch=_CLUSTER_BATCH if population.is_on_cluster else _BATCH,
            levels=np.ones(longest + 1),
        )

    def _pool(self, best: int) -> Pool:
        search = self.search
        return Pool(best, search.conditions.families, search.max_conditions, search.everyone.parts.shape[-1])

    def _asking_for(self, conclusions: list[int]) -> Search:
        return self.search._replace(totals=self.search.totals[conclusions], conclusions=np.array(conclusions))

    def rules(self) -> CountedRules:
        rules, search = self.question.rules, self.search
        assert rules.best
        pool = self._pool(int(rules.best.amount))
        findings: list[Found] = []
        is_possible = (search.totals.people >= max(search.min_support, 1)) & (
            search.totals.people < search.everyone.people
        )
        for group in self.question.conclusions.exclusive_groups():
            if not (group := [conclusion for conclusion in group if is_possible[conclusion]]):
                continue
            counter, narrow = self._counters(group)
            fill_pool(self._asking_for(group), counter, pool)
            for stratum, conclusion in enumerate(group if rules.findings else ()):
                findings += self._findings(conclusion, pool.found, partial(narrow, stratum))
        found = self._counted(pool.found)._replace(family=pool.family_of(pool.found)[0])
        if search.conditions.ladders and search.everyone.is_weighted:
            # Weights from a cube are differences, whose last digits would decide between rules that tie.
            matched, both = count_rules(self.sample, found.premises, self.question.conclusions)
            found = found._replace(premise_mass=matched, rule_mass=both[found.premise_of, found.conclusion_of])
        return found._replace(findings=self._counted(Found(*joined_fields([self._pool(1).found, *findings]))))

    def _counted(self, found: Found) -> CountedRules:
        premises = self.conditions.premises(found.premises)
        masses = Mass(found.masses[:, 0]), Mass(found.masses[:, 1])
        each = np.arange(len(found.scores))
        return CountedRules(premises, each, found.conclusions, *masses, self.tested[premises.lengths])

    def _findings(self, conclusion: int, best: Found, narrow: Callable[[Premises], Counter]) -> Iterator[Found]:
        """Each the best reliable rule among the objects that the earlier ones left."""
        levels = SIGNIFICANCE / np.maximum(self.tested * self.question.chances, 1)
        search = self._asking_for([conclusion])._replace(levels=levels)
        covering = np.zeros((0, search.max_conditions), np.int64)
        # The best of all its rules is known already, and is the first finding if it is reliable.
        finding = self._first(best.take(np.flatnonzero(best.conclusions == conclusion)))
        finding = finding if finding and _is_reliable(search, finding) else None
        while len(covering) < self.question.rules.findings:
            if not finding:
                pool = self._pool(1)
                fill_pool(search, narrow(self.conditions.premises(covering)), pool)
                finding = self._first(pool.found)
            if not finding:
                return
            yield finding
            covering, finding = np.vstack([covering, finding.premises]), None

    def _first(self, found: Found) -> Found | None:
        """The best of some rules: by the index, then the larger support, then the premise's text."""
        if not len(found.scores):
            return None
        support = comparable(Mass(found.masses[:, 1]).weight, digits=9)
        keys = self.conditions.premises(found.premises).text_ranks(), -support, comparable(found.scores, digits=9)
        return found.take(np.lexsort(keys)[:1])

    def _counters(self, group: list[int]) -> tuple[Counter, _Narrow]:
        """For these conclusions as the first strata, and all other objects as one more."""
        sample, conditions, conclusions = self.sample, self.conditions, self.question.conclusions
        strata, features = conclusions.strata(group), [conclusions.decision, *conditions.features]
        shape = len(conditions.for_search.plain), len(group) + 1
        if sample.population.is_on_cluster:
            from ruleql.mining.cluster import ClusterCounter

            counter = ClusterCounter(sample, features, conditions.marks, strata, shape)
            return counter, counter.narrowed
        rows = sample.rows(features)
        decisions, *codes = rows.codes(features)
        bitsets = Bitsets(conditions.marks, codes, strata[decisions], rows.mass, shape, self.search.threads)
        return bitsets, lambda stratum, covered: bitsets.narrowed(stratum, first_matches(covered, rows) < 0)


def _is_reliable(search: Search, rule: Found) -> bool:
    passes: Array = np.empty(1, bool)
    level = float(search.levels[(rule.premises >= 0).sum()])
    testing.significant(np.ascontiguousarray(rule.masses), search.among, float(search.independence), level, passes)
    return bool(passes[0])
