"""A scorecard's rules, points and figures, against scikit-learn and a twin that reads the raw cells."""

from contextlib import contextmanager
from math import ceil, log
from random import Random
from unittest.mock import patch

import numpy as np
import pytest
from cohorts import card_of, cohort, holds, learn, risk
from conftest import rows
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, roc_auc_score

import ruleql
from ruleql import conditions
from ruleql.mining.scorecards import learning

PEOPLE, NEW = cohort(0, 1400), cohort(1, 403)
CLUSTERED = "weight by w; cluster by person"
DESIGNS = {"": None, "count by times": "times", CLUSTERED: "w"}
_NO_LISTS = "columns(lambda name: name not in ('conditions', 'reasons'))"
STORED = ["scorecards", "scorecard_rules", "validations", "gains", "scores", "scorings"]


@contextmanager
def recorded_fits():
    """Each fit's objects, with their people, and its card."""
    fits, learn_card = [], learning.learn_card

    def recording(sample, *arguments):
        card, seen = learn_card(sample, *arguments), sample.rows([])
        texts = list(map(conditions.text, card.premises.conditions))
        premises = [" and ".join(texts[at] for at in line if at >= 0) for line in card.premises.numbers]
        rules = list(zip(premises, card.points.tolist(), strict=True))
        fits.append((dict(zip(seen.objects(), seen.mass.people, strict=True)), (card.base_points, rules)))
        return card

    with patch.object(learning, "learn_card", recording):
        yield fits


@pytest.fixture(scope="module", params=DESIGNS)
def learnt(request):
    """The results, the column that weighs a row, and the fits: first that of everyone."""
    with recorded_fits() as fits:
        results = learn(PEOPLE, "folds 2; by site", "apply c to new { top 50 }", request.param, NEW, threads=1)
    with results:
        yield results, DESIGNS[request.param], fits, request.param


def assert_alike(results, others, query):
    """Weights that are added in another order differ in their last digits."""
    found, expected = (rows(some, f"select {_NO_LISTS} from {query} order by all") for some in (results, others))
    assert found == [pytest.approx(row) for row in expected] != []


def judged(people, card, column, training):
    """For each person: the site, the outcome, the risk, the weight, and the rate among those learnt on."""
    rate = np.average([p["d"] == "left" for p in training], weights=[p.get(column, 1) for p in training])
    return [(p["site"], p["d"] == "left", risk(p, *card), p.get(column, 1), rate) for p in people]


def assert_validated(results, sample, entries, sites=("a", "b", "c")):
    stored = {row["segment"]: row for row in results.records(f"from validations where sample = '{sample}'")}
    assert set(stored) == {None, *sites}
    for site, row in stored.items():
        _, left, risks, weights, rates = zip(*(entry for entry in entries if site in (None, entry[0])), strict=True)
        expected = {
            "auc": roc_auc_score(left, risks, sample_weight=weights),
            "brier": brier_score_loss(left, risks, sample_weight=weights),
            "base_brier": brier_score_loss(left, rates, sample_weight=weights),
            "mean_risk": np.average(risks, weights=weights),
        }
        assert {name: row[name] for name in expected} == pytest.approx(expected)
        assert row["n_b"] / row["n"] == pytest.approx(np.average(left, weights=weights))
        assert 0 <= row["auc_low"] < row["auc"] < row["auc_high"] <= 1


def test_the_figures_on_a_new_source_are_scikit_learns(learnt):
    results, column, *_ = learnt
    assert_validated(results, "new", judged(NEW, card_of(results), column, PEOPLE))


def test_the_figures_of_the_folds_are_scikit_learns_on_the_people_that_each_fit_lacked(learnt):
    results, column, ((everyone, card), *folds), _ = learnt
    assert card == card_of(results) and len(folds) == 2
    assert all(sum(people - seen.get(key, 0) for seen, _ in folds) == people for key, people in everyone.items())
    entries = []
    for seen, card in folds:
        training = [p | {"times": seen[p["id"]]} for p in PEOPLE if p["id"] in seen]
        tested = [p | {"times": left} for p in PEOPLE if (left := everyone[p["id"]] - seen.get(p["id"], 0))]
        entries += judged(tested, card, column, training)
    assert_validated(results, "folds", entries)


def test_a_persons_rows_share_a_fold_only_under_cluster_by(learnt):
    _, _, (_, *folds), design = learnt
    sides = [
        [{p["person"] for p in PEOPLE if (p["id"] in seen) == side} for side in (True, False)] for seen, _ in folds
    ]
    assert all(not training & tested for training, tested in sides) == (design == CLUSTERED)


