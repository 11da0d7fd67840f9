"""`explain`: the SQL of a run. Its lookups come from the data, so the counting is really done;
the classes, searches and reducts, which are not SQL, are not."""

from ruleql.mining.parts import parts_of
from ruleql.model import Spec
from ruleql.sources.catalogue import Catalogue
from ruleql.sql import counting
from ruleql.statements.loader import Loader
from ruleql.statements.rules import written_rules


def run_queries(spec: Spec, catalogue: Catalogue) -> None:
    loader = Loader(spec, catalogue, lambda _: None)
    for profile in loader.profiles:
        loader.population(profile)
    for name in spec.evaluations:
        loader.judgements(spec.profiles[name])
    tables = {name: loader.table(table) for name, table in spec.tables.items()}
    for rules in spec.rule_sets.values():
        table = tables[rules.table]
        for part in parts_of(table, rules):
            if rules.method == "written":
                written_rules(part)
        if rules.method not in ("written", "search"):
            purpose = f"contingency counts of {rules.name}, over the classes that Python finds"
            catalogue.embedded.note(purpose, counting.class_counts(len(table.population.weighing.parts)))
