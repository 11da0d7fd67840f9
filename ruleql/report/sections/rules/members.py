"""Who is behind a rule or a group, as lists of keys."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ruleql.report.blocks import Names
from ruleql.report.reading import Reading, Record
from ruleql.report.wording import Wording
from ruleql.sql.dialects import DUCKDB

if TYPE_CHECKING:
    from ruleql.methods.sets import Array

# Every row is tested against every rule on the page, which would take seconds on a larger table.
_MOST_PEOPLE = 50_000
_FEWEST_KEYS = 5
KEY_ORDER = "try_cast(object AS DOUBLE), object"


class Roster:
    """The rows of one part's segment, held out or not, in the order of their keys."""

    def __init__(self, reading: Reading, part: Record) -> None:
        self._reading = reading
        query = "SELECT predicate FROM rule_sets WHERE rule_set = ? AND segment IS NULL"
        learning = reading.records(query, part["rule_set"])[0]["predicate"] or ""
        self._prefix = f"{part['predicate']} AND " if part["predicate"] else ""
        # A part's predicate tests its segment, and then its side of the holdout.
        segment = (part["predicate"] or "").removesuffix(learning) + "true" if learning else part["predicate"]
        self._rows = f"data.{DUCKDB.identifier(part['table_name'])} WHERE {segment or 'true'} ORDER BY {KEY_ORDER}"
        self.keys, self.weights, self.is_held_out = self._columns(
            ["object", "object_weight::DOUBLE", f"NOT coalesce({learning or 'true'}, false)"]
        )
        self.is_counted = bool(part["people"] and part["people"] > (~self.is_held_out).sum())
        """Whether a row may stand for several people."""
        self._is_weighted = reading.is_weighted(part["table_name"])

    @staticmethod
    def of(reading: Reading, part: Record) -> "Roster | None":
        table = reading.tables[part["table_name"]]
        has_rows = reading.run["rows_stored"] and not table["cluster_query"]
        return Roster(reading, part) if has_rows and table["objects"] <= _MOST_PEOPLE else None

    def _columns(self, expressions: Sequence[str]) -> "list[Array]":
        named = ", ".join(f"{expression} AS object_{at}" for at, expression in enumerate(expressions))
        return self._reading.arrays(f"SELECT {named} FROM {self._rows}") if expressions else []

    def satisfying(self, predicates: Sequence[str]) -> "list[Array]":
        """For each predicate, which rows satisfy it, on either side of a holdout."""
        distinct = list(dict.fromkeys(predicates))
        masks = self._columns([f"coalesce({text.removeprefix(self._prefix)}, false)" for text in distinct])
        by_text = dict(zip(distinct, masks, strict=True))
        return [by_text[text] for text in predicates]

    def people(self, rows: "Array") -> int:
        return int(rows.sum() if self._is_weighted else self.weights[rows].sum())

    def share(self, rows: "Array", among: "Array") -> float | None:
        whole = self.weights[among].sum()
        return float(self.weights[rows & among].sum() / whole) if whole else None


class KeyLists:
    """Lists that share some room. Those made first are whole, and once it runs out, the rest have a few keys each."""

    def __init__(self, say: Wording, letters: int) -> None:
        self._say = say
        self._letters = letters
        self.has_cut = False

    def names(self, keys: "Sequence[str] | Array", title: str = "members", total: int | None = None) -> Names:
        """`total` is how many there are, if `keys` are only the first."""
        say, total = self._say, total or len(keys)
        kept: list[str] = []
        for key in keys:
            if self._letters < len(key) and len(kept) >= _FEWEST_KEYS:
                break
            self._letters -= len(key.encode()) + 1
            kept.append(key)
        said = say(title, n=total)
        if len(kept) < total:
            self.has_cut = True
            said = say("members cut", title=said, n=len(kept))
        return Names(kept, said, say("members copy"), say("members copied"), say("members save"))
