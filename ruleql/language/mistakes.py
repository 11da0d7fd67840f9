"""Turning a parser's error into a sentence, and stepping over it to find the next one."""

import re

from lark import UnexpectedInput, UnexpectedToken

from ruleql.diagnostics import Diagnostic, Span, SpecFile, nearest
from ruleql.language.grammar import lark_parser
from ruleql.text import shorten, without_secrets

# Braces count only outside strings, comments and inline rows.
_BRACE = re.compile(r'"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|#[^\n]*|^[ \t]*\|[^\n]*|([{}])', re.M)
_FORMS = {
    "use": 'use "common.rql"',
    "domain": "domain Shift = {morning, evening}",
    "source": 'source survey = "survey.csv"',
    "profile": "profile Student from survey { optional shift }",
    "evaluate": "evaluate Student { theta 0.8 }",
    "alike": "alike 0.7",
    "crosstab": "crosstab Student { rows *; by campus, gender }",
    "table": "table Advising from Student { conditions a, b; decision d }",
    "rules": "rules advice from Advising { method search }",
    "scorecard": "scorecard warning from Risk { conclude result = fail }",
    "apply": "apply advice to newcomers, or apply warning to intake { top 500 }",
    "reduce": "reduce Advising",
    "implications": "implications Advising { threshold 0.95 }",
    "optional": 'optional shift from "Which shift?" in {morning, evening}',
    "mandatory": "mandatory result from grade bins {fail < 5, pass}",
    "where": "where consent = yes and age >= 18",
    "if": "if shift = evening and skills has python then result = pass",
    "conditions": "conditions level, shift, or conditions * except name",
    "min": "min support 10, or min confidence 60%",
    "max": "max conditions 3, or in a scorecard max rules 15",
    "folds": "folds 5",
    "top": "top 500, or top 10%",
    "holdout": "holdout 30%, or holdout where source = y2026",
    "rank": "rank by confidence",
    "best": "best 10, or best >= 0.9",
    "worst": "worst 5, or worst <= 0.5",
    "conclude": "conclude {fail}, or conclude grade < 5",
    "cuts": "cuts 19",
    "findings": "findings 5",
    "theta": "theta 0.8, or theta fit {2: 0.9, 3: 0.85}",
    "rare": "rare median 20%",
    "missing": 'missing {NA, "n/a"}',
    "unknown": 'unknown {"?"}',
    "group": "group by student_id",
    "count": "count by people",
    "weight": "weight by weight",
    "cluster": "cluster by student_id",
    "called": "called student, students",
}
# A keyword that only one kind of place accepts, and what to say about a stranger there.
_PLACES = {
    "EVALUATE": "a statement starts with source, domain, profile, evaluate, table, rules and the like",
    "DELIMITER": 'a source takes settings such as header 2, encoding "cp1252" or missing {NA}',
    "OPTIONAL": "a line of a profile starts with optional, mandatory, key, where, ignore and the like",
    "DECISION": "a table takes conditions, decision and key",
    "METHOD": "rules take settings such as method search, best 10 or min support 5",
    "FOLDS": "a scorecard takes conclude, max rules, max conditions, folds, holdout and by",
    "TOP": "apply takes top, as in top 500 or top 10%",
    "THRESHOLD": "implications take threshold, law and describe by",
    "LACKS": "a condition reads like shift = evening, skills has python or age is missing",
    "ORDERED": 'a name with spaces needs "quotes"; clauses such as from, in, set and bins follow it',
    "RARE": "evaluate takes theta, rare, alike and by",
    "ROWS": 'a source is a "quoted path", rows {…}, sql """…""" or table "name" at "URL"',
    "ROW": "each line of rows starts with |",
}


