"""The search on numbers, its families and its findings, for every kind of decision."""

from fractions import Fraction

import number_twins
import pytest
import twins
from conftest import rows
from examples import DESIGNS
from hypothesis import given, settings
from hypothesis import strategies as st
from search_twins import Condition, bound
from surveys import survey

import ruleql

KINDS = ["number", "number", "coarse", "ordered", "set", "single"]
DECISIONS = ["single", "set", "number"]


def stored(results, table, segment, order):
    return results.records(f"from {table} where segment is not distinct from ? order by {order}", segment)


def assert_records(found, expected):
    assert [(r["premise"], r["conclusion"]) for r in found] == [(r["premise"], r["conclusion"]) for r in expected]
    for record, wanted in zip(found, expected, strict=True):
        assert {name: record[name] for name in wanted} == pytest.approx(wanted, abs=1e-7)
        assert record["p_adjusted"] == pytest.approx(wanted["p_adjusted"], rel=1e-6, abs=1e-280)


def over_everyone(table, search, rule):
    """The columns that a rule and a finding share."""
    inside, concluding = search.admitted(rule) & search.among, rule.conclusion.rows & search.among
    answers = table.answers("d", inside)
    return {
        "premise": rule.premise,
        "conclusion": rule.conclusion.text,
        "decision": rule.conclusion.decision,
        "n": search.mass(search.among),
        "n_b": search.mass(concluding),
        "n_a": search.mass(inside),
        "n_ab": search.mass(inside & concluding),
        "confidence": search.mass(inside & concluding) / search.mass(inside),
        "people": sum(table.rows[x].times for x in inside),
        "decision_mean": float(number_twins.mean(answers)) if answers else None,
    }


def held_out_figures(table, search, rule, held_out):
    if held_out is None:
        return {"holdout_n_a": None, "holdout_confidence": None}
    inside = search.admitted(rule) & held_out
    return {
        "holdout_n_a": search.mass(inside),
        "holdout_people": sum(table.rows[x].times for x in inside),
        "holdout_confidence": search.mass(inside & rule.conclusion.rows) / search.mass(inside) if inside else None,
    }


def expected_findings(table, search, conclusion, most, held_out, ranks):
    covered = frozenset()
    for position, rule in enumerate(search.findings(conclusion, most), 1):
        new = (search.admitted(rule) & search.among) - covered
        low, high = twins.interval(search.labelled(new, conclusion), True, search.factor)
        yield {
            **over_everyone(table, search, rule),
            **held_out_figures(table, search, rule, None if held_out is None else held_out - covered),
            "position": position,
            "rank": ranks.get((rule.premise, conclusion.text)),
            "new_n_a": search.mass(new),
            "new_n_ab": search.mass(new & conclusion.rows),
            "new_people": sum(table.rows[x].times for x in new),
            "new_confidence": search.mass(new & conclusion.rows) / search.mass(new),
            "new_confidence_low": low,
            "new_confidence_high": high,
            "p_adjusted": search.p_adjusted(rule, new),
            "holdout_base": search.mass(held_out & conclusion.rows) / search.mass(held_out) if held_out else None,
        }
        covered |= search.admitted(rule)


def assert_search(results, table, search, best=100, most=5, segment=None, held_out=None):
    """Gives the twin's rules."""
    rules = search.rules(best)
    expected = [
        over_everyone(table, search, rule)
        | held_out_figures(table, search, rule, held_out)
        | {"p_adjusted": search.p_adjusted(rule, search.admitted(rule) & search.among)}
        for rule in rules
    ]
    assert_records(stored(results, "rules", segment, "rank"), expected)
    ranks = {(rule.premise, rule.conclusion.text): rank for rank, rule in enumerate(rules, 1)}
    findings = [
        finding
        for conclusion in sorted(search.conclusions, key=lambda conclusion: conclusion.text)
        for finding in expected_findings(table, search, conclusion, most, held_out, ranks)
    ]
    assert_records(stored(results, "findings", segment, "conclusion, position"), findings)
    [rule_set], answers = stored(results, "rule_sets", segment, "part"), table.answers("d", search.among)
    assert rule_set["decision_mean"] == pytest.approx(float(number_twins.mean(answers)) if answers else None)
    return rules


def assert_predicates_recount(results):
    query = """select predicate, conclusion_predicate, n_a, n_ab from findings
        union all select predicate, conclusion_predicate, n_a, n_ab from rules where rank <= 8"""
    for premise, conclusion, *counts in rows(results, query):
        sums = f"sum(object_weight), sum(object_weight) filter ({conclusion})"
        assert rows(results, f"select {sums} from data.T where {premise}") == [pytest.approx(counts)]


