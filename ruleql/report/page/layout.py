"""Where the boxes and arrows of a network go."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean
from textwrap import wrap

from ruleql.report.blocks import Network

LETTER_WIDTH, LINE_HEIGHT = 7.2, 15
_NODE_LETTERS, _NODE_NAMES = 28, 8
_LAYER_GAP, _NODE_GAP = 64, 12


class Layout:
    """Layers from left to right. An edge that skips layers runs through a waypoint in each."""

    def __init__(self, network: Network) -> None:
        self.lines = [list(_label(names)) for names in network.boxes]
        self.layer = _layers(network)
        self.routes: dict[tuple[int, int], list[int]] = {}
        self.neighbours: defaultdict[int, list[int]] = defaultdict(list)
        for start, end in network.arrows:
            between = range(self.layer[start] + 1, self.layer[end])
            self.routes[start, end] = [start, *range(len(self.layer), len(self.layer) + len(between)), end]
            self.layer += between
            self.lines += [[] for _ in between]
            for a, b in pairwise(self.routes[start, end]):
                self.neighbours[a].append(b)
                self.neighbours[b].append(a)
        self.heights = [len(lines) * LINE_HEIGHT + 10 if lines else 0 for lines in self.lines]
        self.widths = [0.0] * (max(self.layer) + 1)
        for layer, lines in zip(self.layer, self.lines, strict=True):
            self.widths[layer] = max([self.widths[layer], *(len(line) * LETTER_WIDTH + 16 for line in lines)])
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
                    fresh = [other for other in dict.fromkeys(self.neighbours[node]) if other not in seen]
                    component += fresh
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
    for at, name in enumerate(names[:_NODE_NAMES]):
        yield from wrap(("⇔ " if at else "") + name, _NODE_LETTERS)
    if len(names) > _NODE_NAMES:
        yield f"… (+{len(names) - _NODE_NAMES})"


def _layers(network: Network) -> list[int]:
    """Each node as far right as its successors allow, which keeps edges short."""
    successors: dict[int, list[int]] = {node: [] for node in range(len(network.boxes))}
    for start, end in network.arrows:
        successors[start].append(end)
    depth: dict[int, int] = {}
    for node in (order := list(TopologicalSorter(successors).static_order())):
        depth[node] = max((depth[end] + 1 for end in successors[node]), default=0)
    layer = {node: max(depth.values()) - depth[node] for node in order}
    for node in reversed(order):
        if before := [layer[start] for start, end in network.arrows if end == node]:
            layer[node] = max(before) + 1
    # What is not joined to the longest path starts at the left, where a narrow screen shows it.
    joined = {node: {node} for node in order}
    for start, end in network.arrows:
        group = joined[start] | joined[end]
        joined |= dict.fromkeys(group, group)
    return [layer[node] - min(layer[other] for other in joined[node]) for node in range(len(network.boxes))]
