"""`implications`: every pair of a table's variables, and the two trees."""

from collections.abc import Sequence

import numpy as np

from ruleql import limits, printer
from ruleql.cells.answers import Answers
from ruleql.dataset.tables import DecisionTable
from ruleql.diagnostics import limit_error
from ruleql.methods.implications import analyse, co_occurrences
from ruleql.methods.measures import PEOPLE, WEIGHT
from ruleql.methods.sets import Array, Sets
from ruleql.model import Implications
from ruleql.results.writer import Store, as_list
from ruleql.sql import counting
from ruleql.statements.privacy import Privacy


def run_implications(store: Store, privacy: Privacy, table: DecisionTable, settings: Implications) -> None:
    features = [*table.conditions, *([] if table.decision is None else [table.decision])]
    varying = []
    for answers in features:
        people = answers.by_value(table.answer_masses(answers)[:, PEOPLE])
        varying.append((people > 0) & (people < table.total[PEOPLE]) & privacy.shows(people))
    _refuse_if_too_many(features, varying, settings)
    names: list[str] = []
    variables, owners = [], []
    for number, (answers, usable) in enumerate(zip(features, varying, strict=True)):
        sets = answers.sets.keep_items(usable[answers.sets.items])
        variables.append(Sets(sets.sizes, (len(names) + np.cumsum(usable) - 1)[sets.items]))
        for value in np.flatnonzero(usable).tolist():
            # Values of one single-valued feature exclude each other, which is no finding.
            owners.append(len(features) + len(names) if answers.feature.is_set else number)
            names.append(printer.condition(answers.condition(value)))

    together = _together(table, features, variables, len(names), WEIGHT)
    found = analyse(together, float(table.total[WEIGHT]), np.not_equal.outer(owners, owners), settings.law)
    shown: Array | slice = slice(None)
    if not store.keeps_rows:
        shown = privacy.shows(_together(table, features, variables, len(names), PEOPLE)[found.a, found.b])
    counts, texts = found.counts, np.array(names, object)
    edge = (found.measures["intensity"] >= settings.threshold) & (counts.n_a <= counts.n_b * (1 + 1e-12))
    columns = {"a": texts[found.a], "b": texts[found.b], "n": counts.n, "n_a": counts.n_a, "n_b": counts.n_b}
    columns |= {"n_ab": counts.n_ab, "edge": edge, **found.measures}
    store.add(
        "implication_sets", table_name=table.name, law=settings.law, threshold=settings.threshold, variables=len(names)
    )
    store.add("implications", table_name=table.name, **{name: column[shown] for name, column in columns.items()})
    for kind, tree in (("similarity", found.similarity_tree), ("cohesion", found.cohesion_tree)):
        members, values = [as_list(texts[merge.members]) for merge in tree], [merge.value for merge in tree]
        store.add(
            "trees", table_name=table.name, kind=kind, level=np.arange(len(tree)) + 1, members=members, value=values
        )


def _refuse_if_too_many(features: Sequence[Answers], varying: Sequence[Array], settings: Implications) -> None:
    sizes = [int(usable.sum()) for usable in varying]
    if sum(sizes) > limits.VARIABLES:
        raise limit_error(
            f"{settings.table} has {sum(sizes):,} variables, and implications compare at most {limits.VARIABLES:,}",
            f"{features[int(np.argmax(sizes))].name} alone has {max(sizes):,} values; "
            "leave features out, or use `bins` or `otherwise other`",
            settings.span.place,
        )


def _together(
    table: DecisionTable, features: Sequence[Answers], variables: Sequence[Sets], size: int, part: int
) -> Array:
    if not table.is_on_cluster:
        rows = table.rows()
        return co_occurrences(variables, [rows.codes[answers.name] for answers in features], rows.masses[:, part], size)
    population, relation = table.population, table.relation
    weighing = population.weighing
    columns = [
        (population.column(answers.name), sets.lists()) for answers, sets in zip(features, variables, strict=True)
    ]
    mass, scale = (
        (weighing.parts[WEIGHT], weighing.scale)
        if part == WEIGHT and weighing.weighted
        else (weighing.parts[PEOPLE], 1)
    )
    together = np.zeros((size, size))
    for a, b, total in relation.rows(
        "counts of pairs", counting.pair_counts(relation.database.dialect, relation.sql, columns, mass)
    ):
        together[a, b] = together[b, a] = total * scale
    return together
