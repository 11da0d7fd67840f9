"""Weka's ARFF files."""

import re
from pathlib import Path

import arff
import numpy as np

from ruleql.diagnostics import data_error
from ruleql.origins import Source
from ruleql.sources.database import Embedded
from ruleql.sources.decoding import transcoded
from ruleql.sources.opened import OpenedFile
from ruleql.sources.typed import Typed

_TYPED_ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute[ \t]+('[^'\n]*'|"[^"\n]*"|\S+)[ \t]+(?:numeric|real|integer|date)\b.*""", re.I | re.M
)


class Arff(Typed, OpenedFile):
    def __init__(self, source: Source, path: Path, database: Embedded) -> None:
        super().__init__(source, path)
        text = transcoded(self, database).read_text("utf-8")
        try:
            # Cells stay as they are written. The library knows no dates, and would cut an `integer` of 2.5 to 2.
            found = arff.loads(_TYPED_ATTRIBUTE.sub(r"@attribute \1 string", text))
        except (arff.ArffException, ValueError) as error:
            line = getattr(error, "line", -1)
            place = f"{self.location}:{line}" if line > 0 else self.location
            hint = "each row needs one declared value, or ?, for each @attribute; correct it, or save it as CSV"
            raise data_error("this does not read as ARFF", hint, place) from None
        names = [name for name, _ in found["attributes"]]
        cells = np.array(found["data"], object).reshape(len(found["data"]), len(names))
        with database.holding(instances={f"c{at}": cells[:, at] for at in range(len(names))}):
            self.describe(database, database.keep("SELECT COLUMNS(*)::VARCHAR FROM instances"), names)
