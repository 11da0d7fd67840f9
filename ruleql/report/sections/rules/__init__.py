"""`rules`: what each rule set found, overall and in each segment."""

from collections.abc import Iterator

from ruleql.report.blocks import Block, Heading, Section, Sentence, sentences
from ruleql.report.evidence import holdout_sentence, weighting
from ruleql.report.phrases import Phrases
from ruleql.report.reading import Reading, Record, grouped
from ruleql.report.sections.rules.choice import ChosenRules, choose
from ruleql.report.sections.rules.findings import finding_lists
from ruleql.report.sections.rules.groups import groups
from ruleql.report.sections.rules.lists import brief_rules, rule_lists
from ruleql.report.sections.rules.summary import is_telling, summaries
from ruleql.report.sections.rules.table import rule_table

_MOST_RULE_SETS = 40
_FEWEST_RULES = 10
_FEWEST_SEGMENTS = 2
_FEWEST_FINDINGS = 10
_SMALL_CLASS = 5
_FEWEST_TO_SEARCH = 50
_TELLING_SEGMENTS = "SELECT DISTINCT segment FROM rules WHERE rule_set = ? AND reliable"
_RULE_SETS = "SELECT *, holdout IS NOT NULL OR holdout_where IS NOT NULL AS is_tested FROM rule_sets ORDER BY part"


def sections(reading: Reading) -> Iterator[Section]:
    if not reading.tables:
        return
    every = list(grouped(reading.records(_RULE_SETS), "rule_set").values())
    shown = every[:_MOST_RULE_SETS]
    warned = set()
    for parts in shown:
        name, table = parts[0]["rule_set"], parts[0]["table_name"]
        giveaways = [] if table in warned else Phrases(reading, table, []).giveaways()
        warned.add(table)
        left_out = len(every) - len(shown) if parts is shown[-1] else 0
        yield _section(reading.of_table(table), parts, giveaways + reading.notes("rules", name), len(shown), left_out)


