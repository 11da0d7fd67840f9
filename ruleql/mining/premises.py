"""Many premises at once, as rows of condition numbers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ruleql import conditions
from ruleql.conditions import Condition, Premise
from ruleql.methods.sets import Array, row_groups


class Premises(NamedTuple):
    conditions: list[Condition]
    numbers: Array
    """(premises, width): each one's places in `conditions`, and -1 where it has none."""
    admit_unknown: bool = False
    """Whether an unknown cell satisfies them, as it does a class's."""

    @classmethod
    def of(cls, premises: Sequence[Premise]) -> "Premises":
        known: dict[Condition, int] = {}
        numbers = np.full((len(premises), max(map(len, premises), default=0)), -1)
        for row, premise in zip(numbers, premises, strict=True):
            row[: len(premise)] = [known.setdefault(condition, len(known)) for condition in premise]
        return cls(list(known), numbers)

    @property
    def lengths(self) -> Array:
        return (self.numbers >= 0).sum(axis=1)

    def premise(self, index: int) -> Premise:
        return tuple(self.conditions[number] for number in self.numbers[index].tolist() if number >= 0)

    def take(self, indices: Array) -> "Premises":
        """Some premises, with only the conditions that they use."""
        numbers = self.numbers[indices]
        used = np.flatnonzero(np.bincount(numbers[numbers >= 0], minlength=1))
        renumbered = np.full(len(self.conditions) + 1, -1, np.int32)
        renumbered[used] = np.arange(len(used))
        return self._replace(conditions=[self.conditions[number] for number in used], numbers=renumbered[numbers])

    def text_ranks(self) -> Array:
        """Numbers that order as the premises' texts do, without writing those."""
        numbers = self.numbers
        if (numbers < 0).any():
            numbers = np.take_along_axis(numbers, np.argsort(numbers < 0, axis=1, kind="stable"), axis=1)
        texts = list(map(conditions.text, self.conditions))
        ranks = text_ranks([*texts, *(f"{text} and " for text in texts), ""])
        is_followed = np.column_stack([numbers[:, 1:] >= 0, np.zeros(len(numbers), bool)])
        pieces = (
            ranks[column + len(texts) * goes_on] for column, goes_on in zip(numbers.T, is_followed.T, strict=False)
        )
        return row_groups(pieces, len(numbers))[0]


def text_ranks(texts: Sequence[str]) -> Array:
    """Each text's place among the distinct ones."""
    places = {text: place for place, text in enumerate(sorted(set(texts)))}
    return np.array([places[text] for text in texts], np.int64)
