"""The grammar as a parser, built once and cached."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

from lark import Lark, Token
from lark.lark import PostLex


class _WholeWords(PostLex):
    """Lets a word be read anywhere, so that `decisions` is never `decision` followed by `s`."""

    always_accept = ("WORD",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        return stream


@cache
def lark_parser() -> Lark:
    grammar = Path(import_module("ruleql.grammar").__path__[0], "ruleql.lark").read_text("utf-8")
    return Lark(grammar, parser="lalr", postlex=_WholeWords(), propagate_positions=True, cache=_cache_file())


def _cache_file() -> str | bool:
    """Building the parser takes longer than a small run. lark's own default is the shared
    temporary folder, from which it would unpickle a file that any other user could plant."""
    with suppress(OSError, RuntimeError):
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ruleql")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return str(folder / "parser")
    return False
