"""`apply`: how many new objects the rules match, and how often they are right."""

from collections.abc import Iterator

from ruleql.report.blocks import Section, Sentence
from ruleql.report.reading import Reading, Record, ratio
from ruleql.report.wording import Wording

_MOST_APPLICATIONS = 40


def sections(reading: Reading) -> Iterator[Section]:
    applications = reading.records("FROM applications") if reading.tables else []
    shown = applications[:_MOST_APPLICATIONS]
    for applied in shown:
        said = list(_sentences(reading.say, applied, _is_weighted(reading, applied)))
        if applied is shown[-1]:
            said += reading.more(len(applications) - len(shown), "applications")
        title = reading.say("application", name=applied["rule_set"], source=applied["source"])
        blocks = [Sentence(" ".join(said))]
        yield Section(title, blocks, summary=blocks, is_answer=True)


def _is_weighted(reading: Reading, applied: Record) -> bool:
    """A new source may lack the weights that the rules were found with."""
    profiles = [profile for profile in reading.profiles.values() if profile["source"] == applied["source"]]
    if all(profile["effective"] is None for profile in profiles):
        return False
    rule_set = reading.records("SELECT table_name FROM rule_sets WHERE rule_set = ? LIMIT 1", applied["rule_set"])
    return not rule_set or reading.is_weighted(rule_set[0]["table_name"])


def _sentences(say: Wording, applied: Record, is_weighted: bool) -> Iterator[str]:
    coverage = ratio(applied["covered"], applied["objects"])
    if coverage is None or applied["people"] == 0:
        yield say("applied to few", n=applied["people"])
    elif is_weighted:
        yield say("applied weighted", share=coverage, covered=applied["covered_people"], n=applied["people"])
    else:
        share = coverage if applied["covered"] or not say.rounded_to else None
        yield say("applied", share=share, covered=applied["covered"], n=applied["objects"])
    accuracy = ratio(applied["correct"], applied["judged"])
    if accuracy is None:
        return
    if is_weighted:
        yield say("accuracy weighted", share=accuracy, n=applied["judged_people"])
    else:
        yield say("accuracy", share=accuracy, correct=applied["correct"], n=applied["judged"])
    baseline = ratio(applied["majority_correct"], applied["known"])
    majority = applied["majority"] or say("the_commonest")
    if baseline == 0 and say.rounded_to and not is_weighted:
        yield say("baseline few", majority=majority, n=0)
    elif baseline is not None:
        key = "baseline weighted" if is_weighted else "baseline"
        yield say(key, majority=majority, share=baseline, known=applied["known"])