def test_reasons_are_the_rules_that_hold_and_points_add_up(learnt):
    results, people = learnt[0], {p["id"]: p for p in NEW}
    base_points, rules = card_of(results)
    scores = results.records("from scores order by rank")
    assert sorted(score["object"] for score in scores) == sorted(people)
    for score in scores:
        person = people[score["object"]]
        assert score["reasons"] == [at for at, (premise, _) in enumerate(rules, 1) if holds(person, premise)]
        assert score["points"] == base_points + sum(rules[at - 1][1] for at in score["reasons"])
        assert score["risk"] == pytest.approx(risk(person, base_points, rules))
    for points in ([score["points"] for score in scores], [points for _, points in rules]):
        assert points == sorted(points, reverse=True)


def test_a_premise_means_the_same_as_a_predicate_and_written_back(learnt):
    results, column, _, design = learnt
    stored = results.records("from scorecard_rules")
    tested = {condition.split()[0] for rule in stored for condition in rule["conditions"]}
    assert tested >= {"age", "town", "mood", "tools", "hours"}
    written = "\n".join(f"if {rule['premise']} then d = left" for rule in stored)
    again = learn(PEOPLE, "folds 0; max rules 1", f"rules r from T {{\n{written}\n}}", design)
    counts = {premise: rest for premise, *rest in rows(again, "select premise, n_a, n_ab, people from rules")}
    for rule in stored:
        matching = [p for p in PEOPLE if holds(p, rule["premise"])]
        picked = rows(results, f"select object from data.T where {rule['predicate']}")
        assert sorted(picked) == sorted((p["id"],) for p in matching)
        assert [rule["n_a"], rule["n_ab"], rule["people"]] == pytest.approx(counts[rule["premise"]])
        assert rule["people"] == sum(p["times"] if column == "times" else 1 for p in matching)


