"""Whether a source that a scorecard was applied to holds the objects that it was learnt on."""

import re
from collections.abc import Collection

from ruleql import printer
from ruleql.report.reading import Reading, Record
from ruleql.report.sections.scorecards.card import StoredCard

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
"""The results do not say which sheet was read."""


def _training_sources(reading: Reading, card: StoredCard, known: Collection[str]) -> list[str]:
    """A profile of several lists them with commas. One that is held out whole was not learnt on."""
    listed = reading.profiles[reading.tables[card.record["table_name"]]["profile"]]["source"]
    names = [listed] if listed in known else [name for name in listed.split(", ") if name in known]
    return [name for name in names if card.record["holdout_where"] != f"source = {printer.word(name)}"]


def _sources(reading: Reading) -> dict[str, Record]:
    return {record["source"]: record for record in reading.records("FROM sources")}


def is_training_data(reading: Reading, card: StoredCard, source: str) -> bool:
    """The same source, or the same file under another name."""
    sources = _sources(reading)
    return any(_is_same(sources[name], sources[source]) for name in _training_sources(reading, card, sources))


def _is_same(old: Record, new: Record) -> bool:
    if old["location"].lower().endswith(_WORKBOOKS):
        return old is new
    return all(old[column] == new[column] for column in ("location", "bytes", "rows"))


def may_overlap(reading: Reading, card: StoredCard, source: str) -> bool:
    """Whether the source is a query that reads the training source. Only the text of the spec can tell."""
    texts = [reading.run["spec"] or "", *(file["spec"] for file in reading.records("FROM used_specs"))]
    declaration = rf'\bsource\s+{re.escape(source)}\s*=\s*sql\s*("""|")(.*?)\1'
    names = "|".join(map(re.escape, _training_sources(reading, card, _sources(reading))))
    reads = rf"""\b(from|join)\s+\\?"?({names})(?!\w)"""
    queries = (found[2] for text in texts for found in re.finditer(declaration, text, re.S))
    return any(re.search(reads, query, re.I) for query in queries)
