"""`reduce`: approximations, the core and the reducts."""

import numpy as np

from ruleql.cells.answers import FIRST
from ruleql.dataset.tables import DecisionTable
from ruleql.dataset.tally import total_by
from ruleql.methods.measures import PEOPLE, WEIGHT
from ruleql.methods.reducts import reduce
from ruleql.methods.sets import row_groups
from ruleql.results.writer import Store, as_list
from ruleql.statements.privacy import Privacy


def run_reduce(store: Store, privacy: Privacy, table: DecisionTable) -> None:
    rows, values = table.rows(), table.outcome.values
    attributes, decisions = (rows.attributes(table.conditions), rows.codes[table.outcome.name].astype(np.int64) - FIRST)
    kinds, first = row_groups([*(attribute.codes for attribute in attributes), decisions], len(decisions))
    masses = total_by(kinds, rows.masses, len(first))
    found = reduce([attribute.take(first) for attribute in attributes], decisions[first], masses[:, WEIGHT])

    names = [answers.name for answers in table.conditions]
    store.add("reductions", table_name=table.name, dependency=found.dependency, complete=found.complete)
    store.add(
        "reducts", table_name=table.name, features=[as_list(names[at] for at in reduct) for reduct in found.reducts]
    )
    store.add("condition_roles", table_name=table.name, feature=names, core=found.core, significance=found.significance)

    possible, certain = found.possible, found.possible.sizes == 1
    lower = total_by(decisions[first][certain], masses[certain], len(values))
    upper = total_by(possible.items, masses[possible.owners()], len(values))
    shown = privacy.shows(table.population.masses[table.outcome.name][FIRST:, PEOPLE])
    store.add(
        "approximations",
        table_name=table.name,
        decision=np.array(values, object)[shown],
        lower=np.where(privacy.shows(lower[:, PEOPLE]), lower[:, WEIGHT], np.nan)[shown],
        upper=upper[shown, WEIGHT],
    )
    if store.keeps_rows and not table.is_on_cluster:
        regions, examples = possible.distinct()
        lists = np.array([as_list(values[value] for value in some) for some in possible.take(examples).lists()], object)
        objects = table.population.objects(rows.numbers)
        store.add(
            "object_regions",
            table_name=table.name,
            object=objects,
            decisions=lists[regions[kinds]],
            certain=certain[kinds],
        )
