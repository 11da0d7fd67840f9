"""A decision table in the results: its cleaned rows, its binary form and its tolerance relation."""

from collections.abc import Sequence

import numpy as np

from ruleql import limits
from ruleql.cells.answers import Answers
from ruleql.conditions import State
from ruleql.dataset.population import Population
from ruleql.dataset.tables import DecisionTable
from ruleql.diagnostics import listing, wordless_listing
from ruleql.results.writer import Store
from ruleql.sources.opened import Remark
from ruleql.sql import predicates
from ruleql.sql.dialects import DUCKDB, number
from ruleql.statements.context import Context
from ruleql.states import EMPTY, FIRST, UNKNOWN
from ruleql.text import LIST_SEPARATOR, ROW_SEPARATOR, unique_names

_WORD_BITS = 63
_OBJECT = "object", "The key of the object, else the number of its row from 1"
_OWN_COLUMNS = {
    "object": _OBJECT[1],
    "object_weight": "How many objects the row counts as",
    "object_person": "The person whom the row belongs to, under `cluster by`",
}


def run(context: Context) -> None:
    for name in context.spec.tables:
        context.progress(f"Building {name}")
        _store_table(context.store, context.inputs.table(name))


def _store_table(store: Store, table: DecisionTable) -> None:
    population = table.population
    store.add(
        "decision_tables",
        table_name=table.name,
        profile=population.profile.name,
        objects=table.total.people,
        cluster_query=_cluster_query(table) if population.is_on_cluster else None,
    )
    store.add(
        "table_features",
        table_name=table.name,
        feature=list(table.roles),
        role=list(table.roles.values()),
        column_name=[column.name for column in table.columns.values()],
        question=[population.answers[name].feature.question for name in table.roles],
        kind=[population.answers[name].feature.kind for name in table.roles],
    )
    if undecided := population.total.people - table.total.people:
        store.remark("table", table.name, [Remark("no_decision", float(undecided), feature=table.outcome.name)])
    if population.is_on_cluster:
        store.remark("table", table.name, [Remark("on_cluster")])
    elif store.privacy.keeps_rows:
        data = f"data.{DUCKDB.identifier(table.name)}"
        _store_rows(store, table, data)
        _store_binary_form(store, table, data)
        tolerance = predicates.tolerance(data, [table.columns[answers.name] for answers in table.conditions])
        other = "other", "An object whose cells share a value with its cells on every condition"
        store.new_view(f"tolerance.{DUCKDB.identifier(table.name)}", tolerance, "The tolerant pairs", [_OBJECT, other])


def _own_columns(table: DecisionTable) -> dict[str, str]:
    """The SQL of the columns that come before the features."""
    columns = {"object": "object", "object_weight": _weight(table)}
    return columns if table.population.profile.cluster_by is None else columns | {"object_person": "person"}


def _selected(columns: dict[str, str]) -> str:
    return ", ".join(f"{sql} AS {name}" for name, sql in columns.items())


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
    # One join for all the answers is far quicker than one for each.
    sets, values = answers.sets, np.array(answers.values, object)
    pieces = (values + LIST_SEPARATOR)[sets.items]
    lasts = (sets.starts + sets.sizes - 1)[FIRST:]
    pieces[lasts] = (values + ROW_SEPARATOR)[sets.items[lasts]]
    return [*texts, *"".join(pieces.tolist()).split(ROW_SEPARATOR)[:-1]]


def _packed(population: Population, features: Sequence[Answers]) -> tuple[list[str], dict[str, str]]:
    """The SQL of a few wide integers that hold these features' answer numbers, and of each number taken out again.

    Storing costs by the cell, however small the cells are."""
    words: list[list[str]] = []
    unpacked, used = {}, _WORD_BITS
    for answers in features:
        width = len(answers).bit_length()
        if used + width > _WORD_BITS:
            words.append([])
            used = 0
        words[-1].append(f"{population.column(answers)}::BIGINT * {1 << used}")
        unpacked[answers.name] = f"((packed{len(words)} >> {used}) & {(1 << width) - 1})"
        used += width
    return [f"{' + '.join(terms)} AS packed{at}" for at, terms in enumerate(words, 1)], unpacked


