"""What there is to say about an evaluated profile."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleql.model import IDLE_VERDICTS
from ruleql.report.findings import Findings, Record, grouped
from ruleql.report.wording import Wording
from ruleql.text import shorten

# The commonest values and the rarest few, where there is no room for all.
_VALUES = """
    SELECT * FROM (
        SELECT rowid AS position, *, row_number() OVER (PARTITION BY feature ORDER BY count DESC, rowid) AS place,
               count(*) OVER (PARTITION BY feature) AS size
        FROM feature_values WHERE profile = $1 AND segment IS NULL AND feature IN (SELECT unnest($2))
    ) WHERE place <= $3 - 2 OR place > size - 2 AND (size <= $3 OR verdict IN ('rare', 'unused')) ORDER BY position
"""


class Bar(NamedTuple):
    value: str
    people: float
    share: float
    verdict: str
    advice: str


class FeatureFinding(NamedTuple):
    record: Record
    bars: list[Bar]
    other_values: int
    coverage: str
    sentence: str


class ProfileFinding(NamedTuple):
    name: str
    summary: list[str]
    features: list[FeatureFinding]
    left_out: list[str]
    by: str | None
    segments: list[str]


def evaluated_profiles(findings: Findings, by_question: bool = False) -> Iterator[ProfileFinding]:
    results, budget = findings.results, findings.budget
    overall = grouped(results.records("FROM features WHERE segment IS NULL"), "profile")
    for profile in findings.profiles:
        if not (features := overall.pop(profile["profile"], None)):
            continue
        # Where some must be left out, those that call for action come first.
        shown = {
            f["feature"] for f in sorted(features, key=lambda f: f["verdict"] not in IDLE_VERDICTS)[: budget.features]
        }
        values = grouped(results.records(_VALUES, profile["profile"], list(shown), budget.values), "feature")
        yield ProfileFinding(
            profile["profile"],
            _summary(findings, profile["profile"], features, by_question),
            [_feature(findings.say, f, values[f["feature"]]) for f in features if f["feature"] in shown],
            findings.more(len(features) - len(shown), "features"),
            profile["by_feature"],
            _segments(findings, profile) if profile["by_feature"] else [],
        )


def _summary(findings: Findings, profile: str, features: list[Record], by_question: bool) -> list[str]:
    say = findings.say
    judged = [feature for feature in features if feature["verdict"] != "mandatory"]
    idle = [
        f"“{shorten(f['question'], 110)}”" if by_question else f["feature"]
        for f in judged
        if f["verdict"] in IDLE_VERDICTS
    ]
    query = "SELECT count(*) AS n FROM feature_values WHERE profile = ? AND segment IS NULL AND verdict = 'rare'"
    rare = findings.results.records(query, profile)[0]["n"]
    sentences = [say("features_summary", keep=len(judged) - len(idle), n=len(judged))] if judged else []
    sentences += [say("features_idle", names=say.series(idle, 6 if by_question else 12))] if idle else []
    return sentences + ([say("features_rare", n=rare)] if rare else [])


def _feature(say: Wording, feature: Record, values: list[Record]) -> FeatureFinding:
    verdict = feature["verdict"]
    top = (
        say("nothing_chosen")
        if feature["top_answer"] == ""
        else feature["top_answer"] and shorten(feature["top_answer"])
    )
    sentence = say(
        "useful set" if verdict == "useful" and feature["is_set"] else verdict,
        share=feature["top_share"],
        theta=feature["theta"],
        top=top,
        predicts=feature["predicts"],
    )
    if feature["conclusive"] is False and verdict in ("useful", "useless"):
        sentence += " " + say("inconclusive")
    states = [
        say(state, n=feature[state]) for state in ("answered", "missing", "unknown", "not_asked") if feature[state]
    ]
    coverage = (
        ", ".join(states)
        + f"; {say('domain', n=feature['domain_size'])}"
        + (f"; {say('several')}" if feature["is_set"] else "")
    )
    bars = [
        Bar(value["value"], value["count"], value["share"] or 0, value["verdict"], _advice(say, value))
        for value in values
    ]
    return FeatureFinding(feature, bars, feature["domain_size"] - len(bars), coverage, sentence)


def _advice(say: Wording, value: Record) -> str:
    if value["merge_into"] is not None:
        return say("value merge", target=shorten(value["merge_into"]))
    return "" if value["verdict"] == "ordinary" else say(f"value {value['verdict']}")


def _segments(findings: Findings, profile: Record) -> list[str]:
    """One line a segment, with the verdicts that differ from the overall ones."""
    say = findings.say
    query = """
        SELECT s.segment, count(*) OVER () AS segments, list({'feature': s.feature, 'verdict': s.verdict}
            ORDER BY s.rowid) FILTER (s.verdict <> o.verdict) AS changes
        FROM features s JOIN features o USING (profile, feature)
        WHERE profile = ? AND s.segment IS NOT NULL AND o.segment IS NULL
        GROUP BY s.segment ORDER BY min(s.rowid) LIMIT ?
    """
    segments, lines = findings.results.records(query, profile["profile"], findings.budget.segments * 3), []
    for segment in segments:
        changes = [
            say("segment_change", feature=c["feature"], verdict=say(f"verdict {c['verdict']}"))
            for c in segment["changes"] or ()
        ]
        lines.append(f"{segment['segment']}: {say.series(changes) or say('segment_same')}")
    return lines + findings.more(segments[0]["segments"] - len(segments) if segments else 0, "features")
