"""`init`: a first spec for a data file. Every guess is written into it, and none is left to the run."""

from collections.abc import Sequence
from pathlib import Path

from ruleql.authoring.codebooks.domains import answers_of
from ruleql.authoring.codebooks.fitting import with_codebook
from ruleql.authoring.codebooks.reading import read_codebook
from ruleql.authoring.columns import Data, Together
from ruleql.authoring.entries import guessed_entries, weight_column
from ruleql.authoring.identity import identity
from ruleql.authoring.writing import Plan, spec_text
from ruleql.diagnostics import DataError, SpecError
from ruleql.language.sources import encoding_mistake
from ruleql.origins import File, Source
from ruleql.sources.database import Embedded


def draft(
    paths: Sequence[Path],
    embedded: Embedded,
    decision: str | None,
    encoding: str | None,
    sheet: str | None,
    codebook: Path | None = None,
) -> str:
    questions = read_codebook(codebook, embedded) if codebook else []
    files = _read(paths, embedded, decision, encoding, sheet, answers_of(questions))
    data = files[0] if len(files) == 1 else Together(files)
    boxes = data.boxes_named(decision) if decision else None
    decided = boxes.columns[0] if boxes else data.column(decision) if decision else None
    objects, weight = identity(data, files, decided), weight_column(data, decided)
    entries = list(guessed_entries(data, {*objects.ids, weight}, None if boxes else decided))
    plan = Plan(paths, files, data, objects, weight, entries, decided)
    if codebook:
        plan = with_codebook(plan, questions, codebook)
    return spec_text(plan)


def _read(
    paths: Sequence[Path],
    embedded: Embedded,
    decision: str | None,
    encoding: str | None,
    sheet: str | None,
    answers: set[str],
) -> list[Data]:
    if mistake := encoding and encoding_mistake(encoding):
        raise SpecError(mistake)
    try:
        sources = (Source("data", File(path), encoding=encoding or "utf-8", sheet=sheet) for path in paths)
        return [Data(source, embedded, decision, answers) for source in sources]
    except DataError as error:
        on_the_command_line = (
            "run it again with --encoding cp1252 for Western Windows, or --encoding cp1258 for Vietnamese"
        )
        raise type(error)(
            *(d._replace(hint=on_the_command_line) if "cp1258" in (d.hint or "") else d for d in error.diagnostics)
        ) from None
