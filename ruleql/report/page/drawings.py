"""The page's pictures, as SVG."""

from itertools import pairwise

from ruleql.report.blocks import Arrow, Network, Scatter
from ruleql.report.page.layout import LINE_HEIGHT, Layout
from ruleql.report.page.markup import Content, Markup, tag

_PAGE_HEIGHT = 950
_LEGIBLE = 0.93
"""The scale at which text of 12 px is still 11."""


def svg(kind: str, label: str, width: float, height: float, *content: Content, most_scale: float = 1) -> Markup:
    # It may shrink a little to fit; on a phone it scrolls instead of becoming unreadable.
    style = f"max-width:{width * most_scale:.0f}px;min-width:{width * _LEGIBLE:.0f}px"
    picture = tag(
        f"svg.{kind}", content, viewBox=f"0 0 {width:.0f} {height:.0f}", role="img", aria_label=label, style=style
    )
    frame = "div.scroll.tall" if height > _PAGE_HEIGHT else "div.scroll"
    return tag(frame, picture, tabindex=0, role="group", aria_label=label)


def scatter(plot: Scatter, label: str) -> Markup:
    left, top, width, height = 58, 12, 280, 220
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
    upright = f"translate(14 {top + height / 2}) rotate(-90)"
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
        tag("circle.filled" if dot.is_filled else "circle", tag("title", dot.hint), cx=x, cy=y, r=4, data_at=dot.row)
        for dot, (x, y) in zip(reversed(plot.dots), reversed(places), strict=True)
    ]
    return svg("plot", label, left + width + 24, bottom + 44, frame, dots, most_scale=1.3)


def network(graph: Network, label: str) -> Markup:
    layout = Layout(graph)
    arrows = [_arrow(layout, route, graph.arrows[ends]) for ends, route in layout.routes.items()]
    boxes = [_box(layout, node) for node in range(len(graph.boxes))]
    width = layout.lefts[-1] + layout.widths[-1] + 2
    return svg("graph", label, width, layout.height, arrows, boxes)


def _arrow(layout: Layout, route: list[int], arrow: Arrow) -> Content:
    path = ""
    for start, end in pairwise(route):
        x, y = layout.lefts[layout.layer[start]] + layout.widths[layout.layer[start]], layout.y[start]
        to_x, to_y = layout.lefts[layout.layer[end]] - 9, layout.y[end]
        path += f"{'L' if path else 'M'}{x:.0f} {y:.0f}"
        path += f"C{x + 30:.0f} {y:.0f} {to_x - 30:.0f} {to_y:.0f} {to_x:.0f} {to_y:.0f}"
    width = 1.2 + 4 * arrow.strength
    half = 3 + width / 2
    head = tag("path.arrow", d=f"M{to_x:.0f} {to_y - half:.1f}l9 {half:.1f}l-9 {half:.1f}z")
    kind = "path.link.dashed" if arrow.is_dashed else "path.link"
    return tag(kind, tag("title", arrow.hint), d=path, style=f"stroke-width:{width:.1f}"), head


def _box(layout: Layout, node: int) -> Content:
    layer, height = layout.layer[node], layout.heights[node]
    left, top = layout.lefts[layer], layout.y[node] - height / 2
    lines = [tag("text", line, x=left + 8, y=top + 16 + at * LINE_HEIGHT) for at, line in enumerate(layout.lines[node])]
    return tag("rect", x=left, y=top, width=layout.widths[layer], height=height, rx=6), lines
