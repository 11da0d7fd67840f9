"""The search and its findings as docs/method.md defines them: every premise is tried. No code is ruleql's.

Cells are those of twins.py, or a Fraction for a number. Objects are sets of row numbers.
"""

from fractions import Fraction
from functools import cache
from itertools import combinations, groupby
from operator import gt, le
from typing import NamedTuple

import number_twins
import numpy as np
import twins


class Condition(NamedTuple):
    feature: str
    operator: str
    operand: object
    rows: frozenset
    side: str | None = None
    """Of a bound: upper or lower."""

    @property
    def text(self):
        operand = number_twins.text(self.operand) if isinstance(self.operand, Fraction) else self.operand
        return f"{self.feature} {self.operator} {operand}"

    @property
    def decision(self):
        return self.operand if self.operator in ("=", "has") else self.text.partition(" ")[2]


def _where(cells, kind, test):
    return frozenset(x for x, cell in enumerate(cells) if isinstance(cell, kind) and test(cell))


def bound(name, cells, operator, cut):
    compare, side = {">": (gt, "lower"), "<=": (le, "upper")}[operator]
    return Condition(name, operator, cut, _where(cells, Fraction, lambda cell: compare(cell, cut)), side)


def _state(name, cells, state):
    cell = {"missing": None, "empty": frozenset()}[state]
    return Condition(name, "is", state, frozenset(x for x in range(len(cells)) if cells[x] == cell))


def _domain(cells, among):
    return sorted(set().union(*(cells[x] for x in among if isinstance(cells[x], frozenset))))


def each_value(name, cells, kind, among):
    operator = "has" if kind == "set" else "="
    return [
        Condition(name, operator, value, _where(cells, frozenset, lambda cell, v=value: v in cell))
        for value in _domain(cells, among)
    ]


def offered_conditions(name, cells, kind, among=None):
    """By a feature that is no number. A scale's steps are single digits."""
    among = set(range(len(cells))) if among is None else among
    offered = each_value(name, cells, kind, among)
    if kind == "ordered" and offered:
        offered[0], offered[-1] = offered[0]._replace(side="upper"), offered[-1]._replace(side="lower")
        for step in _domain(cells, among)[1:-1]:
            from_on = _where(cells, frozenset, lambda cell, v=step: min(cell) >= v)
            up_to = _where(cells, frozenset, lambda cell, v=step: min(cell) <= v)
            offered += [Condition(name, ">=", step, from_on, "lower"), Condition(name, "<=", step, up_to, "upper")]
    states = (_state(name, cells, state) for state in ("missing", "empty"))
    return offered + [state for state in states if state.rows & among]


def offered_bounds(name, cells, rows, among, k=19):
    """By a number."""
    cuts = number_twins.cuts(number_twins.answers(cells, rows, among), k)
    offered = [bound(name, cells, operator, cut) for operator in (">", "<=") for cut in cuts]
    missing = _state(name, cells, "missing")
    answered = Condition(name, "is", "answered", _where(cells, Fraction, lambda _: True))
    return offered + ([missing, answered] if missing.rows & among else [])


def _go_together(conditions):
    """Of one feature."""
    operators = [condition.operator for condition in conditions]
    if operators == [">", "<="]:
        return conditions[0].operand < conditions[1].operand
    return len(operators) == 1 or set(operators) == {"has"}


def possible_premises(conditions, size):
    """Each as positions in a list of offered conditions."""
    premises = [()]
    for _, places in groupby(range(len(conditions)), lambda at: conditions[at].feature):
        places = list(places)
        subsets = (some for length in range(1, size + 1) for some in combinations(places, length))
        parts = [some for some in subsets if _go_together([conditions[at] for at in some])]
        premises += [premise + part for premise in premises for part in parts if len(premise + part) <= size]
    return [premise for premise in premises if len(premise) == size]


class Rule(NamedTuple):
    index: float
    n_ab: float
    premise: str
    conclusion: Condition
    n_a: float
    places: tuple


