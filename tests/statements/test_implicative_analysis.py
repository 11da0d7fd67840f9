"""Pairs, significant levels and carriers against their twins, under weights, sets, grades and missing cells."""

from collections import Counter
from random import Random

import implication_twins
import numpy as np
import pytest
import twins
from conftest import rows
from scipy import stats

import ruleql
from ruleql.mining.variables import Variables

STEPS = ["low", "mid", "high"]
SPEC = """source s = rows {{
| id | person | w | times | pet | tools | mood | mark | team |
{lines}
}}
profile P from s {{
    key id; {design}
    optional pet; optional tools set; optional team
    optional mood in {{low, mid, high}} otherwise other ordered graded
    optional mark number graded
}}
table T from P {{ conditions {conditions} }}
implications T {{ describe by team }}"""
DESIGNS = {
    "plain": ("", "pet, tools"),
    "graded": ("cluster by person", "*"),
    "weighted": ("weight by w; count by times", "*"),
}


def survey():
    """Synthetic: every answer leans on one trait, and some are missing or unknown."""
    random, people = Random(4), []
    for number in range(70):
        trait = random.random()
        answers = {
            "pet": "cat" if random.random() < trait else random.choice(["dog", "fish"]),
            "tools": ";".join(tool for tool in ("pen", "ink", "awl") if random.random() < trait) or "{}",
            "mood": random.choice([STEPS[int(trait * 3)]] * 3 + [*STEPS, "odd"]),
            "mark": f"{(trait + random.random()) / 2:.2f}",
            "team": "a" if trait > random.uniform(0.3, 0.7) else "b",
        }
        answers = {name: random.choice([cell] * 12 + ["", "*"]) for name, cell in answers.items()}
        design = {"id": number, "person": number % 60, "w": random.choice([1, 2, 5]), "times": random.choice([1, 2])}
        people.append(design | answers)
    return people


def variables_of(people):
    def each(feature, grade):
        return [None if person[feature] in ("", "*", "odd") else grade(person[feature]) for person in people]

    found = {"mood": each("mood", lambda cell: STEPS.index(cell) / 2), "mark": each("mark", float)}
    for name in ("pet = cat", "pet = dog", "pet = fish", "team = a", "team = b"):
        found[name] = each(name.split()[0], lambda cell, name=name: int(cell == name.split()[2]))
    for tool in ("pen", "ink", "awl"):
        found[f"tools has {tool}"] = each("tools", lambda cell, tool=tool: int(tool in cell))
    return found


class Case:
    def __init__(self, name):
        (design, conditions), people = DESIGNS[name], survey()
        lines = "\n".join(f"| {' | '.join(map(str, person.values()))} |" for person in people)
        self.spec = SPEC.format(lines=lines, design=design, conditions=conditions)
        self.results = ruleql.run(self.spec)
        self.people = [twins.Row("", *((p["times"], p["w"]) if name == "weighted" else ())) for p in people]
        sizes = np.array(list(Counter(person["person"] for person in people).values()))
        self.factor = sizes.sum() / (sizes @ sizes) if name == "graded" else 1
        self.variables = variables_of(people)
        self.teams = {team: self.variables.pop(team) for team in ("team = a", "team = b")}
        if conditions != "*":
            del self.variables["mood"], self.variables["mark"]
        self.pairs = {(pair["a"], pair["b"]): pair for pair in self.results.records("from implications")}

    def tree(self, kind):
        found = rows(self.results, f"select members, significant from trees where kind = '{kind}' order by level")
        return [members for members, _ in found], [at + 1 for at, (_, marked) in enumerate(found) if marked]

    def measure(self, name):
        return {ends: pair[name] for ends, pair in self.pairs.items()}


@pytest.fixture(scope="module", params=DESIGNS)
def case(request):
    return Case(request.param)


def test_pairs_are_counted_and_tested_among_those_who_answered_both(case):
    names = case.variables
    assert set(case.pairs) == {(a, b) for a in names for b in names if a != b and not a[:3] == b[:3] == "pet"}
    p_values = []
    for (a, b), pair in case.pairs.items():
        sides = names[a], names[b], case.people
        found = [pair[name] for name in ("n", "n_a", "n_b", "n_ab", "implication_index")]
        assert found == pytest.approx(implication_twins.counts_and_index(*sides))
        test = implication_twins.correlation_p if {a, b} & {"mood", "mark"} else implication_twins.fisher_p
        p_values.append(test(*sides, case.factor))
    adjusted = stats.false_discovery_control(p_values)
    assert list(case.measure("p_adjusted").values()) == pytest.approx(adjusted)
    assert list(case.measure("reliable").values()) == list(adjusted < 0.05)


