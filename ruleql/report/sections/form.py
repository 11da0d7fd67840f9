"""What to delete, merge or drop from the form, and why: the verdicts that `refine` carries out."""

from collections.abc import Iterator
from itertools import zip_longest

from ruleql.model import IDLE_VERDICTS
from ruleql.report.blocks import Block, Heading, Sentence, bullets
from ruleql.report.phrases import Phrases, quoted_question
from ruleql.report.reading import Reading, Record, grouped
from ruleql.report.sections.pruning import Pruning
from ruleql.report.wording import Wording
from ruleql.text import shorten

_SUMMARY_SIZES = (14, 10, 7, 5, 3, 1)
_MOST_NAMED = 5
_MOST_TARGETS = 3
_IS_CATCH_ALL = "lower(value) IN ('other', 'others') OR value ILIKE 'other (%'"
_CHANGED_VALUES = f"""
    SELECT feature, verdict, merge_into, count(*) AS size,
           min_by({{'value': value, 'people': people}}, position, $2) AS named, min(position) AS first
    FROM (SELECT row_number() OVER () AS position, * FROM feature_values WHERE profile = $1 AND segment IS NULL)
    WHERE (merge_into IS NOT NULL OR verdict IN ('unused', 'informative')) AND NOT ({_IS_CATCH_ALL})
    GROUP BY feature, verdict, merge_into ORDER BY first
"""
# Where every answer is rare, as in free text, merging would leave nothing.
_CATCH_ALLS = f"""
    SELECT feature, min(value) FILTER ({_IS_CATCH_ALL}) AS other FROM feature_values
    WHERE profile = ? AND segment IS NULL GROUP BY feature HAVING bool_or(merge_into IS NULL AND verdict <> 'unused')
"""
_USEFUL_IN_A_SEGMENT = """
    SELECT DISTINCT feature FROM features
    WHERE profile = ? AND segment IS NOT NULL AND verdict IN ('useful', 'informative')
"""
_USED = """
    WITH tables AS (SELECT table_name FROM decision_tables WHERE profile = $1),
    sets AS (FROM rule_sets SEMI JOIN tables USING (table_name)),
    cards AS (FROM scorecards SEMI JOIN tables USING (table_name))
    SELECT feature FROM conditions WHERE condition IN (
        SELECT unnest(conditions) FROM findings SEMI JOIN sets USING (rule_set)
        UNION SELECT unnest(conditions) FROM scorecard_rules SEMI JOIN cards USING (scorecard)
    )
    UNION SELECT by_feature FROM sets UNION SELECT by_feature FROM cards
    UNION SELECT by_feature FROM crosstab_groups WHERE profile = $1
    UNION SELECT by_feature FROM profiles WHERE profile = $1
"""


def whole_answer(say: Wording, feature: Record, text: str) -> str:
    """A set's commonest answer is a combination, whose share is not that of its options."""
    if not text:
        return say("nothing_chosen")
    return say("and_nothing_else", answer=text) if feature["is_set"] else text


