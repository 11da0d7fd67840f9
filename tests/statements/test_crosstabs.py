"""Crosstabs and alike questions against brute force, on a synthetic survey with weights, sets, numbers and gaps."""

import zipfile
from fractions import Fraction
from itertools import combinations
from random import Random
from xml.etree import ElementTree

import number_twins
import numpy as np
import polars as pl
import pytest
import twins
from conftest import rows
from reports import page, terminal
from scipy import stats

import ruleql
from ruleql import limits

PROFILE = """source s = "given"
profile P from s {
    optional site; optional tools set; optional age number; optional pay number; optional mood ordered
    optional calm ordered; optional size in {s, m, l} ordered otherwise other; optional shift; WEIGHT
}
"""
SIZES = ["s", "m", "l"]
ORDERED = {"age", "pay", "mood", "calm", "size"}


def survey():
    random, people = Random(1), []
    for _ in range(120):
        age = random.randint(18, 70)
        mood = min(max(round(age / 15 + random.gauss(0, 1)), 1), 5)
        person = {
            "site": random.choice("aab" if age < 40 else "bcc"),
            "tools": frozenset(random.sample("xyz", random.randint(0, 2))),
            "age": age,
            "pay": age * age + random.randrange(3000),
            "mood": mood,
            "calm": 6 - mood + random.randint(0, 2),
            "size": random.choice([SIZES[age // 25]] * 3 + ["other", "m"]),
            "shift": random.choice(["day", "night"] if mood > 2 else ["day"]),
        }
        answers = {name: answer if random.random() > 0.15 else None for name, answer in person.items()}
        people.append(answers | {"w": random.choice([1, 1, 2, 5])})
    return people


def text(answer):
    return ";".join(sorted(answer)) or "{}" if isinstance(answer, frozenset) else answer


@pytest.fixture(scope="module", params=["plain", "weighted"])
def surveyed(request):
    people = survey()
    frame = pl.DataFrame([{name: text(answer) for name, answer in person.items()} for person in people])
    spec = PROFILE.replace("WEIGHT", "weight by w" * (request.param == "weighted"))
    spec += "evaluate P { alike 0.3 }\ncrosstab P { rows site, tools, age; by site, tools }"
    with ruleql.run(spec, sources={"s": frame}) as results:
        yield results, people if request.param == "weighted" else [person | {"w": 1} for person in people]


def numbers(people, name):
    return [(Fraction(person[name]), person["w"]) for person in people if person[name] is not None]


def checks_by_value(people, name):
    if name == "age":
        (_, low), (_, high) = number_twins.ends(numbers(people, name))
        return {f"<= {low}": lambda age: age <= low, f"> {high}": lambda age: age > high}
    return {value: lambda answer, value=value: value in answer for value in ("xyz" if name == "tools" else "abc")}


def cells(people, name, by):
    answered = [person for person in people if person[name] is not None and person[by] is not None]
    for value, holds in checks_by_value(people, name).items():
        for group, is_member in checks_by_value(people, by).items():
            sides = [[person for person in answered if is_member(person[by]) == side] for side in (True, False)]
            inside, others = ([twins.Row(holds(person[name]), weight=person["w"]) for person in side] for side in sides)
            p = min(1, 2 * min(twins.p_value(inside, others, decision) for decision in (True, False)))
            share, others_share = (float(twins.rate_and_size(side, True)[0]) for side in (inside, others))
            mean = float(number_twins.mean(numbers(sides[0], name))) if name == "age" else None
            counts = sum(row.decision for row in inside), len(inside), len(others)
            yield (name, value, by, group), (*counts, share, others_share, *twins.interval(inside, True), mean, p)


def test_cells_agree_with_brute_force(surveyed):
    results, people = surveyed
    panels = [("site", "tools"), ("tools", "site"), ("age", "site"), ("age", "tools")]
    expected = dict(cell for panel in panels for cell in cells(people, *panel))
    adjusted = stats.false_discovery_control([float(cell[-1]) for cell in expected.values()])
    columns = "people, base_people, others_people, share, others_share, share_low, share_high, mean, p_value"
    stored = rows(
        results, f"select feature, value, by_feature, by_value, {columns}, p_adjusted, differs from crosstabs"
    )
    found = {row[:4]: row[4:] for row in stored}
    assert found.keys() == expected.keys()
    assert min(adjusted) < 0.05
    for (key, cell), p in zip(expected.items(), adjusted, strict=True):
        differs = None if p >= 0.05 else "higher" if cell[3] > cell[4] else "lower"
        assert found[key] == pytest.approx((*cell, p, differs), abs=1e-9), key


def strength(people, first, second):
    """A person of weight 5 is written out five times."""
    is_ranked = {first, second} <= ORDERED

    def level(person, name):
        answer = person[name]
        if name == "size" and is_ranked:
            return SIZES.index(answer) if answer in SIZES else None
        if name in fifths and answer is not None and not is_ranked:
            return sum(answer > cut for cut in fifths[name])
        return answer

    fifths = {
        name: [number_twins.quantile(numbers(people, name), Fraction(i, 5)) for i in range(1, 5)]
        for name in {first, second} & {"age", "pay"}
    }
    both = [(level(p, first), level(p, second), p["w"]) for p in people]
    x, y, w = map(np.array, zip(*(row for row in both if None not in row), strict=True))
    x, y = np.repeat(x, w), np.repeat(y, w)
    if is_ranked:
        return len(w), stats.spearmanr(x, y).statistic
    table = stats.contingency.crosstab(x, y).count
    n, (r, k) = w.sum() ** 2 / (w @ w), table.shape
    excess = stats.chi2_contingency(table, correction=False).statistic / table.sum() - (r - 1) * (k - 1) / (n - 1)
    return len(w), (max(excess, 0) / (min(r - (r - 1) ** 2 / (n - 1), k - (k - 1) ** 2 / (n - 1)) - 1)) ** 0.5


def test_pairs_agree_with_scipy(surveyed):
    results, people = surveyed
    names = ["site", "age", "pay", "mood", "calm", "size", "shift"]
    every = {pair: strength(people, *pair) for pair in combinations(names, 2)}
    expected = {pair: found for pair, found in every.items() if abs(found[1]) >= 0.3}
    stored = rows(results, "select feature, other, n, if(is_reversed, -strength, strength) from feature_pairs")
    assert [row[:2] for row in stored] == list(expected)
    assert 5 < len(expected) < len(every)
    for row in stored:
        assert row[2:] == pytest.approx(expected[row[:2]])


def test_numbers_that_agree_only_where_both_were_answered_are_found():
    """Among the 100 who answered both, the overall ranks of each are nearly all alike but for a far-off one."""
    a = [*range(99), 10**6, *range(1000, 3000), *[None] * 2000]
    b = [-(10**6), *range(99), *[None] * 2000, *range(-3000, -1000)]
    spec = 'source s = "given"\nprofile P from s { optional a number; optional b number }\nevaluate P { alike 0.9 }'
    with ruleql.run(spec, sources={"s": pl.DataFrame({"a": a, "b": b})}) as results:
        assert rows(results, "select n, round(strength, 9) from feature_pairs") == [(100, 1)]


PLANTED = """source s = "d.csv"
profile P from s { optional site; optional plan; optional copy; optional note }
"""


@pytest.fixture
def planted(write):
    groups = {"north,=1+1,a,": 45, "north,<b>[red],b,hi": 15, "south,=1+1,a,": 10, "south,<b>[red],b,yo": 40}
    lines = [
        line for line, times in (groups | {"east,=1+1,a,hi": 3, "east,<b>[red],b,yo": 3}).items() for _ in range(times)
    ]
    write("d.csv", "\n".join(["site,plan,copy,note", *lines]))


def test_the_reports_lead_with_differences_and_advice(planted, run, tmp_path):
    results = run(PLANTED + "evaluate P { alike 0.9; by site }\ncrosstab P { rows plan; by site }")
    said = " ".join(terminal(results).split())
    assert "Where “site” is south, “plan” is <b>[red] for 80% of 50 people, against 27% of 66 others." in said
    assert "“plan” and “copy”: strength 1.00, among 116 people" in said
    assert "“note”: 47% gave no answer" in said
    assert "the widest gap is that" in said
    assert "6*" in said
    assert "<b>[red]" not in results.html("vi")
    assert rows(
        results, "pivot (select value, by_value, people from crosstabs) on by_value using sum(people) order by 1"
    ) == [
        ("<b>[red]", 3, 15, 40),
        ("=1+1", 3, 45, 10),
    ]
    assert rows(results, "pivot (select 'Huế;' as a, 1 as b) on a using sum(b); -- one row") == [(1,)]
    for writing in ("create temp table t as pivot crosstabs on by_value", "create temp table t (a int); select 1"):
        with pytest.raises(ruleql.SpecError, match="only be queried"):
            results.sql(writing)
    results.to_xlsx(tmp_path / "r.xlsx")
    with zipfile.ZipFile(tmp_path / "r.xlsx") as book:
        sheet = ElementTree.fromstring(book.read("xl/worksheets/sheet1.xml"))
    grid = [["".join(cell.itertext()) for cell in row] for row in sheet.findall(".//{*}row")]
    assert sorted(grid[3][2:], key=int) == ["6", "50", "60"]
    assert {row[0] for row in grid[-2:]} == {"=1+1", "<b>[red]"}
    assert not sheet.findall(".//{*}f")


def test_two_sources_read_as_what_changed(run, write):
    write("a.csv", "plan\n" + "old\n" * 40)
    write("b.csv", "plan\n" + "old\n" * 30 + "new\n" * 20)
    results = run(
        'source a = "a.csv"; source b = "b.csv"\nprofile P from a, b { optional plan }\ncrosstab P { by source }'
    )
    said = " ".join(terminal(results).split())
    assert "What changed" in said
    assert "“plan” is old for 100% of 40 people in a, and for 60% of 50 people in b." in said


def test_refine_notes_pairs_and_keeps_both(planted, write):
    refined = ruleql.refine(write("s.rql", PLANTED + "evaluate P { alike 0.9 }"))
    assert "# copy is much like plan (1.00)" in refined
    assert "optional plan; optional copy" in refined
    assert ruleql.refine(write("again.rql", refined)) == refined


def test_init_drafts_alike(planted, tmp_path):
    assert "evaluate Record { alike 0.7 }" in ruleql.init(tmp_path / "d.csv")


def test_nobody_to_compare(run, write):
    write("d.csv", "a,b,c,n\nx,,,7\ny,,,7\n")
    profile = 'source s = "d.csv"\nprofile P from s { optional n number; optional * }\n'
    results = run(profile + "evaluate P { alike 0.5 }\ncrosstab P { by a, b }")
    assert rows(results, "select feature, value, by_value, mean from crosstabs") == [
        ("n", "7", "x", 7),
        ("n", "7", "y", 7),
    ]
    assert "chance" in terminal(results)
    assert page(run(profile + "crosstab P { rows c; by b }"))


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("crosstab P", "no groups to compare"),
        ("crosstab P { rows site; by site }", "no feature left"),
        ("crosstab P { by site, site }", "already in this list"),
        ("crosstab P { rows plna; by site }", "no feature named plna"),
        ("evaluate P { alike 70 }", "must be a share"),
        ("crosstab P { by site }", "would have 18 cells"),
    ],
)
def test_mistakes(planted, run, monkeypatch, statement, message):
    monkeypatch.setattr(limits, "CROSSTAB_CELLS", 10)
    with pytest.raises((ruleql.SpecError, ruleql.DataError), match=message):
        run(PLANTED + statement)
