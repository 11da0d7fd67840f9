"""Telling the kinds of codebook apart. Each has a module that turns its rows into questions."""

from contextlib import suppress
from pathlib import Path

from ruleql.authoring.codebooks import plain, redcap, xlsform
from ruleql.authoring.codebooks.questions import Question
from ruleql.authoring.codebooks.tables import read_table
from ruleql.diagnostics import SpecError
from ruleql.sources.database import Embedded


def read_codebook(path: Path, embedded: Embedded) -> list[Question]:
    survey = None
    with suppress(SpecError):  # the workbook has no such sheet
        survey = read_table(path, embedded, "survey")
    if survey and xlsform.fits(survey):
        return xlsform.questions(survey, lambda: read_table(path, embedded, "choices"))
    table = read_table(path, embedded)
    return redcap.questions(table) if redcap.fits(table) else plain.questions(table)
