"""Messages filled in, with numbers as their language writes them."""

from collections.abc import Sequence
from string import Formatter
from typing import Any

from ruleql.diagnostics import Diagnostic, SpecError, listing
from ruleql.report.messages import LANGUAGES, MESSAGES

_DECIMAL_COMMA = str.maketrans(",.", ".,")


class Wording(Formatter):
    def __init__(self, language: str) -> None:
        if language not in LANGUAGES:
            raise SpecError(
                Diagnostic(f"no report in the language {language}", hint=f"choose {listing(LANGUAGES, last='or')}")
            )
        self.language = str(language)
        self._column = LANGUAGES.index(language)

    def __call__(self, key: str, /, **fields: object) -> str:
        return self.vformat(MESSAGES[key][self._column], (), fields)

    def format_field(self, value: Any, format_spec: str) -> str:
        if value is None or isinstance(value, str):
            return "…" if value is None else value
        if format_spec == "%":
            return self.percent(value)
        if "|" in format_spec:
            return f"{self.number(value)} {format_spec.split('|')[value != 1]}"
        return self.number(value, int(format_spec[1:] or 0))

    def number(self, value: float, decimals: int = 0) -> str:
        text = f"{value:z,.{decimals}f}"
        return text.translate(_DECIMAL_COMMA) if self.language == "vi" else text

    def percent(self, share: float) -> str:
        """Never 0% for a few, nor 100% for nearly all."""
        if 0 < share < 0.0095 or 0.9905 < share < 1 - 1e-12:
            return self.number(min(max(share * 100, 0.1), 99.9), 1) + "%"
        return self.number(share * 100) + "%"

    def series(self, names: Sequence[str], most: int = 12, last: str = "and") -> str:
        if len(names) > most:
            return f"{', '.join(names[:most])}, … (+{self.number(len(names) - most)})"
        return f" {self(last)} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
