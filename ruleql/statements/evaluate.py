"""`evaluate`: a verdict on each feature and each value."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ruleql import printer
from ruleql.cells.answers import EMPTY, FIRST, MISSING, NOT_ASKED, UNKNOWN, Answers
from ruleql.dataset.population import Population
from ruleql.dataset.segments import segment_values
from ruleql.dataset.tally import total_by
from ruleql.methods import usefulness
from ruleql.methods.measures import (
    PEOPLE,
    SIGNIFICANCE,
    SQUARES,
    WEIGHT,
    Counts,
    effective_size,
    p_value,
    wilson_interval,
)
from ruleql.methods.sets import Array
from ruleql.model import Condition, Evaluation
from ruleql.results.writer import Store
from ruleql.statements.privacy import Privacy

_VALUE_VERDICTS = np.array(["ordinary", "rare", "unused", "mandatory", "extra"], object)
_ORDINARY, _RARE, _UNUSED, _MANDATORY, _EXTRA = range(5)


class Judgement(NamedTuple):
    answers: Answers
    segment: int | None
    masses: Array
    """The mass of each answer."""
    top: int | None
    theta: Fraction
    is_dominated: bool
    predicts: Condition | None = None

    @property
    def counts(self) -> Array:
        return self.answers.by_value(self.masses[:, WEIGHT]).round(9)

    @property
    def optional(self) -> Array:
        domain = self.answers.feature.domain
        return (
            np.array([not value.mandatory for value in domain]) if domain else np.ones(len(self.answers.values), bool)
        )

    @property
    def top_share(self) -> float:
        return np.nan if self.top is None else float(self.masses[self.top, WEIGHT] / self.masses[EMPTY:, WEIGHT].sum())

    @property
    def verdict(self) -> str:
        if self.answers.feature.mandatory:
            return "mandatory"
        if self.top is None:
            return "no data"
        return "informative" if self.predicts else "useless" if self.is_dominated else "useful"


def judge(population: Population, settings: Evaluation, decisions: Sequence[str]) -> list[Judgement]:
    """Every feature overall, and then within each segment."""
    judgements = [
        _judged(answers, None, population.masses[name], settings) for name, answers in population.answers.items()
    ]
    if by := settings.by:
        names = [name for name in population.answers if name != by]
        joints = population.joints(names, [by])
        holders = [population.answers[by].holders(joint.context[0]) for joint in joints]
        for segment in segment_values(population, by):
            for name, joint, within in zip(names, joints, holders, strict=True):
                answers, rows = population.answers[name], within[segment]
                masses = total_by(joint.answers[rows], joint.masses[rows], len(answers))
                judgements.append(_judged(answers, segment, masses, settings))
    return _with_predictions(judgements, population, by, decisions)


def _judged(answers: Answers, segment: int | None, masses: Array, settings: Evaluation) -> Judgement:
    theta = usefulness.threshold(answers.feature.theta or settings.theta, len(answers.values))
    weights = masses[EMPTY:, WEIGHT].round(9)
    if not (most := weights.max()):
        return Judgement(answers, segment, masses, None, theta, False)
    tied = (EMPTY + np.flatnonzero(weights == most)).tolist()
    top = min(tied, key=lambda answer: answers.sets[answer].tolist()) if answers.feature.is_set else tied[0]
    return Judgement(answers, segment, masses, top, theta, usefulness.is_extra(most, weights.sum(), theta))


def _with_predictions(
    judgements: list[Judgement], population: Population, by: str | None, decisions: Sequence[str]
) -> list[Judgement]:
    """Marks the dominated features whose other answers predict a decision."""
    doubted = [at for at, judgement in enumerate(judgements) if judgement.verdict == "useless"]
    names = list(dict.fromkeys(judgements[at].answers.name for at in doubted))
    contexts = {decision: [decision, *filter(None, [by])] for decision in decisions}
    for context in contexts.values():
        population.joints(names, context)
    for at in doubted:
        judgement, tests = judgements[at], []
        for decision in (decision for decision in decisions if decision != judgement.answers.name):
            joint = population.joints([judgement.answers.name], contexts[decision])[0]
            outcome, inside = population.answers[decision], joint.context[0] >= FIRST
            if by and judgement.segment is not None:
                segment = population.answers[by].condition(judgement.segment)
                inside &= population.answers[by].satisfying(segment)[joint.context[1]]
            others = inside & (joint.answers >= EMPTY) & (joint.answers != judgement.top)
            totals, both = (
                total_by(joint.context[0][r] - FIRST, joint.masses[r], len(outcome.values)) for r in (inside, others)
            )
            chances = p_value(Counts.of(totals.sum(axis=0), both.sum(axis=0), totals, both))
            tests += [(chance, value, outcome) for value, chance in enumerate(chances.tolist())]
        if tests and (best := min(tests, key=lambda test: test[0]))[0] * len(tests) < SIGNIFICANCE:
            judgements[at] = judgement._replace(predicts=best[2].condition(best[1]))
    return judgements


def value_verdicts(judgement: Judgement, settings: Evaluation, decisions: Sequence[str]) -> dict[str, Array]:
    """The columns of `feature_values`."""
    feature, answered = judgement.answers.feature, float(judgement.masses[EMPTY:, WEIGHT].sum())
    counts, optional = judgement.counts, judgement.optional
    rare = np.zeros(len(counts), bool)
    if judgement.verdict in ("useful", "mandatory") and feature.name not in decisions:
        rare[optional] = usefulness.rare_values(counts[optional], answered, feature.rare or settings.rare)
        rare &= counts > 0
    verdicts = np.where(optional, np.where(counts > 0, np.where(rare, _RARE, _ORDINARY), _UNUSED), _MANDATORY)
    if judgement.top is not None and judgement.is_dominated and not (feature.is_set or feature.mandatory):
        verdicts[judgement.top - FIRST] = _EXTRA
    values = np.array([*judgement.answers.values, "other"], object)
    targets = np.full(len(counts), None)
    if rare.any():
        targets[rare] = values[usefulness.merge_targets(counts, rare)[rare]] if feature.ordered else "other"
        targets[targets == values[:-1]] = None
    columns = {"value": values[:-1], "count": counts, "share": counts / (answered or np.nan)}
    return columns | {"verdict": _VALUE_VERDICTS[verdicts], "merge_into": targets}


def is_conclusive(judgements: Sequence[Judgement]) -> list[bool | None]:
    """Whether θ lies outside the 95% interval of each top share; None where nobody answered."""
    answered = np.array([judgement.masses[EMPTY:].sum(axis=0) for judgement in judgements]).reshape(-1, 3)
    shares = np.array([judgement.top_share for judgement in judgements])
    intervals = wilson_interval(shares, effective_size(answered[:, WEIGHT], answered[:, SQUARES]))
    return [
        None if judgement.top is None else not low <= float(judgement.theta) <= high
        for judgement, low, high in zip(judgements, *intervals, strict=True)
    ]


def store_judgements(
    store: Store,
    privacy: Privacy,
    population: Population,
    settings: Evaluation,
    judgements: Sequence[Judgement],
    decisions: Sequence[str],
) -> None:
    judgements = [judgement for judgement in judgements if privacy.shows(judgement.masses[:, PEOPLE].sum())]
    for judgement, conclusive in zip(judgements, is_conclusive(judgements), strict=True):
        answers, masses, top = judgement.answers, judgement.masses, judgement.top
        segment = None if judgement.segment is None else population.answers[settings.by or ""].values[judgement.segment]
        subject = {"profile": settings.profile, "segment": segment, "feature": answers.name}
        columns = value_verdicts(judgement, settings, decisions)
        delta = usefulness.gap(columns["count"][judgement.optional])
        store.add(
            "features",
            **subject,
            answered=masses[EMPTY:, WEIGHT].sum(),
            missing=masses[MISSING, WEIGHT],
            unknown=masses[UNKNOWN, WEIGHT],
            not_asked=masses[NOT_ASKED, WEIGHT],
            domain_size=len(answers.values),
            top_answer=answers.text(top) if top is not None and privacy.shows(masses[top, PEOPLE]) else None,
            top_share=judgement.top_share,
            theta=float(judgement.theta),
            delta=None if delta is None else float(delta),
            verdict=judgement.verdict,
            conclusive=conclusive,
            question=answers.feature.question,
            is_set=answers.feature.is_set,
            predicts=printer.condition(told)
            if (told := judgement.predicts) and privacy.quotes(population, told)
            else None,
        )
        store.add("feature_values", **subject, **privacy.shown_values(columns, answers, masses))
