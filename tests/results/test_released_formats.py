"""Files from every release open whole. What plain DuckDB shows of each is what its manual promised."""

import json
import lzma
import zlib

import duckdb
import openpyxl
import pytest
from conftest import ROOT, SPECS, rows

import ruleql
from ruleql import printer
from ruleql.results import schema

# The checksums keep a file from being made again by a later release. tests/freeze.py adds one.
RELEASED = {
    "format-1": 1734713918,
    "format-1-awkward": 2541783497,
    "format-1-no-rows": 3682018229,
    "format-2": 2745671836,
    "format-2-no-rows": 82521595,
}
PROMISED = "select schema_name || '.' || table_name from store.contents where schema_name <> 'store'"
COMMENTS = """
    select schema_name, table_name, column_name, comment from duckdb_columns() where not internal
    union all select table_schema, table_name, null, table_comment from information_schema.tables"""


def unpacked(name, folder):
    packed = (ROOT / "tests" / f"{name}.duckdb.xz").read_bytes()
    assert zlib.crc32(packed) == RELEASED[name]
    path = folder / f"{name}.duckdb"
    path.write_bytes(lzma.decompress(packed))
    return path


def commented(results):
    """A later format may reword a comment."""
    return {row[:3] for row in rows(results, COMMENTS) if row[3]}


def columns(results, table):
    return [(name, kind) for name, kind, *_ in rows(results, f"describe {table}")]


@pytest.fixture(scope="module", params=RELEASED)
def old(request, tmp_path_factory):
    path = unpacked(request.param, tmp_path_factory.mktemp("released"))
    before = path.read_bytes()
    with ruleql.open(path) as results:
        yield results
    assert path.read_bytes() == before


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    """A new results file with survey weights, and one without."""
    spec = "source s = rows {\n| w |\n| 2 |\n}\nprofile P from s { %s optional f from w }\nevaluate P"
    with ruleql.run(spec % "") as plain, ruleql.run(spec % "weight by w;") as weighted:
        yield {False: plain, True: weighted}


def test_every_table_column_type_and_row_is_as_it_was_and_keeps_a_comment(old):
    with duckdb.connect(old.path, read_only=True) as plain:
        for (table,) in rows(plain, PROMISED):
            stored = columns(plain, table)
            assert columns(old, table)[: len(stored)] == stored
            names = ", ".join(f"#{at + 1}" for at in range(len(stored)))
            order = (
                "order by all" if table.startswith(("tolerance.", "main.class_members", "main.tree_objects")) else ""
            )
            assert rows(old, f"select {names} from {table} {order}") == rows(plain, f"from {table} {order}")
        assert commented(plain) <= commented(old)


def test_it_has_todays_tables_once_each(old, today):
    [(weighted,)] = rows(old, "select weighted from run")
    for table in schema.PUBLIC:
        assert columns(old, table) == columns(today[weighted], table)
    assert rows(old, "show tables") == rows(today[weighted], "show tables")
    assert [name for name in old.tables() if "." not in name] == sorted(schema.PUBLIC)
    comments = [row for row in rows(old, COMMENTS) if row[0] == "main"]
    assert len(comments) == len({row[:3] for row in comments if row[3]})


def test_predicates_give_the_counts(old):
    query = """select table_name, predicate, conclusion_predicate, n_a, counterexamples
        from rules join (select distinct rule_set, table_name from rule_sets) using (rule_set)
        where rank <= 12 and predicate is not null"""
    found = rows(old, query)
    assert rows(old, "select rows_stored from run") == [(bool(found),)]
    for table, premise, conclusion, *expected in found:
        against = f"coalesce(sum(object_weight) filter (not ({conclusion})), 0)"
        counted = rows(old, f"select coalesce(sum(object_weight), 0), {against} from data.{table} where {premise}")
        assert counted == [pytest.approx(expected, abs=1e-9)]


def test_the_predicate_of_a_rule_set_gives_its_objects(old):
    for table, predicate, n in rows(old, "select table_name, predicate, n from rule_sets, run where rows_stored"):
        assert rows(old, f"select sum(object_weight) from data.{table} where {predicate or 'true'}") == [
            (pytest.approx(n),)
        ]


def test_premises_and_conclusions_are_data(old):
    conditions = {
        text: parts for text, *parts in rows(old, 'select condition, feature, operator, "values" from conditions')
    }
    assert rows(old, "select count(*) from conditions") == [(len(conditions),)]
    for text, (feature, operator, values) in conditions.items():
        words = [printer.word(value, ("any", "all") if operator == "has" else ()) for value in values]
        operands = ["{" + ", ".join(words) + "}"] if operator in ("in", "has any", "has all") else words
        assert text == " ".join([printer.word(feature), operator, *operands])
    for premise, texts in rows(
        old, "select premise, conditions from rules union select premise, conditions from classes"
    ):
        assert " and ".join(texts) == premise and set(texts) <= set(conditions)
    for conclusion, decision in rows(old, "select distinct conclusion, decision from rules"):
        assert conditions[conclusion][1:] == ["=", [decision]]
    others = "select unnest([a, b]) from implications union select unnest(members) from trees union select predicts from features"
    assert {text for (text,) in rows(old, others)} - {None} <= set(conditions)


