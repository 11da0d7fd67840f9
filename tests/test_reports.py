import csv
import json
import re
import string
import unicodedata
from html.parser import HTMLParser

import openpyxl
import pytest
from conftest import SPECS, rows

import ruleql
from ruleql.report.graph import reduced
from ruleql.report.messages import MESSAGES

NASTY = [
    "<script>alert(1)</script>",
    "=1+1",
    "@cmd",
    "[bold]x[/bold]",
    "'); DROP TABLE rules; --",
    '" onload="x',
    "\x1b[31mred",
    "-5",
]


@pytest.fixture(scope="module")
def nasty(tmp_path_factory):
    path = tmp_path_factory.mktemp("nasty") / "d.csv"
    with path.open("w", newline="") as out:
        csv.writer(out).writerows(
            [["=id", "<img src=x>", "d"], *([f"<i>{n}", value, value] for n, value in enumerate(NASTY * 10))]
        )
    statements = "evaluate P { by d }\ntable T from P { conditions *; decision d }\nrules r from T\nreduce T\nimplications T # </pre><img>"
    return ruleql.run(f'source s = "{path}"\nprofile P from s {{ key "=id"; optional * }}\n{statements}')


@pytest.mark.parametrize("lang", ["en", "vi"])
@pytest.mark.parametrize("spec", sorted(set(SPECS.glob("*.rql")) - {SPECS / "common.rql"}), ids=lambda path: path.stem)
def test_every_example_runs_and_its_report_fits(spec, lang, tmp_path):
    with ruleql.run(spec, out=tmp_path / "out") as results:
        lines = results.text(lang).splitlines()
        assert 10 < len(lines) < 200 and max(map(len, lines)) <= 80
        assert f'<html lang="{lang}">' in results.html(lang)


def test_the_report_speaks_plainly(tmp_path):
    with ruleql.run(SPECS / "paper.rql", out=tmp_path / "out") as results:
        english, vietnamese = (" ".join(results.text(lang).split()) for lang in ("en", "vi"))
    assert "3 of 3, against 30% overall" in english and "No rule is distinguishable from chance" in english
    assert all(
        term in vietnamese
        for term in ("lớp tương đồng tối đại", "luật quyết định", "chỉ số hàm ý", "cường độ hàm ý 0,926")
    )


def test_both_languages_fill_in_the_same_fields():
    for english, vietnamese in MESSAGES.values():
        fields = [
            {field for _, field, _, _ in string.Formatter().parse(text)} - {None} for text in (english, vietnamese)
        ]
        assert fields[0] == fields[1] and unicodedata.is_normalized("NFC", vietnamese)


def test_large_results_give_bounded_reports(run, write):
    header = ",".join(f"q{at}" for at in range(120))
    write(
        "d.csv",
        "\n".join([header, *(",".join(f"v{row * (at + 1) % 2003}" for at in range(120)) for row in range(2003))]),
    )
    results = run(
        'source s = "d.csv"\nprofile P from s { optional * }\nevaluate P\ntable T from P { conditions q1, q2; decision q0 }\nrules r from T'
    )
    text = results.text()
    assert (
        len(text.splitlines()) < 600
        and "80 more: see the table `features`" in text
        and "1,993 more: see the table `rules`" in text
    )
    assert len(results.html()) < 1_000_000 and "of 2,003 rules are shown" in results.html()


def test_text_stays_text_in_the_terminal(nasty):
    assert "[bold]x[/bold]" in nasty.text() and "\x1b" not in nasty.text()
    for predicate, n_a in rows(nasty, "select predicate, n_a from rules"):
        assert rows(nasty, f"select count(*) from data.T where {predicate}") == [(n_a,)] == [(10,)]


def test_text_stays_text_in_the_page(nasty):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda name, attributes: tags.append((name, dict(attributes)))
    parser.feed(nasty.html())
    assert [name for name, _ in tags if name in ("script", "img", "link", "iframe")] == ["script"]
    assert not [key for _, attributes in tags for key in attributes if key.startswith("on") or key == "src"]
    assert "&lt;script&gt;alert(1)" in nasty.html()


