"""`crosstab`: each answer's share within each group, and which of those differ from everyone else's."""

from collections.abc import Sequence

import numpy as np

from ruleql import conditions
from ruleql.dataset.population import Population
from ruleql.dataset.sample import Sample
from ruleql.diagnostics import placed_at
from ruleql.methods.differences import Comparison, shares_and_tests
from ruleql.methods.mass import Mass
from ruleql.methods.measures import ratio
from ruleql.methods.sets import Array
from ruleql.mining.crosstabs import Banner, Panel, Question, tabulate
from ruleql.results.privacy import Measured, Quoted
from ruleql.results.writer import Store
from ruleql.statements.context import Context


def run(context: Context) -> None:
    for name, crosstab in context.spec.crosstabs.items():
        context.progress(f"Crossing {name}")
        sample = context.inputs.everyone(context.spec.profiles[name])
        with placed_at(crosstab.span):
            questions, banners, panels = tabulate(sample, crosstab)
        labels = {
            question.values.decision.name: _labels(context, sample.population, question) for question in questions
        }
        for question in questions:
            _store_totals(context.store, name, question, labels[question.values.decision.name])
        for banner in banners:
            _store_groups(context.store, sample.population, banner)
        _store_cells(context.store, sample, panels, labels)


def _labels(context: Context, population: Population, question: Question) -> Quoted:
    """The text of each row, and how many people gave it."""
    answers, listed = question.values.decision, question.values.conditions
    texts = np.array(list(map(conditions.decision_text, listed)), object)
    if answers.feature.is_number:
        return Quoted(texts, context.conditions.quoted(population, listed).people)
    return Quoted(texts, question.having.people)


def _store_totals(store: Store, profile: str, question: Question, labels: Quoted) -> None:
    feature = question.values.decision.feature
    store.add(
        "crosstab_totals",
        Measured(lambda having, base: {"share": ratio(having, base)}, (question.having.weight, question.base.weight)),
        about=question.base.people,
        profile=profile,
        feature=feature.name,
        value=labels,
        people=question.having.people,
        base_people=question.base.people,
        mean=question.mean,
        question=feature.question,
        kind=feature.kind,
    )


def _group_labels(population: Population, banner: Banner, groups: Array) -> Quoted:
    return Quoted(np.array(banner.answers.values, object)[groups], population.value_people(banner.answers.name)[groups])


def _store_groups(store: Store, population: Population, banner: Banner) -> None:
    feature, labels = banner.answers.feature, _group_labels(population, banner, banner.groups)
    store.add(
        "crosstab_groups",
        profile=population.profile.name,
        by_feature=feature.name,
        by_value=labels,
        people=labels.people,
        question=feature.question,
        kind="source" if feature.is_source else feature.kind,
    )


def _joined(labels: Sequence[Quoted]) -> Quoted:
    return Quoted(*map(np.concatenate, zip(*labels, strict=True)))


def _store_cells(store: Store, sample: Sample, panels: Sequence[Panel], labels: dict[str, Quoted]) -> None:
    """All at once, since each cell's p is adjusted for all the others."""
    masses = zip(*((panel.everyone, panel.base, panel.having, panel.both) for panel in panels), strict=True)
    everyone, base, having, both = map(Mass.concatenate, masses)
    cells = Comparison.of(everyone, base, having, both, sample.independence)
    exact = shares_and_tests(cells)
    differs = exact.pop("differs")
    crossed = [(panel.question.values.decision.feature, panel.banner.answers.feature) for panel in panels]
    values = [
        Quoted(*(part[panel.values] for part in labels[row.name]))
        for panel, (row, _) in zip(panels, crossed, strict=True)
    ]

    def for_each_cell(by_panel: list[object], kind: type = object) -> Array:
        return np.repeat(np.array(by_panel, kind), [len(panel.values) for panel in panels])

    store.add(
        "crosstabs",
        Measured(_measures, (cells,), exact),
        about=base.people,
        profile=sample.population.profile.name,
        feature=for_each_cell([row.name for row, _ in crossed]),
        value=_joined(values),
        by_feature=for_each_cell([by.name for _, by in crossed]),
        by_value=_joined([_group_labels(sample.population, panel.banner, panel.groups) for panel in panels]),
        people=both.people,
        base_people=base.people,
        mean=np.concatenate([panel.means for panel in panels]),
        differs=differs,
        others_people=(everyone - base).people,
        is_inherent=for_each_cell([row.shares_a_column(by) for row, by in crossed], bool),
    )


def _measures(cells: Comparison) -> dict[str, Array]:
    """Without the verdict, which always comes from exact counts."""
    return {name: column for name, column in shares_and_tests(cells).items() if name != "differs"}
