"""Messages filled in, with numbers as their language writes them."""

import re
from collections.abc import Sequence
from copy import copy
from decimal import Decimal
from math import floor, isfinite, log10
from string import Formatter
from typing import Any

from ruleql.diagnostics import Diagnostic, SpecError, listing
from ruleql.report.messages import LANGUAGES, MESSAGES
from ruleql.text import half_up, number_text

_DECIMAL_COMMA = str.maketrans(",.", ".,")
_MOST_DIGITS = 6
_PEOPLE = "person|people"
_VIETNAMESE_PEOPLE = re.compile(r"(?<=\} )(?:người|đối tượng)")
_OPTIONAL_PART = re.compile(r"\[([^\]]*)\]")


class Wording(Formatter):
    """Called with a message's key and fields, it gives the sentence. `messages` describes the formats."""

    def __init__(self, language: str, rounded_to: int | None = None, nouns: tuple[str, str] | None = None) -> None:
        if language not in LANGUAGES:
            hint = f"choose {listing(LANGUAGES, last='or')}"
            raise SpecError(Diagnostic(f"no report in the language {language}", hint=hint))
        self.language = str(language)
        self.rounded_to = rounded_to
        self._column = LANGUAGES.index(language)
        self.nouns = nouns or (MESSAGES["person"][self._column], MESSAGES["people"][self._column])
        """What one object is called, and several."""
        self._is_percentage = False

    def in_percent(self) -> "Wording":
        """For a number that was written as a percentage: its amounts and limits read as they were written."""
        say = copy(self)
        say._is_percentage = True
        return say

    def __call__(self, key: str, /, **fields: object) -> str:
        def if_known(part: re.Match[str]) -> str:
            names = [name for _, name, _, _ in self.parse(part[1]) if name]
            return "" if any(fields[name] is None for name in names) else part[1]

        template = _VIETNAMESE_PEOPLE.sub("{they}", MESSAGES[key][self._column])
        fields["they"] = self.nouns[1]
        return self.vformat(_OPTIONAL_PART.sub(if_known, template), (), fields)

    def format_field(self, value: Any, format_spec: str) -> str:
        if value is None:
            return self("not_shown")
        if isinstance(value, str):
            return value
        if format_spec.startswith("the "):
            article = "" if self.rounded_to else "the "
            return article + self.format_field(value, format_spec.removeprefix("the "))
        if format_spec.startswith("~"):
            return self._hedged(value, format_spec[1:])
        if format_spec == "%":
            return self.percent(value)
        if "|" in format_spec:
            singular, plural = self.nouns if format_spec == _PEOPLE else format_spec.split("|")
            return f"{self.number(value)} {singular if value == 1 else plural}"
        return self.number(value, int(format_spec[1:] or 0))

    def _hedged(self, value: float, format_spec: str) -> str:
        if not self.rounded_to:
            return self.format_field(value, format_spec)
        if format_spec != "%" and value < self.rounded_to:
            return self("fewer_than", amount=self.format_field(self.rounded_to, format_spec))
        return self("about", amount=self.format_field(value, format_spec))

    def number(self, value: float | None, decimals: int = 0) -> str:
        text = "" if value is None else f"{half_up(value, decimals):z,.{decimals}f}"
        return text.translate(_DECIMAL_COMMA) if self.language == "vi" else text

    def exact(self, value: float) -> str:
        """A limit, with every digit. Four digits are not grouped, since they may be a year."""
        text = number_text(value)
        if self._is_percentage:
            text = number_text(Decimal(text) * 100) + "%"
        elif abs(value) >= 10_000:
            whole, point, decimals = text.partition(".")
            text = f"{int(whole):,}{point}{decimals}"
        return text.translate(_DECIMAL_COMMA) if self.language == "vi" else text

    def amount(self, value: float | None) -> str | None:
        """A number that someone gave. One with long decimals is rounded, and marked as such."""
        if value is None:
            return None
        if value % 1 == 0 or float(f"{value:.{_MOST_DIGITS}g}") == value:
            return self.exact(value)
        return "≈" + self.exact(_rounded(value, 4))

    def mean(self, value: float | None) -> str | None:
        if value is None or not isfinite(value):
            return None
        text = self.exact(_rounded(value, 3))
        return self("about", amount=text) if self.rounded_to else text

    def percent(self, share: float) -> str:
        """Never 0% for a few, nor 100% for nearly all."""
        if 0 < share < 0.0095 or 0.9905 < share < 1 - 1e-12:
            return self.number(min(max(share * 100, 0.1), 99.9), 1) + "%"
        return self.number(share * 100) + "%"

    def short_count(self, people: float | None) -> str:
        """A count of people for a table or a chart, where there is no room for "about"."""
        if people is None or not self.rounded_to:
            return self.number(people)
        return f"<{self.rounded_to}" if people < self.rounded_to else f"≈{self.number(people)}"

    def short_share(self, share: float | None) -> str:
        """A share of people for a table or a chart."""
        if share is None:
            return ""
        return ("≈" if self.rounded_to else "") + self.percent(share)

    def series(self, names: Sequence[str], most: int = 12, last: str = "and") -> str:
        if len(names) > most:
            return f"{', '.join(names[:most])}, … (+{self.number(len(names) - most)})"
        return f" {self(last)} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _rounded(value: float, digits: int) -> float:
    """To so many significant digits, but no further than to a whole number."""
    return half_up(value, max(digits - 1 - floor(log10(abs(value) or 1)), 0))
