"""Results without rows. Every text that one to four people gave holds a marker, and no output may hold one."""

import csv
import json
import re
import zipfile
from random import Random

import duckdb
import pytest
import twins
from conftest import rows

import ruleql
from ruleql.results.privacy import Privacy
from ruleql.results.schema import PUBLIC

# A marker is a word that starts with "secret", a number with 987654 in it, or the odd spelling of a common word.
MARKER = re.compile(r"(?i:secret)\w*|987654|eVeNiNg")
PEOPLE = 243
PLANTED = {
    "comment": {1: "secretremark", 2: "secretplea", 3: "secretplea"},
    "team": dict.fromkeys([4, 5, 6, 7], "secretteam"),
    "shift": {8: "secretshift", 9: "secretshift", 10: "eVeNiNg", 11: "secretspelling"},
    "tools": {12: "pen;secrettool", 13: "secrettool", 14: "ink;secretkit"},
    "Pie - secretpie": {15: "1", 16: "1"},
    "pay": {17: "987654321", 18: "150.987654", 19: "-987654"},
    "mood": dict.fromkeys([20, 21, 22], "secretstep"),
    "city": {23: "secretstray", 24: "secretstray"},
    "pet": {25: "secretpet"},
    "age": {26: "987654"},
    "result": dict.fromkeys([27, 28, 29, 30], "secretresult"),
    "fees": dict.fromkeys(range(27, 36), "late"),
    "later": {36: "secretlate"},
    # No round number lies between these, so the cut that parts them is one person's number.
    "hours": {17: "1.987654", 18: "1.987655", 19: "-987654", 27: "987654"},
    "mark": {31: "50.987654"},
}
DESIGNS = {"plain": "", "weighted": "weight by w", "counted": "count by times", "clustered": "cluster by person"}
USED = "# secretnote\ndomain Shift = {morning, evening = evening | secretspelling, mandatory secretshift}"
SPEC = """
use "used.rql"
source s = "d.csv"
source new = rows {
    | id        | team      | shift   | tools | pay | mood | fees | result        |
    | secretnew | secretnew | morning | pen   | 100 | low  | paid | secretoutcome |
}
profile P from s {
    key id; DESIGN
    where name != secretname0 and name != secretnobody
    optional name; optional comment; optional team; optional fees
    optional shift in Shift
    optional habit from shift
    optional tools set
    optional pies from columns "Pie - *"
    optional pay ordered
    optional mood in {low, secretstep, high} ordered graded
    optional city in {Hue, Hanoi} otherwise other
    optional pet in {cat, dog} otherwise missing
    optional age bins {young < 30, old < 987654, secretoldest}
    optional later when team = a
    optional hours number
    optional mark number
    mandatory result
}
evaluate P { by team; alike 0.3 }
crosstab P { by team, tools, result, comment }
table T from P { conditions team, shift, tools, pay, mood, fees; decision result }
table Few from P { conditions team, pies; decision result }
table Useful from P { conditions useful; decision result }
table Names from P { conditions comment, fees; decision name }
table Timed from P { conditions hours, mark, team; decision result }
table Marks from P { conditions hours, tools; decision mark }
table Hours from P { conditions mark, fees; decision hours }
table Tools from P { conditions mark, result; decision tools }
rules timed from Timed { method search; min support 1; max conditions 2; by team }
rules marks from Marks { method search; min support 1; max conditions 2; holdout 20% }
rules long from Hours { method search; min support 1; max conditions 1; by team }
rules kits from Tools { method search; min support 1; max conditions 1 }
rules bounds from Marks { if hours > 1.987654 then mark > 50; if hours <= 3 then mark <= 50.987654 }
rules groups from Few { by team; best 5 }
rules covered from T { method cover; holdout 20% }
rules short from Few { method shortest }
rules found from T { method search; min support 1; max conditions 2; by team; holdout 20% }
rules wide from Useful { method search; max conditions 1; min support 1 }
rules named from Names { best 3 }
rules hunches from T {
    if tools has pen then result = fail
    if team != secretteam then result = pass
    if team in {a, secretteam} then result = pass
    if team = secrettypo then result = pass
    if tools lacks secrettool then result = fail
    if pay < 987654321 then result = fail
    if mood >= secretstep then result = fail
    if fees = late then result = secretresult
}
scorecard card from T { conclude result = fail; holdout 20%; folds 2; by team }
scorecard clock from Timed { conclude result = fail; folds 0; by name }
scorecard rare from Few { conclude result = secretresult; folds 2 }
apply card to s { top 13 }
apply clock to s { top 1 }
apply hunches to new
apply groups to s
apply named to s
apply marks to s
reduce Few
reduce Names
implications T { threshold 0.6; describe by comment, name, pies, mark, result }
implications Few
"""
EXPORTS = ["--html", "r.html", "--xlsx", "r.xlsx", "--csv", "tables", "--dot", "r.dot"]
# Whole numbers that count something other than people, and notes whose amount does.
NOT_PEOPLE = {
    "format_version",
    "rounded_to",
    "part",
    "rank",
    "class_id",
    "level",
    "domain_size",
    "classes",
    "rules",
    "variables",
    "position",
    "findings",
    "folds",
    "tenth",
    "points",
    "base_points",
    "edge_points",
    "reasons",
}
NOTES_ON_PEOPLE = "'where', 'zero_weight', 'grouped', 'no_decision', 'sent_to_other', 'sent_to_missing', 'when_discarded', 'short_rows'"


