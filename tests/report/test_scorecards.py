"""What the reports say of scorecards, against SQL on the results. The data is synthetic."""

import re
from random import Random

import openpyxl
import pytest
from conftest import rows
from reports import page, terminal

import ruleql

BOTH = pytest.mark.parametrize("report", [terminal, page])


def usual(fees, missed, campus):
    return 0.1 + 0.45 * (fees == "unpaid") + 0.35 * (missed > 10)


def year(seed, risk=usual, size=2000, shift=0):
    random, lines = Random(seed), ["id,fees,missed,campus,w,result"]
    for number in range(size):
        fees, missed = random.choice(["paid", "paid", "unpaid"]), random.randrange(16)
        campus, weight = random.choice(["north", "south"]), random.choice([1, 1, 1, 9])
        result = "left" if random.random() < risk(fees, missed, campus) else "stayed"
        lines.append(f"s{seed}x{number},{fees},{missed + shift},{campus},{weight},{result}")
    return "\n".join(lines)


@pytest.fixture
def learn(write):
    def learnt(settings="", more="", profile="", old=None, new=None, conditions="fees, missed", **options):
        old_path, new_path = write("old.csv", old or year(1)), write("new.csv", new or year(2))
        spec = f"""source old = "{old_path}"
        source new = "{new_path}"
        profile P from old {{ key id; {profile} optional fees; optional missed number; optional campus; optional result }}
        table T from P {{ conditions {conditions}; decision result }}
        scorecard card from T {{ conclude {{left}}; {settings} }}
        {more}"""
        return ruleql.run(spec, **options)

    return learnt


def signed(points):
    return f"{points:+}".replace("-", "−") if points else "0"


def test_the_card_can_be_added_up_by_hand(learn):
    results = learn()
    text, [(start,)] = terminal(results), rows(results, "select base_points from scorecards")
    assert f"Start at {signed(start)}," in text and "only loads data" not in text
    for position, points, people in rows(results, "select position, points, people from scorecard_rules"):
        assert re.search(rf"{position} {re.escape(signed(points))} if “[^(]* \(holds for {people:,}\)", text)
    totals, risks = map(str.split, re.search(r"Total (.*?) Risk (.*?) Checked", text).groups())
    assert risks == [f"{1 / (1 + 2 ** (-int(total.replace('−', '-')) / 10)):.0%}" for total in totals]


@BOTH
def test_each_check_quotes_its_own_highest_tenth(learn, report):
    results = learn("holdout 30%", "apply card to new")
    text = report(results)
    query = """select g.n, v.n, g.n_b, g.n * v.n_b / v.n, auc, g.mean_risk
        from gains g join validations v using (scorecard, sample) where tenth = 1"""
    assert len(rows(results, query)) == 3
    for size, everyone, found, by_chance, auc, risk in rows(results, query):
        assert (
            f"Of the {size:.0f} at highest risk among {everyone:,.0f}, “result” is left for {found:.0f} "
            f"({found / size:.0%}); as many picked at random would hold {by_chance:.0f} "
        ) in text
        assert f"first {auc:.0%} of the time" in text
        assert f"it foretold {risk:.0%}, and {found / size:.0%} had" in text
    assert "does not show it to be any better" not in text and "too high" not in text


@BOTH
def test_a_list_says_whom_it_selected_and_who_tied(learn, report):
    results = learn(more="apply card to new { top 100 }")
    text = report(results)
    [(expected, edge)] = rows(results, "select sum(risk), min(points) from scores where selected")
    [(tied, taken)] = rows(results, f"select count(*), count(*) filter (selected) from scores where points = {edge}")
    [(found,)] = rows(results, "select selected_known_b from scorings")
    [(first, points)] = rows(results, "select object, points from scores where rank = 1")
    assert "Scored 2,000 people, and selected 100" in text and f"for about {expected:.0f} of the selected" in text
    assert f"{tied} tie with a total of {signed(edge)}; a fixed lottery selected {taken} of them" in text
    assert f"of the 100 selected, “result” is left for {found};" in text
    assert f"1 {first} {signed(points)} " in text


