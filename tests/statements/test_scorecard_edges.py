"""Mistakes in a scorecard's spec, and tables that leave little or nothing to learn. All the data is synthetic."""

import re

import polars as pl
import pytest
from conftest import rows

import ruleql

pytestmark = pytest.mark.filterwarnings("error")

PRELUDE = """source s = rows {
    | f | tools | grade | d   |
    | a | x;y   | 4     | yes |
}
profile P from s { optional f; optional tools set; optional grade number; mandatory d in {yes, no} }
table T from P { conditions f; decision d }
"""


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("scorecard c from T { folds 1 }", "nothing to learn from.*0 for none"),
        ("scorecard c from T { folds 21 }", "from 0 to 20"),
        ("scorecard c from T { max rules 0 }", "from 1 to 60"),
        ("scorecard c from T { max conditions 11 }", "from 1 to 10"),
        ("scorecard c from T { best 3 }", "`best` does not belong"),
        ("scorecard c from T { conclude {yes, no} }", "one conclusion.*conclude d in"),
        ("scorecard c from T { conclude d = yes; conclude d = no }", "one conclusion"),
        ("scorecard c from T { conclude f = a }", "decision"),
        ("scorecard c from T { by d }", "decision"),
        ("scorecard c from T { by grade }", "number"),
        ("scorecard c from P", "is a profile"),
        ("table U from P { conditions f }; scorecard c from U", "decision"),
        ("table U from P { conditions f; decision grade }; scorecard c from U", "conclude grade < 5"),
        ("table U from P { conditions f; decision tools }; scorecard c from U", "conclude tools has"),
        ("scorecard c from T; rules c from T", "already"),
        ("scorecard c from T; apply c to s { top 0 }", "number of objects"),
        ("scorecard c from T; apply c to s { top 0.1 }", "percentage"),
        ("scorecard c from T; apply c to s { top 120% }", "share"),
        ("source holdout = rows {\n| f |\n| a |\n}\nscorecard c from T; apply c to holdout", "another name"),
        ("rules r from T; apply r to s { top 5 }", "do not rank objects.*scorecard"),
    ],
)
def test_a_mistake_is_named(line, told):
    with pytest.raises(ruleql.SpecError) as caught:
        ruleql.check(PRELUDE + line)
    [mistake] = caught.value.diagnostics
    assert re.search(told, f"{mistake.message} {mistake.hint}")


def learn(f, d, kind="", decision="", settings="", design="", **options):
    spec = f"""source s = "given"
    profile P from s {{ optional f {kind}; optional g; mandatory d {decision}; {design} }}
    table T from P {{ conditions f; decision d }}
    scorecard c from T {{ by g; {settings} }}
    apply c to s {{ top 10% }}"""
    columns = {"f": f, "d": d, "g": [at % 2 for at in range(len(d))], "one": [1] * len(d)}
    frame = pl.DataFrame({name: list(map(str, cells)) for name, cells in columns.items()})
    return ruleql.run(spec, sources={"s": frame}, **options)


THIRDS = "ynn" * 20
NOTHING_TO_LEARN = {
    "three rows": ("abc", "ynn"),
    "more folds than rows": ([1, 2], "yn", "number", "", "folds 20"),
    "counted rows of one person": ("abc", "ynn", "", "", "", "count by one"),
    "one with the conclusion": (range(60), "y" + "n" * 59, "number", "", "", "weight by one"),
    "one person": ("abb" * 20, THIRDS, "", "", "", "cluster by one"),
    "a constant": ("a" * 60, THIRDS),
    "a constant number": ("1" * 60, THIRDS, "number"),
    **{f"no answer to a {kind}": ([""] * 60, THIRDS, kind) for kind in ("number", "set", "ordered")},
    "only unknown cells": ("*" * 60, THIRDS),
    "3,000 categories": (range(3000), "ynn" * 1000, "", "", "folds 2"),
    "3,000 options": ([f"a{at};b{at}" for at in range(1500)], "ynn" * 500, "set", "", "folds 2"),
    "hardly anyone held out": ("abcabc", "ynnnny", "", "", "holdout 1%"),
}


@pytest.mark.long_after(4)
@pytest.mark.parametrize("name", NOTHING_TO_LEARN)
def test_nothing_to_learn_gives_everyone_one_risk(name, capfd):
    _, d, *_ = arguments = NOTHING_TO_LEARN[name]
    results = learn(*arguments)
    assert rows(results, "select rules from scorecards") == [(0,)]
    assert rows(results, "select count(*), count(distinct risk), max(len(reasons)) from scores") == [(len(d), 1, 0)]
    assert rows(results, "from validations where isnan(auc) or isnan(auc_low) or not brier between 0 and 1") == []
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("arguments", "conclusion"),
    [
        (("abb" * 20, THIRDS), "d = y"),
        (("abb" * 20, [2, 7, 9.5] * 20, "", "number", "conclude d < 5"), "d < 5"),
        (("abb" * 20, ["x;y", "y", "{}"] * 20, "", "set", "conclude d has x"), "d has x"),
        (([at // 6 for at in range(600)], "y" * 198 + "n" * 402, "ordered"), "d = y"),
        (([-1e15, 0.001, 1e15] * 20, THIRDS, "number"), "d = y"),
    ],
)
def test_a_feature_that_fixes_the_conclusion_ranks_it_first(arguments, conclusion, capfd):
    results = learn(*arguments)
    assert rows(results, "select conclusion, 3 * n_b / n from scorecards") == [(conclusion, pytest.approx(1, abs=0.02))]
    assert rows(results, "select min(auc) > 0.95 from validations") == [(True,)]
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (("abc", "yyy"), "foretells one thing, and d has y"),
        (("abc", "xyz"), "foretells one thing, and d has x, y"),
        (("abc", "nnn", "", "in {y, n}", "conclude d = y"), "no object to learn from has d = y"),
        (("abc", "123", "", "number", "conclude d < 5"), "every object to learn from has d < 5"),
        (("abc", ["", "", "*"]), "no object"),
        (("ab", "yn", "", "", "holdout 99%"), "leaves no object"),
    ],
)
def test_a_decision_that_cannot_be_foretold_is_refused(arguments, told):
    with pytest.raises((ruleql.SpecError, ruleql.DataError), match=told):
        learn(*arguments)
