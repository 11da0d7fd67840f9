"""`apply`: fire a rule set on new objects."""

from collections.abc import Iterable

import numpy as np

from ruleql import conditions
from ruleql.dataset.rows import Rows
from ruleql.dataset.tables import DecisionTable
from ruleql.diagnostics import DataError, Diagnostic, SpecError, placed_at
from ruleql.language.applying import lacking_columns
from ruleql.methods.measures import comparable
from ruleql.methods.sets import Array
from ruleql.mining.matching import first_matches
from ruleql.mining.premises import Premises
from ruleql.mining.ranking import Ranking
from ruleql.model import Application, Profile, RuleSet
from ruleql.results.privacy import Quoted
from ruleql.statements.context import Context
from ruleql.states import EMPTY, FIRST


def run(context: Context) -> None:
    spec, applications = context.spec, context.spec.applications
    firing = {name: _firing_order(spec.rule_sets[name], ranking) for name, ranking in context.rankings.items()}
    # Rule sets of one profile share one reading of a source, which takes only what their rules test.
    needs: dict[object, dict[str, None]] = {}
    for application in applications:
        tested = _premises(context.rankings[application.rule_set], firing[application.rule_set]).conditions
        if mistake := lacking_columns(application, tested):
            raise SpecError(mistake)
        names = [*(condition.feature for condition in tested), _table(context, application).outcome.name]
        needs.setdefault(_reading(context, application), {}).update(dict.fromkeys(names))
    profiles: dict[object, Profile] = {}
    for application in applications:
        reading = _reading(context, application)
        profile = profiles.setdefault(reading, _narrowed(application.profile, needs[reading]))
        context.progress(f"Applying {application.rule_set} to {profile.source}")
        with placed_at(application.span):
            if context.inputs.population(profile).is_on_cluster:
                hint = "apply them to a file, or run each rule's `predicate` on the cluster"
                raise DataError(Diagnostic("objects on a cluster stay there, so they get no predictions", hint=hint))
            _apply(context, application, context.inputs.everyone(profile).rows([]), firing[application.rule_set])


def _table(context: Context, application: Application) -> DecisionTable:
    return context.inputs.table(context.spec.rule_sets[application.rule_set].table)


def _reading(context: Context, application: Application) -> object:
    return id(_table(context, application).population), application.profile.source, application.profile.where


def _narrowed(profile: Profile, names: Iterable[str]) -> Profile:
    """Only these features, as far as the source has them, and those that say who counts and who was asked."""
    wanted = [name for name in names if name in profile.features]
    others = {name: feature for name, feature in (profile.features | profile.filters).items() if name not in wanted}
    testing = [*wanted, *(test.feature for test in profile.where)]
    for name in testing:
        testing += [test.feature for test in profile.feature(name).when if test.feature not in testing]
    filters = {name: feature for name, feature in others.items() if name in testing}
    return profile._replace(features={name: profile.features[name] for name in wanted}, filters=filters)


def _firing_order(rules: RuleSet, ranking: Ranking) -> Array:
    """The rules that may fire, the most confident first."""
    confidence = ranking.measure("confidence")
    is_chosen = (ranking.selected == "best") if rules.best else (ranking.measure("implication_index") < 0)
    usable = np.flatnonzero(is_chosen & ~np.isnan(confidence))
    return usable[np.argsort(-comparable(confidence[usable]), kind="stable")]


def _premises(ranking: Ranking, order: Array) -> Premises:
    return ranking.premises.take(ranking.premise_of[order])


def _apply(context: Context, application: Application, rows: Rows, order: Array) -> None:
    ranking, table = context.rankings[application.rule_set], _table(context, application)
    fired = np.append(order, -1)[first_matches(_premises(ranking, order), rows)]
    is_covered, concluded = fired >= 0, np.append(ranking.conclusion_of, -1)[fired]
    subject = {"rule_set": application.rule_set, "source": application.profile.source}
    context.store.add(
        "predictions",
        **subject,
        object=rows.objects(),
        decision=np.array([*map(conditions.decision_text, ranking.conclusions.conditions), None], object)[concluded],
        rank=np.where(is_covered, fired + 1, np.nan),
        confidence=np.append(ranking.measure("confidence"), np.nan)[fired],
    )
    everyone, covered = rows.mass.sum(), rows.mass[is_covered].sum()
    context.store.add(
        "applications",
        **subject,
        objects=everyone.weight,
        people=everyone.people,
        covered=covered.weight,
        covered_people=covered.people,
        **_accuracy(table, ranking, rows, concluded),
    )


def _accuracy(table: DecisionTable, ranking: Ranking, rows: Rows, concluded: Array) -> dict[str, object]:
    """How the predictions fare, if the new objects have the decision."""
    outcome = table.outcome
    if not (real := rows.population.answers.get(outcome.name)):
        return {}
    is_known = rows.codes([real])[0] >= EMPTY
    judged = rows.mass[is_known & (concluded >= 0)].sum()
    if not judged.people:
        return {}
    is_right = np.zeros(len(rows), bool)
    for number in np.unique(concluded[concluded >= 0]).tolist():
        is_right |= (concluded == number) & rows.satisfying(ranking.conclusions.conditions[number])
    learnt = table.population.masses[outcome.name][FIRST:]
    majority = int(learnt.weight.argmax())
    return {
        "judged": judged.weight,
        "judged_people": judged.people,
        "correct": rows.mass.weight[is_right].sum(),
        "known": rows.mass.weight[is_known].sum(),
        "majority": Quoted(outcome.values[majority], learnt.people[majority]),
        "majority_correct": rows.mass.weight[rows.satisfying(outcome.condition(majority))].sum(),
    }