@pytest.mark.long
@settings(max_examples=24)
@given(st.randoms(use_true_random=True))
def test_search_and_findings_equal_exhaustive_enumeration(random):
    longest, best, most = random.randint(1, 4), random.choice([1, 2, 100, 100]), random.choice([0, 1, 5, 5, 5])
    support, confidence = random.choice([1, 5, 20]), random.choice([0, 0, 60, 90])
    kinds = ["number", *random.choices(KINDS, k=random.randint(0, 3 if longest < 4 else 2))]
    random.shuffle(kinds)
    # The twin's work grows with the number of cuts to the power of the length.
    cuts = random.choice([[1, 19, 40], [3, 9, 19], [4, 5, 7], [2, 5, 6]][longest - 1])
    design, decision = random.choice(DESIGNS), random.choice(DECISIONS)
    table = survey(random.getrandbits(20), random.randint(30, 200), kinds, decision, design)
    limits = f"max conditions {longest}; cuts {cuts}; min support {support}; min confidence {confidence}%"
    results = ruleql.run(table.spec(f"rules r from T {{ method search; {limits}; best {best}; findings {most} }}"))
    search = table.search(longest, cuts, support=support, confidence=Fraction(confidence, 100))
    assert_search(results, table, search, best, most)


@pytest.mark.long_after(1)
@pytest.mark.parametrize(
    ("seed", "kinds", "cuts", "design"),
    [
        (2, ["number", "set", "number", "coarse"], 5, "counted weighted"),
        (3, ["ordered", "coarse", "coarse"], 19, "counted"),
        (4, ["number"] * 4, 5, "counted"),
    ],
)
def test_long_premises_with_intervals(seed, kinds, cuts, design):
    """Counted rows are enough people for a fourth condition to gain."""
    table = survey(seed, 150, kinds, design=design)
    results = ruleql.run(table.spec(f"rules r from T {{ method search; max conditions 4; cuts {cuts} }}"))
    search = table.search(4, cuts)
    premises = [[search.conditions[at].feature for at in rule.places] for rule in assert_search(results, table, search)]
    assert any(len(features) == 4 > len(set(features)) for features in premises)
    assert_predicates_recount(results)


@pytest.mark.long
@settings(max_examples=5)
@given(st.randoms(use_true_random=True))
def test_segments_and_held_out_objects(random):
    design = random.choice(["plain", "weighted", "clustered", "weighted clustered"])
    kinds = ["number", *random.choices(KINDS, k=2)]
    table = survey(random.getrandbits(20), 400, kinds, random.choice(DECISIONS), design)
    results = ruleql.run(table.spec("rules r from T { method search; max conditions 2; cuts 6; by site; holdout 25% }"))
    [(predicate,)] = rows(results, "select predicate from rule_sets where segment is null")
    kept = frozenset(x for (x,) in rows(results, f"select object::int from data.T where {predicate}"))
    assert 250 < len(kept) < 350
    for segment, objects in table.segments().items():
        search = table.search(2, 6, kept, segment, chances=3)
        assert_search(results, table, search, segment=segment, held_out=objects - kept)
    assert_predicates_recount(results)


def overlapping_conclusions(table):
    """Conditions on the decision that one object may satisfy together."""
    cells = table.cells["d"]

    def condition(operator, operand, test):
        return Condition("d", operator, operand, frozenset(x for x, cell in enumerate(cells) if test(cell)))

    if table.kinds["d"] == "number":
        below = condition("<", Fraction(0), lambda cell: cell < 0)
        return [bound("d", cells, ">", Fraction(25, 2)), bound("d", cells, ">", Fraction(-11)), below]
    if table.kinds["d"] == "set":
        both = condition("has all", "{x, y}", lambda cell: cell >= set("xy"))
        return [condition("lacks", "z", lambda cell: "z" not in cell), both, condition("has", "y", lambda c: "y" in c)]
    either = condition("in", "{x, y}", lambda cell: cell & set("xy"))
    return [condition("!=", "x", lambda cell: "x" not in cell), either, condition("=", "x", lambda c: "x" in c)]


def conclude_lines(conclusions):
    return "; ".join(f"conclude {conclusion.text}" for conclusion in conclusions)


@pytest.mark.long_after(1)
@pytest.mark.parametrize("decision", DECISIONS)
def test_a_search_concludes_any_condition(decision):
    table = survey(5, 200, ["number", "set", "ordered"], decision, "counted weighted")
    conclusions = overlapping_conclusions(table)
    statement = f"rules r from T {{ method search; max conditions 2; cuts 9; {conclude_lines(conclusions)} }}"
    results = ruleql.run(table.spec(statement))
    assert_search(results, table, table.search(2, 9, conclusions=conclusions))
    assert rows(results, "select count(distinct conclusion) from findings") == [(3,)]
    assert_predicates_recount(results)


