"""The commands. The API is imported inside each, so that `--help` and `--version` stay quick."""

import os
import sys
from enum import StrEnum
from functools import partial
from importlib import import_module
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import ruleql
from ruleql import warmup
from ruleql.cli.console import data_stream, reporting, say, say_as_is, show_progress, speak, translate

if TYPE_CHECKING:
    from ruleql.api import Results

app = typer.Typer(
    help="Learn which questions tell people apart, and which patterns imply an outcome.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class Language(StrEnum):
    en = "en"
    vi = "vi"


class ReportFormat(StrEnum):
    text = "text"
    json = "json"


class RowFormat(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


class Engine(StrEnum):
    duckdb = "duckdb"
    sqlite = "sqlite"
    postgresql = "postgresql"
    spark = "spark"


SpecPath = Annotated[Path, typer.Argument(metavar="SPEC", help="A .rql file.")]
ResultsPath = Annotated[Path, typer.Argument(metavar="RESULTS", help="A results file, or the spec that made it.")]
DataPath = Annotated[Path, typer.Argument(metavar="DATA", help="A CSV, Excel, Parquet, JSON, SPSS, Stata or SAS file.")]
RulesName = Annotated[str, typer.Argument(metavar="NAME", help="A scorecard or a rule set.")]
Sources = Annotated[
    list[str] | None, typer.Option("--source", metavar="NAME=PATH", help="Read this source from another file.")
]
Format = Annotated[ReportFormat, typer.Option("--format", help="Print the report, or every table as JSON.")]
Lang = Annotated[
    Language, typer.Option(envvar="RULEQL_LANG", callback=speak, help="The language of reports and errors.")
]
Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the report as one web page.")]
Xlsx = Annotated[Path | None, typer.Option(metavar="FILE", help="Write every table to a workbook.")]
Csv = Annotated[Path | None, typer.Option(metavar="DIR", help="Write every table to a CSV file.")]
Dot = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the implicative graphs for Graphviz.")]
SpecOut = Annotated[Path | None, typer.Option(metavar="FILE", help="Save the spec here, and do not print it.")]
Force = Annotated[bool, typer.Option("--force", help="Let --out replace a spec.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"ruleql {ruleql.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


@app.command()
def run(
    spec: SpecPath,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Store the results here, and not beside the spec.")
    ] = None,
    source: Sources = None,
    no_rows: Annotated[
        bool, typer.Option("--no-rows", help="Store no object, and no group under five people.")
    ] = False,
    memory: Annotated[
        str | None, typer.Option(metavar="SIZE", help="Spill to disk to stay within this, such as 1GB.")
    ] = None,
    threads: Annotated[int | None, typer.Option(metavar="N", min=1, help="Use this many cores at most.")] = None,
    form: Format = ReportFormat.text,
    lang: Lang = Language.en,
    html: Html = None,
    xlsx: Xlsx = None,
    csv: Csv = None,
    dot: Dot = None,
) -> None:
    """Run a spec, print its report, and store the results."""
    with reporting():
        from ruleql.results.workspace import refuse_if_held

        refuse_if_held(*filter(None, (html, xlsx, dot)), *(csv.glob("*.csv") if csv else ()))
        # The report's modules load in the moments that the run spends inside DuckDB.
        warmup.start(lambda: import_module("ruleql.report.terminal"))
        with show_progress() as progress:
            results = ruleql.run(
                spec,
                sources=_paths(source),
                out=out,
                rows=not no_rows,
                memory=memory,
                threads=threads,
                progress=progress,
            )
        with results:
            _show(results, form, lang)
            say(f'Stored {_near(results.path)}. Try: ruleql sql {_near(results.path)} "show tables"')
            _export(results, lang, html, xlsx, csv, dot)


@app.command()
def check(spec: SpecPath, source: Sources = None, lang: Lang = Language.en) -> None:
    """List every mistake in a spec and its columns, without running it."""
    with reporting():
        ruleql.check(spec, sources=_paths(source))
        say(f"{spec} has no mistakes. The cells are only checked by a run.")


@app.command()
def explain(spec: SpecPath, source: Sources = None, lang: Lang = Language.en) -> None:
    """Print the SQL that a spec compiles to."""
    with reporting():
        _print_text(ruleql.explain(spec, sources=_paths(source)))


@app.command()
def sql(
    results: ResultsPath,
    query: Annotated[str | None, typer.Argument(metavar="[QUERY]", help="Without one, a prompt opens.")] = None,
    form: Annotated[RowFormat, typer.Option("--format", help="How to print the rows.")] = RowFormat.table,
    lang: Lang = Language.en,
) -> None:
    """Query stored results, read-only."""
    from ruleql.cli import shell

    with reporting(), _opened(results) as opened:
        if query is None and sys.stdin.isatty():
            shell.prompt(opened, form)
        else:
            shell.answer(opened, _piped_text() if query is None else query, form)


@app.command()
def init(
    data: Annotated[list[Path], typer.Argument(metavar="DATA...", help="A data file, or one for each year.")],
    decision: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Also search for rules that predict this column.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="For text that is not UTF-8, such as cp1252.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook.")] = None,
    codebook: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Questions and labels: a table of codes, a REDCap dictionary or an XLSForm."),
    ] = None,
    codebook_encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="For a codebook that is not UTF-8, such as cp1252.")
    ] = None,
    out: SpecOut = None,
    force: Force = False,
    lang: Lang = Language.en,
) -> None:
    """Draft a first spec for a data file."""
    with reporting():
        misfits: list[str] = []
        text = ruleql.init(
            *data,
            decision=decision,
            encoding=encoding,
            sheet=sheet,
            codebook=codebook,
            codebook_encoding=codebook_encoding,
            out=out,
            force=force,
            remark=misfits.append,
            lang=lang,
        )
        _show_spec(text, out)
        if misfits:
            say("Where the codebook does not fit the data:")
        for misfit in misfits:
            say_as_is(f"  {misfit}")


