"""A source's columns, and finding them by name or by pattern."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ruleql.codes import Codes
from ruleql.text import fold, tidy

# A spec's names are looked up in every row that might be the header.
_folded = lru_cache(4096)(fold)


class Header(NamedTuple):
    """What a source says of its columns, by position."""

    names: tuple[str, ...]
    lists: frozenset[int] = frozenset()
    """The columns whose cells are lists."""
    spare: frozenset[int] = frozenset()
    """The columns that `*` leaves out: those with neither a name nor a cell, and `sets`."""
    labels: tuple[str, ...] = ()
    """Each column's question, where the file keeps it apart from the name."""
    codes: tuple[Codes, ...] = ()
    """Each column's codes, where the file has labels for them."""
    sets: tuple[tuple[int, tuple[int, ...]], ...] = ()
    """Each spare column that gathers others into a set, with those others."""

    def codes_of(self, position: int) -> Codes:
        return self.codes[position] if 0 <= position < len(self.codes) else ()


class Columns:
    """Finds a header's columns by name, label or pattern."""

    def __init__(self, names: Sequence[str], labels: Sequence[str] = ()) -> None:
        """A column also answers to its label, if no name fits."""
        self.names = names
        self._labelled = Columns(labels) if labels else None
        self._by_fold: dict[str, list[int]] = {}
        for position, name in enumerate(names):
            self._by_fold.setdefault(fold(name), []).append(position)

    def named(self, name: str) -> list[int]:
        """The columns of this name; letter case only decides between several."""
        found = self._by_fold.get(_folded(name), [])
        return [position for position in found if self.names[position] == tidy(name)] or found

    def matching(self, pattern: str) -> dict[int, str]:
        """The columns that fit a pattern, each with what its last `*` matched, else its name."""
        return self._matching(pattern) or (self._labelled.matching(pattern) if self._labelled else {})

    def _matching(self, pattern: str) -> dict[int, str]:
        if "*" not in pattern:
            return {position: self.names[position] for position in self._by_fold.get(_folded(pattern), [])}
        first, *middle, last = map(re.escape, tidy(pattern).split("*"))
        # Atomic groups keep a pattern with many stars from backtracking.
        fits = re.compile(first + "".join(f"(?>.*?{part})" for part in middle) + f"(.*){last}", re.I)
        found = ((position, fits.fullmatch(name)) for position, name in enumerate(self.names))
        return {position: tidy(match[1]) or match[0] for position, match in found if match}

    def find(self, name: str) -> list[int]:
        """The columns of this name, else those that it fits as a pattern or a label."""
        return self.named(name) or list(self.matching(name))


def by_name(headers: Sequence[Sequence[str]]) -> list[tuple[int | None, ...]]:
    """Each name of several headers, with its position in each one. A repeated name is matched in order."""
    found: dict[tuple[str, int], list[int | None]] = {}
    for number, names in enumerate(headers):
        seen: dict[str, int] = {}
        for position, name in enumerate(map(fold, names)):
            seen[name] = seen.get(name, 0) + 1
            found.setdefault((name, seen[name]), [None] * len(headers))[number] = position
    return list(map(tuple, found.values()))
