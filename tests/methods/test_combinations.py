"""Looking premises up gives what matching the rows does, which the twins check in turn. The data is synthetic."""

from random import Random

import pytest
from conftest import rows

from ruleql.methods import combinations

SPEC = """source s = "d.csv"
profile P from s { WEIGHING; ignore w; optional tools set; optional days set; optional * }
table T from P { conditions *; decision d }
rules r from T { method shortest }
reduce T"""
QUERIES = [
    "select premise, decision, round(n_a, 6), round(n_ab, 6), unknown, round(p_value, 9) from rules order by all",
    "from reducts order by all",
    "select feature, core, round(significance, 9) from condition_roles",
    "from object_regions order by all",
]


def survey(seed):
    random, lines = Random(seed), ["tools,days,shift,again,level,idle,w,d"]
    for _ in range(400):
        tools, days = (";".join(random.sample(options, random.randint(0, 2))) for options in ("abcd", "xyz"))
        shift, level = random.choice("pqr"), random.choice(["1", "2", ""])
        decision = "uvw"[("a" in tools) + (shift == "p")] if random.random() < 0.97 else "t"
        cells = [cell if random.random() < 0.98 else "*" for cell in (tools or "{}", days, shift, level)]
        lines.append(",".join([*cells[:3], cells[2], cells[3], "k", str(random.randint(1, 3)), decision]))
    return "\n".join(lines)


@pytest.mark.long_after(1)
@pytest.mark.parametrize(("seed", "weighing"), [(1, ""), (2, "weight by w"), (3, "count by w")])
def test_both_ways_agree(run, write, monkeypatch, seed, weighing):
    write("d.csv", survey(seed))
    found = []
    for entries_a_row in (0, 10_000):
        monkeypatch.setattr(combinations, "_ENTRIES_A_ROW", entries_a_row)
        results = run(SPEC.replace("WEIGHING", weighing))
        found.append([rows(results, query) for query in QUERIES])
    assert found[0] == found[1]
    assert all(found[0])