@app.command()
def refine(
    spec: SpecPath, source: Sources = None, out: SpecOut = None, force: Force = False, lang: Lang = Language.en
) -> None:
    """Print a spec without its useless features and rare values."""
    with reporting():
        _show_spec(ruleql.refine(spec, sources=_paths(source), out=out, force=force), out)


@app.command()
def report(
    results: ResultsPath,
    form: Format = ReportFormat.text,
    lang: Lang = Language.en,
    html: Html = None,
    xlsx: Xlsx = None,
    csv: Csv = None,
    dot: Dot = None,
) -> None:
    """Print or export the report of stored results, without the data."""
    with reporting(), _opened(results) as opened:
        if form == ReportFormat.json or not (html or xlsx or csv or dot):
            _show(opened, form, lang)
        _export(opened, lang, html, xlsx, csv, dot)


@app.command()
def apply(
    results: ResultsPath,
    name: RulesName,
    data: DataPath,
    top: Annotated[
        str | None, typer.Option(metavar="N", help="List only so many of the highest risk, such as 500 or 10%.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the list to a .csv or .xlsx file.")] = None,
    lang: Lang = Language.en,
) -> None:
    """Apply a stored scorecard or rule set to a new file, and print CSV."""
    from ruleql.report.exports import write_csv

    with reporting(), _opened(results) as opened:
        remarks: list[str] = []
        with show_progress() as progress:
            progress(f"Applying {name} to {data}")
            table = ruleql.apply(opened, name, data, top=top, out=out, remark=remarks.append, lang=lang)
        if out:
            remarks.append(translate(f"Wrote {out}."))
        elif sys.stdout.isatty():
            write_csv(table, text := StringIO())
            _print_text(text.getvalue())
        else:
            write_csv(table, sys.stdout)
        for remark in remarks:
            say_as_is(remark)


@app.command()
def export(
    results: ResultsPath,
    name: RulesName,
    to: Annotated[Engine, typer.Option(help="The database that will run the query.")],
    table: Annotated[str, typer.Option(metavar="T", help="Its table of new objects, such as registry.intake.")],
    lang: Lang = Language.en,
) -> None:
    """Print a stored scorecard or rule set as one SQL query."""
    with reporting(), _opened(results) as opened:
        _print_text(ruleql.export(opened, name, to=to, table=table))


def _paths(pairs: list[str] | None) -> dict[str, Path]:
    if odd := [pair for pair in pairs or () if "=" not in pair]:
        raise typer.BadParameter(translate(f"write NAME=PATH, as in survey={odd[0]}"), param_hint="--source")
    return {name: Path(path).expanduser() for name, path in (pair.split("=", 1) for pair in pairs or ())}


def _opened(path: Path) -> "Results":
    results = ruleql.open(path)
    if path.exists() and path.stat().st_mtime > results.path.stat().st_mtime:
        say(f"{path} has changed since these results were made; `ruleql run {path}` renews them.")
    return results


def _piped_text() -> str:
    """Windows would take standard input for its legacy code page."""
    from ruleql.diagnostics import data_error

    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise data_error("the query is not UTF-8", "save it as UTF-8, or give it as an argument") from None


def _near(path: Path) -> Path:
    return path.relative_to(os.getcwd()) if path.is_relative_to(os.getcwd()) else path


def _print_text(text: str) -> None:
    data_stream().write(text)


def _show_spec(text: str, saved_as: Path | None) -> None:
    if saved_as:
        say(f"Wrote {saved_as}. Read it, and then try: ruleql run {saved_as}")
    else:
        _print_text(text)


def _show(results: "Results", form: ReportFormat, lang: Language) -> None:
    if form == ReportFormat.json:
        from ruleql.report.exports import write_all_json

        write_all_json(results, data_stream())
    else:
        from rich.console import Console

        from ruleql.report.terminal import print_report

        print_report(results, Console(), lang)


def _export(
    results: "Results", lang: Language, html: Path | None, xlsx: Path | None, csv: Path | None, dot: Path | None
) -> None:
    if html:
        results.to_html(html, lang)
    to_xlsx = partial(results.to_xlsx, lang=lang)
    for path, save in ((xlsx, to_xlsx), (csv, results.to_csv), (dot, results.to_dot)):
        if path:
            with show_progress() as progress:
                progress(f"Writing {path}")
                save(path)
    if written := [str(path) for path in (html, xlsx, csv, dot) if path]:
        say(f"Wrote {', '.join(written)}.")
