"""Choosing a scorecard's rules, after Boley, Teshuva, Le Bodic and Webb's rule boosting.

Rules are added one at a time, each the best of a beam search given the others, and all weights are fitted again.
Then each is reconsidered once beside the others, and may be replaced or dropped.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from math import log
from typing import NamedTuple

import numpy as np

from ruleql.methods import bits
from ruleql.methods.kernels import scoring as kernel
from ruleql.methods.scoring.axes import Rule, SlottedRows
from ruleql.methods.scoring.gate import chance_signals, signal
from ruleql.methods.scoring.logistic import Logistic
from ruleql.methods.sets import Array

RIDGE = 16.0
_FIRST_COST, _MORE_COST, _VALUE_COST = 0.15, 0.5, 0.25
"""What a rule's first condition, each further one, and each further value of a list must gain, as multiples of
what choosing a condition gains by chance."""
_READING_COST = 0.06
"""The share of a rule's gain that each further condition forfeits."""
_LONGEST_LIST = 6
_BEAM = 8
_TESTED = 48
"""The candidates of a beam search that get the exact score test."""
_SURE = 0.8
"""A rule whose merit is this multiple of a chance gain is kept on its own evidence."""
_LEFT = 0.75
"""Weaker ones are added while the signal that is left is above this share of what noise gives."""
_WIDEST_REASON = 0.8
"""What holds for a larger share of the objects explains nobody's risk."""
_FEWEST_PEOPLE = 5


class Candidate(NamedTuple):
    """A rule that could be added next."""

    rule: Rule
    merit: float
    """Its gain in log-likelihood, less what its conditions cost."""


