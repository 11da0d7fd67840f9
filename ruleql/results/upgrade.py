"""An older results file, shown in today's format. The file itself is never changed.

Temporary views stand in front of the tables that have since gained columns, and in for those that are new.
Whatever the schema has and the file lacks is null or empty, unless `_COLUMNS` or `_TABLES` works it out.
"""

from typing import NamedTuple

import duckdb

from ruleql.results import schema
from ruleql.sql.dialects import DUCKDB

# Format 1 has conditions only as text. These patterns are how it wrote them, whatever the printer does today.
_BARE = r"-?[0-9]+\.[0-9]+|-[0-9]+|(?:[\pL\pN_]|[^\x00-\xff\pZ“”])+"
_WORD = r'(?:"(?:[^"\\]|\\.)*"|[^ ",{}]+)'
_OPERATOR = "is missing|is answered|is empty|has any|has all|has|lacks|in|!=|<=|>=|=|<|>"
_OPERANDS = rf"\{{{_WORD}(?:, {_WORD})*\}}|{_WORD}"
_CONDITION = rf"({_WORD}) (is \w+|(?:{_OPERATOR}) (?:{_OPERANDS}))"
_PARTS = rf"(?s)^({_WORD}) ({_OPERATOR})(?: (.*))?$"


def _written(text: str) -> str:
    """SQL for a name or value as a spec writes it."""
    escaped = rf"""replace(replace(replace({text}, '\', '\\'), '"', '\"'), chr(9), '\t')"""
    return f"""if(regexp_full_match({text}, '{_BARE}'), {text}, '"' || {escaped} || '"')"""


def _read(word: str) -> str:
    """SQL for the name or value that a spec's word stands for."""
    pieces = rf"""[replace(replace(piece, '\"', '"'), '\t', chr(9)) FOR piece IN string_split({word}[2:-2], '\\')]"""
    return rf"""if(starts_with({word}, '"'), array_to_string({pieces}, '\'), {word})"""


def _enclosed(text: str, mark: str) -> str:
    """SQL for a text as SQL quotes it."""
    one, two = DUCKDB.literal(mark), DUCKDB.literal(mark * 2)
    return f"{one} || replace({text}, {one}, {two}) || {one}"


def _unweighted(count: str, name: str) -> str:
    """Without survey weights a count is of people. `name` is the column that leads to the profile."""
    return f"if(list_contains(getvariable('unweighted_{name}'), {name}), {count}, NULL)"


def _of_decision(text: str) -> str:
    return f"""
        SELECT map(list(rule_set), list({text}))
        FROM (SELECT DISTINCT rule_set, table_name FROM rule_sets) JOIN table_features USING (table_name)
        WHERE role = 'decision'"""


# What the fills look up. Joins would not keep a table's rows in order.
_VARIABLES = {
    "unweighted_profile": "SELECT list(profile) FROM profiles WHERE effective IS NULL",
    "unweighted_table_name": """
        SELECT list(table_name) FROM decision_tables JOIN profiles USING (profile) WHERE effective IS NULL""",
    "unweighted_rule_set": """
        SELECT list(DISTINCT rule_set) FROM rule_sets
        WHERE list_contains(getvariable('unweighted_table_name'), table_name)""",
    "strict_rule_sets": "SELECT list(DISTINCT rule_set) FROM rule_sets WHERE method IN ('search', 'written')",
    "tables_with_rows": "SELECT list(table_name) FROM store.contents WHERE schema_name = 'data'",
    # Each test lacks only its value and a closing bracket.
    "value_tests": f"""
        SELECT map(list([table_name, feature]), list(format(
            if(data_type = 'VARCHAR', '{{}} = (', 'list_contains({{}}, '), {_enclosed("column_name", '"')}
        )))
        FROM table_features JOIN duckdb_columns() USING (table_name, column_name) WHERE schema_name = 'data'""",
    "decision_features": _of_decision(_written("feature")),
    "decision_columns": _of_decision(_enclosed("column_name", '"')),
}

# Splitting is ten times quicker than the pattern, and right unless a name or value holds the word "and".
_CONDITIONS = f"""CASE WHEN contains(premise, '"') OR contains(premise, ' and and ') OR premise = ''
    THEN regexp_extract_all(premise, '({_CONDITION})(?: and |$)', 1) ELSE string_split(premise, ' and ') END"""