class Search:
    """`among` are the objects that the rules are found on, and `chances` is 1 + the number of segments."""

    def __init__(self, conditions, conclusions, rows, longest, support=5, confidence=0, among=None, chances=1):
        self.conditions, self.conclusions, self.rows = conditions, conclusions, rows
        self.support, self.confidence = max(support, 1), float(confidence)
        self.among = frozenset(range(len(rows)) if among is None else among)
        self.factor = twins.cluster_factor([rows[x] for x in self.among])
        self.weights, self.people = np.array(twins.scaled_weights(rows)), np.array([row.times for row in rows], float)
        by_length = {size: possible_premises(conditions, size) for size in range(1, longest + 1)}
        self.tested = {size: longest * len(some) * len(conclusions) * chances for size, some in by_length.items()}
        self.premises = [premise for some in by_length.values() for premise in some]
        self.numbers = {premise: at for at, premise in enumerate(self.premises)}
        flags = np.array([self._flags(condition.rows) for condition in conditions] + [self._flags(self.among)])
        padded = np.array([[*premise, *[-1] * (longest - len(premise))] for premise in self.premises], int)
        self.admits = flags[padded.reshape(-1, longest)].all(axis=1)

    def _flags(self, some):
        return np.array([x in some for x in range(len(self.rows))])

    def mass(self, some):
        return float(self.weights[list(some)].sum())

    def admitted(self, rule):
        """Among all rows, whatever their segment or their side of a holdout."""
        return frozenset.intersection(*(self.conditions[at].rows for at in rule.places))

    def labelled(self, some, conclusion):
        return [self.rows[x]._replace(decision=x in conclusion.rows) for x in some]

    def p_value(self, inside, everyone, conclusion):
        sides = (self.labelled(side, conclusion) for side in (inside, everyone - inside))
        return twins.p_value(*sides, True, self.factor)

    def p_adjusted(self, rule, inside):
        return min(1, self.p_value(inside, self.among, rule.conclusion) * self.tested[len(rule.places)])

    def _kept(self, conclusion, left, must_be_reliable=False):
        """The best rule of each family, best first, where only the objects `left` satisfy any condition."""
        n, n_b = self.mass(self.among), self.mass(self.among & conclusion.rows)
        if not conclusion.rows & self.among or self.among <= conclusion.rows:
            return
        admits, concludes = self.admits & self._flags(left), self._flags(conclusion.rows)
        sums = [self.weights, self.weights * concludes, self.people, self.people * concludes]
        n_a, n_ab, people, support = np.array(sums) @ admits.T
        expected = n_a * (n - n_b) / n
        index = ((n_a - n_ab - expected) / np.sqrt(np.where(expected > 0, expected, 1))).round(10)
        qualifies = (support >= self.support) & (n_ab >= self.confidence * n_a - 1e-9) & (index < 0)

        def objects(at):
            return frozenset(np.flatnonzero(admits[at]).tolist())

        def may_pass(at, wider_people, wider_support, times):
            """The test on people alone is quick, and p is never below it."""
            others, others_with = wider_people - people[at], wider_support - support[at]
            cells = support[at], people[at] - support[at], others_with, others - others_with
            return _fisher(*(round(int(cell) * self.factor) for cell in cells)) * times < 0.05

        def gain_is_large(at, wider):
            has_half_the_errors = 2 * (n_a[at] - n_ab[at]) * n_a[wider] <= (n_a[wider] - n_ab[wider]) * n_a[at] + 1e-9
            return not qualifies[wider] or index[at] < index[wider] or has_half_the_errors

        def is_redundant(at):
            premise, offered = self.premises[at], len(self.conditions)
            shorter = [self.numbers[some] for size in range(1, len(premise)) for some in combinations(premise, size)]
            return not (
                all(gain_is_large(at, wider) for wider in shorter)
                and all(may_pass(at, people[wider], support[wider], offered) for wider in reversed(shorter))
                and all(self.p_value(objects(at), objects(w), conclusion) * offered < 0.05 - 1e-12 for w in shorter)
            )

        everyone = [self.people @ self._flags(some) for some in (self.among, self.among & conclusion.rows)]

        def is_reliable(rule, at):
            return may_pass(at, *everyone, self.tested[len(rule.places)]) and self.p_adjusted(rule, objects(at)) < 0.05

        texts, families = [condition.text for condition in self.conditions], set()
        rules = [
            Rule(index[at], n_ab[at], " and ".join(texts[c] for c in places), conclusion, n_a[at], places)
            for at in np.flatnonzero(qualifies).tolist()
            for places in [self.premises[at]]
        ]
        for rule in sorted(rules, key=_order):
            at = self.numbers[rule.places]
            family = tuple((self.conditions[c].feature, self.conditions[c].side or c) for c in rule.places)
            if family not in families and (not must_be_reliable or is_reliable(rule, at)) and not is_redundant(at):
                families.add(family)
                yield rule

    def rules(self, best):
        kept = (zip(range(best), self._kept(c, self.among), strict=False) for c in self.conclusions)
        return sorted((rule for some in kept for _, rule in some), key=_order)[:best]

    def findings(self, conclusion, most):
        left, found = self.among, []
        while len(found) < most and (rule := next(self._kept(conclusion, left, must_be_reliable=True), None)):
            found.append(rule)
            left -= self.admitted(rule)
        return found


def _order(rule):
    return rule.index, -round(float(rule.n_ab), 9), rule.premise, rule.conclusion.decision


@cache
def _fisher(a, b, c, d):
    """A table that does not lean towards the rule is far from any level."""
    return twins.fisher(a + b + c + d, a + b, a + c, a) if a * d > b * c else 1
