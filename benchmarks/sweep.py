"""Every statement and command at several sizes, to find the worst gap: `python benchmarks/sweep.py [--api] [ROWS ...]`."""

import os
import shlex
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import RULEQL, measure, ruleql
from run import decided, profile, table

SEARCH = "rules r from T {{ method search; min support 1%; {} }}"
PLAIN = "ignore weight, site, code; "
WRITTEN = "rules r from T {{\n{}\n}}".format(
    "\n".join(f"if q0 = answer{n % 3} and m0 has option{n % 8} then outcome = result{n % 12}" for n in range(50))
)


def mixed(statement, more=PLAIN):
    return decided("mixed", statement, more)


def segmented(statement):
    return f"{profile('mixed', 'ignore weight, code; ')}table T from P {{ conditions q0, q1, q2, q3, m0; decision outcome }}\n{statement}"


# The mixed table has 6 single choices, 2 multi-selects, 2% unknown cells, 12 decisions, weights,
# 100 sites, and a code that is nearly unique.
JOBS = {
    "`evaluate`": ("csv", profile("mixed", PLAIN) + "evaluate P"),
    "… from Parquet": ("parquet", profile("mixed", PLAIN) + "evaluate P"),
    "… from JSON Lines": ("jsonl", profile("mixed", PLAIN) + "evaluate P"),
    "… with weights and `where`": (
        "csv",
        profile("mixed", "ignore site, code; weight by weight; where q0 != answer1; ") + "evaluate P",
    ),
    "… by 100 segments": ("csv", profile("mixed", "ignore weight, code; ") + "evaluate P { by site }"),
    "… with a nearly unique column": ("csv", profile("mixed", "ignore weight, site; ") + "evaluate P"),
    "… with `group by`": ("csv", "profile P from s { group by code; optional q0 set; optional m0 set }\nevaluate P"),
    "`search`": ("csv", mixed(SEARCH.format(""))),
    "… with weights": ("csv", mixed(SEARCH.format(""), "ignore site, code; weight by weight; ")),
    "… with `holdout` and `apply`": ("csv", mixed(SEARCH.format("holdout 30%") + "\napply r to s")),
    "… by 100 segments ": ("csv", segmented(SEARCH.format("by site"))),
    "… with a nearly unique column ": ("csv", mixed(SEARCH.format(""), "ignore weight, site; ")),
    "… 20 rule sets": (
        "csv",
        mixed("\n".join(SEARCH.format(f"best {n + 1}").replace(" r ", f" r{n} ") for n in range(20))),
    ),
    "50 written rules": ("csv", mixed(WRITTEN)),
    "`classes`": ("csv", mixed("rules r from T")),
    "`cover`": ("csv", mixed("rules r from T { method cover }")),
    "`shortest`": ("csv", mixed("rules r from T { method shortest }")),
    "`reduce`": ("csv", mixed("reduce T")),
    "`implications`": ("csv", mixed("implications T")),
    "`crosstab` by two banners": ("csv", profile("mixed", PLAIN) + "crosstab P { by q0, m0 }"),
    "`evaluate` with `alike`": ("csv", profile("mixed", PLAIN) + "evaluate P { alike 0.7 }"),
    "`scorecard` and `apply`": ("csv", mixed("scorecard c from T { conclude {result0} }\napply c to s { top 10% }")),
}

# Each as its arguments and as Python, in a folder that has job.rql with its results; DATA is the table.
COMMANDS = {
    "`init`": ("init DATA --decision outcome", "ruleql.init(DATA, decision='outcome')"),
    "`check`": ("check job.rql", "ruleql.check('job.rql')"),
    "`refine`": ("refine job.rql", "ruleql.refine('job.rql')"),
    "`explain`": ("explain job.rql", "ruleql.explain('job.rql')"),
    "`report --html`": ("report job.rql --html r.html", "ruleql.open('job.rql').to_html('r.html')"),
    "`sql`, counting `data.T`": (
        "sql job.rql 'select q0, count(*) from data.T group by q0'",
        "ruleql.open('job.rql').sql('select q0, count(*) from data.T group by q0').fetchall()",
    ),
    "`ruleql apply --top 500`": (
        "apply job.rql c DATA --top 500",
        "ruleql.apply('job.rql', 'c', DATA, top=500).fetchall()",
    ),
    "`export`": ("export job.rql c --to sqlite --table t", "ruleql.export('job.rql', 'c', to='sqlite', table='t')"),
}
STORED = mixed(f"evaluate P\n{SEARCH.format('')}\nscorecard c from T {{ conclude {{result0}}; folds 0 }}")


def commands(rows, by_api):
    data = str(table("mixed", rows).absolute())
    with TemporaryDirectory() as folder, chdir(folder):
        Path("job.rql").write_text(f'source s = "{data}"\n{STORED}')
        subprocess.run([RULEQL, "run", "job.rql"], check=True, capture_output=True)
        for arguments, code in COMMANDS.values():
            by_cli = RULEQL, *(data if word == "DATA" else word for word in shlex.split(arguments))
            by_python = sys.executable, "-c", f"import ruleql; DATA = {data!r}; {code}"
            yield measure(*(by_python if by_api else by_cli), budget=1)


def show(job, runs):
    print(f"| {job.strip()} | {' | '.join('refused in ' * (run.status > 0) + str(run) for run in runs)} |", flush=True)


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    by_api = "--api" in sys.argv
    sizes = [int(rows) for rows in sys.argv[1:] if rows.isdigit()] or [200, 20_000, 2_000_000]
    print(f"| Job | {' | '.join(f'{rows:,} rows' for rows in sizes)} |\n|---|{'---|' * len(sizes)}")
    for job, (ending, statements) in JOBS.items():
        show(
            job, (ruleql(table("mixed", rows, ending), statements, expect=None, budget=1, api=by_api) for rows in sizes)
        )
    for job, *runs in zip(COMMANDS, *(list(commands(rows, by_api)) for rows in sizes), strict=True):
        show(job, runs)