def survey():
    """Synthetic. Some planted answers weigh more than five people, and the last six rows are one person's."""
    random, people = Random(0), []
    for n in range(PEOPLE):
        tools, team = random.choice(["pen", "ink", "pen;ink"]), random.choice("abc")
        person = {
            "id": f"secretkey{n}",
            "name": f"secretname{n}",
            "comment": "",
            "team": team,
            "shift": random.choice(["morning", "evening"]),
            "tools": tools,
            "Pie - apple": random.choice("01"),
            "Pie - pear": random.choice("01"),
            "Pie - secretpie": "0",
            "pay": random.choice(["100", "200", "300"]),
            "mood": random.choice(["low", "high"]),
            "city": random.choice(["Hue", "Hanoi"]),
            "pet": random.choice(["cat", "dog"]),
            "age": random.choice(["20", "40"]),
            "fees": "paid",
            "later": "yes" if team == "a" or n % 40 == 0 else "",
            "result": "fail" if random.random() < (0.8 if tools == "pen" else 0.2) else "pass",
            "w": 8 if 17 <= n <= 19 else random.choice([1, 2]),
            "times": 1 if n < 40 or n >= PEOPLE - 6 else random.choice([1, 2, 4]),
            "person": f"secretperson{min(n, PEOPLE - 6)}",
        }
        # Nobody shares a mark, and the hours tell the result.
        person["mark"] = f"{n + 300 * (tools == 'pen')}.987654"
        person["hours"] = "1" if person["result"] == "fail" and n % 5 else str(2 + n % 3)
        people.append(person | {column: cells[n] for column, cells in PLANTED.items() if n in cells})
    return people


def write_job(folder, design):
    people = survey()
    for row in people[-6:] if design == "clustered" else ():
        row |= {"person": people[-1]["person"], "comment": "secretrepeated"}
    with (folder / "d.csv").open("w", newline="") as out:
        csv.writer(out).writerows([["Collected by secrettitle"], [], list(people[0]), *(p.values() for p in people)])
    (folder / "used.rql").write_text(USED)
    (folder / "job.rql").write_text(SPEC.replace("DESIGN", DESIGNS[design]))
    return folder / "job.rql"


def decoded(path):
    """All that SQL finds in a results file, whose texts are compressed: each table of each schema, and the catalogue."""
    with duckdb.connect(path, read_only=True) as connection:
        names = rows(connection, "select table_schema, table_name from information_schema.tables")
        found = {f"{schema}.{name}": str(rows(connection, f'from "{schema}"."{name}"')) for schema, name in names}
        for kind in ("tables", "views", "columns"):
            found[kind] = str(rows(connection, f"from duckdb_{kind}() where not internal"))
    return found


def outputs(results, folder):
    """Each output by its name, as text."""
    folder.mkdir()
    results.to_xlsx(folder / "r.xlsx")
    results.to_csv(folder)
    results.to_dot(folder / "r.dot")
    found = {path.name: path.read_bytes().decode("latin-1") for path in (results.path, *folder.iterdir())}
    with zipfile.ZipFile(folder / "r.xlsx") as book:
        found |= {name: book.read(name).decode() for name in book.namelist()}
    for lang in ("en", "vi"):
        found |= {f"terminal {lang}": results.text(lang), f"page {lang}": results.html(lang)}
    return found | decoded(results.path)


