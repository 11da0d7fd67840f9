"""The statements that work on decision tables, in the order in which they depend on each other."""

from ruleql.diagnostics import placed_at
from ruleql.mining.warnings import giveaways, shared_gaps
from ruleql.model import Spec
from ruleql.results.writer import Store
from ruleql.statements.apply import run_apply
from ruleql.statements.implications import run_implications
from ruleql.statements.loader import Loader
from ruleql.statements.privacy import Privacy
from ruleql.statements.reduce import run_reduce
from ruleql.statements.rules import run_rules
from ruleql.statements.table import store_table


def run_table_statements(spec: Spec, loader: Loader, store: Store, privacy: Privacy) -> None:
    tables = {}
    for name, table in spec.tables.items():
        loader.progress(f"Building {name}")
        tables[name] = loader.table(table)
        store_table(store, tables[name])
    for name in dict.fromkeys(rules.table for rules in spec.rule_sets.values()):
        store.remark("table", name, giveaways(tables[name]))
    for rules in spec.rule_sets.values():
        loader.progress(f"Finding {rules.name} ({rules.method})")
        with placed_at(rules.span):
            ranking = run_rules(store, privacy, tables[rules.table], rules)
        for application in (each for each in spec.applications if each.rule_set == rules.name):
            loader.progress(f"Applying {rules.name} to {application.profile.source}")
            with placed_at(application.span):
                new = loader.population(application.profile)
                run_apply(store, privacy, application, rules, ranking, tables[rules.table], new)
    for name, span in spec.reductions.items():
        loader.progress(f"Reducing {name}")
        with placed_at(span):
            run_reduce(store, privacy, tables[name])
    for settings in spec.implications:
        loader.progress(f"Comparing the variables of {settings.table}")
        run_implications(store, privacy, tables[settings.table], settings)
        store.remark("implications", settings.table, shared_gaps(tables[settings.table]))
