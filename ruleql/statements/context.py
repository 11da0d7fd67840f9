"""What a statement works with: the run's inputs, its results, and what earlier statements found."""

from typing import TYPE_CHECKING

from ruleql.results.writer import Store
from ruleql.statements.inputs import RunInputs
from ruleql.statements.storing import StoredConditions

if TYPE_CHECKING:
    from ruleql.mining.firing import Firing
    from ruleql.mining.scorecards.card import Card


class Context:
    def __init__(self, inputs: RunInputs, store: Store) -> None:
        self.inputs, self.spec, self.progress = inputs, inputs.spec, inputs.progress
        self.store = store
        self.conditions = StoredConditions(store)
        self.firings: dict[str, Firing] = {}
        """Of each rule set's overall result, the rules that may fire."""
        self.cards: dict[str, Card] = {}
        self.giveaways: dict[str, set[str]] = {}
        """For each table that has been checked, the conditions that were warned of."""
