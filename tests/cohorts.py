"""Synthetic cohorts with untidy cells, the specs that learn scorecards on them, and the twin that adds up points."""

import operator
from math import exp
from random import Random

import polars as pl

import ruleql

MOODS = ["low", "fair", "good", "high"]
FEATURES = """optional age number; optional town; optional tools set; optional job; optional site; mandatory d
optional mood in {low, fair, good, high} ordered otherwise other; optional hours number when job = yes"""
_COMPARISONS = {"<=": operator.le, ">": operator.gt, ">=": operator.ge}
# Each kind of cell has a say, so that a scorecard has a reason to test it.
_EFFECTS = {
    "age > 30 and age <= 45": 2,
    "age is missing": 2.5,
    "town in {t1, t4}": 2,
    "mood >= good": -1.5,
    "tools has pen": 1.5,
    "tools lacks ink and job = no": -2,
    "tools is empty": 2.5,
    "hours > 20": 2,
    "hours is missing": 1,
}


def _satisfies(person, condition):
    feature, test, operand = condition.split(" ", 2)
    cell = "" if feature == "hours" and person["job"] != "yes" else person[feature]
    if test == "is":
        return {"missing": cell == "", "answered": cell not in ("", "*"), "empty": cell == "{}"}[operand]
    if cell in ("", "*"):
        return False
    if test in _COMPARISONS:
        place = MOODS.index if feature == "mood" else float
        return cell != "odd" and _COMPARISONS[test](place(cell), place(operand))
    is_named = bool(set(cell.split(";")) & set(operand.strip("{}").split(", ")))
    return {"=": is_named, "in": is_named, "has": is_named, "!=": not is_named, "lacks": not is_named}[test]


def holds(person, premise):
    return all(_satisfies(person, condition) for condition in premise.split(" and "))


def risk(person, base_points, rules):
    """`rules` are premises with their points."""
    return 1 / (1 + 2 ** (-(base_points + sum(points for premise, points in rules if holds(person, premise))) / 10))


def cohort(seed, size, effects=_EFFECTS):
    """Rows as dictionaries. `effects` has what each premise adds to the log odds of leaving."""
    random, people = Random(seed), []
    for number in range(size):
        answers = {
            "age": str(random.randrange(36, 130) / 2),
            "town": f"t{random.randrange(7)}" if random.random() < 0.98 else f"rare{number}",
            "mood": random.choice([*MOODS, *MOODS, "odd"]),
            "tools": ";".join(random.sample(["pen", "ink", "pad"], random.randrange(3))) or "{}",
            "job": random.choice(["yes", "yes", "no"]),
            "hours": str(random.randrange(40)),
        }
        person = {name: random.choices([cell, "", "*"], [17, 2, 1])[0] for name, cell in answers.items()}
        person["hours"] = person["hours"] if person["job"] == "yes" or number % 9 == 0 else ""
        logit = sum(effect for premise, effect in effects.items() if holds(person, premise)) - 2
        person["d"] = "left" if random.random() < 1 / (1 + exp(-logit)) else "stayed"
        person |= {"id": f"{seed}-{number}", "site": random.choice(["a", "a", "b", "c", ""])}
        weight = random.choice([0.5, 1, 2.25]) * (1 + (person["d"] == "left"))
        people.append(person | {"w": weight, "times": random.choice([1, 1, 2, 5]), "person": random.randrange(size)})
    return people


def learn(people, settings="folds 0", more="", design="", new=None, conditions="*", **options):
    """The scorecard c of the table T. The source `new` has the same people, unless others are given."""
    spec = f"""source s = "given"\nsource new = "given"
    profile P from s {{ key id; {FEATURES}; {design} }}
    table T from P {{ conditions {conditions} except site; decision d }}
    scorecard c from T {{ conclude d = left; {settings} }}\n{more}"""
    return ruleql.run(spec, sources={"s": pl.DataFrame(people), "new": pl.DataFrame(new or people)}, **options)


def card_of(results):
    """The base points, and each premise with its points."""
    [(base_points,)] = results.sql("select base_points from scorecards").fetchall()
    return base_points, results.sql("select premise, points from scorecard_rules order by position").fetchall()
