"""pysubgroup's exact search on bitsets for one outcome, with 20 bins and 3 conditions: PATH OUTCOME."""

import sys

import pandas as pd
import pysubgroup as ps

table = pd.read_csv(sys.argv[1])
categories = [name for name in table if not name.startswith("n")]
table[categories] = table[categories].astype(str).astype(object)
selectors = ps.create_selectors(table, nbins=20, intervals_only=False, ignore=["outcome"])
target = ps.BinaryTarget("outcome", sys.argv[2])
# An exponent of a half ranks as the implication index does.
task = ps.SubgroupDiscoveryTask(table, target, selectors, qf=ps.StandardQF(0.5), result_set_size=100, depth=3)
print(ps.DFS(ps.BitSetRepresentation).execute(task).to_descriptions()[0])
