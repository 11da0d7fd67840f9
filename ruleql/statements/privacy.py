"""What `--no-rows` holds back. It is never written, so it cannot be recovered from the file."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ruleql import limits
from ruleql.cells.answers import Answers
from ruleql.dataset.population import Population
from ruleql.methods.measures import PEOPLE
from ruleql.methods.sets import Array
from ruleql.mining.parts import Premises
from ruleql.model import Condition
from ruleql.sources.opened import Remark
from ruleql.text import without_secrets

_INLINE_ROWS = re.compile(r"(\brows\s*\{)(?:[\s;]|#[^\n]*|\|[^\n]*)*")
_QUOTING_CELLS = ("spellings", "sent_to_other", "sent_to_missing", "title_rows", "lone_bin", "unseen_value")


class Privacy(NamedTuple):
    keeps_rows: bool

    def shows(self, people: Any) -> Any:
        """Whether a group of so many people, or each of an array of them, may appear."""
        return (people >= (0 if self.keeps_rows else limits.SMALLEST_GROUP)) | (people == 0)

    def shows_group(self, people: Array) -> Array:
        """As `shows`, where even nobody says something about the few who are left."""
        return people >= (0 if self.keeps_rows else limits.SMALLEST_GROUP)

    def shown_values(self, columns: dict[str, Array], answers: Answers, masses: Array) -> dict[str, Array]:
        if self.keeps_rows:
            return columns
        shown = self.shows(answers.by_value(masses[:, PEOPLE]))
        hidden = set(columns["value"][~shown]) - {"other"}
        targets = np.array([None if target in hidden else target for target in columns["merge_into"]], object)
        return {name: column[shown] for name, column in (columns | {"merge_into": targets}).items()}

    def quotes(self, population: Population, condition: Condition) -> bool:
        """False for a condition that names an undeclared answer which few people gave."""
        answers = population.answers[condition.feature]
        if self.keeps_rows or answers.feature.domain:
            return True
        places = [place for value in condition.values if (place := answers.place(value)) is not None]
        return bool(self.shows(population.value_people(condition.feature)[places]).all())

    def shown_premises(self, population: Population, premises: Premises) -> Array:
        if self.keeps_rows:
            return np.ones(len(premises.numbers), bool)
        quotable = [self.quotes(population, condition) for condition in premises.conditions]
        return np.array([*quotable, True])[premises.numbers].all(axis=1)

    def remarks(self, remarks: Iterable[Remark]) -> Iterator[Remark]:
        for remark in remarks:
            yield (remark if self.keeps_rows or remark.kind not in _QUOTING_CELLS else remark._replace(detail=None))

    def spec_text(self, text: str) -> str:
        text = without_secrets(text)
        return text if self.keeps_rows else _INLINE_ROWS.sub("\\1\n    # The rows are left out.\n", text)
