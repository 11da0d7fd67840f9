"""`reduce`: approximations, the core and the reducts."""

import numpy as np

from ruleql.dataset.tables import DecisionTable
from ruleql.diagnostics import placed_at
from ruleql.methods.measures import ratio
from ruleql.methods.reducts import reduce
from ruleql.methods.sets import Array, row_groups
from ruleql.methods.tolerance import are_alone
from ruleql.results.privacy import Measured, Quoted
from ruleql.results.writer import Store, as_list
from ruleql.statements.context import Context
from ruleql.states import FIRST

_MOST = 0.5


def run(context: Context) -> None:
    for name, span in context.spec.reductions.items():
        context.progress(f"Reducing {name}")
        with placed_at(span):
            _reduce(context.store, context.inputs.table(name))


def _reduce(store: Store, table: DecisionTable) -> None:
    rows, values = table.sample.rows([*table.conditions, table.outcome]), table.outcome.values
    decisions = rows.codes([table.outcome])[0].astype(np.int64) - FIRST
    attributes = rows.attributes(table.conditions)
    kinds, first = row_groups([*(attribute.codes for attribute in attributes), decisions], len(decisions))
    mass, decisions = rows.mass.by(kinds, len(first)), decisions[first]
    attributes = [attribute.take(first) for attribute in attributes]
    found = reduce(attributes, decisions, mass.weight)

    names, total = [answers.name for answers in table.conditions], mass.weight.sum()
    could_be_alone = (mass.people == 1) & (found.possible.sizes == 1)
    is_alone = are_alone([attributes[at] for at in found.reducts[0]], could_be_alone)
    store.add(
        "reductions",
        Measured(_shares, (found.dependency * total, mass.weight[is_alone].sum(), total)),
        table_name=table.name,
        complete=found.complete,
        identifier=_identifier(table),
    )
    reducts = [as_list(names[at] for at in reduct) for reduct in found.reducts]
    store.add("reducts", table_name=table.name, features=reducts)
    lost = np.array(found.significance) * total
    significance = Measured(lambda part, whole: {"significance": ratio(part, whole)}, (lost, total))
    store.add("condition_roles", significance, table_name=table.name, feature=names, core=found.core)

    possible, certain = found.possible, found.possible.sizes == 1
    lower = mass[certain].by(decisions[certain], len(values))
    upper = mass[possible.owners()].by(possible.items, len(values))
    store.add(
        "approximations",
        table_name=table.name,
        decision=Quoted(np.array(values, object), table.population.value_people(table.outcome.name)),
        lower=lower.weight,
        upper=upper.weight,
        lower_people=lower.people,
        upper_people=upper.people,
    )
    if not table.population.is_on_cluster:
        regions, examples = possible.distinct()
        lists = np.array([as_list(values[value] for value in some) for some in possible.take(examples).lists()], object)
        regional = {"decisions": lists[regions[kinds]], "certain": certain[kinds]}
        store.add("object_regions", table_name=table.name, object=rows.objects(), **regional)


def _shares(certain: Array, alone: Array, total: Array) -> dict[str, float]:
    return {"dependency": float(ratio(certain, total)), "alone": float(ratio(alone, total))}


def _identifier(table: DecisionTable) -> str | None:
    """The first condition on which most objects have a value that no other has."""
    for answers, mass in zip(table.conditions, table.sample.masses(table.conditions), strict=True):
        is_shared = answers.by_value(mass.people) > 1
        is_own = ~answers.sets.has_any(is_shared)
        if mass.people[FIRST:][is_own[FIRST:]].sum() > _MOST * table.total.people:
            return answers.name
    return None
