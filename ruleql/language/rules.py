"""Checking `rules` statements."""

from collections.abc import Mapping
from fractions import Fraction

from ruleql import limits
from ruleql.conditions import Among, Condition, State
from ruleql.language.premises import check_condition, check_premise, check_value
from ruleql.language.problems import Problems, is_percent
from ruleql.language.profiles import Features
from ruleql.language.syntax import Node
from ruleql.language.tables import check_one_category
from ruleql.model import METHODS, WRITTEN, Feature, Holdout, RuleSet, Selection, Table, WrittenRule

MEASURES = ("intensity", "index", "confidence", "lift", "support", "entropic", "implifiance")
LAWS = ("normal", "poisson", "binomial")
_SEARCH_BEST = 100
_SEARCH_SUPPORT = 5
_SEARCH_FINDINGS = 5
_SEARCH_SETTINGS = {"max_conditions": "limits its conditions", "cuts": "cuts numbers", "findings": "has findings"}


def check_rules(statement: Node, table: Table | None, features: Features | None, problems: Problems) -> RuleSet:
    settings = problems.settings(node for node in statement.nodes if node.kind not in ("rule", "conclude"))
    rules = RuleSet(statement.words[0].name, statement.words[1].name, statement.span)
    if node := settings.get("method"):
        rules = rules._replace(method=METHODS[problems.choice(node.words[0], METHODS, "method")])
    if any(statement.each("rule")):
        if node:
            problems.add(node.span, "written rules need no method", "move them to a `rules` statement of their own")
        rules = rules._replace(method=WRITTEN)
    if rules.method.is_search:
        rules = rules._replace(best=Selection(_SEARCH_BEST), min_support=_SEARCH_SUPPORT, findings=_SEARCH_FINDINGS)
    for node in settings.values():
        rules = _with_setting(rules, node, problems)
    for kind in ("best", "worst"):
        _check_direction(settings.get(kind), rules.rank_by, problems)
    _check_search(rules, settings, problems)
    rules = rules._replace(holdout=check_holdout(settings.get("holdout"), table, features, problems))
    if table is None or features is None or (decision := table.profile.features.get(table.decision or "")) is None:
        return rules
    if rules.method.needs_one_category:
        check_one_category(table, f"`{rules.method.name}`", settings["method"].span, problems)
    rules = rules._replace(conclude=check_conclusions(statement, decision, features, problems))
    rules = rules._replace(by=check_by(settings.get("by"), decision, features, problems))
    written = (_written(node, table, decision, features, problems) for node in statement.each("rule"))
    return rules._replace(written=tuple(dict.fromkeys(written)))


def _with_setting(rules: RuleSet, node: Node, problems: Problems) -> RuleSet:
    match node.kind:
        case "rank_by":
            return rules._replace(rank_by=problems.choice(node.words[0], MEASURES, "measure"))
        case "law":
            return rules._replace(law=problems.choice(node.words[0], LAWS, "law"))
        case "best":
            return rules._replace(best=_selection(node, problems))
        case "worst":
            return rules._replace(worst=_selection(node, problems))
        case "min_support" if is_percent(node.nodes[0]):
            return rules._replace(min_support=problems.share(node.nodes[0]))
        case "min_support":
            hint = "a bare number counts objects; write a share as a percentage, such as 2%"
            return rules._replace(min_support=problems.whole(node.nodes[0].words[0], hint=hint))
        case "min_confidence":
            return rules._replace(min_confidence=problems.share(node.nodes[0]))
        case "max_conditions":
            return rules._replace(max_conditions=problems.whole(node.words[0], 1, limits.MAX_CONDITIONS))
        case "cuts":
            return rules._replace(cuts=problems.whole(node.words[0], 1, limits.CUTS))
        case "findings":
            return rules._replace(findings=problems.whole(node.words[0], 0, limits.FINDINGS))
    return rules


def check_holdout(
    node: Node | None, table: Table | None, features: Features | None, problems: Problems
) -> Holdout | None:
    if not node:
        return None
    if node.nodes[0].kind != "amount":
        premise = check_premise(node.nodes, lambda test: features.find(test.words[0]) if features else None, problems)
        if table and any(test.feature == table.decision for test in premise):
            message = "objects that are held out for their decision cannot test any rule"
            problems.add(node.span, message, "pick them by something else, such as their year")
        return premise
    share = problems.share(node.nodes[0])
    if share in (Fraction(0), Fraction(1)):
        problems.add(node.span, "both parts of the split need objects", "for example: holdout 30%")
    return share


