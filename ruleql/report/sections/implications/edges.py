"""Implications as sentences, and as a graph."""

from typing import NamedTuple

from ruleql.report.blocks import Arrow, Figure, Item, Network, Sentence, Steps
from ruleql.report.evidence import evidence
from ruleql.report.graph import reduced
from ruleql.report.rates import group_rate, picture
from ruleql.report.reading import Record, ratio
from ruleql.report.sections.implications.names import Names
from ruleql.report.wording import Wording

_GRAPH_STEPS = (4, 8, 15, 30, 60, 120, 240)
_FIRST_GRAPH = 15


class Edges(NamedTuple):
    """Puts one table's stored implications into words and arrows."""

    say: Wording
    names: Names
    is_weighted: bool

    def item(self, edge: Record) -> Item:
        strength = self.say("intensity", intensity=edge["intensity"], index=edge["implication_index"])
        return Item(self._arrow(edge), [Sentence(self._evidence(edge) + (strength if edge["n_a"] else ""))], "strong")

    def headline(self, edge: Record) -> Item:
        """For the brief."""
        say, share, base = self.say, ratio(edge["n_ab"], edge["n_a"]), ratio(edge["n_b"], edge["n"])
        premise, conclusion = self.names.phrase(edge["a"]), self.names.phrase(edge["b"])
        if edge["graded"] or share is None:
            return Item(say("goes_with", premise=premise, conclusion=conclusion))
        group = group_rate(say, premise, share, edge["people"], self.is_weighted)
        return Item(say("implication", conclusion=conclusion, group=group, base=base), picture(say, share, base))

    def _arrow(self, edge: Record) -> str:
        return f"{self.names.phrase(edge['a'])} → {self.names.phrase(edge['b'])}"

    def _evidence(self, edge: Record) -> str:
        if not (edge["graded"] and edge["n_a"]):
            return evidence(self.say, edge, self.is_weighted)
        # Sums of grades are no people, and their ratios are means.
        sides = "".join(end for end in "ab" if self.names.is_graded(edge[end]))
        mean, base = ratio(edge["n_ab"], edge["n_a"]), ratio(edge["n_b"], edge["n"])
        return self.say(f"evidence graded {sides}", mean=mean, base=base, people=edge["people"])

    def graphs(self, edges: list[Record], totals: Record) -> Steps:
        """Ever more of the edges, which come reliable first. The first that is shown has none that may be chance."""
        leading = totals["reliable"] or totals["edges"]
        sizes = sorted({_with_ties(edges, size) for size in (*_GRAPH_STEPS, leading)})
        figures = [Figure(self._caption(edges[:size], totals), self._network(edges[:size])) for size in sizes]
        first = max(at for at, size in enumerate(sizes) if size <= min(_FIRST_GRAPH, leading) or at == 0)
        return Steps(self.say("graph_slider"), figures, first)

    def _caption(self, edges: list[Record], totals: Record) -> str:
        weakest, reliable = edges[-1], totals["reliable"]
        if 0 < reliable < len(edges):
            return self.say("graph_step mixed", reliable=reliable, doubtful=len(edges) - reliable)
        key = "graph_step reliable" if reliable else "graph_step"
        intensity, index = weakest["intensity"], weakest["implication_index"]
        return self.say(key, shown=len(edges), n=reliable or totals["edges"], intensity=intensity, index=index)

    def _network(self, edges: list[Record]) -> Network:
        graph, indices = reduced(edges), [edge["implication_index"] for edge in edges]
        weakest = max(indices)
        spread = max(weakest - min(indices), 1)
        arrows = {
            ends: Arrow(
                f"{self._arrow(edge)}: {self._evidence(edge)}",
                (weakest - edge["implication_index"]) / spread,
                is_dashed=edge["reliable"] is False,
            )
            for ends, edge in graph.edges.items()
        }
        return Network([list(map(self.names.label, node)) for node in graph.nodes], arrows)


def _with_ties(edges: list[Record], size: int) -> int:
    """A step is a threshold, so it takes in every edge that is as strong as its weakest."""
    strengths = [(edge["reliable"], edge["intensity"], edge["implication_index"]) for edge in edges]
    weakest = strengths[min(size, len(edges)) - 1]
    return strengths.index(weakest) + strengths.count(weakest)
