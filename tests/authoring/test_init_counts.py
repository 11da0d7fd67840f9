"""`init` never changes a count by guessing. All the data is synthetic."""

import csv
from collections import Counter
from itertools import permutations
from random import Random

import pytest
import tool_exports as exports
from conftest import counts, rows

import ruleql


@pytest.fixture
def drafted(tmp_path):
    def draft_and_run(*tables, **options):
        paths = [tmp_path / f"file{number}.csv" for number in range(len(tables))]
        for path, table in zip(paths, tables, strict=True):
            with path.open("w", newline="", encoding="utf-8") as out:
                csv.writer(out).writerows(table)
        spec = ruleql.init(*paths, **options)
        return spec, ruleql.run(spec)

    return draft_and_run


def table(**columns):
    return [list(columns), *zip(*columns.values(), strict=True)]


def drawn(cells, size=120):
    return [*cells, *Random(len(cells)).choices(cells, k=size - len(cells))]


def picks(cells, separator):
    return Counter(part for cell in cells for part in cell.split(separator))


def objects(results):
    return rows(results, "select objects from profiles")[0][0]


@pytest.mark.parametrize("size", [5, 200])
@pytest.mark.parametrize(
    ("export", "tool", "key", "options"),
    [
        (exports.qualtrics, "Qualtrics", '"ResponseId', exports.WAYS),
        (exports.qualtrics_workbook, "Qualtrics", '"ResponseId', exports.WAYS),
        (exports.qualtrics_split, "Qualtrics", '"ResponseId', exports.WAYS),
        (exports.surveymonkey, "SurveyMonkey", '"Respondent ID"', exports.WAYS),
        (exports.surveymonkey_numbers, "SurveyMonkey", '"Respondent ID"', exports.WAYS),
        (exports.google_forms, "Google Forms", None, exports.WAYS),
        (exports.microsoft_forms, "Microsoft Forms", "ID", exports.WAYS),
        (exports.limesurvey, "LimeSurvey", '"Response ID"', exports.WAYS),
        (exports.kobotoolbox, "KoboToolbox", "_id", exports.CODES),
        (exports.redcap, "REDCap", "record_id", exports.CODES),
        (exports.redcap_labels, "REDCap", '"Record ID"', exports.WAYS),
    ],
)
def test_each_tools_export_counts_as_it_was_made(drafted, export, tool, key, options, size):
    group = exports.people(size)
    spec, results = drafted(export(group))
    shifts, ways = (found for found in counts(results).values() if "a van" not in found and found)
    assert f"an export of {tool}." in spec and (key is None or f"key {key}" in spec)
    assert objects(results) == size
    assert shifts == Counter(person.shift for person in group)
    if tool == "SurveyMonkey":
        assert ways.pop("Other (please specify)") == sum(person.number % 4 == 1 for person in group)
    assert ways == Counter(options[way] for person in group for way in person.ways or ())


@pytest.mark.parametrize(
    ("other", "cells"),
    [("By - Other (please specify)", ("Bus", "Car", "")), ("By [Other]", ("Yes", "Yes", "No"))],
    ids=["SurveyMonkey", "LimeSurvey"],
)
@pytest.mark.parametrize("codebook", [None, "column,code,type\nBy,1 = Bus | 2 = Car,multiple\n"])
def test_whoever_only_wrote_in_the_other_box_has_answered(drafted, write, other, cells, codebook):
    bus, car, no = cells
    names = [other.replace("Other (please specify)", way).replace("Other", way) for way in ("Bus", "Car")]
    made = [row for n in range(8) for row in ([bus, no, ""], [bus, car, ""], [no, no, f"by way {n}"])]
    _, results = drafted([[*names, other], *made], codebook=codebook and write("book.csv", codebook))
    [found] = counts(results).values()
    assert sorted(found.values()) == [8, 8, 16]
    assert rows(results, "select answered, missing from features") == [(24, 0)]


