"""`evaluate`: a verdict on each feature and each value."""

from fractions import Fraction
from typing import Any

import numpy as np

from ruleql.cells.answers import NumberAnswers, just_below
from ruleql.dataset.population import Population
from ruleql.dataset.sample import Sample
from ruleql.methods import usefulness
from ruleql.methods.cuts import Distribution
from ruleql.methods.sets import Array
from ruleql.mining.verdicts import Judgement, ValueVerdicts
from ruleql.model import Evaluation
from ruleql.results.privacy import Measured, Quoted
from ruleql.statements.context import Context
from ruleql.states import FIRST, MISSING, NOT_ASKED, UNKNOWN


def run(context: Context) -> None:
    for name in context.spec.evaluations:
        context.progress(f"Evaluating {name}")
        judge = context.inputs.judge(context.spec.profiles[name])
        population, judgements = judge.sample.population, judge.features()
        verdicts = zip(judgements, judge.are_conclusive(judgements), judge.values(judgements), strict=True)
        filters = population.profile.tested()
        for judgement, conclusive, values in verdicts:
            subject: dict[str, Any] = {"profile": name, "feature": judgement.answers.name}
            if judge.by and judgement.segment is not None:
                subject["segment"] = Quoted(judge.by.values[judgement.segment], judgement.mass.people.sum())
            _store_feature(context, judge.sample, subject, judgement, conclusive, judgement.answers.name in filters)
            if not judgement.answers.feature.is_number:
                _store_values(context, population, subject, judgement, values)
            elif judgement.distribution:
                _store_summary(context, subject, judgement.distribution, float(judgement.answered.people))
        _store_histograms(context, judge.sample, [j for j in judgements if j.segment is None])
        if judge.settings.alike:
            _store_pairs(context, judge.sample, judge.settings)


def _store_pairs(context: Context, sample: Sample, settings: Evaluation) -> None:
    from ruleql.mining.alike import alike_pairs

    pairs, remarks = alike_pairs(sample, settings)
    context.store.remark("profile", settings.profile, remarks)
    for pair in pairs:
        context.store.add("feature_pairs", about=pair.n, profile=settings.profile, **pair._asdict())


def _store_feature(
    context: Context,
    sample: Sample,
    subject: dict[str, Any],
    judgement: Judgement,
    conclusive: bool | None,
    is_filter: bool,
) -> None:
    answers, mass, top, answered = judgement.answers, judgement.mass, judgement.top, judgement.answered
    predicts, domain_size, optional = None, len(answers.values), judgement.counts[judgement.optional]
    if answers.feature.is_number:
        [overall] = sample.distributions([answers])
        domain_size, optional = overall.distinct if overall else 0, optional[:0]
    if judgement.predicts:
        texts, givers = context.conditions.quoted(sample.population, [judgement.predicts])
        predicts = Quoted(texts[0], givers[0])
    counts = np.nan if top is None else mass.weight[top], answered.weight, optional
    context.store.add(
        "features",
        Measured(_feature_measures, counts),
        **subject,
        answered=answered.weight,
        missing=mass.weight[MISSING],
        unknown=mass.weight[UNKNOWN],
        not_asked=mass.weight[NOT_ASKED],
        people=answered.people,
        domain_size=domain_size,
        top_answer=None if top is None else Quoted(answers.text(top), mass.people[top]),
        theta=float(judgement.theta),
        verdict=judgement.verdict,
        conclusive=conclusive,
        question=answers.feature.question,
        is_set=answers.feature.is_set,
        is_filter=is_filter,
        predicts=predicts,
    )


def _feature_measures(top: float, answered: float, optional_counts: Array) -> dict[str, float | None]:
    return {"top_share": float(top / answered) if answered else None, "delta": usefulness.gap(optional_counts)}


def _store_values(
    context: Context, population: Population, subject: dict[str, Any], judgement: Judgement, found: ValueVerdicts
) -> None:
    answers, counts = judgement.answers, judgement.counts
    givers, texts = population.value_people(answers.name), np.array([*answers.values, "other", None], object)
    predicts = None
    if found.predicts:
        predicts = Quoted(np.full(len(counts), None), np.zeros(len(counts)))
        for column, cells in zip(
            predicts, context.conditions.quoted(population, [*found.predicts.values()]), strict=True
        ):
            column[list(found.predicts)] = cells
    targets = None
    if found.merge_into.max(initial=-1) >= 0:
        # The word "other" is ruleql's own, unless it is also a value that a few gave.
        other = answers.place("other")
        target_givers = np.concatenate([givers, [np.inf if other is None else givers[other], 0]])
        targets = Quoted(texts[found.merge_into], target_givers[found.merge_into])
    context.store.add(
        "feature_values",
        Measured(_value_shares, (counts, judgement.answered.weight)),
        **subject,
        value=Quoted(texts[:-2], givers),
        count=counts,
        people=answers.by_value(judgement.mass.people),
        verdict=found.verdicts,
        merge_into=targets,
        predicts=predicts,
    )


def _value_shares(counts: Array, answered: float) -> dict[str, Array]:
    return {"share": counts / (answered or np.nan)}


def _store_summary(context: Context, subject: dict[str, Any], found: Distribution, people: float) -> None:
    places = (found.place(Fraction(quarter, 4)) for quarter in (1, 2, 3))
    q1, median, q3 = (Quoted(float(found.values[place]), found.people[place]) for place in places)
    context.store.add(
        "feature_numbers",
        about=people,
        **subject,
        mean=float(found.mean),
        sd=float(found.sd),
        minimum=float(found.values[0]),
        q1=q1,
        median=median,
        q3=q3,
        maximum=float(found.values[-1]),
        is_whole=found.is_whole,
    )


def _store_histograms(context: Context, sample: Sample, overall: list[Judgement]) -> None:
    edges, ranged = [], []
    for judgement in overall:
        if isinstance(judgement.answers, NumberAnswers) and judgement.distribution:
            edges.append(list(dict.fromkeys(map(float, judgement.distribution.bar_edges()))))
            ranged.append(judgement.answers.cut_at(map(just_below, edges[-1])))
    for answers, starts, mass in zip(ranged, edges, sample.masses(ranged), strict=True):
        bars = mass[FIRST:]
        context.store.add(
            "feature_histograms",
            Measured(_value_shares, (bars.weight, bars.weight.sum())),
            about=bars.people.sum(),
            profile=sample.population.profile.name,
            feature=answers.name,
            low=np.array([np.nan, *starts]),
            high=np.array([*starts, np.nan]),
            count=bars.weight,
            people=bars.people,
        )
