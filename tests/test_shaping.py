"""From cells to answers: spellings, sets, numbers, and the rows that count."""

import pytest
from conftest import counts, notes, rows

import ruleql


def profiled(table, settings, source=""):
    lines = "".join(f"| {line} |\n" for line in table.split(" / "))
    return ruleql.run(f"source s = rows {{\n{lines}}} {{ {source} }}\nprofile P from s {{ {settings} }}\nevaluate P")


@pytest.mark.parametrize(
    ("cells", "clauses", "expected"),
    [
        (
            "007 / 7 / 2.0 / 2 / 3.10 / 3.1 / NA / None",
            "",
            {"2": 2, "3.1": 1, "3.10": 1, "007": 1, "7": 1, "NA": 1, "None": 1},
        ),
        ("Huế / HUẾ / Hue\u0302\u0301 / Hue / a  b / A\xa0b", "", {"A b": 2, "Hue": 1, "Huế": 3}),
        ("Aa / AA / aa / aa", "exact", {"AA": 1, "Aa": 1, "aa": 2}),
        ("a / A / a", "in {a, A}", {"a": 2, "A": 1}),
        ("1 / one / 2.0 / what", 'in {low = 1 | "ONE", high = 2} otherwise other', {"low": 2, "high": 1, "other": 1}),
        ("a / z", "in {a} otherwise missing", {"a": 1}),
        ("a;b;b / {b, a} / {} / c; / none / a;NA", "set empty {none} missing {NA}", {"a": 3, "b": 2, "c": 1}),
        (
            "Books, articles, Friends / Books / Friends,Books",
            'set split "," in {Books, "Books, articles", Friends}',
            {"Books": 2, "Books, articles": 1, "Friends": 2},
        ),
        ("4,5 / 7,25 / 5 / 1.234,5", "bins {low < 5, mid <= 7.25, high}", {"low": 1, "mid": 2, "high": 1}),
        ("1,234 / 2.5 / −3", "bins {low < 1000, high}", {"low": 2, "high": 1}),
        ("$1,397.00 / $42.50 / -$5", "bins {low < 1000, high}", {"low": 2, "high": 1}),
        ("57% / 80% / 92,5 %", "bins {low <= 57%, mid < 0.9, high}", {"low": 1, "mid": 1, "high": 1}),
        ("10 / 9 / 2,5", "ordered", {"2.5": 1, "9": 1, "10": 1}),
    ],
)
def test_values(cells, clauses, expected):
    assert list(counts(profiled(f"f / {cells}", f"optional f {clauses}"))["f"].items()) == list(expected.items())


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


def test_a_decimal_mark_settles_the_ambiguous():
    for mark, expected in ((",", {"a": 1, "b": 0}), (".", {"a": 0, "b": 1})):
        assert counts(profiled("f / 1,234", "optional f bins {a < 9, b}", f'decimal "{mark}"')) == {"f": expected}
    results = profiled("f | w / a | 0,5 / b | 1,5", "weight by w; optional f")
    assert rows(results, "select share from feature_values") == [pytest.approx((0.25,)), pytest.approx((0.75,))]


@pytest.mark.parametrize(
    ("table", "settings"),
    [
        ("id | t / 1 | a;b / 2 | b / 3 | ", "key id; optional t set"),
        ("id | t: a | t: b / 1 | a | b / 2 |  | b / 3 |  | ", 'key id; optional t from columns "t: *"'),
        ("id | a | b / 1 | TRUE | 1 / 2 | false | 1.0 / 3 | No | 0", "key id; optional t from columns 2..3"),
        ("id | a | b / 1 | 1 | 1 / 2 | -1 | 1 / 3 | -1 | -1", 'key id; optional t from columns "*" ticked {1}'),
        ("id | a | b | b / 1 | x | x | this / 2 |  |  | that / 3 |  |  | ", 'key id; optional t from columns "*"'),
        ("id | t / 1 | a / 2 | b / 1.0 | b / 3 |  / 1 | A / 2 | ", "group by id; optional t set in {a, b}"),
        ("id | a | b / 1 | x |  / 1 |  | x / 2 |  | x / 3 |  | ", 'group by id; optional t from columns "*"'),
    ],
)
def test_three_layouts_of_one_multi_select(table, settings):
    results = profiled(table, settings + " }\ntable T from P { conditions *")
    assert counts(results) == {"t": {"a": 1, "b": 2}}
    assert rows(results, "select object, t from data.T") == [("1", ["a", "b"]), ("2", ["b"]), ("3", None)]


def test_an_option_called_no_can_be_ticked():
    assert counts(profiled("q - Yes | q - No / Yes | No /  | No", 'optional q from columns "q - *"')) == {
        "q": {"Yes": 1, "No": 2}
    }
    assert counts(profiled("q - Yes | q - No / Yes |  /  | No /  | No", 'optional q from columns "q - *"')) == {
        "q": {"Yes": 1, "No": 2}
    }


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
    assert set(notes(results)) == {"looks_like_set", "lone_bin", "unanswered"}


def test_numbers_with_a_decimal_comma_match_the_spec_either_way():
    results = profiled(
        "f | g / 1,5 | 1,5 / 2,5 | 2,5 / 1,5 | 3", 'where g != "2,5"; optional f in {1.5, 2.5}', 'decimal ","'
    )
    assert counts(results) == {"f": {"1.5": 2, "2.5": 0}}
