"""Checking `source` statements."""

import re
from typing import Any

import webencodings

from ruleql.diagnostics import Diagnostic, Span
from ruleql.language.problems import Problems
from ruleql.language.syntax import Node
from ruleql.origins import DatabaseTable, File, InlineRows, Origin, Query, Source

_CELL_BORDER = re.compile(r"(?<!\\)\|")
_RULE_LINE = re.compile(r":?-+:?")
_FILE_SETTINGS = ("skip", "footer", "delimiter", "quotes", "encoding", "sheet", "header")

DATABASE_FILE = re.compile(r"((?:sqlite|duckdb)[^:]*:///|(?!.*://))(.*)", re.I | re.S)
"""A URL that names a file: what comes before the path, and the path."""


def check_source(statement: Node, problems: Problems) -> Source:
    origin_node, *nodes = statement.nodes
    origin = _origin(origin_node, problems)
    options: dict[str, Any] = {}
    for kind, node in problems.settings(nodes).items():
        if kind in _FILE_SETTINGS and not isinstance(origin, File):
            problems.add(node.span, f"`{kind}` is a setting for files", "remove it")
        else:
            options[kind] = _setting(node, problems)
    return Source(statement.words[0].name, origin, statement.span, **options)


def _setting(node: Node, problems: Problems) -> object:
    if node.kind in ("names", "missing", "unknown"):
        return node.texts
    word = node.words[0]
    if node.kind in ("header", "skip", "footer"):
        return problems.whole(word, most=20 if node.kind == "header" else 1_000_000)
    if node.kind == "delimiter" and (len(word.text) != 1 or word.text in '"\n\r\0'):
        problems.add(word.span, "a delimiter is one character", 'for example ";", or "\\t" for a tab')
    elif node.kind == "quotes" and word.text not in ("yes", "no"):
        problems.add(word.span, "`quotes` is yes or no", "write quotes no if they are part of the cells' text")
    elif node.kind == "decimal" and word.text not in (",", "."):
        problems.add(word.span, "this is not a decimal mark", 'write decimal "," or decimal "."')
    elif node.kind == "encoding" and (mistake := encoding_mistake(word.text, word.span)):
        problems.found.append(mistake)
    return word.text


def encoding_mistake(name: str, span: Span | None = None) -> Diagnostic | None:
    hint = "usual ones are utf-8, cp1252 (Western Windows) and cp1258 (Vietnamese Windows)"
    return (
        None if name.isascii() and webencodings.lookup(name) else Diagnostic(f"no encoding called {name}", span, hint)
    )


def _origin(node: Node, problems: Problems) -> Origin:
    folder = node.span.file.folder
    if node.kind == "rows":
        return _rows(node, problems)
    if any("\0" in text for text in node.texts):
        problems.add(node.span, "this text holds a NUL character", "remove it")
    if node.kind == "file":
        if "://" in node.texts[0]:
            hint = 'download the file first; a database is written: table "name" at "URL"'
            problems.add(node.span, "a source's file cannot be a URL", hint)
        return File(folder / node.words[0].path)
    if node.kind == "sql":
        return Query(node.texts[0], node.words[0].span)
    table, url = node.texts
    url = node.words[1].path if DATABASE_FILE.fullmatch(url) else url
    return DatabaseTable(table, url, node.kind == "database_from_env", folder)


def _rows(node: Node, problems: Problems) -> InlineRows:
    rows: list[tuple[str, ...]] = []
    spans = []
    for number, line in enumerate(node.words):
        cells = _CELL_BORDER.split(line.text.rstrip())[1:]
        if len(cells) > 1 and not cells[-1]:
            cells.pop()
        row = tuple(cell.replace("\\|", "|").strip() for cell in cells)
        if number == 1 and all(map(_RULE_LINE.fullmatch, row)):
            continue
        if rows and len(row) != len(rows[0]):
            message = f"this row has {len(row)} cells, and the header has {len(rows[0])}"
            problems.add(line.span, message, "a blank cell is written | |, and a bar inside a cell \\|")
        else:
            rows.append(row)
            spans.append(line.span)
    if not rows:
        problems.add(node.span, "these rows have no header", "start with a line such as | id | answer |")
    return InlineRows(tuple(rows), tuple(spans))