def test_a_grid_that_different_people_skipped_keeps_every_answer(drafted):
    made = [["Yes", "No", "a"], ["", "Yes", "b"], ["Yes", "", "a"], ["No", "Yes", "b"]] * 3
    _, results = drafted([["Own [Laptop]", "Own [Tablet]", "x"], *made])
    assert list(counts(results).values()).count({"Yes": 6, "No": 3}) == 2


def test_a_write_in_does_not_swallow_the_option_before_it(drafted):
    cells = [*drawn(["Mail, Wiki", "Wiki", "Mail", "Chat, Wiki", "Chat, Mail"]), *["Mail, Wiki, own server"] * 2]
    plans = [*drawn(["Mail, Wiki", "No", "Wiki"]), *["No, but I plan to"] * 2]
    _, results = drafted(table(apps=cells, plans=plans))
    assert counts(results)["apps"] == picks(cells, ", ")
    assert counts(results)["plans"]["No, but I plan to"] == 2


def test_several_exports_are_drafted_together(drafted):
    spec, results = drafted(exports.kobotoolbox(exports.people(6)), exports.kobotoolbox(exports.people(9)))
    assert "key _id" in spec and objects(results) == 15


def test_a_row_of_noes_is_an_answer_and_a_row_of_blanks_is_none(drafted):
    spec, _ = drafted(table(uses___a=["1", "0", "0", ""] * 5, uses___b=["1", "1", "0", ""] * 5))
    kept = spec.replace("profile Record from data {", "profile Record from data {\nwhere uses is empty")
    assert objects(ruleql.run(kept)) == 5


def test_questions_that_different_people_skipped_are_no_set(drafted):
    _, results = drafted(table(has_car=["yes", "no", "", "no"] * 5, has_job=["no", "yes", "yes", "no"] * 5))
    assert counts(results) == {"has_car": {"yes": 5, "no": 10}, "has_job": {"yes": 10, "no": 10}}


@pytest.mark.parametrize(
    ("top", "ticks"),
    [
        ([["Serial", "Person ID", "Q1 01 Use?", "Q1 02 Use?"], ["Serial", "Person ID", "Bus", "Car"]], ["Bus", "Car"]),
        ([["", "", "Q1_1", "Q1_2"], ["Sequence", "Person ID", "Use?", ""], ["", "", "Bus", "Car"]], ["1", "2"]),
    ],
)
def test_stacked_header_rows_are_no_people(drafted, top, ticks):
    body = [[n + 1, 9000 + 7 * n, ticks[0] * (n % 2), ticks[1] * (n % 4 == 0)] for n in range(80)]
    spec, results = drafted([*top, *body])
    assert objects(results) == 80 and 'key "Person ID' in spec
    assert list(counts(results).values()) == [{"Bus": 40, "Car": 20}]


@pytest.mark.parametrize("age", ["NA", "", "89 or older", "twenty"])
def test_an_odd_first_person_is_no_header(drafted, age):
    ages, towns = [age, *range(20, 50)], ["Hue", *drawn(["Hanoi", "Vinh"], 30)]
    _, results = drafted(table(age=ages, town=towns, job=["monk", *drawn(["cook", "nurse"], 30)]))
    assert objects(results) == 31


