"""`implications`: every pair of a table's variables, and the two trees."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ruleql import limits, printer, warmup
from ruleql.cells.answers import Answers
from ruleql.conditions import Condition
from ruleql.dataset.tables import DecisionTable
from ruleql.diagnostics import limit_error, listing
from ruleql.methods.implications import Analysis, analyse, co_occurrences
from ruleql.methods.sets import Array, Sets
from ruleql.mining.conclusions import Conclusions
from ruleql.model import Implications
from ruleql.results.privacy import Measured, Public, Quoted
from ruleql.results.writer import as_list
from ruleql.sql import counting
from ruleql.statements.context import Context
from ruleql.states import EMPTY

_NOTABLE_GAPS = 0.02


def run(context: Context) -> None:
    for settings in context.spec.implications:
        context.progress(f"Comparing the variables of {settings.table}")
        table = context.inputs.table(settings.table)
        _compare(context, table, settings)
        _warn_of_gaps(context, table)


def _compare(context: Context, table: DecisionTable, settings: Implications) -> None:
    store, features = context.store, [*table.conditions, *([] if table.decision is None else [table.decision])]
    each = [Conclusions.usual(answers, table.sample if answers.feature.is_number else None) for answers in features]
    features = [variables.decision for variables in each]
    people = [
        variables.totals(mass).people for variables, mass in zip(each, table.sample.masses(features), strict=True)
    ]
    varying = [(some > 0) & (some < table.total.people) & store.privacy.shows(some) for some in people]
    _refuse_if_too_many(features, varying, settings)
    listed: list[Condition] = []
    variables, owners = [], []
    for number, (answers, own, usable) in enumerate(zip(features, each, varying, strict=True)):
        sets = own.of_answer.keep_items(usable[own.of_answer.items])
        variables.append(Sets(sets.sizes, (len(listed) + np.cumsum(usable) - 1)[sets.items]))
        for value in np.flatnonzero(usable).tolist():
            # Values of one single-valued feature exclude each other, which is no finding.
            owners.append(len(features) + len(listed) if answers.feature.is_set else number)
            listed.append(own.conditions[value])

    together = _together(table, features, variables, len(listed), is_weighted=True)
    is_weighted = table.population.weighing.weighted and not store.privacy.keeps_rows
    pair_people = _together(table, features, variables, len(listed), is_weighted=False) if is_weighted else together
    warmup.finish()
    work = partial(analyse, related=np.not_equal.outer(owners, owners), law=settings.law)
    margins = together, float(table.total.weight)
    found = work(*margins)
    counts, (texts, givers) = found.counts, context.conditions.quoted(table.population, listed)
    store.add(
        "implication_sets", table_name=table.name, law=settings.law, threshold=settings.threshold, variables=len(listed)
    )
    store.add(
        "implications",
        Measured(lambda *shown: work(*shown).measures, margins, found.measures),
        about=pair_people[found.a, found.b],
        table_name=table.name,
        a=Quoted(texts[found.a], givers[found.a]),
        b=Quoted(texts[found.b], givers[found.b]),
        **counts._asdict(),
        people=np.concatenate([some[usable] for some, usable in zip(people, varying, strict=True)])[found.a],
        edge=(found.measures["intensity"] >= settings.threshold) & (counts.n_a <= counts.n_b * (1 + 1e-12)),
    )
    trees = partial(_trees, Quoted(texts, givers))
    store.add("trees", Measured(lambda *shown: trees(work(*shown)), margins, trees(found)), table_name=table.name)


def _trees(variables: Quoted, found: Analysis) -> dict[str, Any]:
    trees = {"similarity": found.similarity_tree, "cohesion": found.cohesion_tree}
    merges = [merge for tree in trees.values() for merge in tree]
    members = [as_list(variables.texts[merge.members]) for merge in merges]
    return {
        "kind": [kind for kind, tree in trees.items() for _ in tree],
        "level": [level for tree in trees.values() for level in range(1, len(tree) + 1)],
        "members": Quoted(members, np.array([variables.people[merge.members].min() for merge in merges])),
        "value": [merge.value for merge in merges],
    }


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
    table: DecisionTable, features: Sequence[Answers], variables: Sequence[Sets], size: int, is_weighted: bool
) -> Array:
    """The weight, or else the people, of every two variables together."""
    population, weighing = table.population, table.population.weighing
    if not population.is_on_cluster:
        rows = table.sample.rows(features)
        return co_occurrences(
            variables, rows.codes(features), rows.mass.weight if is_weighted else rows.mass.people, size
        )
    columns = [(population.column(answers), sets.lists()) for answers, sets in zip(features, variables, strict=True)]
    part, scale = (weighing.parts[1], weighing.scale) if is_weighted and weighing.weighted else (weighing.parts[0], 1)
    relation, together = table.relation, np.zeros((size, size))
    sql = counting.pair_counts(relation.database.dialect, relation.sql, columns, part)
    for a, b, total in relation.rows("counts of pairs", sql):
        together[a, b] = together[b, a] = total * scale
    return together


def _warn_of_gaps(context: Context, table: DecisionTable) -> None:
    """An object without an answer has none of its variables, which makes the others seem to go together."""
    masses = zip(table.conditions, table.sample.masses(table.conditions), strict=True)
    gaps = {answers.name: mass.people[:EMPTY].sum() for answers, mass in masses}
    if gappy := [name for name, people in gaps.items() if people > _NOTABLE_GAPS * table.total.people]:
        context.store.add(
            "notes",
            Measured(
                lambda part, whole: {"amount": part / (whole or np.nan)}, (max(gaps.values()), table.total.people)
            ),
            scope="implications",
            name=table.name,
            feature=printer.word(gappy[0]),
            kind="unanswered",
            detail=Public(listing(gappy, 4)),
        )
