"""Saving a spec in another folder than the one that its paths start from."""

import os
from collections.abc import Iterator
from pathlib import Path

from ruleql import printer
from ruleql.diagnostics import SpecFile, data_error
from ruleql.language.parser import parse_file
from ruleql.language.sources import DATABASE_FILE
from ruleql.language.syntax import Word
from ruleql.results.workspace import replace_file, workspace


def save_spec(text: str, folder: Path, target: Path, may_replace: bool) -> str:
    """The paths of the text start from `folder`. Returns it as it is saved."""
    target = Path(os.path.realpath(target))
    if os.path.lexists(target) and not (may_replace and target.is_file() and target.suffix.lower() == ".rql"):
        hint = "name another file" + ", or add --force to replace it" * (target.suffix.lower() == ".rql")
        raise data_error(f"{target} exists", hint)
    for word, scheme, path in reversed(list(_paths(text))):
        moved = scheme + _from(target.parent, folder, path)
        text = text[: word.span.start] + printer.quoted(moved) + text[word.span.end :]
    with workspace(target.parent) as scratch:
        (scratch / "spec").write_text(text, "utf-8")
        replace_file(scratch / "spec", target)
    return text


def _paths(text: str) -> Iterator[tuple[Word, str, str]]:
    """Each word that names a file, with what comes before the path in it, and the path."""
    for statement in parse_file(SpecFile("spec", text, Path())).each("use", "source"):
        if statement.kind == "use":
            yield statement.words[0], "", statement.words[0].path
        for origin in statement.each("file"):
            yield origin.words[0], "", origin.words[0].path
        for origin in statement.each("database"):
            if found := DATABASE_FILE.fullmatch(origin.words[1].path):
                yield origin.words[1], found[1], found[2]


def _from(new_folder: Path, old_folder: Path, path: str) -> str:
    if Path(path).is_absolute() or new_folder == old_folder.resolve():
        return path
    whole = old_folder.resolve() / path
    # On Windows, no relative path leads to another drive.
    return (Path(os.path.relpath(whole, new_folder)) if whole.anchor == new_folder.anchor else whole).as_posix()
