"""The top of the page, and the wording that the terminal shares with it. The data is synthetic."""

import html
import re

import pytest
from conftest import SPECS
from reports import page, source, terminal

import ruleql
from ruleql.cli.console import data_stream
from ruleql.cli.shell import answer
from ruleql.report.wording import Wording

SEARCH = "table T from P { conditions *; decision y }\nrules r from T { method search; conclude {left} }"


def brief(results, lang="en"):
    top = re.search('<section id="s0">(.*?)</section>', results.html(lang), re.S)[1]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", top)).split())


def leavers(settings="", low="0", high="5", kind="number"):
    """90 of the 100 with the low answer leave, and 135 of the other 900: 22.5% in all."""
    rows = source("x y", (f"{low} left", 90), (f"{low} stayed", 10), (f"{high} left", 135), (f"{high} stayed", 765))
    return ruleql.run(f"{rows}profile P from s {{ {settings} optional x {kind}; mandatory y }}\nevaluate P\n{SEARCH}")


def test_a_finding_is_a_sentence_and_a_picture():
    sentence = "“y” is left for 23% of the 1,000 people. That rises to: 90% of the 100 people for whom “x” is 0"
    assert f"{sentence} this group 90% all 23%" in brief(leavers())


@pytest.mark.parametrize(("share", "text"), [(0.225, "23%"), (0.285, "29%"), (0.125, "13%"), (0.2249, "22%")])
def test_a_half_rounds_up(share, text):
    assert Wording("en").percent(share) == text


def test_at_most_0_stays_where_a_number_can_be_lower():
    rows = source("x y", ("-1 left", 40), ("0 left", 40), ("5 stayed", 200))
    assert "“x” is at most 0" in brief(
        ruleql.run(f"{rows}profile P from s {{ optional x number; optional y }}\n{SEARCH}")
    )


def test_a_percentage_reads_as_one():
    results = leavers(low="79%", high="95%")
    assert re.search("“x” is at most (79|80|90)%", brief(results)) and "answers are “95%”" in brief(results)
    assert "from 79% to 95%" in terminal(results)


def test_a_profile_names_its_objects():
    results = leavers('called "<b>pupil", "{pupils}";')
    assert "the 100 {pupils} for whom" in brief(results) and "P: 1,000 {pupils}" in terminal(results)
    assert "trong số 100 sinh viên mà" in brief(leavers('called "sinh viên";'), "vi")
    assert "pupil" not in brief(results, "vi")
    with pytest.raises(ruleql.SpecError, match="a blank name"):
        leavers('called "";')


@pytest.mark.long_after(1)
@pytest.mark.parametrize("name", ["university", "two-years", "implications", "reduction"])
def test_the_brief_has_no_jargon_and_the_page_names_no_table(name):
    results = ruleql.run(SPECS / f"{name}.rql", out=None)
    assert not re.search(r"(?i)object|θ|\bindex|intensity|`|→| = ", brief(results))
    assert "table `" not in page(results)


def test_the_form_advice_names_what_refine_changes():
    spec = SPECS / "distance-school.rql"
    results, refined = ruleql.run(spec, out=None), ruleql.refine(spec)
    merged = re.findall(r"merged (.+) \((\d+)\) into", refined)
    assert len(merged) == 5 and len(re.findall("# Removed", refined)) == 2
    for text in (brief(results), terminal(results)):
        assert all(f"“{value}” ({count})" in text for value, count in merged)
        assert text.count("Delete “") == 2 and "drop “newspaper”, which nobody chose" in text


@pytest.mark.parametrize(
    ("rare", "advice"),
    [
        ([("u", 1)], "few chose “u” (1), the only rare answer"),
        ([("u", 1), ("v", 1)], "merge “u” (1) and “v” (1), which few chose, into one new answer, “other”"),
        ([("u", 1), ("Other", 2)], "merge “u” (1), which few chose, with “Other”."),
    ],
)
def test_merging_can_be_followed(rare, advice):
    rows = source("q", *((value, 100) for value in "abcde"), *rare)
    assert advice in brief(ruleql.run(rows + "profile P from s { optional q }\nevaluate P"))


def test_neither_a_filter_nor_an_outcome_is_to_be_deleted():
    rows = source("gate q y", ("yes a ok", 240), ("yes b ok", 240), ("yes a bad", 5), ("yes b bad", 5), ("no a ok", 10))
    spec = "profile P from s { optional gate; optional q when gate = yes; optional y }\nevaluate P\n"
    text = brief(ruleql.run(rows + spec + "table T from P { conditions q; decision y }"))
    assert "Delete" not in text and "it decides who is asked" in text


def test_the_other_values_unfold():
    rows = source("q", *((f"v{at}", 50 + at) for at in range(20)), *((f"r{at}", 1) for at in range(5)))
    text = page(ruleql.run(rows + "profile P from s { optional q }\nevaluate P"))
    assert "… and 9 other values, 3 of them rare Not rare: “v5” (55)," in text and "Rare: “r0” (1)," in text


@pytest.mark.parametrize("method", ["search", "classes"])
def test_segments_lead_where_only_they_show_something(method):
    agreeing = [(cells, 45) for cells in ("north a yes", "north b no", "south a no", "south b yes")]
    others = [(cells, 5) for cells in ("north a no", "north b yes", "south a yes", "south b no")]
    rows = source("campus q y", *agreeing, *others)
    spec = f"""profile P from s {{ optional campus question "Your campus"; optional q; optional y }}
    table T from P {{ conditions q; decision y }}\nrules r from T {{ method {method}; by campus }}"""
    results = ruleql.run(rows + spec)
    assert "Where “Your campus” is south “y” is" in brief(results) and "90% of the 50 people" in brief(results)
    assert "once they are split by “Your campus”" in terminal(results) and "No rule is" not in page(results)


def test_a_reduction_names_the_questions_the_outcome_and_the_other_sets():
    rows = source("a b y", ("1 x yes", 9), ("2 z no", 9))
    spec = """profile P from s { optional a question "First?"; optional b question "Second?"; optional y question "Passed?" }
    table T from P { conditions *; decision y }\nreduce T"""
    results = ruleql.run(rows + spec)
    assert "tells “Passed?” as well as all of them: “First?”" in brief(results)
    assert "The other sets (reducts) “Second?”" in terminal(results)


def test_the_worst_stand_apart():
    rows = source("q y", *((f"v{at} {y}", n) for at in range(8) for y, n in (("a", 5 + 10 * at), ("b", 80 - 10 * at))))
    spec = "table T from s { conditions q; decision y }\nrules r from T { conclude {a}; min confidence 0; best 1; worst 3 }"
    results = ruleql.run(rows + spec)
    assert re.findall(r"“q” \w+ (v\d)", brief(results)) == ["v7"] and "Worst" in terminal(results)


def test_a_query_keeps_its_words_whole_and_its_escape_codes_off_a_terminal(capsys, monkeypatch):
    results, words = leavers(), ["incomprehensibilities", "counterrevolutionaries"]
    monkeypatch.setenv("COLUMNS", "60")
    answer(results, f"select '{words[0]} and so on' as a, '{words[1]}' as b, repeat('ab ', 30) as c", "table")
    assert set(words) <= set(capsys.readouterr().out.split())
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    answer(results, "select chr(27) || '[2J' as a", "csv")
    data_stream().write("\x9b")
    assert capsys.readouterr().out == "a\n\ufffd[2J\n\ufffd"
