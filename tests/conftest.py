import gc
import os
import subprocess
import sys
from collections import Counter
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import ruleql

ROOT = Path(__file__).parent.parent
SPECS = ROOT / "specs"
QUICK_CASES = 2
POSIX_ONLY = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")
RULEQL = [sys.executable, "-m", "ruleql"]

# Many tests start the program, which would otherwise compile all its modules each time.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    cases = Counter()
    for item in items:
        marker = item.get_closest_marker("long_after")
        cases[item.function] += 1
        if cases[item.function] > (marker.args[0] if marker else QUICK_CASES):
            item.add_marker("long")


def pytest_collection_finish():
    # The collector would otherwise walk all the imported libraries again and again.
    gc.freeze()


def rows(results, query):
    return results.sql(query).fetchall()


def counts(results):
    """Each feature's values with their counts."""
    found = {}
    for feature, value, number in rows(
        results, "select feature, value, count from feature_values where segment is null"
    ):
        found.setdefault(feature, {})[value] = number
    return found


def notes(results):
    return dict(rows(results, "select kind, amount from notes"))


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def run(write):
    """Runs a spec's text from a file in the test's folder."""
    numbers = count()
    return lambda text, **options: ruleql.run(write(f"spec{next(numbers)}.rql", text), **options)


@pytest.fixture
def cli(tmp_path):
    def cli(*arguments, status=0, **options):
        done = subprocess.run(
            [*RULEQL, *map(str, arguments)], cwd=tmp_path, capture_output=True, encoding="utf-8", **options
        )
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stderr
        return done

    return cli


def profiled(table, settings, source=""):
    lines = "".join(f"| {line} |\n" for line in table.split(" / "))
    return ruleql.run(f"source s = rows {{\n{lines}}} {{ {source} }}\nprofile P from s {{ {settings} }}\nevaluate P")