def explain(error: UnexpectedInput, file: SpecFile, text: str) -> Diagnostic:
    """The parser's error as a message with a place and a hint."""
    start = error.pos_in_stream or 0
    if not isinstance(error, UnexpectedToken):
        return _stray_character(Span(file, start, start + 1), text[start])
    token, accepted = error.token, set(error.accepts)
    opened = _open_braces(text[: len(text) if token.type == "$END" else start])
    if opened and (token.type == "$END" or (token in _FORMS and text[start - 1] == "\n")):
        return Diagnostic("this { is never closed", Span(file, opened[-1], opened[-1] + 1), "add a }")
    if token.type in ("$END", "_END"):
        end = len(text[: token.end_pos if token.type == "$END" else start].rstrip())
        span = Span(file, max(end - 1, 0), end)
        return Diagnostic("the line ends too early", span, _form(text, span.start))
    span = Span(file, start, token.end_pos or start)
    if token == "}" and not opened:
        return Diagnostic("this } closes nothing", span, "remove it")
    if token == '""' and text.startswith('"""', start):
        return _stray_character(span, '"')
    # A token may be a piece of an unquoted URL, whose password only the whole line gives away.
    line = text[_line_start(text, start) :].partition("\n")[0]
    shown = f"`{shorten(token, 30)}`" if without_secrets(line) == line else "this"
    return Diagnostic(f"{shown} does not belong here", span, _hint(token, accepted, text, start))


def _hint(token: str, accepted: set[str], text: str, start: int) -> str | None:
    keywords = [lark_parser().get_terminal(name).pattern.value for name in accepted - {"$END"}]
    if close := nearest(token, sorted(filter(str.isalpha, keywords)), cutoff=0.7):
        return f"did you mean {close}?"
    if start and text[start - 1].isalnum() and token not in "{},=":
        return 'put "quotes" round a name or value that holds punctuation'
    if "COMMA" in accepted and (token[0].isalnum() or token[0] == '"'):
        return 'separate values with commas, and put "quotes" round one that has spaces'
    if accepted == {"RBRACE"}:
        return "end the line before with a comma, or close its list with }"
    if token == "," and "ORDERED" in accepted:
        return "declare one feature a line, or take all the other columns with `optional *`"
    if "AND" in accepted and "THEN" not in accepted and " when " in text[_line_start(text, start) : start]:
        return "`when` comes after all other clauses; its conditions are joined by `and`"
    if token == "or":
        return "a premise has no `or`: write f in {a, b}, or a second rule"
    if token == "=" and "LACKS" not in accepted and "WORD" in accepted:
        return _form(text, start) or "leave out the ="
    return next((hint for keyword, hint in _PLACES.items() if keyword in accepted), None) or _form(text, start)


def _stray_character(span: Span, character: str) -> Diagnostic:
    if character == '"':
        return Diagnostic("this quote is never closed", span, 'end the text with " on the same line')
    if character in "'“”":
        return Diagnostic(f"{character} does not quote text here", span, 'use straight double quotes: "…"')
    shown = character if character.isprintable() else ascii(character)
    hint = "lists go in {braces}" if character in "[(" else 'put "quotes" round a name, value or path like this'
    return Diagnostic(f"`{shown}` does not belong here", span, hint)


def _form(text: str, position: int) -> str | None:
    """An example of the statement or setting that the position is in."""
    words = re.findall(r"(?:^|[{;])\s*(\w+)", text[_line_start(text, position) : position + 1])
    form = next((_FORMS[word] for word in reversed(words) if word in _FORMS), None)
    return form and f"for example: {form}"


def _line_start(text: str, position: int) -> int:
    return text.rfind("\n", 0, position) + 1


def _open_braces(text: str) -> list[int]:
    opened: list[int] = []
    for found in _BRACE.finditer(text):
        if found[1] == "{":
            opened.append(found.start())
        elif found[1] and opened:
            opened.pop()
    return opened


def without_mistake(text: str, mistake: Diagnostic) -> tuple[str, str]:
    """The text with the faulty line blanked, together with any block that it opens or closes."""
    assert mistake.span
    start = _line_start(text, mistake.span.start)
    end = text.find("\n", mistake.span.start) % (len(text) + 1)
    opened, depth = _open_braces(text[:start]), 0
    for found in _BRACE.finditer(text, start):
        if found.start() >= end and depth <= 0:
            break
        if found[1] == "}" and not depth and opened:
            start = _line_start(text, opened.pop())
        elif found[1]:
            depth = max(0, depth + (1 if found[1] == "{" else -1))
            end = max(end, text.find("\n", found.start()) % (len(text) + 1))
    if depth:
        end = len(text)
    return text[:start] + re.sub(r"[^\n]", " ", text[start:end]) + text[end:], text[start:end]
