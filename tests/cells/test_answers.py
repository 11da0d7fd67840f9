"""From cells to answers: spellings, sets and numbers."""

import pytest
from conftest import counts, profiled, rows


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


def test_numbers_with_a_decimal_comma_match_the_spec_either_way():
    results = profiled(
        "f | g / 1,5 | 1,5 / 2,5 | 2,5 / 1,5 | 3", 'where g != "2,5"; optional f in {1.5, 2.5}', 'decimal ","'
    )
    assert counts(results) == {"f": {"1.5": 2, "2.5": 0}}
