"""What a report says, read from the results within a budget. The terminal and the page lay it out."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from ruleql.report.wording import Wording
from ruleql.results.reader import StoredResults

Record = dict[str, Any]


class Budget(NamedTuple):
    features: int
    values: int
    segments: int
    rules: int
    """Of each kind: reliable, possibly chance, and worst."""
    segment_rules: int
    notes: int
    implications: int
    merges: int
    is_brief: bool = False
    """Whether to skip near-repeats of a rule, and doubtful rules that are not marked best."""


class Section(NamedTuple):
    """A line of the receipt, and the remarks under it."""

    line: str
    remarks: list[str]


def grouped(records: Iterable[Record], *keys: str) -> defaultdict[Any, list[Record]]:
    groups: defaultdict[Any, list[Record]] = defaultdict(list)
    for record in records:
        groups[record[keys[0]] if len(keys) == 1 else tuple(record[key] for key in keys)].append(record)
    return groups


class Findings:
    def __init__(self, results: StoredResults, language: str, budget: Budget) -> None:
        self.results = results
        self.budget = budget
        self.say = Wording(language)
        self.run = results.records("FROM run")[0]
        self.profiles = results.records("FROM profiles")
        self.tables = results.records("FROM decision_tables")
        self._notes = grouped(results.records("FROM notes"), "scope", "name")

    @cached_property
    def table_features(self) -> defaultdict[str, list[Record]]:
        return grouped(self.results.records("FROM table_features"), "table_name")

    def decision(self, table: str) -> Record:
        return next(feature for feature in self.table_features[table] if feature["role"] == "decision")

    def is_weighted(self, table: str) -> bool:
        names = {each["profile"] for each in self.tables if each["table_name"] == table}
        return any(profile["effective"] for profile in self.profiles if profile["profile"] in names)

    def notes(self, scope: str, name: str, *, giveaways: bool = False) -> list[str]:
        notes = [note for note in self._notes[scope, name] if (note["kind"] == "giveaway") == giveaways]
        said = [
            self.say(note["kind"], n=note["amount"], detail=note["detail"], feature=note["feature"])
            for note in notes[: self.budget.notes]
        ]
        return said + self.more(len(notes) - len(said), "notes")

    def more(self, left_out: int, table: str) -> list[str]:
        return [self.say("more", n=left_out, table=table)] if left_out > 0 else []

    def receipt(self) -> list[Section]:
        say, sections = self.say, []
        for source in self.results.records("FROM sources"):
            line = say(
                "source_unread" if source["rows"] is None else "source",
                name=source["source"],
                n=source["rows"],
                location=source["location"],
            )
            sections.append(Section(line, self.notes("source", source["source"])))
        for profile in self.profiles:
            weighted = [say("effective", n=profile["effective"])] if profile["effective"] else []
            line = say("profile", name=profile["profile"], n=profile["objects"])
            sections.append(Section(line, self.notes("profile", profile["profile"]) + weighted))
        for table in self.tables:
            if notes := self.notes("table", table["table_name"]):
                sections.append(Section(say("table", name=table["table_name"], n=table["objects"]), notes))
        return sections + ([] if self.run["rows_stored"] else [Section(say("hidden"), [])])
