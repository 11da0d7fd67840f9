"""Errors and remarks under --lang vi."""

import re

import pytest
from templates import catalogue, untranslated
from typer.main import get_command
from typer.testing import CliRunner

from ruleql.cli import console
from ruleql.cli.commands import app
from ruleql.diagnostics import Diagnostic, listing, suggestion
from ruleql.translation.catalogue import entries
from ruleql.translation.translator import FIELD, Translator

VIETNAMESE = Translator("vi")


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield lambda *arguments, **options: CliRunner().invoke(app, arguments, **options).stderr
    console.speak("en")


def test_every_template_in_the_source_is_translated():
    assert untranslated() == {}, "add these to ruleql/translation/vi/; `python tests/templates.py` lists them"


def test_a_translation_has_the_fields_of_its_template():
    for english, text in catalogue().items():
        fields = sorted(number for number, _ in FIELD.findall(text) if number != "0")
        assert fields == re.findall(r"\{([0-9])\}", english), english


def test_each_message_is_taken_for_its_own_template():
    for english, text in entries("vi", "messages").items():
        if "{0" not in text:
            assert VIETNAMESE.message(FIELD.sub(r"<\1>", english)) == FIELD.sub(r"<\1>", text)


@pytest.mark.parametrize("name", ["Research and development", "table", "{2} \\1 [red]", "1,234.5", "the file is empty"])
def test_a_users_text_comes_through_unchanged(name):
    assert VIETNAMESE.message(f"no source named {name}") == f"không có nguồn nào tên là {name}"
    assert VIETNAMESE.message(f"s has no column for {listing([name])}") == f"s không có cột cho {name}"
    assert VIETNAMESE.message(suggestion("zzz", ["a or b", name])) == f"hãy chọn a or b hoặc {name}"


def test_lists_numbers_endings_and_places():
    assert VIETNAMESE.message(f"it describes {listing('x' * 1_202, 2)}") == "sổ mã mô tả x, x và 1.200 mục khác"
    assert VIETNAMESE.message("a cell here is longer than 20,000 characters") == "một ô ở đây dài hơn 20.000 ký tự"
    assert (
        VIETNAMESE.message("the key 7 repeats that of a.sav, row 2; so do 8")
        == "khóa 7 trùng với khóa ở a.sav, dòng 2; 8 cũng bị trùng"
    )
    assert VIETNAMESE.diagnostic(Diagnostic("x", data_place="a.xlsx:5 (sheet S)")).place == "a.xlsx:5 (trang tính S)"


def test_what_has_no_translation_stays_english():
    assert VIETNAMESE.message("something new; so do others") == "something new; so do others"


def test_every_command_takes_the_language():
    assert all("lang" in [option.name for option in one.params] for one in get_command(app).commands.values())


def test_a_mistake_in_a_spec(command, write):
    write("a.rql", "source s = rows {\n| a |\n| 1 |\n}\nprofile Pupil from s { optional a }\nevaluate Pupl\n")
    said = command("check", "a.rql", env={"RULEQL_LANG": "vi"})
    assert "a.rql:6: lỗi: không có hồ sơ nào tên là Pupl" in said and "có phải bạn định viết Pupil?" in said
    assert "error: no profile named Pupl" in command("check", "a.rql", "--lang", "en", env={"RULEQL_LANG": "vi"})


def test_a_mistake_in_the_data(command, write):
    write("d.csv", "a\nyes\n[red]this and that\n[red]this and that\nperhaps\n")
    write("a.rql", 'source s = "d.csv"\nprofile P from s { optional a in {yes, no} }\nevaluate P\n')
    said = command("run", "a.rql", "--lang", "vi")
    assert 'd.csv:3: lỗi: a: "[red]this and that" (2×) không nằm trong miền giá trị; "perhaps" (1×) cũng vậy' in said
    assert "hãy thêm nó vào miền giá trị" in said
