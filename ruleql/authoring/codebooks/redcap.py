"""A REDCap data dictionary, with the headers of the download or of the API."""

from ruleql.authoring.codebooks.questions import Choice, Kind, Question
from ruleql.authoring.codebooks.tables import Table, plain_text
from ruleql.text import fold, spelling, tidy

_NAME, _TYPE, _CHOICES = "(variable )?field name", "field type", "(select )?choices .*"
_FIXED_CHOICES = {"yesno": "1, Yes | 0, No", "truefalse": "1, True | 0, False"}
_STATUSES = (Choice("0", "Incomplete"), Choice("1", "Unverified"), Choice("2", "Complete"))


def fits(table: Table) -> bool:
    return all(table.position(header) is not None for header in (_NAME, _TYPE, _CHOICES))


def questions(table: Table) -> list[Question]:
    headers = (_NAME, "field label", _TYPE, _CHOICES, "text validation type.*", "branching logic.*")
    listed = [
        _typed(Question(tidy(name), plain_text(text), logic=tidy(logic)), fold(kind), choices, fold(validation))
        for name, text, kind, choices, validation, logic in zip(*map(table.column, headers), strict=True)
        if tidy(name) and fold(kind) != "descriptive"
    ]
    forms = dict.fromkeys(filter(None, map(tidy, table.column("form name"))))
    statuses = [Question(f"{form}_complete", "Complete?", choices=_STATUSES, is_implied=True) for form in forms]
    return listed + statuses + [Question(f"{form}_timestamp", is_implied=True) for form in forms]


def _typed(question: Question, kind: str, choices: str, validation: str) -> Question:
    if kind in ("radio", "dropdown", "checkbox", *_FIXED_CHOICES):
        pairs = (pair.partition(",") for pair in _FIXED_CHOICES.get(kind, choices).split("|"))
        listed = tuple(Choice(spelling(code), plain_text(label)) for code, _, label in pairs if tidy(code))
        return question._replace(kind=Kind.MULTIPLE if kind == "checkbox" else Kind.UNSAID, choices=listed)
    if kind == "calc":
        return question._replace(kind=Kind.NUMBER, remark=f"calculated as {tidy(choices)}")
    is_number = kind == "slider" or validation.startswith(("integer", "number"))
    return question._replace(kind=Kind.NUMBER if is_number else Kind.TEXT)
