"""How often chance alone gives a reliable rule, a finding or a scorecard, and whether planted rules are found.

Seeded and synthetic.
"""

import argparse
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl
import tables

import ruleql

ROWS = 1000
MANY = "q0, q1, q2, q3, q4, q5, q6, q7, m0, m1"
FEW = "q0, q1, m0"


def as_drawn(frame, random):
    return frame


def weighing_the_outcome(frame, random):
    return frame.with_columns(weight=pl.when(pl.col("outcome") == "fail").then(3).otherwise(1))


def weighing_an_age(frame, random):
    """The young fail far more often than the old, and too few of them answered. No question asks for age."""
    is_young = random.random(ROWS) < np.where(frame["outcome"] == "fail", 0.5, 0.1)
    return frame.with_columns(weight=np.where(is_young, 3.0, 0.7))


def counted(frame, random):
    return frame.group_by("q0", "q1", "q2", "outcome", maintain_order=True).len("people")


def silent_failures(frame, random):
    """A third of those who fail answer nothing, and could have given any answer."""
    is_silent = (frame["outcome"] == "fail") & pl.Series(random.random(ROWS) < 1 / 3)
    return frame.with_columns(
        pl.when(is_silent).then(pl.lit("*")).otherwise(name).alias(name) for name in FEW.split(", ")
    )


def repeated(frame, random):
    """Each person has one to five rows that say the same."""
    return frame.with_row_index("person")[np.repeat(np.arange(ROWS), random.integers(1, 6, ROWS))]


class Design(NamedTuple):
    profile: str = ""
    rules: str = "method search"
    conditions: str = MANY
    collect: Callable = as_drawn
    """From the people to the rows of the file."""
    failing: float = 0.25


WEIGHTS = "weight by weight"
DESIGNS = {
    "`search`": Design(),
    "`search`, by 4 segments": Design(rules="method search; by site"),
    "`search`, random weights": Design(WEIGHTS),
    "`search`, segments and random weights": Design(WEIGHTS, "method search; by site"),
    "`search`, the 10% who fail weigh 3": Design(WEIGHTS, collect=weighing_the_outcome, failing=0.1),
    "`search`, age weights that go with failing": Design(WEIGHTS, collect=weighing_an_age, failing=0.1),
    "`search`, counted rows under a holdout": Design(
        "count by people", "method search; holdout 30%", "q0, q1, q2", counted
    ),
    "`search`, 1 to 5 rows a person": Design("cluster by person", collect=repeated),
    "`classes` on 3 conditions": Design(rules="min support 5", conditions=FEW),
    "`classes`, a third of those who fail are unknown": Design(
        "", "min support 5; conclude {fail}", FEW, silent_failures
    ),
}


def reliable_premises(frame, design):
    features = "; ".join(f"optional {name}{' set' * name.startswith('m')}" for name in design.conditions.split(", "))
    spec = f"""source s = "given"
    profile P from s {{ {features}; {"optional site; " * ("site" in design.rules)}mandatory outcome; {design.profile} }}
    table T from P {{ conditions {design.conditions}; decision outcome }}
    rules r from T {{ {design.rules} }}"""
    with ruleql.run(spec, sources={"s": frame}, threads=1) as results:
        return [premise for (premise,) in results.sql("select premise from rules where reliable").fetchall()]


def trial(design, seed):
    """Whether noise gave a reliable rule, and whether the planted rule was reliable."""
    # A stream apart from the one that drew the answers.
    random = np.random.default_rng([seed, 1])
    frame = tables.survey(ROWS, 8, 2, options=6, picks=2, seed=seed)
    frame = frame.with_columns(weight=random.lognormal(0, 0.5, ROWS), site=random.integers(0, 4, ROWS))
    first, second = (frame[column].mode().min() for column in ("q0", "q1"))
    planted = ((frame["q0"] == first) & (frame["q1"] == second)).to_numpy()

    def premises(chances):
        outcome = np.where(random.random(ROWS) < chances, "fail", "pass")
        return reliable_premises(design.collect(frame.with_columns(outcome=outcome), random), design)

    noise, signal = premises(design.failing), premises(np.where(planted, 0.7, design.failing))
    return bool(noise), any(premise.startswith(f"q0 = {first} and q1 = {second}") for premise in signal)


