"""Tables that stay in their database, which does the grouping."""

from abc import abstractmethod
from collections.abc import Sequence
from urllib.parse import unquote

from ruleql.diagnostics import DataError, data_error
from ruleql.header import Header
from ruleql.origins import Source
from ruleql.sources.database import Database, Relation
from ruleql.sources.opened import Opened
from ruleql.text import split_secrets


class Remote(Database):
    """A connection to a database that counts its own tables."""

    row_number = "row_number() OVER ()"
    one_scan = False
    url = ""

    @abstractmethod
    def columns(self, table: str) -> list[tuple[str, str, bool]]:
        """Each column's name, its cell as text in SQL, and whether it holds lists."""

    def failure(self, reason: str, hint: str) -> DataError:
        """Drivers quote the URL, or pieces of it, in their messages."""
        shown, secrets = split_secrets(self.url)
        for secret in secrets:
            reason = reason.replace(secret, "***").replace(unquote(secret), "***")
        return data_error(reason, hint, shown)


class RemoteTable(Opened):
    def __init__(self, source: Source, table: str, database: Remote) -> None:
        super().__init__(source, f"{table} at {split_secrets(database.url)[0]}")
        self.database = database
        self._table = database.dialect.table(table)
        if not (columns := database.columns(self._table)):
            raise data_error("this table has no columns", "name a table that holds the answers", self.location)
        names, self._cells, lists = zip(*columns, strict=True)
        self.header = Header(self.named(names), frozenset(at for at, is_list in enumerate(lists) if is_list))

    def relation(self, columns: Sequence[int], streams: bool) -> Relation:
        cells = ", ".join(f"{self._cells[column]} AS c{column}" for column in columns)
        view = self.database.view(f"SELECT {self.database.row_number} AS n, {cells} FROM {self._table}")
        unnumbered = self.database.view(f"SELECT {cells} FROM {self._table}")
        return Relation(self.database, view, self.place, self.database.one_scan, table=unnumbered)

    def place(self, row: int) -> str:
        return self.location if self.database.keeps_objects else super().place(row)
