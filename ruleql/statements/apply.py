"""`apply`: read new objects as a table's were read, and give them to a rule set or a scorecard."""

from ruleql import limits
from ruleql.dataset.drift import known_answers
from ruleql.dataset.rows import Rows
from ruleql.deployment.objects import checked_rows, narrowed, tested_features
from ruleql.diagnostics import SpecError, limit_error, placed_at
from ruleql.language.applying import lacking_columns
from ruleql.mining.firing import Firing
from ruleql.mining.scorecards.card import Card
from ruleql.model import Application, Profile
from ruleql.statements.context import Context
from ruleql.statements.predictions import store_predictions
from ruleql.statements.scores import store_scores


def run(context: Context) -> None:
    spec, applications = context.spec, context.spec.applications
    learnt: dict[str, Firing | Card] = {**context.cards, **context.firings}
    # Statements on one profile share one reading of a source, which takes only what their rules test.
    needs: dict[object, dict[str, None]] = {}
    for application in applications:
        tested = learnt[application.name].premises.conditions
        if mistake := lacking_columns(application, tested):
            raise SpecError(mistake)
        names = [*(condition.feature for condition in tested), context.inputs.table(application.table).outcome.name]
        if application.name in spec.scorecards:
            names += filter(None, [spec.scorecards[application.name].by])
        needs.setdefault(_reading(context, application), {}).update(dict.fromkeys(names))
    profiles: dict[object, Profile] = {}
    for application in applications:
        reading, rules = _reading(context, application), learnt[application.name]
        profile = profiles.setdefault(reading, narrowed(application.profile, needs[reading]))
        context.progress(f"Applying {application.name} to {profile.source}")
        with placed_at(application.span):
            rows = _new_objects(context, application, profile, rules)
            if isinstance(rules, Card):
                store_scores(context, application, rows, rules)
            else:
                store_predictions(context, application, rows, rules)


def _reading(context: Context, application: Application) -> object:
    population = context.inputs.table(application.table).population
    return id(population), application.profile.source, application.profile.where


def _new_objects(context: Context, application: Application, profile: Profile, rules: Firing | Card) -> Rows:
    population, table = context.inputs.population(profile), context.inputs.table(application.table)
    if population.is_on_cluster and population.source_rows > limits.CLUSTER_SCORES:
        message = f"{profile.source} has more than the {limits.CLUSTER_SCORES:,} rows that may leave a cluster"
        command = f"ruleql export RESULTS {application.name} --to spark --table TABLE"
        raise limit_error(message, f"run the spec without this `apply`; `{command}` then gives a query to run there")
    known = known_answers(table.everyone, tested_features(rules.premises))
    return checked_rows(context.inputs.everyone(profile), known)
