"""`ruleql sql`: one query, or a prompt for many."""

import gc
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ruleql.api import Results
from ruleql.api.failures import own_errors
from ruleql.cli.console import data_stream, say, show_error
from ruleql.diagnostics import RuleqlError
from ruleql.report.exports import write_csv, write_json
from ruleql.results.reader import query_errors
from ruleql.text import printable, shorten

_MOST_ROWS = 200
_GAP = 3
_WORDS = "select from where group by order having limit join using and or not like in is null desc count sum"


def answer(results: Results, query: str, form: str) -> None:
    relation = results.sql(query)
    with query_errors():
        if form == "csv":
            write_csv(relation, data_stream())
        elif form == "json":
            write_json(relation, data_stream())
            print()
        else:
            _print_table(relation.columns, list(islice(relation.iter_rows(), _MOST_ROWS + 1)))


def _print_table(columns: list[str], rows: list[tuple[object, ...]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    def cell(value: object) -> Text:
        if isinstance(value, list):
            value = "{" + ", ".join(map(str, value)) + "}"
        text = f"{value:.6g}" if isinstance(value, float) else "" if value is None else str(value)
        return Text(printable(shorten(text, 2_000)))

    console = Console()
    texts = [[cell(value).plain for value in column] for column in zip(columns, *rows[:_MOST_ROWS], strict=True)]
    widths = _column_widths(texts, console.width - _GAP * (len(columns) - 1))
    if widths is None:
        # Too wide for a table: each row becomes a record.
        for row in rows[:_MOST_ROWS]:
            record = Table.grid(Column(overflow="fold"), Column(overflow="fold"), padding=(0, 2))
            for name, value in zip(columns, row, strict=True):
                record.add_row(Text(printable(name), "bold"), cell(value))
            console.print(record, "")
    else:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for at, name in enumerate(columns):
            is_number = any(isinstance(row[at], int | float) for row in rows)
            table.add_column(cell(name), justify="right" if is_number else "left", width=widths[at])
        for row in rows[:_MOST_ROWS]:
            table.add_row(*map(cell, row))
        console.print(table)
    if len(rows) > _MOST_ROWS:
        say(f"These are the first {_MOST_ROWS} rows; --format csv prints them all.")


def _column_widths(columns: list[list[str]], room: int) -> list[int] | None:
    """Each has room for its longest word, and they share the rest. None where that cannot be."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, " ".join(texts).split()), default=1) for texts in columns]
    if sum(widths) > room:
        return None
    lacking = [max(map(cell_len, texts)) - width for texts, width in zip(columns, widths, strict=True)]
    for done, at in enumerate(sorted(range(len(widths)), key=lacking.__getitem__)):
        share = (room - sum(widths)) // (len(widths) - done)
        widths[at] += max(min(lacking[at], share), 0)
    return widths


def prompt(results: Results, form: str) -> None:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter
    from prompt_toolkit.history import FileHistory, History, InMemoryHistory

    gc.enable()
    columns = results.records(
        "SELECT DISTINCT column_name FROM duckdb_columns() WHERE database_name IN ('results', 'temp')"
        " AND schema_name IN ('main', 'data')"
    )
    words = sorted({*_WORDS.split(), *results.tables(), *(column["column_name"] for column in columns)})
    history: History = InMemoryHistory()
    with suppress(OSError, RuntimeError):
        path = Path.home() / ".ruleql_history"
        path.touch(mode=0o600)
        history = FileHistory(path)
    completer = WordCompleter(list(map(printable, words)), ignore_case=True)
    session: PromptSession[str] = PromptSession(
        "sql> ", history=history, completer=completer, complete_while_typing=False
    )
    say("One query a line. Tab completes, `show tables` lists the tables, and Ctrl-D leaves.")
    while True:
        try:
            query = session.prompt().strip()
            if query.rstrip(";").lstrip(".\\").lower() in ("exit", "quit", "q"):
                return
            if query:
                with own_errors():
                    answer(results, query, form)
        except RuleqlError as error:
            show_error(error)
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
