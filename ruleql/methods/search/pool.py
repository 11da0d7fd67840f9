"""The best rules so far, one a family, and the threshold that any other has to reach."""

from threading import Lock

import numpy as np

from ruleql.methods.search.terms import Found, joined_fields
from ruleql.methods.sets import Array, row_groups

SLACK = 1 - 1e-9
"""Keeps the rules that tie on paper, though their sums of weights differ in the last digits."""


class Pool:
    """Keeps `best` families of rules. Several threads may add to it."""

    def __init__(self, best: int, families: Array, longest: int, parts: int) -> None:
        self.best = best
        self.threshold = 0.0
        """No rule with a higher index can enter."""
        nothing = np.zeros(0, np.int64)
        self.found = Found(nothing.reshape(0, longest), nothing, np.zeros((0, 2, parts)), np.zeros(0))
        """The best rule of each of the best families, and any that tie with one of those."""
        self._families = np.append(families + 1, 0)
        self._lock = Lock()

    def family_of(self, rules: Found) -> tuple[Array, int]:
        """Each rule's family, and how many there are."""
        numbers, first = row_groups([rules.conclusions, *self._families[rules.premises].T], len(rules.scores))
        return numbers, len(first)

    def add(self, rules: Found) -> None:
        """Takes rules that qualify and are not redundant."""
        if not len(rules.scores):
            return
        premises = np.full((len(rules.scores), self.found.premises.shape[1]), -1)
        premises[:, : rules.premises.shape[1]] = rules.premises
        with self._lock:
            found = Found(*joined_fields([self.found, rules._replace(premises=premises)]))
            families, size = self.family_of(found)
            leading = np.zeros(size)
            np.minimum.at(leading, families, found.scores)
            if size >= self.best:
                self.threshold = float(np.partition(leading, self.best - 1)[self.best - 1])
            limits = np.minimum(leading[families], self.threshold) * SLACK
            self.found = found.take(np.flatnonzero(found.scores <= limits))
