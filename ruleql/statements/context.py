"""What a statement works with: the run's inputs, its results, and what earlier statements found."""

from typing import TYPE_CHECKING

from ruleql.results.writer import Store
from ruleql.statements.inputs import RunInputs
from ruleql.statements.storing import StoredConditions

if TYPE_CHECKING:
    from ruleql.mining.ranking import Ranking


class Context:
    def __init__(self, inputs: RunInputs, store: Store) -> None:
        self.inputs, self.spec, self.progress = inputs, inputs.spec, inputs.progress
        self.store = store
        self.conditions = StoredConditions(store)
        self.rankings: dict[str, Ranking] = {}
        """The overall result of each rule set that is to be applied."""
