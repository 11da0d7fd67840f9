"""A rule set's decisions for new objects, in the results."""

import numpy as np

from ruleql.cells.answers import Answers
from ruleql.conditions import State
from ruleql.dataset.rows import Rows
from ruleql.dataset.sample import Sample
from ruleql.deployment.outcomes import concluded_by, prediction_columns
from ruleql.methods.sets import Array
from ruleql.mining.firing import Firing, fire
from ruleql.model import Application
from ruleql.results.privacy import Quoted
from ruleql.statements.context import Context
from ruleql.states import FIRST


def store_predictions(context: Context, application: Application, rows: Rows, firing: Firing) -> None:
    fired, subject = fire(firing, rows), {"rule_set": application.name, "source": application.profile.source}
    context.store.add("predictions", **subject, **prediction_columns(firing, fired, rows))
    table = context.inputs.table(application.table)
    learning = context.inputs.never_held_out(context.spec.tables[table.name])
    first_choices = concluded_by(firing, fired)[fired.choices == 1]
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
