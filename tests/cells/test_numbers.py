"""Reading numbers. Each column is read both as a `number` and under `bins`, whose cells Python cleans one by one."""

import pytest
from conftest import rows

import ruleql

PLAIN_START = [(str(n), n) for n in range(210)]
COLUMNS = {
    "plain": ("", {"1": 1, "-2.5": -2.5, "+3": 3, "2e3": 2000, ".5": 0.5, "007": 7, "-0": 0, "": None}),
    "decimal commas": ("", {"1,5": 1.5, "-0,25": -0.25, "1,234": 1.234, "7": 7}),
    "thousands commas": ("", {"1,234.5": 1234.5, "1,234": 1234, "12,345,678": 12345678, "0.5": 0.5}),
    "thousands points": ("", {"1.234,5": 1234.5, "1.234": 1234, "0,5": 0.5}),
    "other thousands marks": ("", {"1 234.5": 1234.5, "1'234": 1234, "2\u00a0000": 2000, "0.5": 0.5}),
    "dollars": ("", {"$1,200.50": 1200.5, "$3": 3, "-$4": -4, "0": 0}),
    "euros": ("", {"1.200,50 €": 1200.5, "3 €": 3, "2,5€": 2.5}),
    "dong": ("", {"1.200.000đ": 1200000, "50.000 đ": 50000}),
    "percentages": ("", {"85%": 0.85, "85.5%": 0.855, "7 %": 0.07, "-2%": -0.02, "100%": 1}),
    "padding": ("", {"  4 ": 4, "\t5.5": 5.5, "6\u00a0": 6, "−7": -7, " ": None}),
    "markers": ('missing {99, "n/a"} unknown {-1}', {"99": None, "99.0": None, "N/A": None, "-1": None, "98": 98}),
    "reads": (
        'reads {"Less than 1" = 0.5, "60+" = 60, 99 = 0}',
        {"less than  1": 0.5, "60+": 60, "99": 0, "3": 3, "*": None},
    ),
    "special words as markers": ("missing {inf, nan}", {"inf": None, "NaN": None, "1": 1}),
}
CASES = {name: (clauses, list(cells.items())) for name, (clauses, cells) in COLUMNS.items()} | {
    "commas only later": ("", [*PLAIN_START, ("1,5", 1.5), ("1.234", 1234)]),
    "thousands only later": ("", [*PLAIN_START, ("1,234.5", 1234.5), ("2,000", 2000)]),
    "a currency only later": ("", [*PLAIN_START, ("$5", 5)]),
    "points that later turn out to group": ("", [("1.234", 1234)] * 210 + [("1.234,5", 1234.5)]),
    "plain only later": ("", [("$1,200.50", 1200.5)] * 210 + [("7", 7), ("1e2", 100)]),
}


def column(write, cells):
    write("d.csv", "id;x\n" + "".join(f"{n};{cell}\n" for n, cell in enumerate(cells)))


def spec(settings):
    return f'source s = "d.csv"\nprofile P from s {{ {settings} }}\nevaluate P\ntable T from P {{ conditions * }}'


@pytest.mark.long_after(6)
@pytest.mark.parametrize("case", CASES)
def test_a_number_is_read_as_bins_read_it(run, write, case):
    clauses, pairs = CASES[case]
    cells, numbers = zip(*pairs, strict=True)
    column(write, cells)
    limits = sorted(set(numbers) - {None})
    # A number that is read a little too high or too low falls into another bin.
    ends = [f"{100 * limit:g}%" if case == "percentages" else limit for limit in limits]
    bins = ", ".join(f"under{at} < {end}, at{at} <= {end}" for at, end in enumerate(ends))
    results = run(spec(f"key id; optional x number {clauses}; optional b from x bins {{{bins}, over}} {clauses}"))
    expected = [(number, None if number is None else f"at{limits.index(number)}") for number in numbers]
    assert rows(results, "select x, nullif(b, '*') from data.T order by object::int") == expected
    assert len(rows(results, "select distinct answered, missing, unknown from features")) == 1


@pytest.mark.parametrize("word", ["many", "inf", "-Infinity", "nan", "1_000", "0x10", "1,2,3"])
def test_a_word_among_numbers_is_an_error_with_its_line(run, write, word):
    column(write, [*range(210), word, 5])
    with pytest.raises(
        ruleql.DataError, match=r"(?s)d\.csv:212: .*reads.*missing|d\.csv:212: .*missing.*reads"
    ) as raised:
        run(spec("optional x number"))
    assert word in raised.value.diagnostics[0].message


def test_a_number_beyond_a_double_is_an_error_with_its_line(run, write):
    column(write, [1, "1e999"])
    with pytest.raises(ruleql.DataError, match=r"d\.csv:3: .*too large"):
        run(spec("optional x number"))


def test_an_ambiguous_mark_is_an_error_until_the_source_declares_it(run, write):
    column(write, ["1,234", "5"])
    with pytest.raises(ruleql.DataError, match=r"(?s)d\.csv:2: .*decimal"):
        run(spec("optional x number"))
    for mark, number in ((",", 1.234), (".", 1234)):
        results = run(spec("optional x number").replace('.csv"', f'.csv" {{ decimal "{mark}" }}'))
        assert rows(results, "select x from data.T order by object") == [(number,), (5,)]


VISITS = """source s = rows {
    | person | works | pay     | score |
    | a      | yes   | $1,200.50 | 85% |
    | a      | yes   | $1200.5 | 85.0% |
    | b      | no    | none    | 80%   |
    | c      | yes   |         | 80.5% |
    | c      | yes   | $7      |       |
    | d      | yes   | $900    | 10%   |
}
"""


@pytest.mark.parametrize(
    ("settings", "when", "expected"),
    [
        ("", "when works = yes", [1200.5, 1200.5, None, None, 7, 900]),
        ("where works = yes", "", [1200.5, 1200.5, None, 7, 900]),
        ("where score > 80%", "", [1200.5, 1200.5, None]),
        ("where works = yes and pay < 1000", "", [7, 900]),
        ("group by person", "when works = yes", [1200.5, None, 7, 900]),
    ],
)
def test_only_the_cells_that_count_are_read(settings, when, expected):
    features = (
        f"optional score number; optional pay number {when}; optional b from pay bins {{low < 1000, high}} {when}"
    )
    results = ruleql.run(
        f"{VISITS}profile P from s {{ {features}; {settings} }}\nevaluate P\ntable T from P {{ conditions * }}",
    )
    binned = [(pay, pay and ("low" if pay < 1000 else "high")) for pay in expected]
    assert rows(results, "select pay, b from data.T order by object") == binned
    assert (
        len(rows(results, "select distinct answered, missing, not_asked from features where feature <> 'score'")) == 1
    )


def test_the_rows_of_one_object_must_agree_on_a_number():
    with pytest.raises(ruleql.DataError, match="score"):
        ruleql.run(VISITS + "profile P from s { group by works; optional score number }\nevaluate P")
