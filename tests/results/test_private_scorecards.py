from conftest import rows

import ruleql


def test_results_without_rows_do_not_tell_a_small_groups_exact_rate():
    """Of an empty scorecard, both Brier scores follow from the group's rate alone."""

    def figures(in_a, in_b):
        lines = "".join(
            f"| x | {team} | {'yes' if at < harassed else 'no'} |\n"
            for team, size, harassed in (("a", 6, in_a), ("b", 21, in_b), ("c", 40, 20 - in_a - in_b))
            for at in range(size)
        )
        spec = f"""source s = rows {{\n| f | team | harassed |\n{lines}}}
        profile P from s {{ optional * }}
        table T from P {{ conditions f; decision harassed }}
        scorecard c from T {{ folds 0; by team }}
        apply c to s"""
        return rows(ruleql.run(spec, rows=False), "from validations where segment in ('a', 'b') order by segment")

    assert figures(0, 4) == figures(1, 6) != []
