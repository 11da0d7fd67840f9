"""Only the people and weights of every answer and option within each banner, with polars' lazy engine.

`apart` groups once for each banner. `joint` groups by all of them at once, and then adds up.
"""

import sys

import polars as pl

path, plan, engine, *banners = sys.argv[1:]
table = pl.scan_parquet(path)
counted = pl.len().alias("people"), pl.sum("weight")
added = pl.sum("people"), pl.sum("weight")
names = [name for name in table.collect_schema().names() if name != "weight"]
contexts = [banners] if plan == "joint" else [[banner] for banner in banners]
jobs = [(name, context) for name in names for context in contexts if context != [name]]
queries = [table.group_by(*dict.fromkeys([name, *context])).agg(counted) for name, context in jobs]
cells = 0
for (name, context), counts in zip(jobs, pl.collect_all(queries, engine=engine), strict=True):
    options = counts.with_columns(pl.col(name).str.split(";")).explode(name) if name.startswith("m") else counts
    cells += sum(len(options.group_by(name, banner).agg(added)) for banner in context if banner != name)
print(cells)
