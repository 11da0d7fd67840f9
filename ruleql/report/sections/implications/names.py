"""What a variable is called: in a sentence, and where a drawing has little room."""

from collections.abc import Iterable

from ruleql import printer
from ruleql.report.phrases import Phrases
from ruleql.report.reading import Reading
from ruleql.text import shorten, without_middle

_FEATURE_LETTERS = 44
_ANSWER_LETTERS = 90


class Names:
    def __init__(self, reading: Reading, table: str, variables: Iterable[str]) -> None:
        self._say = reading.say
        self._phrases = Phrases(reading, table, variables)
        self._graded = {printer.word(feature): feature for feature in reading.features(table)}
        """A graded variable is stored under its feature's name."""

    def is_graded(self, variable: str) -> bool:
        return variable in self._graded

    def phrase(self, variable: str) -> str:
        if self.is_graded(variable):
            return self._say("graded_variable", question=self._phrases.question(self._graded[variable]))
        return self._phrases.condition(variable)

    def label(self, variable: str) -> str:
        """It is the feature's name that gives way, since the answer is what tells variables apart."""
        if self.is_graded(variable):
            return self._say("graded_variable", question=without_middle(self._graded[variable], _FEATURE_LETTERS))
        if not (condition := self._phrases.parts(variable)):
            return shorten(variable, _FEATURE_LETTERS + _ANSWER_LETTERS)
        feature = without_middle(condition.feature, _FEATURE_LETTERS)
        answer = without_middle(", ".join(condition.values), _ANSWER_LETTERS)
        return f"{feature} {self._say('label has') if condition.operator == 'has' else condition.operator} {answer}"
