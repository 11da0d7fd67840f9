"""Whether ruleql gives what three R packages do on the UCI Zoo data: `python benchmarks/agreement.py FOLDER`.

The folder holds zoo.csv, as the R package mlbench ships it and with an id before each name, and their output:

    arules-rules.csv           lhs, rhs, support, confidence, lift, fishersExactTest
    roughsets-reducts.csv      reduct, as names with spaces between them
    rchic-pairs.csv            a, b, derived_n_a_notb, classic, similarity, cohesion; of the 15 yes/no columns
    rchic-cohesion-tree.csv    level, value, significant
    rchic-similarity-tree.csv  level, value, significant
"""

import csv
import sys
from math import isclose
from pathlib import Path

import ruleql

SPEC = """
source zoo = "{zoo}"
profile Animal from zoo {{ key id; ignore name; optional * }}
table Kind from Animal {{ conditions *; decision type }}
reduce Kind
rules theirs from Kind {{ {rules} }}
source flags = sql "select * exclude (id, name, legs, type) from zoo"
profile Traits from flags {{ optional traits from columns "*" empty {{""}} }}
implications Traits {{ law poisson }}
"""
POISSON_BELOW = 48
"""With more counter-examples, rchic changes to the normal law."""


def written(side):
    return " and ".join('{} = "{}"'.format(*item.split("=")) for item in side.split(" & "))


def report(what, pairs):
    """rchic keeps single precision."""
    agreeing = sum(isclose(ours, float(theirs), rel_tol=1e-5, abs_tol=1e-6) for ours, theirs in pairs)
    print(f"{what}: {agreeing} of {len(pairs)} agree")
    return agreeing == len(pairs) > 0


def compare(folder):
    def theirs(name):
        with (folder / f"{name}.csv").open(newline="") as file:
            return list(csv.DictReader(file))

    rules = {(written(rule["lhs"]), written(rule["rhs"])): rule for rule in theirs("arules-rules")}
    text = "; ".join(f"if {premise} then {conclusion}" for premise, conclusion in rules)
    results = ruleql.run(SPEC.format(zoo=(folder / "zoo.csv").absolute().as_posix(), rules=text))

    def plain(*texts):
        return tuple(text.replace('"', "") for text in texts)

    ours = {plain(rule["premise"], rule["conclusion"]): rule for rule in results.records("FROM rules")}
    names = {"support": "support", "confidence": "confidence", "lift": "lift", "p_value": "fishersExactTest"}
    measures = [(ours[plain(*key)][own], rule[other]) for key, rule in rules.items() for own, other in names.items()]
    yield report("arules, four measures of each rule", measures)

    reducts = {frozenset(reduct["features"]) for reduct in results.records("FROM reducts")}
    expected = {frozenset(reduct["reduct"].split()) for reduct in theirs("roughsets-reducts")}
    yield report("RoughSets, reducts", [(reduct in reducts, reduct in expected) for reduct in reducts | expected])

    pairs = {(pair["a"].split()[-1], pair["b"].split()[-1]): pair for pair in results.records("FROM implications")}
    poisson = [pair for pair in theirs("rchic-pairs") if int(pair["derived_n_a_notb"]) < POISSON_BELOW]
    names = {"intensity": "classic", "similarity": "similarity", "cohesion": "cohesion"}
    measures = [(pairs[pair["a"], pair["b"]][own], pair[other]) for pair in poisson for own, other in names.items()]
    yield report("rchic, three measures of each pair", measures)

    for kind in ("cohesion", "similarity"):
        merges = results.records("FROM trees WHERE kind = ? ORDER BY level", kind)
        levels = list(zip(merges, theirs(f"rchic-{kind}-tree"), strict=True))
        both = [(own[column], other[column]) for own, other in levels for column in ("value", "significant")]
        yield report(f"rchic, the value and significance of each level of the {kind} tree", both)


if __name__ == "__main__":
    sys.exit(not all(list(compare(Path(sys.argv[1])))))
