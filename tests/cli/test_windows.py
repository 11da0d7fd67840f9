"""What Windows does differently, by imitation."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from conftest import counts

import ruleql
from ruleql import __main__
from ruleql.cli import commands
from ruleql.diagnostics import SpecFile
from ruleql.language.parser import parse_file
from ruleql.results import workspace
from ruleql.sources.sqlite import read_only_uri

CITIES = "city\n" + "Hà Nội\nHuế\n" * 10
SPEC = 'source s = "data/d.csv"\nprofile P from s { optional city }\nevaluate P\n'
LEGACY = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}


@pytest.fixture
def held(monkeypatch):
    """The paths in it cannot be renamed or replaced, as if Excel had them open."""
    paths, replace = set(), os.replace

    def refusing(source, target):
        if {Path(source), Path(target)} & paths:
            raise PermissionError(13, "The process cannot access the file")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(workspace, "sys", SimpleNamespace(platform="win32"))
    return paths


def test_a_saved_spec_is_utf8_finds_its_files_and_replaces_nothing_unasked(cli, write, tmp_path):
    write("data/d.csv", CITIES)
    write("a/b/keep", "")
    cli("init", "data/d.csv", "--out", "a/mine.rql", env=LEGACY)
    cli("refine", "a/mine.rql", "--out", "a/b/next.rql", env=LEGACY)
    assert '"../../data/d.csv"' in (tmp_path / "a/b/next.rql").read_text("utf-8")
    assert counts(ruleql.run(tmp_path / "a/b/next.rql")) == {"city": {"Huế": 10, "Hà Nội": 10}}
    assert "--force" in cli("init", "data/d.csv", "--out", "a/mine.rql", status=1).stderr
    cli("refine", "a/mine.rql", "--out", "a/mine.rql", "--force")
    cli("init", "data/d.csv", "--out", "data/d.csv", "--force", status=1)
    assert (tmp_path / "data/d.csv").read_text("utf-8") == CITIES


def test_paths_as_they_are_pasted(write, tmp_path):
    write("old/new/test.csv", CITIES)
    write("old/new/terms.rql", 'source s = "..\\new\\test.csv"')
    with closing(sqlite3.connect(tmp_path / "old/new/t.db")) as database, database:
        database.execute("create table t as select 'a' as x")
    spec = r"""use "new\terms.rql"
    source d = table "t" at "sqlite:///new\t.db"
    profile P from s { optional city }
    profile Q from d { optional x in {a, "b\tc"} }
    evaluate P
    evaluate Q"""
    expected = {"city": {"Huế": 10, "Hà Nội": 10}, "x": {"a": 1, "b c": 0}}
    assert counts(ruleql.run(write("old/spec.rql", spec))) == expected
    ruleql.refine(write("old/plain.rql", spec.replace("optional", "mandatory")), out=tmp_path / "moved.rql")
    assert counts(ruleql.run(tmp_path / "moved.rql"))["city"] == expected["city"]


@pytest.mark.parametrize(
    ("written", "path"),
    [
        (r"\\server\team\a.csv", "//server/team/a.csv"),
        (r"C:\temp\a.csv", "C:/temp/a.csv"),
        (r"C:\\temp\\a.csv", r"C:\temp\a.csv"),
        (r"say \"a\".csv", 'say "a".csv'),
    ],
)
def test_only_a_single_backslash_shows_a_pasted_path(written, path):
    [statement] = parse_file(SpecFile("spec", f'use "{written}"', Path())).each("use")
    assert statement.words[0].path == path


def test_used_specs_and_database_files_move_with_a_saved_spec(write, tmp_path):
    write("old/common.rql", "domain D = {a}")
    with closing(sqlite3.connect(tmp_path / "old" / "d#1 %.db")) as database, database:
        database.execute("create table t as select 'a' as x")
    spec = 'use "common.rql"\nsource s = table "t" at "sqlite:///d#1 %.db"\nprofile P from s { mandatory x in D }\nevaluate P'
    ruleql.refine(write("old/spec.rql", spec), out=tmp_path / "new.rql")
    assert counts(ruleql.run(tmp_path / "new.rql")) == {"x": {"a": 1}}


def test_a_piped_query_is_utf8_whatever_the_code_page(cli, write):
    write("data/d.csv", CITIES)
    ruleql.run(write("s.rql", SPEC)).close()
    query = "\ufeffselect count from feature_values where value = 'Hà Nội'"
    assert cli("sql", "s.rql", "--format", "csv", input=query, env=LEGACY).stdout == "count\n10\n"


def test_a_pattern_is_not_expanded_to_file_names(monkeypatch):
    asked = {}
    monkeypatch.setattr(commands, "app", lambda **options: asked.update(options))
    for name in ("gc", "signal", "os", "sys"):
        monkeypatch.setattr(__main__, name, MagicMock())
    __main__.main()
    assert asked["windows_expand_args"] is False


@pytest.mark.parametrize(
    ("path", "uri"),
    [(r"\\server\share\a b.db", "file:////server/share/a%20b.db"), (r"C:\data\a?.db", "file:///C:/data/a%3F.db")],
)
def test_sqlite_gets_a_uri_without_a_host(path, uri):
    assert read_only_uri(PureWindowsPath(path)) == f"{uri}?mode=ro"


@pytest.mark.skipif(sys.platform == "win32", reason="it reads the mode that Windows would turn into an ACL")
def test_a_workspace_has_its_folders_own_access(held, tmp_path):
    (tmp_path / "plain").mkdir()
    with workspace.workspace(tmp_path) as scratch:
        assert scratch.stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_open_results_are_refused_before_the_data_is_read(held, write):
    write("data/d.csv", CITIES)
    with ruleql.run(spec := write("s.rql", SPEC)) as results:
        held.add(results.path)
    steps = []
    with pytest.raises(ruleql.DataError, match="open in some program"):
        ruleql.run(spec, progress=steps.append)
    assert not steps


def test_one_open_csv_file_leaves_the_whole_folder_as_it_was(held, write, tmp_path):
    write("data/d.csv", CITIES)
    with ruleql.run(spec := write("s.rql", SPEC)) as results:
        results.to_csv(folder := tmp_path / "tables")
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    write("data/d.csv", CITIES + "Vinh\n")
    held.add(folder / "sources.csv")
    with pytest.raises(ruleql.DataError, match=r"sources\.csv"), ruleql.run(spec) as results:
        results.to_csv(folder)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == before
