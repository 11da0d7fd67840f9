"""The command line."""

import json
import os
import select
import subprocess
import sys
import time

import pytest
from conftest import POSIX_ONLY, RULEQL, SPECS
from typer.testing import CliRunner

import ruleql
from ruleql.cli.commands import app

PAPER = SPECS / "paper.rql"


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_and_version_import_nothing_heavy(option):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "ruleql", option], capture_output=True, text=True, check=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "ruleql" in done.stdout and not imported & {"duckdb", "numpy", "lark"}


def test_a_plain_run_loads_neither_numba_nor_a_data_frame_library(tmp_path):
    script = f"import ruleql, sys; ruleql.run({str(PAPER)!r}, out='o'); print({{'numba', 'scipy', 'pandas', 'polars', 'pyarrow'}} & set(sys.modules), end='')"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("set()", "")


def test_run_sql_and_report(cli, write, tmp_path):
    write("in/paper.rql", PAPER.read_text("utf-8"))
    ran = cli("run", "in/paper.rql")
    assert f"Stored in{os.sep}paper-results.duckdb" in ran.stderr and "Stored" not in ran.stdout
    assert cli("report", "in/paper-results.duckdb").stdout == ran.stdout
    query = "select rank, decisions from rules join classes using (premise) where rank = 4"
    assert json.loads(cli("sql", "in/paper.rql", query, "--format", "json").stdout) == [
        {"rank": 4, "decisions": ["1", "2"]}
    ]
    assert cli("sql", "in/paper.rql", "--format", "csv", input=query).stdout == 'rank,decisions\n4,"{1, 2}"\n'
    assert "class_members" in cli("sql", "in/paper.rql", "show tables").stdout
    assert len(json.loads(cli("report", "in/paper.rql", "--format", "json").stdout)["rules"]) == 7
    for refused in (
        "delete from features",
        "copy rules to 'out.csv'",
        "from 'in/paper.rql'",
        "selct 1",
        "select error('late') from rules",
    ):
        assert "error" in cli("sql", "in/paper.rql", refused, status=2).stderr
    assert sorted(os.listdir(tmp_path)) == ["in"]


def test_a_mistake_is_shown_with_its_line_underlined(cli, write):
    write("bad.rql", f'use "{PAPER}"\nrules r from Papre')
    expected = "bad.rql:2: error: no table named Papre\n    rules r from Papre\n                 ^^^^^\n  did you mean Paper?\n"
    assert cli("check", "bad.rql", status=2).stderr == cli("run", "bad.rql", status=2).stderr == expected


def test_another_file_for_a_source(cli, write):
    write("job.rql", 'source s = "absent.csv"\nprofile P from s { optional f }\nevaluate P')
    write("other.csv", "f\nhello\n")
    assert "no file absent.csv" in cli("run", "job.rql", status=1).stderr
    assert "hello" in cli("run", "job.rql", "--source", "s=other.csv", "--memory", "300MB").stdout
    assert "no source named t" in cli("run", "job.rql", "--source", "t=other.csv", status=2).stderr
    assert "2GB" in cli("run", "job.rql", "--memory", "lots", status=2).stderr


@POSIX_ONLY
def test_the_prompt_completes_and_remembers(tmp_path):
    ruleql.run(PAPER, out=tmp_path / "out.duckdb").close()
    near, far = os.openpty()
    environment = os.environ | {"HOME": str(tmp_path), "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    process = subprocess.Popen(
        [*RULEQL, "sql", tmp_path / "out.duckdb"], stdin=far, stdout=far, stderr=far, env=environment
    )

    def after(keys, expected):
        os.write(near, keys)
        seen, deadline = b"", time.time() + 20
        while expected not in seen and time.time() < deadline:
            seen += os.read(near, 4096) if select.select([near], [], [], 0.1)[0] else b""
        return expected in seen

    try:
        assert (
            after(b"", b"sql>")
            and after(b"select 600 + count(*) as n from class_m\t", b"embers")
            and after(b"\r", b"612")
        )
        assert after(b"nonsense\r", b"error")
    finally:
        process.kill()
    assert "from class_members" in (tmp_path / ".ruleql_history").read_text()


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:s3cr3t@127.0.0.1:1/db",
        "postgresql://127.0.0.1:1/db?password=s3cr3t",
        "postgresql://ann:s3cr3t%zz@x/@127.0.0.1:1/db",
        'postgresql://ann:a\\"s3cr3t@127.0.0.1:1/db',
        "postgresql://127.0.0.1:1/db?password=a;s3cr3t",
        "mysql://ann:s3cr3t@127.0.0.1:1/db",
    ],
)
def test_a_password_reaches_no_message(cli, write, url):
    for origin in (f'at "{url}"', 'at env "URL"', f'at "{url}" {{ hedaer 1 }}', f"at {url}", f'at "{url}'):
        spec = write("job.rql", f'source s = table "t" {origin}\nprofile P from s {{ optional * }}')
        done = CliRunner().invoke(app, ["check", str(spec)], env={"URL": url}, catch_exceptions=False)
        assert done.exit_code in (1, 2) and "error" in done.output and "s3cr3t" not in done.output


def test_a_command_without_its_argument_asks_for_it(cli):
    assert "Missing argument" in cli("check", status=2).stderr
