"""`init`: a first spec for a data file. Every guess is written into it, and none is left to the run."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ruleql import printer
from ruleql.authoring.guesses import IDENTIFIER, Guess, guess
from ruleql.authoring.layout import feature_lines, value_list
from ruleql.authoring.multiselects import Boxes, tick_boxes
from ruleql.authoring.naming import short_name, short_names
from ruleql.authoring.outcome import outcome_lines
from ruleql.dataset.tally import Weighing, tally
from ruleql.diagnostics import DataError, Diagnostic, SpecError, data_error, suggestion
from ruleql.header import Columns, by_name
from ruleql.language.sources import encoding_mistake
from ruleql.model import File, Header, Source
from ruleql.sources.catalogue import Catalogue
from ruleql.sources.database import Embedded
from ruleql.sources.grid import FooterError, Grid
from ruleql.sources.layout import is_header_like
from ruleql.sql import objects
from ruleql.text import LIST_START, NUMBER, fold, shorten, spelling, unique_names

_MISSING = ("na", "n/a", "#n/a", "null", "nan", "?", "-", "--", ".", "#null!", "#value!", "#div/0!")
_WEIGHTS = ("weight", "weights", "wt", "wgt", "trọng số")
_CHECKED_COLUMNS = 5
_LONGEST_HEADER = 90


class _Entry(NamedTuple):
    question: str
    origin: str
    """The `from` clause, or the header that the name may stand for."""
    guess: Guess
    position: int


def draft(
    paths: Sequence[Path], embedded: Embedded, decision: str | None, encoding: str | None, sheet: str | None
) -> str:
    if mistake := encoding and encoding_mistake(encoding):
        raise SpecError(mistake)
    try:
        sources = (Source("data", File(path), encoding=encoding or "utf-8", sheet=sheet) for path in paths)
        files = [_Data(source, embedded, decision) for source in sources]
    except DataError as error:
        on_the_command_line = (
            "run it again with --encoding cp1252 for Western Windows, or --encoding cp1258 for Vietnamese"
        )
        raise type(error)(
            *(d._replace(hint=on_the_command_line) if "cp1258" in (d.hint or "") else d for d in error.diagnostics)
        ) from None
    data = files[0] if len(files) == 1 else _Together(files)
    sources_named = ["data"] if len(files) == 1 else unique_names(map(_source_name, paths))
    boxes = data.boxes_named(decision) if decision else None
    decided = boxes.columns[0] if boxes else data.column(decision) if decision else None
    about = shorten(" ".join(", ".join(path.name for path in paths).split()))
    lines = [f"# A first spec for {about}: {data.rows:,} rows, {len(data.names):,} columns."]
    lines += ["# Everything here is a guess from the data. Read it, and change what is wrong.", ""]
    for name, path, file in zip(sources_named, paths, files, strict=True):
        lines += [f"source {name} = {printer.quoted(path.as_posix())}" + _block(list(file.settings())), ""]

    key, weight = data.key(decided), data.weight(decided)
    body = [f"key {', '.join(map(data.reference, key))}"] if key else []
    if len(key) > 1:
        body.append(f"# If rows with one such id are one person, add: cluster by {data.reference(key[-1])}")
    body += [] if weight is None else [f"weight by {data.reference(weight)}"]
    entries = list(data.entries({*key[-1:], weight}, None if boxes else decided))
    features = [entry for entry in entries if not entry.guess.ignored]
    if not features:
        raise data_error(
            "every column looks like free text, a date or an identifier", "write the profile by hand", str(paths[0])
        )
    names = unique_names(short_names([entry.question for entry in features]), ["source"] * (len(files) > 1))
    width = min(max(len(printer.word(name)) for name in names), 20)
    body += [""] * bool(body)
    shared = _shared_domains(features)
    for members, domain in dict(shared.values()).items():
        lines += [f"domain {domain} = {value_list(list(map(printer.value_word, members)), 20)}", ""]
    for name, entry in zip(names, features, strict=True):
        origin = "" if entry.origin == f"from {printer.word(name)}" else entry.origin
        head = f"{'mandatory' if entry.position == decided else 'optional '} {printer.word(name):{width}}"
        clauses, listed = entry.guess.clauses, list(map(printer.value_word, entry.guess.members))
        if entry.position in shared:
            clauses, listed = f"{clauses} in {shared[entry.position][1]}".strip(), []
        body += feature_lines(head, origin, clauses, listed, entry.guess.comment)
    ignored = [
        f"ignore {data.reference(entry.position)}  # {entry.guess.comment}" for entry in entries if entry.guess.ignored
    ]
    head = f"profile Record from {', '.join(sources_named)}"
    lines += [head + _block(body + [""] * bool(ignored) + ignored), "", "evaluate Record"]
    if len(files) > 1:
        lines += ["", "# What changed from one file to the next.", "crosstab Record { by source }"]
    if decided is not None and len(features) > 1:
        place = [entry.position for entry in features].index(decided)
        lines += ["", *outcome_lines(names[place], features[place].guess, data.rows)]
    return "\n".join(lines) + "\n"


def _source_name(path: Path) -> str:
    name = re.sub(r"\W+", "_", path.name.partition(".")[0]).strip("_")
    return name if name[:1].isalpha() else f"y{name}"


def _shared_domains(features: Sequence[_Entry]) -> dict[int, tuple[tuple[str, ...], str]]:
    """By column: the values and the name of a long domain that several features have."""
    users: dict[tuple[str, ...], list[_Entry]] = {}
    for entry in features:
        members = entry.guess.members
        users.setdefault(members if "ordered" in entry.guess.clauses else tuple(sorted(members)), []).append(entry)
    common = [entries for members, entries in users.items() if len(entries) > 1 and len("".join(members)) > 20]
    return {
        entry.position: (entries[0].guess.members, f"Answers{number}")
        for number, entries in enumerate(common, 1)
        for entry in entries
    }


def _block(lines: Sequence[str]) -> str:
    return " {\n" + "".join(f"    {line}".rstrip() + "\n" for line in lines) + "}" if lines else ""


class _Data:
    def __init__(self, source: Source, embedded: Embedded, decision: str | None) -> None:
        # A decision's name shows which sheet and which row hold the header.
        self._embedded, self._mentioned = embedded, [decision] if decision and not decision.isdigit() else []
        self._open(source)
        if isinstance(self.opened, Grid) and (header := _header_rows(self.opened)) != 1:
            names = () if header else tuple(f"c{number + 1}" for number in range(len(self.names)))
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
        for cells, found in zip(self.cells, tallies, strict=True):
            for raw, count in zip(found.cells, found.mass.people.tolist(), strict=True):
                text = raw if raw and raw.startswith(LIST_START) else spelling(raw or "")
                if text.casefold() in _MISSING:
                    self.markers.setdefault(text.casefold(), text)
                elif text not in ("", "*"):
                    cells[text] += int(count)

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
            yield f"names {', '.join(source.names)}"
        if source.footer:
            yield f"footer {source.footer}  # the last rows look like totals or notes"
        if self.markers:
            yield f"missing {printer.values(sorted(self.markers.values()))}  # remove any that is a real answer"

    def boxes_named(self, name: str) -> Boxes | None:
        """The multi-select that a pattern or its question picks, unless a single column is meant."""
        found = set(self.columns.find(name))
        if len(found) == 1:
            return None
        for boxes in tick_boxes(self.names, self.cells):
            question = _question(boxes)
            if found.issuperset(boxes.columns) or fold(name) in (fold(question), fold(short_name(question))):
                return boxes
        return None

    def column(self, name: str) -> int:
        found = self.columns.find(name) or [
            at for at, text in enumerate(self.names) if fold(name) in (short_name(text), str(at + 1))
        ]
        if len(found) != 1:
            message = f"{name} fits {len(found)} columns" if found else f"{self.opened.location} has no column {name}"
            raise SpecError(
                Diagnostic(message, hint="give the column's number" if found else suggestion(name, self.names))
            )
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

    def _is_named(self, position: int) -> bool:
        return self.columns.named(self.names[position]) == [position]

    def key(self, decision: int | None) -> list[int]:
        """An identifier near the start; if it repeats, then together with the columns before it."""
        for at, cells in enumerate(self.cells[:_CHECKED_COLUMNS]):
            if at == decision or not self._is_named(at) or cells.total() < self.rows or self.rows < 2:
                continue
            if IDENTIFIER.search(self.names[at]):
                if len(cells) == self.rows:
                    return [at]
                if at and all(map(self._is_named, range(at))) and len(cells) > self.rows / 20:
                    key = objects.key(self.relation.database.dialect, range(at + 1))
                    if not tally(self.relation, [], Weighing(), "a key", key=key)[0].cells:
                        return list(range(at + 1))
            elif (
                not at
                and len(cells) == self.rows
                and all(text.isalnum() and text[-1].isdigit() for text in cells)
                and not any(map(NUMBER.fullmatch, cells))
            ):
                return [at]
        return []

    def weight(self, decision: int | None) -> int | None:
        """Survey weights average 1; body weights do not."""
        for at, cells in enumerate(self.cells):
            if (
                fold(self.names[at]) in _WEIGHTS
                and at != decision
                and self._is_named(at)
                and cells.total() == self.rows
            ):
                numbers = [float(text) * count if NUMBER.fullmatch(text) else -1 for text, count in cells.items()]
                if min(numbers) >= 0 and 0.8 < sum(numbers) / self.rows < 1.25 and len(numbers) > 2:
                    return at
        return None

    def entries(self, used: set[int | None], decision: int | None) -> Iterator[_Entry]:
        groups = {
            boxes.columns[0]: boxes
            for boxes in tick_boxes(self.names, self.cells)
            if not {decision, *used} & set(boxes.columns)
        }
        used = used.union(self.header.spare, *(boxes.columns for boxes in groups.values()))
        for at, name in enumerate(self.names):
            question = (self.header.labels[at] if self.header.labels else "") or name
            if at in groups:
                yield self._boxes(groups[at])
            elif at not in used:
                guessed = guess(name, self.cells[at], at in self.header.lists, at == decision)
                origin = f"from {self.reference(at)}" if self._is_named(at) else f"from column {at + 1}"
                yield _Entry(name if short_name(name) == name else question, origin, guessed, at)

    def _boxes(self, boxes: Boxes) -> _Entry:
        pattern = boxes.stem + "*" + "]" * boxes.stem.endswith("[")
        first, last = boxes.columns[0], boxes.columns[-1]
        others = set(self.columns.matching(pattern)) - set(boxes.columns)
        is_exact = "*" not in boxes.stem and all(
            guess(self.names[at], self.cells[at], False, False).ignored for at in others
        )
        origin = f"from columns {printer.quoted(pattern)}" if is_exact else f"from columns {first + 1}..{last + 1}"
        clauses = [f"ticked {printer.values(boxes.ticked)}"] if boxes.ticked else []
        # Where whole rows are blank, those people were not asked; elsewhere no tick is an answer.
        if boxes.says_no and (self.markers or all(self.cells[at].total() == self.rows for at in boxes.columns)):
            clauses.append('empty {""}')
        return _Entry(
            _question(boxes),
            origin,
            Guess(" ".join(clauses), comment=f"{len(boxes.columns)} tick boxes"),
            first,
        )


class _Together(_Data):
    """Several files' columns, matched by name as a profile matches them."""

    def __init__(self, files: Sequence[_Data]) -> None:
        self._files, self.opened, self.rows = files, files[0].opened, sum(file.rows for file in files)
        self.markers = {key: text for file in files for key, text in file.markers.items()}
        matched = by_name([file.names for file in files])
        places = [[(file, at) for file, at in zip(files, each, strict=True) if at is not None] for each in matched]
        self.names = tuple(file.names[at] for (file, at), *_ in places)
        self.cells = [sum((file.cells[at] for file, at in each), Counter[str]()) for each in places]
        lists = frozenset(column for column, each in enumerate(places) if any(at in f.header.lists for f, at in each))
        spare = frozenset(column for column, each in enumerate(places) if all(at in f.header.spare for f, at in each))
        labels = tuple(file.header.labels[at] if file.header.labels else "" for (file, at), *_ in places)
        self.header, self.columns = Header(self.names, lists, spare, labels), Columns(self.names, labels)

    def key(self, decision: int | None) -> list[int]:
        """Only one that is a key in every file."""
        keys = [[fold(file.names[at]) for at in file.key(None)] for file in self._files]
        first = self._files[0].key(decision)
        return first if all(key == keys[0] for key in keys) else []


