"""The top of the page: each section's summary, shortened until all of them print on one sheet."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil

from ruleql.report import blocks
from ruleql.report.blocks import Block, Section, Sentence
from ruleql.report.page.elements import elements
from ruleql.report.page.markup import Content, tag
from ruleql.report.wording import Wording

# In print, with brief.css, on the shorter of A4 and Letter and the narrower.
_LINES_ON_A_SHEET = 48
_LETTERS_IN_A_LINE = 100
_LETTERS_BESIDE_RATES = 66
_TITLE_LINES = 1.7
_GAP_LINES = 0.15


class _Summary:
    def __init__(self, section: Section) -> None:
        self.title = section.summary_title or section.title
        self.blocks = section.summary
        self.may_shrink = True
        self.worth = 2 if section.is_answer else 1
        self._shorter = iter(section.shorter)

    @property
    def lines(self) -> float:
        return _TITLE_LINES + _lines(self.blocks, _LETTERS_IN_A_LINE)

    def shrink(self) -> None:
        shorter = next(self._shorter, None)
        self.may_shrink = shorter is not None
        self.blocks = shorter or self.blocks


def brief(say: Wording, sections: Sequence[Section]) -> Iterator[Content]:
    if not sections:
        yield elements([Sentence(say("nothing rounded" if say.rounded_to else "nothing"))])
    ordered = sorted(sections, key=lambda section: not section.is_answer)
    summaries = [_Summary(section) for section in ordered if section.summary]
    caveats = list(dict.fromkeys(section.caveat for section in sections if section.caveat))
    if say.rounded_to:
        caveats.append(say("rounded", step=say.rounded_to))
    shown = _fitted(summaries, _LINES_ON_A_SHEET - _text_lines(" ".join(caveats), _LETTERS_IN_A_LINE))
    _drop_repeated_cautions(shown)
    for title, same in groupby(shown, lambda summary: summary.title):
        yield tag("div.summary", tag("h3", title), elements(_joined(say, [summary.blocks for summary in same])))
    if left_out := len(summaries) - len(shown):
        caveats.insert(0, say("more_sections", n=left_out))
    yield elements([Sentence(" ".join(caveats), "quiet")])


def _drop_repeated_cautions(summaries: list[_Summary]) -> None:
    said: list[Block] = []
    for summary in summaries:
        summary.blocks = [block for block in summary.blocks if block not in said]
        said += [block for block in summary.blocks if _is_caution(block)]


def _is_caution(block: Block) -> bool:
    """One that names its question, and so means the same wherever it stands."""
    return isinstance(block, Sentence) and block.tone == "caution" and "“" in block.text


def _joined(say: Wording, summaries: list[Sequence[Block]]) -> Iterator[Block]:
    """Those with one title. What one of them has just said is not said again."""
    heading = None
    for at, summary in enumerate(summaries):
        for block in summary if summary not in summaries[:at] else ():
            if isinstance(block, blocks.Heading):
                yield block._replace(text=say("outcome again")) if block == heading else block
                heading = block
            else:
                yield block


def _fitted(summaries: list[_Summary], room: float) -> list[_Summary]:
    """The longest for its worth gives way first. Once none can, the last ones are left to their own sections."""
    shown = list(summaries)
    while sum(summary.lines for summary in shown) > room:
        if shrinking := [summary for summary in shown if summary.may_shrink]:
            max(shrinking, key=lambda summary: summary.lines / summary.worth).shrink()
        elif len(shown) > 1:
            shown.pop()
        else:
            break
    return shown


def _lines(some: Sequence[Block], letters: int) -> float:
    lines = 0.0
    for block in some:
        if isinstance(block, blocks.Listing):
            lines += sum(map(_item_lines, block.items))
        elif isinstance(block, blocks.Heading | Sentence):
            lines += _text_lines(block.text, letters)
    return lines


def _item_lines(item: blocks.Item) -> float:
    has_rates = any(isinstance(block, blocks.Rates) for block in item.body)
    letters = _LETTERS_BESIDE_RATES if has_rates else _LETTERS_IN_A_LINE
    return max(_text_lines(item.text, letters) + _lines(item.body, letters), 2 * has_rates + _GAP_LINES)


def _text_lines(text: str, letters: int) -> float:
    return ceil(len(text) / letters) + _GAP_LINES
