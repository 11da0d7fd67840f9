"""Kernels are compiled once, and later runs only link their machine code."""

import subprocess
import sys

import numpy as np
import pytest
from conftest import SPECS

import ruleql
from ruleql import cache
from ruleql.methods.kernels import linking
from ruleql.methods.kernels.compiling import compiled, popcount


def weighted_bits(words, weights, out, factor, is_added):
    for row in range(words.shape[0]):
        for column in range(words.shape[1]):
            out[row] += popcount(words[row, column]) * weights[column] * factor * (1 if is_added else -1)
    return words.size


def assert_right(kernel):
    """On a view with gaps in both directions, so that every stride matters."""
    words = np.random.default_rng(0).integers(0, 2**64, (8, 9), np.uint64)[::2, ::-3]
    weights, out = np.array([1, 10, 100], np.int16), np.zeros(4)
    assert kernel(words, weights, out, 0.5, False) == 12
    assert out.tolist() == (np.bitwise_count(words) @ weights * -0.5).tolist()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "ruleql"


def test_code_that_was_cut_short_on_disk_is_compiled_again(folder):
    assert_right(compiled(weighted_bits))
    [file] = folder.iterdir()
    file.write_bytes(file.read_bytes()[:-100])
    assert cache.kept(file.name) is None
    assert_right(compiled(weighted_bits))
    assert cache.kept(file.name)


def test_without_a_folder_to_keep_it_in(folder):
    folder.write_text("a file in the folder's place")
    assert_right(compiled(weighted_bits))


def test_code_that_cannot_be_linked_is_called_through_numba(folder, monkeypatch):
    monkeypatch.setattr(linking, "machine_code", lambda *_: None)
    assert_right(compiled(weighted_bits))
    assert not list(folder.iterdir())


def test_a_second_search_and_scorecard_import_no_numba(tmp_path):
    spec = ruleql.init(SPECS / "data" / "exam.csv", decision="Result")
    with ruleql.run(spec) as first:
        assert first.sql("from findings").fetchall() and first.sql("from scorecard_rules").fetchall()
    script = "import ruleql, sys; ruleql.run(sys.stdin.read()); print('numba' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], input=spec, capture_output=True, text=True, check=True)
    assert done.stdout == "False\n"
