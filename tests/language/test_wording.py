"""A spec words the questions and options that a file only numbers."""

from conftest import counts, profiled, rows


def test_a_question_reaches_the_report():
    results = profiled("question / a / b", 'optional question question """Where do\n you live?"""')
    assert rows(results, "select feature, question from features") == [("question", "Where do you live?")]
    assert "Where do you live?" in results.html()


def test_a_domain_renames_tick_boxes():
    feature = 'optional by from columns "by___*" question "How do you travel?" in {Train = 2, Bus = 1}'
    results = profiled("by___1 | by___2 / 1 | 0 / 1 | 1 / 1 | 0", feature)
    assert counts(results) == {"by": {"Train": 1, "Bus": 3}}
    assert rows(results, "select question from features") == [("How do you travel?",)]
