"""`init --codebook`, judged by what its drafts count. All data here is synthetic."""

import csv
import io

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from conftest import counts, notes, rows

import ruleql

REDCAP = (
    "Variable / Field Name,Form Name,Field Type,Field Label,"
    '"Choices, Calculations, OR Slider Labels",Text Validation Type OR Show Slider Number,'
    "Branching Logic (Show field only if...)\n"
)


def table(columns):
    """Twelve rows, in which each column's cells come round in turn."""
    text = io.StringIO()
    csv.writer(text).writerows([columns, *([cells[n % len(cells)] for cells in columns.values()] for n in range(12))])
    return text.getvalue()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    book.save(path)
    return path


@pytest.fixture
def drafted(write):
    def drafted(columns, codebook, **options):
        book = write("book.csv", codebook) if isinstance(codebook, str) else codebook
        spec = ruleql.init(write("d.csv", table(columns)), codebook=book, **options)
        return spec, ruleql.run(spec + "table Every from Record { conditions * }")

    return drafted


def features(results, column):
    return dict(rows(results, f"select feature, {column} from features where segment is null"))


def kinds(results):
    return dict(rows(results, "select distinct feature, kind from table_features"))


def test_a_typed_codebook_gives_questions_labels_order_and_missing_codes(drafted):
    book = """Label;CODE;Question;Column
Agree;1;"The ""new"" course is good";Q1
Neutral;2;;
Disagree;3;;
Don't know;9;;
;;;
Nurse;01;Your job?;q2
Other;02;;q2
other;03;;q2
Refused;-1;;
Namibia;NA;Country;q3
Peru;PE;;
1 = Yes, often | 2 = No;;Do you cook?;q4
Refused;999;Age;q5
"""
    data = {"q1": [1, 2, 3, 9], "q2": [1, 2, 3, -1], "q3": ["NA", "PE"], "q4": ["No", "Yes, often", "No"]}
    _, results = drafted(data | {"q5": [999, 20.5, 31.25, 40, 52, 63]}, book, decision="q4")
    found = {name.lower(): list(values.items()) for name, values in counts(results).items()}
    assert found["q1"] == [("Agree", 3), ("Neutral", 3), ("Disagree", 3)]
    assert found["q2"] == [("Nurse", 3), ("Other (02)", 3), ("other (03)", 3)]
    assert (found["q3"], found["q4"]) == ([("Namibia", 6), ("Peru", 6)], [("Yes, often", 4), ("No", 8)])
    assert [kinds(results)[name] for name in ("Q1", "q2", "q5")] == ["scale", "category", "number"]
    assert rows(results, "select maximum from feature_numbers") == [(63,)]
    assert features(results, "question")["Q1"] == 'The "new" course is good'


def test_misfits_are_reported_by_column_and_no_answer_is_lost(drafted):
    book = "column,code,label,type\nq1,1,Low,ordinal\n,2,High,\nq2,1,Poor,ordinal\n,4,Fine,\ncolour,1,Red,\n"
    spec, results = drafted({"q1": [1, 2, 7], "q2": [4, 3, 2, 1], "color": [1, 2]}, book)
    for line in ("q1: the codebook lacks 7 (4×)", "colour: not in the data; is it color?", "color: not in the code"):
        assert f"#   {line}" in spec
    assert counts(results)["q1"] == {"Low": 4, "High": 4, "7": 4}
    assert list(counts(results)["q2"]) == ["Poor", "2", "3", "Fine"]
    assert kinds(results) == {"q1": "category", "q2": "scale", "color": "category"}


def test_a_code_with_two_labels_gets_neither_and_named_ends_keep_a_scale(drafted):
    book = "column,code,label\nq1,1,Tea\n,1,Rum\nq2,1,Poor\n,4,Fine\n"
    spec, results = drafted({"q1": [1, 2], "q2": [4, 3, 2, 1]}, book)
    assert counts(results)["q1"] == {"1": 6, "2": 6}
    assert "q1: its codes are not used, since 1 has several labels" in spec
    assert list(counts(results)["q2"]) == ["Poor", "2", "3", "Fine"]


