"""`implications`: the strongest pairs, their graph, and the two trees."""

from collections.abc import Iterator

from ruleql.report.blocks import (
    Block,
    Branch,
    Figure,
    Heading,
    Item,
    Listing,
    Network,
    Section,
    Sentence,
    Steps,
    Tree,
    sentences,
)
from ruleql.report.evidence import evidence, weighting
from ruleql.report.graph import STRONGEST_FIRST, reduced
from ruleql.report.reading import Reading, Record, grouped
from ruleql.report.wording import Wording
from ruleql.text import shorten

_LISTED = 10
_LISTED_IN_SUMMARY = 3
_GRAPH_STEPS = (8, 15, 30, 60, 120, 240)
_FIRST_GRAPH = 30
_EDGES = f"FROM implications WHERE table_name = ? AND edge ORDER BY {STRONGEST_FIRST} LIMIT ?"
_EDGE_COUNT = "SELECT count(*) AS edges FROM implications WHERE table_name = ? AND edge"
_MERGES = """
    SELECT *, max(level) OVER (PARTITION BY kind) AS levels FROM trees
    WHERE table_name = ? QUALIFY level <= ? ORDER BY kind DESC, level
"""


def sections(reading: Reading) -> Iterator[Section]:
    for settings in reading.records("FROM implication_sets") if reading.tables else ():
        yield _section(reading, settings)


def _section(reading: Reading, settings: Record) -> Section:
    say, table = reading.say, settings["table_name"]
    is_weighted = reading.is_weighted(table)
    edges = reading.records(_EDGES, table, reading.budget.implications)
    count = reading.records(_EDGE_COUNT, table)[0]["edges"]
    said = [say("implications_found", edges=count, threshold=settings["threshold"], n=settings["variables"])]
    if edges:
        said.append(say("implications_caveat"))
    if edges and is_weighted:
        said.append(weighting(say, edges[0]["people"]))
    opening = Sentence(" ".join(said + reading.notes("implications", table)))
    strongest = [_item(say, edge, is_weighted) for edge in edges[:_LISTED]]

    body: list[Block] = [opening]
    if edges and not reading.budget.is_brief:
        body += [Heading(say("graph")), Sentence(say("graph_key"), "quiet"), _graphs(say, edges, count, is_weighted)]
    body.append(Listing(strongest))
    body += sentences(reading.more(count - len(strongest), "implications"), "quiet")
    for kind, merges in grouped(reading.records(_MERGES, table, reading.budget.merges), "kind").items():
        body += _tree(say, kind, merges)
    summary: list[Block] = [opening, Listing(strongest[:_LISTED_IN_SUMMARY])]
    return Section(say("implications", name=table), body, summary, caveat=say("not_causes"))


def _arrow(edge: Record) -> str:
    return f"{shorten(edge['a'], 200)} → {shorten(edge['b'], 200)}"


def _item(say: Wording, edge: Record, is_weighted: bool) -> Item:
    strength = say("intensity", intensity=edge["intensity"], index=edge["implication_index"]) if edge["n_a"] else ""
    return Item(_arrow(edge), [Sentence(evidence(say, edge, is_weighted) + strength)], "strong")


def _graphs(say: Wording, edges: list[Record], count: int, is_weighted: bool) -> Steps:
    """The graph of ever more of the strongest edges."""
    sizes = sorted({min(size, len(edges)) for size in _GRAPH_STEPS})
    figures = []
    for size in sizes:
        graph = reduced(edges[:size])
        hints = {ends: f"{_arrow(edge)}: {evidence(say, edge, is_weighted)}" for ends, edge in graph.edges.items()}
        weakest = edges[size - 1]
        caption = say(
            "graph_step", shown=size, n=count, intensity=weakest["intensity"], index=weakest["implication_index"]
        )
        figures.append(Figure(caption, Network(graph.nodes, hints)))
    first = max(at for at, size in enumerate(sizes) if size <= _FIRST_GRAPH)
    return Steps(say("threshold"), figures, first)


def _tree(say: Wording, kind: str, merges: list[Record]) -> Iterator[Block]:
    # Branches are told apart by identity, since comparing them would walk whole subtrees.
    branch_of: dict[str, Branch] = {}
    for merge in merges:
        joined = [branch_of.get(name) or Branch(name) for name in merge["members"]]
        children = {id(branch): branch for branch in joined}
        merged = Branch(say.number(merge["value"], 3), tuple(children.values()))
        branch_of |= dict.fromkeys(merge["members"], merged)
    roots = {id(branch): branch for branch in branch_of.values()}
    title = say(f"tree {kind}")
    yield Heading(title)
    yield Tree(title, list(roots.values()))
    if (levels := merges[0]["levels"]) > len(merges):
        yield Sentence(say("tree_cut", shown=len(merges), n=levels), "quiet")
