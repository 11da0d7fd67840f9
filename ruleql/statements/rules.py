"""`rules`: find them overall and in each segment, try them on the held-out objects, and store them."""

from ruleql import warmup
from ruleql.dataset.remarks import unseen_values
from ruleql.diagnostics import placed_at
from ruleql.mining.conclusions import Conclusions
from ruleql.mining.finding import find
from ruleql.mining.giveaways import giveaways
from ruleql.mining.parts import parts_of
from ruleql.results.privacy import Measured, Quoted
from ruleql.statements.context import Context
from ruleql.statements.rule_tables import store_part


def run(context: Context) -> None:
    rule_sets = context.spec.rule_sets.values()
    for name in dict.fromkeys(rules.table for rules in rule_sets):
        _warn_of_giveaways(context, name)
    for rules in rule_sets:
        context.progress(f"Finding {rules.name} ({rules.method.name})")
        table = context.inputs.table(rules.table)
        for test in dict.fromkeys(test for rule in rules.written for test in rule.premise):
            context.store.remark("rules", rules.name, unseen_values(table.population.answers[test.feature], test))
        if rules.law != "normal":
            warmup.finish()
        with placed_at(rules.span):
            for part in parts_of(table, rules):
                ranking = find(part.sample, part.question)
                store_part(context, table, part, ranking)
                if any(application.rule_set == rules.name for application in context.spec.applications):
                    context.rankings.setdefault(rules.name, ranking)


def _warn_of_giveaways(context: Context, name: str) -> None:
    table, everyone = context.inputs.table(name), context.inputs.never_held_out(context.spec.tables[name])
    sample = table.sample if everyone is table.everyone else table.decided(everyone)
    for found in giveaways(sample, table.conditions, Conclusions.usual(table.outcome, sample)):
        texts, givers = context.conditions.quoted(table.population, [found.conclusion])
        context.store.add(
            "notes",
            Measured(lambda part, whole: {"amount": part / whole}, (found.picked_out, found.concluding)),
            scope="table",
            name=name,
            feature=found.feature,
            kind="giveaway",
            detail=Quoted(texts[0], givers[0]),
        )
