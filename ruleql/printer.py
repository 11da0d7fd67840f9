"""Words as a spec writes them, quoted only where the parser needs it."""

import re
from collections.abc import Collection, Iterable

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