def leaks(texts):
    """The many digits of a measure may hold the numeric marker by chance."""
    found = {name: set(MARKER.findall(re.sub(r"\d\.\d{7,}", "", text))) for name, text in texts.items()}
    return {name: markers for name, markers in found.items() if markers}


@pytest.fixture(
    scope="module",
    params=[pytest.param(design, marks=[pytest.mark.long] * (design != "weighted")) for design in DESIGNS],
)
def runs(request, tmp_path_factory):
    """The same spec with its rows, and without."""
    job = write_job(tmp_path_factory.mktemp("job"), request.param)
    with ruleql.run(job, out=job.with_name("exact.duckdb")) as exact, ruleql.run(job, rows=False) as rounded:
        yield exact, rounded, request.param


def test_no_output_holds_a_marker(runs, tmp_path):
    exact, rounded, _ = runs
    assert leaks(outputs(rounded, tmp_path / "exports")) == {}
    # The search can find them, and it has something to search.
    assert {"secretremark", "secretpie", "secretresult", "987654"} <= leaks(decoded(exact.path))["main.feature_values"]
    empty = {table for table in PUBLIC if not rounded[table].fetchall()}
    assert empty == {"used_specs", "class_members", "predictions", "scores", "object_regions", "tree_objects"}
    assert set(rounded.tables()) == set(PUBLIC)
    assert rows(rounded, "select spec, rounded_to, (select max(bytes) from sources) from run") == [(None, 5, None)]


def test_every_count_of_people_is_a_multiple_of_five(runs):
    _, rounded, _ = runs
    with ruleql.run("source s = rows {\n| f |\n| a |\n}\nprofile P from s { optional f }") as unweighted:
        whole = "select table_name, column_name from duckdb_columns() where schema_name = 'main' and not internal and data_type like '%INT%'"
        counts = [(table, column) for table, column in rows(unweighted, whole) if column not in NOT_PEOPLE]
    counts += [("profiles", "effective"), ("scorings", "expected"), ("scorings", "selected_expected")]
    counts += [(f"(from notes where kind in ({NOTES_ON_PEOPLE}))", "amount")]
    assert [(t, c) for t, c in counts if rows(rounded, f'from {t} where "{c}" % 5 <> 0')] == []


def test_shares_follow_from_the_rounded_counts(runs):
    """Else a share would give the exact count away."""
    _, rounded, _ = runs
    objects = "join (select table_name, objects from decision_tables) using (table_name)"
    numerators = [
        "select share * answered - count as n from feature_values v join features f on (v.profile, v.segment, v.feature) = (f.profile, f.segment, f.feature)",
        "select top_share * answered as n from features",
        "select holdout_confidence * holdout_n_a as n from rules",
        "select confidence * n_a - n_ab as n from rules",
        "select confidence * n_a - n_ab as n from findings",
        "select new_confidence * new_n_a - new_n_ab as n from findings",
        "select holdout_confidence * holdout_n_a as n from findings",
        "select share * answered - count as n from feature_histograms join features using (profile, feature) where segment is null",
        "select n_a - n_ab - counterexamples as n from rules",
    ]
    if not rows(rounded, "from run where weighted"):
        numerators += [f"select unnest([dependency, alone]) * objects as n from reductions {objects}"]
        numerators += [f"select significance * objects as n from condition_roles {objects}"]
    assert [
        query for query in numerators if rows(rounded, f"from ({query}) where abs(n - 5 * round(n / 5)) > 1e-6")
    ] == []


@pytest.mark.parametrize("table", ["rules", "implications"])
def test_measures_follow_from_the_rounded_counts(runs, table):
    _, rounded, design = runs
    possible = "n_a > 0 and n_b > 0 and n_b < n and n_a + n_b - n_ab <= n"
    possible += " and not graded" * (table == "implications")
    found = rounded.records(f"from {table} where {possible} order by hash(n_a, n_b, n_ab) limit 60")
    assert len(found) > 20
    for rule in found:
        counts = [rule[name] for name in ("n", "n_a", "n_b", "n_ab")]
        expected = {name: value for name, value in twins.measures(*counts).items() if name in rule}
        if table == "rules" and design in ("plain", "counted"):
            low, high = twins.interval([twins.Row("b", rule["n_ab"]), twins.Row("", rule["n_a"] - rule["n_ab"])], "b")
            expected |= {"p_value": twins.fisher(*counts), "confidence_low": low, "confidence_high": high}
        assert {name: rule[name] for name in expected} == pytest.approx(expected, abs=1e-7)