def test_tick_boxes_listed_one_by_one_stay_one_question(drafted):
    book = "variable,label\nq5_1,How do you come? Bus\nq5_2,How do you come? Bike\n"
    _, results = drafted({"q5_1": [1, ""], "q5_2": [1, 1, ""], "x": "ab"}, book)
    assert counts(results)["q5"] == {"Bus": 6, "Bike": 8}
    assert features(results, "question")["q5"] == "How do you come?"


def test_a_redcap_dictionary(drafted):
    book = f"""{REDCAP}record_id,f,text,Record,,,
smokes,f,yesno,<b>Do you&nbsp;smoke?</b>,,,
intro,f,descriptive,Welcome,,,
packs,f,text,Packs,,integer,[smokes] = '1'
what,f,checkbox,What?,"1, Pipe, long | 0, Cigar | -1, Other",,"[smokes] = ""1"" AND [packs] > 0"
pipe,f,radio,Which pipe?,"1, Clay | 2, Wood",,[what(1)] = '1' or [what(-1)] = '1'
wrong,f,radio,Wrong,"1, A | 2, B",,[smokes] <> '1'
hard,f,radio,Hard,"1, A | 2, B",,"datediff([a], 'today', 'y') > 1"
"""
    data = {"record_id": range(12), "smokes": [1, 1, 1, 0], "packs": [1, 2, 3, ""], "what___1": [1, 0, 0, 0]}
    data |= {"what___0": [1, 1, 0, 0], "what____1": [0], "what___7": [0, 1, 0, 0], "pipe": [2, "", "", ""]}
    spec, results = drafted(data | {"wrong": [1, 2], "hard": [1, 2]}, book, decision="what")
    found = counts(results)
    assert found["smokes"] == {"Yes": 9, "No": 3}
    assert found["what"] == {"Pipe, long": 3, "Cigar": 6, "Other": 0, "7": 3}
    assert found["wrong"] == found["hard"] == {"A": 6, "B": 6}
    asked = {name: 12 - number for name, number in features(results, "not_asked").items()}
    assert asked == {"smokes": 12, "packs": 9, "what": 9, "pipe": 3, "wrong": 12, "hard": 12}
    assert "when_discarded" not in notes(results)
    assert features(results, "question")["smokes"] == "Do you smoke?"
    assert all(text in spec for text in ("would discard 9", "asked if datediff(", "lacks the option 7"))


@pytest.mark.parametrize(
    "fruit",
    [
        {"food-fruit": ["a b", "b", ""]},
        {"food/fruit": ["a b", "b", ""], "food/fruit/a": [1, 0, ""], "food/fruit/b": [1, 1, ""]},
        {"Which fruit?/Green apple": ["True", "False", ""], "Which fruit?/Banana": ["True", "True", ""]},
    ],
)
def test_an_xlsform(drafted, tmp_path, fruit):
    survey = [
        ["type", "name", "label::English (en)", "relevant", "appearance"],
        ["integer", "age", "Age"],
        ["begin_group", "food", "Food", "${age} >= 18"],
        ["select_multiple fruits", "fruit", "Which fruit?"],
        ["select_one taste", "taste", "Taste?", "not(selected(${fruit}, 'a'))", "likert"],
        ["end_group"],
    ]
    choices = [["list_name", "name", "label::English (en)"], ["fruits", "a", "Green apple"], ["fruits", "b", "Banana"]]
    choices += [["taste", 2, "Sour"], ["taste", 1, "Sweet"]]
    form = workbook(tmp_path / "form.xlsx", choices=choices, survey=survey)
    _, results = drafted({"age": [18, 30, 9], **fruit, "food/taste": ["", 1, ""]}, form)
    assert counts(results) == {"fruit": {"Green apple": 4, "Banana": 8}, "taste": {"Sour": 0, "Sweet": 4}}
    assert kinds(results) == {"age": "number", "fruit": "set", "taste": "scale"}
    assert features(results, "not_asked") == {"age": 0, "fruit": 4, "taste": 8}


