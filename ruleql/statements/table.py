"""A decision table in the results: its cleaned rows, its binary form and its tolerance relation."""

from ruleql import limits
from ruleql.cells.answers import EMPTY, FIRST, UNKNOWN, Answers
from ruleql.dataset.tables import DecisionTable
from ruleql.diagnostics import listing
from ruleql.methods.measures import PEOPLE
from ruleql.results.writer import Store, as_list
from ruleql.sources.opened import Remark
from ruleql.sql import predicates
from ruleql.sql.dialects import DUCKDB, number
from ruleql.text import LIST_SEPARATOR, unique_names

_OBJECT = "object", "The key of the object, else the number of its row from 1"


def store_table(store: Store, table: DecisionTable) -> None:
    population = table.population
    store.add(
        "decision_tables",
        table_name=table.name,
        profile=population.profile.name,
        objects=table.total[PEOPLE],
        cluster_query=_cluster_query(table) if table.is_on_cluster and store.keeps_rows else None,
    )
    store.add(
        "table_features",
        table_name=table.name,
        feature=list(table.roles),
        role=list(table.roles.values()),
        column_name=[column.name for column in table.columns.values()],
        question=[population.answers[name].feature.question for name in table.roles],
    )
    if undecided := population.total[PEOPLE] - table.total[PEOPLE]:
        store.remark("table", table.name, [Remark("no_decision", undecided, feature=table.outcome.name)])
    if table.is_on_cluster:
        store.remark("table", table.name, [Remark("on_cluster")])
    elif store.keeps_rows:
        data = f"data.{DUCKDB.identifier(table.name)}"
        _store_rows(store, table, data)
        _store_binary_form(store, table, data)
        tolerance = predicates.tolerance(data, [table.columns[answers.name] for answers in table.conditions])
        other = "other", "An object whose cells share a value with its cells on every condition"
        store.new_view(f"tolerance.{DUCKDB.identifier(table.name)}", tolerance, "The tolerant pairs", [_OBJECT, other])


def _weight(table: DecisionTable) -> str:
    weighing = table.population.weighing
    if weighing.weighted:
        return f"{weighing.parts[1]} * {number(float(weighing.scale))}"
    return f"CAST({weighing.parts[0]} AS BIGINT)"


def _answer_texts(answers: Answers) -> list[str | None]:
    texts: list[str | None] = [None] * FIRST
    texts[UNKNOWN], texts[EMPTY] = predicates.UNKNOWN, ""
    if not answers.feature.is_set:
        return [*texts, *answers.values]
    return texts + [as_list(map(answers.values.__getitem__, values)) for values in answers.sets.lists()[FIRST:]]


def _store_rows(store: Store, table: DecisionTable, view: str) -> None:
    """Answer numbers are written six times faster than their texts, so a view looks the texts up."""
    population = table.population
    codes = ", ".join(map(population.column, table.roles))
    rows = store.new_table(
        "rows", f"SELECT object, {_weight(table)} AS object_weight, {codes} FROM {table.relation.sql}"
    )
    columns = []
    texts: list[str | None] = []
    for name, column in table.columns.items():
        text = f"texts[{population.column(name)}::INTEGER + {len(texts) + 1}]"
        cell = (
            f"CASE {text} WHEN '' THEN [] ELSE string_split({text}, chr({ord(LIST_SEPARATOR)})) END"
            if column.is_set
            else text
        )
        columns.append(f"{cell} AS {DUCKDB.identifier(column.name)}")
        texts += _answer_texts(population.answers[name])
    answers = store.new_table("answers", "SELECT ?::VARCHAR[] AS texts", texts)
    described = [(column.name, population.answers[name].feature.question) for name, column in table.columns.items()]
    store.new_view(
        view,
        f"SELECT object, object_weight, {', '.join(columns)} FROM {rows} CROSS JOIN {answers}",
        "The cleaned rows. Null is missing, '*' is unknown, and a set is a list",
        [_OBJECT, ("object_weight", "How many objects the row counts as"), *described],
    )


def _store_binary_form(store: Store, table: DecisionTable, data: str) -> None:
    features = [table.population.answers[name] for name, role in table.roles.items() if role != "other"]
    room, fitting = limits.VARIABLES, set()
    for answers in sorted(features, key=lambda answers: len(answers.values)):
        if (room := room - len(answers.values)) >= 0:
            fitting.add(answers.name)
    shown = [answers for answers in features if answers.name in fitting]
    comment = "The binary form: 1 where the answer holds the value, and null where it is unknown"
    if left_out := [answers.name for answers in features if answers.name not in fitting]:
        comment += f". Past {limits.VARIABLES:,} columns, it leaves out {listing(left_out)}"
        store.remark("table", table.name, [Remark("onehot_partial", len(left_out), listing(left_out))])
    labels = [f"{answers.name}={value}" for answers in shown for value in answers.values]
    names = unique_names(labels, ["object"])
    query = predicates.binary_form(data, [(table.columns[answers.name], answers.values) for answers in shown], names)
    described = [(name, f"Whether {label}") for name, label in zip(names, labels, strict=True)]
    store.new_view(f"onehot.{DUCKDB.identifier(table.name)}", query, comment, [_OBJECT, *described])


def _cluster_query(table: DecisionTable) -> str:
    dialect, columns = table.relation.database.dialect, []
    for name, column in table.columns.items():
        texts = _answer_texts(table.population.answers[name])

        def cell(text: str | None, is_set: bool = column.is_set) -> str:
            if text is None:
                return "NULL"
            return (
                dialect.array(map(dialect.literal, filter(None, text.split(LIST_SEPARATOR))))
                if is_set
                else dialect.literal(text)
            )

        lookup = f"{dialect.array(map(cell, texts))}[{table.population.column(name)}]"
        columns.append(f"{lookup} AS {dialect.identifier(column.name)}")
    objects = f"({table.population.coding()}) AS objects"
    return f"SELECT object, {_weight(table)} AS object_weight, {', '.join(columns)} FROM {objects} WHERE {table.test}"
