"""Random tables, and the specs that hold them."""

from fractions import Fraction
from random import Random
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from hypothesis import strategies as st
from search_twins import offered_conditions
from twins import UNKNOWN, Row, satisfies

from ruleql.methods.sets import Sets
from ruleql.methods.tolerance import Attribute

DESIGNS = ["plain", "counted", "weighted", "clustered", "counted weighted", "weighted clustered"]
_SETTINGS = {"counted": "count by times", "weighted": "weight by w", "clustered": "cluster by person"}


class Example(NamedTuple):
    kinds: list
    table: list
    decisions: list
    times: list

    def column(self, at):
        return [row[at] for row in self.table]

    def rows(self, design="plain"):
        """The objects as the twins take them. Weights go with the decision, and people have one to many rows."""
        random, rows = Random(len(self.table)), []
        for decision, times in zip(self.decisions, self.times, strict=True):
            weight = Fraction(random.choice(["0.1", "0.5", "1", "1", "1", "2.25"])) * (3 if decision == "x" else 1)
            person = len(rows) // 7 if len(rows) < 14 else random.randrange(2, 2 + len(self.table))
            rows.append(
                Row(
                    decision,
                    times if "counted" in design else 1,
                    weight if "weighted" in design else 1,
                    person if "clustered" in design else None,
                )
            )
        return rows

    def source(self, name, design="plain"):
        def written(cell):
            return "" if cell is None else cell if cell == UNKNOWN else ";".join(sorted(cell)) or "{}"

        lines = [["id", *(f"f{at}" for at in range(len(self.kinds))), "d", "times", "w", "person"]]
        for x, (cells, row) in enumerate(zip(self.table, self.rows(design), strict=True)):
            lines.append([x, *map(written, cells), row.decision, row.times, float(row.weight), row.person])
        return f"source {name} = rows {{\n" + "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines) + "}\n"

    def spec(self, statements, design="plain"):
        settings = ["key id", *(_SETTINGS[word] for word in design.split() if word != "plain")]
        settings += [f"optional f{at} {kind.replace('single', '')}" for at, kind in enumerate(self.kinds)]
        return (
            f"{self.source('s', design)}profile P from s {{ {'; '.join(settings)}; mandatory d }}\n"
            f"table T from P {{ conditions *; decision d }}\n{statements}"
        )

    def offered(self):
        return [c for at, kind in enumerate(self.kinds) for c in offered_conditions(f"f{at}", self.column(at), kind)]

    def admitted(self, conditions, admits_unknown=False):
        """The rows that satisfy some rows of the table `conditions`."""
        tests = [(int(c["feature"][1:]), c["operator"], c["values"]) for c in conditions]
        return {
            x
            for x, cells in enumerate(self.table)
            if all(satisfies(cells[at], operator, values, admits_unknown) for at, operator, values in tests)
        }

    def attributes(self):
        def numbers(cell):
            return [] if cell == UNKNOWN else [1000] if cell is None else sorted(map(int, cell)) or [1001]

        cells = [[tuple(numbers(cell)) for cell in self.column(at)] for at in range(len(self.kinds))]
        distinct = [list(dict.fromkeys(column)) for column in cells]
        return [
            Attribute(Sets.of(d), np.array([d.index(c) for c in column], np.int16))
            for d, column in zip(distinct, cells, strict=True)
        ]


def example(seed, rows, columns, values=4):
    """The decision leans on the first two columns, so that there are rules to find."""
    random = Random(seed)
    kinds = [random.choice(["single", "ordered", "set", "set"]) for _ in range(columns)]
    gaps = [random.choice([0, 0, 0.2]) for _ in kinds]
    sizes = [random.randint(2, values) for _ in kinds]

    def cell(kind, gap, size):
        if random.random() < gap:
            return random.choice([None, UNKNOWN, UNKNOWN, frozenset() if kind == "set" else None])
        return frozenset(str(random.randrange(size)) for _ in range(random.randint(1, 3) if kind == "set" else 1))

    table = [[cell(*column) for column in zip(kinds, gaps, sizes, strict=True)] for _ in range(rows)]
    leaning = [all(isinstance(cell, frozenset) and "1" in cell for cell in row[:2]) for row in table]
    others = random.choice(["xy", "yz", "xyz"])
    decisions = ["x" if leans and random.random() < 0.9 else random.choice(others) for leans in leaning]
    return Example(kinds, table, decisions, [random.choice([1, 2, 9, 30]) for _ in table])


def examples(rows=14, columns=4, values=4, least_rows=1):
    return st.builds(
        example, st.integers(0, 10**6), st.integers(least_rows, rows), st.integers(1, columns), st.just(values)
    )


def scaled_down(window):
    """With a tiny window, small tables take the paths of large ones: many windows, and rows in several blocks."""
    eager = {"_FEW_PAIRS": 0, "_WORTHWHILE": 1.5} if window < 64 else {}
    return patch.multiple("ruleql.methods.tolerance", WINDOW=window, **eager)


PEOPLE = """source s = rows {
    | id | tools | age | d |
    | 1  | a;b   | 20  | x |
    | 2  | a     | 30  | x |
    | 3  | {}    | 9   | y |
    | 4  |       |     | y |
    | 5  | *     | *   | x |
    | 6  | b;c   | 100 | y |
}
profile P from s { key id; optional tools set; optional age ordered; mandatory d }
table T from P { conditions *; decision d }
"""


def written_rules(example):
    """Every operator that each kind of feature has, alone and in pairs, and a value that nobody has."""
    tests = {
        "single": ["= 1", "!= 1", "in {0, 2}", "is missing", "is answered", "= nobody"],
        "ordered": ["= 1", ">= 1", "< 1", "> 0", "<= 0.5"],
        "set": ["has 1", "lacks 1", "has any {0, 2}", "has all {0, 1}", "is empty"],
    }
    premises = [f"f{at} {test}" for at, kind in enumerate(example.kinds) for test in tests[kind]]
    premises += [f"{first} and {second}" for first, second in zip(premises[:5], premises[-5:], strict=True)]
    return "".join(f"if {premise} then d = {d}\n" for premise in premises for d in sorted(set(example.decisions)))


def stored_rules(results, name):
    """The overall rules by rank, each with its conditions' rows."""
    conditions = {row["condition"]: row for row in results.records("from conditions")}
    rules = results.records("from rules where rule_set = ? and segment is null order by rank", name)
    return [rule | {"conditions": [conditions[text] for text in rule["conditions"]]} for rule in rules]
