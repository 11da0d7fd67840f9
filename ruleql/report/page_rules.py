"""The page's rules: headlines, the table and plot, and classes as groups."""

from collections.abc import Iterable, Iterator

from ruleql.report import drawings
from ruleql.report.findings import Findings, Record, grouped
from ruleql.report.markup import Content, Markup, tag
from ruleql.report.rule_findings import (
    RuleFinding,
    RuleSetFinding,
    counterexamples,
    in_words,
    leading,
    quotation,
    without_variants,
)
from ruleql.text import shorten

_HEADLINES = 4
_GROUPS = 100
_MEMBERS = 20_000
_MOST_PHRASES = 12
_CLASSES = """
    WITH ranks AS (SELECT premise_id, min(rank) AS rank FROM store.rules WHERE part = $1 GROUP BY premise_id),
    first AS (FROM store.classes LEFT JOIN ranks USING (premise_id) WHERE part = $1 ORDER BY {order} LIMIT $2)
    FROM first JOIN store.premises USING (premise_id) ORDER BY {order}
""".format(order="rank NULLS LAST, size DESC, class_id")
_CLASS_MEMBERS = """
    SELECT class_id, count(*) AS members, min_by(object, patterns.rowid, {most}) AS objects
    FROM store.memberships JOIN store.patterns USING (part, pattern)
    WHERE part = $1 AND class_id IN (SELECT unnest($2)) GROUP BY class_id
"""
_CLASS_RULES = """
    SELECT premise_id, decision, confidence FROM store.rules JOIN store.measures USING (measures_id)
    WHERE part = $1 AND premise_id IN (SELECT unnest($2)) ORDER BY confidence DESC, rank
"""


def paragraphs(texts: Iterable[str], kind: str = "p") -> list[Markup]:
    return [tag(kind, text) for text in texts]


def _conditions(findings: Findings, part: RuleFinding, premise: str) -> Markup:
    features = findings.table_features[part.record["table_name"]]
    phrases = in_words(findings.say, premise, {feature["feature"]: feature["question"] for feature in features})
    more = [f"… (+{len(phrases) - _MOST_PHRASES})"] if len(phrases) > _MOST_PHRASES else []
    return tag("ul", (tag("li", phrase) for phrase in phrases[:_MOST_PHRASES] + more))


def _outcome(findings: Findings, part: RuleFinding, decision: str) -> str:
    return findings.say("op =", question=quotation(part.decision["question"]), values=shorten(decision))


def rule_headlines(findings: Findings, rule_set: RuleSetFinding) -> Content:
    say, part = findings.say, rule_set.parts[0]

    def headline(rule: Record) -> Markup:
        counts = {key: rule[key] for key in ("n_ab", "n_a", "confidence")}
        outcome = _outcome(findings, part, rule["decision"])
        sentence = say("finding_rule", decision=outcome, base=rule["n_b"] / rule["n"], **counts)
        return tag("li", tag("strong", sentence), _conditions(findings, part, rule["premise"]))

    listed = tag("ol", map(headline, leading(without_variants(part.reliable), _HEADLINES))) if part.reliable else None
    summary = tag("p", " ".join(part.summary))
    return tag(
        "div.finding",
        tag("h3", say("rules", name=rule_set.name)),
        summary,
        paragraphs(rule_set.warnings, "p.warning"),
        listed,
        paragraphs(rule_set.applications),
    )


