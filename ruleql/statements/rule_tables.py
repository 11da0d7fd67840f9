"""One part of a rule set in the results: its rules, findings and classes."""

from functools import partial
from typing import Any

import numpy as np

from ruleql.dataset.sample import Sample
from ruleql.dataset.tables import DecisionTable
from ruleql.methods.evidence import Evidence, trust_measures
from ruleql.methods.measures import Counts, ratio
from ruleql.methods.sets import Array
from ruleql.mining.classes import mean_decisions_of_classes
from ruleql.mining.matching import count_added, count_rules, mean_decisions
from ruleql.mining.parts import Part
from ruleql.mining.premises import Premises
from ruleql.mining.question import FoundClasses
from ruleql.mining.ranking import Findings, Ranking, all_measures
from ruleql.results.privacy import Measured, Quoted
from ruleql.results.writer import as_list
from ruleql.statements.context import Context


def store_part(context: Context, table: DecisionTable, part: Part, ranking: Ranking) -> None:
    """Stores the ranking of everyone, or of one segment, with its held-out figures."""
    store, rules, classes = context.store, part.question.rules, ranking.classes
    number, total = store.new_ids("part"), part.sample.total
    tests = [part.segment and table.predicate(part.segment), rules.holdout and table.learning_predicate(rules.holdout)]
    store.add(
        "rule_sets",
        part=number,
        rule_set=rules.name,
        segment=part.segment and Quoted(part.segment.values[0], total.people),
        table_name=table.name,
        method=rules.method.name,
        rank_by=rules.rank_by,
        law=rules.law,
        by_feature=rules.by,
        **context.conditions.holdout(table.population, rules.holdout),
        n=total.weight,
        people=total.people,
        classes=len(classes.mass) if classes else None,
        rules=len(ranking.premise_of),
        predicate=" AND ".join(test for test in tests if test) or None,
        findings=rules.findings if rules.method.is_search else None,
        decision_mean=_mean_decisions(part, Premises([], np.zeros((1, 0), np.int64))),
    )
    people = ranking.strengths.rule_people[ranking.strength_of]
    # Unless they were shortened, the rules' premises are the classes' descriptions.
    are_classes = classes is not None and classes.premises is ranking.premises
    described = classes.mass.people.copy() if classes and are_classes else np.full(len(ranking.premises.numbers), -1.0)
    np.maximum.at(described, ranking.premise_of, people)
    premise_ids = context.conditions.premises(table, ranking.premises, described)
    concluded, conclusion_of = np.unique(ranking.conclusion_of, return_inverse=True)
    conclusion_ids = context.conditions.numbers(table, [ranking.conclusions.conditions[at] for at in concluded])
    means = _mean_decisions(part, ranking.premises, classes)
    measured, held_out = _held_out(part.held_out, ranking) if part.held_out else (None, {})
    store.add(
        "store.rules",
        measured,
        about=people,
        part=number,
        premise_id=premise_ids[ranking.premise_of],
        conclusion_id=conclusion_ids[conclusion_of],
        measures_id=_store_strengths(context, ranking, rules.law),
        rank=np.arange(len(people)) + 1,
        selected=ranking.selected if rules.best or rules.worst else None,
        decision_mean=means if means is None else means[ranking.premise_of],
        **held_out,
    )
    if ranking.findings:
        _store_findings(context, table, part, number, ranking.findings)
    if classes:
        if not are_classes:
            premise_ids = context.conditions.premises(table, classes.premises, classes.mass.people)
        _store_classes(context, part, number, classes, premise_ids)


def _mean_decisions(part: Part, premises: Premises, classes: FoundClasses | None = None) -> Array | None:
    decision = part.question.conclusions.decision
    if not decision.feature.is_number:
        return None
    if classes:
        return mean_decisions_of_classes(part.sample, classes, decision)
    return mean_decisions(part.sample, premises, decision)


