"""`rules`: find them overall and in each segment, try them on the held-out objects, and store them."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ruleql import warmup
from ruleql.conditions import Condition
from ruleql.dataset.remarks import unseen_values
from ruleql.dataset.sample import QueriedSample, Sample
from ruleql.dataset.tables import DecisionTable
from ruleql.diagnostics import DataError, Diagnostic, placed_at
from ruleql.methods.evidence import Evidence
from ruleql.methods.measures import Counts, ratio
from ruleql.methods.sets import Array
from ruleql.mining.conclusions import Conclusions
from ruleql.mining.finding import conclusions_of, find
from ruleql.mining.giveaways import giveaways
from ruleql.mining.matching import count_rules
from ruleql.mining.question import FoundClasses, Question
from ruleql.mining.ranking import Ranking, all_measures
from ruleql.model import RuleSet
from ruleql.results.privacy import Measured, Quoted
from ruleql.results.writer import as_list
from ruleql.statements.context import Context


class Part(NamedTuple):
    """A rule set's overall result, or one segment's."""

    segment: Condition | None
    question: Question
    sample: Sample
    held_out: Sample | None


def run(context: Context) -> None:
    rule_sets = context.spec.rule_sets.values()
    for name in dict.fromkeys(rules.table for rules in rule_sets):
        _warn_of_giveaways(context, name)
    for rules in rule_sets:
        context.progress(f"Finding {rules.name} ({rules.method.name})")
        table = context.inputs.table(rules.table)
        for test in dict.fromkeys(test for rule in rules.written for test in rule.premise):
            context.store.remark("rules", rules.name, unseen_values(table.population.answers[test.feature], test))
        if rules.law != "normal":
            warmup.finish()
        with placed_at(rules.span):
            for part in parts_of(table, rules):
                ranking = find(part.sample, part.question)
                _store(context, table, part, ranking)
                if any(application.rule_set == rules.name for application in context.spec.applications):
                    context.rankings.setdefault(rules.name, ranking)


def parts_of(table: DecisionTable, rules: RuleSet) -> Iterator[Part]:
    """The overall part, and then each segment that has objects to find rules on."""
    population = table.population
    everyone = QueriedSample(population, is_everyone=True) if rules.method.counts_in_sql else table.everyone
    held_out = None
    if rules.holdout:
        everyone, held_out = everyone.split(rules.holdout)
        held_out = table.decided(held_out)
    sample = table.sample if everyone is table.everyone else table.decided(everyone)
    if not sample.total.people:
        raise DataError(Diagnostic("`holdout` leaves no object to find rules on", hint="hold out fewer"))
    by = population.answers[rules.by] if rules.by else None
    values = sample.segment_values(by) if by else []
    conclusions = conclusions_of(rules, table.outcome, everyone)
    question = Question(rules, table.conditions, conclusions, everyone, sample, 1 + len(values))
    yield Part(None, question, sample, held_out)
    question = question._replace(features=[answers for answers in table.conditions if answers is not by])
    if by and (question.features or rules.written):
        held_outs = held_out.segments(by, values) if held_out else (None for _ in values)
        for value, segment, others in zip(values, sample.segments(by, values), held_outs, strict=True):
            yield Part(by.condition(value), question, segment, others)


def _warn_of_giveaways(context: Context, name: str) -> None:
    table, everyone = context.inputs.table(name), context.inputs.never_held_out(context.spec.tables[name])
    sample = table.sample if everyone is table.everyone else table.decided(everyone)
    for found in giveaways(sample, table.conditions, Conclusions.usual(table.outcome, everyone)):
        texts, givers = context.conditions.quoted(table.population, [found.conclusion])
        context.store.add(
            "notes",
            Measured(lambda part, whole: {"amount": part / whole}, (found.picked_out, found.concluding)),
            scope="table",
            name=name,
            feature=found.feature,
            kind="giveaway",
            detail=Quoted(texts[0], givers[0]),
        )


def _store(context: Context, table: DecisionTable, part: Part, ranking: Ranking) -> None:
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
        holdout=float(rules.holdout) if rules.holdout else None,
        n=total.weight,
        people=total.people,
        classes=len(classes.mass) if classes else None,
        rules=len(ranking.premise_of),
        predicate=" AND ".join(test for test in tests if test) or None,
    )
    people = ranking.strengths.rule_people[ranking.strength_of]
    # Unless they were shortened, the rules' premises are the classes' descriptions.
    are_classes = classes is not None and classes.premises is ranking.premises
    described = classes.mass.people.copy() if classes and are_classes else np.full(len(ranking.premises.numbers), -1.0)
    np.maximum.at(described, ranking.premise_of, people)
    premise_ids = context.conditions.premises(table, ranking.premises, described)
    concluded, conclusion_of = np.unique(ranking.conclusion_of, return_inverse=True)
    conclusion_ids = context.conditions.numbers(table, [ranking.conclusions.conditions[at] for at in concluded])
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
        **held_out,
    )
    if classes:
        if not are_classes:
            premise_ids = context.conditions.premises(table, classes.premises, classes.mass.people)
        _store_classes(context, part, number, classes, premise_ids)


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