def test_a_repeating_id_groups_rows_that_agree_and_clusters_others(drafted):
    ids = [f"R{n // 3}" for n in range(90)]
    spec, results = drafted(table(respondent_id=ids, y=["ab"[n // 3 % 2] for n in range(90)]))
    assert "group by respondent_id" in spec and counts(results) == {"y": {"a": 15, "b": 15}}
    spec, results = drafted(table(respondent_id=ids, y=["ab"[n % 2] for n in range(90)]))
    assert "cluster by respondent_id" in spec and counts(results) == {"y": {"a": 45, "b": 45}}


def test_the_events_of_a_record_are_one_person(drafted):
    spec, _ = drafted(table(record_id=[1, 1, 2, 2], redcap_event_name=["before", "after"] * 2, y="abba"))
    assert "key record_id, redcap_event_name" in spec and "cluster by record_id" in spec


def test_joined_options_are_sets_and_their_lookalikes_are_not(drafted):
    long = "Social media such as blogs, Twitter, or Slack"
    helps = [*drawn([long, f"Search, {long}", f"{long}, Friends", "Search, Friends", "Friends"], 119), "Twitter"]
    columns = {
        "codes": drawn(["1", "2", "3", "1,3", "2,3", "1,2"]),
        "water": drawn(["tap", "well", "rain_tank", "rain_tank tap", "tap well"]),
        "helps": helps,
        "mood": drawn(["very glad", "glad", "sad", "very sad"]),
        "height": drawn(["1,75", "1,62", "1,8", "2"]),
        "marks": drawn(["1", "1,5", "2", "2,5", "4,5", "5"]),
    }
    spec, results = drafted(table(**columns))
    found = counts(results)
    assert (found["codes"], found["water"]) == (picks(columns["codes"], ","), picks(columns["water"], " "))
    assert found["helps"] == {text: sum(text in cell for cell in helps) for text in (long, "Search", "Friends")} | {
        "Twitter": 1
    }
    assert found["mood"] == Counter(columns["mood"]) and "do not occur apart" in spec
    extremes = rows(results, "select feature, minimum, maximum from feature_numbers")
    assert extremes == [("height", 1.62, 2), ("marks", 1, 5)]


def test_words_and_codes_among_numbers(drafted):
    numbers = list(range(20, 60))
    odd = {"years": "Less than 1 year", "age": "89 or older", "a": -99, "b": 999, "c": "Refused", "d": "lots"}
    _, results = drafted(table(**{name: [*numbers, cell] for name, cell in odd.items()}))
    extremes = {
        name: tuple(ends) for name, *ends in rows(results, "select feature, minimum, maximum from feature_numbers")
    }
    assert extremes == {"years": (0.5, 59), "age": (20, 89), "a": (20, 59), "b": (20, 59), "c": (20, 59)}
    assert counts(results)["d"]["lots"] == 1


def test_only_free_text_and_phone_numbers_are_ignored(drafted):
    jobs = [*drawn(["Nurse", "Farmer", "Clerk"], 108), *(f"rare job {n}" for n in range(12))]
    columns = {
        "mother_job": jobs,
        "job_or_other": jobs,
        "likes": [("Speed", f"It does job {n} well, Speed", f"Job {n} is easy")[n % 3] for n in range(120)],
        "Phone": [912_000_000 + 7919 * n for n in range(120)],
        "contact": [f"+84 912 345 {n:03}" for n in range(120)],
    }
    _, results = drafted(table(**columns))
    assert counts(results) == {"mother_job": Counter(jobs), "job_or_other": Counter(jobs)}


@pytest.mark.parametrize(("separator", "end"), [(";", ";"), (",", ""), (", ", "")])
def test_a_ranking_is_its_first_choice(drafted, separator, end):
    orders = drawn(list(permutations(["Pay", "Pay rises", "Hours", "Team", "Site"])))
    spec, results = drafted(table(rank=[separator.join(order) + end for order in orders]))
    assert counts(results) == {"rank": Counter(order[0] for order in orders)}
    assert spec.count("Hours") == 1


def test_options_that_few_gave_keep_their_own_counts(drafted):
    usual = [", ".join(chosen) for size in (1, 2) for chosen in permutations("abcdefghijklm", size)]
    cells = [*usual, "a, rust", "b, zig", "nim", "a, blob, queue", "blob, queue"]
    _, results = drafted(table(tools=cells))
    assert counts(results) == {"tools": picks(cells, ", ")}


def test_a_drafted_number_is_cut_at_a_round_number(drafted):
    amounts = [f"{44_300.37 + n:.12f}" for n in range(120)]
    _, results = drafted(table(amount=amounts, y=["ab"[n > 69] for n in range(120)]), decision="y")
    premises = [premise for (premise,) in rows(results, "select premise from rules")]
    assert premises and not any("." in premise for premise in premises)


def test_a_file_of_nothing_but_prose_gets_a_draft_that_runs(drafted):
    text, results = drafted(table(likes=[f"It does job {n} well" for n in range(120)]))
    assert "# ignore likes" in text
    assert counts(results) == {}
