"""The commands, as functions."""

import os
import re
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from ruleql.api.failures import own_errors
from ruleql.api.results import PathLike, Results
from ruleql.diagnostics import Diagnostic, SpecError, SpecFile
from ruleql.language import checker, parser
from ruleql.model import Spec
from ruleql.origins import File, Frame, Origin
from ruleql.results.reader import reading_connection
from ruleql.results.workspace import refuse_if_held, workspace
from ruleql.sources.catalogue import Catalogue
from ruleql.sources.database import Embedded, Log
from ruleql.statements import run as statements
from ruleql.statements.inputs import RunInputs
from ruleql.statements.numbers import refuse_numbers_in_classes

Sources = Mapping[str, object]
"""By a source's name: a path, or a pandas, polars or Arrow table."""

_SIZE = re.compile(r"([0-9]+(?:\.[0-9]+)?) ?([kmgt])(i?)b?", re.I)
_LEAST_MEMORY = 200_000_000


def run(
    spec: PathLike,
    *,
    sources: Sources | None = None,
    out: PathLike | None = None,
    rows: bool = True,
    memory: str | None = None,
    threads: int | None = None,
    progress: Callable[[str], None] | None = None,
) -> Results:
    """Runs a spec, given as a path or as text, and returns its results.

    They are stored in `out`, else beside a spec file; those of a text last until they are closed.
    `rows=False` stores no object, and nothing about fewer than five people.
    """
    began = time.time()
    with own_errors(), ExitStack() as temporary:
        file = _spec_file(spec)
        if out is not None or _is_path(spec):
            target = Path(os.path.realpath(results_path(spec) if out is None else out))
        else:
            target = temporary.enter_context(workspace()) / "results.duckdb"
        refuse_if_held(target)
        with ThreadPoolExecutor(1) as opener, _checked(file, sources, target.parent, memory, threads) as loaded:
            connecting = opener.submit(reading_connection)
            statements.run(*loaded, target, rows, progress or (lambda _: None), began)
            # The results open while the run's memory is given back.
            opening = opener.submit(Results, target, temporary.pop_all().close, connecting.result())
        return opening.result()


def open(results: PathLike) -> Results:
    """Opens stored results, given by their file or by their spec."""
    with own_errors():
        return Results(results_path(results) if Path(results).suffix.lower() == ".rql" else Path(results))


def check(spec: PathLike, *, sources: Sources | None = None) -> None:
    """Raises SpecError with every mistake in the spec and its columns."""
    with own_errors(), _checked(_spec_file(spec), sources) as (checked, catalogue):
        refuse_numbers_in_classes(RunInputs(checked, catalogue, lambda _: None))


def explain(spec: PathLike, *, sources: Sources | None = None) -> str:
    """The SQL that the spec compiles to on its data, each query under its purpose."""
    from ruleql.statements.explain import run_queries

    queries: list[str] = []

    def log(purpose: str, sql: str) -> None:
        queries.append(f"-- {purpose}\n{sql.strip()};\n")

    with own_errors(), _checked(_spec_file(spec), sources, log=log) as (checked, catalogue):
        run_queries(checked, catalogue)
    return "\n".join(queries)


def init(
    data: PathLike,
    *more: PathLike,
    decision: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    codebook: PathLike | None = None,
    codebook_encoding: str | None = None,
    out: PathLike | None = None,
    force: bool = False,
    remark: Callable[[str], None] | None = None,
    lang: str = "en",
) -> str:
    """A first spec for a data file, or for several with like questions, with every guess written out.

    `remark` is called with a line for each column where the codebook does not fit the data, in the language `lang`.
    """
    from ruleql.authoring.codebooks.fitting import misfit_lines
    from ruleql.authoring.draft import draft
    from ruleql.report.wording import Wording
    from ruleql.translation.translator import Translator

    Wording(lang)  # refuses an unknown language

    if not all(isinstance(path, str | os.PathLike) for path in (data, *more, "" if codebook is None else codebook)):
        raise SpecError(
            Diagnostic("a draft is made from a file", hint="save the table as Parquet or CSV, and give its path")
        )
    with own_errors(), workspace() as scratch, closing(Embedded(scratch)) as embedded:
        paths = [Path(path) for path in (data, *more)]
        book = None if codebook is None else Path(codebook)
        text, misfits = draft(paths, embedded, decision, encoding, sheet, book, codebook_encoding)
        text = _saved(text, Path(), out, force)
    if remark:
        for line in misfit_lines(misfits, str if lang == "en" else Translator(lang).message):
            remark(line)
    return text


def refine(spec: PathLike, *, sources: Sources | None = None, out: PathLike | None = None, force: bool = False) -> str:
    """The spec with useless features removed, rare values merged and unused ones dropped."""
    from ruleql.authoring.refine import refined

    with own_errors(), _checked(_spec_file(spec), sources) as (checked, catalogue):
        return _saved(refined(checked, catalogue), checked.files[0].folder, out, force)


def _saved(text: str, folder: Path, out: PathLike | None, force: bool) -> str:
    from ruleql.authoring.saving import save_spec

    return text if out is None else save_spec(text, folder, Path(out), force)


def results_path(spec: PathLike) -> Path:
    return Path(spec).with_name(f"{Path(spec).stem}-results.duckdb")


def _is_path(spec: PathLike) -> bool:
    if not isinstance(spec, str):
        return True
    return "\n" not in spec and (spec.lower().endswith(".rql") or len(spec.split()) == 1 or os.path.isfile(spec))


def _spec_file(spec: PathLike) -> SpecFile:
    return parser.read_spec(Path(spec)) if _is_path(spec) else parser.spec_file("spec", str(spec), Path())


@contextmanager
def _checked(
    file: SpecFile,
    sources: Sources | None,
    folder: Path | None = None,
    memory: str | None = None,
    threads: int | None = None,
    log: Log | None = None,
) -> Iterator[tuple[Spec, Catalogue]]:
    """The checked spec with its sources open, and with a workspace in the folder."""
    if threads is not None and threads < 1:
        raise SpecError(Diagnostic("a run needs at least one thread"))
    if not isinstance(sources, Mapping | None):
        raise SpecError(Diagnostic("`sources` needs the name of each source", hint='write sources={"survey": frame}'))
    replaced: dict[str, Origin] = {
        name: File(Path(given)) if isinstance(given, str | os.PathLike) else Frame(given)
        for name, given in (sources or {}).items()
    }
    with workspace(folder) as scratch:
        # DuckDB starts while the spec is parsed.
        with ThreadPoolExecutor(1) as starter:
            starting = starter.submit(Embedded, scratch, _bytes(memory) if memory else None, threads, log)
            document = parser.parse(file)
        with closing(starting.result()) as embedded, closing(Catalogue(embedded)) as catalogue:
            yield checker.check(document, catalogue, replaced), catalogue


def _bytes(size: str) -> int:
    found = _SIZE.fullmatch(size.strip())
    amount = found and float(found[1]) * (1024 if found[3] else 1000) ** ("kmgt".index(found[2].lower()) + 1)
    if not amount or amount < _LEAST_MEMORY:
        raise SpecError(
            Diagnostic(f"{size} is not an amount of memory to run in", hint="write 200MB or more, such as 2GB")
        )
    return int(amount)
