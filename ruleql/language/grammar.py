"""The grammar as a parser, built once and cached."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path

from lark import Lark, Token
from lark.lark import PostLex

from ruleql.cache import cache_file


class _WholeWords(PostLex):
    """Lets a word be read anywhere, so that `decisions` is never `decision` followed by `s`."""

    always_accept = ("WORD",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        return stream


@cache
def lark_parser() -> Lark:
    grammar = Path(import_module("ruleql.grammar").__path__[0], "ruleql.lark").read_text("utf-8")
    # Building the parser takes longer than a small run.
    kept = cache_file("parser")
    return Lark(
        grammar, parser="lalr", postlex=_WholeWords(), propagate_positions=True, cache=str(kept) if kept else False
    )