def _question(boxes: Boxes) -> str:
    return boxes.stem.rstrip(" -[:_./")


def _header_rows(grid: Grid) -> int:
    rows = [row for row in grid.sample[grid.layout.start :] if any(row)]
    if len(rows) < 8:
        return 1
    columns = ({row[at] for row in rows if len(row) > at} for at in range(len(rows[0])))
    if not is_header_like(rows, 0):
        # Tick boxes may repeat their own header.
        return int(any(cells == {"", top} for top, cells in zip(rows[0], columns, strict=True) if top))
    if any(cell.startswith('{"ImportId"') for cell in rows[2]):
        return 3
    # A second header row is wordy, says what no answer says, and often stands under blanks.
    second = [cell for cell in rows[1] if cell.strip()]
    under_blanks = sum(bool(cell.strip()) and not top.strip() for top, cell in zip(rows[0], rows[1], strict=False))
    over_numbers = any(
        cell and not NUMBER.fullmatch(cell) and all(NUMBER.fullmatch(row[at]) for row in rows[2:8] if len(row) > at)
        for at, cell in enumerate(rows[1])
    )
    is_wordy = bool(second) and sum(bool(NUMBER.fullmatch(cell)) for cell in second) * 10 < len(second)
    repeats_kind = sum(cell in ("Response", "Open-Ended Response") for cell in second) > 0
    return 2 if is_wordy and (repeats_kind or under_blanks > 1 or (over_numbers and is_header_like(rows, 1))) else 1
