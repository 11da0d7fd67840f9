"""Conditions and premises in the results."""

from fractions import Fraction

import numpy as np

from ruleql import conditions
from ruleql.conditions import Condition
from ruleql.dataset.population import Population
from ruleql.dataset.tables import DecisionTable
from ruleql.methods.sets import Array
from ruleql.mining.premises import Premises
from ruleql.model import Holdout
from ruleql.results.privacy import Quoted
from ruleql.results.writer import Store, as_list


class StoredConditions:
    """Stores conditions and premises as data, each once, and gives their numbers: 0 for one that is held back."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._numbers: dict[tuple[int, Condition, bool], int] = {}

    def numbers(self, owner: Population | DecisionTable, listed: list[Condition], or_unknown: bool = False) -> Array:
        """Only a table's conditions have predicates."""
        store, population = self._store, owner if isinstance(owner, Population) else owner.population
        new = [
            condition for condition in dict.fromkeys(listed) if (id(owner), condition, or_unknown) not in self._numbers
        ]
        self._numbers |= {(id(owner), condition, or_unknown): 0 for condition in new}
        givers = self._givers(population, new)
        new = [new[at] for at in np.flatnonzero(store.privacy.shows(givers)).tolist()]
        givers = givers[store.privacy.shows(givers)]
        numbers = store.new_ids("condition", len(new)) + np.arange(len(new))
        for condition, number in zip(new, numbers.tolist(), strict=True):
            self._numbers[id(owner), condition, or_unknown] = number
        store.add(
            "store.conditions",
            condition_id=numbers,
            condition=Quoted(list(map(conditions.text, new)), givers),
            feature=[condition.feature for condition in new],
            operator=[condition.operator for condition in new],
            values=Quoted([as_list(condition.values) for condition in new], givers),
            decision=Quoted(list(map(conditions.decision_text, new)), givers),
            predicate=None if isinstance(owner, Population) else [owner.predicate(c, or_unknown) for c in new],
        )
        return np.array([self._numbers[id(owner), condition, or_unknown] for condition in listed], np.int32)

    def _givers(self, population: Population, listed: list[Condition]) -> Array:
        if self._store.privacy.keeps_rows:
            return np.zeros(len(listed))
        return np.array(list(map(population.fewest_givers, listed)))

    def quoted(self, population: Population, listed: list[Condition]) -> Quoted:
        """The texts of some conditions, for a column that names them."""
        self.numbers(population, listed)
        return Quoted(np.array(list(map(conditions.text, listed)), object), self._givers(population, listed))

    def quote(self, population: Population, condition: Condition) -> Quoted:
        texts, givers = self.quoted(population, [condition])
        return Quoted(texts[0], givers[0])

    def holdout(self, population: Population, holdout: Holdout | None) -> dict[str, object]:
        """The columns that say what a statement holds out."""
        if not holdout:
            return {}
        if isinstance(holdout, Fraction):
            return {"holdout": float(holdout)}
        texts, givers = self.quoted(population, list(holdout))
        return {"holdout_where": Quoted(" and ".join(texts), givers.min())}

    def premises(self, table: DecisionTable, premises: Premises, people: Array) -> Array:
        """`people` has the largest group that each premise will describe, and -1 for one that is not needed."""
        store = self._store
        needed = np.flatnonzero(store.privacy.shows(people))
        some = premises.take(needed)
        links = np.append(self.numbers(table, some.conditions, some.admit_unknown), np.int32(0))[some.numbers]
        is_whole = ((links > 0) == (some.numbers >= 0)).all(axis=1)
        numbers = np.zeros(len(people), np.int64)
        shown = needed[is_whole]
        numbers[shown] = store.new_ids("premise", len(shown)) + np.arange(len(shown))
        store.add("store.premises", premise_id=numbers[shown], condition_ids=links[is_whole])
        return numbers
