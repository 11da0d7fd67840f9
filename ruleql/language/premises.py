"""Checking the conditions of `where`, `when` and written rules."""

from collections.abc import Callable, Iterable

from ruleql.diagnostics import suggestion
from ruleql.language.problems import Problems
from ruleql.language.syntax import Node, Word
from ruleql.model import COMPARISONS, Condition, Feature, Premise
from ruleql.text import DATE, NUMBER, fold, spelling

_ON_SETS = {"=": "has any", "in": "has any", "has": "has any", "!=": "lacks"}
_ON_SINGLE_VALUES = {"=": "in"}
SET_OPERATORS = ("has", "has any", "has all", "lacks", "is empty")


def operator_of(node: Node) -> str:
    return node.texts[1] if node.kind == "compare" else node.kind.replace("_", " ")


def check_premise(nodes: Iterable[Node], find: Callable[[Node], Feature | None], problems: Problems) -> Premise:
    """`find` gives the feature that a condition is about, or reports that there is none."""
    return tuple(_condition(node, feature, problems) for node in nodes if (feature := find(node)))


def _condition(node: Node, feature: Feature, problems: Problems) -> Condition:
    operator = operator_of(node)
    words = node.words[2:] if node.kind == "compare" else node.words[1:]
    if operator in SET_OPERATORS and not feature.is_set:
        problems.add(node.span, f"{feature.name} holds one value", "use =, != or in, or declare it as a `set`")
    elif operator in COMPARISONS:
        if feature.is_set:
            problems.add(node.span, f"{feature.name} is a set, and has no one place in an order", "use `has any`")
        elif feature.domain and not feature.ordered:
            problems.add(node.span, f"the values of {feature.name} have no order", "declare it `ordered`")
        elif not feature.domain and not (NUMBER.fullmatch(words[0].name) or DATE.fullmatch(words[0].name)):
            hint = f'write a date as "2026-01-31", or list the values of {feature.name} with `in {{…}} ordered`'
            problems.add(words[0].span, f"{words[0].text} is not a number", hint)
    elif not words and not operator.startswith("is "):
        problems.add(node.span, "this list has no values", "name one, or write `is missing` or `is empty`")
    values = dict.fromkeys(check_value(word, feature, problems) for word in words)
    names = _ON_SETS if feature.is_set else _ON_SINGLE_VALUES
    return Condition(feature.name, names.get(operator, operator), tuple(values))


def check_value(word: Word, feature: Feature, problems: Problems) -> str:
    """The value as its domain spells it. An open domain is only known once the data is read."""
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
