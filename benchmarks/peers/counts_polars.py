"""Only the frequencies of every answer and option, with polars' lazy engine."""

import sys

import polars as pl

path = sys.argv[1]
table = pl.scan_parquet(path) if path.endswith(".parquet") else pl.read_csv(path, infer_schema=False).lazy()
queries = []
for name in table.collect_schema().names():
    counts = table.group_by(name).len()
    if name.startswith("m"):
        counts = counts.with_columns(pl.col(name).str.split(";")).explode(name).group_by(name).agg(pl.sum("len"))
    queries.append(counts)
print(sum(map(len, pl.collect_all(queries))))
