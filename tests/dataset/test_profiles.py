"""From a source's rows to a profile's objects: keys, `where`, `when` and faults in the data."""

import pytest
from conftest import counts, notes, profiled, rows

import ruleql


@pytest.mark.parametrize(
    ("table", "settings", "message"),
    [
        ("f / 5 / 1,234", "optional f bins {a < 9, b}", r'(?s)spec:4: .*two ways.*decimal ","'),
        ("f / 5 / absent", "optional f ordered", r"(?s)spec:4: .*not a number.*missing \{absent\}"),
        ("f / 57%", "optional f bins {a < 80, b}", "as in 80%"),
        ("f / 5 / 50", "optional f bins {a < 9}", "spec:4: .*beyond its last bin"),
        ("id | f / s1 | a / s2 | a / s1 | b", "key id; optional f", "spec:5: the key s1 repeats that of spec:3"),
        ("id | f / s1 | a /  | a", "key id; optional f", "spec:4: the key of P is blank"),
        ("id | f / 1 | a / 2 | a / 2 | b", "group by id; optional f", "spec:4: f takes one value"),
        ("q_a | q_b / 1 | -1 / -1 | 1", 'optional q from columns "q_*"', "ticked"),
        ("f | w / a | 1 / b | -2", "weight by w; optional f", "spec:4: w must be a number"),
        ("f | w / a | 1.5", "count by w; optional f", "spec:3: w must be a whole number"),
        ("f / yes", "where f = yse; optional f", r"(?s)no row is left.*f holds yes"),
    ],
)
def test_faults_in_the_data(table, settings, message):
    with pytest.raises(ruleql.DataError, match=message):
        profiled(table, settings)


def test_where_comes_before_the_domain_and_when_counts_apart():
    table = "ok | seen | film | age / y | yes | a | 30 / y | no | junk | 30 / y | yes |  | 30 / n | yes | b | ? / y | yes | b | 9"
    results = profiled(table, "where ok = y and age >= 18; optional seen; optional film in {a} when seen = yes")
    assert rows(results, "select answered, missing, not_asked from features where feature = 'film'") == [(1, 1, 1)]


def test_a_composite_key_keeps_its_parts_apart():
    results = profiled(
        "a | b | f / x\\|y | z | 1 / x | y\\|z | 1", "key a, b; optional f }\ntable T from P { conditions *"
    )
    assert rows(results, "select object from data.T") == [("x\\|y|z",), ("x|y\\|z",)]


def test_a_set_cannot_be_the_decision_of_a_table_from_a_source():
    with pytest.raises(ruleql.DataError, match="spec:3: d takes one value"):
        ruleql.run("source s = rows {\n| f | d |\n| a | x;y |\n}\ntable T from s { conditions f; decision d }")


def test_names_that_clash_in_sql_get_a_suffix():
    results = profiled(
        "object | f / a | x / A | X", "optional object exact; optional f }\ntable T from P { conditions *"
    )
    assert results["data.T"].columns == ["object", "object_weight", "object_2", "f"]
    assert results["onehot.T"].columns == ["object", "object=A", "object=a_2", "f=X"]


@pytest.mark.parametrize("largest_enum", [0, 1000])
def test_columns_with_many_values_in_every_role(monkeypatch, largest_enum):
    monkeypatch.setattr("ruleql.sources.database._LARGEST_ENUM", largest_enum)
    table = "a | b | w / " + " / ".join(f"{n} | v{n} | {n},5" for n in range(400))
    settings = (
        "where a >= 10; weight by w; optional a ordered; optional b when a < 300 }\ntable T from P { conditions *"
    )
    assert rows(profiled(table, settings), "select a, b from data.T") == [
        (str(n), f"v{n}" if n < 300 else None) for n in range(10, 400)
    ]


def test_where_takes_dates_and_answered():
    table = "day | f / 2026-01-31 23:00 | a / 2026-02-01 | b / 2026-01-02 |  / 2025-12-31 | c"
    assert counts(profiled(table, 'where day <= "2026-01-31" and f is answered; optional f')) == {"f": {"a": 1, "c": 1}}


def test_likely_slips_are_pointed_out():
    results = profiled(
        "f | n / a, b | 0.5 / a | 0.7 / b, c | 0.9 / a, c | 1 / b | ",
        "optional f; optional n bins {low < 80, high} }\nimplications P {",
    )
    assert set(notes(results)) == {"looks_like_set", "lone_bin"}


def test_where_compares_a_binned_feature_with_a_number():
    results = profiled("price / $12 / $3 / $30", "where price > 5; optional price bins {low < 20, high}")
    assert counts(results) == {"price": {"low": 1, "high": 1}}


def test_answers_that_a_when_discards_are_counted_or_refused():
    table = "party | strength / 1 | strong / 1 | weak / 1 | strong / 2 | weak / 2 | "
    results = profiled(table, "optional party; optional strength when party = 1")
    assert rows(results, "select feature, amount from notes where kind = 'when_discarded'") == [("strength", 1)]
    with pytest.raises(ruleql.DataError, match=r"(?s)(?=.*when)(?=.*strength)"):
        profiled(table, "optional party; optional strength when party = 2")
