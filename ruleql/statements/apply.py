"""`apply`: fire a rule set on new objects."""

import numpy as np

from ruleql.cells.answers import FIRST
from ruleql.dataset.population import Population
from ruleql.dataset.tables import DecisionTable, Rows, fetch_rows
from ruleql.diagnostics import DataError, Diagnostic
from ruleql.methods import bits
from ruleql.methods.measures import PEOPLE, WEIGHT, comparable
from ruleql.methods.sets import Array
from ruleql.mining.matching import admitted, satisfied_bits
from ruleql.mining.ranking import Ranking
from ruleql.model import Application, RuleSet
from ruleql.results.writer import Store
from ruleql.statements.privacy import Privacy


def run_apply(
    store: Store,
    privacy: Privacy,
    application: Application,
    rules: RuleSet,
    ranking: Ranking,
    table: DecisionTable,
    new: Population,
) -> None:
    if new.coded.database.keeps_objects:
        hint = "apply them to a file, or run each rule's `predicate` on the cluster"
        raise DataError(
            Diagnostic("objects on a cluster stay there, so they get no predictions", application.span, hint)
        )
    rows = fetch_rows(new, new.coded, list(new.answers))
    confidence, index = (ranking.measures[name][ranking.measures_of] for name in ("confidence", "implication_index"))
    usable = np.flatnonzero(((ranking.selected == "best") if rules.best else (index < 0)) & ~np.isnan(confidence))
    fired = _first_match(ranking, usable[np.argsort(-comparable(confidence[usable]), kind="stable")], new, rows)
    covered, outcome = fired >= 0, table.outcome
    predicted = np.append(ranking.decisions, -1)[fired]
    subject = {"rule_set": rules.name, "source": new.profile.source}
    if store.keeps_rows:
        store.add(
            "predictions",
            **subject,
            object=new.objects(rows.numbers),
            decision=np.array([*outcome.values, None], object)[predicted],
            rank=np.where(covered, fired + 1, np.nan),
            confidence=np.append(confidence, np.nan)[fired],
        )
    weights, scores = rows.masses[:, WEIGHT], {}
    if real := new.answers.get(outcome.name):
        places = [-2 if (place := outcome.place(value)) is None else place for value in real.values]
        actual = np.array([-2] * FIRST + places)[rows.codes[outcome.name]]
        known = rows.codes[outcome.name] >= FIRST
        majority = int(table.population.masses[outcome.name][FIRST:, WEIGHT].argmax())
        if (known & covered).any() and privacy.shows(rows.masses[known & covered, PEOPLE].sum()):
            scores = {
                "judged": weights[known & covered].sum(),
                "correct": weights[actual == predicted].sum(),
                "known": weights[known].sum(),
                "majority": outcome.values[majority],
                "majority_correct": weights[actual == majority].sum(),
            }
    store.add("applications", **subject, objects=weights.sum(), covered=weights[covered].sum(), **scores)


def _first_match(ranking: Ranking, order: Array, new: Population, rows: Rows) -> Array:
    """For each object, the first of these rules that it satisfies, or -1."""
    premises = ranking.premises.take(ranking.premise_of[order])._replace(admit_unknown=True)
    satisfied = satisfied_bits(premises, new.answers, rows)
    fired, waiting = np.full(len(rows.numbers), -1), satisfied[-1].copy()
    for batch, matches in admitted(premises, satisfied):
        so_far = np.bitwise_or.accumulate(matches & waiting, axis=0)
        lines, objects = bits.to_pairs(np.vstack([so_far[:1], so_far[1:] ^ so_far[:-1]]))
        fired[objects] = order[batch][lines]
        waiting ^= so_far[-1]
        if not waiting.any():
            break
    return fired
