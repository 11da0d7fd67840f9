"""A Vietnamese report holds no English but the user's own."""

import html
import re

import openpyxl
import pytest
from conftest import SPECS, rows

import ruleql
from ruleql.report.messages import MESSAGES

# A Vietnamese word is one syllable. These spell one without marks, and few English words fit.
SYLLABLE = re.compile(
    r"(ngh|ng|nh|ch|gh|gi|kh|ph|qu|th|tr|[bcdghklmnrstvx])?(a|ai|ao|au|ay|e|eo|i|ia|iu|o|oa|oi|u|ua|ui|uy|y)(ng|nh|[mn])?"
)
ENGLISH_SYLLABLES = {"a", "an", "in", "on", "no", "to", "the", "then", "than", "by", "may"}
NAMES = {"ruleql", "utc", "auc"}
OWN_TEXTS = """
    SELECT unnest([feature, question]) FROM table_features UNION SELECT unnest([feature, question]) FROM features
    UNION SELECT unnest([feature, value, by_feature, by_value]) FROM crosstabs
    UNION SELECT value FROM feature_values UNION SELECT unnest("values") FROM conditions
    UNION SELECT unnest([source, location]) FROM sources UNION SELECT table_name FROM decision_tables
    UNION SELECT profile FROM profiles WHERE profile NOT LIKE '% in %' UNION SELECT spec_name FROM run
    UNION SELECT question FROM crosstab_totals UNION SELECT name FROM used_specs
    UNION SELECT rule_set FROM rules UNION SELECT scorecard FROM scorecards
"""


def english_words(text):
    words = re.findall(r"\w+", re.sub(r"`[^`]*`|--\w+|#N/A", " ", text).lower())
    plain = {word for word in words if word.isascii() and word.isalpha()}
    return {word for word in plain - NAMES if word in ENGLISH_SYLLABLES or not SYLLABLE.fullmatch(word)}


def visible(page):
    main = re.search("<main>(.*)</main>", page, re.S)[1]
    main = re.sub(r"<(pre|script)\b.*?</\1>", " ", main, flags=re.S)
    return html.unescape(re.sub("<[^>]*>", " ", re.sub("</?code>", "`", main)))


@pytest.mark.parametrize("spec", ["university", "two-years", "implications"])
def test_no_english_remains(spec, tmp_path):
    with ruleql.run(SPECS / f"{spec}.rql", out=tmp_path / "out") as results:
        own = sorted((re.escape(text) for [text] in rows(results, OWN_TEXTS) if text), key=len, reverse=True)
        for report in (results.text("vi"), visible(results.html("vi"))):
            wording = re.sub(rf"(?<!\w)({'|'.join(own)})(?!\w)", " ", " ".join(report.split()))
            assert english_words(wording) == set()


def test_no_message_holds_english():
    found = {key: english_words(re.sub(r"\{[^}]*\}", " ", texts[1])) for key, texts in MESSAGES.items()}
    assert {key: words for key, words in found.items() if words} == {}


def test_a_workbook_lays_out_its_crosstab_in_vietnamese(tmp_path):
    spec = "source s = rows {\n| a | b |\n| x | y |\n}\nprofile P from s { optional * }\ncrosstab P { rows a; by b }"
    with ruleql.run(spec) as results:
        results.to_xlsx(tmp_path / "out.xlsx", lang="vi")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").worksheets[0]
    assert (sheet.title, sheet["B3"].value) == ("Bảng chéo P", "Tất cả")
