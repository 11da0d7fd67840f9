"""Blocks laid out for a terminal. Users' text goes in as segments, so it is never read as markup."""

from collections.abc import Iterable, Iterator
from typing import assert_never

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from ruleql.report import blocks
from ruleql.report.blocks import Block, Tone
from ruleql.report.reading import Budget, Reading
from ruleql.report.sections import statement_sections
from ruleql.report.sections.glossary import glossary
from ruleql.report.sections.receipt import receipt
from ruleql.results.reader import StoredResults
from ruleql.text import printable, shorten

_BUDGET = Budget(
    features=40,
    values=8,
    segments=6,
    bars=5,
    findings=9,
    segment_findings=2,
    rules=10,
    segment_rules=3,
    notes=8,
    implications=10,
    merges=12,
    is_brief=True,
)
_NARROWEST, _WIDEST = 40, 100
_LONGEST_PARAGRAPH = 1_500
_INDENT = 2
_BAR = 16
_STYLES: dict[Tone, str] = {
    "plain": "",
    "strong": "bold",
    "quiet": "dim",
    "quoted": "italic",
    "good": "green",
    "bad": "red",
    "caution": "yellow",
    "neutral": "blue",
}


def print_report(results: StoredResults, console: Console, language: str) -> None:
    reading = Reading(results, language, _BUDGET)
    screen = Screen(max(min(console.width, _WIDEST), _NARROWEST))
    screen.paragraph(reading.run["spec_name"], 0, "bold")
    sections = statement_sections(reading)
    for section in [receipt(reading), *sections, *glossary(reading, sections)]:
        screen.section(section)
    if not sections:
        screen.line()
        screen.paragraph(reading.say("nothing rounded" if reading.say.rounded_to else "nothing"), 0)
    screen.line()
    console.print(Segments(screen.segments), end="", crop=False)


