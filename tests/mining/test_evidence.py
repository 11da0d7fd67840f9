"""Tests, intervals and `reliable`, under every design."""

from functools import cache

import pytest
import twins
from conftest import rows
from examples import DESIGNS, example, stored_rules, written_rules
from search_twins import possible_premises

import ruleql


@cache
def number_of_classes(method, cells):
    return len((twins.maximal_classes if method == "classes" else twins.greedy_cover)(cells))


def rules_that_could_have_come_up(table, method, rule, rules):
    decisions = len(set(table.decisions))
    if method == "written":
        return len(rules)
    if method in ("classes", "cover"):
        return number_of_classes(method, tuple(map(tuple, table.table))) * decisions
    premises = len(possible_premises(table.offered(), len(rule["conditions"])))
    return (2 if method == "search" else len(table.kinds)) * premises * decisions


def assert_evidence(rule, table, objects, admits_unknown, kept=None):
    """`kept` are the rows that the rules were found on."""
    kept = set(range(len(objects))) if kept is None else kept
    known = table.admitted(rule["conditions"]) & kept
    everyone = table.admitted(rule["conditions"], admits_unknown) & kept
    inside, others = ([objects[x] for x in side] for side in (known, kept - known))
    factor = twins.cluster_factor(inside + others)
    low, high = twins.interval(inside, rule["decision"], factor)
    expected = {
        "people": sum(objects[x].times for x in everyone),
        "unknown": sum(objects[x].times for x in everyone - known),
        "confidence_low": low,
        "confidence_high": high,
    }
    assert {name: rule[name] for name in expected} == pytest.approx(expected, abs=1e-7), rule["premise"]
    assert rule["p_value"] == pytest.approx(twins.p_value(inside, others, rule["decision"], factor), rel=1e-6, abs=0)


@pytest.mark.long_after(2)
@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize(("seed", "size"), [(11, 240), (7, 9)])
def test_evidence_equals_its_twin(seed, size, design):
    table = example(seed, rows=size, columns=3, values=3)
    statements = {
        "written": written_rules(table),
        "search": "method search; max conditions 2; min support 2",
        "classes": "",
        "cover": "method cover",
        "shortest": "method shortest",
    }
    text = "".join(f"rules {name} from T {{\n{body}\n}}\n" for name, body in statements.items())
    results, verdicts = ruleql.run(table.spec(text, design)), set()
    for method in statements:
        rules, tested = stored_rules(results, method), {}
        for rule in rules[:12] + rules[12::5]:
            assert_evidence(rule, table, table.rows(design), method not in ("written", "search"))
            length = len(rule["conditions"])
            tested[length] = tested.get(length) or rules_that_could_have_come_up(table, method, rule, rules)
            assert rule["p_adjusted"] == pytest.approx(min(1, rule["p_value"] * tested[length]), rel=1e-6, abs=0), (
                method
            )
            assert rule["reliable"] == (rule["p_adjusted"] < 0.05)
            verdicts.add(rule["reliable"])
    assert size < 200 or verdicts == {True, False}


@pytest.mark.parametrize("design", ["clustered", "weighted clustered"])
def test_under_a_holdout_a_person_stays_on_one_side_and_only_that_side_is_evidence(design):
    table = example(11, rows=240, columns=2, values=3)
    results, objects = ruleql.run(table.spec("rules r from T { holdout 40% }", design)), table.rows(design)
    kept = {x for (x,) in rows(results, "select distinct object::int from class_members")}
    held_out = set(range(len(objects))) - kept
    assert held_out and not {objects[x].person for x in kept} & {objects[x].person for x in held_out}
    assert rows(results, "select persons from profiles") == [(len({row.person for row in objects}),)]
    for rule in stored_rules(results, "r"):
        assert_evidence(rule, table, objects, True, kept)
        admitted = table.admitted(rule["conditions"], admits_unknown=True)
        assert rule["holdout_people"] == len(admitted & held_out)
        assert {
            x for (x,) in rows(results, f"select object::int from data.T where {rule['predicate']}")
        } == admitted & kept


def test_a_segment_is_one_more_chance_and_has_its_own_people():
    table = example(2, rows=200, columns=2, values=3)
    table = table._replace(
        kinds=[*table.kinds, "single"], table=[[*cells, frozenset("ab"[x % 2])] for x, cells in enumerate(table.table)]
    )
    statement = "rules r from T { if f0 is answered then d = x; if f1 in {1, 2} then d = x; by f2 }"
    results = ruleql.run(table.spec(statement, "weighted clustered"))
    conditions = {row["condition"]: row for row in results.records("from conditions")}
    rules = results.records("from rules where segment = 'a'")
    assert len(rules) == 2
    for rule in rules:
        rule["conditions"] = [conditions[text] for text in rule["conditions"]]
        assert_evidence(rule, table, table.rows("weighted clustered"), False, set(range(0, 200, 2)))
        assert rule["p_adjusted"] == pytest.approx(min(1, rule["p_value"] * 2 * 3))


def test_people_who_answered_nothing_make_no_class_reliable():
    """Every answered combination fails at 10%, and the thirty who answered nothing all fail."""
    lines = "".join(f"| {f} | {g} | fail | 4 |\n| {f} | {g} | pass | 36 |\n" for f in "abc" for g in "abc")
    results = ruleql.run(f"""source s = rows {{\n| f | g | d | n |\n{lines}| * | * | fail | 30 |\n}}
    profile P from s {{ count by n; optional * }}
    table T from P {{ conditions *; decision d }}
    rules r from T {{ conclude {{fail}} }}""")
    assert rows(results, "select distinct n_a, n_ab, unknown, reliable from rules") == [(70, 34, 30, False)]
