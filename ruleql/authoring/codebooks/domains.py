"""A question's choices as a domain that holds every answer in the data, and merges none."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ruleql.authoring import scales
from ruleql.authoring.codebooks.questions import Choice, Kind, Question
from ruleql.authoring.headers import Expected
from ruleql.cells.numbers import same_number
from ruleql.model import Value
from ruleql.text import NUMBER, fold

_NO_ANSWER = re.compile(
    r"missing( data| value)?|blank|refus(ed|al)( to answer)?|skipped|not (asked|answered|stated)|no (answer|response)"
    r"|không trả lời|bỏ trống"
)
_NO_AMOUNT = re.compile(
    r"(i )?(don.?t|do not) know.*|dk|unknown|not sure|n/?a|not applicable|no opinion|prefer not to .*|không biết"
)
_SET_APART = re.compile(r"-\d+|9*[6-9]|7+|8+|\D+")


class Coded(NamedTuple):
    """A column's cells, sorted into its codebook's values, strays and missing codes."""

    values: dict[str, Value]
    """By folded code, or by folded cell for an answer that the codebook lacks."""
    strays: list[str]
    """Those answers."""
    missing: list[str]


def no_answers(question: Question, is_amount: bool) -> list[Choice]:
    """What the codebook marks as no answer, or words as one and gives a code such as -1 or 99.

    "Don't know" is an answer among categories, but has no place on a scale or among numbers.
    """
    codes = {fold(choice.code) for choice in question.choices}
    marked = set(map(fold, question.missing))

    def is_none(choice: Choice) -> bool:
        label = fold(choice.label)
        if not (_NO_ANSWER.fullmatch(label) or (is_amount and _NO_AMOUNT.fullmatch(label))):
            return False
        return bool(_SET_APART.fullmatch(choice.code)) and not (choice.code == "6" and "5" in codes)

    listed = [choice for choice in question.choices if fold(choice.code) in marked or is_none(choice)]
    return listed + [Choice(code, "") for code in question.missing if fold(code) not in codes]


def expected_column(question: Question) -> Expected:
    answers = frozenset(fold(text) for choice in question.choices for text in choice)
    return Expected(question.name, question.text, answers)


def coded(choices: Sequence[Choice], missing: Sequence[Choice], cells: Collection[str]) -> Coded:
    """A cell may hold a choice's code, that number written another way, or its label."""
    every = {fold(choice.code): choice for choice in reversed([*choices, *missing])}
    by_number = {same_number(code): code for code in every}
    labels = Counter(fold(choice.label) for choice in every.values())
    by_label = {fold(choice.label): code for code, choice in every.items() if labels[fold(choice.label)] == 1}
    distinct = {fold(cell): cell for cell in cells}
    holds_labels = distinct.keys() <= by_label.keys() and not distinct.keys() <= every.keys()
    spelt = {code: [choice.label or choice.code if holds_labels else choice.code] for code, choice in every.items()}
    if holds_labels:
        spelt |= {code: [f"code {code}"] for code in every.keys() - set(by_label.values())}
    strays = []
    for key, cell in distinct.items():
        if holds_labels or key in every:
            continue
        code = by_number.get(same_number(key)) or by_label.get(key)
        # 1 stands for the code 01 only if nothing else does: the two are different answers otherwise.
        if code and code not in distinct and len(spelt[code]) == 1:
            spelt[code].append(cell)
        else:
            strays.append(cell)
    strays.sort(key=lambda cell: (0, float(cell), "") if NUMBER.fullmatch(cell) else (1, 0, cell))
    gone = dict.fromkeys(fold(choice.code) for choice in missing)
    # A star is an unknown answer in every spec.
    listed = dict.fromkeys(fold(choice.code) for choice in choices if choice.code != "*")
    kept = [every[code] for code in listed if code not in gone]
    kept += [Choice(cell, "") for cell in strays]
    values = {
        fold(choice.code): Value(name, tuple(spelt.get(fold(choice.code), [choice.code])))
        for choice, name in zip(kept, value_names(kept), strict=True)
    }
    return Coded(values, strays, [text for code in gone for text in spelt[code]])


def value_names(choices: Sequence[Choice]) -> list[str]:
    """Choices with one label keep their codes, since one name would make them one value."""
    labels = [choice.label.strip("*") or choice.code for choice in choices]
    uses = Counter(map(fold, labels))
    return [
        label if uses[fold(label)] == 1 else f"{label} ({choice.code})"
        for choice, label in zip(choices, labels, strict=True)
    ]


def is_scale(question: Question) -> bool:
    """Whether the codebook says so, or lists the steps of a known scale from one end to the other."""
    if question.kind is not Kind.UNSAID:
        return question.kind is Kind.SCALE
    off = no_answers(question, True)
    labels = [choice.label for choice in question.choices if choice not in off]
    scale = scales.text_scale(labels) if all(labels) else None
    return scale is not None and labels in (scale[0], scale[0][::-1])


def lie_between(strays: Iterable[str], codes: Collection[str]) -> bool:
    """Whether they are steps without a label, as on a scale that only names its ends."""
    if not codes or not all(map(NUMBER.fullmatch, [*strays, *codes])):
        return False
    return all(min(map(float, codes)) < float(stray) < max(map(float, codes)) for stray in strays)
