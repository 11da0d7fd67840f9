"""SPSS, Stata, SAS and ARFF files. All the data is synthetic."""

import struct
from datetime import date
from types import SimpleNamespace

import duckdb
import pandas as pd
import pyreadstat
import pytest
from conftest import counts, rows

import ruleql

OFTEN = {1: "Rarely", 2: "Monthly", 3: "Daily", 99: "Refused"}
ENDS = {0: "No trust", 10: "Full trust"}
BOX = {0: "Unchecked", 1: "Checked"}
COLUMNS = {
    "q": ([3, 2, 1, 3, 99, 2], OFTEN),
    "trust": ([0, 2, 10, 10, 7, 4], ENDS),
    "twin": ([1, 2, 3, 3, 2, 2], {1: "Other", 2: "Other", 3: "Bus"}),
    "year": ([1, 1, 2, 2, 2, 2], {1: "2019", 2: "2020"}),
    "b_pen": ([1, 0, 1, 0, 0, 0], BOX),
    "b_ink": ([0, 0, 0, 0, 0, 0], BOX),
}
WRITERS = {".sav": pyreadstat.write_sav, ".dta": pyreadstat.write_dta}


def save(path, columns, **options):
    frame = pd.DataFrame({name: cells for name, (cells, _) in columns.items()})
    labels = {name: labels for name, (_, labels) in columns.items() if labels}
    WRITERS[path.suffix](frame, str(path), variable_value_labels=labels, **options)
    return path


def evaluated(path, features, settings=""):
    return ruleql.run(f'source s = "{path.as_posix()}" {{ {settings} }}\nprofile P from s {{ {features} }}\nevaluate P')


def given(results):
    return {name: {value: n for value, n in values.items() if n} for name, values in counts(results).items()}


@pytest.mark.parametrize("ending", WRITERS)
def test_a_clause_names_a_cell_by_its_code_or_its_label(tmp_path, ending):
    answers = {"Rarely": 1, "Monthly": 2, "Daily": 2}
    expected = {
        "from q missing {99}": answers,
        "from q missing {refused}": answers,
        "from q unknown {99}": answers,
        "from q in {1, 2, 3} otherwise missing": answers,
        "from q in {low = 1 | Monthly, high = 3} missing {99}": {"low": 3, "high": 2},
        "from q bins {low < 3, high} reads {99 = 0}": {"low": 4, "high": 2},
        "from trust bins {low < 5, high}": {"low": 3, "high": 3},
        'from trust bins {low < 5, high} reads {"Full trust" = 0}': {"low": 5, "high": 1},
        "from twin": {"Other (1)": 1, "Other (2)": 3, "Bus": 2},
        "from twin in {Other, Bus}": {"Other": 4, "Bus": 2},
        "from twin missing {2}": {"Other (1)": 1, "Bus": 2},
        "from year bins {before < 2020, since}": {"before": 2, "since": 4},
        'from columns "b_*" ticked {1}': {"pen": 2},
        'from columns "b_*" ticked {Checked}': {"pen": 2},
        'from columns "b_*"': {"pen": 2},
        "from year when q != 3": {"2019": 1, "2020": 3},
    }
    features = "\n".join(f"optional f{at} {clauses}" for at, clauses in enumerate(expected))
    found = given(evaluated(save(tmp_path / f"d{ending}", COLUMNS), features))
    assert {clauses: found[f"f{at}"] for at, clauses in enumerate(expected)} == expected


@pytest.mark.parametrize(
    ("features", "people"),
    [
        ("where q in {1, Daily}", 3),
        ("where q >= Monthly", 5),
        ("where twin = Other", 4),
        ("optional q; where q < 3", 3),
        ("optional q in {Daily, Monthly, Rarely, Refused} ordered; where q <= 2", 4),
        ("optional trust ordered; where trust > 4.5", 3),
        ('optional trust number; where trust = "Full trust"', 2),
        ("count by trust", 33),
    ],
)
def test_conditions_and_counts(tmp_path, features, people):
    found = given(evaluated(save(tmp_path / "d.sav", COLUMNS), f"optional year; {features}"))
    assert sum(found["year"].values()) == people


