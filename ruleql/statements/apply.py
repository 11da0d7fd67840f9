"""`apply`: read new objects as a table's were read, and give them to a rule set or a scorecard."""

from collections.abc import Iterable

from ruleql import limits
from ruleql.dataset.drift import check_new_answers, known_answers
from ruleql.dataset.rows import Rows
from ruleql.diagnostics import SpecError, limit_error, placed_at
from ruleql.language.applying import lacking_columns
from ruleql.mining.firing import Firing, firing_of
from ruleql.mining.scorecards.card import Card
from ruleql.model import Application, Profile
from ruleql.statements.context import Context
from ruleql.statements.predictions import store_predictions
from ruleql.statements.scores import store_scores


def run(context: Context) -> None:
    spec, applications = context.spec, context.spec.applications
    learnt: dict[str, Firing | Card] = {**context.cards}
    learnt |= {name: firing_of(spec.rule_sets[name], ranking) for name, ranking in context.rankings.items()}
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
        profile = profiles.setdefault(reading, _narrowed(application.profile, needs[reading]))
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
        raise limit_error(message, "remove this `apply`, and run the query of `ruleql export --to spark` there")
    tested = dict.fromkeys(condition.feature for condition in rules.premises.conditions)
    remarks = check_new_answers(population, known_answers(table.everyone, list(tested)))
    population.remarks += [remark for remark in remarks if remark not in population.remarks]
    return context.inputs.everyone(profile).in_memory(limits.CLUSTER_SCORES).rows([])


def _narrowed(profile: Profile, names: Iterable[str]) -> Profile:
    """Only these features, as far as the source has them, and those that say who counts and who was asked."""
    wanted = [name for name in names if name in profile.features]
    others = {name: feature for name, feature in (profile.features | profile.filters).items() if name not in wanted}
    testing = [*wanted, *(test.feature for test in profile.where)]
    for name in testing:
        testing += [test.feature for test in profile.feature(name).when if test.feature not in testing]
    filters = {name: feature for name, feature in others.items() if name in testing}
    return profile._replace(features={name: profile.features[name] for name in wanted}, filters=filters)
