"""A stored crosstab as a grid: questions down, and groups across."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ruleql import limits
from ruleql.report.reading import Record, grouped

MARKS = {"higher": "▲", "lower": "▼"}


class Panel(NamedTuple):
    """One question by one banner."""

    bases: dict[str, Record]
    """For each group that answered, one of its cells: they all have its base and its mean."""
    cells: dict[tuple[str, str], Record]
    """By value and group."""


class Layout:
    def __init__(self, records: Callable[..., list[Record]], profile: Record) -> None:
        self.profile: str = profile["profile"]
        self.people: int = profile["objects"]
        self.is_weighted = profile["effective"] is not None
        self.rounded_to: int | None = profile["rounded_to"]
        self._records = records
        self.questions = dict(grouped(records("FROM crosstab_totals WHERE profile = ?", self.profile), "feature"))
        """Each feature's rows."""
        self.banners = dict(grouped(records("FROM crosstab_groups WHERE profile = ?", self.profile), "by_feature"))
        """Each `by` feature's groups."""

    def panels(self, features: list[str]) -> dict[tuple[str, str], Panel]:
        """By feature and banner."""
        query = "FROM crosstabs WHERE profile = ? AND feature IN (SELECT unnest(?::VARCHAR[]))"
        panels = {}
        for key, cells in grouped(self._records(query, self.profile, features), "feature", "by_feature").items():
            bases = {cell["by_value"]: cell for cell in cells}
            panels[key] = Panel(bases, {(cell["value"], cell["by_value"]): cell for cell in cells})
        return panels


def crosstab_layouts(records: Callable[..., list[Record]]) -> Iterator[Layout]:
    for profile in records("SELECT *, (SELECT rounded_to FROM run) AS rounded_to FROM profiles"):
        layout = Layout(records, profile)
        if layout.questions or layout.banners:
            yield layout


def is_small(people: float) -> bool:
    return people < limits.SMALL_BASE
