"""Blocks as HTML."""

from collections.abc import Iterable
from typing import Any, assert_never

from pygments.token import Comment, Keyword, String

from ruleql.highlighting import RqlLexer
from ruleql.report import blocks
from ruleql.report.blocks import Block
from ruleql.report.page import drawings
from ruleql.report.page.dendrogram import dendrogram
from ruleql.report.page.markup import Content, Markup, join, tag
from ruleql.report.page.tables import badge, control, explorer, phrase, plain_table, toned
from ruleql.text import shorten

_LONGEST_NOTE = 24
"""Of a bar. A longer one gets a row of its own."""
_TOKEN_TAGS: tuple[tuple[Any, str], ...] = ((Comment, "i"), (Keyword, "b"), (String, "span"))


def elements(some: Iterable[Block]) -> Markup:
    return join(map(_element, some))


def _element(block: Block) -> Content:
    match block:
        case blocks.Heading():
            return tag(toned("h4" if block.is_minor else "h3", block.tone), block.text)
        case blocks.Sentence():
            return tag(toned("p", block.tone), block.text) if block.text else None
        case blocks.Listing():
            return _listing(block)
        case blocks.Table():
            return plain_table(block)
        case blocks.Explorer():
            plot = _figure(block.plot) if block.plot else None
            return explorer(block, plot, [elements(entry.body) for entry in block.entries])
        case blocks.Choice():
            return _choice(block)
        case blocks.Bars():
            return tag("table.bars", (_bar(bar, block.mark) for bar in block.bars))
        case blocks.Rates():
            return tag("span.rates", map(_rate, block), aria_hidden="true")
        case blocks.Cards():
            return tag("div.cards", map(_card, block.cards))
        case blocks.Tree():
            return dendrogram(block)
        case blocks.Figure():
            return _figure(block)
        case blocks.Steps():
            return _steps(block)
        case blocks.Details():
            summary = tag("summary", tag("strong", block.title), badge(block.badge), " ", block.description)
            return tag(
                "details.printed" if block.is_printed else "details", summary, elements(block.body), open=block.is_open
            )
        case blocks.Names():
            return _names(block)
        case blocks.Code():
            return tag("pre", (_token(kind, text) for kind, text in RqlLexer().get_tokens(block.text)))
        case _:
            assert_never(block)


def _listing(listing: blocks.Listing) -> Content:
    if not listing.items:
        return None
    items = [
        tag("li", tag(toned("span", item.tone), phrase(item.text)), elements(item.body), value=item.number)
        for item in listing.items
    ]
    return tag("ul" if listing.items[0].number is None else "ol", items)


def _bar(bar: blocks.Bar, mark: float | None) -> Content:
    fill = tag("i", style=f"width:{bar.length:.1%}") if bar.length else None
    line = None if mark is None else tag("b", style=f"left:{mark:.1%}")
    row, note, is_long = toned("tr", bar.tone), tag("small", bar.note), len(bar.note) > _LONGEST_NOTE
    cells = [
        tag("th", shorten(bar.label, 90), note if bar.note and not is_long else None, scope="row"),
        tag("td.bar", tag("div", fill, line, aria_hidden="true")),
        tag("td", bar.share),
        tag("td.quiet", bar.people),
    ]
    return tag(row, cells), tag(row, tag("td", note, colspan=len(cells))) if is_long else None


def _rate(bar: blocks.Bar) -> Markup:
    track = tag("span.track", tag("i", style=f"width:{bar.length:.1%}"))
    return tag("span", tag("span", bar.label), track, tag("span", bar.share))


def _card(card: blocks.Card) -> Markup:
    return tag("article", tag("h3", badge(card.badge), card.title), elements(card.body))


def _figure(figure: blocks.Figure, hidden: bool = False) -> Markup:
    if isinstance(figure.drawing, blocks.Scatter):
        drawing = drawings.scatter(figure.drawing, figure.caption)
    else:
        drawing = drawings.network(figure.drawing, figure.caption)
    return tag("figure", tag("figcaption", figure.caption), drawing, hidden=hidden)


def _steps(steps: blocks.Steps) -> Markup:
    slider = tag("input", type="range", min=0, max=len(steps.figures) - 1, value=steps.first)
    figures = [_figure(figure, hidden=at != steps.first) for at, figure in enumerate(steps.figures)]
    return tag("div.steps", control(steps.prompt, slider) if len(figures) > 1 else None, figures)


def _choice(choice: blocks.Choice) -> Markup:
    menu = tag("select", [tag("option", name) for name, _ in choice.options])
    options = [
        tag(
            "div.option",
            tag("p.strong.on-paper", f"{choice.prompt}: {name}") if at else None,
            _steps(steps),
            hidden=at > 0,
        )
        for at, (name, steps) in enumerate(choice.options)
    ]
    return tag("div.choice", control(choice.prompt, menu), options)


def _names(names: blocks.Names) -> Markup:
    title = tag("strong", names.title)
    if not names.names:
        return tag("div.members", title)
    copy = tag("button.copy.control", names.copy, type="button", data_done=names.copied, hidden=True)
    save = tag("button.save.control", names.save, type="button", hidden=True)
    return tag("div.members", title, copy, save, tag("div.names", "\n".join(names.names), tabindex=0))


def _token(kind: Any, text: str) -> Content:
    return next((tag(name, text) for family, name in _TOKEN_TAGS if kind in family), text)
