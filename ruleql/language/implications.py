"""Checking the settings of `implications`."""

from ruleql.language.problems import Problems
from ruleql.language.profiles import Features
from ruleql.language.rules import LAWS
from ruleql.language.syntax import Node
from ruleql.model import Implications, Table


def check_implications(statement: Node, checked: tuple[Table, Features] | None, problems: Problems) -> Implications:
    implications = Implications(statement.words[0].name, statement.span)
    settings = problems.settings(statement.nodes)
    if node := settings.get("threshold"):
        implications = implications._replace(threshold=float(problems.share(node.nodes[0])))
    if node := settings.get("law"):
        implications = implications._replace(law=problems.choice(node.words[0], LAWS, "law"))
    if checked and (node := settings.get("describe_by")):
        implications = implications._replace(described_by=_supplementary(node, *checked, problems))
    return implications


def _supplementary(node: Node, table: Table, features: Features, problems: Problems) -> tuple[str, ...]:
    names: list[str] = []
    for word in node.words:
        if features.is_implied and features.complete and not features.get(word):
            hint = "name it among the table's conditions; `describe by` keeps it out of the variables"
            problems.undefined(word, f"{table.name} has no feature named {word.name}", hint)
        elif feature := features.find(word):
            if feature.name in names:
                problems.add(word.span, f"{feature.name} is listed twice", "remove it here")
            names.append(feature.name)
    if names and {*table.conditions, table.decision} <= {*names, None}:
        hint = "a feature in `describe by` is no variable; name only those that describe people, such as age"
        problems.add(node.span, f"no feature of {table.name} is left to compare", hint)
    return tuple(names)
