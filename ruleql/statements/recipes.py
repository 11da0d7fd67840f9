"""Each scorecard and rule set as a recipe, for `ruleql apply` and `ruleql export`."""

from ruleql.dataset.drift import known_answers
from ruleql.deployment import stored
from ruleql.deployment.objects import narrowed, tested_features
from ruleql.deployment.recipe import FILE_SETTINGS, Recipe
from ruleql.language.applying import before_the_decision
from ruleql.mining.firing import Firing
from ruleql.mining.scorecards.card import Card
from ruleql.origins import Source
from ruleql.statements.context import Context


def run(context: Context) -> None:
    for name, card in context.cards.items():
        _store(context, name, context.spec.scorecards[name].table, card)
    for name, firing in context.firings.items():
        _store(context, name, context.spec.rule_sets[name].table, firing)


def _store(context: Context, name: str, table: str, rules: Card | Firing) -> None:
    # A recipe quotes the spec and rare answers, so results without rows have none.
    text = stored.as_json(_recipe(context, name, table, rules)) if context.store.privacy.keeps_rows else None
    context.store.add("store.recipes", name=name, version=stored.VERSION, recipe=[text])


def _recipe(context: Context, name: str, table: str, rules: Card | Firing) -> Recipe:
    tested, learnt_on = tested_features(rules.premises), context.inputs.table(table)
    profile = narrowed(before_the_decision(context.spec.tables[table]), tested)
    source = context.spec.sources[profile.source]
    settings = {key: getattr(source, key) for key in FILE_SETTINGS}
    return Recipe(
        name,
        rules,
        profile,
        context.inputs.catalogue.header(source.name),
        {key: value for key, value in settings.items() if value != Source._field_defaults[key]},
        known_answers(learnt_on.everyone, tested),
        {feature: learnt_on.population.decimal_mark(feature) for feature in profile.features | profile.filters},
    )
