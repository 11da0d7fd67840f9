"""Laying out a feature's line, and breaking its list of values where it is long."""

from collections.abc import Sequence

from ruleql import printer
from ruleql.model import Value

_WIDTH = 100


def member(value: Value) -> str:
    """A value of a domain, with its spellings."""
    text = ("mandatory " if value.mandatory else "") + printer.value_word(value.name)
    return text if value.spellings == (value.name,) else f"{text} = {' | '.join(map(printer.word, value.spellings))}"


def value_list(members: Sequence[str], used: int, indent: str = "") -> str:
    """A domain in braces, on one line if it fits after the columns that are `used`."""
    single = "{" + ", ".join(members) + "}"
    if used + len(single) <= _WIDTH or len(single) < 24:
        return single
    lines = [""]
    for text in members:
        if lines[-1] and len(indent) + len(lines[-1]) + len(text) > _WIDTH - 10:
            lines.append("")
        lines[-1] += f" {text},"
    return "{\n" + "".join(f"{indent}   {line}\n" for line in lines) + indent + "}"


def feature_lines(
    head: str, origin: str, clauses: str, members: Sequence[str], comment: str, when: str = ""
) -> list[str]:
    text = " ".join(filter(None, [head, origin, clauses]))
    if members:
        text += f" in {value_list(members, len(text) + 8)}"
    if when:
        text += f" when {when}"
    first, *rest = text.split("\n")
    return [first.rstrip() + (f"  # {comment}" if comment else ""), *rest]