class Screen:
    """Lines of a fixed width, to which blocks are added."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.segments: list[Segment] = []

    def line(self, *pieces: tuple[str, str]) -> None:
        """Each piece is a text and its style."""
        self.segments += [Segment(printable(text), Style.parse(style) if style else None) for text, style in pieces]
        self.segments.append(Segment.line())

    def paragraph(self, text: str, indent: int, style: str = "", hanging: int = 0, label: str = "") -> None:
        """`label` goes in the first line's indent."""
        room = max(self.width - indent - hanging, 10)
        first, *rest = _wrapped(shorten(text, _LONGEST_PARAGRAPH), room)
        self.line((label.rjust(indent), "dim" if label else ""), (first, style))
        for line in rest:
            self.line((" " * (indent + hanging), ""), (line, style))

    def section(self, section: blocks.Section) -> None:
        self.line()
        self.paragraph(section.title, 0, "bold")
        self.line(("─" * min(cell_len(section.title), self.width), "dim"))
        self.add(section.body, _INDENT)

    def add(self, some: Iterable[Block], indent: int) -> None:
        for block in some:
            self._block(block, indent)

    def _block(self, block: Block, indent: int) -> None:
        match block:
            case blocks.Heading():
                self.line()
                self.paragraph(block.text, indent, f"bold {_STYLES[block.tone]}")
            case blocks.Sentence():
                if block.text:
                    self.paragraph(block.text, indent, _STYLES[block.tone])
            case blocks.Listing():
                self._listing(block, indent)
            case blocks.Table():
                self._table(block, indent)
            case blocks.Bars():
                self._bars(block, indent)
            case blocks.Cards():
                for card in block.cards:
                    self.line()
                    self._title(card.title, card.badge, indent)
                    self.add(card.body, indent + _INDENT)
            case blocks.Tree():
                margin = " " * (indent + _INDENT)
                for root in block.roots:
                    self._branch(root, margin, margin, block.is_directed)
            case blocks.Details():
                self._title(block.title, block.badge, indent)
                self.add([blocks.Sentence(block.description), *block.body], indent + _INDENT)
            case blocks.Names():
                self.paragraph(", ".join(block.names), indent)
            case blocks.Code():
                for line in block.text.splitlines():
                    self.line((" " * indent + line, ""))
            case blocks.Explorer():
                self._table(block.table, indent)
            case blocks.Rates() | blocks.Figure() | blocks.Steps() | blocks.Choice():
                pass
            case _:
                assert_never(block)

    def _title(self, title: str, badge: blocks.Badge | None, indent: int) -> None:
        after = (f"  {badge.text}", _STYLES[badge.tone]) if badge else ("", "")
        title = _fitted(title, self.width - indent - cell_len(after[0])).rstrip()
        self.line((" " * indent + title, "bold"), after)

    def _listing(self, listing: blocks.Listing, indent: int) -> None:
        digits = max((len(str(item.number)) for item in listing.items if item.number is not None), default=0)
        for item in listing.items:
            style = _STYLES[item.tone]
            if item.number is None:
                self.paragraph(item.text, indent, style, hanging=_INDENT)
                self.add(item.body, indent + _INDENT)
            else:
                inner = indent + max(digits, 2) + 2
                self.paragraph(item.text, inner, style, hanging=3, label=f"{item.number}  ")
                self.add(item.body, inner)

    def _table(self, table: blocks.Table, indent: int) -> None:
        """In columns where they fit, and else row by row, so that nothing is cut."""
        titles = [column.title for column in table.columns]
        rows = [[_cell_text(cell) for cell in row] for row in table.rows]
        widths = [max(map(cell_len, column)) for column in zip(titles, *rows, strict=True)]
        if indent + sum(widths) + 2 * (len(widths) - 1) > self.width:
            for row in rows:
                named = [f"{title}: {text}" for title, text in zip(titles, row, strict=True) if text]
                self.paragraph("; ".join(named), indent, hanging=_INDENT)
            return
        for row in [titles, *rows]:
            cells = []
            for text, width, column in zip(row, widths, table.columns, strict=True):
                padding = " " * (width - cell_len(text))
                cells.append(text + padding if column.is_text else padding + text)
            self.line((" " * indent + "  ".join(cells).rstrip(), "bold" if row is titles else ""))

    def _bars(self, chart: blocks.Bars, indent: int) -> None:
        if not chart.bars:
            return
        count_width = max(len(bar.people) for bar in chart.bars)
        share_width = max(5, *(len(bar.share) for bar in chart.bars))
        room = self.width - indent - _BAR - count_width - share_width - 6
        longest_note = max(cell_len(bar.note) for bar in chart.bars)
        longest_label = max(cell_len(bar.label) for bar in chart.bars)
        label_width = min(longest_label, max(room - longest_note, room // 2, 4))
        for bar in chart.bars:
            style = _STYLES[bar.tone] or "cyan"
            note_fits = cell_len(bar.note) <= room - label_width
            self.line(
                (f"{' ' * indent}{_fitted(bar.label, label_width)}  ", ""),
                (_drawn(bar.length), style),
                (f" {bar.people:>{count_width}} {bar.share:>{share_width}}", ""),
                (f"  {bar.note}" if bar.note and note_fits else "", style),
            )
            if bar.note and not note_fits:
                self.paragraph(bar.note, indent + _INDENT, style)

    def _branch(self, branch: blocks.Branch, lead: str, below: str, is_directed: bool) -> None:
        """`lead` starts its own line, and `below` those of its children."""
        room = max(self.width - len(lead) - 2, 4)
        if branch.children:
            label = _fitted(branch.label + " ★" * branch.is_marked, room).rstrip()
            self.line((f"{lead}┬ ", "dim"), (label, "bold" if branch.is_marked else "dim"))
        for at, line in enumerate([] if branch.children else _wrapped(branch.label, room)):
            self.line((f"{below}  " if at else f"{lead}─ ", "dim"), (line, ""))
        last = "└→" if is_directed else "└─"
        for child in branch.children:
            fork, onward = (last, "  ") if child is branch.children[-1] else ("├─", "│ ")
            self._branch(child, below + fork, below + onward, is_directed)


def _wrapped(text: str, room: int) -> list[str]:
    lines = [""]
    for word in _words(text, room):
        if lines[-1] and cell_len(lines[-1]) + 1 + cell_len(word) > room:
            lines.append("")
        lines[-1] += f" {word}" if lines[-1] else word
    return lines


def _words(text: str, room: int) -> Iterator[str]:
    """Any that is longer than a line is cut up."""
    for word in text.split():
        yield from [word] if word.isascii() and len(word) <= room else chop_cells(word, room)


def _fitted(text: str, width: int) -> str:
    return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"


def _drawn(length: float) -> str:
    whole, eighths = divmod(max(round(length * _BAR * 8), length > 0), 8)
    return ("█" * whole + " ▏▎▍▌▋▊▉"[eighths])[:_BAR].ljust(_BAR)


def _cell_text(cell: blocks.Cell) -> str:
    text = cell.content if isinstance(cell.content, str) else cell.content.text
    return f"{text} ({cell.note})" if cell.note else text
