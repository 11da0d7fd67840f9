"""Blocks as HTML."""

from collections.abc import Iterable
from typing import Any, assert_never

from pygments.token import Comment, Keyword, String

from ruleql.highlighting import RqlLexer
from ruleql.report import blocks
from ruleql.report.blocks import Block, Tone
from ruleql.report.page import drawings
from ruleql.report.page.dendrogram import dendrogram
from ruleql.report.page.markup import Content, Markup, join, tag
from ruleql.text import shorten

_TOKEN_TAGS: tuple[tuple[Any, str], ...] = ((Comment, "i"), (Keyword, "b"), (String, "span"))


def elements(some: Iterable[Block]) -> Markup:
    return join(map(_element, some))


def _element(block: Block) -> Content:
    match block:
        case blocks.Heading():
            return tag(_toned("h4" if block.is_minor else "h3", block.tone), block.text)
        case blocks.Sentence():
            return tag(_toned("p", block.tone), block.text) if block.text else None
        case blocks.Listing():
            return _listing(block)
        case blocks.Table():
            return _table(block)
        case blocks.Bars():
            return tag("table.bars", (_bar(bar, block.mark) for bar in block.bars))
        case blocks.Cards():
            return tag("div.cards", map(_card, block.cards))
        case blocks.Tree():
            return dendrogram(block)
        case blocks.Figure():
            return _figure(block)
        case blocks.Steps():
            return _steps(block)
        case blocks.Details():
            summary = tag("summary", tag("strong", block.title), _badge(block.badge), " ", block.description)
            return tag("details", summary, elements(block.body), open=block.is_open)
        case blocks.Names():
            return tag("p.names", ", ".join(block.names))
        case blocks.Code():
            return tag("pre", (_token(kind, text) for kind, text in RqlLexer().get_tokens(block.text)))
        case _:
            assert_never(block)


def _toned(name: str, tone: Tone) -> str:
    return name if tone == "plain" else f"{name}.{tone}"


def _badge(badge: blocks.Badge | None) -> Content:
    return tag(_toned("span.badge", badge.tone), badge.text) if badge else None


def _listing(listing: blocks.Listing) -> Content:
    if not listing.items:
        return None
    items = [
        tag("li", tag(_toned("span", item.tone), item.text), elements(item.body), value=item.number)
        for item in listing.items
    ]
    return tag("ul" if listing.items[0].number is None else "ol", items)


def _control(prompt: str, field: Markup) -> Markup:
    """It stays hidden until the script that works it has run."""
    return tag("label.control", prompt, field, hidden=True)


def _table(table: blocks.Table) -> Markup:
    heads = [
        tag(
            "th.text" if column.is_text else "th",
            tag("button", column.title, type="button"),
            scope="col",
            style=f"min-width:{column.least_letters}ch" if column.least_letters else None,
        )
        for column in table.columns
    ]
    rows = [tag("tr", map(_cell, table.columns, row)) for row in table.rows]
    grid = tag("table", tag("thead", tag("tr", heads)), tag("tbody", rows))
    search = _control(table.search_prompt, tag("input", type="search")) if table.search_prompt else None
    return tag("div.sortable", search, tag("div.scroll", grid, tabindex=0, role="group", aria_label=table.label))


def _cell(column: blocks.Column, cell: blocks.Cell) -> Markup:
    content = cell.content if isinstance(cell.content, str) else _badge(cell.content)
    note = tag("small", cell.note) if cell.note else None
    return tag("td.text" if column.is_text else "td", content, note, data_key=cell.sort_key)


def _bar(bar: blocks.Bar, mark: float | None) -> Markup:
    fill = tag("i", style=f"width:{bar.length:.1%}") if bar.length else None
    line = None if mark is None else tag("b", style=f"left:{mark:.1%}")
    return tag(
        _toned("tr", bar.tone),
        tag("th", shorten(bar.label, 90), tag("small", bar.note) if bar.note else None, scope="row"),
        tag("td.bar", tag("div", fill, line, aria_hidden="true")),
        tag("td", bar.share),
        tag("td.quiet", bar.people),
    )


def _card(card: blocks.Card) -> Markup:
    return tag("article", tag("h3", _badge(card.badge), card.title), elements(card.body))


def _figure(figure: blocks.Figure, hidden: bool = False) -> Markup:
    if isinstance(figure.drawing, blocks.Scatter):
        drawing = drawings.scatter(figure.drawing, figure.caption)
    else:
        drawing = drawings.network(figure.drawing, figure.caption)
    return tag("figure", tag("figcaption", figure.caption), drawing, hidden=hidden)


def _steps(steps: blocks.Steps) -> Markup:
    slider = tag("input", type="range", min=0, max=len(steps.figures) - 1, value=steps.first)
    figures = [_figure(figure, hidden=at != steps.first) for at, figure in enumerate(steps.figures)]
    return tag("div.steps", _control(steps.prompt, slider) if len(figures) > 1 else None, figures)


def _token(kind: Any, text: str) -> Content:
    return next((tag(name, text) for family, name in _TOKEN_TAGS if kind in family), text)
