"""A search's findings: for each conclusion, a few rules about different people."""

from collections.abc import Iterator
from math import ceil, floor, sqrt

from ruleql.report.blocks import Block, Item, Listing, Sentence
from ruleql.report.phrases import Phrases
from ruleql.report.rates import group_rate, outcome_heading, picture
from ruleql.report.reading import Reading, Record, grouped, ratio
from ruleql.report.sections.rules.choice import ChosenRules
from ruleql.report.wording import Wording

_FEWEST_A_CONCLUSION = 2
_MOST_WITHOUT = 2


def finding_lists(reading: Reading, rules: ChosenRules, room: int, is_summary: bool = False) -> Iterator[Block]:
    """At most `room` findings, shared evenly among the conclusions that they say most about."""
    if not rules.findings:
        return
    every = grouped(rules.findings, "conclusion")
    by_strength = sorted(every.values(), key=lambda findings: -_excess(findings[0]))
    shown = by_strength[: max(room // _FEWEST_A_CONCLUSION, min(room, 2))]
    each = max(room // len(shown), 1)
    without = list(dict.fromkeys(rule["conclusion"] for rule in rules.shown if rule["conclusion"] not in every))
    texts = [text for findings in shown for finding in findings[:each] for text in finding["conditions"]]
    phrases = Phrases(reading, rules.part["table_name"], [*texts, *every, *without])
    for findings in shown:
        conclusion = phrases.condition(findings[0]["conclusion"])
        yield outcome_heading(reading.say, conclusion, _base(findings[0]), rules.part["people"], rules.is_weighted)
        yield Listing([_item(reading, phrases, rules, finding, is_summary) for finding in findings[:each]])
        yield Sentence(_coverage(reading, rules, findings, left_out=len(findings[each:])), "quiet")
    if left_out := sum(map(len, by_strength[len(shown) :])):
        yield Sentence(reading.say("more_outcomes", n=left_out, table=reading.pointer("findings")), "quiet")
    if without and not is_summary:
        conclusions = reading.say.series(list(map(phrases.condition, without[:_MOST_WITHOUT])))
        yield Sentence(reading.say("no_findings for", conclusions=conclusions))


def _excess(finding: Record) -> float:
    """How far its cases exceed those expected, in standard deviations. It favours the rarer of two outcomes."""
    expected = finding["new_n_a"] * (ratio(finding["n_b"], finding["n"]) or 0)
    return (finding["new_n_ab"] - expected) / sqrt(expected) if expected else 0


def _base(finding: Record) -> float | None:
    """None where rounding has left no case."""
    return ratio(finding["n_b"], finding["n"]) or None


def _item(reading: Reading, phrases: Phrases, rules: ChosenRules, finding: Record, is_summary: bool) -> Item:
    say, share, position = reading.say, finding["new_confidence"], finding["position"]
    premise = phrases.joined(finding["conditions"])
    text = group_rate(say, premise, share, finding["new_people"], rules.is_weighted, is_later=position > 1)
    body = picture(say, share, _base(finding))
    if not is_summary:
        amounts = phrases.amounts(reading.decision(rules.part["table_name"])["feature"])
        body.append(Sentence("; ".join(_details(amounts, rules, finding))))
    if rules.part["is_tested"]:
        body.append(Sentence(_held_out(say, finding)))
    return Item(text, body, "plain" if is_summary else "strong", position)


def _details(say: Wording, rules: ChosenRules, finding: Record) -> Iterator[str]:
    """The interval among those whom it adds, and then the rate among all who satisfy it, whose mean it is."""
    if finding["new_confidence"] is None:
        return
    if interval := _interval(say, finding["new_confidence_low"], finding["new_confidence_high"]):
        yield say("finding_interval", **interval)
    if finding["people"] != finding["new_people"]:
        key = "finding_overall weighted" if rules.is_weighted else "finding_overall"
        yield say(key, share=finding["confidence"], n=finding["people"])
    if mean := say.mean(finding["decision_mean"]):
        yield say("mean", mean=mean, base=say.mean(rules.part["decision_mean"]))


def _interval(say: Wording, low: float | None, high: float | None) -> dict[str, str]:
    """A narrow one gets a decimal, so that its ends differ."""
    if low is None or high is None:
        return {}
    if say.percent(low) == say.percent(high):
        return {"low": f"{say.number(floor(low * 1000) / 10, 1)}%", "high": f"{say.number(ceil(high * 1000) / 10, 1)}%"}
    return {"low": say.percent(low), "high": say.percent(high)}


def _held_out(say: Wording, finding: Record) -> str:
    share, base = finding["holdout_confidence"], finding["holdout_base"]
    if share is None:
        return say("finding_untested")
    said = say("finding_held_out", share=share, n=finding["holdout_people"], base=base)
    has_failed = base is not None and share <= base and not say.rounded_to
    return f"{said} {say('finding_failed')}" if has_failed else said


def _coverage(reading: Reading, rules: ChosenRules, findings: list[Record], left_out: int) -> str:
    """The findings add different objects, so their counts add up."""
    pointed = ratio(sum(finding["new_n_a"] for finding in findings), findings[0]["n"])
    covered = ratio(sum(finding["new_n_ab"] for finding in findings), findings[0]["n_b"])
    if not (pointed and covered):
        return ""
    key = "coverage with more" if left_out else "coverage" if len(findings) > 1 else "coverage of one"
    # Rounded counts may add up to more than their whole.
    shares = {"pointed": min(pointed, 1), "covered": min(covered, 1)}
    weighted = reading.say("by_weight") if rules.is_weighted else ""
    return reading.say(key, n=left_out, table=reading.pointer("findings"), weighted=weighted, **shares)
