"""Advice on shortening the form: questions that repeat each other, and those that many skip."""

from collections.abc import Iterator, Set

from ruleql import limits
from ruleql.report.blocks import Block, Heading, Sentence, bullets
from ruleql.report.phrases import quoted_question
from ruleql.report.reading import Reading, Record, ratio

_MANY_SKIP = 0.2
_MOST_LINES = 40


class Pruning:
    def __init__(self, reading: Reading, profile: str, features: list[Record]) -> None:
        self._reading, self._say = reading, reading.say
        self._questions = {feature["feature"]: feature["question"] for feature in features}
        query = "FROM feature_pairs WHERE profile = ? AND n >= ? ORDER BY strength DESC, feature, other"
        self._pairs = reading.records(query, profile, limits.SMALL_BASE)
        shares = {feature["feature"]: _skipped_share(feature) for feature in features if feature["answered"]}
        self._skipped = sorted((item for item in shares.items() if item[1] >= _MANY_SKIP), key=lambda item: -item[1])

    def advice(self, settled: Set[str]) -> tuple[list[str], list[str]]:
        """For the brief: on the pairs, and on the skipped questions, but for those whose fate is `settled`."""
        say, name = self._say, self._name
        pairs, named = [], set(settled)
        for pair in self._pairs:
            # Each question is in one pair, so that dropping one of every pair loses nothing.
            if named.isdisjoint(both := (pair["feature"], pair["other"])):
                pairs.append(pair)
                named.update(both)
        skipped = [(feature, share) for feature, share in self._skipped if feature not in settled]
        return (
            [say("alike_summary", first=name(pair["feature"]), second=name(pair["other"])) for pair in pairs],
            [say("skipped_summary", question=name(feature), share=share) for feature, share in skipped],
        )

    def blocks(self) -> Iterator[Block]:
        say, reading = self._say, self._reading
        most = min(reading.budget.notes if reading.budget.is_brief else _MOST_LINES, _MOST_LINES)
        if self._pairs:
            yield Heading(say("alike"))
            yield Sentence(say("alike_advice"), "quiet")
            lines = list(map(self._pair, self._pairs[:most]))
            yield bullets(lines + reading.more(len(self._pairs) - most, "feature_pairs"))
        if self._skipped:
            yield Heading(say("skipped"))
            yield Sentence(say("skipped_advice"), "quiet")
            lines = [say("skipped_one", question=self._name(name), share=share) for name, share in self._skipped[:most]]
            yield bullets(lines + reading.more(len(self._skipped) - most, "features"))

    def _name(self, feature: str) -> str:
        return quoted_question(feature, self._questions[feature], self._reading.budget.is_brief)

    def _pair(self, pair: Record) -> str:
        key = "alike_reversed" if pair["is_reversed"] else "alike_pair"
        first, second = self._name(pair["feature"]), self._name(pair["other"])
        return self._say(key, first=first, second=second, strength=pair["strength"], n=pair["n"])


def _skipped_share(feature: Record) -> float:
    """Of those who were asked."""
    asked = sum(feature[state] or 0 for state in ("answered", "missing", "unknown"))
    return ratio(feature["missing"], asked) or 0
