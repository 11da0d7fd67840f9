"""What the reports say of weights, unknown cells, rare values, reductions and rounded counts."""

import lzma
import re

import duckdb
import pytest
from conftest import ROOT
from reports import page, source, terminal

import ruleql
from ruleql.report.wording import Wording

EVERY_STATEMENT = """
    evaluate P { by g }
    table T from P { conditions g; decision y }
    rules groups from T { by g }
    rules found from T { method search; min support 1; holdout 0.3 }
    rules hunch from T { if g = small then y = yes }
    apply hunch to s
    reduce T
    implications T { threshold 0.5 }
"""


def test_a_part_is_left_out_where_its_field_is_null_and_brackets_in_a_field_stay():
    say = Wording("en")
    assert say("counterexamples", n=1, objects=None) == "1 counter-example"
    assert say("counterexamples", n=2, objects="[a], {b}") == "2 counter-examples, such as [a], {b}"


# Eight people weigh 23 each and 192 weigh 1, so the eight are 49% of the weight: 98 of 200.
WEIGHTED = (
    source("g y w", ("small yes 23", 8), ("big yes 1", 48), ("big no 1", 144))
    + "profile P from s { weight by w; optional g; optional y }"
    + EVERY_STATEMENT
)


@pytest.fixture(scope="module")
def weighted():
    return ruleql.run(WEIGHTED)


@pytest.mark.parametrize("lang", ["en", "vi"])
@pytest.mark.parametrize("report", [terminal, page])
def test_no_scaled_weight_is_shown(weighted, report, lang):
    without_keys = re.sub(r"(\b\d+ ){5,}", "", report(weighted, lang).partition("rows {")[0])
    assert not re.search(r"(?<![\w.,])(98|102|77|123)(?![\w%.,:])", without_keys)


@pytest.mark.long_after(3)
@pytest.mark.parametrize(
    "sentence",
    [
        "Shares are weighted; counts are of the people asked.",
        "small (8 people)",
        "200 answered",
        "for y, on 200 people",
        "A rule matches 8 of 200 people: 49%, weighted.",
        "it is right for 100% (weighted) of 8 people",
        "fix “y” for 49% (weighted) of 200 people",
        "“y” is yes: 8 certainly, 200 possibly",
        "“g” is small → “y” is yes 100% (weighted) of 8 people, against 62% overall",
    ],
)
def test_every_section_tells_the_people_asked(weighted, sentence):
    assert sentence in terminal(weighted) and sentence in page(weighted)


def test_bars_rules_and_groups_do_too(weighted):
    assert re.search(r"small \S+ 8 49%", terminal(weighted))
    assert "then y = yes 100% (weighted) of 8 people" in terminal(weighted)
    assert "100% (weighted) of the 8 people for whom" in page(weighted) and "8 members" in page(weighted)
    assert "100% (có trọng số) trong 8 người" in terminal(weighted, "vi")


def test_a_weighted_segment_and_holdout_tell_their_people():
    rows = source("g q y w", ("small a yes 23", 8), ("big a yes 1", 48), ("big b no 1", 144))
    table = "profile P from s { weight by w; optional * }\ntable T from P { conditions q; decision y }\n"
    assert "for y, on 8 people" in terminal(ruleql.run(rows + table + "rules r from T { by g }"))
    text = terminal(ruleql.run(rows + table + "rules r from T { if q = a then y = yes; holdout 0.5 }"))
    found_on, held_out = re.search(r"\(weighted\) of (\d+) people.*Held out: 100% of (\d+)", text).groups()
    assert int(found_on) + int(held_out) == 56


def test_a_weighted_file_of_format_1_shows_no_weight_as_people(tmp_path):
    path = tmp_path / "old.duckdb"
    path.write_bytes(lzma.decompress((ROOT / "tests" / "format-1.duckdb.xz").read_bytes()))
    with duckdb.connect(path) as connection:
        connection.execute("UPDATE profiles SET effective = 9; UPDATE run SET weighted = true")
    with ruleql.open(path) as results:
        for text in (terminal(results), page(results)):
            assert "run the spec again" in text and not re.search(r"(?<!strongest )3 of 3|not shown", text)


def test_a_rule_says_how_many_of_its_objects_are_unknown():
    rows = source("q y", ("a fail", 30), ("b pass", 60), ("* fail", 7))
    results = ruleql.run(rows + "table T from s { conditions q; decision y }\nrules r from T")
    sentence = "Of this group, 7 match only through an unknown cell; the test and the interval leave those out."
    assert "37 of 37" in terminal(results) and sentence in terminal(results) and sentence in page(results)
    # Wilson's interval for 30 of 30 starts at 30 / (30 + 1.96²).
    assert "(without the unknown, 95% interval 89% to 100%)" in terminal(results)
    assert "37 / 37 7 unknown" in page(results) and "7 người chỉ khớp nhờ ô không rõ" in terminal(results, "vi")


def test_a_rare_value_that_predicts_is_named_with_its_outcome():
    common = [(f"v{at} {y}", times) for at in range(10) for y, times in (("pass", 90), ("fail", 10))]
    rows = source("q y", *common, ("telling fail", 6), ("idle pass", 2), ("idler pass", 1))
    statements = "profile P from s { optional q; mandatory y }\nevaluate P\ntable T from P { conditions q; decision y }"
    results = ruleql.run(rows + statements)
    for text in (terminal(results), page(results)):
        assert "rare, but keep it: it predicts y = fail" in text and "keep “telling” (6)" in text
    assert "hiếm nhưng nên giữ: dự báo được y = fail" in terminal(results, "vi")


