"""The page in headless Chromium and Firefox, against SQL on the same results."""

import random
import shutil

import pytest
from conftest import SPECS

import ruleql

pytestmark = pytest.mark.servers

SPEC = """
    source s = "{path}"
    profile P from s {{
        key mail
        weight by w
        optional debtor from "Do you owe the university money?"
        optional fees from "Tuition fees up to date"
        optional campus
        optional skills from "Which of these have you used in any of your courses, at work or at home?" set
        optional result
    }}
    table T from P {{ conditions debtor, fees, campus, skills; decision result }}
    rules found from T {{ method search; min confidence 10%; holdout 0.3 }}
    table G from P {{ conditions campus, skills; decision result }}
    rules groups from G {{ min support 25; conclude {{fail}}; holdout 0.3 }}
    implications T {{ threshold 0.7 }}
"""
FOUND = ".explorer:has([aria-label$=found])"
OWING = "Do you owe the university money?"
DEBTORS = "list_contains(conditions, 'debtor = 1')"
CHOOSE = """([name, text]) => {
    const field = document.forms[0].elements[name];
    field.value = field.options ? [...field.options].find(one => one.text === text && !one.parentNode.hidden).value : text;
    field.dispatchEvent(new Event("input", { bubbles: true }));
}"""
SETTLED = """async () => {
    do await new Promise(done => setTimeout(done, 100)); while (document.readyState !== "complete");
}"""
ILLEGIBLE = """() => {
    const faults = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const holder = walker.currentNode.parentElement, text = walker.currentNode.data.trim();
        if (!text || holder.closest("title, select") || !holder.checkVisibility()) continue;
        const picture = holder.closest("svg"), box = holder.getBoundingClientRect();
        const scale = picture ? picture.getBoundingClientRect().width / picture.viewBox.baseVal.width : 1;
        if (parseFloat(getComputedStyle(holder).fontSize) * scale < 11) faults.push(`small: ${text}`);
        const frame = (picture ?? holder.closest(".scroll table") ?? document.documentElement).getBoundingClientRect();
        const out = Math.max(frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom);
        const overflows = !picture && holder.clientWidth && holder.scrollWidth > holder.clientWidth + 1;
        if (out > 1 || overflows) faults.push(`clipped: ${text}`);
    }
    return faults;
}"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Synthetic students, with long keys, weights, and the answers 1 and 10 to one question."""
    path, draw = tmp_path_factory.mktemp("page") / "students.csv", random.Random(0)
    skills = "Which of these have you used in any of your courses, at work or at home?"
    lines = [f'mail,w,Do you owe the university money?,Tuition fees up to date,campus,"{skills}",result']
    for number in range(900):
        debtor, fees = draw.choice(["0", "1", "10"]), draw.choice(["0", "1"])
        campus = draw.choices(["north", "south", "island"], [10, 10, 1])[0]
        used = ";".join(draw.sample(["sql", "excel", "r"], draw.randint(1, 2)))
        risk = 0.1 + 0.3 * (debtor != "0") + 0.3 * (fees == "0") + 0.2 * (campus == "south")
        mail = f"student.with.a.rather.long.name.{number}@<b>faculty.example.org"
        lines.append(
            f"{mail},{draw.randint(1, 3)},{debtor},{fees},{campus},{used},{'fail' if draw.random() < risk else 'pass'}"
        )
    path.write_text("\n".join(lines))
    with ruleql.run(SPEC.format(path=path)) as results:
        yield results


