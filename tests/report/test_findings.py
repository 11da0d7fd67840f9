"""What the reports say of findings, numbers and suggestions. The data is synthetic."""

import re

import pytest
from reports import page, source, terminal

import ruleql

BOTH = pytest.mark.parametrize("report", [terminal, page])

# 180 of 1,000 leave: 90 of the 100 with few units, and 40 of the 50 others with unpaid fees.
STUDENTS = source(
    "units fees y w",
    ("1 paid left 1", 70),
    ("1 unpaid left 1", 20),
    ("1 paid stayed 1", 10),
    ("5 unpaid left 1", 40),
    ("5 unpaid stayed 1", 10),
    ("5 paid left 1", 50),
    ("5 paid stayed 1", 800),
)


def students(settings="conclude {left}", profile="", more="", **options):
    spec = f"""{STUDENTS}profile P from s {{ {profile} optional units number; optional fees; mandatory y }}
    table T from P {{ conditions *; decision y }}
    rules r from T {{ method search; {settings} }}
    {more}"""
    return ruleql.run(spec, **options)


@BOTH
def test_findings_lead_with_what_each_adds(report):
    text = report(students())
    sentences = [
        "“y” is left for 18% of the 1,000 people. That rises to:",
        "90% of the 100 people for whom “units” is at most 1",
        "80% of the 50 other people for whom “fees” is unpaid",
        "Together these groups are 15% of the people, and have 72% of those with this outcome.",
        "Ranked rules",
    ]
    places = [text.index(sentence) for sentence in sentences]
    assert places == sorted(places)
    assert "95% interval 83% to 94%" in text and "95% interval 67% to 89%; 86% of all 70 who fit it" in text


def test_findings_in_vietnamese_under_weights_and_rounded():
    assert "90% trong số 100 người mà “units” không quá 1" in terminal(students(), "vi")
    assert "90% (weighted) of the 100 people" in terminal(students(profile="weight by w;"))
    assert "about 80% of about 50 other people for whom" in terminal(students(rows=False))


@BOTH
def test_the_held_out_are_the_others(report):
    text = report(students("conclude {left}; holdout 30%"))
    found_on, held_out = re.search(
        r"of the (\d+) people for whom “units” is at most 1 .*? Held out: \d+% of (\d+), against", text
    ).groups()
    assert int(found_on) + int(held_out) == 100


@BOTH
def test_a_segment_has_its_own_base(report):
    """Of the 930 who paid, 120 leave."""
    assert "“y” is left for 13% of the 930 people" in report(students("conclude {left}; by fees"))


@BOTH
def test_no_finding_is_said_plainly(report):
    rows = source("q y", ("a yes", 11), ("a no", 9), ("b yes", 9), ("b no", 11))
    table = "table T from s { conditions q; decision y }\n"
    assert "There is no finding." in report(ruleql.run(rows + table + "rules r from T { method search }"))
    assert "finding" not in report(students("findings 0")).partition("The spec")[0]


@pytest.mark.parametrize(
    ("conclusion", "phrase"),
    [("y != stayed", "“y” is not stayed for 18%"), ("y in {left, stayed}; conclude {left}", "“y” is left for 18%")],
)
def test_any_conclusion_is_put_into_words(conclusion, phrase):
    assert phrase in terminal(students(f"conclude {conclusion}"))


@BOTH
def test_an_interval_is_one_phrase_and_a_number_has_its_mean(report):
    rows = source("x y", ("400 10", 100), ("600 2", 100), ("900 12", 100))
    spec = """profile P from s { optional x number; mandatory y number }
    table T from P { conditions x; decision y }
    rules r from T { method search; conclude y < 5 }"""
    text = report(ruleql.run(rows + spec))
    assert "“y” is under 5 for 33% of" in text and "whom “x” is over 400 and at most 600" in text
    assert "their mean is 2, against 8" in text


def evaluated(numbers, **options):
    rows = source("x", *((str(number), 1) for number in numbers))
    return ruleql.run(rows + "profile P from s { optional x number }\nevaluate P", **options)


def test_a_number_shows_its_quartiles_and_bars():
    results = evaluated(range(100))
    assert "Mean 49.5; median 49; quartiles 24 and 74; from 0 to 99." in terminal(results)
    assert "20–29 10% 10" in page(results) and re.search(r"20–39 \S+ 20 20%", terminal(results))
    assert "Trung bình 49,5" in terminal(results, "vi")


@pytest.mark.parametrize("numbers", [range(-57, 40), [at / 4 for at in range(300)], [0] * 90 + [3, 4, 500], [7] * 9])
def test_every_bar_counts_what_its_label_says(numbers):
    tests = {
        r"under (\S+)": lambda x, high: x < high,
        r"(\S+) to under (\S+)": lambda x, low, high: low <= x < high,
        r"(\S+?)(?:–| to )(\S+)": lambda x, first, last: first <= x <= last,
        r"(\S+) or more": lambda x, low: x >= low,
        r"([-\d]+)": lambda x, only: x == only,
    }
    bars = re.findall(r"^    (\S.*?)  [ █-▏]+ (\d+) +[\d.]+%$", evaluated(numbers).text(), re.M)
    assert sum(int(count) for _, count in bars) == len(numbers)
    for label, count in bars:
        [(found, test)] = [(found, test) for form, test in tests.items() if (found := re.fullmatch(form, label))]
        assert sum(test(x, *map(float, found.groups())) for x in numbers) == int(count)


@BOTH
def test_without_rows_a_number_has_no_extremes_and_no_gaps(report):
    text = report(evaluated(range(100), rows=False))
    assert "Mean about 49.5." in text and "under 10" in text and "90 or more" in text and "not shown" not in text


@BOTH
def test_a_rare_outcome_is_judged_against_chance(report):
    text = report(students(more="apply r to s"))
    assert "A finding matches 150 of 1,000 people (15%)" in text and "right for 130 of 150 (87%)" in text
    assert "the same answers would be right for 18%" in text and "Always answering" not in text
    assert "Always answering stayed would be right for 82%" in report(students("best 9", more="apply r to s"))


@BOTH
def test_a_set_decision_gives_ranked_suggestions(report):
    rows = source("q courses", ("a art;law", 80), ("a law", 20), ("b music", 100))
    spec = """profile P from s { optional q; mandatory courses set }
    table T from P { conditions q; decision courses }
    rules r from T { method search }
    apply r to s"""
    text = report(ruleql.run(rows + spec))
    assert "Suggested for 100, and first for 0: “courses” includes art" in text
    assert "1: law (100%) then art (80%)" in text and "the first suggestion is right for 200 of 200" in text
