"""`init`: a first spec for a data file."""

import csv
from random import Random

import pandas as pd
import pyreadstat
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
    extremes = rows(results, "select feature, minimum, maximum from feature_numbers")
    assert extremes == [("Age", 18, 57), ("Fees", 0, 119 * 37), ("Attendance", 0.4, 0.99)]
    assert found["Income"] == ["Under $5,000", "$5,000 to $9,999", "$10,000+"]
    assert (found["Tools"], found["Rating"]) == (["Pen", "Laptop"], ["1", "2", "3", "4"])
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


def test_a_numeric_decision_is_a_number_and_its_hint_runs(tmp_path):
    columns = {"group": cycled("a", "b"), "grade": [*(n % 21 for n in range(119)), "absent"]}
    spec, results = drafted(tmp_path, columns, decision="grade")
    assert "missing {absent} number" in spec and "`reads`" in spec and "`conclude grade < 9`" in spec
    assert rows(results, "select kind from table_features where role = 'decision'") == [("number",)]
    ruleql.run(spec.replace("method search", "method search; conclude grade < 9")).close()


@pytest.mark.parametrize("decision", ["Courses", "Tools", "Tools - *"])
def test_a_multi_select_may_be_the_decision(tmp_path, decision):
    columns = {
        "Courses": cycled("art;law", "law", "art", "music;art", "music"),
        "Tools - Pen": cycled("Pen", ""),
        "Tools - Laptop": cycled("", "Laptop", "Laptop"),
    }
    _, results = drafted(tmp_path, columns, decision=decision)
    found = rows(results, "select feature, kind from table_features where role = 'decision'")
    assert found == [(decision.split()[0], "set")]


def test_a_decision_with_two_values_gets_a_scorecard(tmp_path):
    _, results = drafted(tmp_path, {"group": cycled("a", "b", "c"), "y": cycled("pass", "fail")}, decision="y")
    assert rows(results, "select scorecard from scorecards") == [("risk",)]


@pytest.mark.parametrize("cells", [("low", "mid", "top"), range(30), ("art;law", "law", "art")])
def test_another_decision_gets_a_scorecard_to_uncomment(tmp_path, cells):
    spec, results = drafted(tmp_path, {"group": cycled("a", "b"), "y": cycled(*cells)}, decision="y")
    assert rows(results, "from scorecards") == []
    assert len(rows(ruleql.run(spec.replace("# scorecard", "scorecard")), "from scorecards")) == 1


def test_the_attributes_of_an_arff_file_are_no_people(write):
    head = "@relation trips\n@attribute sky {sun, rain}\n@attribute go {yes, no}\n@data\n"
    found = counts(ruleql.run(ruleql.init(write("d.arff", head + "sun,yes\nsun,no\nrain,no\n" * 10))))
    assert found == {"sky": {"sun": 20, "rain": 10}, "go": {"yes": 10, "no": 20}}


def test_a_labelled_open_end_stays_a_number(tmp_path):
    ages, labels = pd.DataFrame({"age": [*range(20, 60), 89, 89]}), {"age": {89: "89 or older"}}
    pyreadstat.write_sav(ages, tmp_path / "d.sav", variable_value_labels=labels)
    results = ruleql.run(ruleql.init(tmp_path / "d.sav"))
    assert rows(results, "select answered, maximum from features join feature_numbers using (feature)") == [(42, 89)]


def test_a_dash_in_a_question_is_no_part_of_its_options(write):
    top = ",".join(f"7 - Your part in the club? [{part}]" for part in ("Lead", "Core"))
    results = ruleql.run(ruleql.init(write("d.csv", f"{top}\n" + "Yes,No\nYes,Yes\nN/A,N/A\nNo,No\n" * 5)))
    assert list(counts(results).values()) == [{"Lead": 10, "Core": 5}]


def test_part_of_a_header_leads_to_its_pattern(write):
    data = write("d.csv", "Do you consider yourself a fan of the Star Trek franchise?,Age\nyes,20\nno,30\n")
    with pytest.raises(ruleql.SpecError, match=r'did you mean "\*Star Trek\*", which fits Do you consider'):
        ruleql.init(data, decision="Star Trek")
    assert "decision" in ruleql.init(data, decision="*Star Trek*")