def test_gains_are_tenths_of_the_ranked_list(learnt):
    results, column, *_ = learnt
    people, scores = {p["id"]: p for p in NEW}, rows(results, "select object, risk from scores order by rank")
    # Every weight is a number of quarters, and a tenth of their sum a number of fortieths.
    grain = 40 if column == "w" else 1
    units = [(people[key]["d"] == "left", risk) for key, risk in scores]
    units = np.repeat(units, [int(people[key].get(column, 1) * grain) for key, _ in scores], axis=0)
    tenths = np.split(units, [-(-len(units) * tenth // 10) for tenth in range(1, 10)])
    stored = rows(
        results, "select n / sum(n) over (), n_b / n, mean_risk from gains where sample = 'new' order by tenth"
    )
    assert np.array(stored) == pytest.approx(np.array([[len(t) / len(units), *t.mean(axis=0)] for t in tenths]))


def test_the_points_fit_nearly_as_well_as_a_logistic_regression_on_the_same_rules(learnt):
    results, column, *_ = learnt
    base_points, rules = card_of(results)
    design = [[holds(p, premise) for premise, _ in rules] for p in PEOPLE]
    left, weights = [p["d"] == "left" for p in PEOPLE], [p.get(column, 1) for p in PEOPLE]
    fitted = LogisticRegression().fit(design, left, weights).predict_proba(design)[:, 1]
    risks = [risk(p, base_points, rules) for p in PEOPLE]
    assert brier_score_loss(left, risks, sample_weight=weights) < 1.08 * brier_score_loss(
        left, fitted, sample_weight=weights
    )
    assert np.average(risks, weights=weights) == pytest.approx(np.average(left, weights=weights), abs=0.01)


@pytest.mark.long_after(1)
def test_neither_the_order_of_rows_nor_the_threads_change_anything(learnt):
    results, *_, design = learnt
    people, new = (Random(0).sample(some, len(some)) for some in (PEOPLE, NEW))
    again = learn(people, "folds 2; by site", "apply c to new { top 50 }", design, new, threads=2)
    for table in STORED:
        assert_alike(again, results, table)


def test_counted_rows_learn_about_what_their_people_do():
    expanded = [p | {"id": f"{p['id']}-{copy}"} for p in PEOPLE for copy in range(p["times"])]
    counted, plain = learn(PEOPLE, design="count by times"), learn(expanded)
    assert rows(counted, "select n, n_b, people from scorecards") == rows(
        plain, "select n, n_b, people from scorecards"
    )
    cards = card_of(counted), card_of(plain)
    assert np.mean([abs(risk(p, *cards[0]) - risk(p, *cards[1])) for p in NEW]) < 0.03


def test_held_out_decisions_change_only_the_held_out_figures():
    people, settings = PEOPLE[:800], {"settings": "holdout 30%; folds 2", "design": CLUSTERED, "conditions": "useful"}
    results = learn(people, **settings)
    [(predicate,)] = rows(results, "select predicate from scorecards")
    kept = {key for (key,) in rows(results, f"select object from data.T where {predicate}")}
    training, held_out = ([p for p in people if (p["id"] in kept) == side] for side in (True, False))
    assert len(held_out) == pytest.approx(240, abs=50)
    assert_validated(results, "holdout", judged(held_out, card_of(results), "w", training), ())
    again = learn(training + [p | {"d": "stayed" if p["d"] == "left" else "left"} for p in held_out], **settings)
    for query in (
        "(select * exclude (holdout_base) from scorecards)",
        "(select * exclude (holdout_confidence) from scorecard_rules)",
        "validations where sample = 'folds'",
        "gains where sample = 'folds'",
    ):
        assert_alike(again, results, query)
    for query in (
        "select auc from validations where sample = 'holdout'",
        "select holdout_base from scorecards",
        "select holdout_confidence from scorecard_rules order by premise",
    ):
        turned = [1 - share for (share,) in rows(results, query)]
        assert [share for (share,) in rows(again, query)] == pytest.approx(turned)


def test_a_planted_rule_comes_first():
    people = cohort(2, 1500, {"tools has pen and mood >= good": 3})
    _, [(premise, _), *_] = card_of(learn(people))
    assert [holds(p, premise) for p in people] == [holds(p, "tools has pen and mood >= good") for p in people]


def test_noise_gives_an_empty_card_at_the_base_rate():
    empty = 0
    for seed in range(3):
        people = cohort(seed, 500, {})
        base_points, rules = card_of(learn(people))
        left = sum(p["d"] == "left" for p in people)
        empty += (base_points, rules) == (round(10 * log(left / (500 - left), 2)), [])
    assert empty >= 2


def test_max_rules_and_max_conditions_hold():
    results = learn(PEOPLE, "folds 0; max rules 4; max conditions 1")
    assert rows(results, "select len(conditions) from scorecard_rules") == [(1,)] * 4
    assert rows(results, "from validations") == []


@pytest.mark.parametrize(
    ("top", "design", "places"),
    [("50", "", 50), ("10%", "", ceil(40.3)), ("9999", "weight by w", 403), ("100", "count by times", 100)],
)
def test_top_takes_the_highest_risks_and_counts_the_ties_at_its_edge(top, design, places):
    new = [p | {"d": ""} if at % 3 else p for at, p in enumerate(NEW)]
    results = learn(PEOPLE[:600], "folds 0; max rules 2", f"apply c to new {{ top {top} }}", design, new)
    people = {p["id"]: p | ({} if "count" in design else {"times": 1}) for p in new}
    scores = [people[score["object"]] | score for score in results.records("from scores order by rank")]
    chosen = [score for score in scores if score["selected"]]

    def total(some, amount=lambda _: 1):
        return sum(score["times"] * amount(score) for score in some)

    assert chosen == scores[: len(chosen)] and total(chosen[:-1]) < places <= total(chosen)
    edge = chosen[-1]["points"]
    expected = {"people": total(scores), "selected": total(chosen), "edge_points": edge}
    expected["edge"], expected["edge_selected"] = (total(s, lambda x: x["points"] == edge) for s in (scores, chosen))
    for prefix, some in (("", scores), ("selected_", chosen)):
        expected[f"{prefix}expected"] = total(some, lambda score: score["risk"])
        expected[f"{prefix}known"] = total(some, lambda score: score["d"] != "")
        expected[f"{prefix}known_b"] = total(some, lambda score: score["d"] == "left")
    assert results.records("select * exclude (scorecard, source) from scorings") == [pytest.approx(expected)]
    tied = [int(score["id"][2:]) for score in scores if score["points"] == edge]
    assert sorted(tied) != tied != sorted(tied, key=str)


def test_a_new_source_needs_the_tested_columns_with_familiar_answers():
    def applied(new):
        return learn(cohort(3, 600, {"town = t1": 4}), "folds 0; max rules 1; by site", "apply c to new", new=new)

    results = applied([{"id": p["id"], "town": p["town"]} for p in NEW])
    assert rows(results, "select count(*), count(selected) from scores") == [(403, 0)]
    assert rows(results, "from validations") == []
    with pytest.raises(ruleql.SpecError, match="new has no column for town"):
        applied([{"id": p["id"], "age": p["age"]} for p in NEW])
    with pytest.raises(ruleql.DataError, match=r"answers to town .* are new: .*city"):
        applied([p | {"town": p["town"].replace("t", "city")} for p in NEW])