@pytest.mark.long_after(1)
@pytest.mark.parametrize("keeps_rows", [True, False])
@pytest.mark.parametrize("source", ["old", "again"])
def test_the_training_data_is_no_check(learn, tmp_path, source, keeps_rows):
    more = f'source again = "{tmp_path / "old.csv"}"\napply card to {source} {{ top 100 }}'
    text = terminal(learn(more=more, rows=keeps_rows))
    assert "proves nothing" in text and "In fact" not in text and "Checked against" not in text


def test_a_query_on_the_training_data_is_doubted(learn):
    def text(origin):
        return terminal(learn(more=f'source part = sql """select * from {origin} limit 500"""\napply card to part'))

    assert "flatter" in text("old") and "flatter" not in text("new")


@BOTH
def test_an_empty_card_and_an_unchecked_one_say_so(learn, report):
    empty = report(learn(more="apply card to new { top 10 }", old=year(1, lambda *_: 0.3)))
    assert "The scorecard is empty" in empty and "lottery" in empty and "at highest risk" not in empty
    unchecked = report(learn("folds 0", "apply card to new", new=year(2).replace("result", "later")))
    assert "has not been checked" in unchecked and "do not rely on this list" in unchecked


def test_a_year_in_which_it_fails_is_not_excused_by_the_folds(learn):
    text = terminal(learn(more="apply card to new", new=year(2, lambda *_: 0.7)))
    assert "does not show it to be any better" in text and "Its risks are too low here" in text
    assert "do not rely on this list" in text


def test_groups_differ_only_where_the_counts_show_it(learn):
    assert "Among 2 groups by campus, none is clearly" in terminal(learn("by campus"))
    uneven = year(1, lambda fees, missed, campus: usual(fees, missed, campus) if campus == "north" else 0.6)
    text = terminal(learn("by campus", old=uneven))
    assert "ranks worse where “campus” is south" in text and "ranks worse where “campus” is north" not in text
    assert (
        "understates the risk where “campus” is south" in text and "overstates the risk where “campus” is north" in text
    )


def test_a_giveaway_and_numbers_out_of_range_are_warned_of(learn):
    given_away = year(1, lambda fees, *_: fees == "unpaid")
    assert "“fees” all but gives away" in terminal(learn(old=given_away))
    drifted = terminal(learn(more="apply card to new", new=year(2, shift=100)))
    assert drifted.count("missed: most numbers (2,000) lie outside the range that was learnt on, 0 … 15") == 2


@BOTH
def test_weights_are_told_as_people(learn, report):
    results = learn(profile="weight by w;")
    [(people, share)] = rows(results, "select people, n_b / n from gains where tenth = 1")
    said = f"Of the {people} people at highest risk among 2,000, “result” is left for {share:.0%} (weighted)"
    assert said in report(results) and "learnt on 2,000 people" in report(results)


@pytest.mark.long_after(2)
@BOTH
@pytest.mark.parametrize("size", [12, 60, 2000])
def test_without_rows_nobody_is_named_in_either_language(learn, report, size):
    results = learn("by campus; holdout 20%", "apply card to new { top 7 }", new=year(2, size=size), rows=False)
    assert "selected about 5 at" in report(results)
    assert "chọn khoảng 5 người" in report(results, "vi")
    assert "s2x" not in report(results) and "(not shown)" not in report(results)


def test_the_workbook_gives_the_selected_their_reasons_in_words(learn, tmp_path):
    results = learn(more="apply card to new { top 3 }")
    results.to_xlsx(tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert book.sheetnames[:3] == ["scorecards", "scorecard_rules", "scores"]
    words = [row[-1] for row in book["scores"].iter_rows(min_row=2, max_row=5, values_only=True)]
    [(reasons,)] = rows(results, "select reasons from scores where rank = 1")
    said = re.findall(r"\(([+−][0-9]+)\)", words[0])
    assert said == [
        signed(points)
        for (points,) in rows(
            results, f"select points from scorecard_rules where position in {reasons} order by position"
        )
    ]
    assert "“fees” is unpaid" in words[0] and words[3] is None
