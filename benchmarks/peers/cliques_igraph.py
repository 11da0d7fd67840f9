"""The tolerance graph of the distinct rows, block by block, and igraph's maximal cliques of it."""

import sys

import igraph
import numpy as np
import polars as pl

table = pl.read_csv(sys.argv[1], infer_schema=False).drop("outcome").unique()
sets = [name for name in table.columns if name.startswith("m")]
for name in sets:
    masks = {cell: sum(1 << int(option[6:]) for option in cell.split(";")) for cell in table[name].unique()}
    table = table.with_columns(pl.col(name).replace_strict(masks, return_dtype=pl.UInt16))
cliques = 0
for block in table.partition_by([name for name in table.columns if name not in sets]):
    tolerant = np.ones((len(block), len(block)), bool)
    for name in sets:
        bits = block[name].to_numpy()
        tolerant &= bits[:, None] & bits != 0
    cliques += len(igraph.Graph(len(block), np.argwhere(np.triu(tolerant, 1))).maximal_cliques())
print(cliques)
