"""Random tables, and the specs that hold them."""

from random import Random
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from hypothesis import strategies as st
from twins import UNKNOWN

from ruleql.methods.sets import Sets
from ruleql.methods.tolerance import Attribute


class Example(NamedTuple):
    kinds: list
    table: list
    decisions: list
    times: list

    def column(self, at):
        return [row[at] for row in self.table]

    def spec(self, statements, counted=False):
        def written(cell):
            return "" if cell is None else cell if cell == UNKNOWN else ";".join(sorted(cell)) or "{}"

        names = [f"f{at}" for at in range(len(self.kinds))]
        lines = [["id", *names, "d", "times"]]
        lines += [[x, *map(written, row), self.decisions[x], self.times[x]] for x, row in enumerate(self.table)]
        features = "; ".join(
            f"optional {name} {kind.replace('single', '')}" for name, kind in zip(names, self.kinds, strict=True)
        )
        return (
            "source s = rows {\n" + "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines) + "}\n"
            f"profile P from s {{ key id; {'count by times; ' * counted}{features}; mandatory d }}\n"
            f"table T from P {{ conditions *; decision d }}\n{statements}"
        )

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
