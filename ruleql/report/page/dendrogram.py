"""A tree as SVG: leaves on the left, and each merge further right the later it came."""

from statistics import fmean
from textwrap import wrap
from typing import NamedTuple

from ruleql.report.blocks import Branch, Tree
from ruleql.report.page.drawings import svg
from ruleql.report.page.layout import LETTER_WIDTH, LINE_HEIGHT
from ruleql.report.page.markup import Content, Markup, tag

# With the levels, as wide as a printed page.
_LEAF_LETTERS = 40
_LEAF_GAP = 9
_LEVELS_WIDTH = 360
_WIDEST_LEVEL = 40
_STEM = 14


class _Point(NamedTuple):
    """Where a branch ends, to the right of the leaves."""

    x: float
    y: float


class _Drawing:
    def __init__(self, tree: Tree) -> None:
        self._is_directed = tree.is_directed
        self._step = min(_LEVELS_WIDTH / max(1, *(root.level for root in tree.roots)), _WIDEST_LEVEL)
        self.height, self.margin = float(_LEAF_GAP), 0.0
        self.lines: list[Content] = []
        self.marks: list[Content] = []
        self.width = max(self._place(root).x for root in tree.roots)

    def _place(self, branch: Branch) -> _Point:
        return self._merge(branch) if branch.children else self._leaf(branch.label)

    def _leaf(self, label: str) -> _Point:
        lines, top = wrap(label, _LEAF_LETTERS) or [""], self.height
        for at, line in enumerate(lines):
            self.lines.append(tag("text", line, x=-6, y=top + at * LINE_HEIGHT + 11, text_anchor="end"))
        self.margin = max(self.margin, max(map(len, lines)) * LETTER_WIDTH * 1.1 + 14)
        self.height += len(lines) * LINE_HEIGHT + _LEAF_GAP
        return _Point(0, top + len(lines) * LINE_HEIGHT / 2)

    def _merge(self, branch: Branch) -> _Point:
        children = [self._place(child) for child in branch.children]
        x, y = round(_STEM + branch.level * self._step), fmean(child.y for child in children)
        arms = "".join(f"M{child.x:g} {child.y:g}H{x}V{y:g}" for child in children)
        marked = ".marked" if branch.is_marked else ""
        self.lines.append(tag(f"path.link{marked}", tag("title", branch.label), d=arms))
        if self._is_directed:
            self.lines.append(tag(f"path.arrow{marked}", d=f"M{x - 4} {children[-1].y - 8:g}h8l-4 8z"))
        level = f"{branch.level}{' ★' * branch.is_marked}"
        self.marks.append(tag(f"text.value{marked}", level, tag("title", branch.label), x=x + 4, y=y - 3))
        return _Point(x, y)


def dendrogram(tree: Tree) -> Markup:
    drawing = _Drawing(tree)
    content = tag("g", drawing.lines, drawing.marks, transform=f"translate({drawing.margin:.0f} 0)")
    return svg("tree", tree.label, drawing.margin + drawing.width + 44, drawing.height, content)
