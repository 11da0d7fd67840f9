"""The tables of a results file. docs/results.md describes them for users.

Each is written as its name and comment, then one line a column: name, type, comment. COUNT is
BIGINT, or DOUBLE in a run with survey weights. The largest tables are views over the `store` schema,
which holds each long text and each set of measures once.
"""

from collections.abc import Iterable
from typing import NamedTuple

from ruleql.sql.dialects import DUCKDB

FORMAT_VERSION = 1

_SEGMENT = "segment VARCHAR The value of the `by` feature; null for the overall result"
_PART = "part INTEGER The row of rule_sets that this belongs to"
_RULE_SET = "rule_set VARCHAR The name of the rules statement"
_TABLE = "table_name VARCHAR The decision table"
_OBJECT = "object VARCHAR The key of the object, else the number of its row from 1"
_MEASURES = """n COUNT Objects in all
    n_a COUNT Objects that satisfy the premise
    n_b COUNT Objects that have the decision
    n_ab COUNT Objects with both
    counterexamples COUNT Objects that satisfy the premise and have another decision
    support DOUBLE n_ab / n
    confidence DOUBLE n_ab / n_a
    lift DOUBLE Confidence over the share of the decision among all objects
    implication_index DOUBLE Standardised excess of counter-examples over chance; lower is better
    intensity DOUBLE Chance that independence would give more counter-examples than these
    entropic DOUBLE Entropic intensity (Gras)
    implifiance DOUBLE Implifiance (Gras)
    p_value DOUBLE One-sided p of Fisher's exact test
    p_adjusted DOUBLE p_value times the number of rules that could have come up, at most 1
    reliable BOOLEAN Whether p_adjusted is below 0.05
    confidence_low DOUBLE Lower end of the 95% Wilson interval of the confidence
    confidence_high DOUBLE Upper end of that interval"""
_RANK = "rank BIGINT 1 is the best rule"
_DECISION = "decision VARCHAR The decision that the rule concludes"
_OUTCOME = """holdout_n_a COUNT Held-out objects that satisfy the premise
    holdout_confidence DOUBLE Confidence among the held-out objects
    selected VARCHAR best, worst or null"""
_CLASS_ID = "class_id INTEGER The number of the class in its rule set and segment"
_CLASS = """size COUNT Its objects
    decisions VARCHAR[] The decisions among them"""
_PREMISE = "premise VARCHAR The conditions, as a spec would write them"
_PREDICATE = "predicate VARCHAR SQL that picks the premise's objects out of data.<table>"