@pytest.fixture(scope="module")
def reports(results, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    results.to_html(folder / "students.html")
    ruleql.run(f'use "{SPECS / "university.rql"}"\nreduce Advising').to_html(folder / "university.html", "vi")
    ruleql.run(f'use "{SPECS / "implications.rql"}"').to_html(folder / "skills.html")
    return folder


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


@pytest.fixture(scope="module")
def chromium_tab(chromium):
    tab = chromium.new_page(offline=True)
    tab.events = []
    tab.on("request", lambda request: request.url.startswith(("file:", "blob:")) or tab.events.append(request.url))
    tab.on("console", lambda message: tab.events.append(message.text))
    tab.on("pageerror", lambda error: tab.events.append(error.message))
    return tab


@pytest.fixture(scope="module")
def firefox_tab(tmp_path_factory):
    from firefox import firefox

    with firefox(tmp_path_factory.mktemp("profile")) as tab:
        yield tab


@pytest.fixture
def page(request, reports):
    """In Chromium, unless the test is for `both_browsers`; then it has only the calls of `firefox.Tab`."""
    tab = request.getfixturevalue(getattr(request, "param", "chromium") + "_tab")
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.goto("about:blank")
    tab.goto((reports / "students.html").as_uri())
    yield tab
    assert tab.events == []


both_browsers = pytest.mark.parametrize("page", ["chromium", "firefox"], indirect=True)


def column(results, query):
    return sorted(value for (value,) in results.sql(query).fetchall())


def ranks(results, test):
    return column(results, f"select rank from rules where rule_set = 'found' and ({test})")


def texts(page, selector):
    """Of the elements that can be seen."""
    seen = "[...document.querySelectorAll(selector)].filter(one => one.getClientRects().length)"
    return page.evaluate(f"selector => {seen}.map(one => one.textContent)", selector)


def shown(page):
    """The ranks in the first table, once its plot and its count are seen to agree."""
    listed = sorted(map(int, texts(page, f"{FOUND} tr:not(.more) > td:first-child")))
    assert listed == sorted(int(hint.partition(".")[0]) for hint in texts(page, f"{FOUND} circle"))
    assert texts(page, f"{FOUND} output")[0].startswith(f"{len(listed)} of")
    return listed


def choose(page, **choices):
    for name, text in choices.items():
        page.evaluate(CHOOSE, [name, text])


@both_browsers
def test_filters_agree_with_sql(page, results):
    assert shown(page) == ranks(results, "true")
    choose(page, question=OWING, answer="1")
    assert shown(page) == ranks(results, DEBTORS) != []
    choose(page, outcome="result = fail")
    assert shown(page) == ranks(results, f"{DEBTORS} and decision = 'fail'") != []
    choose(page, question="Tuition fees up to date")
    assert shown(page) == ranks(results, "premise like '%fees%' and decision = 'fail'") != []
    page.evaluate("() => document.forms[0].elements.clear.click()")
    assert ranks(results, "list_contains(conditions, 'debtor = 10')")
    for words, test in [("Debtor = 1", DEBTORS), ("tuition FEES up to date", "premise like '%fees%'")]:
        choose(page, words=words)
        assert shown(page) == ranks(results, test)


@both_browsers
def test_filters_hold_after_back(page, results, reports):
    choose(page, question=OWING, answer="1")
    page.goto((reports / "university.html").as_uri())
    page.go_back()
    page.evaluate(SETTLED)
    assert shown(page) == ranks(results, DEBTORS)


def test_sorting_starts_with_the_strongest(page, results):
    table = page.locator(".explorer").first
    for title, place, measure, sign in [("Confidence", 5, "confidence", -1), ("Index", 9, "implication_index", 1)]:
        table.locator("th button", has_text=title).press("Enter")
        keys = table.locator(f"td:nth-child({place})").evaluate_all("cells => cells.map(cell => +cell.dataset.key)")
        assert keys == column(results, f"select {measure} from rules where rule_set = 'found'")[::sign]


@both_browsers
def test_a_rule_opens_to_its_members_and_counterexamples(page, results):
    rank = texts(page, f"{FOUND} td")[0]
    query = "select predicate, conclusion_predicate, people + holdout_people from rules where rule_set = 'found'"
    [(predicate, conclusion, people)] = results.sql(f"{query} and rank = {rank}").fetchall()
    members = f"select object from data.T where {predicate.partition(' AND ')[2]}"
    assert texts(page, f"{FOUND} .names") == []
    page.evaluate("selector => document.querySelector(selector).click()", f"{FOUND} td:nth-child(5)")
    everyone, against = (names.splitlines() for names in texts(page, f"{FOUND} .names"))
    assert everyone == column(results, members) and len(everyone) == people
    assert against == column(results, f"{members} and not ({conclusion})")
    assert texts(page, f"{FOUND} .members strong") == [f"Members: {people}", f"Counter-examples: {len(against)}"]


@both_browsers
def test_groups_have_every_rate_in_order_and_whole_members(page, results):
    groups = page.evaluate(
        """() => [...document.querySelectorAll("details > .members > .names")].map(
            names => [names.closest("details").firstChild.textContent, names.textContent.split("\\n")])"""
    )
    *inside, (left_out, outside) = groups
    rate = "sum(object_weight * (result = 'fail')::int) / sum(object_weight)"
    expected = [
        results.sql(
            f"select {rate}, list(object order by object) from data.G where {test.partition(' AND ')[2]}"
        ).fetchall()[0]
        for test in column(results, "select predicate from classes")
    ]
    expected.sort(reverse=True)
    assert [keys for _, keys in inside] == [keys for _, keys in expected]
    for (summary, _), (share, keys) in zip(inside, expected, strict=True):
        assert summary.startswith(f"{len(keys)} membersfail {share:.0%}")
    assert outside == sorted(
        set(column(results, "select object from data.G")).difference(*(keys for _, keys in inside))
    )
    assert left_out.startswith(f"{len(outside)} people are outside") and "Groups overlap" in texts(page, "main")[0]


def test_members_are_copied_and_saved_one_a_line(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    group = page.locator("details:has(.names)").first
    group.locator("summary").press("Enter")
    keys = group.locator(".names").inner_text() + "\n"
    group.get_by_role("button", name="Copy").click()
    group.get_by_role("button", name="Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == keys
    with page.expect_download() as saving:
        group.get_by_role("button", name="Save").click()
    assert saving.value.path().read_text() == keys


def test_the_graph_narrows_by_strength_and_by_question(page, results):
    arrows = page.locator(".graph:visible .link")
    page.locator("[type=range]:visible").press("End")
    many = arrows.count()
    page.locator("[type=range]:visible").press("Home")
    assert 0 < arrows.count() < many
    page.locator(".choice select").select_option(label="Tuition fees up to date")
    assert arrows.count() and all("Tuition fees" in hint for hint in arrows.all_text_contents())
    [reliable] = column(results, "select count(*) from implications where edge and reliable and a || b like '%fees%'")
    assert f"of {reliable} reliable" in page.locator(".choice figcaption:visible").inner_text()


@both_browsers
@pytest.mark.parametrize("name", ["students", "university"])
def test_no_label_is_clipped_or_small_at_either_width(page, reports, name):
    page.goto((reports / f"{name}.html").as_uri())
    page.evaluate(
        "() => document.querySelectorAll('.printed, tbody:first-of-type details').forEach(one => one.open = true)"
    )
    excess = "() => [...document.querySelectorAll('html, .explorer > .scroll')].map(one => one.scrollWidth - one.clientWidth)"
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(ILLEGIBLE) == []
        assert set(page.evaluate(excess)) == {0}


@pytest.mark.parametrize("name", ["students", "university", "skills"])
def test_no_label_is_clipped_or_small_on_paper(page, reports, name):
    page.goto((reports / f"{name}.html").as_uri())
    page.emulate_media(media="print")
    # A4 within its margins.
    page.set_viewport_size({"width": 703, "height": 1000})
    faults = page.evaluate(ILLEGIBLE)
    page.emulate_media(media="null")
    assert faults == []


def test_print_keeps_and_names_the_filter(page, results):
    table = page.locator(".explorer").first
    choose(page, question=OWING, answer="1")
    page.emulate_media(media="print")
    assert shown(page) == ranks(results, DEBTORS)
    assert page.locator(".control:visible").count() == 0 and table.locator("output", has_text="money?: 1").is_visible()
    page.emulate_media(media="null")


@pytest.mark.parametrize("mode", [{"color_scheme": "dark"}, {"color_scheme": "dark", "forced_colors": "active"}])
def test_without_script_in_the_dark_bars_show_and_rules_open(chromium, reports, mode):
    page = chromium.new_page(java_script_enabled=False, **mode)
    page.goto((reports / "university.html").as_uri())
    colour = "one => getComputedStyle(one).backgroundColor.match(/\\d+/g).slice(0, 3).map(Number)"
    assert max(page.locator("body").evaluate(colour)) < 50 and max(page.locator(".bar i").first.evaluate(colour)) > 200
    page.locator(".explorer summary").first.press("Enter")
    assert page.locator(".explorer .names").first.is_visible() and page.locator(".control:visible").count() == 0
    page.close()
