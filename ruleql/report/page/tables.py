"""Tables as HTML: to sort and search, and with rows that are filtered and open."""

import re
from collections.abc import Iterable
from typing import TypeVar

from ruleql.report.blocks import Badge, Cell, Column, Explorer, Filters, Table, Tone
from ruleql.report.page.markup import Content, Markup, tag
from ruleql.text import NUMBER, without_middle

_OPTION_LETTERS = 160
_QUOTATION = re.compile("(“[^“”]{6,}”)")
_LONG_QUOTATIONS = 90
_Key = TypeVar("_Key")


def toned(name: str, tone: Tone) -> str:
    return name if tone == "plain" else f"{name}.{tone}"


def badge(verdict: Badge | None) -> Content:
    return tag(toned("span.badge", verdict.tone), verdict.text) if verdict else None


def phrase(text: str) -> Content:
    """Long questions step back, so that the answers between them can be found."""
    parts = _QUOTATION.split(text)
    if sum(map(len, parts[1::2])) < _LONG_QUOTATIONS:
        return text
    return [tag("span.asked", part) if at % 2 else part for at, part in enumerate(parts)]


def control(prompt: str, field: Markup) -> Markup:
    """It stays hidden until the script that works it has run."""
    return tag("label.control", prompt, field, hidden=True)


def plain_table(table: Table) -> Markup:
    rows = [tag("tr", map(_cell, table.columns, row)) for row in table.rows]
    search = control(table.search_prompt, tag("input", type="search")) if table.search_prompt else None
    return tag("div.sortable", search, _grid(table, tag("tbody", rows)))


def explorer(block: Explorer, plot: Content, bodies: Iterable[Content]) -> Markup:
    """Each entry is a `tbody` of two rows, and the style sheet shows the second while the first is open."""
    table, entries = block.table, block.entries
    outcomes = _numbered(entry.outcome for entry in entries)
    answers = _numbered(answer for entry in entries for answer in entry.answers)
    opener = next(at for at, column in enumerate(table.columns) if column.is_text)
    groups = []
    for at, (row, entry, body) in enumerate(zip(table.rows, entries, bodies, strict=True)):
        cells = [
            _cell(column, cell, opens=place == opener, is_labelled=not column.is_text)
            for place, (column, cell) in enumerate(zip(table.columns, row, strict=True))
        ]
        more = tag("tr.more", tag("td", body, colspan=len(cells)))
        own = " ".join(str(answers[answer]) for answer in entry.answers)
        groups.append(
            tag("tbody", tag("tr", cells), more, data_at=at, data_outcome=outcomes[entry.outcome], data_answers=own)
        )
    form = _form(block.filters, table.search_prompt, outcomes, answers) if table.search_prompt else None
    return tag("div.sortable.explorer", form, plot, _grid(table, groups))


def _numbered(things: Iterable[_Key]) -> dict[_Key, int]:
    return {thing: at for at, thing in enumerate(dict.fromkeys(things))}


def _form(filters: Filters, search: str, outcomes: dict[str, int], answers: dict[tuple[str, str], int]) -> Markup:
    def choice(name: str, prompt: str, options: Content) -> Markup:
        return tag("label", prompt, tag("select", tag("option", filters.anything, value=""), options, name=name))

    questions, by_question = [], []
    for at, (feature, question) in enumerate(filters.questions.items()):
        label = without_middle(question, _OPTION_LETTERS)
        own = sorted((answer for asked, answer in answers if asked == feature), key=_in_order)
        questions.append(tag("option", label, value=at))
        by_question.append(tag("optgroup", [_option(answer, answers[feature, answer]) for answer in own], label=label))
    fields = [
        choice("outcome", filters.outcome, [_option(text, outcomes[text]) for text in sorted(outcomes, key=_in_order)]),
        choice("question", filters.question, questions),
        choice("answer", filters.answer, by_question),
        tag("label", search, tag("input", type="search", name="words")),
        tag("button", filters.clear, type="button", name="clear"),
    ]
    return tag("form", tag("div.control.filters", fields, hidden=True), tag("output", data_tally=filters.tally))


def _option(text: str, value: int) -> Markup:
    return tag("option", without_middle(text, _OPTION_LETTERS), value=value)


def _in_order(text: str) -> list[tuple[float, str]]:
    """9 comes before 10."""
    return [(float(word), "") if NUMBER.fullmatch(word) else (float("inf"), word) for word in text.split()]


def _grid(table: Table, body: Content) -> Markup:
    grid = tag("table", tag("thead", tag("tr", map(_head, table.columns))), body)
    return tag("div.scroll", grid, tabindex=0, role="group", aria_label=table.label)


def _head(column: Column) -> Markup:
    return tag(
        "th.text" if column.is_text else "th",
        tag("button", column.title, type="button"),
        scope="col",
        style=f"min-width:{column.least_letters}ch" if column.least_letters else None,
        data_first="ascending" if column.is_text or column.is_lowest_first else "descending",
    )


def _cell(column: Column, cell: Cell, opens: bool = False, is_labelled: bool = False) -> Markup:
    content = phrase(cell.content) if isinstance(cell.content, str) else badge(cell.content)
    return tag(
        "td.text" if column.is_text else "td",
        tag("details", tag("summary", content)) if opens else content,
        tag("small", cell.note) if cell.note else None,
        # In full, since strong rules differ only in late digits.
        data_key=None if cell.sort_key is None else str(cell.sort_key),
        data_label=column.title if is_labelled else None,
    )
