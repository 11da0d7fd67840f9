"""Reading a file's columns for a draft: their names, and how often each cell occurs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from ruleql import printer
from ruleql.authoring.boxes import Boxes, tick_boxes
from ruleql.authoring.headers import Expected, header_rows, lacks_header
from ruleql.authoring.naming import short_name
from ruleql.authoring.tools import NO_TOOL, recognised
from ruleql.codes import united
from ruleql.dataset.tally import Weighing, tally
from ruleql.diagnostics import Diagnostic, SpecError, data_error, suggestion
from ruleql.header import Columns, Header, by_name
from ruleql.language.columns import column_hint
from ruleql.origins import Source
from ruleql.sources.catalogue import Catalogue
from ruleql.sources.database import Embedded
from ruleql.sources.grid import FooterError, Grid
from ruleql.text import LIST_START, fold, spelling

_MISSING = ("na", "n/a", "#n/a", "null", "nan", "?", "-", "--", ".", "#null!", "#value!", "#div/0!")
_LONGEST_HEADER = 90
_MOST_MENTIONED = 20


class Data:
    """A file that is being drafted from."""

    def __init__(self, source: Source, embedded: Embedded, decision: str | None, expected: Sequence[Expected]) -> None:
        # The names of the decision and of a codebook's columns show which sheet and which row hold the header.
        self._embedded, self._mentioned = embedded, [decision] if decision and not decision.isdigit() else []
        self._mentioned += [column.name for column in expected[:_MOST_MENTIONED]]
        self._files: Sequence[Data] = [self]
        self._open(source)
        top = self._top_rows()
        self.tool = recognised(top)
        if isinstance(self.opened, Grid) and (header := header_rows(top, self.tool, expected)) != 1:
            names = () if header else tuple(f"c{number + 1}" for number in range(len(self.names)))
            if names and lacks_header(top, expected):
                names = tuple(column.name for column in expected)
            self._open(source._replace(header=header, names=names))
        try:
            self.relation = self._catalogue.relation("data")
        except FooterError as error:
            self._open(self.source._replace(footer=error.rows))
            self.relation = self._catalogue.relation("data")
        tallies = tally(self.relation, [f"c{at}" for at in range(len(self.names))], Weighing(), "distinct cells")
        self.rows = int(tallies[0].mass.people.sum())
        if not self.rows:
            raise data_error("there are no rows below the header", place=self.opened.location)
        self.cells: list[Counter[str]] = [Counter() for _ in tallies]
        self.markers: dict[str, str] = {}
        # No marker may swallow what a codebook gives a meaning: NA is also Namibia.
        markers = {*_MISSING, *self.tool.markers}.difference(*(column.answers for column in expected))
        self.blanks = [0] * len(tallies)
        for at, found in enumerate(tallies):
            for raw, count in zip(found.cells, found.mass.people.tolist(), strict=True):
                text = raw if raw and raw.startswith(LIST_START) else spelling(raw or "")
                if text.casefold() in markers:
                    self.markers.setdefault(text.casefold(), text)
                elif not text:
                    self.blanks[at] += int(count)
                elif text != "*":
                    self.cells[at][text] += int(count)

    def _top_rows(self) -> Sequence[Sequence[str]]:
        if isinstance(self.opened, Grid):
            return [row for row in self.opened.sample[self.opened.layout.start :] if any(row)]
        return [self.names]

    def _open(self, source: Source) -> None:
        self.source, self._catalogue = source, Catalogue(self._embedded)
        self._catalogue.declare(source, self._mentioned)
        self.header = self._catalogue.header("data")
        self.opened, self.names = self._catalogue.opened["data"], self.header.names
        self.columns = Columns(self.names, self.header.labels)

    def settings(self) -> Iterator[str]:
        source, opened = self.source, self.opened
        if isinstance(opened, Grid):
            yield from (f"{setting} {printer.quoted(text)}" for setting, text in opened.choices.items())
        if source.encoding != "utf-8":
            yield f"encoding {printer.quoted(source.encoding)}"
        if source.header != 1:
            yield f"header {source.header}" + (
                "" if source.header else "  # the first row looks like data: name the columns"
            )
        if source.names:
            yield f"names {', '.join(map(printer.word, source.names))}"
        if source.footer:
            yield f"footer {source.footer}  # the last rows look like totals or notes"
        if self.markers:
            yield f"missing {printer.values(sorted(self.markers.values()))}  # remove any that is a real answer"

    @cached_property
    def boxes(self) -> list[Boxes]:
        return tick_boxes(self.names, self.cells, self.are_filled_together)

    def are_filled_together(self, columns: Sequence[int]) -> bool:
        if len({self.cells[at].total() for at in columns}) > 1:
            return False
        if self.cells[columns[0]].total() == self.rows:
            return True
        return all(all(row.values()) or not any(row.values()) for row, _ in self.combinations(columns))

    def combinations(self, columns: Sequence[int]) -> Iterator[tuple[dict[int, str], int]]:
        """Each combination of these columns' cells, with its count. A cell that is no answer is blank."""
        places = by_name([file.names for file in self._files])
        for number, file in enumerate(self._files):
            own = (places[column][number] for column in columns)
            cells = ", ".join("NULL::VARCHAR" if at is None else f"c{at}" for at in own)
            query = f"SELECT {cells}, count(*) FROM {file.relation.sql} GROUP BY ALL"
            for *row, count in file.relation.rows("who was asked", query):
                texts = ("" if fold(cell or "") in ("", *file.markers) else cell for cell in row)
                yield dict(zip(columns, texts, strict=True)), count

    def boxes_named(self, name: str) -> Boxes | None:
        """The multi-select that a pattern or its question picks, unless a single column is meant."""
        found = set(self.columns.find(name))
        if len(found) == 1:
            return None
        for boxes in self.boxes:
            question = boxes.question
            if found.issuperset(boxes.columns) or fold(name) in (fold(question), fold(short_name(question))):
                return boxes
        return None

    def column(self, name: str) -> int:
        found = self.columns.find(name) or [
            at for at, text in enumerate(self.names) if fold(name) in (short_name(text), str(at + 1))
        ]
        if len(found) != 1:
            message = f"{name} fits {len(found)} columns" if found else f"{self.opened.location} has no column {name}"
            hint = (
                "give the column's number" if found else column_hint(name, self.names) or suggestion(name, self.names)
            )
            raise SpecError(Diagnostic(message, hint=hint))
        if not self.cells[found[0]]:
            raise SpecError(Diagnostic(f"{name} cannot be the decision", hint="choose a column that has answers"))
        return found[0]

    def reference(self, position: int) -> str:
        """The header; a long one loses its middle to a star, if that still picks the column."""
        name = self.names[position]
        if len(name) > _LONGEST_HEADER and "*" not in name:
            cut = max(name.rfind(" - "), name.rfind(" ["))
            short = name[:45].rpartition(" ")[0] + "*" + (name[cut:] if cut > 45 else "")
            name = short if self.columns.find(short) == [position] else name
        return printer.word(name, ("column", "columns"))

    def is_named(self, position: int) -> bool:
        return self.columns.named(self.names[position]) == [position]


