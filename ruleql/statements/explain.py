"""`explain`: the SQL of a run. Its lookups come from the data, so the counting is really done;
the classes, searches and reducts, which are not SQL, are not."""

from ruleql.diagnostics import placed_at
from ruleql.mining.crosstabs import tabulate
from ruleql.mining.finding import find
from ruleql.mining.parts import parts_of
from ruleql.model import Spec
from ruleql.sources.catalogue import Catalogue
from ruleql.sql import counting
from ruleql.statements.inputs import RunInputs


def run_queries(spec: Spec, catalogue: Catalogue) -> None:
    """Does what a run would ask of its sources, and stores nothing."""
    inputs = RunInputs(spec, catalogue, lambda _: None)
    for profile in inputs.profiles:
        inputs.population(profile)
    for name in spec.evaluations:
        inputs.judge(spec.profiles[name]).features()
    for crosstab in spec.crosstabs.values():
        with placed_at(crosstab.span):
            tabulate(inputs.everyone(spec.profiles[crosstab.profile]), crosstab)
    tables = {name: inputs.table(name) for name in spec.tables}
    for rules in spec.rule_sets.values():
        table = tables[rules.table]
        if rules.method.counts_in_sql:
            with placed_at(rules.span):
                for part in parts_of(table, rules):
                    find(part.sample, part.question)
        elif not rules.method.is_search:
            purpose = f"contingency counts of {rules.name}, over the classes that Python finds"
            catalogue.embedded.note(purpose, counting.class_counts(len(table.population.weighing.parts)))
