"""Nothing that ruleql does with a file loses the lock of a connection that has it open in the same process."""

import subprocess
import sys
from contextlib import suppress

import duckdb
import pytest
from conftest import POSIX_ONLY, rows

import ruleql

SPEC = "source s = rows {\n| f |\n| a |\n}\nprofile P from s { optional f }\nevaluate P"
READING = "source s = {}\nprofile P from s {{ optional * }}\nevaluate P"
TOUCHES = {
    "open": lambda path: ruleql.open(path).close(),
    "a run that fails": lambda path: ruleql.run(SPEC.replace("optional f", "optional f in {b}"), out=path),
    "a table as a source": lambda path: ruleql.check(READING.format(f'table "features" at "duckdb:///{path}"')),
    "mistaken for SQLite": lambda path: ruleql.check(READING.format(f'table "features" at "sqlite:///{path}"')),
    "mistaken for a data file": ruleql.init,
    "mistaken for a spec": ruleql.check,
    "mistaken for an export": lambda path: ruleql.run(SPEC).to_html(path),
}


@pytest.fixture
def stored(write, tmp_path):
    ruleql.run(write("job.rql", SPEC)).close()
    return tmp_path / "job-results.duckdb"


def is_locked(path):
    script = "import fcntl, sys; fcntl.lockf(open(sys.argv[1], 'r+'), fcntl.LOCK_EX | fcntl.LOCK_NB)"
    return subprocess.run([sys.executable, "-S", "-c", script, path], capture_output=True).returncode != 0


@POSIX_ONLY
@pytest.mark.parametrize("read_only", [False, True])
def test_a_connection_keeps_its_lock(stored, read_only):
    with duckdb.connect(stored, read_only=read_only):
        for name, touch in TOUCHES.items():
            with suppress(ruleql.RuleqlError):
                touch(stored)
            assert is_locked(stored), name
    assert not is_locked(stored)


def test_a_table_added_after_a_refused_run_is_kept(stored, cli, tmp_path):
    with duckdb.connect(stored) as connection:
        for command in (ruleql.open, ruleql.run):
            with pytest.raises(ruleql.DataError, match="open for writing"):
                command(tmp_path / "job.rql")
        assert "open for writing" in cli("run", "job.rql", status=1).stderr
        connection.execute("create table mine as select 7 as id")
    with ruleql.run(tmp_path / "job.rql") as results:
        assert rows(results, "from mine") == [(7,)]


def test_a_database_that_is_named_as_a_file_says_how_to_read_it(stored):
    with pytest.raises(ruleql.DataError, match=r"(?s)is a DuckDB database.*duckdb:///job-results\.duckdb"):
        ruleql.init(stored)
