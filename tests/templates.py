"""The English templates of errors and remarks, found in the source. Run it to list those without a translation."""

import ast
import json
import re
from collections import defaultdict
from pathlib import Path

from ruleql.translation.catalogue import entries

PACKAGE = Path(__file__).parent.parent / "ruleql"
# Calls whose arguments a user reads, and the names of variables and functions that hold such text.
SHOWING = re.compile(
    r"(Diagnostic|data_error|limit_error|CellProblem|translate)|(.*\.)?(progress|undefined)"
    r"|.*problems\.add"
)
SHOWING_IN_CLI = re.compile(r"say")
HOLDING = re.compile(r"(?i)(.*[._])?(hint|complaint|suggestion)|cautions")
HAS_WORDS = re.compile(r"(?=.*[a-z]{2})(.* .*|[A-Z][a-z]+\.?)", re.S)


def template(node):
    """An f-string with its fields numbered from 1."""
    if isinstance(node, ast.Constant):
        return node.value
    numbers = iter(range(1, 100))
    return "".join(part.value if isinstance(part, ast.Constant) else f"{{{next(numbers)}}}" for part in node.values)


class Module:
    """Follows each text back from where it is shown, through variables, parameters and functions of its file."""

    def __init__(self, path):
        self.is_cli = path.parent.name == "cli"
        self.tree = ast.parse(path.read_text(encoding="utf-8"))
        self.origins, self.scopes, self.calls, self.seen = defaultdict(list), {}, defaultdict(list), set()
        self.starts, self.functions = [], []
        self._index(self.tree, None)
        for function in self.functions:
            self._bind_parameters(function)
        self.starts += [node for (_, name), nodes in self.origins.items() if HOLDING.fullmatch(name) for node in nodes]

    def _index(self, node, scope):
        match node:
            case ast.Name():
                self.scopes[node] = scope
            case ast.FunctionDef():
                self.functions.append(scope := node)
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AugAssign(target=ast.Name(id=name)):
                self.origins[scope, name].append(node.value)
            case ast.Return() | ast.Yield():
                self.origins[None, scope.name].append(node.value)
            case ast.Call():
                called = ast.unparse(node.func)
                self.calls[called.rpartition(".")[2]].append(node)
                if SHOWING.fullmatch(called) or (self.is_cli and SHOWING_IN_CLI.fullmatch(called)):
                    self.starts += node.args + node.keywords
            case ast.keyword(arg="hint" | "message"):
                self.starts.append(node)
        for child in ast.iter_child_nodes(node):
            self._index(child, scope)

    def _bind_parameters(self, function):
        names = [parameter.arg for parameter in function.args.args if parameter.arg != "self"]
        for call in self.calls[function.name]:
            for name, argument in zip(names, call.args, strict=False):
                self.origins[function, name].append(argument)

    def texts(self, nodes):
        for node in nodes:
            if node in self.seen:
                continue
            self.seen.add(node)
            match node:
                case ast.Constant(value=str()) | ast.JoinedStr():
                    yield template(node), node.lineno
                case ast.Name(id=name):
                    yield from self.texts(self.origins[self.scopes[node], name] or self.origins[None, name])
                case ast.IfExp():
                    yield from self.texts([node.body, node.orelse])
                case ast.BinOp():
                    yield from self.texts([node.left, node.right])
                case ast.BoolOp() | ast.Dict():
                    yield from self.texts(node.values)
                case ast.keyword() | ast.Subscript():
                    yield from self.texts([node.value])
                case ast.Call(func=ast.Name(id=name) | ast.Attribute(value=ast.Name(id="self"), attr=name)):
                    yield from self.texts(self.origins[None, name])


def shown_templates():
    """Each template, with a place where it stands."""
    found = {}
    for path in sorted(PACKAGE.rglob("*.py")):
        module = Module(path)
        for text, line in module.texts(module.starts):
            if HAS_WORDS.fullmatch(text):
                found[text] = f"{path.relative_to(PACKAGE.parent).as_posix()}:{line}"
    return found


def catalogue():
    return {
        english: text for table in ("messages", "words", "places") for english, text in entries("vi", table).items()
    }


def untranslated():
    known = catalogue()
    return {text: place for text, place in shown_templates().items() if not known.get(text)}


if __name__ == "__main__":
    for text, place in untranslated().items():
        print(f'{json.dumps(text, ensure_ascii=False)} = ""  # {place}')
