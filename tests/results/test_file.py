"""The results file is whole or as it was, whatever happens."""

import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest
from conftest import POSIX_ONLY, RULEQL, SPECS, rows

import ruleql
from ruleql.results.schema import PUBLIC

SPEC = 'source s = "d.csv"\nprofile P from s { optional * }\nevaluate P\ntable T from P { conditions *; decision d }\nrules r from T'


@pytest.fixture
def job(write, tmp_path):
    """A spec that has run once on 2 rows, and whose data has since grown to 60,000."""
    write("d.csv", "f,d\na,x\nb,y\n")
    ruleql.run(write("job.rql", SPEC)).close()
    write("d.csv", "f,d\n" + "".join(f"a{n % 9_000},{n % 2}\n" for n in range(60_000)))
    return tmp_path / "job.rql"


def stored_rows(job):
    with ruleql.open(job) as results:
        assert rows(results, "select count(*) from data.T") == rows(results, "select rows from sources")
        return rows(results, "select rows from sources")[0][0]


def litter(job):
    return sorted(set(os.listdir(job.parent)) - {"d.csv", "job.rql", "job-results.duckdb"})


def test_every_table_exists_and_has_comments(job):
    with ruleql.open(job) as results:
        assert set(results.tables()) == {*PUBLIC, "data.T", "onehot.T", "tolerance.T"}
        for kind in ("tables", "views", "columns"):
            assert (
                rows(
                    results,
                    f"from duckdb_{kind}() where database_name = 'results' and schema_name <> 'store' and comment is null"
                    + " and column_name not like '%=%'" * (kind == "columns"),
                )
                == []
            )


@pytest.mark.skipif("RULEQL_OLD_DUCKDB" not in os.environ, reason="needs a Python that has duckdb 1.0")
def test_duckdb_1_0_reads_everything(tmp_path):
    with ruleql.run(SPECS / "university.rql", out=tmp_path / "out.duckdb") as results:
        queries = [f"select count(distinct t) from {table} t" for table in results.tables().values()]
        queries += [
            f"select count(*) from data.Risk where {p}" for (p,) in rows(results, "select predicate from rules")
        ]
        expected = [rows(results, query) for query in queries]
    script = f"import duckdb; c = duckdb.connect('out.duckdb', read_only=True); print(duckdb.__version__, [c.sql(q).fetchall() for q in {queries}])"
    printed = subprocess.check_output([os.environ["RULEQL_OLD_DUCKDB"], "-c", script], cwd=tmp_path, text=True)
    assert printed.strip() == f"1.0.0 {expected}"


def test_a_newer_format_is_refused(job):
    with duckdb.connect(job.with_name("job-results.duckdb")) as connection:
        connection.execute("update run set format_version = 99")
    for command in (ruleql.open, ruleql.run):
        with pytest.raises(ruleql.DataError, match="format 99"):
            command(job)


def test_other_files_are_never_replaced(job, tmp_path):
    with duckdb.connect(tmp_path / "mine.duckdb") as connection:
        connection.execute("create table run as select 1 as lap")
    for name in ("mine.duckdb", "d.csv", "job.rql"):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(ruleql.DataError, match="not a ruleql results file"):
            ruleql.run(job, out=tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


@pytest.mark.long
def test_what_the_user_added_is_kept_even_from_an_unsaved_session(job):
    added = """create table mine (id int primary key); insert into mine values (7); create schema more; create macro twice(x) as 2 * x;
        create view more.top as from rules where rank = 1; create table data.extra as select 'kept' as word"""
    script = f"import duckdb, os; duckdb.connect('job-results.duckdb').execute({added!r}); os._exit(0)"
    subprocess.run([sys.executable, "-c", script], cwd=job.parent, check=True)
    for _ in range(2):
        with ruleql.run(job) as results:
            assert rows(results, "select twice(id), word, n from mine, data.extra, more.top") == [(14, "kept", 60_000)]
    with pytest.raises(ruleql.DataError, match="holds your own"):
        ruleql.run(job, rows=False)
    job.write_text(SPEC + "\ntable extra from P { conditions * }")
    with pytest.raises(ruleql.DataError, match="cannot be kept"):
        ruleql.run(job)
    assert litter(job) == []


def test_a_failed_run_leaves_the_last_results(job):
    job.write_text(SPEC + " { conclude {nothing} }")
    with pytest.raises(ruleql.DataError):
        ruleql.run(job)
    assert (stored_rows(job), litter(job)) == (2, [])


@pytest.mark.long
@POSIX_ONLY
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_kill_or_ctrl_c_at_any_moment(job, name):
    sent, delay, status = signal.Signals[name], 0.0, None
    while status != 0:
        left = set(litter(job))
        process = subprocess.Popen([*RULEQL, "run", job], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        while not set(litter(job)) - left and process.poll() is None:
            time.sleep(0.002)
        time.sleep(delay := delay * 1.25 + 0.03 * (status is not None))
        process.send_signal(sent)
        errors, status = process.communicate()[1], process.returncode
        assert "Traceback" not in errors and status in (0, 130 if sent == signal.SIGINT else -sent), errors
        assert stored_rows(job) in (2, 60_000)
        assert not left & set(litter(job))
    assert (stored_rows(job), litter(job)) == (60_000, [])


@pytest.mark.long
@pytest.mark.parametrize("room", [0, 100_000, 1_500_000])
def test_a_full_disk(job, cli, room):
    resource = pytest.importorskip("resource")
    done = cli("run", job, status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert "disk" in done.stderr
    assert (stored_rows(job), litter(job)) == (2, [])


@POSIX_ONLY
def test_a_read_only_folder(job):
    # Root may write anywhere, unless it gives up that capability.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if as_user and not shutil.which("setpriv"):
        pytest.skip("needs setpriv to run as root")
    job.parent.chmod(0o555)
    done = subprocess.run([*as_user, *RULEQL, "run", job], capture_output=True, text=True)
    job.parent.chmod(0o755)
    assert done.returncode == 1 and "cannot write in" in done.stderr and "--out" in done.stderr
    assert stored_rows(job) == 2


@pytest.mark.long
def test_two_runs_at_once(job, cli):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: cli("run", job), range(3)))
    assert (stored_rows(job), litter(job)) == (60_000, [])


@pytest.mark.long
def test_results_that_are_open_elsewhere(job, cli):
    with ruleql.open(job) as reading:
        cli("run", job)
        with ruleql.run(job) as again:
            assert [rows(results, "select rows from sources") for results in (reading, again)] == [[(2,)], [(60_000,)]]
    with duckdb.connect(job.with_name("job-results.duckdb")):
        assert "open for writing" in cli("run", job, status=1).stderr


def test_a_source_that_changes_during_the_run(job):
    def append(step):
        if step.startswith("Finding"):
            with job.with_name("d.csv").open("a") as data:
                data.write("late,1\n")

    with pytest.raises(ruleql.DataError, match="changed while it was being read"):
        ruleql.run(job, progress=append)
    assert (stored_rows(job), litter(job)) == (2, [])
