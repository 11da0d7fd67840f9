"""The HTML report in headless Chromium."""

import shutil

import pytest
from conftest import SPECS

import ruleql

pytestmark = pytest.mark.servers


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    from playwright.sync_api import sync_playwright

    report = tmp_path_factory.mktemp("page") / "report.html"
    more = "rules many from Risk { method search }\nimplications Risk { threshold 0.7 }\nreduce Advising"
    ruleql.run(f'use "{SPECS / "university.rql"}"\n{more}').to_html(report)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet).new_page(offline=True)
        page.events = []
        page.on("request", lambda request: page.events.append(request.url))
        page.on("console", lambda message: page.events.append(message.text))
        page.on("pageerror", lambda error: page.events.append(error.message))
        page.goto(report.as_uri())
        yield page


def test_it_needs_nothing_else_and_raises_nothing(page):
    assert page.events == [page.url]
    assert "Are your fees paid?" in page.locator("section").first.inner_text()


def test_rules_sort_and_search_by_keyboard(page):
    table = page.locator(".sortable", has_text="Confidence").last
    table.get_by_role("button", name="Confidence").press("Enter")
    shares = [
        float(key)
        for key in table.locator("td:nth-child(5)").evaluate_all("cells => cells.map(cell => cell.dataset.key)")
    ]
    assert shares == sorted(shares) and len(set(shares)) > 3
    table.get_by_role("searchbox").press_sequentially("FEES fail")
    shown = table.locator("tbody tr:visible").all_inner_texts()
    assert 0 < len(shown) < len(shares) and all("fees" in row for row in shown)


def test_the_threshold_and_the_groups_work_by_keyboard(page):
    page.get_by_role("slider").press("End")
    many = page.locator(".graph:visible .link").count()
    page.get_by_role("slider").press("Home")
    assert 0 < page.locator(".graph:visible .link").count() < many
    page.locator("details summary").first.press("Enter")
    assert "S0" in page.locator(".names").first.inner_text()


def test_it_fits_a_phone_and_prints(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(media="print")
    assert page.locator(".control:visible").count() == 0 and page.pdf().startswith(b"%PDF")
