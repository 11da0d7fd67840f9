"""What is guessed for each column, or group of columns."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleql import printer
from ruleql.authoring.columns import Data
from ruleql.authoring.guesses import Guess, guess
from ruleql.authoring.multiselects import Boxes, tick_boxes
from ruleql.authoring.naming import short_name
from ruleql.text import NUMBER, fold

_WEIGHTS = ("weight", "weights", "wt", "wgt", "trọng số")


class Entry(NamedTuple):
    question: str
    origin: str
    """The `from` clause, or the header that the name may stand for."""
    guess: Guess
    position: int
    when: str = ""
    """Who was asked, as a spec writes the condition."""
    wording: str = ""
    """The question as it was put, where the header does not say it."""


def weight_column(data: Data, decision: int | None) -> int | None:
    """Survey weights average 1; body weights do not."""
    for at, cells in enumerate(data.cells):
        if fold(data.names[at]) in _WEIGHTS and at != decision and data.is_named(at) and cells.total() == data.rows:
            numbers = [float(text) * count if NUMBER.fullmatch(text) else -1 for text, count in cells.items()]
            if min(numbers) >= 0 and 0.8 < sum(numbers) / data.rows < 1.25 and len(numbers) > 2:
                return at
    return None


def guessed_entries(data: Data, used: set[int | None], decision: int | None) -> Iterator[Entry]:
    groups = {
        boxes.columns[0]: boxes
        for boxes in tick_boxes(data.names, data.cells)
        if not {decision, *used} & set(boxes.columns)
    }
    used = used.union(data.header.spare, *(boxes.columns for boxes in groups.values()))
    for at in range(len(data.names)):
        if at in groups:
            yield _boxes(data, groups[at])
        elif at not in used:
            yield column_entry(data, at, at == decision)


def column_entry(data: Data, at: int, is_decision: bool) -> Entry:
    name = data.names[at]
    question = (data.header.labels[at] if data.header.labels else "") or name
    guessed = guess(name, data.cells[at], at in data.header.lists, is_decision)
    origin = f"from {data.reference(at)}" if data.is_named(at) else f"from column {at + 1}"
    return Entry(name if short_name(name) == name else question, origin, guessed, at)


def _boxes(data: Data, boxes: Boxes) -> Entry:
    pattern = boxes.stem + "*" + "]" * boxes.stem.endswith("[")
    first, last = boxes.columns[0], boxes.columns[-1]
    others = set(data.columns.matching(pattern)) - set(boxes.columns)
    is_exact = "*" not in boxes.stem and all(
        guess(data.names[at], data.cells[at], False, False).ignored for at in others
    )
    origin = f"from columns {printer.quoted(pattern)}" if is_exact else f"from columns {first + 1}..{last + 1}"
    clauses = [f"ticked {printer.values(boxes.ticked)}"] if boxes.ticked else []
    # Where whole rows are blank, those people were not asked; elsewhere no tick is an answer.
    if boxes.says_no and (data.markers or all(data.cells[at].total() == data.rows for at in boxes.columns)):
        clauses.append('empty {""}')
    return Entry(
        boxes.question,
        origin,
        Guess(" ".join(clauses), comment=f"{len(boxes.columns)} tick boxes"),
        first,
    )