def simulate(runs):
    print("| Design | Noise: any reliable rule | Planted: found and reliable |\n|---|---|---|")
    for name, design in DESIGNS.items():
        false, found = np.mean([trial(design, seed) for seed in range(runs)], axis=0)
        print(f"| {name} | {false:.1%} | {found:.1%} |", flush=True)


class Outcome(NamedTuple):
    decision: str
    profile: str = ""


OUTCOMES = {
    "a category": Outcome("outcome"),
    "a category, and those who fail weigh 3": Outcome("outcome", WEIGHTS),
    "a number": Outcome("grade number"),
    "a number, and its lowest quarter weighs 3": Outcome("grade number", WEIGHTS),
    "a set of 4 options": Outcome("courses set"),
}


def noise_with_numbers(seed):
    """A quarter fail whatever they answered. They have the lowest grades, and take the first course."""
    random = np.random.default_rng([seed, 2])
    fails = random.random(ROWS) < 0.25
    taken = np.column_stack([fails, random.random((ROWS, 3)) < 0.3])
    return tables.survey(ROWS, 2, 1, options=6, picks=2, seed=seed).with_columns(
        age=random.integers(18, 70, ROWS),
        income=random.lognormal(7, 0.6, ROWS).round(2),
        credits=random.poisson(3, ROWS),
        outcome=np.where(fails, "fail", "pass"),
        grade=np.where(fails, random.uniform(0, 5, ROWS), random.uniform(5, 20, ROWS)).round(1),
        courses=pl.Series([";".join(np.array(list("abcd"))[row]) or "{}" for row in taken]),
        weight=np.where(fails, 3, 1),
    )


def has_a_finding(frame, outcome):
    spec = f"""source s = "given"
    profile P from s {{
        optional age number; optional income number; optional credits number; optional q0; optional q1; optional m0 set
        mandatory {outcome.decision}; {outcome.profile}
    }}
    table T from P {{ conditions *; decision {outcome.decision.split()[0]} }}
    rules r from T {{ method search; best 1; findings 1 }}"""
    with ruleql.run(spec, sources={"s": frame}, threads=1) as results:
        return bool(results.findings.fetchall())


def simulate_findings(runs):
    print("| Decision | Noise: any finding |\n|---|---|")
    for name, outcome in OUTCOMES.items():
        false = np.mean([has_a_finding(noise_with_numbers(seed), outcome) for seed in range(runs)])
        print(f"| {name} | {false:.1%} |", flush=True)


def with_gaps(frame, random):
    """A fifth of the answers are missing, and a twentieth unknown."""

    def thinned(name):
        draws = pl.Series(random.random(ROWS))
        kept = pl.when(draws > 0.25).then(pl.col(name).cast(pl.String))
        return kept.when(draws > 0.2).then(pl.lit("*")).alias(name)

    return frame.with_columns(map(thinned, ["age", "income", "credits", "q0", "q1", "m0"]))


def counted_on_three(frame, random):
    return frame.group_by("q0", "q1", "credits", "outcome", maintain_order=True).len("people")


MIXED = "age number, income number, credits number, q0, q1, m0 set"
SCORECARDS = {
    "plain": Design(conditions=MIXED),
    "the 10% who fail weigh 3": Design(WEIGHTS, "", MIXED, weighing_the_outcome, 0.1),
    "age weights that go with failing": Design(WEIGHTS, "", MIXED, weighing_an_age, 0.1),
    "a quarter of the cells missing or unknown": Design("", "", MIXED, with_gaps),
    "1 to 5 rows a person": Design("cluster by person", "", MIXED, repeated),
    "counted rows": Design("count by people", "", "credits number, q0, q1", counted_on_three),
    "2% fail": Design(conditions=MIXED, failing=0.02),
}


def has_an_empty_scorecard(design, seed):
    random = np.random.default_rng([seed, 3])
    outcome = np.where(random.random(ROWS) < design.failing, "fail", "pass")
    frame = design.collect(noise_with_numbers(seed).with_columns(outcome=outcome), random)
    features = "; ".join(f"optional {feature}" for feature in design.conditions.split(", "))
    spec = f"""source s = "given"
    profile P from s {{ {features}; mandatory outcome; {design.profile} }}
    table T from P {{ conditions *; decision outcome }}
    scorecard c from T {{ folds 0 }}"""
    with ruleql.run(spec, sources={"s": frame}, threads=1) as results:
        return not results.scorecard_rules.fetchall()