class Together(Data):
    """Several files' columns, matched by name as a profile matches them."""

    def __init__(self, files: Sequence[Data]) -> None:
        self._files = files
        self.tool = files[0].tool if all(file.tool == files[0].tool for file in files) else NO_TOOL
        self.opened, self.rows = files[0].opened, sum(file.rows for file in files)
        self.markers = {key: text for file in files for key, text in file.markers.items()}
        matched = by_name([file.names for file in files])
        places = [[(file, at) for file, at in zip(files, each, strict=True) if at is not None] for each in matched]
        self.names = tuple(file.names[at] for (file, at), *_ in places)
        self.cells = [sum((file.cells[at] for file, at in each), Counter[str]()) for each in places]
        self.blanks = [sum(file.blanks[at] for file, at in each) for each in places]
        lists = frozenset(column for column, each in enumerate(places) if any(at in f.header.lists for f, at in each))
        spare = frozenset(column for column, each in enumerate(places) if all(at in f.header.spare for f, at in each))
        labels = tuple(file.header.labels[at] if file.header.labels else "" for (file, at), *_ in places)
        codes = tuple(united(file.header.codes_of(at) for file, at in each) for each in places)
        self.header, self.columns = Header(self.names, lists, spare, labels, codes), Columns(self.names, labels)