def test_order_comes_from_the_codes(tmp_path):
    path = save(tmp_path / "d.sav", COLUMNS, missing_ranges={"q": [99]})
    found = counts(evaluated(path, "optional q ordered; optional trust ordered"))
    assert list(found["q"]) == ["Rarely", "Monthly", "Daily"]
    assert list(found["trust"]) == ["No trust", "2", "4", "7", "Full trust"]


def test_several_sources_and_sql(tmp_path, run):
    save(tmp_path / "a.sav", {"q": ([1, 2, 9], {1: "yes", 2: "no", 9: "Refused"})})
    save(tmp_path / "b.dta", {"q": ([1, 2, 2, 8], {1: "no", 2: "yes", 8: "Unsure"})})
    sources = 'source a = "a.sav" { missing {9} }\nsource b = "b.dta"\n'
    both = sources + "profile P from a, b { optional q %s }\nevaluate P"
    assert given(run(both % "missing {8}"))["q"] == {"yes": 3, "no": 2}
    for clause in ("missing {1}", "number", "ordered"):
        with pytest.raises(ruleql.SpecError, match=r"in one column, and . in another"):
            run(both % clause)
    query = "source c = sql \"from b where q = 'yes'\"\nprofile P from c { optional q }\nevaluate P"
    assert given(run(sources + query)) == {"q": {"yes": 2}}


def test_apply_to_other_labels_and_to_bare_codes(tmp_path, run, write, cli):
    learnt = {
        "trust": ([0, 2, 10, 8, 99] * 20, ENDS | {99: "Refused"}),
        "vote": ([2, 2, 1, 1, 2] * 20, {1: "y", 2: "n"}),
    }
    save(tmp_path / "d.sav", learnt)
    save(tmp_path / "new.dta", {"trust": ([10, 0, 99], {0: "None", 10: "All", 99: "Refused"})})
    write("new.csv", "trust\n10\n0\n99\n")
    write(
        "s.rql",
        'source s = "d.sav"\nprofile P from s { optional trust number missing {Refused}; optional vote }\n'
        "table T from P { conditions trust; decision vote }\nrules R from T { if trust > 5 then vote = 1 }",
    )
    ruleql.run(tmp_path / "s.rql", out=tmp_path / "r.duckdb").close()
    for name in ("new.dta", "new.csv"):
        applied = ruleql.apply(tmp_path / "r.duckdb", "R", tmp_path / name)
        assert applied.filter("decision is not null").select("object, decision").fetchall() == [("1", "y")]


@pytest.mark.long_after(2)
@pytest.mark.parametrize("learnt_on", ["d.sav", "d.csv"])
@pytest.mark.parametrize("applied_to", ["ends.sav", "all.dta", "bare.csv"])
def test_apply_to_a_step_that_nobody_gave_before(tmp_path, run, learnt_on, applied_to):
    ends, old, new = {1: "Never", 5: "Always"}, {"q": [1, 2, 5] * 9, "vote": ["n", "n", "y"] * 9}, [1, 3, 4, 5]
    save(tmp_path / "d.sav", {"q": (old["q"], ends), "vote": (old["vote"], None)})
    pd.DataFrame(old).to_csv(tmp_path / "d.csv", index=False)
    save(tmp_path / "ends.sav", {"q": (new, ends)})
    save(tmp_path / "all.dta", {"q": (new, ends | {3: "Sometimes", 4: "Mostly"})})
    pd.DataFrame({"q": new}).to_csv(tmp_path / "bare.csv", index=False)
    results = run(f"""
        source s = "{learnt_on}"; source new = "{applied_to}"
        profile P from s {{ optional q ordered; optional vote }}
        table T from P {{ conditions q; decision vote }}
        rules R from T {{ if q > 2 then vote = y; if q = 1 then vote = n }}
        apply R to new
    """)
    expected = [("n",), ("y",), ("y",), ("y",)]
    assert rows(results, "select decision from predictions order by object") == expected
    assert ruleql.apply(results, "R", tmp_path / applied_to).select("decision").fetchall() == expected
    with duckdb.connect() as connection:
        connection.register("cells", pd.DataFrame({"q": new}))
        query = ruleql.export(results, "R", to="duckdb", table="cells")
        assert connection.sql(query).select("decision").fetchall() == expected


