"""The manual's examples run, in a copy of the project's folder, and the manual leaves nothing out."""

import os
import re
import shutil
import subprocess
import sys

import pytest
import typer
from conftest import POSIX_ONLY, ROOT, SPECS

import ruleql
from ruleql import highlighting, limits
from ruleql.cli.commands import app
from ruleql.results import schema

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def manual(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


@pytest.mark.parametrize(
    "page",
    [pytest.param(page, marks=[pytest.mark.long] * (page.stem == "tutorial")) for page in PAGES],
    ids=lambda page: page.name,
)
@POSIX_ONLY
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch):
    """An rql block is a spec, saved if its first line names a file. A console block's output must appear."""
    text = page.read_text("utf-8")
    assert all((page.parent / link).exists() for link in re.findall(r"\]\((?!https?:)([^)#]+)", text))
    shutil.copytree(SPECS, tmp_path / "specs", ignore=shutil.ignore_patterns("*.duckdb"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    names = {}
    for language, block in re.findall(r"```(\w+)\n(.*?)```", text, re.S):
        if language == "rql" and (named := re.match(r"# (\S+\.rql)\n", block)):
            (tmp_path / named[1]).write_text(block, "utf-8")
            ruleql.check(named[1])
        elif language == "rql":
            ruleql.run(block).close()
        elif language == "python":
            exec(block, names)
        elif language == "console":
            for command, expected in re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*)", block, re.M):
                done = subprocess.run(command, shell=True, capture_output=True, encoding="utf-8")
                assert (done.returncode != 0) == ("error:" in expected), done.stderr
                printed = " ".join((done.stdout + done.stderr).split())
                assert [
                    line for line in expected.splitlines() if " ".join(line.split()).strip("…") not in printed
                ] == []


def test_every_command_and_option_is_documented():
    for name, command in typer.main.get_command(app).commands.items():
        options = [option for parameter in command.params for option in parameter.opts if option.startswith("--")]
        assert [word for word in (f"ruleql {name}", *options) if word not in manual("commands")] == []


def test_every_keyword_table_column_and_limit_is_documented():
    words = set(re.findall(r"\w+", manual("language") + manual("sources")))
    assert set(f"{highlighting.STATEMENTS} {highlighting.KEYWORDS}".split()) <= words
    for name in schema.PUBLIC:
        [line] = re.findall(rf"^\| `{name}` .*", manual("results"), re.M)
        assert {column.name for column in (schema.TABLES | schema.VIEWS)[name].columns} <= set(re.findall(r"\w+", line))
    assert [
        name for name, value in vars(limits).items() if name.isupper() and f"{value:,}" not in manual("limits")
    ] == []