def test_a_file_keeps_its_own_labels(write, tmp_path):
    labels = {"a": {1: "Tea", 2: "Rum"}}
    pyreadstat.write_sav(pd.DataFrame({"a": [1, 2, 2] * 4}), tmp_path / "d.sav", variable_value_labels=labels)
    book = write("book.csv", "column,question,code,label\na,Drink?,1,Green tea\n")
    results = ruleql.run(ruleql.init(tmp_path / "d.sav", codebook=book))
    assert (counts(results)["a"], features(results, "question")) == ({"Tea": 4, "Rum": 8}, {"a": "Drink?"})


def test_one_workbook_describes_several_files(write, tmp_path):
    lines = [["Our codes"], [], ["Column", "Code", "Label", "When"], ["a", 1, "Yes"], [None, 2, "No"]]
    book = workbook(tmp_path / "book.xlsx", codes=[*lines, ["b", 1, "Tea", "a = 1"]])
    files = write("one.csv", table({"a": [1, 2], "b": [1, ""]})), write("two.csv", table({"b": [1], "a": [1]}))
    results = ruleql.run(ruleql.init(*files, codebook=book))
    assert (counts(results)["b"], features(results, "not_asked")["b"]) == ({"Tea": 18}, 6)


def test_misfits_reach_the_caller_and_the_terminal(write, cli):
    data = write("d.csv", table({"id": range(12), "q1": [1, 7], "color": "ab", "q2___1": [1, 0], "q2___3": [0, 1]}))
    book = write("book.csv", "column,code,label,type\nq1,1,Low,\ncolour,1,Red,\nq2,1,Bus,multiple\n,2,Car,\n")
    lines = []
    ruleql.init(data, codebook=book, remark=lines.append)
    assert lines == [
        "q1: the codebook lacks 7 (6×); kept without a label",
        "q2: the codebook lacks the option 3; kept without a label; the data has no column for the option 2",
        "colour: not in the data; is it color?",
        "color: not in the codebook",
    ]
    said = cli("init", data, "--codebook", book, "--out", "s.rql", "--lang", "vi").stderr.splitlines()
    assert [line.partition(":")[0].strip() for line in said[-4:]] == ["q1", "q2", "colour", "color"]
    assert "codebook" not in "".join(said[1:]) and "sổ mã thiếu lựa chọn 3" in said[-3]


@pytest.mark.parametrize(
    ("delimiter", "encoding", "named"),
    [(";", "utf-8-sig", None), ("\t", "utf-16", None), (";", "cp1252", "cp1252"), (",", "utf-16le", "utf-16le")],
)
def test_a_codebook_as_excel_saves_it(write, delimiter, encoding, named):
    data, text = write("d.csv", table({"q1": [1, 2]})), "column,code,label\r\nq1,1,Café\r\nq1,2,Thé\r\n"
    plain = ruleql.init(data, codebook=write("book.csv", text))
    book = write("book.csv", text.replace(",", delimiter).encode(encoding))
    if named:
        with pytest.raises(ruleql.DataError, match=f"--codebook-encoding {named}"):
            ruleql.init(data, codebook=book)
    assert ruleql.init(data, codebook=book, codebook_encoding=named) == plain and "Café" in plain


@pytest.mark.parametrize(
    "top",
    [
        "",
        "q1,my q2\n",
        "q1,my q2\nFavourite drink,Usual size\n",
        "Favourite drink,Usual size\nq1,my q2\n",
        "Export,\nq1,my q2\n",
    ],
)
def test_a_codebook_shows_where_the_header_ends(write, top):
    book = "column,question,code,label\nq1,Favourite drink,t,Tea\n,,r,Rum\nmy q2,Usual size,s,Small\n,,l,Large\n"
    spec = ruleql.init(write("d.csv", top + "r,l\n" + "t,s\n" * 3), codebook=write("book.csv", book))
    assert list(counts(ruleql.run(spec)).values()) == [{"Tea": 3, "Rum": 1}, {"Small": 3, "Large": 1}]


