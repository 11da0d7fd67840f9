"""`implications`: every pair of a table's variables, the two trees, and who carries their classes."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from ruleql import limits, printer, warmup
from ruleql.cells.answers import Answers
from ruleql.dataset.tables import DecisionTable
from ruleql.methods.contributions import generic_pairs
from ruleql.methods.evidence import SIGNIFICANCE, benjamini_hochberg
from ruleql.methods.implications import Analysis
from ruleql.methods.mass import Mass
from ruleql.methods.pairs import Pairs
from ruleql.methods.sets import Array
from ruleql.mining.carriers import Carriers
from ruleql.mining.variables import Variables, refuse_if_too_many, value_questions, variable_questions
from ruleql.model import Implications
from ruleql.results.privacy import Measured, Privacy, Quoted
from ruleql.results.writer import as_list
from ruleql.sources.database import Relation
from ruleql.statements.carriers import store_carriers
from ruleql.statements.context import Context


def run(context: Context) -> None:
    for settings in context.spec.implications:
        context.progress(f"Comparing the variables of {settings.table}")
        _compare(context, context.inputs.table(settings.table), settings)


def _compare(context: Context, table: DecisionTable, settings: Implications) -> None:
    store, sample = context.store, table.sample
    features = [*table.conditions, *([] if table.decision is None else [table.decision])]
    features = [answers for answers in features if answers.name not in settings.described_by]
    supplementary = [table.population.answers[name] for name in settings.described_by]
    questions = variable_questions(features, sample, store.privacy.shows)
    describing = value_questions(supplementary, sample, store.privacy.shows)
    refuse_if_too_many(questions, table.name, settings.span)
    refuse_if_too_many(describing, "`describe by`", settings.span)
    variables = Variables(questions, sample)
    store.add(
        "implication_sets",
        table_name=table.name,
        law=settings.law,
        threshold=settings.threshold,
        variables=len(variables),
    )

    cluster, sums = _cluster(table), _sums(table, variables)
    warmup.finish()
    pairs = Pairs.among(sums, variables.columns, variables.compared)
    exact = Analysis(pairs, settings.law)
    # The trees that are stored, and so their classes, follow from the counts as they may be shown.
    shown_sums = Mass(store.privacy.counts(sums.parts))
    is_exact = store.privacy.keeps_rows
    shown = exact if is_exact else Analysis(Pairs(shown_sums, pairs.columns, pairs.a, pairs.b), settings.law)
    names = _names(context, table, variables)
    family = None if is_exact else _every_p_value(table, features, len(variables))
    _store_pairs(context, table, settings, names, exact, shown, family)
    store.add("trees", Measured(lambda: _trees(names, shown), ()), table_name=table.name)

    tree = shown.trees["cohesion"]
    generic = generic_pairs(tree.merges, tree.significant, shown.log_tails)
    if generic.classes:
        store_carriers(context, table, Carriers(variables, generic, cluster), describing)


def _cluster(table: DecisionTable) -> Relation | None:
    return table.relation if table.population.is_on_cluster else None


def _sums(table: DecisionTable, variables: Variables) -> Mass:
    cluster = _cluster(table)
    return variables.sums() if cluster is None else variables.sums_on_cluster(cluster)


def _every_p_value(table: DecisionTable, features: Sequence[Answers], shown: int) -> Array | None:
    """Of the pairs that a run with rows would test, if it has more variables than are shown.
    What is reliable must not depend on what is held back."""
    questions = variable_questions(features, table.sample, Privacy(keeps_rows=True).shows)
    if not shown < sum(question.size for question in questions) <= limits.VARIABLES:
        return None
    variables = Variables(questions, table.sample)
    pairs = Pairs.among(_sums(table, variables), variables.columns, variables.compared)
    return pairs.p_values(table.sample.independence)


def _are_reliable(p_values: Array, family: Array | None) -> Array:
    """Adjusted over a family of tests that holds these."""
    family = p_values if family is None else family
    highest = family[benjamini_hochberg(family) < SIGNIFICANCE].max(initial=-1)
    return p_values <= highest * (1 + 1e-9)


def _names(context: Context, table: DecisionTable, variables: Variables) -> Quoted:
    """A graded variable goes by its feature's name, which quotes nobody."""
    conditions = [condition for question in variables.questions for condition in question.conditions]
    is_graded = variables.columns.is_graded
    texts, givers = np.empty(len(variables), object), np.full(len(variables), np.inf)
    texts[~is_graded], givers[~is_graded] = context.conditions.quoted(table.population, conditions)
    texts[is_graded] = [printer.word(question.answers.name) for question in variables.questions if question.is_graded]
    return Quoted(texts, givers)


def _store_pairs(
    context: Context,
    table: DecisionTable,
    settings: Implications,
    names: Quoted,
    exact: Analysis,
    shown: Analysis,
    family: Array | None,
) -> None:
    @cache
    def measures(analysis: Analysis) -> Mapping[str, Array]:
        p_values = analysis.pairs.p_values(table.sample.independence)
        return analysis.measures | {"p_value": p_values, "p_adjusted": benjamini_hochberg(p_values)}

    pairs, counts = exact.pairs, exact.pairs.counts
    if pairs.is_graded.any():
        context.store.allow_fractions("implications", ["n_a", "n_b", "n_ab"])
    context.store.add(
        "implications",
        Measured(lambda: measures(shown), ()),
        about=pairs.people_with_both,
        table_name=table.name,
        a=Quoted(names.texts[pairs.a], names.people[pairs.a]),
        b=Quoted(names.texts[pairs.b], names.people[pairs.b]),
        **counts._asdict(),
        people=pairs.people,
        edge=(exact.measures["intensity"] >= settings.threshold) & (counts.n_a <= counts.n_b * (1 + 1e-12)),
        reliable=_are_reliable(measures(exact)["p_value"], family),
        graded=pairs.is_graded,
    )


def _trees(names: Quoted, analysis: Analysis) -> dict[str, Any]:
    trees = analysis.trees
    merges = [merge for tree in trees.values() for merge in tree.merges]
    members = [as_list(names.texts[merge.members]) for merge in merges]
    return {
        "kind": [kind for kind, tree in trees.items() for _ in tree.merges],
        "level": [level for tree in trees.values() for level in range(1, len(tree.merges) + 1)],
        "members": Quoted(members, np.array([names.people[merge.members].min() for merge in merges])),
        "value": [merge.value for merge in merges],
        "significant": np.concatenate([tree.significant for tree in trees.values()]),
    }
