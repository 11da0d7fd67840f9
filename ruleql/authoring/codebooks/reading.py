"""Telling the kinds of codebook apart. Each has a module that turns its rows into questions."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from ruleql.authoring.codebooks import plain, redcap, xlsform
from ruleql.authoring.codebooks.questions import Question
from ruleql.authoring.codebooks.tables import read_table
from ruleql.diagnostics import SpecError
from ruleql.sources.database import Embedded


def read_codebook(path: Path, encoding: str, embedded: Embedded) -> list[Question]:
    read = partial(read_table, path, encoding, embedded)
    survey = None
    with suppress(SpecError):  # the workbook has no such sheet
        survey = read("survey")
    if survey and xlsform.fits(survey):
        return xlsform.questions(survey, lambda: read("choices"))
    table = read()
    return redcap.questions(table) if redcap.fits(table) else plain.questions(table)
