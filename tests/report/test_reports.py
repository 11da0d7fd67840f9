import csv
import re
import string
import unicodedata
from html.parser import HTMLParser

import openpyxl
import pytest
from conftest import SPECS, rows

import ruleql
from ruleql.report.graph import reduced
from ruleql.report.messages import CATALOGUES, MESSAGES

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


@pytest.mark.long_after(4)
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
        term in vietnamese for term in ("5 nhóm tương đồng", "7 luật về d", "chỉ số hàm ý", "cường độ hàm ý 0,926")
    )


def test_no_two_messages_share_a_key():
    assert sum(map(len, CATALOGUES)) == len(MESSAGES)


def test_both_languages_fill_in_the_same_fields():
    for english, vietnamese in MESSAGES.values():
        fields = [
            {field for _, field, _, _ in string.Formatter().parse(text)} - {None, "they"}
            for text in (english, vietnamese)
        ]
        assert fields[0] == fields[1] and unicodedata.is_normalized("NFC", vietnamese)


@pytest.mark.long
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


@pytest.mark.long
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
    def drawn(edges, indices):
        ranked = zip(edges.split(), indices, strict=True)
        return reduced([{"a": a, "b": b, "intensity": 1, "implication_index": index} for (a, b), index in ranked])

    assert len(drawn("ab ac bc", [-9, -8, -7]).edges) == 3
    assert len(drawn("ab ac bc", [-9, -8, -8]).edges) == 2
    graph = drawn("ab ba bc cd ad ed", range(-9, -3))
    assert (graph.nodes, set(graph.edges)) == ([["a", "b"], ["c"], ["d"], ["e"]], {(0, 1), (1, 2), (3, 2)})
    nasty.to_dot(tmp_path / "g.dot")
    assert "onload" not in re.sub(r'"(?:[^"\\]|\\.)*"', "", (tmp_path / "g.dot").read_text())
