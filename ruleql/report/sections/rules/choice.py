"""Which of a rule set's rules a report shows."""

from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

from ruleql.report.reading import Reading, Record, grouped
from ruleql.sql.dialects import DUCKDB

# Enough to hold the best rule of most conclusions.
_LEAST_FETCHED = 100
# There may be millions of rules, so this touches none of their texts.
_RANKS = """
    SELECT CASE WHEN selected = 'worst' THEN 'worst' WHEN reliable THEN 'reliable' ELSE 'chance' END AS kind,
           count(*) AS stored, count(*) FILTER (reliable) AS trusted,
           if(kind = 'worst', max(rank, {most}), min(rank, {most})) AS ranks
    FROM rules WHERE {part} GROUP BY kind
"""
_FINDINGS = "FROM findings WHERE {part} ORDER BY position, conclusion"


class ChosenRules(NamedTuple):
    """The rules to show of one part of a rule set: the overall result, or a segment's."""

    part: Record
    """Its row of `rule_sets`."""
    is_weighted: bool
    stored: int
    """How many rules the file has. Without rows, that may be fewer than were found."""
    trusted: int
    """How many of those are reliable."""
    reliable: list[Record]
    chance: list[Record]
    worst: list[Record]
    findings: list[Record]
    """All of them, by position."""

    @property
    def shown(self) -> list[Record]:
        return self.reliable + self.chance + self.worst


def within(part: Record) -> str:
    """SQL that picks a part's rows out of `rules`, `findings`, `classes` or `class_members`."""
    segment = "IS NULL" if part["segment"] is None else f"= {DUCKDB.literal(part['segment'])}"
    return f"rule_set = {DUCKDB.literal(part['rule_set'])} AND segment {segment}"


def among(column: str, numbers: Iterable[int]) -> str:
    """SQL for one of these numbers. Written out, unlike a parameter, it narrows the scan beneath a view."""
    return f"{column} IN ({', '.join(str(int(number)) for number in numbers) or 'NULL'})"


def _fetch(reading: Reading, part: Record, most: int) -> tuple[list[Record], int, int]:
    """At least `most` rules of each kind where there are so many; then how many are stored, and reliable."""
    if part["rules"] <= most:
        rules = reading.records(f"FROM rules WHERE {within(part)} ORDER BY rank")
        return rules, len(rules), sum(rule["reliable"] for rule in rules)
    kinds = reading.records(_RANKS.format(most=most, part=within(part)))
    ranks = among("rank", (rank for kind in kinds for rank in kind["ranks"]))
    rules = reading.records(f"FROM rules WHERE {within(part)} AND {ranks} ORDER BY rank")
    return rules, sum(kind["stored"] for kind in kinds), sum(kind["trusted"] for kind in kinds)


def choose(reading: Reading, part: Record, most: int) -> ChosenRules:
    rules, stored, trusted = _fetch(reading, part, max(most, _LEAST_FETCHED))
    worst = [rule for rule in rules if rule["selected"] == "worst"]
    others = [rule for rule in rules if rule["selected"] != "worst"]
    reliable = [rule for rule in others if rule["reliable"]]
    chance = [rule for rule in others if not rule["reliable"]]

    is_brief = reading.budget.is_brief or part["segment"] is not None
    if is_brief and any(rule["selected"] == "best" for rule in reliable + chance):
        chance = [rule for rule in chance if rule["selected"] == "best"]
    room_for_chance = most if part["method"] == "written" else max(most - len(reliable), most // 3)
    return ChosenRules(
        part=part,
        is_weighted=reading.is_weighted(part["table_name"]),
        stored=stored,
        trusted=trusted,
        reliable=sorted(leading(reliable, most), key=itemgetter("rank")),
        chance=chance[:room_for_chance],
        worst=worst[-most:],
        findings=reading.records(_FINDINGS.format(part=within(part))) if part["findings"] else [],
    )


def leading(rules: list[Record], most: int) -> list[Record]:
    """The first rules, but with the best of each conclusion before the second best of any."""
    firsts = [same[0] for same in grouped(rules, "conclusion").values()]
    by_rank = {rule["rank"]: rule for rule in firsts + rules}
    return list(by_rank.values())[:most]
