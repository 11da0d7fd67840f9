"""Measuring and ranking the rules of one sample."""

from typing import NamedTuple

import numpy as np

from ruleql import conditions
from ruleql.conditions import COMPARISONS
from ruleql.dataset.sample import Sample
from ruleql.methods.evidence import SIGNIFICANCE, Evidence, trust_measures
from ruleql.methods.mass import Mass
from ruleql.methods.measures import Counts, comparable, intensity, is_confident, rule_measures
from ruleql.methods.sets import Array, groups, row_groups
from ruleql.mining.conclusions import Conclusions
from ruleql.mining.premises import Premises, text_ranks
from ruleql.mining.question import CountedRules, FoundClasses, Question
from ruleql.model import RuleSet, Selection


class Strengths(NamedTuple):
    """Many rules share their counts, so each distinct set of counts is measured once. One entry a set."""

    counts: Counts
    evidence: Evidence
    tested: Array
    """How many rules could have come up in its place, over all the samples that were asked."""
    premise_people: Array
    """Those who satisfy the premise."""
    rule_people: Array
    """Those who satisfy both sides."""
    unknown_people: Array
    """Those who satisfy the premise only through an unknown cell."""
    measures: dict[str, Array]
    """By their names in the results."""

    @property
    def reliable(self) -> Array:
        return self.measures["p_adjusted"] < SIGNIFICANCE


class Findings(NamedTuple):
    """Those of each conclusion in turn. The arrays have one entry a finding."""

    premises: Premises
    conclusion_of: Array
    """Its place among the ranking's conclusions."""
    positions: Array
    """From 1 within each conclusion."""
    strengths: Strengths
    """Of the objects that each one adds."""
    strength_of: Array
    """Its place in `strengths`."""
    ranks: Array
    """The rank of the same rule, or NaN if it is not among the best."""

    def measure(self, name: str) -> Array:
        return self.strengths.measures[name][self.strength_of]


class Ranking(NamedTuple):
    """A sample's rules, best first. The arrays have one entry a rule."""

    premises: Premises
    conclusions: Conclusions
    strengths: Strengths
    premise_of: Array
    """Its place in `premises`. The next two are places in `conclusions` and in `strengths`."""
    conclusion_of: Array
    strength_of: Array
    selected: Array
    """best, worst or None."""
    classes: FoundClasses | None
    findings: Findings | None = None

    def measure(self, name: str) -> Array:
        return self.strengths.measures[name][self.strength_of]


def all_measures(counts: Counts, evidence: Evidence, tested: Array, law: str) -> dict[str, Array]:
    return rule_measures(counts, law) | trust_measures(evidence, tested)


def ranked(sample: Sample, question: Question, found: CountedRules) -> Ranking:
    """The rules with enough support and confidence, in the order of `rank by`, with `best` and `worst` marked."""
    rules, conclusions = question.rules, question.conclusions
    is_supported = found.rule_mass.people >= question.least_support(sample)
    is_sure = is_confident(found.rule_mass.weight, found.premise_mass.weight, float(rules.min_confidence))
    kept = np.flatnonzero(is_supported & is_sure)
    strengths, strength_of = _measured(sample, question, found, kept)

    premise_of, conclusion_of = found.premise_of[kept], found.conclusion_of[kept]
    decision_ranks = text_ranks(list(map(conditions.decision_text, conclusions.conditions)))
    keys = _merit(strengths, rules)[strength_of], found.premises.text_ranks()[premise_of], decision_ranks[conclusion_of]
    order = np.argsort(row_groups(keys, len(kept))[0], kind="stable")
    if found.family is not None and rules.best:
        leading = np.sort(groups(found.family[kept][order])[1])
        order = order[leading[: int(rules.best.amount)]]

    selected = np.full(len(order), None)
    in_order = comparable(_ranking_measure(strengths, rules))[strength_of[order]]
    selected[_chosen(rules.worst, in_order[::-1])[::-1]] = "worst"
    selected[_chosen(rules.best, in_order)] = "best"
    arrays = premise_of[order], conclusion_of[order], strength_of[order]
    ranking = Ranking(found.premises, conclusions, strengths, *arrays, selected, found.classes)
    if found.findings:
        return ranking._replace(findings=_findings(sample, question, found.findings, ranking))
    return ranking


def _findings(sample: Sample, question: Question, found: CountedRules, ranking: Ranking) -> Findings:
    each, concluded = found.premise_of, found.conclusion_of
    rules = zip(map(ranking.premises.premise, ranking.premise_of), ranking.conclusion_of.tolist(), strict=True)
    rank_of = {rule: rank for rank, rule in enumerate(rules, 1)}
    ranks = np.array([rank_of.get((found.premises.premise(at), concluded[at]), np.nan) for at in each], float)
    positions = each - np.searchsorted(concluded, concluded) + 1
    return Findings(found.premises, concluded, positions, *_measured(sample, question, found, each), ranks)


def _measured(sample: Sample, question: Question, found: CountedRules, kept: Array) -> tuple[Strengths, Array]:
    """The distinct strengths of some of the rules, and each rule's."""
    conclusions = question.conclusions
    masses: list[Mass] = [found.premise_mass, found.rule_mass, *(found.known or ())]
    tested = np.broadcast_to(found.tested, len(found.conclusion_of)) * question.chances
    numbers = [part[kept] for mass in masses for part in mass.parts.T]
    keys = [found.conclusion_of[kept], *map(_as_integers, [*numbers, tested[kept]])]
    strength_of, first = row_groups(keys, len(kept))

    examples = kept[first]
    premise, both, *known = (mass[examples] for mass in masses)
    known_premise, known_both = known or (premise, both)
    concluding = conclusions.totals(sample.masses([conclusions.decision])[0])[found.conclusion_of[examples]]
    counts = Counts.of(sample.total, premise, concluding, both)
    evidence = Evidence.of(sample.total, known_premise, concluding, known_both, sample.independence)
    measures = all_measures(counts, evidence, tested[examples], question.rules.law)
    people = premise.people, both.people, premise.people - known_premise.people
    return Strengths(counts, evidence, tested[examples], *people, measures), strength_of


def _ranking_measure(strengths: Strengths, rules: RuleSet) -> Array:
    return strengths.measures["implication_index" if rules.rank_by == "index" else rules.rank_by]


def _merit(strengths: Strengths, rules: RuleSet) -> Array:
    """A number for each strength that is lower for a better one. Ties go to the larger n_ab."""
    if rules.rank_by == "intensity":
        score = intensity(strengths.counts, rules.law)[1]
    else:
        score = _ranking_measure(strengths, rules) * (1 if rules.rank_by == "index" else -1)
    keys = (np.nan_to_num(comparable(key), nan=np.inf) for key in (score, -strengths.counts.n_ab))
    return row_groups(map(_as_integers, keys), len(score))[0]


def _as_integers(numbers: Array) -> Array:
    """Non-negative integers that order as the numbers do."""
    if ((numbers >= 0) & (numbers < 1 << 31) & (numbers == np.rint(numbers))).all():
        return numbers.astype(np.int64)
    return groups(numbers)[0]


def _chosen(selection: Selection | None, measure: Array) -> Array:
    if selection is None or selection.comparison is None:
        return np.arange(len(measure)) < (selection.amount if selection else 0)
    return COMPARISONS[selection.comparison](measure, comparable(np.array(selection.amount)))
