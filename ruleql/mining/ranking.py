"""Measuring and ranking one part's rules."""

from typing import NamedTuple

import numpy as np

from ruleql import printer
from ruleql.methods.measures import (
    PEOPLE,
    SIGNIFICANCE,
    SQUARES,
    WEIGHT,
    Counts,
    all_measures,
    comparable,
    is_confident,
)
from ruleql.methods.sets import Array, groups, row_groups
from ruleql.mining.parts import Candidates, Part, Premises
from ruleql.model import COMPARISONS, Selection


class Ranking(NamedTuple):
    """A part's rules, best first."""

    premises: Premises
    texts: list[str]
    """The text of each premise."""
    premise_of: Array
    decisions: Array
    people: Array
    """Those who satisfy both sides of each rule."""
    measures: dict[str, Array]
    """Counts and measures, each distinct set of them once."""
    measures_of: Array
    selected: Array


def ranked(part: Part, candidates: Candidates, families: int) -> Ranking:
    """`families` is the number of parts, each of which was one more chance to find a rule."""
    rules = part.rules
    both, premise = candidates.rule_masses, candidates.premise_masses
    kept = np.flatnonzero(
        np.isin(candidates.decisions, part.wanted)
        & (both[:, PEOPLE] >= part.min_support)
        & is_confident(both[:, WEIGHT], premise[:, WEIGHT], float(rules.min_confidence))
    )
    both, premise, decisions = both[kept], premise[kept], candidates.decisions[kept]
    tested = np.broadcast_to(candidates.tested, len(candidates.decisions))[kept] * families

    # Many rules share their counts, so each set of counts is measured once.
    numbers = [both[:, WEIGHT], premise[:, WEIGHT], premise[:, SQUARES], tested]
    measures_of, first = row_groups([decisions, *map(_as_integers, numbers)], len(kept))
    counts = Counts.of(part.everyone, premise[first], part.totals[decisions[first]], both[first])
    measures, score = all_measures(counts, rules.law)
    adjusted = np.minimum(measures["p_value"] * tested[first], 1)
    measures |= {"n": counts.n, "n_a": counts.n_a, "n_b": counts.n_b, "n_ab": counts.n_ab}
    measures |= {"counterexamples": counts.counterexamples, "p_adjusted": adjusted, "reliable": adjusted < SIGNIFICANCE}
    measure = measures["implication_index" if rules.rank_by == "index" else rules.rank_by]
    score = score if rules.rank_by == "intensity" else measure if rules.rank_by == "index" else -measure
    merit = row_groups(
        [_as_integers(np.nan_to_num(comparable(x), nan=np.inf)) for x in (score, -counts.n_ab)], len(first)
    )[0]

    texts = candidates.premises.texts(printer.condition, " and ")
    premise_of = candidates.premise_of[kept]
    keys = (merit[measures_of], _text_ranks(texts)[premise_of], _text_ranks(part.table.outcome.values)[decisions])
    order = np.argsort(row_groups(keys, len(kept))[0], kind="stable")
    if rules.method == "search" and rules.best:
        order = order[: int(rules.best.amount)]
    selected = np.full(len(order), None)
    in_order = comparable(measure)[measures_of[order]]
    selected[_chosen(rules.worst, in_order[::-1])[::-1]] = "worst"
    selected[_chosen(rules.best, in_order)] = "best"
    people = both[order, PEOPLE]
    return Ranking(
        candidates.premises, texts, premise_of[order], decisions[order], people, measures, measures_of[order], selected
    )


def _as_integers(numbers: Array) -> Array:
    """Non-negative integers that order as the numbers do."""
    if ((numbers >= 0) & (numbers < 1 << 31) & (numbers == np.rint(numbers))).all():
        return numbers.astype(np.int64)
    return groups(numbers)[0]


def _text_ranks(texts: list[str]) -> Array:
    ranks = np.empty(len(texts), np.int64)
    ranks[sorted(range(len(texts)), key=texts.__getitem__)] = np.arange(len(texts))
    return ranks


def _chosen(selection: Selection | None, measure: Array) -> Array:
    if selection is None or selection.comparison is None:
        return np.arange(len(measure)) < (selection.amount if selection else 0)
    return COMPARISONS[selection.comparison](measure, comparable(np.array(selection.amount)))
