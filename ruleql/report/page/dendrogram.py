"""A tree as SVG: leaves on the left, and each merge further right the later it came.

It is drawn in strips, one under the other, so that a printed page can end between two leaves.
"""

from bisect import bisect_right
from itertools import pairwise
from statistics import fmean
from textwrap import wrap
from typing import NamedTuple

from ruleql.report.blocks import Branch, Tree
from ruleql.report.page.drawings import frame, svg
from ruleql.report.page.layout import LETTER_WIDTH, LINE_HEIGHT
from ruleql.report.page.markup import Content, Markup, tag

# With the levels, as wide as a printed page.
_LEAF_LETTERS = 44
_LEAF_GAP = 8
_LEVELS_WIDTH = 310
_WIDEST_LEVEL = 40
_STEM = 14
_STRIP_HEIGHT = 150


class _Point(NamedTuple):
    """Where a branch ends, to the right of the leaves."""

    x: float
    y: float


class _Merge(NamedTuple):
    branch: Branch
    end: _Point
    children: list[_Point]


class _Drawing:
    def __init__(self, tree: Tree) -> None:
        self._is_directed = tree.is_directed
        self._step = min(_LEVELS_WIDTH / max(1, *(root.level for root in tree.roots)), _WIDEST_LEVEL)
        self._merges: list[_Merge] = []
        self._labels: list[list[Content]] = [[]]
        """For each strip."""
        self.edges = [0]
        """Where each strip begins, and the last one ends."""
        self._height, self.margin = _LEAF_GAP, 0.0
        self.width = max(self._place(root).x for root in tree.roots)
        self.edges.append(self._height + _LEAF_GAP)

    def _place(self, branch: Branch) -> _Point:
        if not branch.children:
            return self._leaf(branch.label)
        children = [self._place(child) for child in branch.children]
        end = _Point(round(_STEM + branch.level * self._step), round(fmean(child.y for child in children)))
        self._merges.append(_Merge(branch, end, children))
        return end

    def _leaf(self, label: str) -> _Point:
        if self._height - self.edges[-1] > _STRIP_HEIGHT:
            self.edges.append(self._height)
            self._labels.append([])
        lines, top = wrap(label, _LEAF_LETTERS) or [""], self._height + _LEAF_GAP // 2
        for at, line in enumerate(lines):
            self._labels[-1].append(tag("text", line, x=-6, y=top + at * LINE_HEIGHT + 11, text_anchor="end"))
        self.margin = max(self.margin, max(map(len, lines)) * LETTER_WIDTH * 1.1 + 14)
        self._height += len(lines) * LINE_HEIGHT + _LEAF_GAP
        return _Point(0, top + len(lines) * LINE_HEIGHT // 2)

    def strip(self, number: int) -> Content:
        top, bottom = self.edges[number : number + 2]
        crossing = [merge for merge in self._merges if merge.children[0].y < bottom and merge.children[-1].y >= top]
        lines = [self._lines(merge, top, bottom) for merge in crossing]
        own = [merge for merge in crossing if bisect_right(self.edges, merge.end.y) == number + 1]
        levels = [_level(merge, top) for merge in own]
        return tag("g", self._labels[number], lines, levels, transform=f"translate({self.margin:.0f} {-top})")

    def _lines(self, merge: _Merge, top: int, bottom: int) -> Content:
        x, first, last = merge.end.x, merge.children[0].y, merge.children[-1].y
        arms = "".join(f"M{child.x} {child.y}H{x}" for child in merge.children if top <= child.y < bottom)
        marked = ".marked" if merge.branch.is_marked else ""
        path = f"{arms}M{x} {max(first, top)}V{min(last, bottom)}"
        has_arrow = self._is_directed and last < bottom
        arrow = tag(f"path.arrow{marked}", d=f"M{x - 4} {last - 8}h8l-4 8z") if has_arrow else None
        return tag(f"path.link{marked}", tag("title", merge.branch.label), d=path), arrow


def _level(merge: _Merge, top: int) -> Content:
    branch, (x, y) = merge.branch, merge.end
    has_room_above = y - top >= LINE_HEIGHT
    return tag(
        "text.value.marked" if branch.is_marked else "text.value",
        f"{branch.level}{' ★' * branch.is_marked}",
        tag("title", branch.label),
        x=x + 4,
        y=y - 3 if has_room_above else y + 13,
    )


def dendrogram(tree: Tree) -> Markup:
    drawing = _Drawing(tree)
    width = drawing.margin + drawing.width + 44
    spans = enumerate(pairwise(drawing.edges))
    return frame(tree.label, [svg("tree", width, bottom - top, drawing.strip(at)) for at, (top, bottom) in spans])
