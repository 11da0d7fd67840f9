"""`init`: a first spec for a data file. Every guess is written into it, and none is left to the run."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ruleql.authoring.codebooks.domains import expected_column
from ruleql.authoring.codebooks.fitting import Misfits, with_codebook
from ruleql.authoring.codebooks.reading import read_codebook
from ruleql.authoring.columns import Data, Together
from ruleql.authoring.entries import guessed_entries, weight_column
from ruleql.authoring.headers import Expected
from ruleql.authoring.identity import identity
from ruleql.authoring.writing import Plan, spec_text
from ruleql.diagnostics import DataError, SpecError
from ruleql.language.sources import encoding_mistake
from ruleql.origins import File, Source
from ruleql.sources.database import Embedded


class Draft(NamedTuple):
    """A spec's text, and where its codebook did not fit the data."""

    text: str
    misfits: Misfits


def draft(
    paths: Sequence[Path],
    embedded: Embedded,
    decision: str | None,
    encoding: str | None,
    sheet: str | None,
    codebook: Path | None,
    codebook_encoding: str | None,
) -> Draft:
    for name in filter(None, (encoding, codebook_encoding)):
        if mistake := encoding_mistake(name):
            raise SpecError(mistake)
    questions = read_codebook(codebook, codebook_encoding or "utf-8", embedded) if codebook else []
    expected = [expected_column(question) for question in questions if not question.is_implied]
    files = _read(paths, embedded, decision, encoding, sheet, expected)
    data = files[0] if len(files) == 1 else Together(files)
    boxes = data.boxes_named(decision) if decision else None
    decided = boxes.columns[0] if boxes else data.column(decision) if decision else None
    objects, weight = identity(data, files, decided), weight_column(data, decided)
    entries = list(guessed_entries(data, {*objects.ids, weight}, None if boxes else decided))
    plan = Plan(paths, files, data, objects, weight, entries, decided)
    plan, misfits = with_codebook(plan, questions, codebook) if codebook else (plan, {})
    return Draft(spec_text(plan), misfits)


def _read(
    paths: Sequence[Path],
    embedded: Embedded,
    decision: str | None,
    encoding: str | None,
    sheet: str | None,
    expected: Sequence[Expected],
) -> list[Data]:
    try:
        sources = (Source("data", File(path), encoding=encoding or "utf-8", sheet=sheet) for path in paths)
        return [Data(source, embedded, decision, expected) for source in sources]
    except DataError as error:
        on_the_command_line = (
            "run it again with --encoding cp1252 for Western Windows, or --encoding cp1258 for Vietnamese"
        )
        raise type(error)(
            *(d._replace(hint=on_the_command_line) if "cp1258" in (d.hint or "") else d for d in error.diagnostics)
        ) from None
