"""The implicative graph as it is drawn: cycles collapsed, and an edge left out where a detour is as strong."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ruleql.report.reading import Record, grouped
from ruleql.results.reader import StoredResults

STRONGEST_FIRST = "reliable DESC, intensity DESC, implication_index, a, b"


class Graph(NamedTuple):
    """Implications with no cycle among them."""

    nodes: list[list[str]]
    """Each node's variables, which all imply each other."""
    edges: dict[tuple[int, int], Record]
    """The strongest implication between each two nodes that keep an edge."""


def _members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def reduced(edges: Sequence[Record]) -> Graph:
    """`edges` come strongest first. A set of variables is an integer, with one bit a variable."""
    names = list(dict.fromkeys(edge[end] for edge in edges for end in "ab"))
    number = {name: at for at, name in enumerate(names)}
    reach = [1 << at for at in range(len(names))]
    for edge in edges:
        reach[number[edge["a"]]] |= 1 << number[edge["b"]]
    for middle in range(len(names)):
        bit, onward = 1 << middle, reach[middle]
        reach = [reached | onward if reached & bit else reached for reached in reach]

    # Variables on one cycle reach exactly the same variables.
    cycles: dict[int, list[int]] = {}
    for at, reached in enumerate(reach):
        cycles.setdefault(reached, []).append(at)
    node_of = {at: node for node, cycle in enumerate(cycles.values()) for at in cycle}
    direct: dict[tuple[int, int], Record] = {}
    for edge in edges:
        start, end = node_of[number[edge["a"]]], node_of[number[edge["b"]]]
        if start != end:
            direct.setdefault((start, end), edge)
    nodes = [[names[at] for at in cycle] for cycle in cycles.values()]
    return Graph(nodes, {ends: direct[ends] for ends in _stronger_than_detours(direct, len(nodes))})


def _stronger_than_detours(edges: dict[tuple[int, int], Record], nodes: int) -> Iterator[tuple[int, int]]:
    """A detour is as strong as its weakest edge, so paths are built up from the strongest."""
    after, before = [0] * nodes, [0] * nodes
    for _, tied in groupby(edges, lambda ends: (edges[ends]["intensity"], edges[ends]["implication_index"])):
        new = [(start, end) for start, end in tied if not after[start] >> end & 1]
        for start, end in new:
            sources, targets = before[start] | 1 << start, after[end] | 1 << end
            for source in _members(sources & ~before[end]):
                after[source] |= targets
            for target in _members(targets):
                before[target] |= sources
        yield from ((start, end) for start, end in new if not after[start] & before[end])


def dot(results: StoredResults) -> str:
    # The terminal needs this module, and not what writing files imports.
    from ruleql.report.files import SIGNATURE

    def quoted(*lines: str) -> str:
        escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
        return '"' + "\\n".join(escaped) + '"'

    query = f"""
        SELECT table_name, a, b, intensity, implication_index, reliable FROM implications
        WHERE edge ORDER BY {STRONGEST_FIRST}"""
    lines = [f"// {SIGNATURE}", "digraph implications {", "  rankdir = LR", "  node [shape = box, style = rounded]"]
    for number, (table, edges) in enumerate(grouped(results.records(query), "table_name").items()):
        graph = reduced(edges)
        lines += [f"  subgraph cluster_{number} {{", f"    label = {quoted(table)}"]
        lines += [f"    v{number}_{at} [label = {quoted(*names)}]" for at, names in enumerate(graph.nodes)]
        for (a, b), edge in graph.edges.items():
            style = ", style = dashed" if edge["reliable"] is False else ""
            lines.append(f'    v{number}_{a} -> v{number}_{b} [label = "{edge["intensity"]:.3f}"{style}]')
        lines.append("  }")
    return "\n".join([*lines, "}", ""])
