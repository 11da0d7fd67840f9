"""Where the boxes and arrows of a network go."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean
from textwrap import wrap

from ruleql.report.blocks import Network

LETTER_WIDTH, LINE_HEIGHT = 7.2, 15
PRINTED_WIDTH = 740
"""The most that a sheet holds while text of 12 px stays above 11."""
_NODE_NAMES = 8
_NODE_GAP = 12
_MOST_TURNED = 30
"""With more boxes, a graph is no narrower from top to bottom."""


def layouts(network: Network) -> Iterator["Layout"]:
    """One for each connected part: the first that fits on a sheet, or else the narrowest."""
    for part in _connected_parts(network):
        directions = (False, True) if len(part.boxes) <= _MOST_TURNED else (False,)
        tried = []
        for letters, is_downward in ((letters, down) for letters in (28, 16) for down in directions):
            tried.append(Layout(part, letters, is_downward))
            if tried[-1].width <= PRINTED_WIDTH:
                break
        yield min(tried, key=lambda layout: layout.width)


class Layout:
    """A connected network in layers. An edge that skips layers runs through a waypoint in each.

    Places are given along the arrows and across them, whichever way those run.
    """

    def __init__(self, network: Network, letters: int, is_downward: bool) -> None:
        self.network, self.is_downward = network, is_downward
        self.gap = 40 if is_downward or letters < 20 else 56
        self.lines = [list(_label(names, letters)) for names in network.boxes]
        self.layer = _layers(network)
        self.routes: dict[tuple[int, int], list[int]] = {}
        self._neighbours: defaultdict[int, list[int]] = defaultdict(list)
        for start, end in network.arrows:
            between = range(self.layer[start] + 1, self.layer[end])
            self.routes[start, end] = [start, *range(len(self.layer), len(self.layer) + len(between)), end]
            self.layer += between
            self.lines += [[] for _ in between]
            for a, b in pairwise(self.routes[start, end]):
                self._neighbours[a].append(b)
                self._neighbours[b].append(a)
        widths = [max(map(len, lines)) * LETTER_WIDTH + 16 if lines else 0 for lines in self.lines]
        heights = [len(lines) * LINE_HEIGHT + 10.0 if lines else 0 for lines in self.lines]
        lengths, self.breadths = (heights, widths) if is_downward else (widths, heights)
        self.lengths = [0.0] * (max(self.layer) + 1)
        """Of each layer, along the arrows."""
        for layer, length in zip(self.layer, lengths, strict=True):
            self.lengths[layer] = max(self.lengths[layer], length)
        self.starts = [2 + sum(self.lengths[:layer]) + layer * self.gap for layer in range(len(self.lengths))]
        self.middles = [0.0] * len(self.layer)
        """Of each node, across the arrows."""
        across = self._arrange()
        self.width, self.height = self.point(self.starts[-1] + self.lengths[-1] + 2, across + 2)

    def point(self, along: float, across: float) -> tuple[float, float]:
        """As x and y."""
        return (across, along) if self.is_downward else (along, across)

    def _arrange(self) -> float:
        """Sweeps back and forth, drawing each node towards its neighbours in the layer just placed.

        Returns the room that this takes across the arrows.
        """
        every = range(len(self.layer))
        layers = [[node for node in every if self.layer[node] == layer] for layer in range(len(self.lengths))]
        for nodes in layers:
            self._stack(nodes, dict.fromkeys(nodes, 0.0))
        for sweep in range(9):
            side = 1 if sweep % 2 else -1
            for nodes in layers[::-side]:
                self._stack(nodes, {node: self._wanted(node, side) for node in nodes})
        shift = 2 - min(self.middles[node] - self.breadths[node] / 2 for node in every)
        self.middles = [middle + shift for middle in self.middles]
        return max(self.middles[node] + self.breadths[node] / 2 for node in every)

    def _wanted(self, node: int, side: int) -> float:
        neighbours = self._neighbours[node]
        facing = [other for other in neighbours if self.layer[other] == self.layer[node] + side]
        return fmean([self.middles[other] for other in facing or neighbours or [node]])

    def _stack(self, nodes: list[int], wanted: dict[int, float]) -> None:
        """As near to where they want to be as they can get without overlapping."""
        nodes.sort(key=wanted.__getitem__)
        offsets, end = [], 0.0
        runs: list[list[float]] = []
        for node in nodes:
            offsets.append(end + self.breadths[node] / 2)
            end += self.breadths[node] + _NODE_GAP
            runs.append([wanted[node] - offsets[-1]])
            while len(runs) > 1 and fmean(runs[-2]) > fmean(runs[-1]):
                runs[-2:] = [runs[-2] + runs[-1]]
        shifts = [shift for run in runs for shift in [fmean(run)] * len(run)]
        for node, offset, shift in zip(nodes, offsets, shifts, strict=True):
            self.middles[node] = offset + shift


def _connected_parts(network: Network) -> Iterator[Network]:
    joined = {node: frozenset([node]) for node in range(len(network.boxes))}
    for start, end in network.arrows:
        group = joined[start] | joined[end]
        joined |= dict.fromkeys(group, group)
    for group in dict.fromkeys(joined.values()):
        place = {node: at for at, node in enumerate(sorted(group))}
        arrows = {(place[start], place[end]): arrow for (start, end), arrow in network.arrows.items() if start in group}
        yield Network([network.boxes[node] for node in place], arrows)


def _label(names: Sequence[str], letters: int) -> Iterator[str]:
    for at, name in enumerate(names[:_NODE_NAMES]):
        yield from wrap(("⇔ " if at else "") + name, letters, break_long_words=False)
    if len(names) > _NODE_NAMES:
        yield f"… (+{len(names) - _NODE_NAMES})"


def _layers(network: Network) -> list[int]:
    """Each node as far along as its successors allow, which keeps edges short."""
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
    return [layer[node] for node in range(len(network.boxes))]
