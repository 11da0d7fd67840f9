"""The lists of people on the page: counts that match, and every cut stated."""

import re
from importlib import import_module

from reports import page, source

import ruleql
from ruleql.report.sections.rules import entries, members

ROWS = source("q c y", ("a x fail", 30), ("a x pass", 10), ("b x pass", 40), ("a z fail", 20), ("b z pass", 20))
TABLE = ROWS + "table T from s { conditions q, c; decision y }\n"


def lists(results):
    """Each list's title, and its keys."""
    found = re.findall(r'<div class="members"><strong>([^<]*)</strong><button.*?"names"[^>]*>([^<]*)', results.html())
    return [(title, keys.split("\n")) for title, keys in found]


def test_a_segment_lists_only_its_own_people_held_out_or_not():
    results = ruleql.run(TABLE + "rules r from T { if q = a then y = fail; by c; holdout 0.3 }")
    wanted = [range(1, 41), range(81, 101), [*range(1, 41), *range(81, 101)]]
    assert all((f"Members: {len(keys)}", list(map(str, keys))) in lists(results) for keys in wanted)


def test_a_cut_is_stated(monkeypatch):
    monkeypatch.setattr(entries, "_KEY_LETTERS_ON_A_PAGE", 150)
    monkeypatch.setattr(import_module("ruleql.report.sections.rules.groups"), "_KEY_LETTERS_ON_A_PAGE", 150)
    results = ruleql.run(TABLE + "rules r from T")
    for title, keys in lists(results):
        assert int(re.findall(r"\d+", title)[-1]) == len(keys)
    assert all(
        said in page(results) for said in ("only the first 5 are here", "lists of people are cut", "list them all")
    )


def test_a_large_table_has_the_stored_members_of_its_groups(monkeypatch):
    monkeypatch.setattr(members, "_MOST_PEOPLE", 100)
    results = ruleql.run(TABLE + "rules r from T")
    assert [len(keys) for _, keys in lists(results)] == [20, 40, 40, 20]
    assert "cut or left out" in page(results)


def test_without_rows_nobody_is_listed():
    html = ruleql.run(TABLE + "rules r from T", rows=False).html()
    assert 'class="members"' not in html and "cut or left out" not in html
