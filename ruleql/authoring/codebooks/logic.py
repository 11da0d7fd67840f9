"""Reading skip logic, as REDCap, XLSForm and people write it, as far as a `when` could say the same."""

from functools import cache
from typing import NamedTuple

from lark import Lark, LarkError, Token, Tree

from ruleql.text import spelling

_GRAMMAR = r"""
?start: all ("or"i all)*
?all:   test ("and"i test)*
?test:  "(" start ")"
      | FIELD OPERATOR VALUE               -> compare
      | "[" NAME "(" CODE ")" "]" OPERATOR VALUE -> box
      | "selected" "(" FIELD "," VALUE ")" -> selected
      | "not" "(" start ")"                -> negated
FIELD:    /\[\w+\]|\$\{[\w.-]+\}|\w+/
NAME:     /\w+/
CODE:     /[\w.-]+/
OPERATOR: /<>|!=|<=|>=|=|<|>/
VALUE:    /'[^']*'|"[^"]*"|-?[0-9]+(\.[0-9]+)?/
%ignore " "
"""
_OPPOSITES = {"=": "!=", "!=": "=", "has": "lacks", "lacks": "has"}
_LONGEST = 1000


class Test(NamedTuple):
    """A question's answer against one code or, for `=` and `has`, any of several."""

    question: str
    operator: str
    codes: tuple[str, ...]


class Untranslatable(Exception):
    """Its text says why no `when` is written."""


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def tests_of(logic: str) -> list[Test]:
    """The tests that must all hold."""
    if len(logic) > _LONGEST:
        raise Untranslatable("it is too long")
    try:
        return _tests(_parser().parse(logic))
    except LarkError:
        raise Untranslatable("it is more than a comparison of answers with codes") from None


def _tests(tree: Tree[Token]) -> list[Test]:
    parts = [test for child in tree.children if isinstance(child, Tree) for test in _tests(child)]
    words = [str(child) for child in tree.children if isinstance(child, Token)]
    match tree.data:
        case "all":
            return parts
        case "start":
            return [_either(parts, len(tree.children))]
        case "negated" if len(parts) == 1 and parts[0].operator in _OPPOSITES and len(parts[0].codes) == 1:
            return [parts[0]._replace(operator=_OPPOSITES[parts[0].operator])]
        case "compare":
            return [Test(words[0].strip("[]${}"), words[1].replace("<>", "!="), (_unquoted(words[2]),))]
        case "selected":
            return [Test(words[0].strip("${}"), "has", (_unquoted(words[1]),))]
        case "box" if words[2] in ("=", "<>", "!=") and _unquoted(words[3]) in ("0", "1"):
            is_ticked = (words[2] == "=") == (_unquoted(words[3]) == "1")
            return [Test(words[0], "has" if is_ticked else "lacks", (words[1],))]
    raise Untranslatable("a `when` has no such test")


def _either(tests: list[Test], alternatives: int) -> Test:
    is_alike = len({(test.question, test.operator) for test in tests}) == 1
    if len(tests) > alternatives or not is_alike or tests[0].operator not in ("=", "has"):
        raise Untranslatable("a `when` has no `or` but between answers to one question")
    return tests[0]._replace(codes=tuple(code for test in tests for code in test.codes))


def _unquoted(value: str) -> str:
    return spelling(value[1:-1] if value[0] in "'\"" else value)