def test_a_text_that_the_file_declares_missing(tmp_path):
    columns = {"plain": (["a", "Z", "b"], None), "coded": (["f", "Z", "f"], {"f": "Female", "Z": "Refused"})}
    path = save(tmp_path / "d.sav", columns, missing_ranges={"plain": ["Z"], "coded": ["Z"]})
    assert counts(evaluated(path, "optional *")) == {"plain": {"a": 1, "b": 1}, "coded": {"Female": 2}}


def test_an_spss_portable_file(tmp_path):
    pyreadstat.write_por(pd.DataFrame({"N": [1, 2, 2], "T": ["x", "y", "y"]}), str(tmp_path / "d.por"))
    assert counts(evaluated(tmp_path / "d.por", "optional *")) == {"N": {"1": 1, "2": 2}, "T": {"x": 1, "y": 2}}


@pytest.mark.parametrize(("catalogue", "dot"), [("d.sas7bcat", "."), ("formats.sas7bcat", "")])
def test_a_sas_catalogue(tmp_path, write, monkeypatch, catalogue, dot):
    """pyreadstat writes neither file, so a transport file and the catalogue's contents stand in."""
    frame, path = pd.DataFrame({"q": [1, 3, 3], "sex": ["f", "m", "f"], "n": [1, 1, 1]}), tmp_path / "d.sas7bdat"
    pyreadstat.write_xport(frame, str(path), variable_format={"q": "often8.", "sex": "$SEX."})
    formats = {f"OFTEN{dot}": {1.0: "Rarely", 3.0: "Daily"}, f"$SEX{dot}": {"f": "Female", "m": "Male"}}
    files = {str(write(catalogue, "")): ({}, SimpleNamespace(value_labels=formats))}
    monkeypatch.setattr(pyreadstat, "read_sas7bdat", pyreadstat.read_xport)
    monkeypatch.setattr(pyreadstat, "read_sas7bcat", lambda name, **_: files[name])
    expected = {"q": {"Rarely": 1, "Daily": 2}, "sex": {"Female": 2, "Male": 1}, "n": {"1": 3}}
    assert counts(evaluated(path, "optional *")) == expected


def with_sets(path, sets):
    """pyreadstat cannot write them, so their record goes before the one that ends the dictionary."""
    end = struct.pack("<2i", 999, 0)
    record = struct.pack("<4i", 7, 7, 1, len(sets)) + sets
    path.write_bytes(path.read_bytes().replace(end, record + end, 1))
    return path


@pytest.fixture
def sets_file(tmp_path):
    ways = {1: "Bus", 2: "Bike"}
    columns = {
        "x": ([1, 1, 2, None], {1: "Yes", 2: "No"}),
        "y": ([1, 2, 2, None], {1: "Yes", 2: "No"}),
        "first": ([1, 2, 1, None], ways),
        "second": ([2, None, None, None], ways),
    }
    path = save(tmp_path / "d.sav", columns, column_labels=["Tools: pen", "Tools: ink", None, None])
    return with_sets(path, b"$tools=D1 1 10 Your tools x y\n$ways=C 6 Travel first second\n")


def test_multiple_response_sets(sets_file):
    results = evaluated(
        sets_file, 'optional tools from "$tools"; optional ways from "$ways" when tools has pen; optional *'
    )
    assert given(results) == {"tools": {"pen": 2, "ink": 1}, "ways": {"Bus": 1, "Bike": 2}}
    assert rows(results, "select question, missing from features where feature = 'tools'") == [("Your tools", 1)]
    assert given(evaluated(sets_file, 'optional x; where "$ways" has 2')) == {"x": {"Yes": 2}}
    assert set(counts(evaluated(sets_file, "optional *"))) == {"x", "y", "first", "second"}


def test_boxes_that_count_a_text_stay_columns(tmp_path):
    columns = {"x": (["Y", "N", "Y"], None), "y": (["N", "N", "Y"], None)}
    path = with_sets(save(tmp_path / "d.sav", columns), b"$tools=D1 Y 0  x y\n")
    assert "$tools" not in ruleql.init(path)
    with pytest.raises(ruleql.SpecError, match="tools"):
        evaluated(path, 'optional tools from "$tools"')


