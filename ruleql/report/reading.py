"""What every section starts from: the results, the wording, and how much there is room to say."""

from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ruleql.report.wording import Wording
from ruleql.results.reader import StoredResults

if TYPE_CHECKING:
    from ruleql.methods.sets import Array

Record = dict[str, Any]
_FIRST_CONDITIONS = 500


class Budget(NamedTuple):
    """The most that a report shows of each thing."""

    features: int
    values: int
    segments: int
    bars: int
    """Of a histogram."""
    findings: int
    """Of a rule set, over all its conclusions."""
    segment_findings: int
    rules: int
    """Of each kind: reliable, possibly chance, and worst."""
    segment_rules: int
    notes: int
    implications: int
    merges: int
    is_brief: bool
    """A brief report is read from top to bottom. It has no summaries, and nothing to sort or unfold."""


NO_ROOM = Budget(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, is_brief=False)
"""For a reading that only puts things into words."""


def grouped(records: Iterable[Record], *keys: str) -> defaultdict[Any, list[Record]]:
    groups: defaultdict[Any, list[Record]] = defaultdict(list)
    for record in records:
        key = record[keys[0]] if len(keys) == 1 else tuple(record[key] for key in keys)
        groups[key].append(record)
    return groups


def ratio(part: float | None, whole: float | None) -> float | None:
    """None where a count is hidden, or the whole is rounded to 0."""
    return part / whole if part is not None and whole else None


class Reading:
    """One results file, as it is read for one report."""

    def __init__(self, results: StoredResults, language: str, budget: Budget) -> None:
        self._results = results
        self.budget = budget
        self.run = self.records("FROM run")[0]
        self.say = Wording(language, self.run["rounded_to"])
        self.profiles = {profile["profile"]: profile for profile in self.records("FROM profiles")}
        self.tables = {table["table_name"]: table for table in self.records("FROM decision_tables")}
        self._notes = grouped(self.records("FROM notes"), "scope", "name")
        self._conditions: dict[str, Record] = {}

    def of_profile(self, name: str) -> "Reading":
        """The same, but its wording calls the objects what this profile does."""
        profile, named = self.profiles[self.original(name)], copy(self)
        nouns = None
        if profile["singular"] != profile["plural"] and self.say.language == "vi":
            # Vietnamese nouns have one form, so these are another language's. They need not be people.
            nouns = self.say("object"), self.say("object")
        elif profile["plural"]:
            nouns = profile["singular"], profile["plural"]
        elif profile["persons"] is not None:
            nouns = self.say("record"), self.say("records")
        named.say = Wording(self.say.language, self.say.rounded_to, nouns)
        return named

    def original(self, name: str) -> str:
        """The profile of the spec. The copy that `apply` makes of one is stored as "Student in newcomers"."""
        shorter = name.removesuffix(f" in {self.profiles[name]['source']}")
        return shorter if shorter in self.profiles else name

    def of_table(self, name: str) -> "Reading":
        return self.of_profile(self.tables[name]["profile"])

    def amounts(self, profile: str, feature: str) -> Wording:
        """The wording for this feature's numbers."""
        return self.say.in_percent() if self._is_percentage(profile, feature) else self.say

    def top_answer(self, feature: Record) -> str | None:
        """That of a row of `features`, as it was written."""
        top: str | None = feature["top_answer"]
        is_percentage = self._is_percentage(feature["profile"], feature["feature"])
        return self.say.in_percent().exact(float(top)) if top and is_percentage else top

    def _is_percentage(self, profile: str, feature: str) -> bool:
        notes = self._notes["profile", profile]
        return any((note["kind"], note["feature"]) == ("percentages", feature) for note in notes)

    def records(self, query: str, *parameters: object) -> list[Record]:
        return self._results.records(query, *parameters)

    def arrays(self, query: str) -> "list[Array]":
        return self._results.arrays(query)

    def conditions(self, texts: Iterable[str]) -> list[Record]:
        """Their rows of `conditions`. A report asks for a few at a time, and most files have few in all."""
        wanted, known = set(texts), self._conditions
        if wanted and not known:
            known |= {row["condition"]: row for row in self.records(f"FROM conditions LIMIT {_FIRST_CONDITIONS}")}
        if missing := list(wanted - known.keys()):
            found = self.records("FROM conditions WHERE condition IN (SELECT unnest(?))", missing)
            known |= {row["condition"]: row for row in found}
        return [known[text] for text in wanted if text in known]

    @cached_property
    def _table_features(self) -> defaultdict[str, list[Record]]:
        return grouped(self.records("FROM table_features"), "table_name")

    def decision(self, table: str) -> Record:
        return next(feature for feature in self._table_features[table] if feature["role"] == "decision")

    def features(self, table: str) -> dict[str, Record]:
        return {feature["feature"]: feature for feature in self._table_features[table]}

    def is_weighted(self, table: str) -> bool:
        """If so, its counts are sums of weights, and a reader must be given `people` instead."""
        return self.profiles[self.tables[table]["profile"]]["effective"] is not None

    def giveaways(self, table: str) -> list[Record]:
        return [note for note in self._notes["table", table] if note["kind"] == "giveaway"]

    def notes(self, scope: str, name: str) -> list[str]:
        notes = [note for note in self._notes[scope, name] if note["kind"] != "giveaway"]
        said = list(map(self.note, notes[: self.budget.notes]))
        return said + self.more(len(notes) - len(said), "notes")

    def note(self, note: Record) -> str:
        return self.say(note["kind"], n=note["amount"], detail=note["detail"], feature=note["feature"])

    def more(self, left_out: int, table: str) -> list[str]:
        """Where to find what there is no room for, if there is any."""
        return [self.say("more", n=left_out, table=self.pointer(table))] if left_out > 0 else []

    def pointer(self, table: str) -> str | None:
        """A table of the results, to name to a reader who has them. The page travels without them."""
        return table if self.budget.is_brief else None
