"""Each ranking measure, its ties, and the marks that follow from it."""

from math import inf, log

import pytest
import twins
from examples import example, stored_rules, written_rules

import ruleql

MEASURES = ["intensity", "index", "confidence", "lift", "support", "entropic", "implifiance"]


@pytest.mark.long_after(2)
@pytest.mark.parametrize("design", ["plain", "counted", "weighted"])
@pytest.mark.parametrize("method", ["classes", "written"])
def test_rankings_equal_their_twin(method, design):
    table = example(2, rows=40, columns=2, values=3)
    # The two discrete laws are defined on whole counts.
    laws = [] if design == "weighted" else ["poisson", "binomial"]
    rankings = [(measure, "normal") for measure in MEASURES] + [
        (m, law) for law in laws for m in ("intensity", "entropic")
    ]
    body = written_rules(table) if method == "written" else ""
    text = "".join(
        f"rules {m}_{law} from T {{\n{body}rank by {m}; law {law}; best 2; worst 1; min support 1 }}\n"
        for m, law in rankings
    )
    results, weights = ruleql.run(table.spec(text, design)), twins.scaled_weights(table.rows(design))
    for measure, law in rankings:
        rules, keys = stored_rules(results, f"{measure}_{law}"), []
        for rule in rules:
            admitted = table.admitted(rule["conditions"], admits_unknown=method == "classes")
            having = {x for x, decision in enumerate(table.decisions) if decision == rule["decision"]}
            groups = {"n": range(len(weights)), "n_a": admitted, "n_b": having, "n_ab": admitted & having}
            counts = {name: round(sum(weights[x] for x in group), 11) for name, group in groups.items()}
            expected = counts | twins.measures(**counts, law=law)
            assert {name: rule[name] for name in expected} == pytest.approx(expected, abs=1e-7)
            keys.append(
                (
                    round(badness(measure, law, expected), 8),
                    -round(counts["n_ab"], 8),
                    rule["premise"],
                    rule["decision"],
                )
            )
        assert keys == sorted(keys), (measure, law)
        assert [rule["selected"] for rule in rules] == ["best"] * 2 + [None] * (len(rules) - 3) + ["worst"]


def badness(measure, law, rule):
    """The intensity rounds to 0 or 1 long before its log odds do."""
    if measure == "index" or (measure, law) == ("intensity", "normal"):
        return rule["implication_index"]
    if measure == "intensity":
        return twins.log_odds_against(law, rule["n"], rule["n_a"], rule["n_b"], rule["n_ab"])
    return -log(rule[measure]) if rule[measure] else inf
