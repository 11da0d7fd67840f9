"""What there is to say about each rule set."""

import re
from collections.abc import Iterator
from itertools import takewhile
from operator import itemgetter
from typing import NamedTuple

from ruleql.report.findings import Findings, Record, grouped
from ruleql.report.wording import Wording
from ruleql.sql.dialects import DUCKDB
from ruleql.text import shorten

_WITH_EXAMPLES = 10
_EXAMPLES = 3
_MOST_RULE_SETS = 40
# From the store, so that only the chosen rules meet their texts.
_RULES = """
    WITH kinds AS (
        SELECT part, rank, if(selected = 'worst', 'worst', if(reliable, 'reliable', 'chance')) AS kind
        FROM store.rules JOIN store.measures USING (measures_id) WHERE part IN (SELECT unnest($1))
    ), chosen AS (
        SELECT part, kind, count(*) AS of_kind, unnest(if(kind = 'worst', max(rank, $2), min(rank, $2))) AS rank
        FROM kinds GROUP BY part, kind
    )
    FROM chosen JOIN store.rules USING (part, rank)
    JOIN store.measures USING (measures_id) JOIN store.premises USING (premise_id)
    ORDER BY part, rank
"""
_SYNONYMS = {"in": "=", "has any": "has", "has all": "has"}
_LEAST_FETCHED = 100
_TOKEN = re.compile(r'"((?:[^"\\]|\\.)*)"|([{}])|([^\s,{}"]+)')


class RuleFinding(NamedTuple):
    """One part of a rule set: the overall result, or a segment's."""

    record: Record
    decision: Record
    summary: list[str]
    reliable: list[Record]
    chance: list[Record]
    worst: list[Record]

    @property
    def shown(self) -> list[Record]:
        return self.reliable + self.chance + self.worst


class RuleSetFinding(NamedTuple):
    name: str
    warnings: list[str]
    parts: list[RuleFinding]
    left_out: list[str]
    applications: list[str]


def rule_sets(findings: Findings) -> Iterator[RuleSetFinding]:
    results, budget = findings.results, findings.budget
    if not (
        findings.tables
        and (every := list(grouped(results.records("FROM rule_sets ORDER BY part"), "rule_set").items()))
    ):
        return
    shown = every[:_MOST_RULE_SETS]
    numbers = [part["part"] for _, parts in shown for part in parts[: 1 + budget.segments]]
    rules = grouped(
        results.records(_RULES.replace("$2", str(max(budget.rules, _LEAST_FETCHED))), numbers), "part", "kind"
    )
    applications = grouped(results.records("FROM applications"), "rule_set")
    warned = set()
    for name, parts in shown:
        table = parts[0]["table_name"]
        warnings = ([] if table in warned else findings.notes("table", table, giveaways=True)) + findings.notes(
            "rules", name
        )
        warned.add(table)
        left_out = findings.more(len(parts) - 1 - budget.segments, "rule_sets")
        left_out += findings.more(len(every) - len(shown), "rule_sets") if name == shown[-1][0] else []
        yield RuleSetFinding(
            name,
            warnings,
            [
                _part(findings, part, *(rules[part["part"], kind] for kind in ("reliable", "chance", "worst")))
                for part in parts[: 1 + budget.segments]
            ],
            left_out,
            [sentence for application in applications[name] for sentence in _application(findings.say, application)],
        )


