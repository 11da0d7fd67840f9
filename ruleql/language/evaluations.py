"""Checking `evaluate` statements."""

from collections.abc import Mapping
from fractions import Fraction

from ruleql.language.features import THETA, check_rare, check_theta
from ruleql.language.problems import Problems
from ruleql.language.profiles import Features
from ruleql.language.syntax import Node
from ruleql.model import Evaluation, Rare, Theta

_WEAKEST_LIKENESS = Fraction(1, 10)


def check_evaluation(statement: Node, profiles: Mapping[str, Features | None], problems: Problems) -> Evaluation:
    features = problems.lookup(statement.words[0], profiles, "profile")
    settings = problems.settings(statement.nodes, THETA)
    by = features.splitting(settings["by"].words[0]) if features and "by" in settings else None
    return Evaluation(
        statement.words[0].name,
        check_theta(settings, problems) or Theta(),
        check_rare(settings, problems) or Rare(),
        by.name if by else None,
        _alike(settings.get("alike"), problems),
        statement.span,
    )


def _alike(setting: Node | None, problems: Problems) -> float | None:
    return float(problems.share(setting.nodes[0], _WEAKEST_LIKENESS)) if setting else None