class FormAdvice:
    def __init__(self, reading: Reading, profile: str, features: list[Record], pruning: Pruning) -> None:
        self._reading, self._say, self._profile, self._pruning = reading, reading.say, profile, pruning
        tables = [name for name, table in reading.tables.items() if table["profile"] == profile]
        self._outcomes = {
            feature["feature"]: table
            for table in tables
            for feature in reading.features(table).values()
            if feature["role"] == "decision"
        }
        self._features = [feature for feature in features if feature["feature"] not in self._outcomes]
        self._deleted, self._merged, self._kept = list[str](), list[str](), list[str]()
        self._settled = set(self._outcomes)
        """The outcomes, which stay, and the questions to delete."""
        self._judge_questions()
        self._judge_values()

    def blocks(self) -> Iterator[Block]:
        lines, most = self._deleted + self._merged + self._kept, self._reading.budget.features
        if lines:
            yield Heading(self._say("brief form"))
            yield bullets(lines[:most] + self._reading.more(len(lines) - most, "features"))

    def summaries(self, opening: str) -> Iterator[list[Block]]:
        """Ever shorter. The kinds of advice take turns, so that a long one leaves room for the others."""
        changes = [self._deleted, self._merged, *self._pruning.advice(self._settled)]
        in_turn = [line for turn in zip_longest(*changes) for line in turn if line] + self._kept
        kinds = [*changes, self._kept]
        for size in _SUMMARY_SIZES:
            chosen = set(in_turn[:size])
            said = [opening] if any(changes) else [opening, self._say("form_fine")]
            if len(in_turn) > size:
                said.append(self._say("form_more", shown=size, n=len(in_turn)))
            yield [Sentence(" ".join(said)), bullets(line for kind in kinds for line in kind if line in chosen)]

    def _question(self, feature: Record) -> str:
        return quoted_question(feature["feature"], feature["question"], self._reading.budget.is_brief)

    def _judge_questions(self) -> None:
        say, reasons = self._say, dict[str, str]()
        if any(feature["verdict"] in IDLE_VERDICTS for feature in self._features):
            for key, query in (("kept in segment", _USEFUL_IN_A_SEGMENT), ("kept in use", _USED)):
                reasons |= {row["feature"]: key for row in self._reading.records(query, self._profile)}
        for feature in self._features:
            if feature["verdict"] not in (*IDLE_VERDICTS, "informative"):
                continue
            fields = {"question": self._question(feature), "why": self._why_idle(feature)}
            if feature["verdict"] == "informative":
                self._kept.append(say("kept informative", outcome=self._predicted(feature["predicts"]), **fields))
            elif reason := "kept as filter" if feature["is_filter"] else reasons.get(feature["feature"]):
                self._kept.append(say(reason, **fields))
            else:
                self._settled.add(feature["feature"])
                self._deleted.append(say("delete close" if feature["conclusive"] is False else "delete", **fields))

    def _why_idle(self, feature: Record) -> str:
        say, top = self._say, self._reading.top_answer(feature)
        if feature["verdict"] == "no data":
            return say("idle few" if say.rounded_to else "idle unanswered")
        # A rounded share may seem to be within the limit.
        if top is None or say.rounded_to:
            return say("idle alike")
        answer = whole_answer(say, feature, top and f"“{shorten(top)}”")
        return say("idle dominated", share=feature["top_share"], top=answer)

    def _predicted(self, conclusion: str | None) -> str:
        """The question that a stored conclusion is about."""
        for feature, table in self._outcomes.items():
            phrases = Phrases(self._reading, table, [conclusion or ""])
            if (parts := phrases.parts(conclusion or "")) and parts.feature == feature:
                return phrases.outcome()
        return self._say("an_outcome")

    def _judge_values(self) -> None:
        records, say = self._reading.records, self._say
        changes = grouped(records(_CHANGED_VALUES, self._profile, _MOST_NAMED), "feature")
        others = {row["feature"]: row["other"] for row in records(_CATCH_ALLS, self._profile)} if changes else {}
        for feature in self._features:
            name, question = feature["feature"], self._question(feature)
            if feature["verdict"] in IDLE_VERDICTS or name not in others:
                continue
            merges = grouped((change for change in changes[name] if change["merge_into"]), "merge_into")
            steps = [self._merge(target, same, others[name]) for target, same in merges.items()]
            if len(steps) > _MOST_TARGETS:
                steps = [say("merge steps", n=sum(change["size"] for same in merges.values() for change in same))]
            for change in changes[name]:
                if change["verdict"] == "unused":
                    steps.append(say("drop", answers=self._answers([change], counted=False)))
                elif not change["merge_into"]:
                    self._kept.append(say("kept answers", question=question, answers=self._answers([change])))
            if steps:
                self._merged.append(say("in_question", question=question, steps="; ".join(steps)))

    def _merge(self, target: str, changes: list[Record], other: str | None) -> str:
        answers = self._answers(changes)
        if target != "other" or other:
            return self._say("merge", answers=answers, target=shorten(other if other and target == "other" else target))
        is_alone = sum(change["size"] for change in changes) == 1
        return self._say("merge alone" if is_alone else "merge new", answers=answers)

    def _answers(self, changes: list[Record], counted: bool = True) -> str:
        say, named = self._say, [value for change in changes for value in change["named"]][:_MOST_NAMED]
        texts = [
            say("answer_given", value=shorten(value["value"], 50), n=value["people"] if counted else None)
            for value in named
        ]
        if left_out := sum(change["size"] for change in changes) - len(named):
            texts.append(say("more_answers", n=left_out))
        return say.series(texts)
