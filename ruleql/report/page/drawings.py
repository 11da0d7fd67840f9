"""The page's pictures, as SVG."""

from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from ruleql.report.blocks import Branch, Network, Scatter, Tree
from ruleql.report.page.layout import LETTER_WIDTH, LINE_HEIGHT, Layout
from ruleql.report.page.markup import Content, Markup, tag
from ruleql.text import shorten

_LEAF_LETTERS = 48
_LEAF_HEIGHT = 22
_MERGE_WIDTH = 46


def _svg(kind: str, label: str, width: float, height: float, *content: Content) -> Markup:
    # It may shrink a little to fit; on a phone it scrolls instead of becoming unreadable.
    style = f"max-width:{width:.0f}px;min-width:{width * 0.62:.0f}px"
    picture = tag(
        f"svg.{kind}", content, viewBox=f"0 0 {width:.0f} {height:.0f}", role="img", aria_label=label, style=style
    )
    return tag("div.scroll", picture, tabindex=0, role="group", aria_label=label)


def scatter(plot: Scatter, label: str) -> Markup:
    left, top, width, height = 58, 12, 470, 220
    bottom = top + height
    frame: list[Content] = []
    for at, tick in enumerate(plot.x_axis.ticks):
        x = left + width * at / (len(plot.x_axis.ticks) - 1)
        frame.append(tag("path.grid", d=f"M{x} {top}v{height}"))
        frame.append(tag("text", tick, x=x, y=bottom + 16, text_anchor="middle"))
    for at, tick in enumerate(plot.y_axis.ticks):
        y = bottom - height * at / (len(plot.y_axis.ticks) - 1)
        frame.append(tag("path.grid", d=f"M{left} {y}h{width}"))
        frame.append(tag("text", tick, x=left - 6, y=y + 4, text_anchor="end"))
    upright = f"translate(12 {top + height / 2}) rotate(-90)"
    frame.append(tag("text", plot.x_axis.title, x=left + width / 2, y=bottom + 36, text_anchor="middle"))
    frame.append(tag("text", plot.y_axis.title, transform=upright, text_anchor="middle"))
    places = [
        (round(left + width * dot.x / plot.x_axis.end, 1), round(bottom - height * dot.y / plot.y_axis.end, 1))
        for dot in plot.dots
    ]
    if plot.has_diagonal:
        frame.append(tag("path.diagonal", d=f"M{left} {bottom}l{width} {-height}"))
    if plot.is_joined:
        frame.append(tag("path.curve", d="M" + "L".join(f"{x} {y}" for x, y in places)))
    dots = [
        tag("circle.filled" if dot.is_filled else "circle", tag("title", dot.hint), cx=x, cy=y, r=4)
        for dot, (x, y) in zip(reversed(plot.dots), reversed(places), strict=True)
    ]
    return _svg("plot", label, left + width + 24, bottom + 44, frame, dots)


class _Point(NamedTuple):
    """Where a branch of a dendrogram ends."""

    depth: int
    y: float


def dendrogram(tree: Tree) -> Markup:
    """Leaves on the left, and each merge one step to the right of what it joins."""
    leaves: list[str] = []
    merges: list[tuple[str, _Point, list[_Point]]] = []

    def place(branch: Branch) -> _Point:
        if not branch.children:
            leaves.append(branch.label)
            return _Point(0, len(leaves) * _LEAF_HEIGHT - 8)
        children = [place(child) for child in branch.children]
        point = _Point(max(child.depth for child in children) + 1, fmean(child.y for child in children))
        merges.append((branch.label, point, children))
        return point

    deepest = max(place(root).depth for root in tree.roots)
    margin = min(max(map(len, leaves)), _LEAF_LETTERS) * LETTER_WIDTH + 14
    content: list[Content] = []
    for at, name in enumerate(leaves):
        y = at * _LEAF_HEIGHT + 18
        content.append(
            tag("text", shorten(name, _LEAF_LETTERS), tag("title", name), x=margin - 6, y=y, text_anchor="end")
        )
    for label, point, children in merges:
        x = margin + point.depth * _MERGE_WIDTH
        arms = [f"M{margin + child.depth * _MERGE_WIDTH:.0f} {child.y:g}H{x:.0f}V{point.y:g}" for child in children]
        content.append(tag("path.link", d="".join(arms)))
        content.append(tag("text.value", label, x=x + 4, y=point.y - 3))
    return _svg("tree", tree.label, margin + (deepest + 1) * _MERGE_WIDTH, len(leaves) * _LEAF_HEIGHT + 6, content)


def network(graph: Network, label: str) -> Markup:
    layout = Layout(graph)
    arrows = [_arrow(layout, route, graph.arrows[ends]) for ends, route in layout.routes.items()]
    boxes = [_box(layout, node) for node in range(len(graph.boxes))]
    return _svg("graph", label, layout.lefts[-1] + layout.widths[-1] + 2, layout.height, arrows, boxes)


def _arrow(layout: Layout, route: list[int], hint: str) -> Content:
    path = ""
    for start, end in pairwise(route):
        x, y = layout.lefts[layout.layer[start]] + layout.widths[layout.layer[start]], layout.y[start]
        to_x, to_y = layout.lefts[layout.layer[end]] - 7, layout.y[end]
        path += f"{'L' if path else 'M'}{x:.0f} {y:.0f}"
        path += f"C{x + 30:.0f} {y:.0f} {to_x - 30:.0f} {to_y:.0f} {to_x:.0f} {to_y:.0f}"
    head = tag("path.arrow", d=f"M{to_x:.0f} {to_y - 4:.0f}l7 4l-7 4z")
    return tag("path.link", tag("title", hint), d=path), head


def _box(layout: Layout, node: int) -> Content:
    layer, height = layout.layer[node], layout.heights[node]
    left, top = layout.lefts[layer], layout.y[node] - height / 2
    lines = [tag("text", line, x=left + 8, y=top + 16 + at * LINE_HEIGHT) for at, line in enumerate(layout.lines[node])]
    return tag("rect", x=left, y=top, width=layout.widths[layer], height=height, rx=6), lines
