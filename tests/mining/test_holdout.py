"""Held-out objects decide nothing."""

from random import Random

import pytest
from conftest import rows

import ruleql

STATEMENTS = """
table Every from P { conditions *; decision d }
table Useful from P { conditions useful; decision d }
rules groups from Every { holdout 30% }
rules useful_groups from Useful { holdout 30%; by site }
rules short from Useful { method shortest; holdout 30% }
rules found from Useful { method search; holdout 30%; by site }
rules hunch from Useful { if level >= 2 then d = fail; holdout 30% }
"""
FOUND = [
    "select * exclude (holdout_confidence) from rules",
    "from classes",
    "from rule_sets",
    "from class_members order by all",
]


def run(people, settings):
    lines = "".join(f"| {n} | {' | '.join(map(str, person.values()))} |\n" for n, person in enumerate(people))
    source = f"source s = rows {{\n| id | {' | '.join(people[0])} |\n{lines}}}\n"
    features = "optional level ordered; optional site; optional fees; mandatory d"
    return ruleql.run(f"{source}profile P from s {{ key id; {settings}{features} }}{STATEMENTS}")


def figures(results, query):
    """Sums of weights may differ in their last digits."""
    return [[f"{cell:.9g}" if isinstance(cell, float) else cell for cell in row] for row in rows(results, query)]


@pytest.mark.long_after(1)
@pytest.mark.parametrize("settings", ["", "weight by w; ", "cluster by person; "])
def test_other_held_out_decisions_change_only_the_held_out_figures(settings):
    random, people = Random(1), []
    for n in range(800):
        level = random.randint(1, 4)
        decision = "fail" if random.random() < level / 8 else "pass"
        fees = "late" if random.random() < 0.08 else "paid"
        people.append(
            {"level": level, "site": random.choice("ab"), "fees": fees, "d": decision, "w": 1 + n % 3, "person": n // 2}
        )
    before = run(people, settings)
    kept = {n for (n,) in rows(before, "select object::int from class_members where rule_set = 'groups'")}
    assert rows(before, "from rules where rule_set <> 'groups' and premise like '%fees%'") == []
    # Among the held-out, late fees now tell the decision; or a decision comes up that nobody else has.
    for late, paid in (("fail", "pass"), ("left", "pass")):
        changed = [
            person if n in kept else person | {"d": late if person["fees"] == "late" else paid}
            for n, person in enumerate(people)
        ]
        after = run(changed, settings)
        for query in FOUND:
            assert figures(after, query) == figures(before, query), (late, query)
        assert rows(after, "select holdout_confidence from rules") != rows(
            before, "select holdout_confidence from rules"
        )


@pytest.mark.parametrize("method", ["search", "classes", "shortest"])
def test_the_people_of_a_counted_row_are_split(method):
    lines = "".join(f"| {q} | {y} | 500 |\n" for q in "abcd" for y in ("no", "yes"))
    spec = f"""source s = rows {{\n| q | y | c |\n{lines}}}
    profile P from s {{ count by c; optional * }}
    table T from P {{ conditions *; decision y }}
    rules r from T {{ method {method}; holdout 30% }}
    rules w from T {{ if q = a then y = yes; holdout 30% }}"""
    results = ruleql.run(spec)
    assert rows(results, "from rules") == rows(ruleql.run(spec), "from rules")
    for rule in results.records("from rules"):
        assert not rule["reliable"]
        assert rule["n_a"] + rule["holdout_n_a"] == 1000 and 640 < rule["n_a"] < 760
        assert 0.4 < rule["confidence"] < 0.6 and 0.4 < rule["holdout_confidence"] < 0.6
