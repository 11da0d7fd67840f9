"""The tables of a results file, as schema.txt declares them. docs/results.md describes them for users.

The largest tables are views over the `store` schema, which holds each text and each set of measures once.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ruleql.sql.dialects import DUCKDB

FORMAT_VERSION = 2

_PARTS = "JOIN (SELECT part, rule_set, segment, predicate AS part_predicate FROM main.rule_sets) USING (part)"
_PREMISES = """JOIN store.premises USING (premise_id) CROSS JOIN (
    SELECT list(condition ORDER BY condition_id) AS texts, list(predicate ORDER BY condition_id) AS tests
    FROM store.conditions)"""
_CONCLUSIONS = """JOIN (
    SELECT condition_id AS conclusion_id, condition AS conclusion, decision, predicate AS conclusion_predicate
    FROM store.conditions) USING (conclusion_id)"""
_CONTRIBUTIONS = """(
    SELECT *, contribution > cut AS optimal,
        coalesce(1 - distance / nullif(max(distance) OVER (PARTITION BY table_name, level), 0), 1) AS typicality
    FROM (
        SELECT table_name, level, object, cut, 1 - sqrt(avg((1 - t) * (1 - t))) AS contribution,
            sqrt(avg((intensity - t) * (intensity - t) / (1 - intensity))) AS distance
        FROM (
            SELECT *, substr(agreements, start, digits)::INTEGER / (2 * power(10, digits - 1)) AS t
            FROM store.agreements JOIN store.generic_pairs USING (table_name))
        GROUP BY table_name, level, object, cut))"""
_VIEW_SOURCES = {
    "rules": f"store.rules {_PARTS} JOIN store.measures USING (measures_id) {_CONCLUSIONS} {_PREMISES}"
    " ORDER BY part, rank",
    "findings": f"store.findings {_PARTS} {_CONCLUSIONS} {_PREMISES} ORDER BY premise_id",
    "scorecard_rules": "store.scorecard_rules JOIN (SELECT scorecard, predicate AS part_predicate FROM main.scorecards)"
    f" USING (scorecard) {_PREMISES} ORDER BY premise_id",
    "classes": f"store.classes {_PARTS} {_PREMISES} ORDER BY part, class_id",
    "class_members": f"store.memberships JOIN store.patterns USING (part, pattern) {_PARTS}",
    "tree_objects": _CONTRIBUTIONS,
    "conditions": "store.conditions GROUP BY ALL ORDER BY min(condition_id)",
}
_VIEW_COLUMNS = {
    "conditions": "list_select(texts, condition_ids)",
    "premise": "array_to_string(list_select(texts, condition_ids), ' and ')",
    "predicate": "coalesce(part_predicate || ' AND ', '')"
    " || array_to_string(list_select(tests, condition_ids), ' AND ')",
}

NOTES_ON_COLUMNS = frozenset(
    """title_rows skipped_lines repeated_headers footer_rows other_sheets spellings not_useful onehot_partial
    answers_not_in_source not_compared""".split()  # noqa: SIM905
)
"""The kinds of note whose amount counts no people."""
NOTES_WITHOUT_CELLS = frozenset(["not_compared", "not_useful", "onehot_partial", "looks_like_set", "not_in_source"])
"""The kinds of note whose detail quotes no cell."""


class Column(NamedTuple):
    name: str
    type: str
    kind: str
    """What it tells about people; privacy.py has the kinds."""
    comment: str


class Table(NamedTuple):
    comment: str
    columns: list[Column]


def _declared_tables() -> dict[str, Table]:
    tables: dict[str, Table] = {}
    shared: dict[str, Column] = {}
    for line in Path(__file__).with_name("schema.txt").read_text("utf-8").splitlines():
        if line.startswith(" "):
            name, *definition = line.split(None, 3)
            next(reversed(tables.values())).columns.append(Column(name, *definition) if definition else shared[name])
        elif line and not line.startswith("#"):
            shared = shared or {column.name: column for table in tables.values() for column in table.columns}
            name, comment = line.split(": ", 1)
            tables[name] = Table(comment, [])
    del tables["shared"]
    return tables


TABLES = _declared_tables()
VIEWS = {name: TABLES.pop(name) for name in _VIEW_SOURCES}
PUBLIC = [name for name in (*TABLES, *VIEWS) if "." not in name]


def comments(kind: str, name: str, comment: str, columns: Iterable[tuple[str, str]]) -> list[str]:
    """The statements that comment on a TABLE or VIEW, and on its columns."""
    on_columns = (
        f"COMMENT ON COLUMN {name}.{DUCKDB.identifier(column)} IS {DUCKDB.literal(text)}" for column, text in columns
    )
    return [f"COMMENT ON {kind} {name} IS {DUCKDB.literal(comment)}", *on_columns]


def definition(weighted: bool) -> str:
    """The SQL that makes an empty results file. Counts are whole numbers unless they are `weighted`."""
    statements = [f"CREATE SCHEMA {schema}" for schema in ("store", "data", "onehot", "tolerance")]
    for name, table in (TABLES | VIEWS).items():
        if name in VIEWS:
            cells = {c.name: _VIEW_COLUMNS.get(c.name, f'"{c.name}"') for c in table.columns}
            columns = ", ".join(f'{cell} AS "{column}"' for column, cell in cells.items())
            statements.append(f"CREATE VIEW {name} AS SELECT {columns} FROM {_VIEW_SOURCES[name]}")
        else:
            columns = ", ".join(f'"{column.name}" {column.type}' for column in table.columns)
            columns = columns.replace(" COUNT", " DOUBLE" if weighted else " BIGINT")
            statements.append(f"CREATE TABLE {name} ({columns})")
        described = ((column.name, column.comment) for column in table.columns)
        statements += comments("VIEW" if name in VIEWS else "TABLE", name, table.comment, described)
    return ";\n".join(statements)
