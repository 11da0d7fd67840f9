"""The syntax tree: words and nodes that know where they were written."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ruleql.diagnostics import Diagnostic, Span, SpecFile
from ruleql.text import tidy

_DOUBLED = re.compile(r'\\[\\"]')


class Word(NamedTuple):
    """A name, text or number of a spec, with its place."""

    text: str
    span: Span

    @property
    def name(self) -> str:
        return tidy(self.text)

    @property
    def path(self) -> str:
        """A backslash that is not doubled shows a path as pasted on Windows, where `\\test` starts with no tab."""
        written = self.span.file.text[self.span.start : self.span.end]
        is_pasted = "\\" in _DOUBLED.sub("", written)
        return written.strip('"').replace("\\", "/") if is_pasted else self.text


class Node(NamedTuple):
    """`kind` is the name of the grammar's rule or alias."""

    kind: str
    words: tuple[Word, ...]
    nodes: tuple["Node", ...]
    span: Span

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(word.text for word in self.words)

    def each(self, *kinds: str) -> Iterator["Node"]:
        return (node for node in self.nodes if node.kind in kinds)


class Document(NamedTuple):
    """The statements of a spec and of the files that it uses, with the mistakes of syntax."""

    files: tuple[SpecFile, ...]
    statements: tuple[Node, ...]
    mistakes: tuple[Diagnostic, ...] = ()
    skipped: str = ""
    """The text that had to be left out for the rest to parse."""

    def each(self, *kinds: str) -> Iterator[Node]:
        return (node for node in self.statements if node.kind in kinds)
