"""A Pygments lexer for specs. editors/ruleql.tmLanguage.json does the same for editors."""

from typing import Any, ClassVar

from pygments.lexer import RegexLexer, words
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text

STATEMENTS = "use domain source profile evaluate crosstab table rules scorecard apply reduce implications"
KEYWORDS = """
alike all and answered any at best bins by called cluster column columns conclude conditions confidence count cuts
decimal decision delimiter describe empty encoding env exact except findings first fit folds footer from graded group
has header holdout if ignore in is key lacks law mandatory max method min missing names number optional ordered
otherwise question quotes rank rare reads rows set sheet skip split sql support then theta threshold ticked to top
typed unknown useful weight when where worst"""


class RqlLexer(RegexLexer):
    name = "ruleql"
    aliases: ClassVar[list[str]] = ["rql", "ruleql"]
    filenames: ClassVar[list[str]] = ["*.rql"]
    tokens: ClassVar[dict[str, list[Any]]] = {
        "root": [
            (r"^[ \t]*\|.*", String.Other),
            (r"#.*", Comment.Single),
            (r'"""[\s\S]*?"""', String.Heredoc),
            (r'"(?:[^"\\\n]|\\.)*"', String.Double),
            (words(STATEMENTS.split(), suffix=r"\b"), Keyword.Declaration),
            (words(KEYWORDS.split(), suffix=r"\b"), Keyword),
            (r"-?\d+(?:\.\d+)?%?(?!\w)", Number),
            (r"\w+", Name),
            (r"[<>!]=|[=<>|*]|\.\.", Operator),
            (r"[{},;:]", Punctuation),
            (r"\n|[^\S\n]+|.", Text),
        ]
    }
