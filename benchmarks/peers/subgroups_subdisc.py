"""SubDisc's beam search for one outcome, with 20 bins and 3 conditions: PATH OUTCOME."""

import sys

import pandas as pd
import pysubdisc

table = pd.read_csv(sys.argv[1])
categories = [name for name in table if not name.startswith("n")]
table[categories] = table[categories].astype(str).fillna("missing").astype(object)
search = pysubdisc.singleNominalTarget(table, "outcome", sys.argv[2])
search.searchDepth, search.nrBins, search.minimumCoverage, search.maximumSubgroups = 3, 20, 5, 100
search.run(verbose=False)
print(search.asDataFrame().head(1))
