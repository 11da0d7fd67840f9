"""`count by`: one row for several people."""

from conftest import rows
from examples import example

import ruleql


def test_a_count_is_so_many_rows():
    short = example(4, rows=60, columns=4)
    repeated = [x for x, times in enumerate(short.times) for _ in range(times)]
    long = short._replace(
        table=[short.table[x] for x in repeated], decisions=[short.decisions[x] for x in repeated], times=repeated
    )
    statements = (
        "evaluate P\nrules a from T { method search }\nrules b from T { min support 3 }\nreduce T\nimplications T"
    )
    counted, spelt_out = ruleql.run(short.spec(statements, "counted")), ruleql.run(long.spec(statements))
    for table in ("features", "feature_values", "rules", "approximations", "condition_roles", "implications", "trees"):
        assert rows(counted, f"from {table}") == rows(spelt_out, f"from {table}") != []
