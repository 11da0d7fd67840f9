"""The warning that a condition may only be known after the outcome."""

from ruleql.dataset.tables import DecisionTable
from ruleql.mining.conclusions import Conclusions
from ruleql.mining.giveaways import giveaways
from ruleql.results.privacy import Measured
from ruleql.statements.context import Context


def warn_of_giveaways(context: Context, table: DecisionTable, named: Conclusions | None = None) -> None:
    """Once for each condition of a table: for the conclusions that a statement names, or else its usual ones."""
    everyone = context.inputs.never_held_out(context.spec.tables[table.name])
    sample = table.sample if everyone is table.everyone else table.decided(everyone)
    asked = [] if table.name in context.giveaways else [Conclusions.usual(table.outcome, sample)]
    warned = context.giveaways.setdefault(table.name, set())
    for conclusions in ([named] if named else []) + asked:
        for found in giveaways(sample, [a for a in table.conditions if a.name not in warned], conclusions):
            warned.add(found.feature)
            context.store.add(
                "notes",
                Measured(lambda part, whole: {"amount": part / whole}, (found.picked_out, found.concluding)),
                scope="table",
                name=table.name,
                feature=found.feature,
                kind="giveaway",
                detail=context.conditions.quote(table.population, found.conclusion),
            )
