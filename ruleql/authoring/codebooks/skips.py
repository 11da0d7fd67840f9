"""Skip logic as a `when`, where that throws no answer away."""

import operator
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from ruleql import printer
from ruleql.authoring.codebooks.features import Described
from ruleql.authoring.codebooks.logic import Test, Untranslatable, tests_of
from ruleql.authoring.columns import Data
from ruleql.model import Value
from ruleql.text import NUMBER, fold, number_text

_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}


class _Condition(NamedTuple):
    about: Described
    text: str
    """What follows the feature's name."""
    holds: Callable[[set[str]], bool]
    """For those who gave some answer."""


def when(asked: Described, earlier: Mapping[str, Described], names: Mapping[int, str], data: Data) -> str:
    """`earlier` has the questions before this one, by folded name, so that no `when` depends on itself."""
    conditions = [_condition(test, earlier) for test in tests_of(asked.question.logic)]
    columns = sorted({at for part in (asked, *(condition.about for condition in conditions)) for at in part.columns})
    discarded = sum(
        count
        for row, count in data.combinations(columns)
        if asked.answers(row) and not all(_is_met(condition, row) for condition in conditions)
    )
    premise = " and ".join(f"{printer.word(names[part.about.entry.position])} {part.text}" for part in conditions)
    if discarded:
        raise Untranslatable(f"`when {premise}` would discard {discarded:,} of its answers")
    return premise


def has_row_of_noes(asked: Described, data: Data) -> bool:
    """Whether someone said no to every box, and everyone has either all of them written out or none."""
    rows = [row for row, _ in data.combinations(asked.columns) if any(row.values())]
    boxes = [at for at in asked.columns if at not in asked.typed]
    return all(row[at] for row in rows for at in boxes) and not all(map(asked.answers, rows))


def _is_met(condition: _Condition, row: Mapping[int, str]) -> bool:
    answers = condition.about.answers(row)
    return bool(answers) and condition.holds(answers)


def _condition(test: Test, earlier: Mapping[str, Described]) -> _Condition:
    about = earlier.get(fold(test.question))
    if about is None or not (about.values or about.is_number):
        raise Untranslatable(f"{test.question} is no earlier question with codes or numbers")
    if test.codes == ("",) and test.operator == "!=":
        return _Condition(about, "is answered", bool)
    if about.is_number:
        return _on_number(test, about)
    is_set = bool(about.boxes or about.separator)
    values = _chosen(test, about)
    spellings = {fold(text) for value in values for text in value.spellings}
    listed = printer.values(value.name for value in values)
    one = printer.word(values[0].name, ("any", "all"))
    if test.operator in ("!=", "lacks"):
        return _Condition(about, f"{'lacks' if is_set else '!='} {one}", spellings.isdisjoint)
    if len(values) > 1:
        return _Condition(about, f"{'has any' if is_set else 'in'} {listed}", lambda given: bool(given & spellings))
    return _Condition(about, f"{'has' if is_set else '='} {one}", lambda given: bool(given & spellings))


def _chosen(test: Test, about: Described) -> list[Value]:
    """The values that a test names. A form compares codes, which need not be in a scale's order."""
    if test.operator in ("<", "<=", ">", ">=") and all(map(NUMBER.fullmatch, [*test.codes, *about.values])):
        compare, limit = _COMPARISONS[test.operator], float(test.codes[0])
        if chosen := [value for code, value in about.values.items() if compare(float(code), limit)]:
            return chosen
    by_code = {re.sub(r"\W", "_", code): value for code, value in about.values.items()} | dict(about.values)
    if test.operator[0] in "<>" or any(fold(code) not in by_code for code in test.codes):
        raise Untranslatable(f"it tests no value of {test.question}")
    return [by_code[fold(code)] for code in test.codes]


def _on_number(test: Test, about: Described) -> _Condition:
    if test.operator not in _COMPARISONS or not all(map(NUMBER.fullmatch, test.codes)):
        raise Untranslatable(f"{test.question} is not compared with a number")
    compare, limits = _COMPARISONS[test.operator], list(map(float, test.codes))
    written = list(map(number_text, limits))
    text = f"in {printer.values(written)}" if len(limits) > 1 else f"{test.operator} {written[0]}"
    return _Condition(about, text, lambda given: any(compare(float(n), limit) for n in given for limit in limits))
