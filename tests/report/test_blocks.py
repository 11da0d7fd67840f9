"""Both renderers, given blocks that come from no statement."""

import re
import subprocess
import sys
from typing import get_args

import pytest
from conftest import ROOT, SPECS

from ruleql.report import blocks
from ruleql.report.page.elements import elements
from ruleql.report.terminal import Screen

TEXT = "<u>[b]\x1b"
BADGE = blocks.Badge(TEXT)
AXIS = blocks.Axis(TEXT, 1, [TEXT, TEXT])
PLOT = blocks.Figure(TEXT, blocks.Scatter(AXIS, AXIS, [blocks.Dot(0.5, 0.5, TEXT, True)]))
ONE_OF_EACH = [
    blocks.Heading(TEXT),
    blocks.Sentence(TEXT),
    blocks.Listing([blocks.Item(TEXT, [blocks.bullets([TEXT])], number=1)]),
    blocks.Table(TEXT, [blocks.Column(TEXT)], [[blocks.Cell(TEXT, TEXT)], [blocks.Cell(BADGE)]], TEXT),
    blocks.Bars([blocks.Bar(TEXT, 0.5, TEXT, TEXT, TEXT)], 0.9),
    blocks.Rates(blocks.Bar(TEXT, 0.5, TEXT, TEXT), blocks.Bar(TEXT, 0.2, TEXT, TEXT)),
    blocks.Cards([blocks.Card(TEXT, BADGE, [blocks.Sentence(TEXT)])]),
    blocks.Tree(TEXT, [blocks.Branch(TEXT, (blocks.Branch(TEXT), blocks.Branch(TEXT)))]),
    PLOT,
    blocks.Steps(TEXT, [PLOT, blocks.Figure(TEXT, blocks.Network([[TEXT], [TEXT]], {(0, 1): blocks.Arrow(TEXT)}))], 0),
    blocks.Details(TEXT, [blocks.Sentence(TEXT)], BADGE, TEXT),
    blocks.Names([TEXT], TEXT, TEXT, TEXT, TEXT),
    blocks.Explorer(
        blocks.Table(TEXT, [blocks.Column(TEXT, is_text=True), blocks.Column(TEXT)], [[blocks.Cell(TEXT)] * 2], TEXT),
        [blocks.Entry(TEXT, [(TEXT, TEXT)], [blocks.Sentence(TEXT)])],
        blocks.Filters(*[TEXT] * 6, {TEXT: TEXT}),
        PLOT,
    ),
    blocks.Choice(TEXT, [(TEXT, blocks.Steps(TEXT, [PLOT], 0))]),
    blocks.Code(f"# {TEXT}"),
]


def printed(block, width=80):
    screen = Screen(width)
    screen.add([block], 0)
    return "".join(segment.text for segment in screen.segments)


def test_every_block_has_an_example():
    assert {type(block) for block in ONE_OF_EACH} == set(get_args(blocks.Block))


@pytest.mark.parametrize("block", ONE_OF_EACH, ids=lambda block: type(block).__name__)
def test_text_stays_text_in_every_block(block):
    page, text = elements([block]), printed(block)
    assert "&lt;u&gt;[b]" in page and "<u>" not in page and "\x1b" not in page + text
    assert "<u>[b]" in text or isinstance(block, blocks.Rates | blocks.Figure | blocks.Steps | blocks.Choice)


def test_a_table_too_wide_for_the_terminal_goes_row_by_row():
    columns = [blocks.Column("Campus", is_text=True), blocks.Column("Share")]
    rows = [[blocks.Cell("Hà Nội"), blocks.Cell("5%")], [blocks.Cell("Thành phố Huế"), blocks.Cell("50%")]]
    table = blocks.Table("", columns, rows)
    assert printed(table).splitlines() == ["Campus         Share", "Hà Nội            5%", "Thành phố Huế    50%"]
    assert " ".join(printed(table, 19).split()) == "Campus: Hà Nội; Share: 5% Campus: Thành phố Huế; Share: 50%"


def test_the_terminal_loads_nothing_of_the_page(tmp_path):
    script = "import ruleql, sys; ruleql.run(sys.argv[1], out=sys.argv[2]).text(); print(*sys.modules)"
    arguments = [SPECS / "implications.rql", tmp_path / "out"]
    modules = subprocess.check_output([sys.executable, "-c", script, *arguments], text=True)
    assert "ruleql.report.terminal" in modules and "ruleql.report.page" not in modules


def test_reports_read_only_documented_tables():
    for path in (ROOT / "ruleql" / "report").rglob("*.py"):
        assert not re.search(r"\bstore\.\w", path.read_text("utf-8")), path
