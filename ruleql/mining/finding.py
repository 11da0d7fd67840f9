"""Finding rules: a pure function of a sample and a question."""

from collections.abc import Callable

from ruleql.cells.answers import Answers
from ruleql.dataset.sample import Sample
from ruleql.mining.classes import class_rules, cover_rules
from ruleql.mining.conclusions import Conclusions
from ruleql.mining.question import CountedRules, Question
from ruleql.mining.ranking import Ranking, ranked
from ruleql.mining.search import search_rules
from ruleql.mining.shortest import shortest_rules
from ruleql.mining.written import written_rules
from ruleql.model import RuleSet

_METHODS: dict[str, Callable[[Sample, Question], CountedRules]] = {
    "classes": class_rules,
    "cover": cover_rules,
    "shortest": shortest_rules,
    "search": search_rules,
    "written": written_rules,
}


def find(sample: Sample, question: Question) -> Ranking:
    return ranked(sample, question, _METHODS[question.rules.method.name](sample, question))


def conclusions_of(rules: RuleSet, decision: Answers, everyone: Sample) -> Conclusions:
    """Those that `conclude` or the written rules name, else the usual ones among these objects."""
    written = Conclusions.named(decision, [rule.conclusion for rule in rules.written])
    if rules.conclude is not None:
        return Conclusions.named(decision, rules.conclude)
    return written if rules.written else Conclusions.usual(decision, everyone)