def _store_findings(context: Context, table: DecisionTable, part: Part, number: int, findings: Findings) -> None:
    conclusions, concluded, strengths = part.question.conclusions, findings.conclusion_of, findings.strengths
    if not len(concluded):
        return
    places, each = findings.strength_of, np.arange(len(concluded))
    new, evidence = strengths.counts.take(places), Evidence(*(counts.take(places) for counts in strengths.evidence))
    matched, both = count_rules(part.sample, findings.premises, conclusions)
    overall = new._replace(n_a=matched.weight, n_ab=both[each, concluded].weight)
    held_out, held_people = Counts(*np.full((4, len(each)), np.nan)), None
    if sample := part.held_out:
        added, added_both = count_added(sample, findings.premises, concluded, conclusions)
        concluding = conclusions.totals(sample.masses([conclusions.decision])[0])[concluded]
        held_out, held_people = Counts.of(sample.total, added, concluding, added_both), added.people
    context.store.add(
        "store.findings",
        Measured(partial(_finding_measures, strengths.tested[places]), (new, evidence, overall, held_out)),
        part=number,
        premise_id=context.conditions.premises(table, findings.premises, strengths.rule_people[places]),
        conclusion_id=context.conditions.numbers(table, [conclusions.conditions[at] for at in concluded]),
        position=findings.positions,
        rank=findings.ranks,
        **overall._asdict(),
        people=matched.people,
        new_n_a=new.n_a,
        new_n_ab=new.n_ab,
        new_people=strengths.premise_people[places],
        holdout_n_a=held_out.n_a,
        holdout_people=held_people,
        decision_mean=_mean_decisions(part, findings.premises),
    )


def _finding_measures(
    tested: Array, new: Counts, evidence: Evidence, overall: Counts, held: Counts
) -> dict[str, Array]:
    trust = trust_measures(evidence, tested)
    return {
        "new_confidence": new.confidence,
        "new_confidence_low": trust["confidence_low"],
        "new_confidence_high": trust["confidence_high"],
        "p_adjusted": trust["p_adjusted"],
        "confidence": overall.confidence,
        "holdout_confidence": held.confidence,
        "holdout_base": ratio(held.n_b, held.n),
    }


def _store_strengths(context: Context, ranking: Ranking, law: str) -> Array:
    """Stores those that some rule has, and gives each rule's number."""
    strengths = ranking.strengths
    used, strength_of = np.unique(ranking.strength_of, return_inverse=True)
    first = context.store.new_ids("measures", len(used))
    counts = strengths.counts.take(used)
    evidence = Evidence(*(table.take(used) for table in strengths.evidence))
    exact = {name: measure[used] for name, measure in strengths.measures.items()}
    context.store.add(
        "store.measures",
        Measured(partial(all_measures, tested=strengths.tested[used], law=law), (counts, evidence), exact),
        about=strengths.rule_people[used],
        measures_id=first + np.arange(len(used)),
        **Counts._asdict(counts),
        reliable=strengths.reliable[used],
        people=strengths.premise_people[used],
        unknown=strengths.unknown_people[used],
    )
    return first + strength_of


def _held_out(sample: Sample, ranking: Ranking) -> tuple[Measured, dict[str, Any]]:
    used, premise_of = np.unique(ranking.premise_of, return_inverse=True)
    matched, both = count_rules(sample, ranking.premises.take(used), ranking.conclusions)
    matched, both = matched[premise_of], both[premise_of, ranking.conclusion_of]
    measured = Measured(lambda n_a, n_ab: {"holdout_confidence": ratio(n_ab, n_a)}, (matched.weight, both.weight))
    return measured, {"holdout_n_a": matched.weight, "holdout_people": matched.people}


def _store_classes(context: Context, part: Part, number: int, classes: FoundClasses, premise_ids: Array) -> None:
    store, texts = context.store, classes.decision_texts
    kinds, first = classes.decisions.distinct()
    lists = np.array([as_list(texts[at] for at in some) for some in classes.decisions.take(first).lists()], object)
    store.add(
        "store.classes",
        about=classes.mass.people,
        part=number,
        premise_id=premise_ids,
        class_id=np.arange(len(premise_ids)) + 1,
        size=classes.mass.weight,
        people=classes.mass.people,
        decisions=lists[kinds],
    )
    if not part.sample.population.is_on_cluster:
        members = classes.members
        class_ids = members.owners().astype(np.int32) + 1
        store.add("store.memberships", part=number, class_id=class_ids, pattern=members.items.astype(np.int32))
        store.add("store.patterns", part=number, pattern=classes.patterns, object=part.sample.rows([]).objects())
