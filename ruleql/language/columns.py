"""Resolving the words of a spec against the columns of a source."""

from collections.abc import Collection, Iterable, Sequence

from ruleql import printer
from ruleql.codes import Codes, united
from ruleql.diagnostics import listing, nearest
from ruleql.header import Columns, Header
from ruleql.language.problems import Problems
from ruleql.language.syntax import Node, Word
from ruleql.origins import Source
from ruleql.text import fold, shorten, without_middle


class Binder:
    """Without a header, because the source could not be opened, every column is taken on trust."""

    def __init__(self, source: Source, header: Header | None, problems: Problems) -> None:
        self.source = source
        self.known = header is not None
        self.header = header or Header(())
        self.names, self.lists, self.spare, self.labels, *_ = self.header
        self.columns = Columns(self.names, self.labels)
        self.problems = problems

    def name(self, position: int) -> str:
        return self.names[position] if 0 <= position < len(self.names) else ""

    def codes(self, positions: Iterable[int]) -> Codes:
        return united(map(self.header.codes_of, positions))

    def question(self, position: int) -> str:
        label = self.labels[position] if 0 <= position < len(self.labels) else ""
        return label or self.name(position).removesuffix(" - Response")

    def one(self, word: Word, *other_names: Word) -> int:
        """The column of the first of these names that the source has."""
        word = next((name for name in (word, *other_names) if self.columns.find(name.text)), word)
        found = self.all(word)
        if len(found) > 1:
            numbers = listing(str(position + 1) for position in found)
            hint = f"pick one with `from column {found[0] + 1}`, or make them a set with `from columns`"
            self.problems.add(word.span, f"{shorten(word.text)} fits columns {numbers}", hint)
        return found[0] if found else -1

    def all(self, word: Word) -> list[int]:
        """The columns that a name or a pattern stands for. To find none is a mistake."""
        found = self.columns.find(word.text)
        if not found:
            self._absent(word)
        return found

    def numbered(self, word: Word) -> int:
        """The position of a column that the spec counts from 1."""
        if not self.known:
            return self.problems.whole(word, 1) - 1
        hint = f"{self.source.name} has {len(self.names):,} columns"
        return self.problems.whole(word, 1, len(self.names), hint) - 1

    def options(self, clause: Node, reserved: Collection[int]) -> dict[int, str]:
        """The columns of a `from columns` clause, each with its option's name."""
        if clause.kind == "from_range":
            first, last = map(self.numbered, clause.words)
            if first > last:
                self.problems.add(clause.span, "this range runs backwards", "put the first column first")
            return {at: self.name(at) for at in range(first, min(last + 1, len(self.names)))}
        matches = self.columns.matching(clause.texts[0])
        found = {
            position: option
            for position, option in matches.items()
            if position not in reserved and position not in self.spare
        }
        if not found:
            self._absent(clause.words[0])
        return found

    def _absent(self, word: Word) -> None:
        if not self.known:
            return
        hint = column_hint(word.text, self.names) or (
            f"its columns are {listing(self.names)}; `ruleql init` drafts a spec with all of them"
        )
        self.problems.undefined(word, f"{self.source.name} has no column {shorten(word.text)}", hint)


def column_hint(written: str, names: Sequence[str]) -> str | None:
    """For a name that fits no column: the one that it may be a slip for, or a part of."""
    if close := nearest(written, names):
        return f"did you mean {printer.word(shorten(close, 120))}?"
    part = written.strip("*")
    holding = [name for name in names if part and fold(part) in fold(name)]
    starting = [name for name in holding if fold(name).startswith(fold(part))]
    if not holding:
        return None
    pattern = f"{part}*" if starting else f"*{part}*"
    return f"did you mean {printer.quoted(pattern)}, which fits {without_middle((starting or holding)[0], 120)}?"
