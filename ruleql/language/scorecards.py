"""Checking `scorecard` statements."""

from fractions import Fraction

from ruleql import limits
from ruleql.language.problems import Problems, is_percent
from ruleql.language.profiles import Features
from ruleql.language.rules import check_by, check_conclusions, check_holdout
from ruleql.language.syntax import Node
from ruleql.model import RuleSet, Scorecard, Table


def check_scorecard(statement: Node, table: Table | None, features: Features | None, problems: Problems) -> Scorecard:
    card = Scorecard(statement.words[0].name, statement.words[1].name, statement.span)
    settings = problems.settings(node for node in statement.nodes if node.kind != "conclude")
    if node := settings.get("max_rules"):
        card = card._replace(max_rules=problems.whole(node.words[0], 1, limits.SCORECARD_RULES))
    if node := settings.get("max_conditions"):
        card = card._replace(max_conditions=problems.whole(node.words[0], 1, limits.MAX_CONDITIONS))
    if node := settings.get("folds"):
        card = card._replace(folds=problems.whole(node.words[0], 0, limits.FOLDS))
        if card.folds == 1:
            problems.add(node.span, "one fold leaves nothing to learn from", "write 2 or more, or 0 for none")
    card = card._replace(holdout=check_holdout(settings.get("holdout"), table, features, problems))
    if table is None or features is None or (decision := table.profile.features.get(table.decision or "")) is None:
        return card
    card = card._replace(by=check_by(settings.get("by"), decision, features, problems))
    conclusions = check_conclusions(statement, decision, features, problems) or ()
    if len(conclusions) > 1:
        either = f"conclude {decision.name} {'has any' if decision.is_set else 'in'} {{…}}"
        last = [node for node in statement.nodes if node.kind == "conclude"][-1]
        problems.add(last.span, "a scorecard has one conclusion", f"for any of these, write `{either}`")
    elif not conclusions and not decision.is_category:
        example = f"{decision.name} {'has …' if decision.is_set else '< 5'}"
        message = f"a scorecard foretells one thing, and {decision.name} is a {decision.kind}"
        problems.add(statement.words[0].span, message, f"say what, as in `conclude {example}`")
    return card._replace(conclude=conclusions[0] if conclusions else None)


def check_top(statement: Node, learner: RuleSet | Scorecard, problems: Problems) -> int | Fraction | None:
    """Of an `apply`: a number of objects as an int, or a share of them as a Fraction."""
    if not (node := problems.settings(statement.nodes).get("top")):
        return None
    if isinstance(learner, RuleSet):
        problems.add(
            node.span, f"rules such as {learner.name} do not rank objects", "for a ranked list, use a scorecard"
        )
    amount = node.nodes[0]
    if is_percent(amount):
        return problems.share(amount)
    return problems.whole(amount.words[0], 1, hint="write a number of objects, or a percentage such as 10%")
