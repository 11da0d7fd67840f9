"""A query as a chain of named steps, each of which changes some columns and hands on the rest."""

import re
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce

from ruleql.deployment.export.engines import ITEM_NAMES, Engine
from ruleql.text import printable, tidy, unique_names

Change = Callable[[str], str]
"""From the SQL of a text to the SQL of what it becomes."""

_WIDTH = 110
_NAME_BYTES = 48
"""PostgreSQL cuts names at 63."""
_DEEPEST = 12
"""SQLite's parser overflows at about twice as many calls inside each other."""


def comment(text: str, first: str = "-- ", later: str = "-- ") -> str:
    """No text can end it, open another, or name one of Spark's settings."""
    safe = printable(tidy(text)).replace("*/", "* /").replace("/*", "/ *").replace("${", "$ {")
    lines = textwrap.wrap(safe, _WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False)
    # For Spark, a backslash at the end of a line carries the comment on.
    return "\n".join(f"{line} " if line.endswith("\\") else line for line in lines)


class Steps:
    def __init__(self, engine: Engine, table: str) -> None:
        self.engine, self.table = engine, table
        self.last = f"{engine.table(table)} AS t"
        """What the next step selects from."""
        self._columns: list[str] = []
        self._texts: list[str] = []
        self._step_names = table.split(".")
        self._column_names = ["object", "points", *ITEM_NAMES]

    def new_name(self, wanted: str) -> str:
        """For a column. It is like the wanted one, and unlike any other."""
        short = re.sub(r"\W+", "_", wanted).encode()[:_NAME_BYTES].decode(errors="ignore")
        self._column_names += unique_names([short], self._column_names)
        return self._column_names[-1]

    def add(self, name: str, why: str, changed: Mapping[str, str], dropped: Iterable[str] = (), tail: str = "") -> None:
        """`changed` has the SQL of each column that is new or changes. A step with nothing to do is left out."""
        if not (changed or tail):
            return
        gone = {*dropped, *changed}
        kept = [column for column in self._columns if column not in gone]
        lines = [", ".join(kept)] * bool(kept) + [f"{sql} AS {column}" for column, sql in changed.items()]
        selected = ",\n        ".join(lines)
        query = f"SELECT\n        {selected}\n    FROM {self.last}" + (f"\n    {tail}" if tail else "")
        self._columns = [*kept, *changed]
        self.last = self.define(name, why, query)

    def change(self, name: str, why: str, changes: Mapping[str, Sequence[Change]]) -> None:
        """Makes each column's changes in turn, in as many steps as it takes."""
        for start in range(0, max(map(len, changes.values()), default=0), _DEEPEST):
            due = {column: some[start : start + _DEEPEST] for column, some in changes.items()}
            changed = {column: reduce(lambda sql, do: do(sql), some, column) for column, some in due.items() if some}
            self.add(name, "More of the same." if start else why, changed)

    def define(self, name: str, why: str, query: str, columns: str = "") -> str:
        """Gives the name that the query got."""
        self._step_names += unique_names([name], self._step_names)
        name = self._step_names[-1]
        self._texts.append(f"{comment(why)}\n{name}{columns} {self.engine.step_keyword} (\n    {query}\n)")
        return name

    def text(self) -> str:
        return "WITH\n" + ",\n".join(self._texts)