@pytest.mark.parametrize(
    "top",
    [
        "Q1,Q2_1,Q2_2,Q2_3_TEXT\nDo you cook?,What? - Stew,What? - Rice,What? - Text\n",
        "Q1,Q2[1],Q2[2],Q2[other]\n",
    ],
)
def test_names_are_found_as_survey_tools_write_them(write, top):
    book = write("book.csv", "column,code,type\nQ1,1 = Yes | 2 = No,\nQ2,1 = Stew | 2 = Rice,multiple\n")
    found = counts(ruleql.run(ruleql.init(write("d.csv", top + "1,1,,pie\n1,1,1,\n2,,,jam\n" * 4), codebook=book)))
    other = {"Other": 8} if "[other]" in top else {}
    assert (found["Q1"], found["Q2"]) == ({"Yes": 8, "No": 4}, {"Stew": 8, "Rice": 4} | other)


def test_questions_with_one_wording_take_their_columns_in_order(write):
    book = f"""{REDCAP}record_id,f,text,Record ID,,,
tea,f,radio,How often?,"1, Daily | 2, Never",,
rum,f,radio,How often?,"1, Never | 2, On feast days",,
"""
    data = "Record ID,How often?,How often?,Complete?\n1,Daily,Never,Complete\n2,Daily,On feast days,Complete\n"
    lines = []
    found = counts(ruleql.run(ruleql.init(write("d.csv", data), codebook=write("b.csv", book), remark=lines.append)))
    assert (found["tea"], found["rum"]) == ({"Daily": 2, "Never": 0}, {"Never": 1, "On feast days": 1})
    assert found["f_complete"] == {"Incomplete": 0, "Unverified": 0, "Complete": 2} and not lines


def test_no_tick_is_an_answer_only_at_the_events_that_have_the_form(drafted):
    book = f"""{REDCAP}ill,f,yesno,Ill?,,,\nsigns,f,checkbox,Signs,"1, Cough | 2, Rash",,[ill] = '1'\n"""
    _, results = drafted({"ill": [1, 1, 1, 0], "signs___1": [1, 0, "", 0], "signs___2": [1, 0, "", 0]}, book)
    assert (features(results, "answered")["signs"], counts(results)["signs"]) == (6, {"Cough": 3, "Rash": 3})


@pytest.mark.parametrize(("ticks", "name"), [(("Bus", "Car"), "q2"), ((1, 2), "which")])
def test_boxes_under_their_wording_stay_a_set_whether_or_not_the_codes_fit(drafted, ticks, name):
    book = "column,question,code,type\nq2,Which?,1 = Bus | 2 = Car,multiple\n"
    _, results = drafted({"Which? - Bus": [ticks[0], ""], "Which? - Car": [ticks[1], ticks[1], ""], "x": "ab"}, book)
    assert counts(results)[name] == {"Bus": 6, "Car": 8}


def test_a_codebook_shows_which_sheet_has_the_answers(write, tmp_path):
    notes = [["Made by", "On"], *[["us", "Monday"]] * 9]
    data = workbook(tmp_path / "d.xlsx", notes=notes, answers=[["q1", "x"], [1, "a"], [1, "b"]])
    spec = ruleql.init(data, codebook=write("book.csv", "column,code,label\nq1,1,Tea\n"))
    assert counts(ruleql.run(spec))["q1"] == {"Tea": 2}


def test_a_star_among_the_codes_is_an_unknown_answer(drafted):
    _, results = drafted({"q1": [1, 2, "*"]}, "column,code,label\nq1,1,Tea\n,2,Rum\n,*,Illegible\n")
    assert (counts(results), features(results, "unknown")) == ({"q1": {"Tea": 4, "Rum": 4}}, {"q1": 4})


@pytest.mark.parametrize(
    ("book", "message"),
    [
        ("a,b\n1,2\n", "this is no codebook"),
        ("column,code,label\nz,1,One\n", "describes no column"),
        ("column,code,label\n", "describes no column"),
        ("type,name,label\nselect_one yn,q1,Well?\n", "has no choices"),
        ("column,code,label\nq1,1,Café\n".encode("cp1252"), "UTF-8"),
    ],
)
def test_a_wrong_codebook_is_refused(write, book, message):
    with pytest.raises(ruleql.DataError, match=message):
        ruleql.init(write("d.csv", table({"q1": [1, 2]})), codebook=write("book.csv", book))
