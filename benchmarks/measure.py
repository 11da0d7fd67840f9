"""Timing whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from threading import Timer
from typing import NamedTuple

HERE = Path(__file__).parent
RULEQL = str(Path(sys.executable).with_name("ruleql"))
OLDER_NUMPY = os.environ.get("OLDER_NUMPY", Path(sys.prefix, "older-numpy", "bin", "python"))
"""The interpreter of pysubgroup, which cannot share ruleql's numpy."""


class Measured(NamedTuple):
    seconds: float
    megabytes: float
    status: int

    def __str__(self):
        return f"{'over ' * (self.status < 0)}{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def measure(*command, patience=600.0, before=None, budget=5):
    """The quickest of up to nine runs, as many as fit in the budget of seconds. One past its patience is stopped."""
    runs = []
    while len(runs) < 9 and sum(run.seconds for run in runs) < budget:
        if before:
            before()
        began = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        timer = Timer(patience, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        timer.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        runs.append(Measured(time.perf_counter() - began, usage.ru_maxrss / 1024, process.returncode))
    return min(runs)


def python(code):
    return measure(sys.executable, "-c", code)


def peer(script, *arguments, patience=600.0, budget=5):
    interpreter = OLDER_NUMPY if script == "subgroups_pysubgroup" else sys.executable
    found = measure(interpreter, HERE / "peers" / f"{script}.py", *arguments, patience=patience, budget=budget)
    if found.status > 0:
        raise SystemExit(f"{script} failed")
    return found


def ruleql(path, statements, *options, expect=0, api=False, budget=5):
    """From a file to stored results. The statements follow a source `s`."""
    with tempfile.TemporaryDirectory() as folder:
        spec, out = Path(folder, "job.rql"), Path(folder, "out.duckdb")
        spec.write_text(f'source s = "{path.absolute()}"\n{statements}\n')
        command = [RULEQL, "run", spec, "--out", out, *(str(option).format(folder=folder) for option in options)]
        if api:
            command = [sys.executable, "-c", f"import ruleql; ruleql.run({str(spec)!r}, out={str(out)!r})"]
        found = measure(*command, before=lambda: out.unlink(missing_ok=True), budget=budget, patience=150)
        if expect is not None and found.status != expect:
            subprocess.run(command, stdout=subprocess.DEVNULL)
            raise SystemExit(f"ruleql ended with {found.status}: {statements}")
        return found