def check_by(node: Node | None, decision: Feature, features: Features, problems: Problems) -> str | None:
    if not (node and (by := features.splitting(node.words[0]))):
        return None
    if by is decision:
        problems.add(node.span, "within one decision there is nothing to predict", "split by another feature")
    return by.name


def _selection(node: Node, problems: Problems) -> Selection:
    amount = node.nodes[0]
    if node.words:
        return Selection(float(problems.amount(amount)), node.texts[0])
    hint = f"give a number of rules, or a threshold as in `{node.kind} {'>=' if node.kind == 'best' else '<='} 0.9`"
    if is_percent(amount):
        problems.add(amount.span, "this cannot be a percentage", hint)
    return Selection(problems.whole(amount.words[0], 1, hint=hint))


def _check_direction(node: Node | None, measure: str, problems: Problems) -> None:
    if node and node.words:
        sign = ">" if (node.kind == "best") != (measure == "index") else "<"
        if node.texts[0] not in (sign, f"{sign}="):
            side = "higher" if sign == ">" else "lower"
            problems.add(node.words[0].span, f"the {node.kind} rules have a {side} {measure}", f"write {sign}=")


def _check_search(rules: RuleSet, settings: Mapping[str, Node], problems: Problems) -> None:
    if not rules.method.is_search:
        for kind in _SEARCH_SETTINGS.keys() & settings.keys():
            message = f"only a search {_SEARCH_SETTINGS[kind]}"
            problems.add(settings[kind].span, message, "add `method search`, or remove this")
        return
    if node := settings.get("worst"):
        problems.add(node.span, "a search finds only the best rules", "remove `worst`")
    if rules.best and rules.best.comparison:
        problems.add(settings["best"].span, "a search keeps a number of rules", "for example: best 100")
    if rules.rank_by not in ("intensity", "index"):
        hint = f"remove this, and sort the results with SQL: order by {rules.rank_by} desc"
        problems.add(settings["rank_by"].span, "a search ranks by intensity or index", hint)
    if rules.law != "normal":
        problems.add(settings["law"].span, "a search ranks under the normal law", "remove this")


def _written(node: Node, table: Table, decision: Feature, features: Features, problems: Problems) -> WrittenRule:
    def find(condition: Node) -> Feature | None:
        word = condition.words[0]
        if (feature := features.find(word)) and feature.name not in table.conditions:
            hint = "it is the decision" if feature is decision else "add it to the table's `conditions`"
            problems.add(word.span, f"{feature.name} is not a condition of {table.name}", hint)
        return feature

    *premise, conclusion = node.nodes
    return WrittenRule(check_premise(premise, find, problems), _conclusion(conclusion, decision, features, problems))


def check_conclusions(
    statement: Node, decision: Feature, features: Features, problems: Problems
) -> tuple[Condition, ...] | None:
    """Those of all its `conclude` lines; None if it has none."""
    conclusions: list[Condition] = []
    for node in statement.each("conclude"):
        values = (check_value(word, decision, problems) for word in node.words)
        conclusions += [Among(decision.name, (value,), decision.is_set) for value in values]
        conclusions += [_conclusion(condition, decision, features, problems) for condition in node.nodes]
        if not (node.words or node.nodes):
            problems.add(node.span, "this list has no values", f"name a value of {decision.name}")
    return tuple(conclusions) or None


def _conclusion(node: Node, decision: Feature, features: Features, problems: Problems) -> Condition:
    name = decision.name
    if features.get(node.words[0]) is not decision:
        problems.add(node.words[0].span, f"the decision is {name}", f"write a condition on it, such as `{name} = …`")
        return State(name, "answered")
    conclusion = check_condition(node, decision, problems)
    if isinstance(conclusion, State) and conclusion.state != "empty":
        hint = "to predict who does not answer, derive a column that says so, in an `sql` source"
        problems.add(node.span, f"every object of a table has answered {name}", hint)
    return conclusion