def _store_rows(store: Store, table: DecisionTable, view: str) -> None:
    """Answer numbers are written many times faster than their texts, so a view looks the texts up."""
    population, own = table.population, _own_columns(table)
    features = [population.answers[name] for name in table.roles]
    numbers = [population.number_column(answers) for answers in features if answers.feature.is_number]
    packed, codes = _packed(population, features)
    stored = own if population.profile.has_names else own | {"object": "n"}
    selected = ", ".join([_selected(stored), *packed, *numbers])
    rows = store.new_table("rows", f"SELECT {selected} FROM {table.relation.sql}")
    columns = [_selected({name: name for name in own} | {"object": "object::VARCHAR"})]
    texts: list[str | None] = []
    for name, column in table.columns.items():
        if column.is_number:
            columns += _number_columns(table, name, codes[name])
            continue
        cell = f"texts[{codes[name]} + {len(texts) + 1}]"
        if column.is_set:
            cell = f"CASE {cell} WHEN '' THEN [] ELSE string_split({cell}, chr({ord(LIST_SEPARATOR)})) END"
        columns.append(f"{cell} AS {DUCKDB.identifier(column.name)}")
        texts += _answer_texts(population.answers[name])
    listed = {"place": np.arange(len(texts)), "text": np.array(texts, object)}
    answers = store.new_table(
        "answers", "SELECT list(text::VARCHAR ORDER BY place) AS texts FROM listed", listed=listed
    )
    described = [(column.name, population.answers[name].feature.question) for name, column in table.columns.items()]
    flags = filter(None, (column.unknown_flag for column in table.columns.values()))
    described += [(flag, "Whether the number before is unknown, and not just missing") for flag in flags]
    store.new_view(
        view,
        f"SELECT {', '.join(columns)} FROM {rows} CROSS JOIN {answers}",
        "The cleaned rows. Null is missing, '*' is unknown, and a set is a list",
        [*((name, _OWN_COLUMNS[name]) for name in own), *described],
    )


def _number_columns(table: DecisionTable, name: str, code: str) -> list[str]:
    """`code` is the SQL of the answer's number, which tells its state."""
    population, column = table.population, table.columns[name]
    answers, identifier = population.answers[name], column.dialect.identifier
    columns = [f"CAST({population.number_column(answers)} AS DOUBLE) AS {identifier(column.name)}"]
    if column.unknown_flag:
        columns.append(f"{code} = {UNKNOWN} AS {identifier(column.unknown_flag)}")
    return columns


def _store_binary_form(store: Store, table: DecisionTable, data: str) -> None:
    features = [table.population.answers[name] for name, role in table.roles.items() if role != "other"]
    features = [answers for answers in features if not answers.feature.is_number]
    room, fitting = limits.VARIABLES, set()
    for answers in sorted(features, key=lambda answers: len(answers.values)):
        if (room := room - len(answers.values)) >= 0:
            fitting.add(answers.name)
    shown = [answers for answers in features if answers.name in fitting]
    comment = "The binary form: a column feature=value is 1 where the answer holds the value, and null if unknown"
    if left_out := [answers.name for answers in features if answers.name not in fitting]:
        comment += f". Past {limits.VARIABLES:,} columns, it leaves out {listing(left_out)}"
        store.remark("table", table.name, [Remark("onehot_partial", len(left_out), wordless_listing(left_out))])
    labels = [f"{answers.name}={value}" for answers in shown for value in answers.values]
    names = unique_names(labels, ["object"])
    query = predicates.binary_form(data, [(table.columns[answers.name], answers.values) for answers in shown], names)
    # Comments take time by the square of their number, and a column's name is its label unless two labels clash.
    described = [(name, f"Whether {label}") for name, label in zip(names, labels, strict=True) if name != label]
    store.new_view(f"onehot.{DUCKDB.identifier(table.name)}", query, comment, [_OBJECT, *described])


def _cluster_query(table: DecisionTable) -> str:
    dialect, columns = table.relation.database.dialect, []
    for name, column in table.columns.items():
        code = table.population.column(table.population.answers[name])
        if column.is_number:
            columns += _number_columns(table, name, code)
            continue
        texts = _answer_texts(table.population.answers[name])

        def cell(text: str | None, is_set: bool = column.is_set) -> str:
            if text is None:
                return "NULL"
            return (
                dialect.array(map(dialect.literal, filter(None, text.split(LIST_SEPARATOR))))
                if is_set
                else dialect.literal(text)
            )

        lookup = f"{dialect.array(map(cell, texts))}[{code}]"
        columns.append(f"{lookup} AS {dialect.identifier(column.name)}")
    objects = f"({table.population.coding()}) AS objects"
    decided = f" WHERE {table.population.test(State(table.decision.name, 'answered'))}" if table.decision else ""
    return f"SELECT {_selected(_own_columns(table))}, {', '.join(columns)} FROM {objects}{decided}"