def test_no_cell_becomes_a_formula(nasty, tmp_path):
    nasty.to_xlsx(tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert book["data.T"].max_row == 81 and book["data.T"]["C3"].value == "=1+1"
    nasty.to_csv(tmp_path / "out")
    exported = {path.stem: list(csv.reader(path.open(encoding="utf-8-sig"))) for path in (tmp_path / "out").iterdir()}
    assert [row[2] for row in exported["data.T"][1:9]] == [NASTY[0], "'=1+1", "'@cmd", *NASTY[3:]]
    assert len(exported["implications"]) - 1 == rows(nasty, "select count(*) from implications")[0][0]


def test_a_text_too_long_for_a_cell_goes_on(tmp_path):
    spec = "source s = rows {\n| f |\n| a |\n}\n#" + "x" * 40_000
    ruleql.run(spec).to_xlsx(tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert book["run"]["C2"].value + book["long_cells"]["D2"].value == spec


def test_exports_replace_only_exports(nasty, write, tmp_path):
    for save, name in (
        (nasty.to_html, "r.html"),
        (nasty.to_xlsx, "r.xlsx"),
        (nasty.to_dot, "r.dot"),
        (nasty.to_csv, "tables"),
    ):
        save(tmp_path / name)
        save(tmp_path / name)
        mine = write("mine/rules.csv", "my own")
        with pytest.raises(ruleql.DataError, match="not an export"):
            save(mine.parent if name == "tables" else mine)
        assert mine.read_text() == "my own"


def test_the_graph_collapses_cycles_and_drops_implied_edges(nasty, tmp_path):
    graph = reduced([{"a": a, "b": b} for a, b in ("ab", "ba", "bc", "cd", "ad", "ed")])
    assert (graph.nodes, set(graph.edges)) == ([["a", "b"], ["c"], ["d"], ["e"]], {(0, 1), (1, 2), (3, 2)})
    nasty.to_dot(tmp_path / "g.dot")
    assert "onload" not in re.sub(r'"(?:[^"\\]|\\.)*"', "", (tmp_path / "g.dot").read_text())


def test_no_rows_stores_nothing_about_few_people(write, cli, tmp_path):
    lines = [
        f"| person{n} | {'sunny' if n % 2 else 'rainy'} | big | {'pass' if n % 2 else 'fail'} |" for n in range(40)
    ]
    lines += ["| person98 | secretword | tinysite | pass |", "| person99 | SECRETWORD | big | oddresult |"]
    write(
        "job.rql",
        "source s = rows {\n| id | f | site | d |\n"
        + "\n".join(lines)
        + """
    }
    profile P from s { key id; optional * }
    evaluate P { by site }
    table T from P { conditions f, site; decision d }
    rules a from T { by site }; rules b from T { method search; min support 1 }; rules c from T { method shortest }
    apply a to s; reduce T; implications T""",
    )
    printed = cli("run", "job.rql", "--no-rows", "--format", "json", "--html", "r.html", "--csv", "out").stdout
    stored = [
        path.read_bytes().decode("latin-1")
        for path in (tmp_path / "job-results.duckdb", tmp_path / "r.html", *(tmp_path / "out").iterdir())
    ]
    assert not re.search("person[0-9]|secretword|tinysite|oddresult", "".join([printed, *stored]), re.I)
    tables = json.loads(printed)
    assert {value["value"]: value["count"] for value in tables["feature_values"] if value["feature"] == "f"} == {
        "rainy": 20,
        "sunny": 20,
    }
    assert (
        tables["rules"]
        and tables["classes"]
        and not (tables["class_members"] or tables["predictions"] or tables["object_regions"])
    )


def test_no_rows_hides_rare_values_in_predicates_verdicts_and_old_exports(tmp_path):
    lines = "| x | 100 | ok | 200 |\n| x | 200 | ok | 30 |\n| x | 987654 | ok | 1 |\n| y | 100 | rareoutcome | 2 |\n"
    spec = f"""source s = rows {{\n| f | pay | d | n |\n{lines}}}
    profile P from s {{ count by n; optional f; optional pay ordered; mandatory d }}
    evaluate P; table T from P {{ conditions *; decision d }}; rules r from T {{ if pay >= 200 then d = ok }}"""
    results = ruleql.run(spec, rows=False)
    assert rows(results, "select verdict from features where feature = 'f'") == [("informative",)]
    assert not re.search("987654|rareoutcome", str([results[table].fetchall() for table in results.tables()]))
    ruleql.run(spec).to_csv(tmp_path)
    with pytest.raises(ruleql.DataError, match=r"data\.T\.csv"):
        results.to_csv(tmp_path)
