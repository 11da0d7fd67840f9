"""`reduce`: which questions are enough to decide, and whether that shows anything."""

from collections.abc import Iterator

from ruleql.report.blocks import Block, Details, Section, Sentence, bullets, sentences
from ruleql.report.phrases import Phrases
from ruleql.report.reading import Reading, Record

_MOST = 0.5
_NEARLY_ALL = 0.8
_MOST_NAMES = 30
_SUMMARY_NAMES = (10, 5, 2)
_REDUCTS = "SELECT features, count(*) OVER () AS reducts FROM reducts WHERE table_name = ? LIMIT ?"
_OTHER_SETS, _BRIEF_OTHER_SETS = 100, 3


def sections(whole: Reading) -> Iterator[Section]:
    for reduction in whole.records("FROM reductions") if whole.tables else ():
        table = reduction["table_name"]
        reading = whole.of_table(table)
        phrases = Phrases(reading, table, [])
        section = Section(
            title=reading.say("reduction", name=table),
            body=[],
            link=reading.say("link reduction"),
            summary_title=reading.say("brief reduction", outcome=phrases.outcome()),
        )
        if reason := _why_it_proves_nothing(reading, phrases, reduction):
            warning = [Sentence(reason, "caution")]
            yield section._replace(body=warning, summary=warning)
        else:
            yield _filled(section, reading, phrases, reduction)


def _why_it_proves_nothing(reading: Reading, phrases: Phrases, reduction: Record) -> str | None:
    say, alone = reading.say, reduction["alone"] or 0
    isolation = say("nearly_all_alone" if alone >= _NEARLY_ALL else "most_alone")
    if reduction["identifier"] is not None:
        return say("reduct_identifier", name=phrases.question(reduction["identifier"]), isolation=isolation)
    if alone > _MOST:
        return say("reduct_alone", share=alone, isolation=isolation)
    if not reduction["dependency"]:
        return say("reduct_undecided rounded" if say.rounded_to else "reduct_undecided", outcome=phrases.outcome())
    return None


def _filled(section: Section, reading: Reading, phrases: Phrases, reduction: Record) -> Section:
    say, table, outcome = reading.say, reduction["table_name"], phrases.outcome()
    roles = reading.records("FROM condition_roles WHERE table_name = ?", table)
    roles.sort(key=lambda role: -(role["significance"] or 0))
    core = [role for role in roles if role["core"]]
    most = _BRIEF_OTHER_SETS if reading.budget.is_brief else _OTHER_SETS
    first, *others = reading.records(_REDUCTS, table, 1 + most)
    names = list(map(phrases.question, first["features"]))
    key = "reduct_all" if len(names) == len(roles) else {0: "reduct_none", 1: "reduct_one"}.get(len(names), "reduct")

    def headline(most_names: int) -> str:
        return say(key, k=len(names), n=len(roles), names=say.series(names, most_names), outcome=outcome)

    dependency = "dependency weighted" if reading.is_weighted(table) else "dependency"
    said = [say(dependency, share=reduction["dependency"], n=reading.tables[table]["objects"], outcome=outcome)]
    if others or not reduction["complete"]:
        said.append(say("reducts_count", n=first["reducts"]) if reduction["complete"] else say("reducts_incomplete"))
    summaries = (sentences([headline(size), " ".join(said)]) for size in _SUMMARY_NAMES)
    body: list[Block] = [Sentence(headline(_MOST_NAMES), "strong"), Sentence(" ".join(said))]
    if others or not reduction["complete"]:
        needed = say.series([phrases.question(role["feature"]) for role in core])
        body.append(Sentence(say("core", names=needed) if core else say("no_core")))
    body.append(bullets(_losses(reading, phrases, table, core) + _approximations(reading, phrases, table)))
    if others:
        sets = [say.series(list(map(phrases.question, other["features"])), _MOST_NAMES) for other in others]
        sets += reading.more(first["reducts"] - 1 - len(others), "reducts")
        body.append(Details(say("other_reducts"), [bullets(sets)]))
    return section._replace(body=body, summary=next(summaries), shorter=summaries)


def _losses(reading: Reading, phrases: Phrases, table: str, core: list[Record]) -> list[str]:
    key = "significance weighted" if reading.is_weighted(table) else "significance"
    telling = [role for role in core if role["significance"]]
    shown = telling[: reading.budget.notes]
    said = [reading.say(key, name=phrases.question(role["feature"]), share=role["significance"]) for role in shown]
    return said + reading.more(len(telling) - len(shown), "condition_roles")


def _approximations(reading: Reading, phrases: Phrases, table: str) -> list[str]:
    lower, upper = ("lower_people", "upper_people") if reading.is_weighted(table) else ("lower", "upper")
    every = reading.records("FROM approximations WHERE table_name = ?", table)
    shown = [region for region in every[: reading.budget.notes] if region[upper] is not None]
    feature = reading.decision(table)["feature"]
    said = [
        reading.say(
            "approximation",
            decision=phrases.answer(feature, region["decision"]),
            lower=region[lower],
            upper=region[upper],
        )
        for region in shown
    ]
    return said + reading.more(len(every) - len(shown), "approximations")
