"""What each rule of the table is filtered by, and what it opens to."""

from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING

from ruleql.report.blocks import Block, Entry, Filters, Sentence
from ruleql.report.evidence import evidence
from ruleql.report.phrases import Phrases, StoredCondition
from ruleql.report.reading import Reading, Record
from ruleql.report.sections.rules.choice import ChosenRules
from ruleql.report.sections.rules.counterexamples import counterexamples
from ruleql.report.sections.rules.members import KeyLists, Roster
from ruleql.report.wording import Wording
from ruleql.text import shorten

if TYPE_CHECKING:
    from ruleql.methods.sets import Array

_KEY_LETTERS_ON_A_PAGE = 600_000
_PREDICATE_LETTERS = 200_000
_PREMISE_LETTERS = 400
_NAMING_ANSWERS = ("=", "in", "has", "has any", "has all")


class Entries:
    """For some rules of one part, of which `sharing` share the page."""

    def __init__(self, reading: Reading, rules: ChosenRules, shown: list[Record], sharing: int) -> None:
        self._reading, self._rules, self._shown = reading, rules, shown
        texts = [text for rule in shown for text in (*rule["conditions"], rule["conclusion"])]
        self._phrases = Phrases(reading, rules.part["table_name"], texts)
        self._lists = KeyLists(reading.say, _KEY_LETTERS_ON_A_PAGE // sharing)
        self._roster = Roster.of(reading, rules.part)
        self._rows = self._find_rows(_PREDICATE_LETTERS // sharing)
        self._examples = {} if self._roster else counterexamples(reading, rules)
        self.all = [Entry(rule["conclusion"], self._answers(rule), list(self._body(rule))) for rule in shown]

    @property
    def lacks_members(self) -> bool:
        """Whether the results have members that the page does not."""
        is_stored = any(rule["predicate"] for rule in self._shown)
        is_on_cluster = self._reading.tables[self._rules.part["table_name"]]["cluster_query"]
        return is_stored and not is_on_cluster and (self._lists.has_cut or len(self._rows) < len(self._shown))

    def _find_rows(self, letters: int) -> "dict[int, tuple[Array, Array]]":
        """By rank, who satisfies the premise and who the conclusion."""
        if not self._roster:
            return {}
        lengths = accumulate(len(rule["predicate"]) for rule in self._shown)
        listed = [rule for rule, length in zip(self._shown, lengths, strict=True) if length <= letters]
        masks = self._roster.satisfying([rule[key] for rule in listed for key in ("predicate", "conclusion_predicate")])
        return {rule["rank"]: (masks[2 * at], masks[2 * at + 1]) for at, rule in enumerate(listed)}

    def _answers(self, rule: Record) -> list[tuple[str, str]]:
        conditions = filter(None, map(self._phrases.parts, rule["conditions"]))
        return [(found.feature, answer) for found in conditions for answer in _answers(self._reading.say, found)]

    def _body(self, rule: Record) -> Iterator[Block]:
        say, roster = self._reading.say, self._roster
        premise = f" {say('and')} ".join(self._phrases.premise(rule["conditions"]))
        yield Sentence(shorten(premise, _PREMISE_LETTERS), "strong")
        counts = evidence(say, rule, self._rules.is_weighted)
        yield Sentence(say("rule_counts", conclusion=self._phrases.condition(rule["conclusion"]), evidence=counts))
        if not roster or rule["rank"] not in self._rows:
            yield Sentence(self._examples.get(rule["rank"]) or "", "quiet")
            return
        members, concluding = self._rows[rule["rank"]]
        if held_out := roster.people(members & roster.is_held_out):
            yield Sentence(say("members held out", n=held_out), "quiet")
        if roster.is_counted:
            yield Sentence(say("members counted"), "quiet")
        yield self._lists.names(roster.keys[members])
        yield self._lists.names(roster.keys[members & ~concluding], "members against")

    def filters(self) -> Filters:
        say, features = self._reading.say, self._reading.features(self._rules.part["table_name"])
        asked = {feature for entry in self.all for feature, _ in entry.answers}
        return Filters(
            outcome=say("filter outcome"),
            question=say("filter question"),
            answer=say("filter answer"),
            anything=say("filter any"),
            clear=say("filter clear"),
            tally=say("filter count", n=len(self.all)),
            questions={name: feature["question"] or name for name, feature in features.items() if name in asked},
        )


def _answers(say: Wording, condition: StoredCondition) -> list[str]:
    """A condition that excludes an answer must not be found under that answer."""
    if condition.operator in _NAMING_ANSWERS:
        return condition.values
    if condition.operator in ("!=", "lacks"):
        return [say(f"answer {condition.operator}", value=value) for value in condition.values]
    if condition.operator.startswith("is "):
        return [say(f"answer {condition.operator}")]
    return [" ".join([condition.operator, *condition.values])]
