"""The `apply` statement."""

import pytest
import twins
from conftest import SPECS, rows
from examples import PEOPLE, example, stored_rules, written_rules

import ruleql


def test_apply_fires_the_most_confident_rule(run):
    arrivals = """source new = rows {
        | d | c5 | c4 | c3  | c2 | c1  | object |
        | 3 | 2  | 1  | 0;2 | 0  | 1   | y1     |
        | 1 | *  | 0  | 1   | 1  | 2   | y2     |
        | 1 | 1  | 2  | 2   | 2  | 0;1 | y3     |
    }"""
    results = run(f'use "{SPECS / "paper.rql"}"\n{arrivals}\napply ranked to new')
    assert rows(results, "select object, decision, rank from predictions") == [
        ("y1", "3", 2),
        ("y2", "2", 3),
        ("y3", None, None),
    ]
    assert rows(
        results, "select objects, covered, judged, correct, known, majority, majority_correct from applications"
    ) == [(3, 2, 2, 1, 3, "2", 0)]


def test_apply_compares_numbers_that_the_table_never_had():
    new = "source new = rows {\n| tools | age |\n| q | 55 |\n| q | 5 |\n}\n"
    results = ruleql.run(PEOPLE + new + "rules r from T { if age > 30 then d = y }\napply r to new")
    assert rows(results, "select object, decision from predictions") == [("1", "y"), ("2", None)]


def test_apply_ignores_a_where_on_the_decisions_column():
    new = "source new = rows {\n| tools | age | d |\n| a | 5 | |\n}\n"
    spec = PEOPLE.replace("mandatory d", "where d != z; mandatory result from d").replace(
        "decision d", "decision result"
    )
    assert rows(
        ruleql.run(f"{spec}{new}rules r from T {{ if tools has a then result = x }}\napply r to new"),
        "select decision from predictions",
    ) == [("x",)]


@pytest.mark.long_after(2)
@pytest.mark.parametrize("design", ["plain", "counted", "weighted"])
@pytest.mark.parametrize("seed", [2, 11])
def test_apply_equals_its_twin(seed, design):
    """An unknown cell satisfies a class's conditions, and no written ones."""
    both = example(seed, rows=200, columns=3)
    old, new = (
        both._replace(table=both.table[part], decisions=both.decisions[part], times=both.times[part])
        for part in (slice(140), slice(140, None))
    )
    assert any(twins.UNKNOWN in cells for cells in new.table)
    statements = {
        "written": written_rules(old),
        "chosen": written_rules(old) + "best 4",
        "classes": "best 6",
        "short": "method shortest; best 3",
        "reliable": "",
    }
    text = "".join(f"rules {name} from T {{\n{body}\n}}\napply {name} to new\n" for name, body in statements.items())
    results = ruleql.run(old.spec(text + new.source("new", design), design))
    objects, weights = new.rows(design), twins.scaled_weights(new.rows(design))
    learnt = list(zip(old.decisions, twins.scaled_weights(old.rows(design)), strict=True))
    majority = max(set(old.decisions), key=lambda decision: sum(w for d, w in learnt if d == decision))
    for name in statements:
        rules = stored_rules(results, name)
        sound = [rule for rule in rules if rule["implication_index"] < 0 and (name == "written" or rule["reliable"])]
        usable = [rule for rule in rules if rule["selected"]] or sound
        fired = {}
        for rule in sorted(usable, key=lambda rule: -round(rule["confidence"], 10)):
            for x in new.admitted(rule["conditions"], admits_unknown=name not in ("written", "chosen")):
                fired.setdefault(x, (rule["decision"], rule["rank"], rule["confidence"]))
        found = rows(
            results,
            f"select decision, rank, confidence from predictions where rule_set = '{name}' order by object::int",
        )
        assert found == [fired.get(x, (None, None, None)) for x in range(len(objects))]
        expected = {
            "objects": sum(weights),
            "covered": sum(weights[x] for x in fired),
            "correct": sum(weights[x] for x in fired if fired[x][0] == new.decisions[x]),
            "majority": majority,
            "majority_correct": sum(w for w, d in zip(weights, new.decisions, strict=True) if d == majority),
            "people": sum(row.times for row in objects),
            "covered_people": sum(objects[x].times for x in fired),
            "judged_people": sum(objects[x].times for x in fired),
        }
        if not fired:
            expected |= dict.fromkeys(["correct", "majority", "majority_correct", "judged_people"])
        query = f"select {', '.join(expected)} from applications where rule_set = ?"
        assert results.records(query, name) == [pytest.approx(expected)]


