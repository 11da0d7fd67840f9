"""`refine`: a spec with the verdicts carried out."""

import pytest
from conftest import counts, rows

import ruleql

DATA = """source s = rows {
    | same | shift | grade | age | city | d | times |
    | a    | am    | 1     | 10  | x    | p | 1     |
    | a    | pm    | 2     | 25  | y    | p | 40    |
    | a    | eve   | 3     | 35  | z    | p | 30    |
    | a    | night | 4     | 45  | w    | q | 30    |
}
"""


def test_refine_carries_out_the_verdicts_and_keeps_the_rest():
    spec = f"""{DATA}domain Shift = {{am, noon, pm, eve, night}}
# Mine.
profile P from s {{
    count by times
    optional same   # mine too
    optional shift   in Shift
    optional grade   ordered
    optional age     bins {{child < 18, young < 30, mid < 40, old < 90, ancient}}
    optional *
}}
evaluate P
"""
    refined = ruleql.refine(spec)
    assert counts(ruleql.run(refined)) == {
        "shift": {"pm": 40, "eve": 30, "night": 30, "other": 1},
        "grade": {"1 to 2": 41, "3": 30, "4": 30},
        "age": {"child to young": 41, "mid": 30, "old to ancient": 30},
        "city": {"w": 30, "y": 40, "z": 30, "other": 1},
        "d": {"p": 71, "q": 30},
    }
    assert refined.startswith(spec[: spec.index("    optional same")])
    assert all(
        text in refined
        for text in ("# mine too", "# Removed same: 100% answer a", "merged am (1) into other", "dropped noon")
    )
    assert ruleql.refine(refined) == refined


def test_refine_keeps_what_other_statements_need():
    statements = "table T from P { conditions same, shift; decision d }\nrules r from T { if shift = am then d = p }"
    refined = ruleql.refine(
        f"{DATA}profile P from s {{ count by times; optional same; optional also from same; optional shift; optional d }}\n{statements}"
    )
    assert "{ count by times; optional same; optional shift; optional d }" in refined and "table T names it" in refined
    assert rows(ruleql.run(refined), "select n_a from rules") == [(1,)]


def test_refine_does_not_merge_a_rare_value_that_predicts():
    lines = "".join(f"| {value} | pass | 150 |\n| {value} | fail | 50 |\n" for value in "abcd")
    lines += "| telling | fail | 12 |\n| idle | pass | 6 |\n| idle | fail | 2 |\n"
    spec = f"""source s = rows {{\n| f | d | n |\n{lines}}}
    profile P from s {{ count by n; optional f; mandatory d }}
    evaluate P
    table T from P {{ conditions f; decision d }}"""
    values = rows(ruleql.run(ruleql.refine(spec)), "select value from feature_values where feature = 'f'")
    assert values == [("a",), ("b",), ("c",), ("d",), ("telling",), ("other",)]


@pytest.mark.parametrize(
    ("bins", "expected"),
    [
        ('"under 18" < 18, "18-29" < 30, "30-39" < 40, "40+"', ["under 30", "30-39", "40+"]),
        ('"up to 25" <= 25, "26-30" <= 30, "31-40" <= 40, "41-50" <= 50, "51+"', ["at most 30", "31-40", "over 40"]),
    ],
)
def test_a_widened_bin_is_named_by_its_new_limits(bins, expected):
    refined = ruleql.refine(f"{DATA}profile P from s {{ count by times; optional age bins {{{bins}}} }}\nevaluate P")
    assert list(counts(ruleql.run(refined))["age"]) == expected


@pytest.mark.parametrize("exception", ["same", '"sa*"'])
def test_an_exception_still_fits_a_feature(exception):
    profile = "profile P from s { count by times; optional same; optional age number; optional d }"
    refined = ruleql.refine(f"{DATA}{profile}\ntable T from P {{ conditions * except {exception}; decision d }}")
    assert "the `except` of table T names it" in refined
    ruleql.run(refined).close()


def test_a_dominated_number_goes_and_the_persons_stay():
    lines = "".join(f"| p{at // 2} | {7 if at else 9} | {at} |\n" for at in range(100))
    profile = "profile P from s { cluster by person; optional flat number; optional score number; optional * }"
    refined = ruleql.refine(f"source s = rows {{\n| person | flat | score |\n{lines}}}\n{profile}\nevaluate P")
    assert "Removed flat: 99% answer 7," in refined
    assert rows(ruleql.run(refined), "select feature, persons from features, profiles") == [("score", 50)]


def test_binned_numbers_that_a_where_compares_stay():
    profile = "profile P from s { optional years from age bins {any < 99, more}; optional d; where years > 20 }"
    refined = ruleql.refine(f"{DATA}{profile}\nevaluate P")
    assert rows(ruleql.run(refined), "select objects from profiles") == [(3,)]


def test_a_removed_feature_leaves_no_comment_about_nothing():
    features = "optional same  # one letter\n    optional shift\n    optional none  # nobody answered"
    table = "| same | shift | none |\n" + "| a | am | |\n| a | pm | |\n" * 3
    refined = ruleql.refine(f"source s = rows {{\n{table}}}\nprofile P from s {{\n    {features}\n}}\n")
    same, shift, none = (line.strip() for line in refined.splitlines()[-4:-1])
    assert same.startswith("# Removed same: 100% answer a") and same.endswith("  # one letter")
    assert (shift, none) == ("optional shift", "# Removed none: nobody answered.")