def _part(
    findings: Findings, part: Record, reliable: list[Record], chance: list[Record], worst: list[Record]
) -> RuleFinding:
    say, decision, is_overall = findings.say, findings.decision(part["table_name"]), part["segment"] is None
    summary = [say("rules_found", rules=part["rules"], decision=decision["feature"], n=part["n"])]
    if findings.is_weighted(part["table_name"]):
        summary.append(say("weighted"))
    if part["classes"] is not None:
        summary.append(say("from_classes", n=part["classes"]))
    if part["holdout"] and is_overall:
        summary.append(say("holdout", share=part["holdout"]))
    trusted = (reliable[0]["of_kind"] if reliable else 0) + sum(rule["reliable"] for rule in worst)
    summary.append(
        say("reliable_count", n=trusted) if trusted else say("none_reliable" if part["rules"] else "no_rules")
    )
    if is_overall and trusted and part["method"] == "written":
        summary.append(say("written_caveat"))
    if is_overall and not trusted and part["method"] in ("classes", "cover") and part["classes"] * 5 > part["n"] > 50:
        summary.append(say("try_search"))
    most = findings.budget.rules if is_overall else findings.budget.segment_rules
    is_brief = findings.budget.is_brief or not is_overall
    if is_brief and part["method"] == "search":
        reliable, chance = without_variants(reliable), without_variants(chance)
    if is_brief and any(rule["selected"] == "best" for rule in reliable + chance):
        chance = [rule for rule in chance if rule["selected"] == "best"]
    room = most if part["method"] == "written" else max(most - len(reliable), most // 3)
    return RuleFinding(
        part, decision, summary, sorted(leading(reliable, most), key=itemgetter("rank")), chance[:room], worst[-most:]
    )


def _application(say: Wording, applied: Record) -> Iterator[str]:
    covered, judged = applied["covered"], applied["judged"]
    yield say(
        "applied", source=applied["source"], covered=covered, n=applied["objects"], share=covered / applied["objects"]
    )
    if judged:
        shares = {"share": applied["correct"] / judged, "baseline": applied["majority_correct"] / applied["known"]}
        yield say(
            "accuracy",
            correct=applied["correct"],
            n=judged,
            known=applied["known"],
            majority=applied["majority"],
            **shares,
        )


def evidence(say: Wording, rule: Record) -> str:
    return say("evidence", n_ab=rule["n_ab"], n_a=rule["n_a"], base=rule["n_b"] / rule["n"])


def counterexamples(findings: Findings, part: RuleFinding) -> dict[int, str]:
    """By rank: how many each rule has, and for the first reliable rules, who."""
    say, table, examples = findings.say, part.record["table_name"], {}
    has_rows = findings.run["rows_stored"] and not any(
        t["table_name"] == table and t["cluster_query"] for t in findings.tables
    )
    wanted = [rule for rule in part.reliable[:_WITH_EXAMPLES] if rule["counterexamples"]]
    if has_rows and wanted and part.record["segment"] is None:
        column, rows = DUCKDB.identifier(part.decision["column_name"]), f"data.{DUCKDB.identifier(table)}"
        tests = (f"({rule['predicate']}) AND {column} <> {DUCKDB.literal(rule['decision'])}" for rule in wanted)
        lists = ", ".join(f"list(object) FILTER ({test})[:{_EXAMPLES}] AS r{at}" for at, test in enumerate(tests))
        # The first rows are enough to find a few, and keep a large table from being read again.
        found = findings.results.records(f"SELECT {lists} FROM (FROM {rows} LIMIT 20000)")[0].values()
        examples = {rule["rank"]: objects for rule, objects in zip(wanted, found, strict=True) if objects}
    return {
        rule["rank"]: say("counterexamples", n=rule["counterexamples"])
        + (
            say("such_as", objects=", ".join(shorten(o, 30) for o in examples[rule["rank"]]))
            if rule["rank"] in examples
            else ""
        )
        for rule in part.shown
    }


def _conditions(premise: str) -> Iterator[tuple[str, str, list[str]]]:
    """A printed premise's conditions again: feature, operator and values."""
    found = _TOKEN.findall(premise)
    tokens = iter([(re.sub(r"\\(.)", r"\1", quoted) or bare, brace, bool(bare)) for quoted, brace, bare in found])
    for feature, _, _ in tokens:
        operator, (value, brace, is_bare) = next(tokens)[0], next(tokens)
        if operator == "is":
            operator = f"is {value}"
        elif operator == "has" and is_bare and value in ("any", "all"):
            operator, brace = f"has {value}", next(tokens)[1]
        yield (
            feature,
            operator,
            [text for text, _, _ in takewhile(lambda token: not token[1], tokens)] if brace else [value],
        )
        next(tokens, None)


def quotation(question: str) -> str:
    """A long question loses its middle, since the rows of a grid differ only at the end."""
    head, tail = question[:80].rpartition(" ")[0], question[-45:].partition(" ")[2]
    return f"“{question}”" if len(question) <= 140 else f"“{head} … {tail}”"


def in_words(say: Wording, premise: str, questions: dict[str, str]) -> list[str]:
    """A premise's conditions as phrases, with the questions' own wording."""
    return [
        say(
            f"op {_SYNONYMS.get(operator, operator)}",
            question=quotation(questions.get(feature, feature)),
            values=say.series([shorten(value, 80) for value in values], last="and" if operator == "has all" else "or"),
        )
        for feature, operator, values in _conditions(premise)
    ]


def leading(rules: list[Record], most: int) -> list[Record]:
    """The first rules, but with the best of each decision before the second best of any."""
    firsts = [same[0] for same in grouped(rules, "decision").values()]
    return list({rule["rank"]: rule for rule in firsts + rules}.values())[:most]


def without_variants(rules: list[Record]) -> list[Record]:
    """Of the rules that differ only in where they cut a scale, the first."""
    families: dict[object, Record] = {}
    for rule in rules:
        shape = [
            (f, operator, *(() if operator[0] in "<>" else values))
            for f, operator, values in _conditions(rule["premise"])
        ]
        families.setdefault((rule["decision"], *shape), rule)
    return list(families.values())
