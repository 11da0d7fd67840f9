"""Short names for long questions."""

import re

from ruleql import printer

_LONGEST = 28
_FILLERS = """a about all an and any apply are as at be by choose consider did do does following for from had has have
    how i if in is it many much of on one or please s select that the these this to typically was were what when
    where which who will with would you your yourself state whether response specify
    là của bạn có không những các gì nào"""
_IS_FILLER = frozenset(_FILLERS.split())


def _words(text: str, most: int) -> list[str]:
    words = re.findall(r"[^\W_]+", text.casefold())
    return ([word for word in words if word not in _IS_FILLER] or words)[:most]


def short_name(question: str, words: int = 3) -> str:
    """The header itself if it is a short word, else its first telling words."""
    if printer.word(question) == question and len(question) <= _LONGEST:
        return question
    # In a grid, what tells the rows apart comes last.
    if grid := re.fullmatch(r"(.+?)(?: - | \[)(.+)", question.removesuffix(" - Response")):
        if grid[1].replace(" ", "") == grid[2].replace(" ", ""):
            return short_name(grid[1], words)
        chosen = _words(grid[1], max(words - 3, 1)) + _words(grid[2].rpartition(": ")[2], words - 1)
    else:
        chosen = _words(question, words)
    chosen = list(dict.fromkeys(chosen))
    while len(chosen) > 2 and len("_".join(chosen)) > _LONGEST + 10 * (words - 3):
        chosen.pop()
    return "_".join(chosen)[: 2 * _LONGEST] or "question"


def short_names(questions: list[str]) -> list[str]:
    """Names that clash get more words; any that still do are numbered by the caller."""
    names = list(map(short_name, questions))
    for words in (4, 5, 6):
        seen: dict[str, set[str]] = {}
        for name, question in zip(names, questions, strict=True):
            seen.setdefault(name, set()).add(question)
        names = [
            short_name(question, words) if len(seen[name]) > 1 else name
            for name, question in zip(names, questions, strict=True)
        ]
    return names
