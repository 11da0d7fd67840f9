"""Checking the conditions of `where`, `when` and written rules."""

from collections.abc import Callable, Iterable
from math import inf, isinf

from ruleql.conditions import COMPARISONS, Among, Bound, Condition, Premise, State
from ruleql.diagnostics import suggestion
from ruleql.language.labels import needs_codes, refuse_clashes, values_named
from ruleql.language.problems import Problems
from ruleql.language.syntax import Node, Word
from ruleql.model import Feature
from ruleql.text import DATE, NUMBER, fold, number_text, spelling

SET_OPERATORS = ("has", "has any", "has all", "lacks", "is empty")


def operator_of(node: Node) -> str:
    return node.texts[1] if node.kind == "compare" else node.kind.replace("_", " ")


def check_premise(nodes: Iterable[Node], find: Callable[[Node], Feature | None], problems: Problems) -> Premise:
    """`find` gives the feature that a condition is about, or reports that there is none."""
    return tuple(check_condition(node, feature, problems) for node in nodes if (feature := find(node)))


def check_condition(node: Node, feature: Feature, problems: Problems) -> Condition:
    operator = operator_of(node)
    words = node.words[2:3] if node.kind == "compare" else node.words[1:]
    if node.kind == "compare" and len(node.words) > 3:
        words = (_share(words[0], feature, problems),)
    if operator in SET_OPERATORS and not feature.is_set:
        problems.add(node.span, f"{feature.name} holds one value", "use =, != or in, or declare it as a `set`")
    if operator.startswith("is "):
        return State(feature.name, operator.removeprefix("is "))
    if operator in COMPARISONS:
        return _bound(node, words[0], feature, problems)
    if not words:
        problems.add(node.span, "this list has no values", "name one, or write `is missing` or `is empty`")
    refuse_clashes((word.text for word in words), feature.codes, node.span, problems)
    spelt = (value for word in words for value in _values(word, feature, problems))
    values = tuple({fold(value, exact=feature.exact): value for value in spelt}.values())
    if operator in ("!=", "lacks"):
        return Among(feature.name, values, feature.is_set, "none")
    return Among(feature.name, values, feature.is_set, "all" if operator == "has all" and len(values) > 1 else "any")


def _values(word: Word, feature: Feature, problems: Problems) -> list[str]:
    """A label that several codes have is several values."""
    is_listed = feature.is_number or any(fold(value.name) == fold(word.text) for value in feature.domain or ())
    return ([] if is_listed else values_named(word.text, feature)) or [check_value(word, feature, problems)]


def _share(percentage: Word, feature: Feature, problems: Problems) -> Word:
    if not feature.is_number:
        problems.add(
            percentage.span, "only a number is compared with a percentage", f"declare {feature.name} a `number`"
        )
    share = problems.number(percentage) / 100
    return percentage._replace(text=number_text(float(share)))


def _bound(node: Node, word: Word, feature: Feature, problems: Problems) -> Bound:
    limit = _values(word, feature, problems)[0] if feature.domain else check_value(word, feature, problems)
    if feature.is_set:
        problems.add(node.span, f"{feature.name} is a set, and has no one place in an order", "use `has any`")
    elif feature.domain and not feature.ordered:
        problems.add(node.span, f"the values of {feature.name} have no order", "declare it `ordered`")
    elif feature.domain and feature.adds_other and limit == feature.domain[-1].name:
        problems.add(word.span, f"other is no step of {feature.name}", "compare with a step, or write = or !=")
    elif feature.is_open and needs_codes(feature):
        problems.add(node.span, f"the labels of {feature.name} have no order", "declare it `ordered` or a `number`")
    elif not (feature.domain or feature.is_number or NUMBER.fullmatch(word.name) or DATE.fullmatch(word.name)):
        hint = f'write a date as "2026-01-31", or list the values of {feature.name} with `in {{…}} ordered`'
        problems.add(word.span, f"{word.text} is not a number", hint)
    return Bound(feature.name, node.texts[1], limit)


def check_value(word: Word, feature: Feature, problems: Problems) -> str:
    """The value as its domain spells it. An open domain is only known once the data is read."""
    if feature.is_number:
        return _number(word, feature, problems)
    if not feature.domain:
        return spelling(word.text)
    wanted = fold(word.text, exact=feature.exact)
    for value in feature.domain:
        if fold(value.name, exact=feature.exact) == wanted:
            return value.name
    recoded = [value.name for value in feature.domain if wanted in map(fold, value.spellings)]
    hint = suggestion(word.text, (value.name for value in feature.domain))
    hint = f"the spec calls it {recoded[0]}" if recoded else hint
    problems.undefined(word, f"{word.text} is not a value of {feature.name}", hint)
    return word.text


def _number(word: Word, feature: Feature, problems: Problems) -> str:
    """A number, or a word that the feature reads as one."""
    # A number in a condition is on the scale of the codes, even where a label looks like it.
    labels = {code.cell for code in feature.codes if code.label and NUMBER.fullmatch(code.cell)}
    read = {fold(text): number for text, number in feature.reads if text not in labels}
    number = read.get(fold(word.text), float(word.name) if NUMBER.fullmatch(word.name) else inf)
    if isinf(number):
        problems.add(word.span, f"{word.text} is not a number", f"{feature.label} holds numbers, such as 5 or 0.75")
        return "0"
    return number_text(number)