_DECISION_TEST = "getvariable('decision_columns')[rule_set] || ' = ' || " + _enclosed("decision", "'")
_SEGMENT_TEST = "getvariable('value_tests')[[table_name, by_feature]] || " + _enclosed("segment", "'") + " || ')'"
_LEARNING_TEST = "printf($$NOT md5(object) < '%08x'$$, floor(holdout * 16 ** 8)::BIGINT)"
_PART_TEST = f"nullif(concat_ws(' AND ', {_SEGMENT_TEST}, {_LEARNING_TEST}), '')"
_COLUMNS = {
    "rules.conclusion": f"getvariable('decision_features')[rule_set] || ' = ' || {_written('decision')}",
    "rules.conclusion_predicate": f"if(predicate IS NULL, NULL, {_DECISION_TEST})",
    "rules.conditions": _CONDITIONS,
    "rules.people": _unweighted("n_a", "rule_set"),
    "rules.unknown": "if(list_contains(getvariable('strict_rule_sets'), rule_set), 0, NULL)",
    "rules.holdout_people": _unweighted("holdout_n_a", "rule_set"),
    "classes.conditions": _CONDITIONS,
    "classes.people": _unweighted("size", "rule_set"),
    "rule_sets.people": _unweighted("n", "table_name"),
    "rule_sets.predicate": f"if(list_contains(getvariable('tables_with_rows'), table_name), {_PART_TEST}, NULL)",
    "implications.people": _unweighted("n_a", "table_name"),
    "features.people": _unweighted("answered", "profile"),
    "feature_values.people": _unweighted("count", "profile"),
    "applications.people": _unweighted("objects", "rule_set"),
    "applications.covered_people": _unweighted("covered", "rule_set"),
    "applications.judged_people": _unweighted("judged", "rule_set"),
    "approximations.lower_people": _unweighted("lower", "table_name"),
    "approximations.upper_people": _unweighted("upper", "table_name"),
}
_TABLES = {
    "conditions": f"""
        WITH premises AS (SELECT premise FROM results.store.premises),
        texts AS (
            SELECT unnest({_CONDITIONS}) AS condition FROM premises
            UNION SELECT conclusion FROM rules
            UNION SELECT predicts FROM features
            UNION SELECT unnest([a, b]) FROM implications
            UNION SELECT unnest(members) FROM trees
        ),
        parts AS (
            SELECT condition, unnest(regexp_extract(condition, '{_PARTS}', ['name', 'operator', 'operands']))
            FROM texts WHERE condition IS NOT NULL
        )
        SELECT condition, {_read("name")} AS feature, operator,
            [{_read("word")} FOR word IN regexp_extract_all(operands, '{_WORD}')] AS "values"
        FROM parts ORDER BY condition"""
}


class _Column(NamedTuple):
    type: str
    comment: str | None


_Layout = dict[str, dict[str, _Column]]
"""Each table's columns, in order."""


def upgrade(connection: duckdb.DuckDBPyConnection) -> None:
    """For a connection that uses an older file under the name `results`."""
    [(weighted,)] = connection.execute("SELECT weighted FROM run").fetchall()
    # An empty database of today's format says what is due, with its types and comments.
    connection.execute(f"ATTACH ':memory:' AS today; USE today; {schema.definition(weighted)}; USE results")
    due, comments = _layout(connection, "today"), _table_comments(connection, "today")
    connection.execute("DETACH today")
    # A table of the user's may have a name that has since become ruleql's.
    ours = connection.execute("SELECT table_name FROM store.contents WHERE schema_name = 'main'").fetchall()
    stored = {name: columns for name, columns in _layout(connection, "results").items() if (name,) in ours}
    for name, query in _VARIABLES.items():
        connection.execute(f"SET VARIABLE {name} = ({query})")
    outdated = [name for name in due if due[name].keys() - stored.get(name, {}).keys()]
    # New tables come last, so that they may be worked out from the new columns.
    for name in sorted(outdated, key=lambda name: name not in stored):
        _stand_in(connection, name, comments[name], due[name], stored.get(name, {}))
    _list_once(connection, outdated)


def _layout(connection: duckdb.DuckDBPyConnection, catalog: str) -> _Layout:
    query = """
        SELECT table_name, column_name, data_type, comment FROM duckdb_columns()
        WHERE database_name = ? AND schema_name = 'main' AND NOT internal ORDER BY table_name, column_index"""
    layout: _Layout = {}
    for table, column, kind, comment in connection.execute(query, [catalog]).fetchall():
        layout.setdefault(table, {})[column] = _Column(kind, comment)
    return layout


def _table_comments(connection: duckdb.DuckDBPyConnection, catalog: str) -> dict[str, str]:
    query = """
        SELECT table_name, table_comment FROM information_schema.tables
        WHERE table_catalog = ? AND table_schema = 'main'"""
    return dict(connection.execute(query, [catalog]).fetchall())


def _stand_in(
    connection: duckdb.DuckDBPyConnection, name: str, comment: str, due: dict[str, _Column], stored: dict[str, _Column]
) -> None:
    def cell(column: str) -> str:
        quoted = DUCKDB.identifier(column)
        if column in stored or column in worked_out:
            return quoted
        return f"CAST({_COLUMNS.get(f'{name}.{column}', 'NULL')} AS {due[column].type}) AS {quoted}"

    worked_out: list[str] = []
    if stored:
        source = f"results.main.{name}"
    elif name in _TABLES:
        source = f"({_TABLES[name]})"
        worked_out = connection.sql(_TABLES[name]).columns
    else:
        source = "range(0)"
    columns = due | stored
    described = [(column, details.comment) for column, details in columns.items() if details.comment]
    view = f"CREATE TEMP VIEW {name} AS SELECT {', '.join(map(cell, columns))} FROM {source}"
    connection.execute("; ".join([view, *schema.comments("VIEW", f"temp.main.{name}", comment, described)]))


def _list_once(connection: duckdb.DuckDBPyConnection, names: list[str]) -> None:
    """`show tables` and its like read these functions, which now leave out each table that has a stand-in."""
    for function, name in (("tables", "table_name"), ("views", "view_name"), ("columns", "table_name")):
        is_replaced = f"database_name = 'results' AND schema_name = 'main' AND {name} IN ({DUCKDB.literals(names)})"
        others = f"FROM system.main.duckdb_{function}() WHERE NOT ({is_replaced})"
        connection.execute(f"CREATE TEMP MACRO duckdb_{function}() AS TABLE {others}")