class Learner:
    """Holds the `rules` so far and their `model`."""

    def __init__(self, rows: SlottedRows, masses: Array, people: Array, max_conditions: int) -> None:
        """`masses` is (rows, 2): each row's weight as evidence, and that of its objects with the conclusion."""
        self.rows, self.people, self.max_conditions = rows, people, max_conditions
        self.rules: list[Rule] = []
        self.model = Logistic.empty(masses, RIDGE)
        self._choice = log(max(sum(axis.on_offer for axis in rows.axes), 2))
        """What choosing one condition among all those on offer gains by chance alone, roughly."""

    def learn(self, max_rules: int) -> None:
        self._grow(max_rules)
        for rule in list(self.rules):
            self._reconsider(self.rules.index(rule))
        self._grow(max_rules)

    def as_reasons(self) -> list[Rule]:
        """The rules, with those that lower the risk turned round where they can be: a score is best explained by
        what raises it. The model stays the same, but for its intercept."""
        weights = self.model.weights[1:].tolist()
        return [self._turned(rule) if weight < 0 else rule for rule, weight in zip(self.rules, weights, strict=True)]

    def _turned(self, rule: Rule) -> Rule:
        (axis, mask), *others = rule
        if others or not (opposite := self.rows.axes[axis].opposite(mask)):
            return rule
        turned, everyone = ((axis, opposite),), self.people.sum()
        sizes = bits.unpack(self.rows.rows_of([rule, turned]), len(self.people)) @ self.people
        return turned if sizes.sum() == everyone and sizes[1] <= _WIDEST_REASON * everyone else rule

    @cached_property
    def _noise(self) -> float:
        rate = self.model.concluding.sum() / self.model.totals.sum()
        return float(np.mean(list(islice(chance_signals(self.rows, self.people, rate), 8))))

    def _is_worth_adding(self, candidate: Candidate) -> bool:
        """Many weak rules help where many features say a little, and are only noise where none has more to say."""
        if candidate.merit > _SURE * self._choice or (candidate.merit > 0 and not self.rules):
            return True
        return candidate.merit > 0 and signal(self.rows, self.model.slopes()) > _LEFT * self._noise

    def _grow(self, most: int) -> None:
        while len(self.rules) < most and (best := self.best_rule(self.model, self.rules)):
            if not self._is_worth_adding(best):
                return
            self.model = self.model.adding(self.rows.rows_of([best.rule])[0])
            self.rules.append(best.rule)

    def _reconsider(self, at: int) -> None:
        """Replaces a rule if another does better beside the rest, and drops it if none is worth its cost."""
        rule, others = self.rules[at], self.rules[:at] + self.rules[at + 1 :]
        reduced = self.model.dropping(at)
        choices = [(0.0, others, reduced), (self._merit(rule, self.model, reduced), self.rules, self.model)]
        if (best := self.best_rule(reduced, others, rule)) and best.rule != rule:
            model = reduced.adding(self.rows.rows_of([best.rule])[0])
            choices.append((self._merit(best.rule, model, reduced) - 1e-3, [*others, best.rule], model))
        _, self.rules, self.model = max(choices, key=lambda choice: choice[0])

    def _merit(self, rule: Rule, model: Logistic, reduced: Logistic) -> float:
        return float(self._merits([rule], np.array([model.likelihood - reduced.likelihood]))[0])

    def _costs(self, lengths: Array, listed: Array) -> Array:
        return self._choice * (_FIRST_COST + _MORE_COST * (lengths - 1) + _VALUE_COST * listed)

    def _merits(self, rules: Sequence[Rule], gains: Array) -> Array:
        """A longer rule has more ways to fit noise, which costs a fixed amount. It is also harder to read, which
        costs a share of its gain, however many the objects are."""
        lengths, listed = (np.array(list(map(count, rules))) for count in (self.rows.length_of, self.rows.listed_in))
        return gains * (1 - _READING_COST) ** (lengths - 1 + listed / 3) - self._costs(lengths, listed)

    def best_rule(self, model: Logistic, rules: Sequence[Rule], replaced: Rule = ()) -> Candidate | None:
        """The best one to add to a model of these rules. What is left of a replaced one is tried as a start."""
        candidates = [rule for rule in self._beam(model, rules, replaced) if rule not in rules]
        if not candidates:
            return None
        rows = self.rows.rows_of(candidates)
        sums = np.zeros((len(candidates), len(model.design), 2))
        kernel.by_pattern(rows, model.patterns, model.masses, sums)
        merits = self._merits(candidates, model.gains(sums))
        # A condition and its opposite gain the same, and the smaller group is the better reason.
        merits -= 1e-6 * np.abs(merits) * sums[..., 0].sum(axis=1) / model.totals.sum()
        for at in np.argsort(-merits, kind="stable").tolist():
            if self.people @ bits.unpack(rows[at], len(self.people)) >= _FEWEST_PEOPLE:
                return Candidate(candidates[at], float(merits[at]))
        return None

    def _beam(self, model: Logistic, rules: Sequence[Rule], replaced: Rule) -> list[Rule]:
        """The rules that look best by their gradient and curvature alone."""
        slopes = model.slopes()
        starts = [(*replaced[:at], *replaced[at + 1 :]) for at in range(len(replaced))] + [replaced]
        parents: list[Rule] = [()]
        found: list[list[Rule]] = []
        for length in range(1, self.max_conditions + 1):
            parents += [rule for rule in starts if length > 1 and self.rows.length_of(rule) == length - 1]
            if not (parents := list(dict.fromkeys(parents))):
                break
            found.append(self._refinements(parents, slopes, rules, _TESTED // self.max_conditions))
            parents = [rule for rule in found[-1] if self.rows.length_of(rule) == length][:_BEAM]
        return list(dict.fromkeys(rule for some in (*found, starts) for rule in some if rule))

    def _refinements(self, parents: Sequence[Rule], slopes: Array, rules: Sequence[Rule], most: int) -> list[Rule]:
        """The best rules of one condition more, with different rows, the best first."""
        sums = self.rows.histograms(self.rows.rows_of(parents), slopes)
        wholes = np.where([parent in rules for parent in parents], sums[:, -1, 1], slopes[:, 1].sum())
        value_cost = self._choice * _VALUE_COST
        best, masks = self.rows.best_conditions(sums, wholes, RIDGE, value_cost, _LONGEST_LIST)
        merits = best[..., 0] - value_cost * np.array(list(map(self.rows.listed_in, parents)))[:, None, None]
        order = np.argsort(-merits, axis=None, kind="stable")[: 4 * most]
        order = order[np.isfinite(merits.ravel()[order])]
        found: dict[tuple[float, float], Rule] = {}
        places = np.unravel_index(order, merits.shape)
        sizes = best[places][:, 1:].round(7).tolist()
        parent_of, axis_of, mask_of = places[0].tolist(), places[1].tolist(), masks[places].tolist()
        for parent, axis, mask, size in zip(parent_of, axis_of, mask_of, sizes, strict=True):
            if (rule := self._refined(parents[parent], axis, mask)) and len(found) < most:
                found.setdefault(tuple(size), rule)
        return list(found.values())

    def _refined(self, parent: Rule, axis: int, mask: int) -> Rule | None:
        """Only two bounds can share an axis."""
        masks, bounds = dict(parent), self.rows.axes[axis].bounds
        if axis in masks and (None, None) in (bounds(mask), bounds(masks[axis])):
            return None
        masks[axis] = masks.get(axis, mask) & mask
        return tuple(sorted(masks.items()))
