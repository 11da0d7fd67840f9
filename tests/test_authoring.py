"""`init` and `refine`."""

import csv
from random import Random

import pytest
from conftest import SPECS, counts, rows

import ruleql


def drafted(tmp_path, columns, top=(), **options):
    with (tmp_path / "d.csv").open("w", newline="", encoding="utf-8") as out:
        csv.writer(out).writerows([list(columns), *top, *zip(*columns.values(), strict=True)])
    spec = ruleql.init(tmp_path / "d.csv", **options)
    return spec, ruleql.run(spec)


def cycled(*cells):
    random = Random(len(cells))
    return [*cells, *cells, *random.choices(cells, k=120 - 2 * len(cells))]


def test_init_drafts_a_form_export(tmp_path):
    columns = {
        "Timestamp": [f"1/{n % 28 + 1}/2026 10:{n % 60:02}" for n in range(120)],
        "Student ID": [f"S{n}" for n in range(120)],
        "How satisfied are you?": cycled("Very satisfied", "Dissatisfied", "Neutral", "Satisfied", "N/A"),
        "What helps?": cycled("Books, articles, Friends", "Books, articles", "Friends", "Friends, Videos", "Videos"),
        "Do you revise?": cycled("Yes, always", "Yes, sometimes", "No"),
        "Income": cycled("$5,000 to $9,999", "Under $5,000", "$10,000+"),
        "Tools - Pen": cycled("Pen", ""),
        "Tools - Laptop": cycled("", "Laptop", "Laptop"),
        "Age": [18 + n * 7 % 40 for n in range(120)],
        "Fees": [f"${n * 37:,}.00" for n in range(120)],
        "Attendance": [f"{40 + n % 60}%" for n in range(120)],
        "Rating": cycled(1, 2, 3, 4, -1),
        "Comments": [f"My own thought, number {n}" for n in range(120)],
        "Result": cycled("pass", "fail"),
    }
    spec, results = drafted(tmp_path, columns, decision="result")
    found = {feature: list(values) for feature, values in counts(results).items()}
    assert found["satisfied"] == ["Dissatisfied", "Neutral", "Satisfied", "Very satisfied"]
    assert sorted(found["helps"]) == ["Books, articles", "Friends", "Videos"]
    assert sorted(found["revise"]) == ["No", "Yes, always", "Yes, sometimes"]
    assert (found["Fees"][0], found["Attendance"][2]) == ("low (up to 1400)", "high (over 79%)")
    assert found["Income"] == ["Under $5,000", "$5,000 to $9,999", "$10,000+"]
    assert (found["Tools"], len(found["Age"]), found["Rating"]) == (["Pen", "Laptop"], 3, ["1", "2", "3", "4"])
    assert all(
        text in spec
        for text in ('key "Student ID"', "ignore Timestamp", "ignore Comments", 'from "What helps?"', "method search")
    )


@pytest.mark.parametrize(
    ("top", "header"),
    [
        ([["", "Response", "Response"]], "header 2"),
        (
            [
                ["Response ID", "Which shift?", "Your level?"],
                ['{"ImportId":"a"}', '{"ImportId":"b"}', '{"ImportId":"c"}'],
            ],
            "header 3",
        ),
    ],
)
def test_init_finds_the_header_rows(tmp_path, top, header):
    spec, results = drafted(tmp_path, {"id": range(120), "Q1": cycled("a", "b"), "Q2": cycled("x", "y", "z")}, top)
    assert header in spec and [sorted(values) for values in counts(results).values()] == [["a", "b"], ["x", "y", "z"]]


def test_init_without_a_header_and_in_a_legacy_encoding(write):
    path = write("d.csv", ("café,x\nthé,y\n" * 10).encode("cp1252"))
    with pytest.raises(ruleql.DataError, match="--encoding cp1252"):
        ruleql.init(path)
    assert counts(ruleql.run(ruleql.init(path, encoding="cp1252"))) == {
        "c1": {"café": 10, "thé": 10},
        "c2": {"x": 10, "y": 10},
    }


@pytest.mark.parametrize("name", ["university.csv", "signup.csv", "skills.csv"])
def test_a_draft_runs_and_so_does_its_refinement(name):
    draft = ruleql.init(SPECS / "data" / name)
    assert rows(
        ruleql.run(ruleql.refine(draft)), "select count(*) > 0, count(*) filter (verdict = 'useless') from features"
    ) == [(True, 0)]


DATA = """source s = rows {
    | same | shift | grade | age | city | d | times |
    | a    | am    | 1     | 10  | x    | p | 1     |
    | a    | pm    | 2     | 25  | y    | p | 40    |
    | a    | eve   | 3     | 35  | z    | p | 30    |
    | a    | night | 4     | 45  | w    | q | 30    |
}
"""


def test_refine_carries_out_the_verdicts_and_keeps_the_rest():
    spec = f"""{DATA}domain Shift = {{am, noon, pm, eve, night}}
# Mine.
profile P from s {{
    count by times
    optional same   # mine too
    optional shift   in Shift
    optional grade   ordered
    optional age     bins {{child < 18, young < 30, mid < 40, old < 90, ancient}}
    optional *
}}
evaluate P
"""
    refined = ruleql.refine(spec)
    assert counts(ruleql.run(refined)) == {
        "shift": {"pm": 40, "eve": 30, "night": 30, "other": 1},
        "grade": {"1 to 2": 41, "3": 30, "4": 30},
        "age": {"child to young": 41, "mid": 30, "old": 30},
        "city": {"w": 30, "y": 40, "z": 30, "other": 1},
        "d": {"p": 71, "q": 30},
    }
    assert refined.startswith(spec[: spec.index("    optional same")])
    assert all(
        text in refined
        for text in ("# mine too", "# Removed same: 100% answer a", "merged am (1) into other", "dropped noon")
    )
    assert ruleql.refine(refined) == refined


def test_refine_keeps_what_other_statements_need():
    statements = "table T from P { conditions same, shift; decision d }\nrules r from T { if shift = am then d = p }"
    refined = ruleql.refine(
        f"{DATA}profile P from s {{ count by times; optional same; optional also from same; optional shift; optional d }}\n{statements}"
    )
    assert "{ count by times; optional same; optional shift; optional d }" in refined and "table T names it" in refined
    assert rows(ruleql.run(refined), "select n_a from rules") == [(1,)]