def test_verdicts_ranks_and_reliable_are_those_of_the_exact_counts(runs):
    exact, rounded, _ = runs
    for query in (
        "select profile, segment, feature, verdict, conclusive from features",
        "select profile, segment, feature, value, verdict from feature_values",
        "select rule_set, segment, premise, conclusion, rank, reliable, selected from rules",
        "select rule_set, segment, premise, conclusion, position, rank from findings",
        "select scorecard, position, premise, points from scorecard_rules",
        "select table_name, a, b, edge, reliable from implications",
        "select table_name, feature, core from condition_roles",
        "select table_name, features::text from reducts",
    ):
        assert set() < set(rows(rounded, query)) <= set(rows(exact, query)), query
    counts = "select rule_set, segment, rank, n, n_a, n_b, n_ab from rules"
    before = {row[:3]: row[3:] for row in rows(exact, counts)}
    assert all(row[3:] == pytest.approx(before[row[:3]], abs=2.5) for row in rows(rounded, counts))


def test_no_summary_of_a_number_is_one_persons(runs):
    exact, rounded, _ = runs
    extremes = "select count(minimum), count(maximum) from feature_numbers"
    assert rows(rounded, extremes) == [(0, 0)] != rows(exact, extremes)
    quartiles = "select q1, median, q3 from feature_numbers where segment is null and feature = '{}'"
    assert rows(rounded, quartiles.format("mark")) == [(None, None, None)]
    assert rows(rounded, quartiles.format("hours")) == rows(exact, quartiles.format("hours"))
    assert rows(rounded, "from feature_numbers where segment is not null and segment not in ('a', 'b', 'c')") == []
    means = [(table, "decision_mean") for table in ("rules", "findings", "rule_sets")]
    for table, column in [("feature_numbers", "mean"), ("feature_numbers", "sd"), *means]:
        averages = [mean for (mean,) in rows(rounded, f"select {column} from {table} where {column} is not null")]
        assert averages == [float(f"{mean:.3g}") for mean in averages] != []


@pytest.mark.long
def test_a_drafted_spec_from_the_command_line(cli, tmp_path):
    """A draft's comments quote cells, and its domains list every value."""
    write_job(tmp_path, "plain")
    draft = cli("init", "d.csv", "--decision", "result").stdout
    assert MARKER.search(draft)
    (tmp_path / "draft.rql").write_text(draft, "utf-8")
    done = cli("run", "draft.rql", "--no-rows", "--format", "json", *EXPORTS)
    assert json.loads(done.stdout)["rules"]
    files = [*tmp_path.glob("r.*"), *tmp_path.glob("tables/*"), tmp_path / "draft-results.duckdb"]
    texts = {path.name: path.read_bytes().decode("latin-1") for path in files}
    assert leaks(texts | decoded(files[-1]) | {"printed": done.stdout + done.stderr}) == {}


def test_one_counter_example_is_not_told():
    lines = "| a | no |\n" * 5 + "| b | no |\n" * 5 + "| b | yes |\n"
    spec = f"""source s = rows {{\n| team | harassed |\n{lines}}}
    profile P from s {{ optional team; optional harassed in {{no, yes}} }}
    evaluate P {{ by team }}
    table T from P {{ conditions team; decision harassed }}
    rules r from T"""
    results = ruleql.run(spec, rows=False)
    assert rows(results, "select n_a, n_ab, counterexamples, confidence from rules") == [(5, 5, 0, 1)] * 2
    report = " ".join(results.text().split())
    assert "about" in report and not re.search(r"\b(6|11|yes)\b", report.partition("team")[2])


def test_an_export_without_rows_does_not_join_an_earlier_one_with_them(tmp_path):
    spec = "source s = rows {\n| f |\n| a |\n}\ntable T from s { conditions f }"
    ruleql.run(spec).to_csv(tmp_path)
    with pytest.raises(ruleql.DataError, match=r"data\.T\.csv"):
        ruleql.run(spec, rows=False).to_csv(tmp_path)


@pytest.mark.parametrize("keeps_rows", [True, False])
@pytest.mark.parametrize(
    ("columns", "message"),
    [({"remark": "a"}, "not classified"), ({"top_answer": "a"}, "is a quote"), ({"top_share": 0.5}, "is a measure")],
)
def test_a_column_is_refused_without_a_kind_or_the_counts_behind_it(columns, message, keeps_rows):
    with pytest.raises(TypeError, match=message):
        Privacy(keeps_rows).applied("features", columns, None, None)
