"""Parsing and checking a spec."""

import re

import pytest
from conftest import ROOT, SPECS, counts, rows
from hypothesis import given, settings
from hypothesis import strategies as st

import ruleql
from ruleql import printer
from ruleql.language import parser

PRELUDE = """source s = rows {
    | id | shift   | tools | age | result |
    | 1  | morning | a;b   | 20  | pass   |
}
profile P from s { key id; optional shift in {morning, evening}; optional tools set; optional age; mandatory result }
table T from P { conditions shift, tools; decision result }
"""


def mistakes(text):
    with pytest.raises(ruleql.SpecError) as caught:
        ruleql.check(text)
    return caught.value.diagnostics


@pytest.mark.parametrize(
    ("line", "message", "hint"),
    [
        ("evalute P", "`evalute` does not belong", "did you mean evaluate?"),
        ("evaluate Q", "no profile named Q", "P"),
        ("evaluate P { theta 80 }", "must be a share", "80%"),
        ("evaluate P { theta 0.3 }", "from 0.5 to 1", ""),
        ("evaluate P { theta 0.8; theta 0.9 }", "cannot go together", ""),
        ("evaluate P { rare medain 10% }", "no rare test", "median"),
        ("evaluate P {", "never closed", "}"),
        ("domain D = {a b}", "`b` does not belong", "commas"),
        ("domain D = {18-29}", "does not belong", "quotes"),
        ("domain D = {'a'}", "does not quote", "double quotes"),
        ("domain D = {a, a}", "listed twice", ""),
        ('source t = "x.csv', "never closed", ""),
        ('source t = "x.csv" { encoding "klingon" }', "no encoding", "cp1252"),
        ("profile Q from s { optional shfit }", "no column shfit", "did you mean shift?"),
        ("profile Q from s { optional age bins {a < 5, b < 3} }", "no later", ""),
        ("profile Q from s { optional age when age = 1 }", "depends on itself", ""),
        ("profile Q from s { optional age from column 9 }", "from 1 to 5", "5 columns"),
        ("profile Q from s { optional age otherwise other }", "needs a list", "in {"),
        ("table t from P { conditions * }", "differ only in case", ""),
        ("table U from P { conditions *; decision tools }; reduce U", "is a set", "method search"),
        ("table U from P { conditions * except rezult }", "rezult", "did you mean result?"),
        ("rules r from T { cuts 5 }", "only a search", "method search"),
        ("rules r from T { method search; conclude result is missing }", "has answered", "`sql` source"),
        ("table U from P { conditions *; decisions result }", "does not belong", "did you mean decision?"),
        ("rules r from P", "is a profile", "table T from P"),
        ("rules r from T { method covre }", "no method", "did you mean cover?"),
        ("rules r from T { method search; worst 3 }", "only the best", ""),
        ("rules r from T { min support 0.1 }", "whole number", "percentage"),
        ("rules r from T { best <= 0.9 }", "higher intensity", ">="),
        ("rules r from T { if shift = evenign then result = pass }", "not a value of shift", "did you mean evening?"),
        ("rules r from T { if shift >= evening then result = pass }", "no order", "ordered"),
        ("rules r from T { if shift has evening then result = pass }", "one value", "set"),
        ("rules r from T { if age = 1 then result = pass }", "not a condition of T", ""),
        ("rules r from T { if shift = evening or tools has a then result = pass }", "`or`", "in {"),
        ("rules r from T { best }", "does not belong", "best 10"),
    ],
)
def test_a_mistake_has_its_line_and_a_way_forward(line, message, hint):
    [found] = mistakes(PRELUDE + line)
    assert (found.place, message in found.message, hint in (found.hint or "")) == ("spec:7", True, True), found
    assert not re.search(r"[A-Z_]{4,}", str(found))


def test_every_mistake_comes_in_one_pass():
    text = (
        PRELUDE
        + "domain D = {a b}\nrules a from Tee\nrules b from T {\n  best best best\n  method covre\n}\nprofile Q from s { optional age in D }"
    )
    assert [found.place for found in mistakes(text)] == ["spec:7", "spec:8", "spec:10", "spec:11"]


def test_keywords_are_contextual_and_statements_come_in_any_order():
    spec = """rules from from select
    table select from rules { conditions rank, key; decision table }
    profile rules from table { optional rank in {mandatory, optional}; optional key; mandatory table }
    source table = rows {
        | rank      | key | table  |
        | mandatory | #1  | a \\| b |
    }"""
    assert rows(ruleql.run(spec), "select premise, decision from rules") == [
        ('rank = mandatory and key = "#1"', "a | b")
    ]


def test_use_takes_a_file_once_and_refuses_a_cycle(write, run):
    write("in/a.rql", 'use "b.rql"\nsource s = "d.csv"')
    write("in/b.rql", "\ufeffdomain D = {x, y}\r\n".encode("utf-16-le"))
    write("in/d.csv", "f\nx\n")
    assert counts(run('use "in/a.rql"\nuse "in/b.rql"\nprofile P from s { optional f in D }\nevaluate P')) == {
        "f": {"x": 1, "y": 0}
    }
    write("in/b.rql", 'use "a.rql"')
    with pytest.raises(ruleql.SpecError, match=r"b.rql:1: a.rql ends up using itself"):
        run('use "in/a.rql"')


@settings(max_examples=300)
@given(
    st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\n\r"), max_size=8)
    | st.from_regex(r"-?[0-9a.\\\"t]{1,4}", fullmatch=True)
)
def test_a_printed_word_parses_back(text):
    document = parser.parse(parser.spec_file("spec", f"reduce {printer.word(text)}", ROOT))
    assert [statement.texts for statement in document.statements] == [(text,)]


EXAMPLE = (
    (SPECS / "reduction.rql").read_text().replace('use "paper.rql"', PRELUDE).replace("Paper", "T")
    + """
domain D = {mandatory a = 1 | "x", b}
profile Q from s { group by id; where age >= 3; count by age
    optional f from columns "t*" ticked {1} empty {""} when shift in {morning}
    optional g from column 4 bins {low <= 5, high} rare gap 0.5; optional h from tools set split "," in D otherwise other; optional * }
evaluate Q { theta fit {2: 0.9, 3: 80%}; by g }
rules w from T { if tools has any {a, b} and shift != evening then result = pass; best >= 0.5; holdout 30% }
apply w to s; implications T { law poisson }
"""
)
TOKENS = re.findall(r'"[^"]*"|\w+|\s+|.', EXAMPLE)


@pytest.mark.long
@settings(max_examples=250)
@given(
    st.lists(
        st.tuples(
            st.integers(0, len(TOKENS) - 1),
            st.sampled_from(sorted(set(TOKENS))) | st.text(st.characters(exclude_categories=["Cs"]), max_size=3),
        ),
        min_size=1,
        max_size=3,
    )
)
def test_any_spec_gives_a_result_or_a_diagnostic(changes):
    tokens = list(TOKENS)
    for at, token in changes:
        tokens[at] = token
    try:
        ruleql.check("".join(tokens))
    except ruleql.RuleqlError as error:
        assert all(found.place and (not found.span or found.span.excerpt()) for found in error.diagnostics)
