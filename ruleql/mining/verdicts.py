"""A verdict on each feature and each value."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

import numpy as np

from ruleql.cells.answers import Answers, NumberAnswers, just_below
from ruleql.conditions import Condition
from ruleql.dataset.sample import Sample
from ruleql.methods import usefulness
from ruleql.methods.cuts import Distribution
from ruleql.methods.evidence import SIGNIFICANCE, Evidence
from ruleql.methods.mass import Mass
from ruleql.methods.sets import Array, Sets
from ruleql.mining.conclusions import Conclusions
from ruleql.model import Evaluation
from ruleql.states import EMPTY, FIRST

_VALUE_VERDICTS = np.array(["ordinary", "rare", "informative", "unused", "mandatory", "extra"], object)
_ORDINARY, _RARE, _INFORMATIVE, _UNUSED, _MANDATORY, _EXTRA = range(6)
_MODE = FIRST + 1


class Judgement:
    """One feature, overall or within a segment."""

    def __init__(self, answers: Answers, segment: int | None, mass: Mass, top: int | None, theta: Fraction) -> None:
        self.answers = answers
        self.segment = segment
        """The place of the `by` feature's value."""
        self.mass = mass
        """Of each answer."""
        self.top = top
        """The commonest answer."""
        self.theta = theta
        self.answered = mass[EMPTY:].sum()
        weights = mass.weight.round(9)
        self.is_dominated = top is not None and usefulness.is_extra(weights[top], weights[EMPTY:].sum(), theta)
        self.counts = answers.by_value(mass.weight).round(9)
        """The weight of each value."""
        domain = answers.feature.domain
        self.optional = np.array([not v.mandatory for v in domain]) if domain else np.ones(len(answers.values), bool)
        """Which values are not declared mandatory."""
        self.predicts: Condition | None = None
        """What the answers other than a dominant one predict."""
        self.distribution: Distribution | None = None
        """Of a number. Its `answers` are then cut into the commonest value, and the ranges below and above."""

    @property
    def top_share(self) -> float:
        return np.nan if self.top is None else float(self.mass.weight[self.top] / self.answered.weight)

    @property
    def verdict(self) -> str:
        if self.answers.feature.mandatory:
            return "mandatory"
        if self.top is None:
            return "no data"
        return "informative" if self.predicts else "useless" if self.is_dominated else "useful"


class ValueVerdicts(NamedTuple):
    """One entry a value."""

    verdicts: Array
    """As the results name them."""
    merge_into: Array
    """The place of the value that it joins: -1 for none, and the place past the domain for `other`."""
    predicts: dict[int, Condition]
    """By place, what each informative value predicts."""


def _cut_around_mode(number: NumberAnswers, distribution: Distribution | None) -> Answers:
    return number.cut_at((just_below(distribution.mode), distribution.mode) if distribution else ())


