"""`reduce`: which questions are enough to decide, and whether that shows anything."""

from collections.abc import Iterator

from ruleql import printer
from ruleql.report.blocks import Section, Sentence, bullets
from ruleql.report.reading import Reading, Record

_MOST = 0.5
_NEARLY_ALL = 0.8
_MOST_NAMES = 30
_FIRST_REDUCT = """
    SELECT features, (SELECT count(*) FROM reducts WHERE table_name = $1) AS reducts
    FROM reducts WHERE table_name = $1 LIMIT 1
"""


def sections(reading: Reading) -> Iterator[Section]:
    for reduction in reading.records("FROM reductions") if reading.tables else ():
        title = reading.say("reduction", name=reduction["table_name"])
        if reason := _why_it_proves_nothing(reading, reduction):
            warning = [Sentence(reason, "caution")]
            yield Section(title, warning, summary=warning)
        else:
            yield _section(reading, title, reduction)


def _why_it_proves_nothing(reading: Reading, reduction: Record) -> str | None:
    say, alone = reading.say, reduction["alone"] or 0
    isolation = say("nearly_all_alone" if alone >= _NEARLY_ALL else "most_alone")
    if reduction["identifier"] is not None:
        return say("reduct_identifier", name=reduction["identifier"], isolation=isolation)
    if alone > _MOST:
        return say("reduct_alone", share=alone, isolation=isolation)
    if not reduction["dependency"]:
        return say("reduct_undecided rounded" if say.rounded_to else "reduct_undecided")
    return None


def _section(reading: Reading, title: str, reduction: Record) -> Section:
    say, table = reading.say, reduction["table_name"]
    roles = reading.records("FROM condition_roles WHERE table_name = ?", table)
    roles.sort(key=lambda role: -(role["significance"] or 0))
    core = [role for role in roles if role["core"]]
    reduct = reading.records(_FIRST_REDUCT, table)[0]
    names = reduct["features"]
    key = "reduct_all" if len(names) == len(roles) else {0: "reduct_none", 1: "reduct_one"}.get(len(names), "reduct")
    headline = Sentence(say(key, k=len(names), n=len(roles), names=say.series(names, _MOST_NAMES)), "strong")

    key = "dependency weighted" if reading.is_weighted(table) else "dependency"
    dependency = say(key, share=reduction["dependency"], n=reading.tables[table]["objects"])
    said = [dependency]
    if reduct["reducts"] > 1 or not reduction["complete"]:
        said.append(say("reducts_count", n=reduct["reducts"]) if reduction["complete"] else say("reducts_incomplete"))
        said.append(say("core", names=say.series([role["feature"] for role in core])) if core else say("no_core"))
    details = bullets(_losses(reading, table, core) + _approximations(reading, table))
    return Section(title, [headline, Sentence(" ".join(said)), details], summary=[headline, Sentence(dependency)])


def _losses(reading: Reading, table: str, core: list[Record]) -> list[str]:
    key = "significance weighted" if reading.is_weighted(table) else "significance"
    telling = [role for role in core if role["significance"]]
    shown = telling[: reading.budget.notes]
    said = [reading.say(key, name=role["feature"], share=role["significance"]) for role in shown]
    return said + reading.more(len(telling) - len(shown), "condition_roles")


def _approximations(reading: Reading, table: str) -> list[str]:
    lower, upper = ("lower_people", "upper_people") if reading.is_weighted(table) else ("lower", "upper")
    every = reading.records("FROM approximations WHERE table_name = ?", table)
    shown = [region for region in every[: reading.budget.notes] if region[upper] is not None]
    feature = printer.word(reading.decision(table)["feature"])
    said = [
        reading.say(
            "approximation",
            decision=f"{feature} = {printer.word(region['decision'])}",
            lower=region[lower],
            upper=region[upper],
        )
        for region in shown
    ]
    return said + reading.more(len(every) - len(shown), "approximations")
