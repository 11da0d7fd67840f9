"""The page's pictures, as SVG."""

from itertools import pairwise

from ruleql.report.blocks import Arrow, Network, Scatter
from ruleql.report.page.layout import LINE_HEIGHT, Layout, layouts
from ruleql.report.page.markup import Content, Markup, tag

_LEGIBLE = 0.93
"""The scale at which text of 12 px is still 11."""
_PART_GAP = 14
_STRIP_HEIGHT = 250


def svg(kind: str, width: float, height: float, *content: Content, most_scale: float = 1) -> Markup:
    # It may shrink a little to fit; on a phone it scrolls instead of becoming unreadable.
    style = f"max-width:{width * most_scale:.0f}px;min-width:{width * _LEGIBLE:.0f}px"
    return tag(f"svg.{kind}", content, viewBox=f"0 0 {width:.0f} {height:.0f}", style=style)


def frame(label: str, strips: Content) -> Markup:
    """One picture, which a printed page may end in between two of its strips."""
    return tag("div.scroll", strips, tabindex=0, role="img", aria_label=label)


def scatter(plot: Scatter, label: str) -> Markup:
    left, top, width, height = 58, 12, 280, 220
    bottom = top + height
    grid: list[Content] = []
    for at, tick in enumerate(plot.x_axis.ticks):
        x = left + width * at / (len(plot.x_axis.ticks) - 1)
        grid.append(tag("path.grid", d=f"M{x} {top}v{height}"))
        grid.append(tag("text", tick, x=x, y=bottom + 16, text_anchor="middle"))
    for at, tick in enumerate(plot.y_axis.ticks):
        y = bottom - height * at / (len(plot.y_axis.ticks) - 1)
        grid.append(tag("path.grid", d=f"M{left} {y}h{width}"))
        grid.append(tag("text", tick, x=left - 6, y=y + 4, text_anchor="end"))
    upright = f"translate(14 {top + height / 2}) rotate(-90)"
    grid.append(tag("text", plot.x_axis.title, x=left + width / 2, y=bottom + 36, text_anchor="middle"))
    grid.append(tag("text", plot.y_axis.title, transform=upright, text_anchor="middle"))
    places = [
        (round(left + width * dot.x / plot.x_axis.end, 1), round(bottom - height * dot.y / plot.y_axis.end, 1))
        for dot in plot.dots
    ]
    if plot.has_diagonal:
        grid.append(tag("path.diagonal", d=f"M{left} {bottom}l{width} {-height}"))
    if plot.is_joined:
        grid.append(tag("path.curve", d="M" + "L".join(f"{x} {y}" for x, y in places)))
    dots = [
        tag("circle.filled" if dot.is_filled else "circle", tag("title", dot.hint), cx=x, cy=y, r=4, data_at=dot.row)
        for dot, (x, y) in zip(reversed(plot.dots), reversed(places), strict=True)
    ]
    return frame(label, svg("plot", left + width + 24, bottom + 44, grid, dots, most_scale=1.3))


def network(graph: Network, label: str) -> Markup:
    strips: list[list[Layout]] = [[]]
    for layout in layouts(graph):
        if sum(earlier.height for earlier in strips[-1]) > _STRIP_HEIGHT:
            strips.append([])
        strips[-1].append(layout)
    return frame(label, map(_strip, strips))


def _strip(parts: list[Layout]) -> Markup:
    groups, top = [], 0.0
    for layout in parts:
        arrows = [_arrow(layout, route, layout.network.arrows[ends]) for ends, route in layout.routes.items()]
        boxes = [_box(layout, node) for node in range(len(layout.network.boxes))]
        groups.append(tag("g", arrows, boxes, transform=f"translate(0 {top:.0f})"))
        top += layout.height + _PART_GAP
    return svg("graph", max(layout.width for layout in parts), top, groups)


def _arrow(layout: Layout, route: list[int], arrow: Arrow) -> Content:
    def at(along: float, across: float) -> str:
        return "{:.0f} {:.0f}".format(*layout.point(along, across))

    path, bend = "", layout.gap / 2
    for start, end in pairwise(route):
        along, across = layout.starts[layout.layer[start]] + layout.lengths[layout.layer[start]], layout.middles[start]
        to_along, to_across = layout.starts[layout.layer[end]] - 9, layout.middles[end]
        path += f"{'L' if path else 'M'}{at(along, across)}"
        path += f"C{at(along + bend, across)} {at(to_along - bend, to_across)} {at(to_along, to_across)}"
    width = 1.2 + 4 * arrow.strength
    half = 3 + width / 2
    corners = at(to_along, to_across - half), at(to_along + 9, to_across), at(to_along, to_across + half)
    head = tag("path.arrow", d=f"M{'L'.join(corners)}z")
    kind = "path.link.dashed" if arrow.is_dashed else "path.link"
    return tag(kind, tag("title", arrow.hint), d=path, style=f"stroke-width:{width:.1f}"), head


def _box(layout: Layout, node: int) -> Content:
    layer, breadth, lines = layout.layer[node], layout.breadths[node], layout.lines[node]
    left, top = map(round, layout.point(layout.starts[layer], layout.middles[node] - breadth / 2))
    width, height = map(round, layout.point(layout.lengths[layer], breadth))
    first = top + (height - len(lines) * LINE_HEIGHT) // 2 + 11
    texts = [tag("text", line, x=left + 8, y=first + at * LINE_HEIGHT) for at, line in enumerate(lines)]
    return tag("rect", x=left, y=top, width=width, height=height, rx=6), texts
