"""Rules from classes: `classes`, `cover` and `shortest`."""

from itertools import combinations
from math import isclose
from random import Random

import pytest
import twins
from conftest import SPECS, rows
from examples import Example, example, examples
from hypothesis import given, settings

import ruleql

MEMBERS = "select list(object::int) from class_members where rule_set = '{}' group by class_id"


def members(results, name):
    return {frozenset(objects) for (objects,) in rows(results, MEMBERS.format(name))}


@pytest.mark.long_after(1)
@pytest.mark.parametrize("seed", [3, 5, 8])
def test_domains_wider_than_a_word(seed):
    wide = example(seed, rows=150, columns=2, values=200)
    results = ruleql.run(wide.spec("rules a from T\nrules b from T { method cover }"))
    assert members(results, "a") == twins.maximal_classes(wide.table)
    assert members(results, "b") == twins.greedy_cover(wide.table)


@pytest.mark.long
@settings(max_examples=10)
@given(examples())
def test_predicates_recount_and_row_order_changes_nothing(example):
    statements = "evaluate P\nrules r from T\nrules brief from T { method shortest }\nrules s from T { method search; min support 1 }"
    spec = example.spec(statements, "counted")
    results = ruleql.run(spec)
    assert members(results, "r") == twins.maximal_classes(example.table)
    for predicate, n_a in rows(results, "select distinct predicate, n_a from rules"):
        assert rows(results, f"select sum(object_weight) from data.T where {predicate}") == [(n_a,)]
    pairs = {
        (x, y)
        for x in range(len(example.table))
        for y in range(len(example.table))
        if twins.is_class(example.table, [x, y])
    }
    assert set(rows(results, "select object::int, other::int from tolerance.T")) == pairs

    lines, size = spec.splitlines(), len(example.table)
    lines[2 : 2 + size] = Random(0).sample(lines[2 : 2 + size], size)
    shuffled = ruleql.run("\n".join(lines))
    for table in ("rules", "features", "feature_values", "classes"):
        query = f"select columns(lambda name: name <> 'class_id') from {table} order by all"
        assert rows(shuffled, query) == rows(results, query)


@settings(max_examples=20)
@given(examples(rows=20))
def test_shortest_equals_its_twin(example):
    results = ruleql.run(example.spec("rules r from T { method shortest }"))
    expected = [
        (len(premise), decision, len(admitted), [example.decisions[x] for x in admitted].count(decision))
        for premise, admitted in twins.shortest_premises(example.table, example.decisions).items()
        for decision in {example.decisions[x] for x in admitted}
    ]
    found = rows(results, "select len(string_split(premise, ' and ')), decision, n_a, n_ab from rules")
    assert sorted(found) == sorted(expected)


def test_the_papers_example(tmp_path):
    results = ruleql.run(SPECS / "paper.rql", out=tmp_path / "out")
    classes = rows(results, "select list_sort(list(object[2:]::int)) from class_members group by class_id order by all")
    assert classes == [([1, 7, 9],), ([2, 3, 8],), ([3, 4],), ([5, 6],), ([9, 10],)]
    found = rows(results, "select intensity, selected from rules order by rank")
    expected = [0.926350, 0.926350, 0.863339, 0.632342, 0.632342, 0.572434, 0.572434]
    assert all(isclose(a, b, abs_tol=1e-6) for (a, _), b in zip(found, expected, strict=True))
    assert [selected for _, selected in found] == ["best"] * 3 + [None] * 2 + ["worst"] * 2
    assert rows(results, "select premise from rules where rank = 3") == [
        ("c1 has 2 and c2 has 1 and c3 has any {0, 1} and c4 has 0 and c5 has 1",)
    ]
    assert rows(results, """select "c1=0", "c1=1", "c1=2", "d=1" from onehot.Paper where object = 'x2'""") == [
        (1, 1, 0, 1)
    ]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("best >= 0.9; worst <= 0.6", ["best", "best", None, None, None, "worst", "worst"]),
        ("rank by index; best <= -1", ["best"] * 3 + [None] * 4),
        ("best 6; worst 3", ["best"] * 6 + ["worst"]),
        ("min support 3", [None] * 2),
        ("min support 20%", [None] * 3),
        ("min confidence 51%", [None] * 3),
        ("conclude {2}; rank by confidence; best > 0.5", ["best", None, None]),
    ],
)
def test_settings_choose_rules(run, settings, expected):
    results = run(f'use "{SPECS / "paper.rql"}"\nrules r from Paper {{ {settings} }}')
    assert [
        mark for (mark,) in rows(results, "select selected from rules where rule_set = 'r' order by rank")
    ] == expected


@pytest.mark.parametrize("bytes_at_once", [100, 8_000_000])
def test_shortest_on_more_conditions_than_a_word_holds(bytes_at_once, monkeypatch):
    monkeypatch.setattr("ruleql.methods.shortest._BYTES_AT_ONCE", bytes_at_once)
    random = Random(0)
    table = [[frozenset(random.choice("0123")) for _ in range(70)] for _ in range(24)]
    wide = Example(["single"] * 70, table, [random.choice("xy") for _ in table], [1] * len(table))
    expected = set()
    for row, decision in zip(table, wide.decisions, strict=True):
        alike = [{x for x, other in enumerate(table) if other[at] == row[at]} for at in range(70)]
        for size in (1, 2, 3):
            admitted = {some: set.intersection(*(alike[at] for at in some)) for some in combinations(range(70), size)}
            if sound := [some for some in admitted if {wide.decisions[x] for x in admitted[some]} == {decision}]:
                widest = max(sound, key=lambda some: len(admitted[some]))
                expected.add(" and ".join(f"f{at} = {min(row[at])}" for at in widest))
                break
    results = ruleql.run(wide.spec("rules r from T { method shortest }"))
    assert {premise for (premise,) in rows(results, "select premise from rules")} == expected


def test_a_class_whose_cells_are_all_unknown_has_a_rule_that_parses():
    spec = "source s = rows {\n| f | g | d |\n| * | * | p |\n| * | * | q |\n}\ntable T from s { conditions *; decision d }\n"
    query = "select premise, conclusion, n_a, n_ab from rules"
    found = rows(ruleql.run(spec + "rules r from T"), query)
    written = "".join(f"if {premise} then {conclusion}\n" for premise, conclusion, *_ in found)
    assert rows(ruleql.run(f"{spec}rules w from T {{\n{written}}}"), query) == found != []
