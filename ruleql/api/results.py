"""Results as users hold them."""

import os
import weakref
from collections.abc import Callable
from html import escape
from io import StringIO
from pathlib import Path

import duckdb

from ruleql.api.failures import own_errors
from ruleql.diagnostics import Diagnostic, SpecError, suggestion
from ruleql.results.reader import StoredResults
from ruleql.results.schema import PUBLIC

PathLike = str | os.PathLike[str]


class Results(StoredResults):
    """A results file. Each table is an attribute, and a DuckDB relation: `results.rules.df()`."""

    def __init__(
        self, path: Path, remove: Callable[[], None] | None = None, connection: duckdb.DuckDBPyConnection | None = None
    ) -> None:
        super().__init__(path, connection)
        self._remove = weakref.finalize(self, remove) if remove else None

    def __getitem__(self, name: str) -> duckdb.DuckDBPyRelation:
        """A table by its name, such as "rules" or "data.Advising"."""
        tables = self.tables()
        if name not in tables:
            raise SpecError(Diagnostic(f"the results have no table named {name}", hint=suggestion(name, tables)))
        return self.sql(f"FROM {tables[name]}")

    def __getattr__(self, name: str) -> duckdb.DuckDBPyRelation:
        if name not in PUBLIC:
            raise AttributeError(f"the results have no table named {name}")
        return self.sql(f"FROM {name}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *PUBLIC]

    def __repr__(self) -> str:
        return f"<ruleql results in {self.path}>"

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles and the notebook's apart.
        frame = 'title="ruleql report" sandbox="allow-scripts" style="width:100%;height:36rem;border:0"'
        return f'<iframe {frame} srcdoc="{escape(self.html())}"></iframe>'

    def text(self, lang: str = "en") -> str:
        """The terminal report, without colours."""
        from rich.console import Console

        from ruleql.report.terminal import print_report

        out = StringIO()
        with own_errors():
            print_report(self, Console(file=out, width=80, color_system=None, force_jupyter=False), lang)
        return out.getvalue()

    def html(self, lang: str = "en") -> str:
        """The report as one self-contained page."""
        from ruleql.report.page.document import page

        with own_errors():
            return page(self, lang)

    def to_html(self, path: PathLike, lang: str = "en") -> None:
        from ruleql.report.files import save_text

        with own_errors():
            save_text(Path(path), self.html(lang))

    def to_dot(self, path: PathLike) -> None:
        """The implicative graphs, for Graphviz."""
        from ruleql.report.files import save_text
        from ruleql.report.graph import dot

        with own_errors():
            save_text(Path(path), dot(self))

    def to_xlsx(self, path: PathLike, lang: str = "en") -> None:
        """Every table as a sheet of one workbook. `lang` is that of the crosstabs and the reasons."""
        from ruleql.report.exports import save_workbook

        with own_errors():
            save_workbook(self, Path(path), lang)

    def to_csv(self, folder: PathLike) -> None:
        """Every table as a file in a folder."""
        from ruleql.report.exports import save_csv_files

        with own_errors():
            save_csv_files(self, Path(folder))

    def close(self) -> None:
        super().close()
        if self._remove:
            self._remove()
