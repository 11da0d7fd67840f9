"""`implications`: the reliable pairs, their graph, those that may be chance, and the two trees."""

from collections.abc import Iterator

from ruleql.report.blocks import Block, Details, Heading, Listing, Section, Sentence, sentences
from ruleql.report.evidence import weighting
from ruleql.report.graph import STRONGEST_FIRST
from ruleql.report.reading import Reading, Record, grouped
from ruleql.report.sections.implications.edges import Edges
from ruleql.report.sections.implications.names import Names
from ruleql.report.sections.implications.questions import by_question
from ruleql.report.sections.implications.trees import tree_blocks
from ruleql.report.wording import Wording

_SUMMARY_SIZES = (5, 3, 2, 1)
_LISTED = 10
_LISTED_BRIEFLY = 3
_EDGES = f"FROM implications WHERE table_name = ? AND edge ORDER BY {STRONGEST_FIRST} LIMIT ?"
_DOUBTFUL = f"FROM implications WHERE table_name = ? AND edge AND NOT reliable ORDER BY {STRONGEST_FIRST} LIMIT ?"
_TOTALS = """
    SELECT count(*) FILTER (edge) AS edges, count(*) FILTER (edge AND reliable) AS reliable,
        count(*) FILTER (edge AND NOT reliable) AS doubtful, min(n) < max(n) AS has_gaps, bool_or(graded) AS has_grades
    FROM implications WHERE table_name = ?
"""
_MERGES = """
    SELECT *, max(level) OVER (PARTITION BY kind) AS levels FROM trees
    WHERE table_name = ? QUALIFY level <= ? ORDER BY kind DESC, level
"""


def sections(reading: Reading) -> Iterator[Section]:
    for settings in reading.records("FROM implication_sets") if reading.tables else ():
        yield _section(reading.of_table(settings["table_name"]), settings)


def _section(reading: Reading, settings: Record) -> Section:
    say, table, budget = reading.say, settings["table_name"], reading.budget
    [totals] = reading.records(_TOTALS, table)
    drawn = reading.records(_EDGES, table, budget.implications)
    # Format 1 did not test pairs, so there `reliable` is null and every edge leads.
    leading = [edge for edge in drawn[:_LISTED] if edge["reliable"] is not False]
    doubtful = reading.records(_DOUBTFUL, table, _LISTED_BRIEFLY if budget.is_brief else _LISTED)
    merges = reading.records(_MERGES, table, budget.merges)
    variables = [edge[end] for edge in (*drawn, *doubtful) for end in "ab"]
    names = Names(reading, table, [*variables, *(name for merge in merges for name in merge["members"])])
    edges = Edges(say, names, reading.is_weighted(table))

    said = _verdict(say, settings, totals)
    if drawn and edges.is_weighted:
        said.append(weighting(say, drawn[0]["people"]))
    opening = Sentence(" ".join(said + reading.notes("implications", table)))
    strongest = list(map(edges.item, leading))
    body: list[Block] = [opening, Listing(strongest)]
    body += sentences(reading.more(totals["edges"] - totals["doubtful"] - len(leading), "implications"), "quiet")
    if doubtful:
        listed = Listing([edges.item(edge)._replace(tone="plain") for edge in doubtful])
        rest = sentences(reading.more(totals["doubtful"] - len(doubtful), "implications"), "quiet")
        body.append(Details(say("implications_doubtful"), [listed, *rest]))
    if drawn and not budget.is_brief:
        key = say("graph_key") + (f" {say('graph_key doubtful')}" if drawn[-1]["reliable"] is False else "")
        body += [Heading(say("graph")), Sentence(key, "quiet")]
        body += by_question(reading, table, edges.graphs(drawn, totals))
    for kind, own in grouped(merges, "kind").items():
        body += tree_blocks(reading, names, kind, own)
    summaries = (_summary(say, edges, leading[:size]) for size in _SUMMARY_SIZES)
    return Section(
        title=say("implications", name=table),
        body=body,
        summary=next(summaries),
        caveat=say("not_causes"),
        summary_title=say("brief implications"),
        link=say("link implications"),
        shorter=summaries,
        terms=["intensity", "index"],
    )


def _summary(say: Wording, edges: Edges, leading: list[Record]) -> list[Block]:
    if not leading:
        return [Sentence(say("no_findings rounded" if say.rounded_to else "no_pattern", n=None))]
    untested = [say("implications_untested")] * (leading[0]["reliable"] is None)
    return [Listing(list(map(edges.headline, leading))), *sentences(untested, "quiet")]


def _verdict(say: Wording, settings: Record, totals: Record) -> list[str]:
    said = [say("implications_found", edges=totals["edges"], threshold=settings["threshold"], n=settings["variables"])]
    reliable, doubtful = totals["reliable"], totals["doubtful"]
    if not reliable and not doubtful:
        return said + [say("implications_caveat")] * bool(totals["edges"])
    if reliable and doubtful:
        said.append(say("implications_reliable some", reliable=reliable, doubtful=doubtful))
    else:
        said.append(say("implications_reliable all" if reliable else "implications_reliable none"))
    if totals["has_gaps"]:
        said.append(say("implications_bases"))
    if totals["has_grades"]:
        said.append(say("implications_grades"))
    return said