def simulate_scorecards(runs):
    print("| Design | Noise: an empty scorecard |\n|---|---|")
    for name, design in SCORECARDS.items():
        print(f"| {name} | {np.mean([has_an_empty_scorecard(design, seed) for seed in range(runs)]):.1%} |", flush=True)


CROSSTABS = {"plain": Design(conditions=MIXED), "random weights": Design(WEIGHTS, conditions=MIXED)} | {
    name: design for name, design in SCORECARDS.items() if name not in ("plain", "2% fail")
}


def has_a_marked_cell(design, seed):
    random = np.random.default_rng([seed, 4])
    frame = noise_with_numbers(seed).with_columns(
        outcome=np.where(random.random(ROWS) < design.failing, "fail", "pass"),
        weight=random.lognormal(0, 0.5, ROWS),
    )
    # The questions go with each other, so only the outcome is crossed with them.
    features = design.conditions.split(", ")
    banners = ", ".join(feature.split()[0] for feature in features if "number" not in feature)
    spec = f"""source s = "given"
    profile P from s {{ {"; ".join(f"optional {feature}" for feature in features)}; optional outcome; {design.profile} }}
    crosstab P {{ rows outcome; by {banners} }}"""
    with ruleql.run(spec, sources={"s": design.collect(frame, random)}, threads=1) as results:
        return bool(results.crosstabs.filter("differs is not null").fetchall())


def simulate_crosstabs(runs):
    print("| Design | Noise: any marked cell |\n|---|---|")
    for name, design in CROSSTABS.items():
        print(f"| {name} | {np.mean([has_a_marked_cell(design, seed) for seed in range(runs)]):.1%} |", flush=True)


def independent_answers(random):
    """Twelve choices, a multi-select and two grades. A fifth of the people skip the second half of the form."""
    choices = {f"q{n}": random.choice(list("abc"), ROWS, p=[0.6, 0.3, 0.1]) for n in range(12)}
    ticks = [";".join(np.array(list("abcdef"))[row]) or "{}" for row in random.random((ROWS, 6)) < 0.3]
    frame = pl.DataFrame(choices | {"m": ticks, "g0": random.random(ROWS), "g1": random.beta(1, 3, ROWS)})
    was_asked = pl.Series(random.random(ROWS) > 0.2)
    frame = frame.with_columns(pl.when(was_asked).then(name).alias(name) for name in frame.columns[6:])
    return frame.with_columns(weight=np.where(frame["q0"] == "c", 3, 1) * random.lognormal(0, 0.3, ROWS))


PAIRS = {
    "a fifth skip half of the form": Design("ignore weight"),
    "skipping, and weights that go with one answer": Design(WEIGHTS),
    "skipping, and 1 to 5 rows a person": Design("ignore weight; cluster by person", collect=repeated),
}


def chance_edges(design, seed):
    """How many edges noise gives, and whether any is reliable."""
    random = np.random.default_rng([seed, 4])
    frame = design.collect(independent_answers(random), random)
    spec = f"""source s = "given"
    profile P from s {{ optional m set; optional g0 number graded; optional g1 number graded; optional *
        {design.profile} }}
    implications P"""
    with ruleql.run(spec, sources={"s": frame}, threads=1) as results:
        return results.sql("select count(*), count(*) filter (reliable) > 0 from implications where edge").fetchall()[0]


def simulate_implications(runs):
    print("| Design | Noise: edges a run | Noise: any reliable edge |\n|---|---|---|")
    for name, design in PAIRS.items():
        edges, false = np.mean([chance_edges(design, seed) for seed in range(runs)], axis=0)
        print(f"| {name} | {edges:.1f} | {false:.0%} |", flush=True)


SIMULATIONS = {
    "rules": simulate,
    "implications": simulate_implications,
    "findings": simulate_findings,
    "scorecards": simulate_scorecards,
    "crosstabs": simulate_crosstabs,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="?", type=int, default=200)
    parser.add_argument("--only", choices=SIMULATIONS)
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else SIMULATIONS:
        SIMULATIONS[name](arguments.runs)