_TABLES = f"""
run The run that made this file
    format_version INTEGER The layout of this file
    ruleql_version VARCHAR The release that wrote it
    spec VARCHAR The text of the spec, without passwords
    started_at TIMESTAMP When the run began, in UTC
    seconds DOUBLE How long it took
    spec_name VARCHAR The file name of the spec
    rows_stored BOOLEAN False under --no-rows
    weighted BOOLEAN Whether any profile has survey weights
used_specs The files that the spec took in with `use`
    name VARCHAR The file name
    spec VARCHAR Its text, without passwords
sources The sources that were read
    source VARCHAR The name in the spec
    location VARCHAR The file or table
    bytes BIGINT The size of the file
    rows BIGINT Its rows of data
profiles The profiles that were loaded
    profile VARCHAR The name in the spec
    source VARCHAR The source that it reads
    objects BIGINT Its objects, after `where`, `group by` and `count by`
    effective DOUBLE Kish's effective sample size, under survey weights
    by_feature VARCHAR The feature that `evaluate` splits by
notes The receipt: what was left out, merged or noticed
    scope VARCHAR source, profile, table, rules or implications
    name VARCHAR The name of that statement
    feature VARCHAR The feature concerned
    kind VARCHAR What happened
    amount DOUBLE To how many rows, objects or values; or a share
    detail VARCHAR The texts concerned
features Each feature's verdict
    profile VARCHAR The profile
    {_SEGMENT}
    feature VARCHAR The feature
    answered COUNT Objects with an answer, an empty set included
    missing COUNT Objects with no answer
    unknown COUNT Objects whose answer could be anything
    not_asked COUNT Objects for which the `when` is false
    domain_size INTEGER Values declared, or else seen
    top_answer VARCHAR The commonest whole answer; a set is joined by semicolons
    top_share DOUBLE Its share of those who answered
    theta DOUBLE The share above which the top answer is an extra value
    delta DOUBLE Gap between the two least chosen optional values, over their whole range
    verdict VARCHAR mandatory, no data, useful, informative or useless
    conclusive BOOLEAN False when theta lies within the 95% interval of top_share
    question VARCHAR The wording in the source
    is_set BOOLEAN Whether an answer may hold several values
    predicts VARCHAR For an informative feature, the decision that its other answers predict
feature_values Each value's verdict, in domain order
    profile VARCHAR The profile
    {_SEGMENT}
    feature VARCHAR The feature
    value VARCHAR The value
    count COUNT Objects whose answer holds it
    share DOUBLE Their share of those who answered
    verdict VARCHAR extra, mandatory, unused, rare or ordinary
    merge_into VARCHAR For a rare value, the value to merge it into
decision_tables The decision tables
    {_TABLE}
    profile VARCHAR The profile that it reads
    objects BIGINT Its objects: those with a known decision
    cluster_query VARCHAR Where the objects stay on a cluster, its SQL for data.<table>
table_features The features of each decision table, in order
    {_TABLE}
    feature VARCHAR The feature
    role VARCHAR condition, decision, or other where only some rules need it
    column_name VARCHAR Its column in data.<table>
    question VARCHAR The wording in the source
rule_sets Each rules statement, overall and for each segment
    {_PART}
    {_RULE_SET}
    {_SEGMENT}
    {_TABLE}
    method VARCHAR classes, cover, shortest, search or written
    rank_by VARCHAR The ranking measure
    law VARCHAR The law behind the intensity
    by_feature VARCHAR The feature that the segments come from
    holdout DOUBLE The share of objects held out
    n COUNT The objects that the rules were found on
    classes BIGINT Classes found
    rules BIGINT Rules found
predictions Each new object's decision
    {_RULE_SET}
    source VARCHAR The source that the rules were applied to
    {_OBJECT}
    decision VARCHAR The decision of its most confident matching rule; null if none matches
    rank BIGINT The rank of that rule
    confidence DOUBLE The confidence of that rule
applications How each `apply` went
    {_RULE_SET}
    source VARCHAR The source that the rules were applied to
    objects COUNT Its objects
    covered COUNT Those that a rule matched
    judged COUNT Those matched whose real decision is known
    correct COUNT Those of the judged that the rule got right
    known COUNT Objects whose real decision is known, matched or not
    majority VARCHAR The commonest decision in the table that the rules came from
    majority_correct COUNT Those of the known that have this decision
reductions How each `reduce` went
    {_TABLE}
    dependency DOUBLE The share of objects whose decision the conditions fix
    complete BOOLEAN False when the reducts were too many, and only one short one is listed
reducts Minimal sets of conditions that decide as well as all of them
    {_TABLE}
    features VARCHAR[] The conditions, in table order
condition_roles What each condition adds
    {_TABLE}
    feature VARCHAR The condition
    core BOOLEAN Whether every reduct has it
    significance DOUBLE The dependency lost without it
approximations Each decision's rough set
    {_TABLE}
    decision VARCHAR The decision
    lower COUNT Objects that certainly have it
    upper COUNT Objects that possibly have it
object_regions Each object's possible decisions
    {_TABLE}
    {_OBJECT}
    decisions VARCHAR[] The decisions of the objects tolerant with it
    certain BOOLEAN Whether there is only one
implication_sets The settings of each `implications`
    {_TABLE}
    law VARCHAR The law behind the intensity
    threshold DOUBLE The least intensity of an edge
    variables INTEGER The variables compared
implications Every ordered pair of variables
    {_TABLE}
    a VARCHAR The implying variable, as a condition
    b VARCHAR The implied variable
    n COUNT Objects in all
    n_a COUNT Objects with a
    n_b COUNT Objects with b
    n_ab COUNT Objects with both
    implication_index DOUBLE Standardised excess of counter-examples over chance; lower is better
    intensity DOUBLE Chance that independence would give more counter-examples than these
    entropic DOUBLE Entropic intensity (Gras)
    implifiance DOUBLE Implifiance (Gras)
    similarity DOUBLE Similarity (Lerman)
    cohesion DOUBLE Cohesion (Gras)
    edge BOOLEAN Whether a → b is in the implicative graph
trees The merges of the similarity tree and the cohesion tree
    {_TABLE}
    kind VARCHAR similarity or cohesion
    level INTEGER 1 is the first merge
    members VARCHAR[] The variables of the merged group
    value DOUBLE Its similarity or cohesion
store.premises Each premise once
    premise_id BIGINT Its number
    {_PREMISE}
    {_PREDICATE}
store.measures Each distinct set of counts once
    measures_id BIGINT Its number
    {_MEASURES}
store.rules The rules
    {_PART}
    premise_id BIGINT The premise
    measures_id BIGINT The counts and measures
    {_RANK}
    {_DECISION}
    {_OUTCOME}
store.classes The classes
    {_PART}
    premise_id BIGINT The description
    {_CLASS_ID}
    {_CLASS}
store.memberships The patterns of answers in each class
    {_PART}
    {_CLASS_ID}
    pattern INTEGER The pattern
store.patterns Each object's pattern of answers
    {_PART}
    pattern INTEGER The pattern
    {_OBJECT}
store.contents What ruleql made in this file; everything else is the user's
    schema_name VARCHAR The schema
    table_name VARCHAR The table or view
"""

