"""Checking `table` statements."""

from ruleql.diagnostics import Span
from ruleql.language.problems import Problems
from ruleql.language.profiles import Features
from ruleql.language.syntax import Node
from ruleql.model import Table

_EVERY = ("every_condition", "useful_conditions")
_CONDITIONS = ("conditions", *_EVERY)


def check_table(statement: Node, features: Features, problems: Problems) -> Table:
    settings = problems.settings(statement.nodes, _CONDITIONS)
    decision = features.find(settings["decision"].words[0]) if "decision" in settings else None
    conditions: list[str] = []
    for word in settings["conditions"].words if "conditions" in settings else ():
        if not (feature := features.find(word)):
            continue
        if feature is decision or feature.name in conditions:
            role = "the decision" if feature is decision else "a condition"
            problems.add(word.span, f"{feature.name} is already {role}", "remove it here")
        conditions.append(feature.name)
    if not any(kind in settings for kind in _CONDITIONS):
        problems.add(statement.words[0].span, "this table has no conditions", "add `conditions *`, or name them")
    elif "conditions" not in settings:
        excepted = () if features.is_implied else [word for node in statement.each(*_EVERY) for word in node.words]
        left_out = {name for word in excepted for name in features.matching(word)} | {decision and decision.name}
        conditions = [name for name in features.profile.starred if name not in left_out]
        if not conditions and features.complete:
            problems.add(statement.words[0].span, "no feature is left to be a condition", "add one to the profile")
    return Table(
        statement.words[0].name,
        features.profile,
        statement.span,
        tuple(conditions),
        decision.name if decision else settings["decision"].words[0].name if "decision" in settings else None,
        "useful_conditions" in settings,
    )


def check_one_category(table: Table, needed_by: str, span: Span, problems: Problems) -> None:
    """Notes a mistake if the decision is a set or a number."""
    decision = table.profile.features.get(table.decision or "")
    if decision and not decision.is_category:
        kind = "a set" if decision.is_set else "a number"
        hint = "use `method search`" + (", or give it `bins`" if decision.is_number else "")
        problems.add(
            span, f"{needed_by} needs one category an object as the decision, and {decision.name} is {kind}", hint
        )
