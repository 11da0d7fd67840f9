"""Rules where they are listed by their features' short names."""

from collections.abc import Iterable

from ruleql.report.phrases import Phrases
from ruleql.report.reading import Reading, Record


class _ShortPhrases(Phrases):
    def question(self, feature: str) -> str:
        return feature


class RuleTexts:
    """A rule as a spec writes it already reads as English. Another language needs it put into words."""

    def __init__(self, reading: Reading, table: str, records: Iterable[Record]) -> None:
        self._say = reading.say
        texts = (text for record in records for text in (*record["conditions"], record.get("conclusion", "")))
        self._phrases = None if reading.say.language == "en" else _ShortPhrases(reading, table, texts)

    def premise(self, record: Record) -> str:
        """Of a rule or a group."""
        return self._phrases.joined(record["conditions"]) if self._phrases else str(record["premise"])

    def conclusion(self, rule: Record) -> str:
        return self._phrases.condition(rule["conclusion"]) if self._phrases else str(rule["conclusion"])

    def rule(self, rule: Record) -> str:
        return self._say("rule", premise=self.premise(rule), conclusion=self.conclusion(rule))
