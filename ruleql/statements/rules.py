"""`rules`: find them overall and in each segment, try them on the held-out objects, and store them."""

from ruleql import warmup
from ruleql.dataset.remarks import unseen_values
from ruleql.diagnostics import placed_at
from ruleql.mining.finding import find
from ruleql.mining.firing import firing_of
from ruleql.mining.parts import parts_of
from ruleql.statements.context import Context
from ruleql.statements.giveaways import warn_of_giveaways
from ruleql.statements.rule_tables import store_part


def run(context: Context) -> None:
    rule_sets = context.spec.rule_sets.values()
    for name in dict.fromkeys(rules.table for rules in rule_sets):
        warn_of_giveaways(context, context.inputs.table(name))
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
                if part.segment is None:
                    context.firings[rules.name] = firing_of(rules, ranking)