@pytest.mark.parametrize("kind", ["similarity", "cohesion"])
def test_significant_levels(case, kind):
    merges, marked = case.tree(kind)
    order = implication_twins.pair_order(case.variables, case.people, case.measure(kind))
    assert marked == implication_twins.significant_levels(merges, order) != []


def test_who_carries_each_class(case):
    (merges, levels), weights = case.tree("cohesion"), np.array(twins.scaled_weights(case.people))
    p_values = []
    for level in levels:
        expected = implication_twins.carriers(merges, level, case.variables, case.measure("intensity"), weights)
        query = f"select contribution, typicality, optimal from tree_objects where level = {level} order by object::int"
        assert pytest.approx(np.array(expected), abs=1e-7) == np.array(rows(case.results, query)).T
        [(size,)] = rows(case.results, f"select size from tree_classes where level = {level}")
        assert size == pytest.approx(weights @ expected[2])
        optimal = expected[2].astype(int).tolist()
        p_values += [implication_twins.fisher_p(t, optimal, case.people, case.factor) for t in case.teams.values()]
    found = rows(case.results, "select p_adjusted from tree_groups order by level, condition")
    assert np.ravel(found) == pytest.approx(stats.false_discovery_control(p_values))


def test_the_sql_that_a_cluster_runs_finds_the_same_carriers(case, monkeypatch):
    """Only the pairs need Spark's own SQL."""
    sums = Variables.sums
    monkeypatch.setattr("ruleql.statements.implications._cluster", lambda table: table.relation)
    monkeypatch.setattr(Variables, "sums_on_cluster", lambda variables, _: sums(variables))
    by_sql = ruleql.run(case.spec)
    for query in ("select level, n, size, people from tree_classes", "select level, n_ab, p_value from tree_groups"):
        assert np.array(rows(by_sql, query)) == pytest.approx(np.array(rows(case.results, query)))


def test_the_report_leads_with_reliable_edges_and_sets_the_others_apart():
    """Synthetic: a goes with b in 200 people, and c with d only in the ten who answered them."""
    lines = [f"| {n % 2} | {n % 2} |   |   |" for n in range(200)]
    lines += [f"|   |   | {c} | {d} |" for c, d in ["xx"] * 3 + ["xy", "yx"] + ["yy"] * 5]
    table = "\n".join(["| a | b | c | d |", *lines])
    results = ruleql.run(
        f"source s = rows {{\n{table}\n}}\nprofile P from s {{ optional * }}\nimplications P {{ threshold 0.7 }}"
    )
    leading, _, rest = " ".join(results.text().split()).partition("Implications that may be chance")
    assert "4 are reliable and 4 may be chance" in leading
    assert "“a” is 1 → “b” is 1 100 of 100" in leading and "“c” is" not in leading
    assert "“c” is x → “d” is x 3 of 4, against 40% overall" in rest
    assert "★" in rest and "The optimal group has 100 members" in rest


def small(profile, settings=""):
    lines = "| a | b | c |\n| 1 | x |   |\n| 2 | y |   |\n| 0 |   | x |\n| 2 |   | y |\n"
    return f"source s = rows {{\n{lines}}}\nprofile P from s {{ {profile} }}\nimplications P {{ {settings} }}"


def test_questions_that_nobody_answered_both_of_are_not_compared():
    results = ruleql.run(small("optional b; optional c"))
    assert rows(results, "from implications") == rows(results, "from tree_objects") == []
    assert "4 variables" in results.text()


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (small("optional b graded"), "only a number or a scale can be graded"),
        (small("optional a number graded"), "they run from 0 to 2"),
        (small("optional *", "describe by d"), "no feature named d"),
        (small("optional b", "describe by b"), "left to compare"),
    ],
)
def test_mistakes(spec, message):
    with pytest.raises((ruleql.SpecError, ruleql.DataError), match=message):
        ruleql.run(spec)
