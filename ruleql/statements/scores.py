"""A scorecard's risks for new objects, in the results."""

import numpy as np

from ruleql.conditions import State
from ruleql.dataset.rows import Rows
from ruleql.deployment.outcomes import score_columns
from ruleql.methods.scoring.logistic import risk_of
from ruleql.methods.sets import Array
from ruleql.mining.scorecards.card import Card, RankedList, ranked_list, scored
from ruleql.model import Application
from ruleql.statements.context import Context
from ruleql.statements.validations import store_validation


def store_scores(context: Context, application: Application, rows: Rows, card: Card) -> None:
    ranked, source = ranked_list(card, rows, application.top), application.profile.source
    context.store.add(
        "scores",
        scorecard=application.name,
        source=source,
        **score_columns(ranked, rows),
        selected=ranked.selected,
        reasons=ranked.reasons,
    )
    answers, decision = rows.population.answers, card.conclusion.feature
    is_known = rows.satisfying(State(decision, "answered")) if decision in answers else np.zeros(len(rows), bool)
    concludes = is_known & rows.satisfying(card.conclusion) if is_known.any() else is_known
    counts = _counts(ranked, rows.mass.people[ranked.rows], is_known[ranked.rows], concludes[ranked.rows])
    context.store.add("scorings", scorecard=application.name, source=source, **counts)
    if is_known.any():
        known = rows.take(np.flatnonzero(is_known))
        by = answers.get(context.spec.scorecards[application.name].by or "")
        segments = (by, known.codes([by])[0]) if by else None
        independence = context.inputs.table(application.table).sample.independence
        store_validation(context.store, application.name, source, scored(card, known), segments, independence)


def _counts(ranked: RankedList, people: Array, is_known: Array, concludes: Array) -> dict[str, object]:
    """The columns of `scorings`, from arrays in the list's order."""
    amounts = {"expected": risk_of(ranked.points), "known": is_known, "known_b": concludes}
    counts: dict[str, object] = {"people": people.sum()}
    counts |= {name: people @ amount for name, amount in amounts.items()}
    if ranked.selected is None or not ranked.selected.any():
        return counts
    selected, edge_points = people * ranked.selected, int(ranked.points[ranked.selected][-1])
    counts |= {"selected": selected.sum()} | {f"selected_{name}": selected @ amount for name, amount in amounts.items()}
    is_at_edge = ranked.points == edge_points
    return counts | {"edge_points": edge_points, "edge": people @ is_at_edge, "edge_selected": selected @ is_at_edge}
