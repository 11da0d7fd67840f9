"""`apply` and `export`: stored rules at work on new data."""

import os
import re
from collections.abc import Callable
from contextlib import closing, nullcontext
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from ruleql.api import commands
from ruleql.api.failures import own_errors
from ruleql.api.results import PathLike, Results
from ruleql.diagnostics import Diagnostic, SpecError, data_error
from ruleql.origins import File, Frame
from ruleql.results.workspace import workspace
from ruleql.sources.catalogue import Catalogue
from ruleql.sources.database import Embedded

if TYPE_CHECKING:
    from ruleql.deployment.recipe import Recipe

_TOP = re.compile(r"([0-9]{1,18})|([0-9]{1,3}(?:\.[0-9]{1,18})?) ?%")


def apply(
    results: PathLike | Results,
    name: str,
    data: object,
    *,
    top: int | str | None = None,
    out: PathLike | None = None,
    remark: Callable[[str], None] | None = None,
    lang: str = "en",
) -> duckdb.DuckDBPyRelation:
    """A stored scorecard's ranked list, or a rule set's decisions, for a file or a pandas, polars or Arrow table.

    `top` is a number of objects or a text such as "10%". `out` is a CSV file or a workbook to save it in as well.
    `remark` is called with each line of the receipt, in the language `lang`.
    """
    from ruleql.deployment.applying import apply_recipe
    from ruleql.report.exports import save_table
    from ruleql.report.wording import Wording
    from ruleql.translation.translator import Translator

    say = Wording(lang)
    with own_errors():
        origin = File(Path(data)) if isinstance(data, str | os.PathLike) else Frame(data)
        places, recipe = None if top is None else _places(top), _recipe(results, name)
        if out is not None:
            _check_target(Path(out), origin)
        with workspace() as scratch, closing(Embedded(scratch)) as embedded, closing(Catalogue(embedded)) as catalogue:
            applied = apply_recipe(recipe, origin, places, catalogue)
        if out is not None:
            save_table(applied.table, name, Path(out))
    if remark:
        for kind, amount, detail, feature in applied.receipt:
            remark(say(kind, n=amount, detail=detail, feature=feature))
        for caution in applied.cautions:
            remark(caution if lang == "en" else Translator(lang).message(caution))
    return applied.table


def export(results: PathLike | Results, name: str, *, to: str, table: str) -> str:
    """A stored scorecard or rule set as one query over a table's raw columns, for duckdb, sqlite, postgresql
    or spark."""
    from ruleql.deployment.export.query import exported

    with own_errors():
        return exported(_recipe(results, name), to, table)


def _recipe(results: PathLike | Results, name: str) -> "Recipe":
    from ruleql.deployment.stored import stored_recipe

    with nullcontext(results) if isinstance(results, Results) else commands.open(results) as opened:
        return stored_recipe(opened, name)


def _places(top: int | str) -> int | Fraction:
    found = _TOP.fullmatch(str(top).strip())
    if found and found[1] and int(found[1]):
        return int(found[1])
    if found and found[2] and 0 < Fraction(found[2]) <= 100:
        return Fraction(found[2]) / 100
    hint = "write a number of objects such as 500, or a percentage such as 10%"
    raise SpecError(Diagnostic(f"{top} is no length for a list", hint=hint))


def _check_target(out: Path, origin: File | Frame) -> None:
    if out.suffix.lower() not in (".csv", ".xlsx"):
        raise SpecError(Diagnostic(f"{out} is neither a CSV file nor a workbook", hint="end its name in .csv or .xlsx"))
    if isinstance(origin, File) and out.exists() and origin.path.exists() and out.samefile(origin.path):
        raise data_error(f"{out} is the data itself", "name another file")
