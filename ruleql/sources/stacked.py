"""Several sources as one: the rows of each in turn, under the columns that the checker matched up."""

from collections.abc import Callable, Sequence

from ruleql.codes import with_cells
from ruleql.diagnostics import Diagnostic, SpecError
from ruleql.origins import ROW_COLUMN, SOURCE_COLUMN, Source, Stack
from ruleql.sources.database import Embedded, Relation, fetched
from ruleql.sources.opened import Opened
from ruleql.sql.dialects import Dialect
from ruleql.text import spelling

_ROWS_A_SOURCE = 1 << 44
"""Each source's rows are numbered from a multiple of this."""
_COMMA_NUMBER = "[+-]?([0-9]+|[1-9][0-9]{0,2}([.][0-9]{3})+)(,[0-9]+)?"


class Stacked(Opened):
    def __init__(
        self,
        source: Source,
        stack: Stack,
        members: Sequence[Opened],
        rows_of: Callable[[str], Relation],
        embedded: Embedded,
    ) -> None:
        super().__init__(source, ", ".join(member.location for member in members))
        self.header, self._stack = stack.header, stack
        self._members, self._rows_of, self._embedded = members, rows_of, embedded

    def relation(self, columns: Sequence[int], streams: bool) -> Relation:
        parts = list(map(self._rows_of, self._stack.sources))
        if len({id(part.database) for part in parts}) > 1:
            parts = [self._brought_here(number, part, columns) for number, part in enumerate(parts)]
        database = parts[0].database
        queries = [self._query(number, part, columns) for number, part in enumerate(parts)]

        def place(row: int) -> str:
            number, own_row = divmod(row, _ROWS_A_SOURCE)
            return parts[number].place(own_row)

        return Relation(database, database.view(" UNION ALL ".join(queries)), place)

    def _brought_here(self, number: int, part: Relation, columns: Sequence[int]) -> Relation:
        if part.database.keeps_objects:
            message = (
                f"{self._stack.sources[number]} stays on its cluster, so a profile can only join it with tables there"
            )
            raise SpecError(Diagnostic(message, self._members[number].source.span, "load the others into that cluster"))
        cells = {f"c{position}": "VARCHAR" for position in self._stack.columns_of(number, columns)}
        return fetched(part, self._embedded, {"n": "BIGINT"} | cells)

    def _query(self, number: int, part: Relation, columns: Sequence[int]) -> str:
        dialect, source = part.database.dialect, self._members[number].source
        own = {SOURCE_COLUMN: dialect.literal(source.name), ROW_COLUMN: f"CAST(n AS {dialect.text_type})"}
        cells = [f"n + {number * _ROWS_A_SOURCE} AS n"]
        for column in columns:
            position = self._stack.places[column][number]
            absent = own.get(column, f"CAST(NULL AS {dialect.text_type})")
            cell = absent if position is None else self._settled(dialect, self._members[number], position)
            cells.append(f"{cell} AS c{column}")
        return f"SELECT {', '.join(cells)} FROM {part.sql}"

    def _settled(self, dialect: Dialect, member: Opened, position: int) -> str:
        """The cell without what is special to its source: its own markers, and its own decimal comma."""
        source, cell = member.source, f"c{position}"
        trimmed, cases = dialect.trimmed(cell), []
        for own, shared, meaning in (
            (source.missing, self.source.missing, "NULL"),
            (source.unknown, self.source.unknown, "'*'"),
        ):
            named = [spelling(text) for text in own if text not in shared]
            if markers := with_cells(named, member.header.codes_of(position)):
                spellings = (f"lower({dialect.literal(text + end)})" for text in markers for end in ("", ".0"))
                cases.append(f"WHEN lower({trimmed}) IN ({', '.join(spellings)}) THEN {meaning}")
        if source.decimal == "," != self.source.decimal:
            pointed = f"replace(replace({trimmed}, '.', ''), ',', '.')"
            cases.append(f"WHEN {dialect.matches(trimmed, _COMMA_NUMBER)} THEN {pointed}")
        return f"CASE {' '.join(cases)} ELSE {cell} END" if cases else cell
