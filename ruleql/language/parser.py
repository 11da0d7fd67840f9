"""Text to syntax tree, for a spec and the files that it uses."""

import os
import re
from pathlib import Path

import webencodings
from lark import Token, Tree, UnexpectedInput

from ruleql import limits
from ruleql.diagnostics import Diagnostic, Span, SpecError, SpecFile
from ruleql.language.grammar import lark_parser
from ruleql.language.mistakes import explain, without_mistake
from ruleql.language.syntax import Document, Node, Word
from ruleql.locks import is_duckdb_file

_MOST_MISTAKES = 20
_DATA_ENDINGS = (
    ".csv",
    ".tsv",
    ".gz",
    ".xlsx",
    ".xls",
    ".ods",
    ".parquet",
    ".json",
    ".jsonl",
    ".sav",
    ".dta",
    ".por",
    ".sas7bdat",
    ".xpt",
    ".arff",
)
_ESCAPE = re.compile(r'\\(["\\t])')


def read_spec(path: Path, used_at: Span | None = None) -> SpecFile:
    if path.suffix.lower() in _DATA_ENDINGS:
        raise SpecError(
            Diagnostic(f"{path} is data, and not a spec", used_at, f"`ruleql init {path}` drafts a spec for it")
        )
    try:
        if is_duckdb_file(path):
            hint = f"if it holds results, `ruleql report {path}` shows them"
            raise SpecError(Diagnostic(f"{path} is a DuckDB database, and not a spec", used_at, hint))
        with path.open("rb") as file:
            content = file.read(limits.SPEC_BYTES + 1)
        if len(content) > limits.SPEC_BYTES:
            raise _too_large(str(path), used_at)
        return spec_file(str(path), webencodings.decode(content, "utf-8", "strict")[0], path.parent)
    except (OSError, ValueError) as error:
        if isinstance(error, UnicodeError):
            hint = "save it as UTF-8"
            raise SpecError(Diagnostic(f"{path} is not UTF-8 text", used_at, hint)) from None
        message = f"cannot read the spec {path}: {getattr(error, 'strerror', error)}"
        raise SpecError(Diagnostic(message, used_at, used_at and "a path starts from the folder of its spec")) from None


def spec_file(name: str, text: str, folder: Path) -> SpecFile:
    if len(text) > limits.SPEC_BYTES:
        raise _too_large(name, None)
    return SpecFile(name, text.replace("\r\n", "\n").replace("\r", "\n"), folder)


def _too_large(name: str, used_at: Span | None) -> SpecError:
    message = f"{name} is larger than a spec may be ({limits.SPEC_BYTES:,} bytes)"
    return SpecError(Diagnostic(message, used_at, "keep data in a file, and name it in a `source` line"))


def parse(main: SpecFile) -> Document:
    """The statements of a spec, with those of each file that it uses in place of the `use`."""
    files: list[SpecFile] = []
    statements: list[Node] = []
    mistakes: list[Diagnostic] = []
    skipped: list[str] = []
    seen: set[str] = set()

    def take_in(file: SpecFile, users: tuple[str, ...]) -> None:
        files.append(file)
        document = parse_file(file)
        mistakes.extend(document.mistakes)
        skipped.append(document.skipped)
        for statement in document.statements:
            if statement.kind != "use":
                statements.append(statement)
                continue
            word = statement.words[0]
            path = file.folder / word.path.replace("\0", "")
            identity = os.path.realpath(path)
            if identity in users:
                hint = "move what they share into a file that uses neither"
                mistakes.append(Diagnostic(f"{word.text} ends up using itself", word.span, hint))
            elif len(users) > limits.USE_DEPTH:
                message = f"`use` goes more than {limits.USE_DEPTH} files deep"
                mistakes.append(Diagnostic(message, word.span, "use the deeper files from the main spec"))
            elif identity not in seen:
                seen.add(identity)
                try:
                    take_in(read_spec(path, word.span), (*users, identity))
                except SpecError as error:
                    mistakes.extend(error.diagnostics)
                    skipped.append(file.text)

    take_in(main, (os.path.realpath(main.name),))
    return Document(tuple(files), tuple(statements), tuple(mistakes), "\n".join(skipped))


def parse_file(file: SpecFile) -> Document:
    """One file's statements. A line that does not parse is reported, blanked, and the rest read."""
    text, mistakes, skipped = file.text, [], []
    for _ in range(_MOST_MISTAKES):
        try:
            tree = lark_parser().parse(text)
        except UnexpectedInput as error:
            mistake = explain(error, file, text)
            repaired, removed = without_mistake(text, mistake)
            if mistake not in mistakes:
                mistakes.append(mistake)
            if repaired == text:
                break
            text = repaired
            skipped.append(removed)
        else:
            return Document((file,), _node(tree, file).nodes, tuple(mistakes), "\n".join(skipped))
    return Document((file,), (), tuple(mistakes), file.text)


def _node(tree: Tree[Token], file: SpecFile) -> Node:
    words, nodes = [], []
    for child in tree.children:
        if isinstance(child, Token):
            words.append(_word(child, file))
        elif child.data in ("comparison", "keyword_as_value"):
            words.extend(_node(child, file).words)
        else:
            nodes.append(_node(child, file))
    span = Span(file, 0, 0) if tree.meta.empty else Span(file, tree.meta.start_pos, tree.meta.end_pos)
    return Node(str(tree.data), tuple(words), tuple(nodes), span)


def _word(token: Token, file: SpecFile) -> Word:
    text = str(token)
    if token.type == "LONG_STRING":
        text = text[3:-3]
    elif token.type == "STRING":
        text = _ESCAPE.sub(lambda escape: "\t" if escape[1] == "t" else escape[1], text[1:-1])
    return Word(text, Span(file, token.start_pos or 0, token.end_pos or 0))
