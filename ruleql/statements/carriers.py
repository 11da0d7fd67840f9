"""Who carries the significant classes of a cohesion tree, in the results."""

from collections.abc import Sequence

import numpy as np

from ruleql.dataset.tables import DecisionTable
from ruleql.methods.contributions import GRADED_DECIMALS
from ruleql.methods.evidence import SIGNIFICANCE, Evidence, benjamini_hochberg
from ruleql.methods.measures import Counts
from ruleql.methods.sets import Array
from ruleql.mining.carriers import Carriers
from ruleql.mining.variables import Question
from ruleql.results.privacy import Measured, Quoted
from ruleql.results.writer import Store
from ruleql.statements.context import Context


def store_carriers(context: Context, table: DecisionTable, carriers: Carriers, describing: Sequence[Question]) -> None:
    store, optimal = context.store, carriers.optimal
    store.add(
        "tree_classes",
        about=optimal.people,
        table_name=table.name,
        level=np.array(list(carriers.generic.classes)),
        n=float(table.total.weight),
        size=optimal.weight,
        people=optimal.people,
    )
    if store.privacy.keeps_rows and not table.population.is_on_cluster:
        _store_objects(store, table, carriers)
    if describing:
        _store_groups(context, table, carriers, describing)


def _store_objects(store: Store, table: DecisionTable, carriers: Carriers) -> None:
    """A row for each level and object would be most of a run's work, so the view `tree_objects` works them out."""
    generic, agreements = carriers.generic, carriers.agreements
    digits = 1 if agreements.dtype == np.uint8 else GRADED_DECIMALS + 1
    for (level, run), cut in zip(generic.classes.items(), carriers.cuts, strict=True):
        store.add(
            "store.generic_pairs",
            table_name=table.name,
            level=level,
            start=np.arange(run.start, run.stop) * digits + 1,
            digits=digits,
            intensity=generic.intensity[run],
            cut=cut,
        )
    objects = table.sample.rows([]).objects()
    store.add("store.agreements", table_name=table.name, object=objects, agreements=_as_texts(agreements, digits))


def _as_texts(agreements: Array, digits: int) -> Array:
    """For each object, its agreements side by side, each with so many digits and no decimal point."""
    whole = agreements.T if digits == 1 else np.rint(agreements.T * 10 ** (digits - 1)).astype(np.uint32)
    letters = np.empty((*whole.shape, digits), np.uint8)
    for place in range(digits):
        letters[..., -1 - place] = whole // 10**place % 10 + ord("0")
    # One split for all the objects is far quicker than a text for each.
    lines = np.pad(letters.reshape(len(letters), -1), ((0, 0), (0, 1)), constant_values=ord("\n"))
    return np.array(lines.tobytes().decode().splitlines(), object)


def _store_groups(context: Context, table: DecisionTable, carriers: Carriers, describing: Sequence[Question]) -> None:
    conditions = [condition for question in describing for condition in question.conditions]
    texts, givers = context.conditions.quoted(table.population, conditions)
    levels = list(carriers.generic.classes)
    classes, values = np.divmod(np.arange(len(levels) * len(conditions)), len(conditions))
    masses = [mass[classes, values] for mass in carriers.described(describing)]
    everyone, premise, optimal, both = masses
    evidence = Evidence.of(everyone, premise, optimal, both, table.sample.independence)
    exact = _adjusted(evidence)
    context.store.add(
        "tree_groups",
        Measured(_adjusted, (evidence,), exact),
        about=premise.people,
        table_name=table.name,
        level=np.array(levels)[classes],
        condition=Quoted(texts[values], givers[values]),
        **Counts.of(*masses)._asdict(),
        people=premise.people,
        reliable=exact["p_adjusted"] < SIGNIFICANCE,
    )


def _adjusted(evidence: Evidence) -> dict[str, Array]:
    p_values = evidence.p_value()
    return {"p_value": p_values, "p_adjusted": benjamini_hochberg(p_values)}
