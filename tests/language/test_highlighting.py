"""The highlighters for Pygments and for editors."""

import json
import re

from conftest import ROOT, SPECS

from ruleql import highlighting
from ruleql.language import grammar


def test_both_highlighters_know_exactly_the_grammars_keywords():
    keywords = {
        t.pattern.value
        for t in grammar.lark_parser().terminals
        if t.pattern.type == "str" and t.pattern.value.isalpha()
    }
    assert set(f"{highlighting.STATEMENTS} {highlighting.KEYWORDS}".split()) == keywords
    patterns = json.loads((ROOT / "editors" / "ruleql.tmLanguage.json").read_text())["patterns"]
    listed = (
        re.findall(r"[a-z]{2,}", p["match"].replace("\\b", " "))
        for p in patterns
        if p["name"].startswith(("keyword.control", "keyword.other"))
    )
    assert {word for words in listed for word in words} == keywords
    for spec in SPECS.glob("*.rql"):
        assert "".join(
            text for _, text in highlighting.RqlLexer().get_tokens(spec.read_text("utf-8"))
        ) == spec.read_text("utf-8")
