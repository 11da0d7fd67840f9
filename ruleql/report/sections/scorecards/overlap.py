"""Whether a source that a scorecard was applied to holds the objects that it was learnt on."""

import re

from ruleql.report.reading import Reading
from ruleql.report.sections.scorecards.card import StoredCard

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
"""The results do not say which sheet was read."""


def _training_source(reading: Reading, card: StoredCard) -> str:
    return str(reading.profiles[reading.tables[card.record["table_name"]]["profile"]]["source"])


def is_training_data(reading: Reading, card: StoredCard, source: str) -> bool:
    """The same source, or the same file under another name."""
    training = _training_source(reading, card)
    if source == training:
        return True
    sources = {record["source"]: record for record in reading.records("FROM sources")}
    old, new = sources[training], sources[source]
    if old["location"].lower().endswith(_WORKBOOKS):
        return False
    return all(old[column] == new[column] for column in ("location", "bytes", "rows"))


def may_overlap(reading: Reading, card: StoredCard, source: str) -> bool:
    """Whether the source is a query that reads the training source. Only the text of the spec can tell."""
    texts = [reading.run["spec"] or "", *(file["spec"] for file in reading.records("FROM used_specs"))]
    declaration = rf'\bsource\s+{re.escape(source)}\s*=\s*sql\s*("""|")(.*?)\1'
    reads = rf"""\b(from|join)\s+\\?"?{re.escape(_training_source(reading, card))}(?!\w)"""
    queries = (found[2] for text in texts for found in re.finditer(declaration, text, re.S))
    return any(re.search(reads, query, re.I) for query in queries)
