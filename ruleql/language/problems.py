"""Collecting a spec's mistakes, and reading the small parts that all statements share."""

import re
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from typing import TypeVar

from ruleql.diagnostics import Diagnostic, Span, suggestion
from ruleql.language.syntax import Node, Word

T = TypeVar("T")
_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,18})?")


class Problems:
    """Each reader notes what is wrong and returns a stand-in, so that checking goes on."""

    def __init__(self) -> None:
        self.found: list[Diagnostic] = []

    def add(self, span: Span, message: str, hint: str | None = None) -> None:
        self.found.append(Diagnostic(message, span, hint))

    def undefined(self, word: Word, message: str, hint: str | None) -> None:
        """Notes a name that nothing defines, which is reported even beside mistakes of syntax."""
        self.found.append(Diagnostic(message, word.span, hint, undefined=word.text))

    def lookup(self, word: Word, defined: Mapping[str, T], kind: str) -> T | None:
        """What a word names. `kind` is what the message calls it if there is none."""
        if word.name not in defined:
            hint = suggestion(word.name, defined) or f"the spec defines no {kind}"
            self.undefined(word, f"no {kind} named {word.name}", hint)
        return defined.get(word.name)

    def by_name(self, statements: Iterable[Node]) -> dict[str, Node]:
        """The first statement of each name. Another is a mistake."""
        named: dict[str, Node] = {}
        for statement in statements:
            word = statement.words[0]
            if not word.name:
                self.add(word.span, "a name cannot be blank")
            elif (first := named.setdefault(word.name, statement)) is not statement:
                message = f"there is already `{statement.kind} {word.name}`, at {first.span.place}"
                self.add(word.span, message, "rename or remove one of them")
        return named

    def settings(self, nodes: Iterable[Node], *groups: Collection[str]) -> dict[str, Node]:
        """The nodes by kind. No kind may repeat, and kinds in one group exclude each other."""
        given: dict[str, Node] = {}
        for node in nodes:
            rivals = next((group for group in groups if node.kind in group), (node.kind,))
            if earlier := next((given[kind] for kind in rivals if kind in given), None):
                text = earlier.span.file.text[earlier.span.start : earlier.span.end].partition("\n")[0]
                self.add(node.span, f"this cannot go together with `{text[:50]}`", "keep one of the two")
            else:
                given[node.kind] = node
        return given

    def choice(self, word: Word, choices: Collection[str], kind: str) -> str:
        """The word if it is one of the choices, else the first of them."""
        if word.text in choices:
            return word.text
        self.undefined(word, f"no {kind} called {word.text}", suggestion(word.text, choices))
        return next(iter(choices))

    def number(self, word: Word) -> Fraction:
        if _NUMBER.fullmatch(word.text):
            return Fraction(word.text)
        self.add(word.span, f"{word.text} is not a number", "write a number such as 5 or 0.75")
        return Fraction(1)

    def whole(self, word: Word, least: int = 0, most: int = 10**18, hint: str | None = None) -> int:
        number = self.number(word)
        if number.denominator == 1 and least <= number <= most:
            return int(number)
        bounds = f"from {least} to {most:,}" if most < 10**18 else f"of {least} or more"
        self.add(word.span, f"this must be a whole number {bounds}", hint)
        return least

    def amount(self, node: Node) -> Fraction:
        """A number, or a percentage as a share."""
        number = self.number(node.words[0])
        return number / 100 if is_percent(node) else number

    def share(self, node: Node, least: Fraction = Fraction(0)) -> Fraction:
        """An amount from `least` to 1."""
        share = self.amount(node)
        if least <= share <= 1:
            return share
        hint = f"did you mean {node.words[0].text}%?" if 1 < share <= 100 and not is_percent(node) else None
        self.add(node.span, f"this must be a share from {float(least):g} to 1, or a percentage", hint)
        return Fraction(1, 2)


def is_percent(amount: Node) -> bool:
    return len(amount.words) == 2
