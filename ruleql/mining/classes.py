"""Rules from tolerance classes: the methods `classes`, `cover` and `shortest`."""

import numpy as np

from ruleql.dataset.tally import total_by
from ruleql.methods.classes import Classes, maximal_classes
from ruleql.methods.cover import greedy_cover
from ruleql.methods.measures import PEOPLE, WEIGHT
from ruleql.methods.sets import Array, Sets, row_groups, sort_pairs
from ruleql.methods.shortest import shortest_premises
from ruleql.methods.tolerance import distinct_rows
from ruleql.mining.matching import masses_by_decision, satisfied_bits
from ruleql.mining.offers import premise_numbers
from ruleql.mining.parts import Candidates, ClassList, Part, Premises
from ruleql.model import Condition
from ruleql.sources.database import Embedded
from ruleql.sql import counting


def class_rules(part: Part, embedded: Embedded) -> Candidates:
    rows, method = part.rows(), part.rules.method
    attributes = rows.attributes(part.conditions)
    patterns, first = distinct_rows(attributes, len(rows.numbers))
    people = np.bincount(patterns, rows.masses[:, PEOPLE])
    least = 0 if method == "shortest" else part.min_support
    find = greedy_cover if method == "cover" else maximal_classes
    classes = find([attribute.take(first) for attribute in attributes], people, least, embedded.threads)
    premises = _descriptions(part, classes)
    owners, decisions, masses = _contingency(part, embedded, classes.members, patterns)
    sizes = total_by(owners, masses, len(classes.members))
    found = ClassList(premises, sizes, Sets(np.bincount(owners), decisions), classes.members, patterns)
    if method == "shortest":
        return _shortened(part, found)
    tested = float(len(classes.members) * len(part.wanted))
    return Candidates(premises, owners, decisions, sizes[owners], masses, tested, found)


def _descriptions(part: Part, classes: Classes) -> Premises:
    conditions: list[Condition] = []
    numbers = np.empty((len(classes.members), len(part.conditions)), np.int32)
    for column, answers, shared in zip(numbers.T, part.conditions, classes.descriptions, strict=True):
        known = shared.cells.sizes > 0
        column[:] = np.where(known, len(conditions) + np.cumsum(known) - 1, -1)[shared.codes]
        conditions += [answers.condition(*values) for values in shared.cells.lists() if values]
    return Premises(conditions, numbers, admit_unknown=True)


def _contingency(part: Part, embedded: Embedded, members: Sets, patterns: Array) -> tuple[Array, Array, Array]:
    """Each class with each of its decisions, in order, and the mass that has both."""
    rows, parts = part.rows(), len(part.table.population.weighing.parts)
    decisions = part.decisions(rows)
    kinds, first = row_groups((patterns, decisions), len(patterns))
    masses = total_by(kinds, rows.masses, len(first))
    by_pattern = {"pattern": patterns[first].astype(np.int32), "decision": decisions[first].astype(np.int32)}
    by_pattern |= {f"m{number}": masses[:, number] for number in range(parts)}
    memberships = {"class": members.owners().astype(np.int32), "pattern": members.items.astype(np.int32)}
    with embedded.holding(memberships=memberships, patterns=by_pattern):
        owners, decisions, *sums = embedded.arrays(counting.class_counts(parts))
    order = sort_pairs(owners.astype(np.int64) * len(part.totals) + decisions, np.arange(len(owners)))[1]
    masses = np.broadcast_to(np.column_stack(sums)[order], (len(order), 3))
    return owners[order].astype(np.int64), decisions[order].astype(np.int64), masses


def _shortened(part: Part, classes: ClassList) -> Candidates:
    rows, full = part.rows(), classes.premises
    satisfied = satisfied_bits(full, part.table.population.answers, rows)
    numbers = shortest_premises(
        full.numbers, satisfied, classes.decisions, part.decisions(rows), rows.masses[:, WEIGHT]
    )
    _, first = row_groups(numbers.T + 1, len(numbers))
    premises = full._replace(numbers=numbers).take(first[(numbers[first] >= 0).any(axis=1)])
    masses = masses_by_decision(part, premises)
    owners, decisions = np.nonzero(masses[..., PEOPLE])
    longest = len(part.conditions)
    lengths = (premises.numbers >= 0).sum(axis=1)[owners]
    tested = premise_numbers(part, int(lengths.max(initial=1)))[lengths] * longest * len(part.wanted)
    return Candidates(
        premises, owners, decisions, masses.sum(axis=1)[owners], masses[owners, decisions], tested, classes
    )
