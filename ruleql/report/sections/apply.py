"""`apply`: how many new objects the rules match, and how often they are right."""

from collections.abc import Iterator

from ruleql.report.blocks import Block, Listing, Section, Sentence
from ruleql.report.reading import Reading, Record, ratio
from ruleql.report.sections.suggestions import suggestions
from ruleql.report.wording import Wording

_MOST_APPLICATIONS = 40
_MOST_IN_BRIEF = 3


def sections(whole: Reading) -> Iterator[Section]:
    applications = whole.records("FROM applications") if whole.tables else []
    shown = applications[:_MOST_APPLICATIONS]
    for applied in shown:
        part = _overall_part(whole, applied)
        reading = whole.of_table(part["table_name"]) if part else whole
        said = list(_sentences(reading, applied, part))
        if applied is shown[-1]:
            said += reading.more(len(applications) - len(shown), "applications")
        title = reading.say("application", name=applied["rule_set"], source=applied["source"])
        summary: list[Block] = [Sentence(" ".join(said))]
        body = summary + (list(suggestions(reading, applied, part["table_name"])) if part else [])
        if isinstance(predicted := body[-1], Listing) and len(body) == 2 and len(predicted.items) <= _MOST_IN_BRIEF:
            summary = body
        summary_title = reading.say("brief applied", source=applied["source"])
        yield Section(
            title, body, summary, is_answer=True, summary_title=summary_title, link=reading.say("link applied")
        )


def _overall_part(reading: Reading, applied: Record) -> Record | None:
    parts = reading.records("FROM rule_sets WHERE rule_set = ? AND segment IS NULL", applied["rule_set"])
    return parts[0] if parts else None


def _is_weighted(reading: Reading, applied: Record, part: Record | None) -> bool:
    """A new source may lack the weights that the rules were found with."""
    profiles = [profile for profile in reading.profiles.values() if profile["source"] == applied["source"]]
    if all(profile["effective"] is None for profile in profiles):
        return False
    return not part or reading.is_weighted(part["table_name"])


def _sentences(reading: Reading, applied: Record, part: Record | None) -> Iterator[str]:
    say, is_weighted = reading.say, _is_weighted(reading, applied, part)
    has_findings = bool(part and part["findings"])
    yield _matched(say, applied, say("a_finding" if has_findings else "a_rule"), is_weighted)
    accuracy = ratio(applied["correct"], applied["judged"])
    if accuracy is None:
        return
    has_choices = part is not None and reading.decision(part["table_name"])["kind"] in ("set", "number")
    what = say("the_first_suggestion" if has_choices else "the_prediction")
    if is_weighted:
        yield say("accuracy weighted", what=what, share=accuracy, n=applied["judged_people"])
    else:
        yield say("accuracy", what=what, share=accuracy, correct=applied["correct"], n=applied["judged"])
    if by_chance := ratio(applied["chance_correct"], applied["judged"]):
        yield say("by_chance", share=by_chance)
    if _concludes_majority(reading, applied, "findings" if has_findings else "rules"):
        yield from _baseline(say, applied, is_weighted)


def _matched(say: Wording, applied: Record, what: str, is_weighted: bool) -> str:
    coverage = ratio(applied["covered"], applied["objects"])
    if coverage is None or applied["people"] == 0:
        return say("applied to few", n=applied["people"])
    if is_weighted:
        return say(
            "applied weighted", what=what, share=coverage, covered=applied["covered_people"], n=applied["people"]
        )
    share = coverage if applied["covered"] or not say.rounded_to else None
    return say("applied", what=what, share=share, covered=applied["covered"], n=applied["objects"])


def _concludes_majority(reading: Reading, applied: Record, table: str) -> bool:
    """Rules that only look for a rare outcome are no rival to always answering the common one."""
    query = f"SELECT 1 FROM {table} WHERE rule_set = ? AND segment IS NULL AND decision = ? LIMIT 1"
    return applied["majority"] is not None and bool(reading.records(query, applied["rule_set"], applied["majority"]))


def _baseline(say: Wording, applied: Record, is_weighted: bool) -> Iterator[str]:
    baseline, majority = ratio(applied["majority_correct"], applied["known"]), applied["majority"]
    if baseline == 0 and say.rounded_to and not is_weighted:
        yield say("baseline few", majority=majority, n=0)
    elif baseline is not None:
        key = "baseline weighted" if is_weighted else "baseline"
        yield say(key, majority=majority, share=baseline, known=applied["known"])
