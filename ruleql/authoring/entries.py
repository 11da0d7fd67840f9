"""What is guessed for each column, or group of columns."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleql import printer
from ruleql.authoring.boxes import Boxes
from ruleql.authoring.columns import Data
from ruleql.authoring.guesses import Guess, guess
from ruleql.authoring.labelled import labelled_guess
from ruleql.authoring.naming import short_name
from ruleql.authoring.tools import is_column
from ruleql.text import NUMBER, fold

_WEIGHTS = ("weight", "weights", "wt", "wgt", "trọng số")


class Entry(NamedTuple):
    """One feature of a draft, or a column that it ignores."""

    question: str
    origin: str
    """The `from` clause, or the header that the name may stand for."""
    guess: Guess
    position: int
    when: str = ""
    """Who was asked, as a spec writes the condition."""
    wording: str = ""
    """The question as it was put, where the header does not say it."""
    beside: tuple[int, ...] = ()
    """The columns that its `origin` would take for tick boxes, unless they are ignored."""


def weight_column(data: Data, decision: int | None) -> int | None:
    """Survey weights average 1; body weights do not."""
    for at, cells in enumerate(data.cells):
        if fold(data.names[at]) in _WEIGHTS and at != decision and data.is_named(at) and cells.total() == data.rows:
            numbers = [float(text) * count if NUMBER.fullmatch(text) else -1 for text, count in cells.items()]
            if min(numbers) >= 0 and 0.8 < sum(numbers) / data.rows < 1.25 and len(numbers) > 2:
                return at
    return None


def guessed_entries(data: Data, used: set[int | None], decision: int | None) -> Iterator[Entry]:
    sets = {at: boxes for at, boxes in data.header.sets if decision not in boxes}
    used = used.union(*sets.values())
    groups = {boxes.columns[0]: boxes for boxes in data.boxes if not {decision, *used} & set(boxes.columns)}
    used = used.union(data.header.spare - sets.keys(), *(boxes.columns for boxes in groups.values()))
    boxed = {at for boxes in groups.values() for at in boxes.columns}
    summaries = {boxes.stem.removesuffix("/") for boxes in groups.values() if boxes.stem.endswith("/")}
    for at, name in enumerate(data.names):
        if at in groups:
            yield _boxes(data, groups[at], boxed)
        elif at not in used:
            entry = column_entry(data, at, at == decision)
            is_summary = name in summaries and at != decision
            yield (
                entry._replace(guess=Guess(comment="its tick boxes say the same", ignored=True))
                if is_summary
                else entry
            )


def column_entry(data: Data, at: int, is_decision: bool) -> Entry:
    name = data.names[at]
    question = (data.header.labels[at] if data.header.labels else "") or name
    if is_column(data.tool.own, name) and not is_decision:
        guessed = Guess(comment=f"added by {data.tool.name}", ignored=True)
    elif (codes := data.header.codes_of(at)) and at not in data.header.lists:
        guessed = labelled_guess(name, data.cells[at], codes, is_decision)
    else:
        guessed = guess(name, data.cells[at], at in data.header.lists, is_decision, data.tool)
    origin = f"from {data.reference(at)}" if data.is_named(at) else f"from column {at + 1}"
    return Entry(name if short_name(name) == name else question, origin, guessed, at)


def _boxes(data: Data, boxes: Boxes, boxed: set[int]) -> Entry:
    first, last = boxes.columns[0], boxes.columns[-1]
    options = data.columns.matching(boxes.pattern)
    matched = options.keys()
    if matched & boxed == set(boxes.columns):
        origin, beside = f"from columns {printer.quoted(boxes.pattern)}", matched - boxed
    else:
        origin, beside = f"from columns {first + 1}..{last + 1}", set(range(first, last)) - boxed
        options = dict(enumerate(data.names))
    clauses = [f"ticked {printer.values(boxes.ticked)}"] if boxes.ticked else []
    if boxes.typed:
        clauses.append(f"typed {printer.values(options[at] for at in boxes.typed)}")
    comment, asked = f"{len(boxes.columns)} tick boxes", ""
    if boxes.says_no:
        clauses.append('empty {""}')
        # A row of noes is an answer, and a row of blanks is none.
        if data.blanks[first]:
            asked = f"{data.reference(first)} is answered"
    guessed = Guess(" ".join(clauses), comment=comment)
    return Entry(boxes.question, origin, guessed, first, asked, beside=tuple(sorted(beside)))