def test_with_a_set_as_the_decision_each_conclusion_takes_its_most_confident_rule():
    results = ruleql.run("""source s = rows {
        | id | age | d    |
        | 1  | 20  | a;b  |
        | 2  | 30  | a;b  |
        | 3  | 40  | a    |
        | 4  | 50  | {}   |
        | 5  | 60  | {}   |
    }
    source new = rows {\n| age |\n| 25.5 |\n| 45 |\n| 70 |\n}
    profile P from s { key id; optional age number; mandatory d set }
    table T from P { conditions age; decision d }
    rules r from T { if age <= 50 then d has a; if age <= 40 then d has a; if age <= 50 then d has b }
    apply r to new""")
    assert rows(results, "select object, decision, confidence, choice from predictions order by object, choice") == [
        ("1", "a", 1, 1),
        ("1", "b", 0.5, 2),
        ("2", "a", 0.75, 1),
        ("2", "b", 0.5, 2),
        ("3", None, None, None),
    ]


TICKED = """source s = rows {
    | id | Tool - pen | Tool - laptop | unused | d    |
    | 1  | 1          | 0             | k      | pass |
    | 2  | 0          | 0             | k      | fail |
    | 3  | 0          | 1             | k      | pass |
}
profile P from s { key id; optional tools from columns "Tool - *" empty {""}; optional unused; mandatory d }
table T from P { conditions *; decision d }
rules r from T { if tools is empty then d = fail; if tools has laptop then d = pass }
apply r to new
"""


def test_a_new_option_counts_and_a_column_that_no_rule_uses_may_be_absent():
    new = "source new = rows {\n| Tool - pen | Tool - laptop | Tool - tablet |\n| 0 | 0 | 1 |\n| 0 | 0 | 0 |\n}"
    assert rows(ruleql.run(TICKED + new), "select decision from predictions") == [(None,), ("fail",)]


def test_a_missing_option_is_named():
    new = "source new = rows {\n| Tool - pen | Tool - tablet | unused |\n| 0 | 1 | k |\n}"
    with pytest.raises(ruleql.RuleqlError) as raised:
        ruleql.run(TICKED + new)
    assert "Tool - laptop" in raised.value.diagnostics[0].message


def test_a_condition_that_is_not_useful_may_be_absent():
    results = ruleql.run("""source s = rows {\n| a | b | d |\n| x | k | p |\n| y | k | q |\n}
    source new = rows {\n| a |\n| x |\n}
    table T from s { conditions useful; decision d }
    rules r from T { best 2 }
    apply r to new""")
    assert rows(results, "select decision from predictions") == [("p",)]


def test_a_source_that_two_rule_sets_are_applied_to_is_accounted_for_once():
    results = ruleql.run("""source s = rows {\n| a | d |\n| x | p |\n| y | q |\n}
    source new = rows {\n| a | d |\n| x | p |\n| X | p |\n| y | p |\n}
    table T from s { conditions *; decision d }
    rules one from T { best 2 }; rules two from T { method shortest; best 2 }
    apply one to new; apply two to new""")
    assert rows(results, "select source from sources order by all") == [("new",), ("s",)]
    assert rows(results, "select count(*) from notes where kind = 'spellings'") == [(1,)]
    assert rows(results, "select count(*) from profiles where source = 'new'") <= [(1,)]
    assert rows(results, "select count(*) from applications") == [(2,)]


@pytest.mark.parametrize(
    ("header", "is_found"),
    [
        ("Have a job?", True),
        ("Do you work at all?", True),
        ("Do you walk?", False),
        ("Do you work A,Do you work B", False),
    ],
)
def test_a_reworded_header_is_found_by_the_names_after_from(run, write, header, is_found):
    write("old.csv", "Do you work?,d\n" + "yes,p\nno,q\n" * 20)
    new = write(
        "new.csv", f"{header}\n" + "".join(",".join([cell] * (header.count(",") + 1)) + "\n" for cell in ("yes", "no"))
    )
    spec = """source old = "old.csv"
    profile P from old { optional job from "Do you work*" | "Have a job?"; mandatory d }
    table T from P { conditions job; decision d }
    rules r from T
    """
    learnt, applying = run(spec), spec + 'source new = "new.csv"\napply r to new'
    if is_found:
        assert rows(run(applying), "select object, decision from predictions") == [("1", "p"), ("2", "q")]
        assert [row[:2] for row in ruleql.apply(learnt, "r", new).fetchall()] == [("1", "p"), ("2", "q")]
    else:
        with pytest.raises(ruleql.RuleqlError, match=r"no column for Do you work\?"):
            run(applying)