def assert_counts(results, name, table, groups, conclusions, tested):
    """`groups` has each premise's objects: all of them, and those whose cells are known."""
    weights, expected = twins.scaled_weights(table.rows), []
    for (inside, known), conclusion in ((group, c) for group in groups for c in conclusions):
        if name != "written" and not inside & conclusion.rows:
            continue
        sides = (known, table.everyone - known)
        labelled = ([table.rows[x]._replace(decision=x in conclusion.rows) for x in side] for side in sides)
        counts = (sum(weights[x] for x in some) for some in (inside, conclusion.rows, inside & conclusion.rows))
        answers = table.answers("d", inside)
        mean = float(number_twins.mean(answers)) if answers else None
        expected.append((conclusion.text, *counts, min(1, twins.p_value(*labelled, True) * tested), mean))
    found = rows(
        results, f"select conclusion, n_a, n_b, n_ab, p_adjusted, decision_mean from rules where rule_set = '{name}'"
    )

    def order(rule):
        return rule[0], round(rule[1], 6), round(rule[3], 6)

    assert sorted(found, key=order) == [pytest.approx(rule) for rule in sorted(expected, key=order)]


@pytest.mark.parametrize("decision", DECISIONS)
def test_classes_and_written_rules_conclude_any_condition(decision):
    table = survey(6, 90, ["set", "single"], decision, "weighted")
    named, usual = overlapping_conclusions(table), table.conclusions(table.everyone, table.everyone)
    premises = table.search(1).conditions
    written = "; ".join(f"if {premise.text} then {conclusion.text}" for premise in premises for conclusion in named)
    statements = f"rules usual from T; rules named from T {{ {conclude_lines(named)} }}"
    results = ruleql.run(table.spec(f"{statements}; rules written from T {{ {written} }}"))
    cells = list(zip(table.cells["f0"], table.cells["f1"], strict=True))
    known = {x for x, row in enumerate(cells) if twins.UNKNOWN not in row}
    classes = [(members, members & known) for members in twins.maximal_classes(cells)]
    assert_counts(results, "usual", table, classes, usual, len(classes) * len(usual))
    assert_counts(results, "named", table, classes, named, len(classes) * len(named))
    assert_counts(results, "written", table, [(p.rows, p.rows) for p in premises], named, len(premises) * len(named))


@pytest.mark.long_after(2)
@pytest.mark.parametrize("is_named", [False, True])
@pytest.mark.parametrize("decision", DECISIONS)
def test_apply_fires_each_conclusions_first_finding(decision, is_named):
    """The twin searches the old objects of both, so that its conditions know the new ones too."""
    both = survey(8, 200, ["number", "set", "coarse"], decision, "counted")
    old, new = both.part(slice(130)), both.part(slice(130, None))
    conclusions = overlapping_conclusions(both) if is_named else []
    statement = f"rules r from T {{ method search; max conditions 2; cuts 6; {conclude_lines(conclusions)} }}"
    results = ruleql.run(old.spec(f"{new.source('new')}{statement}\napply r to new"))
    search = both.search(2, 6, frozenset(range(130)), conclusions=conclusions)
    fired = {x: [] for x in range(130, 200)}
    for conclusion in search.conclusions:
        covered = frozenset()
        for position, rule in enumerate(search.findings(conclusion, 5), 1):
            for x in search.admitted(rule) - covered - search.among:
                fired[x].append((conclusion, position, rule.n_ab / rule.n_a))
            covered |= search.admitted(rule)
    expected, correct = [], 0
    for x, choices in fired.items():
        choices = sorted(choices, key=lambda choice: -round(choice[2], 10))[: 1 if decision == "single" else None]
        expected += [(x - 130, c.text, c.decision, *rest, choice) for choice, (c, *rest) in enumerate(choices, 1)]
        expected += [] if choices else [(x - 130, None, None, None, None, None)]
        correct += both.rows[x].times * bool(choices and x in choices[0][0].rows)
    query = "select object::int, conclusion, decision, finding, confidence, choice from predictions order by 1, choice"
    assert rows(results, query) == [pytest.approx(row) for row in expected]
    covered = sum(both.rows[x].times for x in fired if fired[x])
    assert rows(results, "select covered, correct from applications") == [(covered, correct)]
    assert max(map(len, fired.values())) > 1


def test_of_equally_confident_findings_the_conclusion_written_first_wins():
    results = ruleql.run("""source s = rows {\n| f | d | n |\n| a | x | 30 |\n| a | y | 30 |\n| b | z | 90 |\n}
    profile P from s { count by n; optional f; mandatory d }
    table T from P { conditions f; decision d }
    rules one from T { method search; conclude {x, y} }; apply one to s
    rules two from T { method search; conclude {y, x} }; apply two to s""")
    query = "select decision from predictions where object = '1' order by rule_set"
    assert rows(results, query) == [("x",), ("y",)]


@pytest.mark.parametrize("method", ["search", "classes"])
def test_noise_gives_no_prediction(method):
    table = survey(9, 600, ["single", "ordered", "set"])
    noise = table._replace(cells=table.cells | {"d": survey(10, 600, ["single"]).cells["d"]})
    results = ruleql.run(noise.spec(f"rules r from T {{ method {method} }}\napply r to s"))
    assert rows(results, "from rules where implication_index < 0") != []
    assert rows(results, "select count(*), count(decision) from predictions") == [(600, 0)]
