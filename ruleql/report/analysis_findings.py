"""What there is to say about reductions and implications."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleql.report.findings import Findings, Record, grouped

STRONGEST_FIRST = "intensity DESC, implication_index, a, b"
_EDGES = f"FROM implications WHERE table_name = ? AND edge ORDER BY {STRONGEST_FIRST} LIMIT ?"


class ReductionFinding(NamedTuple):
    table: str
    headline: str
    sentences: list[str]
    details: list[str]


class Branch(NamedTuple):
    """A variable, or the merge of two branches."""

    name: str
    level: int = 0
    value: float = 1
    children: tuple["Branch", ...] = ()


class Tree(NamedTuple):
    kind: str
    roots: list[Branch]
    left_out: list[str]


class ImplicationFinding(NamedTuple):
    table: str
    summary: list[str]
    edges: list[Record]
    """The strongest first."""
    edge_count: int
    trees: list[Tree]


def reductions(findings: Findings) -> Iterator[ReductionFinding]:
    results, say, most = findings.results, findings.say, findings.budget.notes
    for reduction in results.records("FROM reductions") if findings.tables else ():
        table = reduction["table_name"]
        roles = results.records("FROM condition_roles WHERE table_name = ? ORDER BY significance DESC, rowid", table)
        reduct = results.records(
            "SELECT features, count(*) OVER () AS n FROM reducts WHERE table_name = ? ORDER BY rowid LIMIT 1", table
        )[0]
        names, core = reduct["features"], [role for role in roles if role["core"]]
        kind = (
            "reduct_all" if len(names) == len(roles) else {0: "reduct_none", 1: "reduct_one"}.get(len(names), "reduct")
        )
        sentences = [say("dependency", share=reduction["dependency"])]
        if not reduction["complete"]:
            sentences.append(say("reducts_incomplete"))
        elif reduct["n"] > 1:
            sentences.append(say("reducts_count", n=reduct["n"]))
        if reduct["n"] > 1 or not reduction["complete"]:
            sentences.append(
                say("core", names=say.series([role["feature"] for role in core])) if core else say("no_core")
            )
        losses = [
            say("significance", name=role["feature"], share=role["significance"])
            for role in core
            if role["significance"]
        ]
        decision = findings.decision(table)["feature"]
        approximations = results.records("FROM approximations WHERE table_name = ?", table)
        regions = [
            say("approximation", decision=f"{decision} = {a['decision']}", lower=a["lower"], upper=a["upper"])
            for a in approximations[:most]
        ]
        details = [
            *losses[:most],
            *findings.more(len(losses) - most, "condition_roles"),
            *regions,
            *findings.more(len(approximations) - most, "approximations"),
        ]
        yield ReductionFinding(
            table, say(kind, k=len(names), n=len(roles), names=say.series(names, 30)), sentences, details
        )


def implications(findings: Findings) -> Iterator[ImplicationFinding]:
    results, say, budget = findings.results, findings.say, findings.budget
    for settings in results.records("FROM implication_sets") if findings.tables else ():
        table = settings["table_name"]
        count = results.records("SELECT count(*) AS n FROM implications WHERE table_name = ? AND edge", table)[0]["n"]
        summary = [say("implications_found", edges=count, threshold=settings["threshold"], n=settings["variables"])]
        query = """SELECT *, max(level) OVER (PARTITION BY kind) AS levels FROM trees
            WHERE table_name = ? QUALIFY level <= ? ORDER BY kind DESC, level"""
        trees = [
            _tree(findings, kind, merges)
            for kind, merges in grouped(results.records(query, table, budget.merges), "kind").items()
        ]
        summary += [say("implications_caveat")] if count else []
        summary += findings.notes("implications", table)
        yield ImplicationFinding(table, summary, results.records(_EDGES, table, budget.implications), count, trees)


def _tree(findings: Findings, kind: str, merges: list[Record]) -> Tree:
    branches: dict[str, Branch] = {}
    for merge in merges:
        children = {id(branch): branch for branch in (branches.get(name) or Branch(name) for name in merge["members"])}
        branches |= dict.fromkeys(
            merge["members"], Branch("", merge["level"], merge["value"], tuple(children.values()))
        )
    roots = list({branch.level: branch for branch in branches.values()}.values())
    levels = merges[0]["levels"]
    return Tree(kind, roots, [findings.say("tree_cut", shown=len(merges), n=levels)] if levels > len(merges) else [])
