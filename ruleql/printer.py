"""Model to spec text, quoted only where the parser needs it."""

import re
from collections.abc import Collection, Iterable

from ruleql.model import Condition, Premise, Value

# The grammar's WORD; a test holds the two together.
_BARE = re.compile(r"-?[0-9]+(?:\.[0-9]+)?|(?:\w|(?!“|”)[^\0-\xff\s])+")


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\t", "\\t") + '"'


def word(text: str, keywords: Collection[str] = ()) -> str:
    """`keywords` are those that the parser would see at the place where the word goes."""
    return text if _BARE.fullmatch(text) and text not in keywords else quoted(text)


def values(texts: Iterable[str]) -> str:
    return "{" + ", ".join(map(word, texts)) + "}"


def value_word(name: str) -> str:
    """A value inside a domain's braces."""
    return word(name, ("mandatory",))


def member(value: Value) -> str:
    text = ("mandatory " if value.mandatory else "") + value_word(value.name)
    return text if value.spellings == (value.name,) else f"{text} = {' | '.join(map(word, value.spellings))}"


def condition(test: Condition) -> str:
    feature = word(test.feature)
    match test.operator, test.values:
        case "is missing" | "is empty" | "is answered", _:
            return f"{feature} {test.operator}"
        case "in", [value]:
            return f"{feature} = {word(value)}"
        case "has any" | "has all", [value]:
            return f"{feature} has {word(value, ('any', 'all'))}"
        case "in" | "has any" | "has all", several:
            return f"{feature} {test.operator} {values(several)}"
    return f"{feature} {test.operator} {word(test.values[0])}"


def premise(conditions: Premise) -> str:
    return " and ".join(map(condition, conditions))
