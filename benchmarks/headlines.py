"""The main jobs beside their peers, each on three tables that differ in seed and density.

`python benchmarks/headlines.py [WORD ...]` prints the rows whose job holds one of the words, or all of them.
"""

import os
import sys
from statistics import median
from typing import NamedTuple

from measure import peer, ruleql
from run import decided, profile, table

SEARCH = "rules r from T {{ method search; min support 1%; min confidence 50%; findings {} }}"
PYFIM = "pyfim (eclat) and ranking", ("rules_pyfim", "eclat", 3, 1)
POLARS = "polars, counts only", ("counts_polars",)


class Job(NamedTuple):
    name: str
    shape: str
    rows: int
    statements: str
    against: str
    peer: tuple
    ending: str = "csv"


JOBS = [
    Job("`search`, `findings 0`, wide, 100k rows", "wide", 100_000, decided("wide", SEARCH.format(0)), *PYFIM),
    Job("`search` with findings, wide, 100k rows", "wide", 100_000, decided("wide", SEARCH.format(5)), *PYFIM),
    Job("`search`, `findings 0`, wide, 10k rows", "wide", 10_000, decided("wide", SEARCH.format(0)), *PYFIM),
    Job("`search`, `findings 0`, 1,000 sparse options", "sparse", 100_000, decided("sparse", SEARCH.format(0)), *PYFIM),
    Job(
        "`classes`, narrow, 100k rows",
        "narrow",
        100_000,
        decided("narrow", "rules r from T"),
        "tolerance graph and igraph",
        ("cliques_igraph",),
    ),
    Job(
        "`reduce`, 18 single choices, 10k rows",
        "singles",
        10_000,
        decided("singles", "reduce T"),
        "Desbordante (HyFD)",
        ("dependencies_desbordante", "HyFD"),
    ),
    Job("`evaluate`, wide, 1M rows of CSV", "wide", 1_000_000, profile("wide") + "evaluate P", *POLARS),
    Job(
        "`evaluate`, wide, 10M rows of Parquet", "wide", 10_000_000, profile("wide") + "evaluate P", *POLARS, "parquet"
    ),
]


def paths(job):
    return [table(job.shape, job.rows, job.ending, variant) for variant in range(3)]


def spread(numbers, unit, digits):
    low, middle, high = (f"{number:.{digits}f}" for number in (min(numbers), median(numbers), max(numbers)))
    return f"{middle}{unit} ({low} to {high})"


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print("| Job | ruleql | Against | Its time | Its time over ruleql's |\n|---|---|---|---|---|")
    peers = {}
    for job in JOBS:
        if sys.argv[1:] and not any(word in job.name for word in sys.argv[1:]):
            continue
        ours = []
        # In turn, so that a slow spell of the machine meets both.
        for path in paths(job):
            ours.append(ruleql(path, job.statements).seconds)
            if (path, job.peer) not in peers:
                peers[path, job.peer] = peer(job.peer[0], path, *job.peer[1:]).seconds
        theirs = [peers[path, job.peer] for path in paths(job)]
        ratios = [other / own for other, own in zip(theirs, ours, strict=True)]
        times = spread(ours, " s", 2), job.against, spread(theirs, " s", 2), spread(ratios, "×", 1)
        print(f"| {job.name} | {' | '.join(times)} |", flush=True)
