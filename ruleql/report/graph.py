"""The implicative graph as it is drawn: cycles collapsed, and implied edges left out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleql.report.reading import Record, grouped
from ruleql.results.reader import StoredResults

STRONGEST_FIRST = "intensity DESC, implication_index, a, b"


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
    beyond = [reached ^ sum(1 << at for at in cycle) for reached, cycle in cycles.items()]
    by_detour = [0] * len(beyond)
    for node, onward in enumerate(beyond):
        for at in _members(onward):
            by_detour[node] |= beyond[node_of[at]]
    kept: dict[tuple[int, int], Record] = {}
    for edge in edges:
        start, end = node_of[number[edge["a"]]], node_of[number[edge["b"]]]
        if start != end and not by_detour[start] >> number[edge["b"]] & 1:
            kept.setdefault((start, end), edge)
    return Graph([[names[at] for at in cycle] for cycle in cycles.values()], kept)


def dot(results: StoredResults) -> str:
    # The terminal needs this module, and not what writing files imports.
    from ruleql.report.files import SIGNATURE

    def quoted(*lines: str) -> str:
        escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
        return '"' + "\\n".join(escaped) + '"'

    query = f"SELECT table_name, a, b, intensity FROM implications WHERE edge ORDER BY {STRONGEST_FIRST}"
    lines = [f"// {SIGNATURE}", "digraph implications {", "  rankdir = LR", "  node [shape = box, style = rounded]"]
    for number, (table, edges) in enumerate(grouped(results.records(query), "table_name").items()):
        graph = reduced(edges)
        lines += [f"  subgraph cluster_{number} {{", f"    label = {quoted(table)}"]
        lines += [f"    v{number}_{at} [label = {quoted(*names)}]" for at, names in enumerate(graph.nodes)]
        lines += [
            f'    v{number}_{a} -> v{number}_{b} [label = "{edge["intensity"]:.3f}"]'
            for (a, b), edge in graph.edges.items()
        ]
        lines.append("  }")
    return "\n".join([*lines, "}", ""])
