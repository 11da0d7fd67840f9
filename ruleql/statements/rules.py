"""`rules`: find the candidates by the statement's method, rank them, and store them."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ruleql import printer
from ruleql.dataset.population import unseen_values
from ruleql.dataset.tables import DecisionTable
from ruleql.methods.measures import PEOPLE, WEIGHT, ratio
from ruleql.methods.sets import Array
from ruleql.mining.classes import class_rules
from ruleql.mining.matching import masses_by_decision
from ruleql.mining.parts import Candidates, ClassList, Part, Premises, decision_place, parts_of
from ruleql.mining.ranking import Ranking, ranked
from ruleql.mining.search import search_rules
from ruleql.model import Condition, RuleSet
from ruleql.results.writer import Store, as_list
from ruleql.sources.opened import Remark
from ruleql.statements.privacy import Privacy


def run_rules(store: Store, privacy: Privacy, table: DecisionTable, rules: RuleSet) -> Ranking:
    """Stores every part's rules, and returns the overall ones."""
    parts = list(parts_of(table, rules))
    overall = None
    store.remark("rules", rules.name, privacy.remarks(_unseen(table, rules)))
    for part in parts:
        if rules.method == "written":
            candidates = written_rules(part)
        elif not part.conditions:
            continue
        elif rules.method == "search":
            candidates = search_rules(part, store.database.threads)
        else:
            candidates = class_rules(part, store.database)
        ranking = ranked(part, candidates, len(parts))
        overall = overall or ranking
        if privacy.shows(part.everyone[PEOPLE]):
            _store(store, privacy, part, ranking, candidates.classes)
    assert overall
    return overall


def _unseen(table: DecisionTable, rules: RuleSet) -> Iterator[Remark]:
    conditions = [condition for rule in rules.written for condition in rule.premise]
    for condition in dict.fromkeys(conditions):
        yield from unseen_values(table.population.answers[condition.feature], condition)


def written_rules(part: Part) -> Candidates:
    answers, outcome, written = part.table.population.answers, part.table.outcome, part.rules.written

    def spelt(condition: Condition) -> Condition:
        return condition._replace(values=tuple(map(answers[condition.feature].spelt, condition.values)))

    premises = Premises.of([tuple(map(spelt, rule.premise)) for rule in written])
    decisions = np.array([decision_place(outcome, rule.decision, part.rules) for rule in written])
    masses, each = masses_by_decision(part, premises), np.arange(len(written))
    return Candidates(premises, each, decisions, masses.sum(axis=1), masses[each, decisions], float(len(written)))


def _store(store: Store, privacy: Privacy, part: Part, ranking: Ranking, classes: ClassList | None) -> None:
    rules, number = part.rules, store.new_ids("part")
    store.add(
        "rule_sets",
        part=number,
        rule_set=rules.name,
        segment=part.segment.values[0] if part.segment else None,
        table_name=part.table.name,
        method=rules.method,
        rank_by=rules.rank_by,
        law=rules.law,
        by_feature=rules.by,
        holdout=float(rules.holdout) if rules.holdout else None,
        n=part.everyone[WEIGHT],
        classes=len(classes.masses) if classes else None,
        rules=len(ranking.decisions),
    )
    quotable = privacy.shown_premises(part.table.population, ranking.premises)
    shown = np.flatnonzero(privacy.shows_group(ranking.people) & quotable[ranking.premise_of])
    premise_of, decisions = ranking.premise_of[shown], ranking.decisions[shown]
    groups = _shown_classes(privacy, part, classes) if classes else shown[:0]
    # Unless they were shortened, the rules' premises are the classes' descriptions.
    is_shared = classes is not None and classes.premises is ranking.premises
    ids = _store_premises(
        store, part, ranking.premises, ranking.texts, np.append(premise_of, groups[: is_shared * len(groups)])
    )
    used, measures_of = np.unique(ranking.measures_of[shown], return_inverse=True)
    first = store.new_ids("measures", len(used))
    store.add(
        "store.measures", measures_id=first + np.arange(len(used)), **{k: v[used] for k, v in ranking.measures.items()}
    )
    store.add(
        "store.rules",
        part=number,
        premise_id=ids[premise_of],
        measures_id=first + measures_of,
        rank=shown + 1,
        decision=np.array(part.table.outcome.values, object)[decisions],
        selected=ranking.selected[shown] if rules.best or rules.worst else None,
        **(_held_out(privacy, part, ranking.premises, premise_of, decisions) if rules.holdout else {}),
    )
    if classes:
        if not is_shared:
            ids = _store_premises(
                store, part, classes.premises, classes.premises.texts(printer.condition, " and "), groups
            )
        _store_classes(store, part, number, classes, groups, ids[groups])


def _shown_classes(privacy: Privacy, part: Part, classes: ClassList) -> Array:
    quotable = privacy.shown_premises(part.table.population, classes.premises)
    return np.flatnonzero(privacy.shows(classes.masses[:, PEOPLE]) & quotable)


def _store_premises(store: Store, part: Part, premises: Premises, texts: list[str], needed: Array) -> Array:
    """Stores those that are needed, and gives each one's id."""
    used = np.flatnonzero(np.bincount(needed, minlength=1))
    ids = np.zeros(len(texts), np.int64)
    ids[used] = store.new_ids("premise", len(used)) + np.arange(len(used))
    written = None
    # Without rows a predicate has no use, and a comparison's would list every value that it admits.
    if store.keeps_rows:
        some = premises.take(used)
        predicates = some.texts(
            partial(part.table.predicate, or_unknown=some.admit_unknown), " AND ", part.predicates()
        )
        written = np.array([text or "TRUE" for text in predicates], object)
    store.add("store.premises", premise_id=ids[used], premise=np.array(texts, object)[used], predicate=written)
    return ids


def _held_out(
    privacy: Privacy, part: Part, premises: Premises, premise_of: Array, decisions: Array
) -> dict[str, Array]:
    used, inverse = np.unique(premise_of, return_inverse=True)
    masses = masses_by_decision(part, premises.take(used), held_out=True)
    matched = masses.sum(axis=1)[inverse]
    n_a = np.where(privacy.shows(matched[:, PEOPLE]), matched[:, WEIGHT], np.nan)
    return {"holdout_n_a": n_a, "holdout_confidence": ratio(masses[inverse, decisions, WEIGHT], n_a)}


def _store_classes(store: Store, part: Part, number: int, classes: ClassList, shown: Array, premise_ids: Array) -> None:
    kinds, first = classes.decisions.distinct()
    values = part.table.outcome.values
    lists = np.array(
        [as_list(values[value] for value in some) for some in classes.decisions.take(first).lists()], object
    )
    # A class's decisions include those of its one or two exceptions.
    decisions = lists[kinds[shown]] if store.keeps_rows else None
    store.add(
        "store.classes",
        part=number,
        premise_id=premise_ids,
        class_id=shown + 1,
        size=classes.masses[shown, WEIGHT],
        decisions=decisions,
    )
    if store.keeps_rows and not part.table.is_on_cluster:
        members = classes.members
        store.add(
            "store.memberships",
            part=number,
            class_id=members.owners().astype(np.int32) + 1,
            pattern=members.items.astype(np.int32),
        )
        store.add(
            "store.patterns",
            part=number,
            pattern=classes.patterns,
            object=part.table.population.objects(part.rows().numbers),
        )
