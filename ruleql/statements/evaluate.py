"""`evaluate`: a verdict on each feature and each value."""

from typing import Any

import numpy as np

from ruleql.dataset.population import Population
from ruleql.methods import usefulness
from ruleql.methods.sets import Array
from ruleql.mining.verdicts import Judgement, ValueVerdicts
from ruleql.results.privacy import Measured, Quoted
from ruleql.statements.context import Context
from ruleql.states import MISSING, NOT_ASKED, UNKNOWN


def run(context: Context) -> None:
    for name in context.spec.evaluations:
        context.progress(f"Evaluating {name}")
        judge = context.inputs.judge(context.spec.profiles[name])
        population, judgements = judge.sample.population, judge.features()
        verdicts = zip(judgements, judge.are_conclusive(judgements), judge.values(judgements), strict=True)
        for judgement, conclusive, values in verdicts:
            subject: dict[str, Any] = {"profile": name, "feature": judgement.answers.name}
            if judge.by and judgement.segment is not None:
                subject["segment"] = Quoted(judge.by.values[judgement.segment], judgement.mass.people.sum())
            _store_feature(context, population, subject, judgement, conclusive)
            _store_values(context, population, subject, judgement, values)


def _store_feature(
    context: Context, population: Population, subject: dict[str, Any], judgement: Judgement, conclusive: bool | None
) -> None:
    answers, mass, top, answered = judgement.answers, judgement.mass, judgement.top, judgement.answered
    predicts = None
    if judgement.predicts:
        texts, givers = context.conditions.quoted(population, [judgement.predicts])
        predicts = Quoted(texts[0], givers[0])
    counts = np.nan if top is None else mass.weight[top], answered.weight, judgement.counts[judgement.optional]
    context.store.add(
        "features",
        Measured(_feature_measures, counts),
        **subject,
        answered=answered.weight,
        missing=mass.weight[MISSING],
        unknown=mass.weight[UNKNOWN],
        not_asked=mass.weight[NOT_ASKED],
        people=answered.people,
        domain_size=len(answers.values),
        top_answer=None if top is None else Quoted(answers.text(top), mass.people[top]),
        theta=float(judgement.theta),
        verdict=judgement.verdict,
        conclusive=conclusive,
        question=answers.feature.question,
        is_set=answers.feature.is_set,
        predicts=predicts,
    )


def _feature_measures(top: float, answered: float, optional_counts: Array) -> dict[str, float | None]:
    delta = usefulness.gap(optional_counts)
    return {"top_share": float(top / answered) if answered else None, "delta": None if delta is None else float(delta)}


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
    # The word "other" is ruleql's own, unless it is also a value that a few gave.
    other = answers.place("other") if (found.merge_into == len(counts)).any() else None
    target_givers = np.concatenate([givers, [np.inf if other is None else givers[other], 0]])
    context.store.add(
        "feature_values",
        Measured(_value_shares, (counts, judgement.answered.weight)),
        **subject,
        value=Quoted(texts[:-2], givers),
        count=counts,
        people=answers.by_value(judgement.mass.people),
        verdict=found.verdicts,
        merge_into=Quoted(texts[found.merge_into], target_givers[found.merge_into]),
        predicts=predicts,
    )


def _value_shares(counts: Array, answered: float) -> dict[str, Array]:
    return {"share": counts / (answered or np.nan)}