class Judge:
    """Judges the features of a sample. `decisions` are those of the tables on its profile."""

    def __init__(self, sample: Sample, settings: Evaluation, decisions: Sequence[Answers]) -> None:
        self.sample, self.settings, self.decisions = sample, settings, decisions
        self.by = sample.population.answers[settings.by] if settings.by else None
        self._conclusions = [Conclusions.usual(decision, sample) for decision in decisions]

    def features(self) -> list[Judgement]:
        """Every feature overall, and then within each segment."""
        sample, every = self.sample, list(self.sample.population.answers.values())
        features = [answers for answers in every if not isinstance(answers, NumberAnswers)]
        sizes = {a: int(known.sum()) for a, known in zip(features, sample.domains(features), strict=True)}
        overall = zip(features, sample.masses(features), strict=True)
        judgements = [self._judged(answers, None, mass, sizes[answers]) for answers, mass in overall]
        if by := self.by:
            others = [answers for answers in features if answers is not by]
            crossed = sample.cross(others, [by])
            holders = [by.holders(counts.context[0]) for counts in crossed]
            for segment in sample.segment_values(by):
                for answers, counts, within in zip(others, crossed, holders, strict=True):
                    mass = counts.mass[within[segment]].by(counts.answers[within[segment]], len(answers))
                    judgements.append(self._judged(answers, segment, mass, sizes[answers]))
        if numbers := [answers for answers in every if isinstance(answers, NumberAnswers)]:
            places = {answers.name: place for place, answers in enumerate(every)}
            judgements += self._judged_numbers(numbers)
            judgements.sort(key=lambda j: (-1 if j.segment is None else j.segment, places[j.answers.name]))
        dominated = [judgement for judgement in judgements if judgement.verdict == "useless"]
        self._prepare(dominated)
        for judgement in dominated:
            judgement.predicts = self._predicted_by_others(judgement)
        return judgements

    def _judged(self, answers: Answers, segment: int | None, mass: Mass, domain_size: int) -> Judgement:
        theta = usefulness.threshold(answers.feature.theta or self.settings.theta, domain_size)
        weights = mass.weight[EMPTY:].round(9)
        top = EMPTY + int(weights.argmax())
        if not weights[top - EMPTY]:
            return Judgement(answers, segment, mass, None, theta)
        if answers.feature.is_set:
            tied = (EMPTY + np.flatnonzero(weights == weights.max())).tolist()
            top = min(tied, key=lambda answer: answers.sets[answer].tolist())
        return Judgement(answers, segment, mass, top, theta)

    def _judged_numbers(self, numbers: Sequence[NumberAnswers]) -> Iterator[Judgement]:
        sizes = [found.distinct if found else 0 for found in self.sample.distributions(numbers)]
        segments = self.sample.segment_values(self.by) if self.by else []
        samples = chain([self.sample], self.sample.segments(self.by, segments) if self.by else ())
        for segment, sample in zip([None, *segments], samples, strict=True):
            found = sample.distributions(numbers)
            cut = list(map(_cut_around_mode, numbers, found))
            for answers, mass, size, distribution in zip(cut, sample.masses(cut), sizes, found, strict=True):
                theta = usefulness.threshold(answers.feature.theta or self.settings.theta, size)
                judgement = Judgement(answers, segment, mass, _MODE if distribution else None, theta)
                judgement.distribution = distribution
                yield judgement

    def _predicted_by_others(self, judgement: Judgement) -> Condition | None:
        """A dominated feature is kept if its other answers, taken together, predict a decision."""
        is_other = np.arange(len(judgement.answers)) >= EMPTY
        is_other[judgement.top] = False
        others = Sets(is_other.astype(np.int64), np.zeros(is_other.sum(), np.int64))
        return self._predictions(judgement, others).get(0)

    def values(self, judgements: Sequence[Judgement]) -> list[ValueVerdicts]:
        rare = list(map(self._rare_values, judgements))
        self._prepare([judgement for judgement, is_rare in zip(judgements, rare, strict=True) if is_rare.any()])
        return list(map(self._value_verdicts, judgements, rare))

    def _rare_values(self, judgement: Judgement) -> Array:
        answers, counts, optional = judgement.answers, judgement.counts, judgement.optional
        is_rare = np.zeros(len(counts), bool)
        is_decision = any(decision.name == answers.name for decision in self.decisions)
        if judgement.verdict in ("useful", "mandatory") and not (is_decision or answers.feature.is_number):
            test = answers.feature.rare or self.settings.rare
            is_rare[optional] = usefulness.rare_values(counts[optional], float(judgement.answered.weight), test)
        return is_rare & (counts > 0)

    def _value_verdicts(self, judgement: Judgement, is_rare: Array) -> ValueVerdicts:
        answers, counts = judgement.answers, judgement.counts
        verdicts = np.where(counts > 0, _ORDINARY, _UNUSED)
        verdicts[~judgement.optional] = _MANDATORY
        verdicts[is_rare] = _RARE
        can_dominate = not (answers.feature.is_set or answers.feature.mandatory)
        if judgement.top is not None and judgement.is_dominated and can_dominate:
            verdicts[judgement.top - FIRST] = _EXTRA
        targets, predicts = np.full(len(counts), -1), {}
        if is_rare.any():
            predicts = self._predictions(judgement, answers.sets.keep_items(is_rare[answers.sets.items]))
            verdicts[list(predicts)] = _INFORMATIVE
            if answers.feature.ordered:
                steps = slice(len(counts) - answers.feature.adds_other)
                neighbours = usefulness.merge_targets(counts[steps], is_rare[steps])
                targets[steps] = np.where(is_rare[steps], np.where(neighbours < 0, len(counts), neighbours), -1)
            else:
                is_other = np.array(answers.values, object) == "other"
                targets[(verdicts == _RARE) & ~is_other] = len(counts)
        return ValueVerdicts(_VALUE_VERDICTS[verdicts], targets, predicts)

    def _context(self, conclusions: Conclusions) -> list[Answers]:
        return [conclusions.decision, *([self.by] if self.by else [])]

    def _prepare(self, judgements: Sequence[Judgement]) -> None:
        """Counts all these features against the decisions at once, which spares a query for each."""
        features = list(dict.fromkeys(judgement.answers for judgement in judgements))
        for conclusions in self._conclusions:
            self.sample.cross(features, self._context(conclusions))

    def _predictions(self, judgement: Judgement, groups: Sets) -> dict[int, Condition]:
        """The conclusion that each group of answers predicts, if any. `groups` has those that each answer is in."""
        asked = [c for c in self._conclusions if c.decision.name != judgement.answers.name]
        level = SIGNIFICANCE / max(sum(map(len, asked)), 1)
        found: list[tuple[float, int, Condition]] = []
        for conclusions in asked:
            counts = self.sample.cross([judgement.answers], self._context(conclusions))[0]
            inside = counts.context[0] >= EMPTY
            if self.by and judgement.segment is not None:
                inside &= self.by.condition(judgement.segment).admits(self.by)[counts.context[1]]
            answers, decisions, mass = counts.answers[inside], counts.context[0][inside], counts.mass[inside]
            concluding = conclusions.totals(mass.by(decisions, len(conclusions.decision)))
            held = groups.take(answers)
            members = held.owners()
            group, concluded, both = conclusions.within(held.items, decisions[members], mass[members])
            premise = mass[members].by(held.items, 0)[group]
            evidence = Evidence.of(mass.sum(), premise, concluding[concluded], both, self.sample.independence)
            chances = evidence.p_value()
            telling = np.flatnonzero(chances < level).tolist()
            found += [(chances[at], int(group[at]), conclusions.conditions[concluded[at]]) for at in telling]
        predictions: dict[int, Condition] = {}
        for _, number, conclusion in sorted(found, key=lambda prediction: prediction[0]):
            predictions.setdefault(number, conclusion)
        return predictions

    def are_conclusive(self, judgements: Sequence[Judgement]) -> list[bool | None]:
        """Whether θ lies outside the 95% interval of each top share; None where nobody answered."""
        if not judgements:
            return []
        answered = Mass.stack([judgement.answered for judgement in judgements])
        top = Mass.stack([judgement.mass[judgement.top or EMPTY] for judgement in judgements])
        intervals = Evidence.of(answered, answered, top, top, self.sample.independence).interval()
        return [
            None if judgement.top is None else not low <= float(judgement.theta) <= high
            for judgement, low, high in zip(judgements, *intervals, strict=True)
        ]
