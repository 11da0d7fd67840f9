"""The page's pictures, as SVG."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean
from textwrap import wrap

from ruleql.report.analysis_findings import Branch
from ruleql.report.findings import Record
from ruleql.report.graph import Graph
from ruleql.report.markup import Content, Markup, tag
from ruleql.report.rule_findings import evidence
from ruleql.report.wording import Wording
from ruleql.text import shorten

_LETTER, _LINE = 6.9, 15
_NODE_LETTERS, _NODE_VARIABLES = 28, 8
_LAYER_GAP, _NODE_GAP = 64, 12


def _svg(kind: str, label: str, width: float, height: float, *content: Content) -> Markup:
    # It may shrink a little to fit; on a phone it scrolls instead of becoming unreadable.
    style = f"max-width:{width:.0f}px;min-width:{width * 0.62:.0f}px"
    picture = tag(
        f"svg.{kind}", content, viewBox=f"0 0 {width:.0f} {height:.0f}", role="img", aria_label=label, style=style
    )
    return tag("div.scroll", picture, tabindex=0, role="group", aria_label=label)


def scatter(say: Wording, rules: Sequence[Record]) -> Markup:
    left, top, width, height = 58, 12, 470, 220
    widest = max(rule["support"] for rule in rules)
    step = next(s / 1000 for s in (0.01, 0.1, 0.25, 1, 2.5, 5, 10, 20, 50, 100, 200, 250) if s / 1000 * 4 >= widest)
    frame: list[Content] = []
    for at in range(5):
        x, y = left + width * at / 4, top + height * (1 - at / 4)
        support = say.number(step * at * 100, len(f"{step * 100:g}".partition(".")[2])) + "%"
        frame += [tag("path.grid", d=f"M{left} {y}h{width}M{x} {top}v{height}")]
        frame += [tag("text", say.percent(at / 4), x=left - 6, y=y + 4, text_anchor="end")]
        frame += [tag("text", support, x=x, y=top + height + 16, text_anchor="middle")]
    frame += [tag("text", say("head support"), x=left + width / 2, y=top + height + 36, text_anchor="middle")]
    frame += [
        tag(
            "text",
            say("head confidence"),
            transform=f"translate(12 {top + height / 2}) rotate(-90)",
            text_anchor="middle",
        )
    ]
    dots = (
        tag(
            "circle.reliable" if rule["reliable"] else "circle",
            tag("title", shorten(f"{rule['rank']}. {rule['premise']} → {rule['decision']}", 160)),
            cx=round(left + width * rule["support"] / (4 * step), 1),
            cy=round(top + height * (1 - rule["confidence"]), 1),
            r=4,
        )
        for rule in reversed(rules)
    )
    return _svg("plot", say("plot"), left + width + 24, top + height + 44, frame, dots)


def dendrogram(say: Wording, label: str, roots: Sequence[Branch]) -> Markup:
    """Variables on the left, and each merge one step to the right of what it joins."""
    leaves: list[str] = []
    joints: list[tuple[int, float, Branch, list[tuple[int, float]]]] = []

    def place(branch: Branch) -> tuple[int, float]:
        if not branch.children:
            leaves.append(branch.name)
            return 0, len(leaves) * 22.0 - 8
        children = [place(child) for child in branch.children]
        joints.append((max(depth for depth, _ in children) + 1, fmean(y for _, y in children), branch, children))
        return joints[-1][:2]

    for root in roots:
        place(root)
    margin, step = min(max(map(len, leaves)), 48) * _LETTER + 14, 46
    content: list[Content] = [
        tag("text", shorten(name, 48), tag("title", name), x=margin - 6, y=at * 22 + 18, text_anchor="end")
        for at, name in enumerate(leaves)
    ]
    for depth, y, branch, ((first, top), (second, bottom)) in joints:
        x = margin + depth * step
        content.append(
            tag("path.link", d=f"M{margin + first * step:.0f} {top}H{x:.0f}V{bottom}H{margin + second * step:.0f}")
        )
        content.append(tag("text.value", say.number(branch.value, 3), x=x + 4, y=y - 3))
    return _svg("tree", label, margin + (max(joint[0] for joint in joints) + 1) * step, len(leaves) * 22 + 6, content)


class _Layout:
    """Layers from left to right. An edge that skips layers runs through a waypoint in each."""

    def __init__(self, graph: Graph) -> None:
        self.lines = [list(_label(names)) for names in graph.nodes]
        self.layer = _layers(graph)
        self.routes: dict[tuple[int, int], list[int]] = {}
        self.neighbours: defaultdict[int, list[int]] = defaultdict(list)
        for start, end in graph.edges:
            between = range(self.layer[start] + 1, self.layer[end])
            self.routes[start, end] = [start, *range(len(self.layer), len(self.layer) + len(between)), end]
            self.layer += between
            self.lines += [[] for _ in between]
            for a, b in pairwise(self.routes[start, end]):
                self.neighbours[a].append(b)
                self.neighbours[b].append(a)
        self.heights = [len(lines) * _LINE + 10 if lines else 0 for lines in self.lines]
        self.widths = [0.0] * (max(self.layer) + 1)
        for layer, lines in zip(self.layer, self.lines, strict=True):
            self.widths[layer] = max([self.widths[layer], *(len(line) * _LETTER + 16 for line in lines)])
        self.lefts = [2 + sum(self.widths[:layer]) + layer * _LAYER_GAP for layer in range(len(self.widths))]
        self.y = [0.0] * len(self.layer)
        self.height = 2.0
        for component in self._components():
            self._arrange(component)

    def _components(self) -> Iterator[list[int]]:
        seen: set[int] = set()
        for first in range(len(self.layer)):
            if first not in seen:
                seen.add(first)
                component = [first]
                for node in component:
                    component += (
                        fresh := [other for other in dict.fromkeys(self.neighbours[node]) if other not in seen]
                    )
                    seen.update(fresh)
                yield component

    def _arrange(self, component: list[int]) -> None:
        """Sweeps back and forth, drawing each node towards its neighbours in the layer just placed."""
        layers = [[node for node in component if self.layer[node] == layer] for layer in range(len(self.widths))]
        for nodes in layers:
            self._stack(nodes, dict.fromkeys(nodes, 0.0))
        for sweep in range(9):
            side = 1 if sweep % 2 else -1
            for nodes in layers[::-side]:
                facing = {
                    node: [n for n in self.neighbours[node] if self.layer[n] == self.layer[node] + side]
                    for node in nodes
                }
                self._stack(
                    nodes,
                    {node: fmean(self.y[n] for n in facing[node] or self.neighbours[node] or [node]) for node in nodes},
                )
        shift = self.height - min(self.y[node] - self.heights[node] / 2 for node in component)
        for node in component:
            self.y[node] += shift
        self.height = max(self.y[node] + self.heights[node] / 2 for node in component) + 2 * _NODE_GAP

    def _stack(self, nodes: list[int], wanted: dict[int, float]) -> None:
        """As near to where they want to be as they can get without overlapping."""
        nodes.sort(key=wanted.__getitem__)
        offsets, bottom = [], 0.0
        runs: list[list[float]] = []
        for node in nodes:
            offsets.append(bottom + self.heights[node] / 2)
            bottom += self.heights[node] + _NODE_GAP
            runs.append([wanted[node] - offsets[-1]])
            while len(runs) > 1 and fmean(runs[-2]) > fmean(runs[-1]):
                runs[-2:] = [runs[-2] + runs[-1]]
        for node, offset, shift in zip(nodes, offsets, (fmean(run) for run in runs for _ in run), strict=True):
            self.y[node] = offset + shift


def _label(names: Sequence[str]) -> Iterator[str]:
    for at, name in enumerate(names[:_NODE_VARIABLES]):
        yield from wrap(("⇔ " if at else "") + name, _NODE_LETTERS, max_lines=3, placeholder="…")
    if len(names) > _NODE_VARIABLES:
        yield f"… (+{len(names) - _NODE_VARIABLES})"


def _layers(graph: Graph) -> list[int]:
    """Each node as far right as its successors allow, which keeps edges short."""
    successors: dict[int, list[int]] = {node: [] for node in range(len(graph.nodes))}
    for start, end in graph.edges:
        successors[start].append(end)
    depth: dict[int, int] = {}
    for node in (order := list(TopologicalSorter(successors).static_order())):
        depth[node] = max((depth[end] + 1 for end in successors[node]), default=0)
    layer = {node: max(depth.values()) - depth[node] for node in order}
    for node in reversed(order):
        if before := [layer[start] for start, end in graph.edges if end == node]:
            layer[node] = max(before) + 1
    return [layer[node] for node in range(len(graph.nodes))]


def implicative_graph(say: Wording, graph: Graph) -> Markup:
    layout = _Layout(graph)
    content: list[Content] = []
    for ends, route in layout.routes.items():
        path = ""
        for a, b in pairwise(route):
            x, y = layout.lefts[layout.layer[a]] + layout.widths[layout.layer[a]], layout.y[a]
            to_x, to_y = layout.lefts[layout.layer[b]] - 7, layout.y[b]
            path += f"{'L' if path else 'M'}{x:.0f} {y:.0f}"
            path += f"C{x + 30:.0f} {y:.0f} {to_x - 30:.0f} {to_y:.0f} {to_x:.0f} {to_y:.0f}"
        edge = graph.edges[ends]
        title = tag("title", f"{shorten(edge['a'], 100)} → {shorten(edge['b'], 100)}: {evidence(say, edge)}")
        content += [tag("path.link", title, d=path), tag("path.arrow", d=f"M{to_x:.0f} {to_y - 4:.0f}l7 4l-7 4z")]
    for node, lines in enumerate(layout.lines[: len(graph.nodes)]):
        layer, top = layout.layer[node], layout.y[node] - layout.heights[node] / 2
        content.append(
            tag("rect", x=layout.lefts[layer], y=top, width=layout.widths[layer], height=layout.heights[node], rx=6)
        )
        content += [
            tag("text", line, x=layout.lefts[layer] + 8, y=top + 16 + at * _LINE) for at, line in enumerate(lines)
        ]
    return _svg("graph", say("graph"), layout.lefts[-1] + layout.widths[-1] + 2, layout.height, content)