def _section(reading: Reading, parts: list[Record], warnings: list[str], sharing: int, left_out: int) -> Section:
    """`sharing` rule sets share the budget of one page, and `left_out` more follow this one."""
    say, budget = reading.say, reading.budget
    most_rules, most_segments = budget.rules, budget.segments
    if not budget.is_brief:
        most_rules = max(most_rules // sharing, _FEWEST_RULES)
        most_segments = max(most_segments // sharing, _FEWEST_SEGMENTS)
    chosen = [
        choose(reading, part, most_rules if part["segment"] is None else budget.segment_rules)
        for part in _shown_parts(reading, parts, most_segments)
    ]
    overall, *segments = chosen
    body = sentences(warnings, "caution")
    phrases = Phrases(reading, overall.part["table_name"], [])
    if not is_telling(overall) and any(map(is_telling, segments)):
        body.append(Sentence(say("only_segments", by=phrases.question(overall.part["by_feature"])), "strong"))
    for rules in chosen:
        body += _part(reading, rules, sharing, len(chosen))
    body += sentences(reading.more(len(parts) - len(chosen) + left_out, "rule_sets"), "quiet")
    # The terminal has no brief.
    versions = iter(()) if budget.is_brief else summaries(reading, chosen, warnings)
    return Section(
        title=say("rules", name=overall.part["rule_set"]),
        body=body,
        summary=next(versions, []),
        is_answer=True,
        caveat=say("not_causes"),
        summary_title=say("brief rules", outcome=phrases.outcome()),
        link=say("link rules"),
        shorter=versions,
        terms=_terms(reading, chosen),
    )


def _shown_parts(reading: Reading, parts: list[Record], most_segments: int) -> list[Record]:
    """Where there is no room for every segment, those with a reliable rule come first."""
    overall, *segments = parts
    if len(segments) > most_segments:
        telling = {row["segment"] for row in reading.records(_TELLING_SEGMENTS, overall["rule_set"])}
        segments.sort(key=lambda part: part["segment"] not in telling)
    return [overall, *segments[:most_segments]]


def _terms(reading: Reading, chosen: list[ChosenRules]) -> list[str]:
    if not any(rules.shown for rules in chosen):
        return []
    if not reading.budget.is_brief:
        return ["names", "object", "support", "confidence", "interval", "reliable", "intensity", "index"]
    return [] if chosen[0].part["findings"] else ["intensity", "index"]


def _room(reading: Reading, rules: ChosenRules, sharing: int) -> int:
    """For a part's findings, where `sharing` rule sets share the page."""
    budget = reading.budget
    room = budget.findings if rules.part["segment"] is None else budget.segment_findings
    return room if budget.is_brief else max(room // sharing, min(room, _FEWEST_FINDINGS) // 2)


def _segment_heading(reading: Reading, part: Record) -> Heading:
    return Heading(reading.say("within", by=part["by_feature"], segment=part["segment"]))


def _part(reading: Reading, rules: ChosenRules, sharing: int, parts: int) -> Iterator[Block]:
    """One of `parts` parts of a rule set."""
    part = rules.part
    if part["segment"] is not None:
        yield _segment_heading(reading, part)
    yield _opening(reading, rules)
    yield from finding_lists(reading, rules, _room(reading, rules, sharing))
    if not reading.budget.is_brief:
        if rules.findings:
            yield Heading(reading.say("ranked_rules"), is_minor=True)
        yield from rule_table(reading, rules, sharing * parts)
        if part["classes"]:
            yield from groups(reading, part, sharing * parts)
    elif not part["findings"]:
        yield from rule_lists(reading, rules)
    elif part["segment"] is None:
        yield from brief_rules(reading, rules)


def _opening(reading: Reading, rules: ChosenRules) -> Sentence:
    said = _about_findings(reading, rules) if rules.findings else _about_rules(reading, rules)
    if rules.part["segment"] is None and rules.is_weighted:
        said.append(weighting(reading.say, rules.part["people"]))
    return Sentence(" ".join(said))


def _about_findings(reading: Reading, rules: ChosenRules) -> list[str]:
    say, part = reading.say, rules.part
    key = "findings_found weighted" if rules.is_weighted else "findings_found"
    decision = reading.decision(part["table_name"])["feature"]
    said = [say(key, findings=len(rules.findings), decision=decision, n=part["people"])]
    if part["segment"] is None:
        said += holdout_sentence(say, part)
        said.append(say("findings_key"))
    return said


def _about_rules(reading: Reading, rules: ChosenRules) -> list[str]:
    """What was found, on how many, and whether any of it can be trusted."""
    say, part = reading.say, rules.part
    is_overall = part["segment"] is None
    decision = reading.decision(part["table_name"])["feature"]
    if rules.is_weighted:
        said = [say("rules_found weighted", rules=part["rules"], decision=decision, n=part["people"])]
    else:
        said = [say("rules_found", rules=part["rules"], decision=decision, n=part["n"])]
    if part["findings"]:
        said.insert(0, say("no_findings rounded" if say.rounded_to else "no_findings"))
    if part["classes"] is not None:
        said.append(say("from_classes", n=part["classes"]))
    if is_overall:
        said += holdout_sentence(say, part)
    if hidden := part["rules"] - rules.stored:
        said.append(say("rules_hidden", n=hidden))
    if rules.trusted:
        said.append(say("reliable_count", n=rules.trusted))
    elif rules.stored:
        key = "none_reliable overall" if is_overall and part["by_feature"] else "none_reliable"
        said.append(say("none_other_reliable" if hidden else key))
    elif not hidden:
        said.append(say("no_rules"))
    if is_overall and rules.trusted and part["method"] == "written":
        said.append(say("written_caveat"))
    if is_overall and not rules.trusted and _has_small_classes(part):
        said.append(say("try_search"))
    return said


def _has_small_classes(part: Record) -> bool:
    if part["method"] not in ("classes", "cover"):
        return False
    return bool(_FEWEST_TO_SEARCH < (part["n"] or 0) < part["classes"] * _SMALL_CLASS)