def test_the_receipt_counts_persons_and_discarded_answers():
    visits = [(f"p{at} {'yes' if at < 9 else 'no'} {'a' if at < 11 else '-'}", 3) for at in range(12)]
    features = 'cluster by person; optional asked; optional q missing {"-"} when asked = yes'
    results = ruleql.run(source("person asked q", *visits) + f"profile P from s {{ {features} }}\nevaluate P")
    assert "P: 36 records" in terminal(results) and "the rows of 12 persons" in terminal(results)
    assert "q: its `when` is false for 6 answers" in terminal(results)
    assert "về 12 người" in terminal(results, "vi") and "loại 6 câu trả lời" in terminal(results, "vi")


@pytest.mark.parametrize(
    ("groups", "reason"),
    [
        ([(f"a{at // 6} b{at % 6} y{at * at // 7 % 2}", 1) for at in range(36)], "nearly all people answer in a way"),
        (
            [*((f"a{at // 6} b{at % 6} y{at * at // 7 % 2}", 1) for at in range(36)), ("a9 b9 y0", 24)],
            "most people answer in a way of their own (60%",
        ),
        ([(f"id{at} b{at % 3} y{at % 2}", 1) for at in range(36)], "“a” works as an identifier"),
        ([(f"a{at % 2} b{at // 2 % 2} y{at // 4}", 5) for at in range(8)], "never fix “y”"),
    ],
)
def test_a_reduction_that_proves_nothing_says_so_and_no_more(groups, reason):
    results = ruleql.run(source("a b y", *groups) + "table T from s { conditions *; decision y }\nreduce T")
    for text in (terminal(results), page(results)):
        assert "This proves nothing" in text and reason in text
        assert not re.search("is needed|as well as all|” for [0-9]|certainly", text)
    assert "không chứng minh được" in terminal(results, "vi")


@pytest.fixture(scope="module")
def rounded():
    rows = source("g y", ("small yes", 21), ("small no", 1), ("big yes", 12), ("big no", 67))
    return ruleql.run(rows + "profile P from s { optional g; optional y } # about Mai" + EVERY_STATEMENT, rows=False)


def test_counts_and_shares_are_about(rounded):
    text = terminal(rounded)
    assert "P: about 100 people" in text and re.search(r"small \S+ ≈20 ≈20%", text)
    assert "about 20 of 20, against about 35% overall; fewer than 5 counter-examples about 100%" in text
    assert "about 100% of about 20 people for whom" in page(rounded)
    assert "khoảng 20 trong số 20, so với mức chung khoảng 35%; dưới 5 ngoại lệ" in terminal(rounded, "vi")


def test_the_receipt_says_what_is_hidden_and_no_spec_is_shown(rounded):
    for text in (terminal(rounded), page(rounded)):
        assert "rounded to the nearest 5" in text and "hold no object and no spec" in text
        assert "The spec" not in text and "Mai" not in text


def test_a_rounded_share_never_contradicts_its_verdict():
    """18 of 22 is 82%, within the limit; rounded, it is 20 of 20."""
    spec = source("q", ("a", 18), ("b", 4)) + "profile P from s { optional q }\nevaluate P"
    assert "Keep it: no answer passes the 90% limit." in terminal(ruleql.run(spec, rows=False))


@pytest.mark.long_after(2)
@pytest.mark.parametrize("weights", ["", "weight by w; "])
@pytest.mark.parametrize("sizes", [(1, 0, 0, 1), (2, 1, 1, 2), (6, 1, 0, 0), (5, 1, 2, 30), (21, 1, 12, 67)])
def test_nothing_reads_as_exact_or_as_a_gap(sizes, weights):
    cells = ("small yes 1", "small no 2", "big yes 9", "big no 40")
    profile = f"profile P from s {{ {weights}optional g; optional y }}"
    statements = EVERY_STATEMENT if sum(sizes) > 10 else EVERY_STATEMENT.replace("; holdout 0.3", "")
    results = ruleql.run(source("g y w", *zip(cells, sizes, strict=True)) + profile + statements, rows=False)
    for text in (terminal(results), page(results)):
        assert not re.search(r"(?i)not shown|\bnone\b|\bnan\b|nobody|no object satisfies|of no object", text)
        assert not re.search(
            r"…(?! and)|(?<![\w.,])0 (?!rules|implications|variables|of the . questions)[a-z]|of 0\b(?!\.)", text
        )
    assert not re.search(r"(?<!about )(?<!≈)(?<!to )100%", terminal(results))
    assert "đã ẩn)" not in terminal(results, "vi") + page(results, "vi")


def test_results_that_are_all_hidden_do_not_ask_for_a_statement():
    spec = source("q y", ("a yes", 2), ("b no", 1)) + "table T from s { conditions q; decision y }\nrules r from T"
    results = ruleql.run(spec, rows=False)
    for text in (terminal(results), page(results)):
        assert "too few people" in text and "Add `evaluate`" not in text


def test_a_long_question_is_named_once_and_without_its_instruction(run, write):
    cells = ["a;b,yes"] * 30 + ["a,no", "b,no", "c,no"] * 30
    write("d.csv", "\n".join(["Which ones? (Select all that apply.),y", *cells]))
    results = run("""
        source s = "d.csv"
        profile P from s { optional f from column 1 set; optional y }
        table T from P { conditions f; decision y }
        rules r from T { method search; conclude {yes} }""")
    assert "“Which ones?” includes a and b" in results.text()
