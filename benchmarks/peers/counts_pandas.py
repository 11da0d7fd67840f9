"""Only the frequencies of every answer and option, with pandas."""

import sys

import pandas as pd

table = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
values = 0
for name in table:
    counts = table[name].value_counts()
    if name.startswith("m"):
        options = pd.DataFrame({"option": counts.index.str.split(";"), "count": counts.to_numpy()})
        counts = options.explode("option").groupby("option")["count"].sum()
    values += len(counts)
print(values)
