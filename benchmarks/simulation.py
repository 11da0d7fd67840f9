"""How often chance alone gives a reliable rule, and whether planted rules are found. Seeded and synthetic."""

import sys

import numpy as np
import polars as pl
import tables

import ruleql

ROWS = 1000
SETTINGS = {
    "`search`": ("", "method search"),
    "`search`, by 4 segments": ("", "method search; by site"),
    "`search`, with weights": ("weight by weight; ", "method search"),
    "`search`, with segments and weights": ("weight by weight; ", "method search; by site"),
    "`classes` on 3 conditions": ("", "min support 5"),
}


def reliable_premises(frame, more, settings):
    conditions = "q0, q1, q2, q3, q4, q5, q6, q7, m0, m1" if "search" in settings else "q0, q1, m0"
    spec = f"""source s = "given"
    profile P from s {{ {more}optional m0 set; optional m1 set; optional * }}
    table T from P {{ conditions {conditions}; decision outcome }}
    rules r from T {{ {settings} }}"""
    with ruleql.run(spec, sources={"s": frame}) as results:
        return [premise for (premise,) in results.sql("select premise from rules where reliable").fetchall()]


def simulate(runs):
    print("| Statement | Shuffled: any reliable rule | Planted: found and reliable |\n|---|---|---|")
    for name, (more, settings) in SETTINGS.items():
        false = found = 0
        for seed in range(runs):
            random, frame = (np.random.default_rng(seed), tables.survey(ROWS, 8, 2, options=6, picks=2, seed=seed))
            frame = frame.with_columns(weight=random.lognormal(0, 0.5, ROWS), site=random.integers(0, 4, ROWS))
            false += bool(reliable_premises(frame.with_columns(pl.col("outcome").shuffle(seed)), more, settings))
            first, second = (frame[column].mode().min() for column in ("q0", "q1"))
            planted = ((frame["q0"] == first) & (frame["q1"] == second)).to_numpy()
            outcome = np.where(random.random(ROWS) < np.where(planted, 0.7, 0.25), "fail", "pass")
            premises = reliable_premises(frame.with_columns(outcome=outcome), more, settings)
            found += any(premise.startswith(f"q0 = {first} and q1 = {second}") for premise in premises)
        print(f"| {name} | {false / runs:.1%} | {found / runs:.1%} |", flush=True)


if __name__ == "__main__":
    simulate(int(sys.argv[1]) if sys.argv[1:] else 200)
