"""One profile over several sources, and `holdout where`. All data is synthetic."""

import sqlite3
from contextlib import closing
from random import Random

import pytest
from conftest import counts, rows

import ruleql

OLD = "id,Your age,Pie - apple,Pie - fig,pet,pay\n1,20,1,,cat,1.5\n2,99,,1,dog,2.5\n"
NEW = "pay;Pies - plum;Pies - apple;Age in years;id\n1.000,5;1;1;99;1\n2,5;1;;30;7\n"
SOURCES = 'source a = "a.csv" { missing {99} }\nsource b = "b.csv" { decimal "," }\n'
PROFILE = """profile P from a, b {
    key id
    optional age from "Your age" | "Age*" number
    optional pies from columns "Pie* - *"
    optional pay number
    optional *
}
evaluate P
table T from P { conditions * }
"""


@pytest.fixture
def files(write):
    return write("a.csv", OLD), write("b.csv", NEW)


def test_each_source_is_read_with_the_same_clauses_and_its_own_settings(run, files):
    results = run(SOURCES + PROFILE)
    assert rows(results, "select object, age, list_sort(pies), pay, pet from data.T order by object") == [
        ("a|1", 20, ["apple"], 1.5, "cat"),
        ("a|2", None, ["fig"], 2.5, "dog"),
        ("b|1", 99, ["apple", "plum"], 1000.5, None),
        ("b|7", 30, ["plum"], 2.5, None),
    ]
    assert rows(results, "select feature, not_asked from features") == [
        ("source", 0), ("age", 0), ("pies", 0), ("pay", 0), ("pet", 2)
    ]  # fmt: skip
    assert rows(results, "select feature, amount, detail from notes where kind = 'not_in_source'") == [("pet", 2, "b")]
    assert "source" not in {name for (name,) in rows(results, "select feature from table_features")}


def test_a_fault_is_placed_in_its_own_file(run, files, write):
    write("b.csv", NEW + "3;;1;40;7\n")
    with pytest.raises(ruleql.DataError, match=r"(?s)b\.csv.*4.*b\|7 repeats.*b\.csv.*3"):
        run(SOURCES + PROFILE)
    write("b.csv", NEW + "3;;1;40;\n")
    with pytest.raises(ruleql.DataError, match="blank"):
        run(SOURCES + PROFILE)


@pytest.mark.parametrize(
    ("profile", "message"),
    [
        ("from a, b { key pet; optional pay }", "b has no column pet"),
        ("from a, b { where pet = cat; optional pay }", "b has no column pet"),
        ("from a, a { optional pay }", "listed twice"),
        ("from a, c { optional pay }", "no source named c"),
        ("from a, b { optional fish }", "has no column fish"),
        ("from a, b { optional source from pet }", "already a feature named source"),
    ],
)
def test_mistakes(run, files, profile, message):
    with pytest.raises(ruleql.SpecError, match=message):
        run(f"{SOURCES}profile P {profile}")


def test_rows_without_a_key_and_sources_of_different_engines(run, write, tmp_path):
    write("a.csv", "x,y\np,1\nq,2\n")
    with closing(sqlite3.connect(tmp_path / "d.db")) as database, database:
        database.execute("create table b as select 3 as y, 'p' as x")
        database.execute("create table c as select 'r' as x")
    sources = 'source a = "a.csv"\n' + "".join(f'source {n} = table "{n}" at "sqlite:///d.db"\n' for n in "bc")
    mixed = run(sources + "profile P from a, b, c { optional * }\ntable T from P { conditions * }")
    expected = [("a|1", "p", "1"), ("a|2", "q", "2"), ("b|1", "p", "3"), ("c|1", "r", None)]
    assert rows(mixed, "select object, x, y from data.T order by object") == expected
    there = run(sources + "profile P from b, c { optional * }\nevaluate P")
    assert counts(there) == {"source": {"b": 1, "c": 1}, "y": {"3": 1}, "x": {"p": 1, "r": 1}}


def year(seed, risky, shifts):
    random = Random(seed)
    people = [(number, random.choice(shifts), random.choice("xyz")) for number in range(600)]
    return [
        (*person, "fail" if random.random() < (0.8 if person[1] == risky else 0.15) else "pass") for person in people
    ]


def test_a_later_year_tests_the_findings_and_the_scorecard_and_decides_nothing(run, write, cli):
    years = {"a": year(1, "late", ["early", "late", "noon"]), "b": year(2, "early", ["early", "late", "night"])}
    for name, people in years.items():
        write(f"{name}.csv", "id,shift,team,result\n" + "".join(",".join(map(str, person)) + "\n" for person in people))
    spec = """source a = "a.csv"\nsource b = "b.csv"\nprofile P from SOURCES { key id; optional * }
    table T from P { conditions *; decision result }
    rules r from T { method search; conclude {fail}; HOLDOUT }
    scorecard c from T { conclude {fail}; folds 0; HOLDOUT }
    apply c to b"""
    both = run(spec.replace("SOURCES", "a, b").replace("HOLDOUT", "holdout where source = b"))
    alone = run(spec.replace("SOURCES", "a").replace("HOLDOUT", ""))
    for query in ("select premise, new_n_a, p_adjusted from findings", "select object, points from scores order by 1"):
        assert rows(both, query) == rows(alone, query) != []
    late = [person[3] == "fail" for person in years["b"] if person[1] == "late"]
    expected = [(len(late), pytest.approx(sum(late) / len(late)))]
    for table in ("findings", "scorecard_rules"):
        assert (
            rows(both, f"select holdout_people, holdout_confidence from {table} where premise = 'shift = late'")
            == expected
        )
    [(predicate, n_a)] = rows(both, "select predicate, n_a from findings where position = 1")
    assert rows(both, f"select count(*) from data.T where {predicate}") == [(n_a,)]
    assert rows(both, "select detail from notes where kind = 'answers_not_in_source'") == [("a: night",), ("b: noon",)]
    write("both.rql", spec.replace("SOURCES", "a, b").replace("HOLDOUT", "holdout where source = b"))
    assert "now point the other way" in " ".join(cli("run", "both.rql").stdout.split())
    assert cli("apply", "both.rql", "c", "b.csv").stdout.count("\n") == 601
    for holdout, message in (("shift = never", "picks no object"), ("result = fail", "for their decision")):
        with pytest.raises(ruleql.RuleqlError, match=message):
            run(spec.replace("SOURCES", "a, b").replace("HOLDOUT", f"holdout where {holdout}"))


def test_init_drafts_one_profile_over_several_files(run, write):
    first = write("2025.csv", "id,shift,pet\n" + "".join(f"s{n},{'ab'[n % 2]},cat\n" for n in range(30)))
    second = write("2026.csv", "shift;id\n" + "".join(f"{'abc'[n % 3]};s{n}\n" for n in range(30)))
    drafted = ruleql.init(first, second)
    assert "key id" in drafted
    expected = {"source": {"y2025": 30, "y2026": 30}, "shift": {"a": 25, "b": 25, "c": 10}, "pet": {"cat": 30}}
    assert counts(run(drafted)) == expected
