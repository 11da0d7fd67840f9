"""An XLSForm, as ODK, KoboToolbox and SurveyCTO use. Of several languages it takes the first."""

import re
from collections.abc import Callable
from functools import cache

from ruleql.authoring.codebooks.questions import Choice, Kind, Question
from ruleql.authoring.codebooks.tables import Table, plain_text
from ruleql.diagnostics import SpecError, data_error
from ruleql.text import fold, spelling, tidy

_LABEL = ("label", "label .*")
_SELECT = re.compile(r"select[ _](one|multiple)(_from_file)? (\S+)( or[ _]other)?", re.I)
_GROUP = re.compile(r"(begin|end)[ _](group|repeat)")


def fits(survey: Table) -> bool:
    return {"type", "name"} <= set(survey.headers) and survey.position("codes?|values?") is None


def questions(survey: Table, read_choices: Callable[[], Table]) -> list[Question]:
    lists = cache(lambda: _lists(read_choices, survey.location))
    columns = [survey.column(header) for header in ("type", "name", "relevant|relevance", "appearance")]
    found: list[Question] = []
    groups: list[str] = []
    for kind, name, relevant, appearance, text in zip(*columns, survey.column(*_LABEL), strict=True):
        if group := _GROUP.fullmatch(fold(kind)):
            groups = [*groups, tidy(relevant)] if group[1] == "begin" else groups[:-1]
        elif tidy(name) and fold(kind) != "note":
            tests = list(filter(None, [*groups, tidy(relevant)]))
            logic = " and ".join(f"({test})" if len(tests) > 1 else test for test in tests)
            question = Question(tidy(name), plain_text(text), logic=logic)
            found.append(_typed(question, tidy(kind), fold(appearance), lists))
    return found


def _typed(question: Question, kind: str, appearance: str, lists: Callable[[], dict[str, list[Choice]]]) -> Question:
    if not (select := _SELECT.fullmatch(kind)):
        return question._replace(kind=Kind.NUMBER if fold(kind) in ("integer", "decimal", "range") else Kind.TEXT)
    how_many, from_file, list_name, or_other = select.groups()
    choices = [] if from_file else lists().get(list_name, [])
    single = Kind.SCALE if "likert" in appearance else Kind.UNSAID
    return question._replace(
        kind=Kind.MULTIPLE if fold(how_many) == "multiple" else single,
        choices=(*choices, *[Choice("other", "Other")] * bool(or_other)),
        remark="" if choices else f"the form does not hold its list of choices, {list_name}",
    )


def _lists(read_choices: Callable[[], Table], location: str) -> dict[str, list[Choice]]:
    lacking = data_error("this XLSForm has no choices", "give the workbook with its sheet `choices`", location)
    try:
        table = read_choices()
    except SpecError:
        raise lacking from None
    if table.position("list name") is None:
        raise lacking
    lists: dict[str, list[Choice]] = {}
    rows = zip(table.column("list name"), table.column("name", "value"), table.column(*_LABEL), strict=True)
    for list_name, code, label in rows:
        if tidy(code):
            lists.setdefault(tidy(list_name), []).append(Choice(spelling(code), plain_text(label)))
    return lists
