"""`apply`: fire a rule set on new objects."""

from collections.abc import Iterable

import numpy as np

from ruleql import conditions
from ruleql.cells.answers import Answers
from ruleql.conditions import State
from ruleql.dataset.rows import Rows
from ruleql.dataset.sample import Sample
from ruleql.dataset.tables import DecisionTable
from ruleql.diagnostics import DataError, Diagnostic, SpecError, placed_at
from ruleql.language.applying import lacking_columns
from ruleql.methods.sets import Array
from ruleql.mining.firing import Firing, fire, firing_of
from ruleql.model import Application, Profile
from ruleql.results.privacy import Quoted
from ruleql.statements.context import Context
from ruleql.states import FIRST


def run(context: Context) -> None:
    spec, applications = context.spec, context.spec.applications
    firing = {name: firing_of(spec.rule_sets[name], ranking) for name, ranking in context.rankings.items()}
    # Rule sets of one profile share one reading of a source, which takes only what their rules test.
    needs: dict[object, dict[str, None]] = {}
    for application in applications:
        tested = firing[application.rule_set].premises.conditions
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


def _apply(context: Context, application: Application, rows: Rows, firing: Firing) -> None:
    fired, subject = fire(firing, rows), {"rule_set": application.rule_set, "source": application.profile.source}
    concluded = np.append(firing.conclusion_of, -1)[fired.rules]

    def of_rule(column: Array) -> Array:
        return np.append(column, np.nan)[fired.rules]

    context.store.add(
        "predictions",
        **subject,
        object=rows.objects()[fired.rows],
        decision=np.array([*map(conditions.decision_text, firing.conclusions), None], object)[concluded],
        conclusion=np.array([*map(conditions.text, firing.conclusions), None], object)[concluded],
        rank=of_rule(firing.ranks),
        finding=of_rule(firing.positions),
        confidence=of_rule(firing.confidence),
        choice=np.where(concluded >= 0, fired.choices, np.nan),
    )
    table = _table(context, application)
    learning = context.inputs.never_held_out(context.spec.tables[table.name])
    first_choices = concluded[fired.choices == 1]
    everyone, covered = rows.mass.sum(), rows.mass[first_choices >= 0].sum()
    context.store.add(
        "applications",
        **subject,
        objects=everyone.weight,
        people=everyone.people,
        covered=covered.weight,
        covered_people=covered.people,
        **_accuracy(learning, table.outcome, firing, rows, first_choices),
    )


def _accuracy(learning: Sample, outcome: Answers, firing: Firing, rows: Rows, concluded: Array) -> dict[str, object]:
    """How each object's first choice fares, if the new objects have the decision."""
    if outcome.name not in rows.population.answers:
        return {}
    is_known, weights = rows.satisfying(State(outcome.name, "answered")), rows.mass.weight
    judged, known = rows.mass[is_known & (concluded >= 0)].sum(), weights[is_known].sum()
    if not judged.people:
        return {}
    correct = by_chance = 0.0
    for number in np.unique(concluded[concluded >= 0]).tolist():
        is_true, is_given = rows.satisfying(firing.conclusions[number]), is_known & (concluded == number)
        correct += weights[is_given & is_true].sum()
        by_chance += weights[is_given].sum() * weights[is_true].sum() / known
    scores: dict[str, object] = {"judged": judged.weight, "judged_people": judged.people, "known": known}
    scores |= {"correct": correct, "chance_correct": by_chance}
    if not outcome.feature.is_category:
        return scores
    learnt = learning.masses([outcome])[0][FIRST:]
    majority = int(learnt.weight.argmax())
    quoted = Quoted(outcome.values[majority], learnt.people[majority])
    return scores | {
        "majority": quoted,
        "majority_correct": weights[rows.satisfying(outcome.condition(majority))].sum(),
    }