def rule_set_section(findings: Findings, rule_set: RuleSetFinding, sharing: int) -> Iterator[Content]:
    """`sharing` is the number of rule sets on the page."""
    say = findings.say
    for part in rule_set.parts:
        record, rules = part.record, sorted(part.shown, key=lambda rule: (not rule["reliable"], rule["rank"]))
        if record["segment"] is not None:
            yield tag("h3", say("within", by=record["by_feature"], segment=record["segment"]))
        yield tag("p", " ".join(part.summary))
        if record["segment"] is None and len(plotted := [rule for rule in rules if rule["n_a"]]) > 2:
            yield tag("figure", drawings.scatter(say, plotted), tag("figcaption", say("plot")))
        if rules:
            yield _table(findings, part, rules)
        if len(rules) < record["rules"]:
            yield tag("p.note", say("rules_shown", shown=len(rules), n=record["rules"]))
        if record["classes"]:
            yield from _groups(
                findings,
                part,
                max(_GROUPS // sharing // len(rule_set.parts), 3),
                _MEMBERS // sharing // len(rule_set.parts),
            )
    yield paragraphs(rule_set.left_out, "p.note")


def _table(findings: Findings, part: RuleFinding, rules: list[Record]) -> Markup:
    say, exceptions = findings.say, counterexamples(findings, part)
    heads = [
        "rank",
        "premise",
        "decision",
        "matches",
        "confidence",
        "base",
        *["holdout"] * bool(part.record["holdout"]),
        "intensity",
        "index",
        "trust",
    ]

    def share(value: float | None) -> str:
        return "" if value is None else say.percent(value)

    def row(rule: Record) -> Markup:
        interval = (
            tag("small", f"{share(rule['confidence_low'])}–{share(rule['confidence_high'])}") if rule["n_a"] else None
        )
        trust = "reliable" if rule["reliable"] else "chance"
        cells: dict[str, tuple[Content, float | None]] = {
            "rank": (str(rule["rank"]), rule["rank"]),
            "premise": (shorten(rule["premise"], 600), None),
            "decision": (shorten(rule["decision"]), None),
            "matches": (
                [f"{say.number(rule['n_ab'])} / {say.number(rule['n_a'])}", tag("small", exceptions[rule["rank"]])],
                rule["n_ab"],
            ),
            "confidence": ([share(rule["confidence"]), interval], rule["confidence"] or 0),
            "base": (share(rule["n_b"] / rule["n"]), rule["n_b"] / rule["n"]),
            "holdout": (share(rule["holdout_confidence"]), rule["holdout_confidence"] or 0),
            "intensity": (say.number(rule["intensity"], 3), rule["intensity"]),
            "index": (say.number(rule["implication_index"], 2), rule["implication_index"]),
            "trust": (tag(f"span.badge.{trust}", say(f"group {trust}")), rule["p_adjusted"]),
        }
        return tag("tr", (tag(f"td.{head}", cells[head][0], data_key=cells[head][1]) for head in heads))

    header = tag(
        "tr", (tag(f"th.{head}", tag("button", say(f"head {head}"), type="button"), scope="col") for head in heads)
    )
    table = tag("table", tag("thead", header), tag("tbody", map(row, rules)))
    search = (
        tag("label.control", say("search_rules"), tag("input", type="search"), hidden=True) if len(rules) > 5 else None
    )
    return tag(
        "div.rules",
        search,
        tag("div.scroll", table, tabindex=0, role="group", aria_label=say("rules", name=part.record["rule_set"])),
    )


def _groups(findings: Findings, part: RuleFinding, most: int, members: int) -> Iterator[Content]:
    say, results, number = findings.say, findings.results, part.record["part"]
    if not (classes := results.records(_CLASSES, number, most)):
        return
    found = results.records(
        _CLASS_MEMBERS.format(most=max(members // len(classes), 10)), number, [c["class_id"] for c in classes]
    )
    listed = {group["class_id"]: group for group in found}
    rules = grouped(results.records(_CLASS_RULES, number, [c["premise_id"] for c in classes]), "premise_id")
    yield (tag("h3", say("classes")), tag("p.note", say("classes_intro")))
    for group in classes:
        shares = [f"{rule['decision']} {say.percent(rule['confidence'])}" for rule in rules[group["premise_id"]]]
        outcome = say.series([shorten(text) for text in shares or group["decisions"] or ()], 4)
        summary = tag(
            "summary",
            tag("strong", say("class_size", n=group["size"])),
            tag("span.badge", outcome) if outcome else None,
            shorten(group["premise"], 240),
        )
        names: Content = None
        if inside := listed.get(group["class_id"]):
            more = findings.more(inside["members"] - len(inside["objects"]), "class_members")
            names = tag("p.members", ", ".join([shorten(name, 40) for name in inside["objects"]] + more))
        yield tag("details.group", summary, _conditions(findings, part, group["premise"]), names)
    yield paragraphs(findings.more(part.record["classes"] - len(classes), "classes"), "p.note")