_VIEWS = f"""
rules Every rule, with its counts and measures
    {_RULE_SET}
    {_SEGMENT}
    {_RANK}
    {_PREMISE}
    {_DECISION}
    {_MEASURES}
    {_OUTCOME}
    {_PREDICATE}
classes Every class, with its description
    {_RULE_SET}
    {_SEGMENT}
    {_CLASS_ID}
    {_PREMISE}
    {_CLASS}
class_members The objects of each class
    {_RULE_SET}
    {_SEGMENT}
    {_CLASS_ID}
    {_OBJECT}
"""

_PARTS = "JOIN (SELECT part, rule_set, segment FROM main.rule_sets) USING (part)"
_VIEW_SOURCES = {
    "rules": f"store.rules {_PARTS} JOIN store.premises USING (premise_id)"
    " JOIN store.measures USING (measures_id) ORDER BY part, rank",
    "classes": f"store.classes {_PARTS} JOIN store.premises USING (premise_id) ORDER BY part, class_id",
    "class_members": f"store.memberships JOIN store.patterns USING (part, pattern) {_PARTS}",
}


class Column(NamedTuple):
    name: str
    type: str
    comment: str


class Table(NamedTuple):
    comment: str
    columns: list[Column]


def _parse(text: str) -> dict[str, Table]:
    tables: dict[str, Table] = {}
    for line in filter(None, text.splitlines()):
        if line[0] == " ":
            next(reversed(tables.values())).columns.append(Column(*line.split(None, 2)))
        else:
            name, comment = line.split(None, 1)
            tables[name] = Table(comment, [])
    return tables


TABLES = _parse(_TABLES)
VIEWS = _parse(_VIEWS)
PUBLIC = [name for name in (*TABLES, *VIEWS) if "." not in name]


def comments(kind: str, name: str, comment: str, columns: Iterable[tuple[str, str]]) -> list[str]:
    on_columns = (
        f"COMMENT ON COLUMN {name}.{DUCKDB.identifier(column)} IS {DUCKDB.literal(text)}" for column, text in columns
    )
    return [f"COMMENT ON {kind} {name} IS {DUCKDB.literal(comment)}", *on_columns]


def definition(weighted: bool) -> str:
    statements = [f"CREATE SCHEMA {schema}" for schema in ("store", "data", "onehot", "tolerance")]
    for name, table in (TABLES | VIEWS).items():
        if name in VIEWS:
            columns = ", ".join(f'"{column.name}"' for column in table.columns)
            statements.append(f"CREATE VIEW {name} AS SELECT {columns} FROM {_VIEW_SOURCES[name]}")
        else:
            columns = ", ".join(f'"{column.name}" {column.type}' for column in table.columns)
            statements.append(
                f"CREATE TABLE {name} ({columns.replace(' COUNT', ' DOUBLE' if weighted else ' BIGINT')})"
            )
        described = ((column.name, column.comment) for column in table.columns)
        statements += comments("VIEW" if name in VIEWS else "TABLE", name, table.comment, described)
    return ";\n".join(statements)