def test_format_1_counts_people_where_it_has_no_weights(tmp_path):
    counts = {
        "rules": ("rule_set = 'weighed'", {"people": "n_a", "holdout_people": "holdout_n_a"}),
        "classes": ("rule_set = 'weighed'", {"people": "size"}),
        "rule_sets": ("rule_set = 'weighed'", {"people": "n"}),
        "applications": (
            "rule_set = 'weighed'",
            {"people": "objects", "covered_people": "covered", "judged_people": "judged"},
        ),
        "features": ("profile = 'Weighed'", {"people": "answered"}),
        "feature_values": ("profile = 'Weighed'", {"people": "count"}),
        "implications": ("table_name = 'Weighed'", {"people": "n_a"}),
        "approximations": ("table_name = 'W'", {"lower_people": "lower", "upper_people": "upper"}),
    }
    with ruleql.open(unpacked("format-1-awkward", tmp_path)) as results:
        assert rows(results, "select format_version, rounded_to from run") == [(1, None)]
        for table, (is_weighted, pairs) in counts.items():
            for people, count in pairs.items():
                query = f"select bool_and({people} is not distinct from if({is_weighted}, null, {count})) from {table}"
                assert rows(results, query) == [(True,)], (table, people)


@pytest.mark.long_after(2)
@pytest.mark.parametrize("lang", ["en", "vi"])
def test_both_reports(old, lang):
    for report in (old.text(lang), old.html(lang)):
        assert all(name in report for (name,) in rows(old, "select distinct rule_set from rules"))


@pytest.mark.long_after(1)
def test_every_export(old, cli, tmp_path):
    exports = "--html r.html --xlsx r.xlsx --csv tables --dot r.dot --format json"
    printed = json.loads(cli("report", old.path, *exports.split()).stdout)
    sizes = {table: len(old[table].fetchall()) for table in schema.PUBLIC}
    assert {table: len(records) for table, records in printed.items()} == sizes
    assert {path.stem for path in (tmp_path / "tables").iterdir()} >= set(sizes)
    book = openpyxl.load_workbook(tmp_path / "r.xlsx", read_only=True)
    assert {table for table, size in sizes.items() if size} <= set(book.sheetnames)
    assert "digraph" in (tmp_path / "r.dot").read_text("utf-8")


def test_the_papers_figures_in_format_1(tmp_path):
    with ruleql.open(unpacked("format-1", tmp_path)) as results:
        best = "select conclusion, round(intensity, 6) from rules where rule_set = 'ranked' and rank = 1"
        assert rows(results, best) == [("d = 1", 0.92635)]
        assert "3 of 3, against 30% overall" in results.text() and "Cohesion tree" in results.html()


@pytest.mark.long_after(1)
@pytest.mark.parametrize("name", RELEASED)
def test_a_run_over_it_keeps_the_users_tables(name, tmp_path):
    path = unpacked(name, tmp_path)
    with duckdb.connect(path) as connection:
        connection.execute("create table mine as select 7 as id; create view firsts as from rules where rank = 1")
    query = "select distinct id, rank from mine, firsts"
    with ruleql.open(path) as results:
        assert rows(results, query) == [(7, 1)]
    with ruleql.run(SPECS / "paper.rql", out=path) as results:
        assert rows(results, query) == [(7, 1)]
        assert rows(results, "select format_version from run") == [(schema.FORMAT_VERSION,)]
        assert {table for table in results.tables() if "." not in table} == {*schema.PUBLIC, "mine", "firsts"}


def test_a_users_table_whose_name_has_become_ruleqls_is_not_lost(tmp_path):
    path = unpacked("format-1", tmp_path)
    with duckdb.connect(path) as connection:
        connection.execute("create table conditions as select 'sunny' as weather")
    with pytest.raises(ruleql.DataError, match=r"your own conditions .* cannot be kept"):
        ruleql.run(SPECS / "paper.rql", out=path)
    with ruleql.open(path) as results:
        assert "condition" in results.conditions.columns
        assert rows(results, "from results.main.conditions") == [("sunny",)]


def test_what_the_schema_gains_is_null_or_empty_in_an_older_file(tmp_path, monkeypatch):
    later = schema.Column("later", "COUNT", "count", "A later column")
    reducts = schema.TABLES["reducts"]
    monkeypatch.setitem(schema.TABLES, "reducts", reducts._replace(columns=[*reducts.columns, later]))
    monkeypatch.setitem(schema.TABLES, "novelties", schema.Table("A later table", [later]))
    with ruleql.open(unpacked("format-1", tmp_path)) as results:
        assert rows(results, "select features, later from reducts") == [(["c2", "c3", "c5"], None)]
        assert (columns(results, "novelties"), results["novelties"].fetchall()) == ([("later", "BIGINT")], [])


def test_a_stored_scorecard_still_scores_as_it_did(tmp_path):
    with ruleql.open(unpacked("format-2", tmp_path)) as results:
        people = results.sql(
            "select object[7:] as id, array_to_string(tools, ';') as tools, level, w from data.Y where source = 'later'"
        )
        (tmp_path / "new.csv").write_text(people.pl().write_csv().replace('""', "{}"), "utf-8")
        scored = ruleql.apply(results, "card", tmp_path / "new.csv").project("object, points").fetchall()
        assert sorted(scored) == sorted(rows(results, "select object, points from scores"))
        assert len({points for _, points in scored}) > 1
