"""The report as one web page that needs nothing else. It reads the same without its script."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from pygments.token import Comment, Keyword, String

from ruleql.highlighting import RqlLexer
from ruleql.report import analysis_findings, drawings, feature_findings, rule_findings
from ruleql.report.analysis_findings import ImplicationFinding, ReductionFinding
from ruleql.report.feature_findings import FeatureFinding, ProfileFinding
from ruleql.report.files import SIGNATURE
from ruleql.report.findings import Budget, Findings
from ruleql.report.graph import reduced
from ruleql.report.markup import Content, Markup, tag
from ruleql.report.page_rules import paragraphs, rule_headlines, rule_set_section
from ruleql.results.reader import StoredResults
from ruleql.text import shorten

_BUDGET = Budget(
    features=300, values=16, segments=12, rules=250, segment_rules=10, notes=40, implications=240, merges=60
)
_GRAPH_STEPS = (8, 15, 30, 60, 120, 240)
_FIRST_GRAPH = 30
_LONGEST_SPEC = 60_000
_TOKEN_TAGS: tuple[tuple[Any, str], ...] = ((Comment, "i"), (Keyword, "b"), (String, "span"))


def page(results: StoredResults, language: str) -> str:
    findings = Findings(results, language, _shared(results))
    say, run = findings.say, findings.run
    profiles = list(feature_findings.evaluated_profiles(findings, by_question=True))
    rule_sets = list(rule_findings.rule_sets(findings))
    reductions = list(analysis_findings.reductions(findings))
    implications = list(analysis_findings.implications(findings))

    headlines: list[Content] = [rule_headlines(findings, rule_set) for rule_set in rule_sets]
    headlines += [
        tag("div.finding", tag("h3", say("features", name=profile.name)), paragraphs(profile.summary))
        for profile in profiles
        if profile.summary
    ]
    headlines += [
        tag(
            "div.finding",
            tag("h3", say("reduction", name=reduction.table)),
            paragraphs([reduction.headline, reduction.sentences[0]]),
        )
        for reduction in reductions
    ]
    headlines += [
        tag(
            "div.finding",
            tag("h3", say("implications", name=found.table)),
            tag("p", " ".join(found.summary)),
            _strongest(findings, found, 3),
        )
        for found in implications
    ]
    caveat = [tag("p.note", say("not_causes"))] if rule_sets or implications else []
    sections: list[tuple[str, Content]] = [(say("findings"), [headlines or tag("p", say("nothing")), caveat])]
    sections += [(say("features", name=profile.name), _profile(findings, profile)) for profile in profiles]
    sections += [
        (say("rules", name=rule_set.name), rule_set_section(findings, rule_set, len(rule_sets)))
        for rule_set in rule_sets
    ]
    sections += [(say("reduction", name=reduction.table), _reduction(reduction)) for reduction in reductions]
    sections += [(say("implications", name=found.table), _implications(findings, found)) for found in implications]
    sections += [(say("receipt"), _receipt(findings)), (say("spec"), _spec(findings))]

    title = re.sub(r"[-_]+", " ", run["spec_name"].removesuffix(".rql")).capitalize()
    links = (tag("a", heading, href=f"#s{at}") for at, (heading, _) in enumerate(sections))
    made = say("made", version=run["ruleql_version"], when=f"{run['started_at']:%Y-%m-%d %H:%M}")
    style, script = (Markup(Path(__file__).with_name(name).read_text("utf-8")) for name in ("page.css", "page.js"))
    allowed = b64encode(sha256(script.encode()).digest()).decode()
    head = [
        tag("meta", charset="utf-8"),
        tag("meta", name="generator", content=SIGNATURE),
        tag(
            "meta",
            http_equiv="Content-Security-Policy",
            content=f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{allowed}'",
        ),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", style),
    ]
    body = [
        tag("header", tag("h1", title), tag("p.note", made), tag("nav", links, aria_label=say("contents"))),
        tag(
            "main",
            (
                tag("section", tag("h2", heading), content, id=f"s{at}")
                for at, (heading, content) in enumerate(sections)
            ),
        ),
        tag("script", script),
    ]
    return "<!doctype html>\n" + tag("html", tag("head", head), tag("body", body), lang=say.language) + "\n"


def _shared(results: StoredResults) -> Budget:
    """One budget for the page, however many statements share it."""
    query = "FROM (SELECT count(DISTINCT rule_set) FROM rule_sets), (SELECT count(DISTINCT profile) FROM features)"
    sets, profiles = (max(count, 1) for count in results.records(query)[0].values())
    return _BUDGET._replace(
        rules=max(_BUDGET.rules // sets, 10),
        segments=max(_BUDGET.segments // sets, 2),
        features=max(_BUDGET.features // profiles, 20),
    )


def _bullets(items: Iterable[Content]) -> Content:
    entries = [tag("li", item) for item in items]
    return tag("ul", entries) if entries else None


def _profile(findings: Findings, profile: ProfileFinding) -> Iterator[Content]:
    yield tag("p.note", findings.say("theta_key"))
    yield tag("div.cards", (_feature(findings, feature) for feature in profile.features))
    yield paragraphs(profile.left_out, "p.note")
    if profile.segments:
        yield tag("h3", findings.say("segments", by=profile.by)), _bullets(profile.segments)


def _feature(findings: Findings, feature: FeatureFinding) -> Markup:
    say, record = findings.say, feature.record
    # For a set, θ bounds the commonest whole answer and not each value, so it has no place on the bars.
    theta = (
        None if record["is_set"] or record["verdict"] == "mandatory" else tag("b", style=f"left:{record['theta']:.1%}")
    )
    rows = (
        tag(
            f"tr.{bar.verdict}",
            tag("th", shorten(bar.value, 90), tag("small", bar.advice) if bar.advice else None, scope="row"),
            tag("td.bar", tag("div", tag("i", style=f"width:{bar.share:.1%}"), theta, aria_hidden="true")),
            tag("td", say.percent(bar.share)),
            tag("td.note", say.number(bar.people)),
        )
        for bar in feature.bars
    )
    name = "" if record["feature"].casefold() == record["question"].casefold() else f"{shorten(record['feature'])} · "
    return tag(
        "article",
        tag(
            "h3",
            tag(f"span.badge.{record['verdict'].replace(' ', '-')}", say(f"verdict {record['verdict']}")),
            shorten(record["question"], 300),
        ),
        tag("p.note", name + feature.coverage),
        tag("table", rows),
        tag("p.note", say("more_values", n=feature.other_values)) if feature.other_values else None,
        tag("p", feature.sentence),
    )


def _reduction(reduction: ReductionFinding) -> Content:
    return (
        tag("p", tag("strong", reduction.headline)),
        tag("p", " ".join(reduction.sentences)),
        _bullets(reduction.details),
    )


def _strongest(findings: Findings, found: ImplicationFinding, most: int) -> Content:
    return _bullets(
        (
            tag("strong", f"{shorten(edge['a'], 120)} → {shorten(edge['b'], 120)}"),
            f": {rule_findings.evidence(findings.say, edge)}",
        )
        for edge in found.edges[:most]
    )


def _implications(findings: Findings, found: ImplicationFinding) -> Iterator[Content]:
    say = findings.say
    yield tag("p", " ".join(found.summary))
    if found.edges:
        yield tag("h3", say("graph")), tag("p.note", say("graph_key"))
        sizes = sorted({min(size, len(found.edges)) for size in _GRAPH_STEPS})
        first = max(at for at, size in enumerate(sizes) if size <= _FIRST_GRAPH)
        slider = tag("input", type="range", min=0, max=len(sizes) - 1, value=first)
        figures = (_graph(findings, found, size, hidden=at != first) for at, size in enumerate(sizes))
        yield tag(
            "div.steps",
            tag("label.control", say("threshold"), slider, hidden=True) if len(sizes) > 1 else None,
            figures,
        )
        yield (
            _strongest(findings, found, 10),
            paragraphs(findings.more(found.edge_count - 10, "implications"), "p.note"),
        )
    for tree in found.trees:
        heading = say(f"tree {tree.kind}")
        yield (tag("h3", heading), drawings.dendrogram(say, heading, tree.roots), paragraphs(tree.left_out, "p.note"))


def _graph(findings: Findings, found: ImplicationFinding, size: int, hidden: bool) -> Markup:
    weakest = found.edges[size - 1]
    caption = findings.say(
        "graph_step", shown=size, n=found.edge_count, intensity=weakest["intensity"], index=weakest["implication_index"]
    )
    return tag(
        "figure",
        tag("figcaption", caption),
        drawings.implicative_graph(findings.say, reduced(found.edges[:size])),
        hidden=hidden,
    )


def _receipt(findings: Findings) -> Content:
    return _bullets((section.line, _bullets(section.remarks)) for section in findings.receipt())


def _spec(findings: Findings) -> Iterator[Content]:
    files: Sequence[dict[str, str]] = [
        {"name": findings.run["spec_name"], "spec": findings.run["spec"]},
        *findings.results.records("FROM used_specs"),
    ]
    for file in files:
        tokens = RqlLexer().get_tokens(shorten(file["spec"], _LONGEST_SPEC // len(files)))
        coloured = (
            next((tag(name, text) for family, name in _TOKEN_TAGS if kind in family), text) for kind, text in tokens
        )
        yield tag(
            "details",
            tag("summary", file["name"]),
            tag("pre", coloured),
            open=file is files[0] and len(file["spec"]) < 4_000,
        )
