"""Rows a second and bytes returned on a Spark cluster of two one-core workers on loopback."""

import resource
import sys
import time

from measure import HERE
from run import decided, profile, table

import ruleql
from ruleql.sources.spark import SparkDatabase

sys.path.append(str(HERE.parent / "tests"))
import servers

JOBS = {
    "`evaluate`": profile("narrow") + "evaluate P",
    "written rule": decided("narrow", "rules r from T { if q0 = answer1 and m0 has option2 then outcome = result0 }"),
    "`search`": decided("narrow", "rules r from T { method search; min support 1% }"),
    "`implications`": decided("narrow", "implications T"),
}


def timed(spec):
    returned, close = [], SparkDatabase.close
    SparkDatabase.close = lambda database: (returned.append(database.bytes_returned), close(database))
    began = time.perf_counter()
    ruleql.run(spec).close()
    SparkDatabase.close = close
    return time.perf_counter() - began, returned[0]


if __name__ == "__main__":
    sizes = 1_000_000, 10_000_000
    paths = [table("narrow", rows, "parquet") for rows in sizes]
    with servers.spark() as cluster:
        for rows, path in zip(sizes, paths, strict=True):
            cluster.publish(f"t{rows}", path.absolute())
        timed(f'source s = table "t{sizes[0]}" at "{cluster.url}"\n{JOBS["`search`"]}')
        print(
            "| Job | 1M rows | 10M rows | Rows a second | Bytes returned, 1M / 10M | A billion rows |\n|---|---|---|---|---|---|"
        )
        for job, statements in JOBS.items():
            (small, few), (large, many) = (
                timed(f'source s = table "t{rows}" at "{cluster.url}"\n{statements}') for rows in sizes
            )
            rate = (sizes[1] - sizes[0]) / (large - small)
            print(
                f"| {job} | {small:.0f} s | {large:.0f} s | {rate:,.0f} | {few:,} / {many:,} | {1e9 / rate / 60:,.0f} min |",
                flush=True,
            )
    print(f"The driver peaked at {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB.")