SPSS_DAY = (date(2026, 1, 31) - date(1582, 10, 14)).days * 86_400
DAY = (date(2026, 1, 31) - date(1960, 1, 1)).days
MOMENTS = {
    ".sav": {
        "TIME8": (93_600, "26:00:00"),
        "DTIME11": (180_000, "50:00:00"),
        "EDATE10": (SPSS_DAY, "2026-01-31"),
        "DATETIME20": (SPSS_DAY + 60, "2026-01-31 00:01:00"),
        "MOYR8": (SPSS_DAY, "2026-01"),
        "QYR8": (SPSS_DAY, "2026-Q1"),
        "WKYR10": (SPSS_DAY, "2026-W05"),
        "DATE11": (SPSS_DAY + 146_097 * 25 * 86_400, "12026-01-31"),
        "ADATE10": (1e300, None),
    },
    ".dta": {
        "%td": (DAY, "2026-01-31"),
        "%tc": (DAY * 86_400_000, "2026-01-31"),
        "%tcHH:MM": (34_200_000, "09:30:00"),
        "%tm": (-1, "1959-12"),
        "%tq": (265, "2026-Q2"),
    },
    ".xpt": {"DATE9.": (DAY, "2026-01-31"), "TIME8.": (93_600, "26:00:00"), "MONYY7.": (DAY, "2026-01")},
}


@pytest.mark.parametrize("ending", MOMENTS)
def test_dates_and_durations(tmp_path, ending):
    moments, path = MOMENTS[ending], tmp_path / f"d{ending}"
    names = {f"m{at}": written for at, written in enumerate(moments)}
    frame = pd.DataFrame({name: [float(moments[written][0]), None] for name, written in names.items()})
    WRITERS.get(ending, pyreadstat.write_xport)(frame, str(path), variable_format=names)
    found = counts(evaluated(path, "optional *"))
    shown = {written: next(iter(found.get(name, ())), None) for name, written in names.items()}
    assert shown == {written: text for written, (_, text) in moments.items()}


def test_an_encoding_that_the_file_misstates(tmp_path):
    path = save(tmp_path / "d.sav", {"town": (["MXnchen"], None)})
    path.write_bytes(path.read_bytes().replace(b"MXnchen", "München".encode("cp1252")))
    assert counts(evaluated(path, "optional town", 'encoding "cp1252"')) == {"town": {"München": 1}}
    with pytest.raises(ruleql.DataError, match="name its encoding"):
        evaluated(path, "optional town")


def test_arff(write):
    head = "% synthetic\n@relation t\n@attribute 'the sky' {nắng, 'rain, hard'}\n@attribute n integer\n"
    head += '@attribute day date "yyyy-MM-dd"\n@data\n'
    path = write("d.arff", head + "nắng,2.5,2026-01-31\n'rain, hard',?,?\n")
    expected = {"the sky": {"nắng": 1, "rain, hard": 1}, "n": {"2.5": 1}, "day": {"2026-01-31": 1}}
    assert counts(evaluated(path, "optional *")) == expected
    with pytest.raises(ruleql.DataError, match=r"bad.arff:7"):
        evaluated(write("bad.arff", head + "snow,1,?\n"), "optional *")


def test_any_other_binary_file_is_named_as_such(write):
    with pytest.raises(ruleql.DataError, match="a binary one"):
        evaluated(write("d.rds", b"X\n\0\0\0\3\0\4\xff\xfe" * 20), "optional *")


def test_init_drafts_the_files_own_sets(sets_file):
    found = given(ruleql.run(ruleql.init(sets_file)))
    assert list(found.values()) == [{"pen": 2, "ink": 1}, {"Bus": 2, "Bike": 2}]


def test_init_takes_numbers_from_the_codes(tmp_path):
    columns = {
        "trust": ([*range(11), 88] * 5, ENDS | {88: "Don't know"}),
        "age": ([*range(20, 49), 89] * 2, {89: "Top coded"}),
        "job": ([3, 2, 1] * 20, {1: "Farming, fishing", 2: "Fishing, trade", 3: "Trade, farming"}),
    }
    draft = ruleql.init(save(tmp_path / "d.dta", columns))
    results = ruleql.run(draft)
    assert "20 to 89; Top coded is 89" in draft
    assert dict(rows(results, "select feature, missing from features")) == {"age": 0, "job": 0, "trust": 5}
    assert counts(results)["job"] == dict.fromkeys(columns["job"][1].values(), 20)
    assert list(counts(results)["trust"]) == ["No trust", *map(str, range(1, 10)), "Full trust"]
