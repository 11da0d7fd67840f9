"""Recognises a finished English message by its template, and fills the translation with the same fields."""

import re
from functools import cache

from ruleql.diagnostics import RECENT_LISTINGS, Diagnostic
from ruleql.translation.catalogue import entries

FIELD = re.compile(r"\{([0-9])(?::(number|words|place))?\}")
_DECIMAL_COMMA = str.maketrans(",.", ".,")


class _Template:
    def __init__(self, english: str, translation: str) -> None:
        self.translation = translation
        self.continues_message = "{0:words}" in translation
        self._is_ending = self.continues_message or "{0}" in translation
        self.literals = re.split(r"\{[0-9]\}", english)

    def fields(self, text: str) -> tuple[str, ...] | None:
        # Looking for the literals first saves compiling hundreds of patterns for one error.
        if not all(literal in text for literal in self.literals):
            return None
        before = "(.*)" if self._is_ending else "()"
        found = re.fullmatch(before + "(.*)".join(map(re.escape, self.literals)), text, re.S)
        return found.groups() if found else None


@cache
def _templates(language: str, table: str) -> list[_Template]:
    """Endings first, which a message's last field would swallow, and then those that say most."""
    templates = [_Template(*entry) for entry in entries(language, table).items()]
    return sorted(templates, key=lambda one: (not one.continues_message, -len("".join(one.literals))))


class Translator:
    """What the catalogue lacks stays in English."""

    def __init__(self, language: str) -> None:
        self._language = language

    def message(self, text: str) -> str:
        return self._translated(text, "messages") or text

    def diagnostic(self, diagnostic: Diagnostic) -> Diagnostic:
        return diagnostic._replace(
            message=self.message(diagnostic.message),
            hint=diagnostic.hint and self.message(diagnostic.hint),
            data_place=diagnostic.data_place and self._place(str(diagnostic.data_place)),
        )

    def _place(self, text: str) -> str:
        return self._translated(text, "places") or text

    def _words(self, text: str) -> str:
        return self._translated(text, "words") or self.message(text)

    def _translated(self, text: str, table: str) -> str | None:
        for template in _templates(self._language, table):
            fields = template.fields(text)
            if fields and (not template.continues_message or self._is_message(fields[0])):
                return self._filled(template, fields)
        return None

    def _is_message(self, text: str) -> bool:
        return self._translated(text, "messages") is not None

    def _filled(self, template: _Template, fields: tuple[str, ...]) -> str:
        return FIELD.sub(lambda field: self._field(fields[int(field[1])], field[2]), template.translation)

    def _field(self, text: str, kind: str | None) -> str:
        match kind:
            case "number":
                return text.translate(_DECIMAL_COMMA)
            case "words":
                return self._words(text)
            case "place":
                return self._place(text)
        return self._listing(text)

    def _listing(self, text: str) -> str:
        """Only the word that `listing` put in is translated: a name may hold an "and" of its own."""
        for listed in tuple(RECENT_LISTINGS):
            if str(listed) == text:
                end = self._words(listed.end) if listed.is_cut else listed.end
                return f"{listed.start} {self._words(listed.word)} {end}"
        return text
