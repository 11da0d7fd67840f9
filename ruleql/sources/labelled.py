"""Files of statistics programs, whose cells have a code and a label."""

from pathlib import Path

import numpy as np

from ruleql.diagnostics import data_error
from ruleql.model import Source
from ruleql.sources.database import Embedded
from ruleql.sources.opened import OpenedFile
from ruleql.sources.typed import Typed, missing_extra
from ruleql.text import spelling


class Spss(Typed, OpenedFile):
    def __init__(self, source: Source, path: Path, database: Embedded) -> None:
        super().__init__(source, path)
        try:
            import pyreadstat
        except ImportError:
            raise missing_extra("SPSS files", "spss", "pyreadstat") from None
        try:
            # Codes that the file declares missing come back as no value.
            data, meta = pyreadstat.read_sav(str(path), output_format="dict")
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise data_error(f"cannot read it: {error}", "save it again from SPSS", self.location) from None
        columns = {}
        for at, name in enumerate(meta.column_names):
            labels = meta.variable_value_labels.get(name, {})
            texts = {cell: _spss_text(labels.get(cell, cell)) for cell in set(data[name])}
            columns[f"c{at}"] = np.array([texts.get(cell) for cell in data[name]], object)
        with database.holding(cases=columns):
            self.describe(database, database.keep("FROM cases"), meta.column_names)
        self.header = self.header._replace(labels=tuple(spelling(label or "") for label in meta.column_labels))


def _spss_text(cell: object) -> str | None:
    return None if cell is None or cell != cell else spelling(str(cell))
