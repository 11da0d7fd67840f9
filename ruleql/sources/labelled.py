"""SPSS, Stata and SAS files, whose cells have a code and a label."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import webencodings

from ruleql.codes import Codes, coded, united
from ruleql.diagnostics import data_error
from ruleql.origins import Source
from ruleql.sources.database import Embedded
from ruleql.sources.epochs import moment
from ruleql.sources.opened import OpenedFile
from ruleql.sources.response_sets import response_sets
from ruleql.sources.typed import Typed, missing_extra
from ruleql.sources.values import IN_DUCKDB
from ruleql.sql.dialects import DUCKDB
from ruleql.text import spelling

READERS = {
    ".sav": ("SPSS", "read_sav"),
    ".zsav": ("SPSS", "read_sav"),
    ".por": ("SPSS", "read_por"),
    ".dta": ("Stata", "read_dta"),
    ".sas7bdat": ("SAS", "read_sas7bdat"),
    ".xpt": ("SAS", "read_xport"),
}
"""By a file's ending: its program, and pyreadstat's function."""


class Labelled(Typed, OpenedFile):
    def __init__(self, source: Source, path: Path, database: Embedded) -> None:
        super().__init__(source, path)
        self._program, self._reader = READERS[path.suffix.lower()]
        data, meta, labels = self._read()
        arrays, columns, codes = {}, [], []
        for at, name in enumerate(meta.column_names):
            stored = meta.readstat_variable_types[name]
            cells = np.array(data[name], {"string": object, "float": np.float32}.get(stored, float))
            written = meta.original_variable_types.get(name) or ""
            when = None if stored == "string" else moment(self._program, written, f"c{at}")
            own = labels.get(name, {})
            if stored == "string" or (own and not when):
                arrays[f"c{at}"], found = _shown(cells, own)
            else:
                arrays[f"c{at}"], found = cells, ()
            columns.append(_labelled_moment(f"c{at}", *when, own) if when else f"c{at}")
            codes.append(found)
        names = self.named(meta.column_names)
        questions = [spelling(label or "") for label in meta.column_labels]
        sets = response_sets(meta, data, list(arrays.values()))
        arrays |= {f"set{at}": each.cells for at, each in enumerate(sets)}
        columns += [each.as_list(f"set{at}") for at, each in enumerate(sets)]
        with self.reading(), database.holding(cases=arrays):
            selected = ", ".join(f"{sql} AS v{at}" for at, sql in enumerate(columns))
            table = database.keep(f"SELECT {selected} FROM cases")
        names += tuple(each.name for each in sets)
        self.source = source._replace(names=())
        self.describe(database, table, names)
        self.source = source
        places = range(len(codes), len(names))
        self.header = self.header._replace(
            labels=(*questions, *(each.question for each in sets)),
            codes=(*codes, *(united(codes[at] for at in each.coded_by) for each in sets)),
            spare=frozenset(places),
            sets=tuple(zip(places, (each.columns for each in sets), strict=True)),
        )

    def _read(self) -> tuple[dict[str, Any], Any, dict[str, dict[Any, str]]]:
        """Codes that the file declares missing come back as no value, and their labels are left out."""
        try:
            import pyreadstat
        except ImportError:
            raise missing_extra(f"{self._program} files", "spss", "pyreadstat") from None
        read, path = getattr(pyreadstat, self._reader), str(self.path)
        options = {"output_format": "dict"}
        # Without a setting, the encoding is the one that the file states. A portable file has its own character table.
        if self.source.encoding != "utf-8" and self._reader != "read_por":
            options["encoding"] = webencodings.lookup(self.source.encoding).name
        try:
            data, meta = read(path, disable_datetime_conversion=True, **options)
            labels, missing = meta.variable_value_labels, {}
            if self._reader == "read_sav":
                missing = read(path, metadataonly=True, user_missing=True, **options)[1].missing_ranges
            elif self._program == "SAS" and (catalogue := _sas_catalogue(self.path)):
                formats = pyreadstat.read_sas7bcat(str(catalogue), **options)[1].value_labels
                by_name = {_sas_format(name): own for name, own in formats.items()}
                written = meta.original_variable_types
                labels = {name: by_name.get(_sas_format(written[name] or ""), {}) for name in written}
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeDecodeError) as error:
            hint = f"check that it is whole, or save it again from {self._program}"
            if isinstance(error, UnicodeDecodeError) or "encoding" in str(error):
                hint = 'name its encoding in the source: "cp1252" for Western Windows, "cp1258" for Vietnamese'
            raise data_error(f"cannot read it: {error}", hint, self.location) from None
        is_text = {name: stored == "string" for name, stored in meta.readstat_variable_types.items()}
        return data, meta, {name: _of_answers(labels[name], is_text[name], missing.get(name, ())) for name in labels}


def _sas_catalogue(path: Path) -> Path | None:
    """SAS keeps labels in a file of their own."""
    beside = (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"))
    return next(filter(Path.is_file, beside), None)


def _sas_format(written: str) -> str:
    """Its name alone: often8.2 and OFTEN. are one format."""
    return written.rstrip("0123456789.").upper()


def _of_answers(labels: Mapping[Any, str], is_text: bool, missing: Sequence[Mapping[str, Any]]) -> dict[Any, str]:
    """Stata and SAS label their missing values of a number by letters."""
    return {
        code: spelling(label)
        for code, label in labels.items()
        if spelling(label) and isinstance(code, str) == is_text and code == code
        if not any(ends["lo"] <= code <= ends["hi"] for ends in missing)
    }


def _shown(cells: Any, labels: Mapping[Any, str]) -> tuple[Any, Codes]:
    """A column's cells as text, and its codes if it has labels."""
    if cells.dtype == object:
        # A text that the file declares missing is None, which does not sort.
        cells = np.where(cells.astype(bool), cells, "")
    distinct, places = np.unique(cells, return_inverse=True)
    seen = [spelling(str(cell)) if cell == cell else "" for cell in distinct]
    codes = coded({spelling(str(code)): labels[code] for code in labels}, filter(None, seen)) if labels else ()
    shown = {code.code: code.cell for code in codes}
    return np.array([shown.get(text, text) or None for text in seen], object)[places], codes


def _labelled_moment(column: str, sql: str, kind: str, labels: Mapping[float, str]) -> str:
    cases = " ".join(f"WHEN {code!r} THEN {DUCKDB.literal(label)}" for code, label in labels.items())
    return f"CASE {column} {cases} ELSE {IN_DUCKDB.as_text(sql, kind)} END" if labels else sql
