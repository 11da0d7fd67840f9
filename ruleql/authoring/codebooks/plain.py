"""A codebook typed by hand: a row for each code, under the name of its column."""

import re

from ruleql.authoring.codebooks.questions import Choice, Kind, Question
from ruleql.authoring.codebooks.tables import Table
from ruleql.diagnostics import data_error, listing
from ruleql.text import fold, spelling, tidy

_COLUMN = ("(column|variable|var|field)( name)?", "name|item|(tên )?(cột|biến)")
_QUESTION = ("question( text| wording)?|câu hỏi", "(variable|var|field|column) label|wording|description|text")
_CODE = ("(value |answer )?codes?|mã", "values?|giá trị")
_LABEL = ("(value|code|answer) labels?", "labels?|nhãn|meaning|answer|response")
_LOGIC = "when|(skip|branching) logic|asked if|relevant"
_KINDS = {
    Kind.SCALE: "ordinal|ordered|likert",
    Kind.CATEGORY: "nominal|category|categorical",
    Kind.MULTIPLE: "set|multi.?select|multiple( response)?|select.multiple|checkbox(es)?",
    Kind.NUMBER: "number|numeric|integer|decimal|continuous",
    Kind.TEXT: "text|string|date",
}
_YES, _NO = ("yes", "y", "x", "true", "missing", "có"), ("", "no", "n", "false", "0", "không")
_NEXT_PAIR = re.compile(r"[;,|\n]\s*(?=[-\w.]+\s*=)")


def questions(table: Table) -> list[Question]:
    if table.position(*_COLUMN) is None or table.position(*_QUESTION, *_CODE, *_LABEL) is None:
        hint = "head its columns column, question, code and label, or give a REDCap data dictionary or an XLSForm"
        raise data_error(f"this is no codebook: its columns are {listing(table.headers)}", hint, table.location)
    headers = (_COLUMN, _QUESTION, _CODE, _LABEL, ("type|kind|measure|level",), ("(is )?missing.*",), (_LOGIC,))
    found: dict[str, Question] = {}
    name = ""
    for column, text, code, label, kind, missing, logic in zip(*(table.column(*h) for h in headers), strict=True):
        name = tidy(column) or name
        if not name:
            continue
        known = found.get(fold(name), Question(name))
        found[fold(name)] = known._replace(
            # A label without a code is the column's own.
            text=known.text or tidy(text) or ("" if tidy(code) or "=" in label else tidy(label)),
            kind=_kind(kind) or known.kind,
            choices=known.choices + _choices(code, label),
            missing=known.missing + _missing(spelling(code), missing),
            logic=known.logic or tidy(logic),
        )
    return list(found.values())


def _kind(text: str) -> Kind | None:
    return next((kind for kind, words in _KINDS.items() if re.fullmatch(words, fold(text))), None)


def _choices(code: str, label: str) -> tuple[Choice, ...]:
    """One code with its label, or all of them in one cell, as in `1 = Yes; 2 = No`."""
    if tidy(code) and tidy(label):
        return (Choice(spelling(code), spelling(label)),)
    if "=" not in code + label:
        return (Choice(spelling(code), ""),) if tidy(code) else ()
    pairs = (pair.partition("=") for pair in _NEXT_PAIR.split(code + label))
    return tuple(Choice(spelling(left), spelling(right)) for left, _, right in pairs if tidy(left))


def _missing(code: str, mark: str) -> tuple[str, ...]:
    """The cell says whether its row's code is no answer, or lists such codes."""
    if fold(mark) in _NO:
        return ()
    if fold(mark) in (*_YES, "1"):
        return (code,) if code else ()
    return tuple(filter(None, map(spelling, re.split("[,;|]", mark))))
