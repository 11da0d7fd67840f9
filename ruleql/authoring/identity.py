"""What names a file's rows, and whether several of them are one person."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ruleql.authoring.columns import Data
from ruleql.authoring.guesses import IDENTIFIER
from ruleql.authoring.tools import is_column
from ruleql.dataset.tally import Weighing, tally
from ruleql.sql import objects
from ruleql.text import NUMBER

_CHECKED_COLUMNS = 5
_FEWEST_PEOPLE = 10
_PERSON = re.compile(
    r"respondent|participant|student|pupil|patient|person|employee|customer|user|record|mssv|sinh viên|học sinh", re.I
)
_COUNTER = re.compile(r"(no|number|stt)$", re.I)


class Identity(NamedTuple):
    key: tuple[int, ...] = ()
    person: int | None = None
    """An id that repeats."""
    rows_agree: bool = False
    """Whether the rows with one such id give the same answers."""

    @property
    def ids(self) -> tuple[int | None, ...]:
        """The columns that are no features. The other parts of a key, such as a wave, are."""
        return (*self.key, self.person) if len(self.key) == 1 else (self.person,)


def identity(data: Data, files: Sequence[Data], decision: int | None) -> Identity:
    """Of several files, only what holds in every one."""
    found = []
    for file in files:
        places = [data.columns.named(name)[0] for name in file.names]
        own = _identity(file, places.index(decision) if decision in places else None)
        person = None if own.person is None else places[own.person]
        found.append(Identity(tuple(places[at] for at in own.key), person, own.rows_agree))
    key = found[0].key if all(each.key == found[0].key for each in found) else ()
    person = next((each.person for each in found if each.person is not None), None)
    if person is None or not all(file.columns.named(data.names[person]) for file in files):
        return Identity(key)
    return Identity(key, person, all(each.key == (person,) or each[1:] == (person, True) for each in found))


def _identity(data: Data, decision: int | None) -> Identity:
    usable = [at for at in range(len(data.names)) if at != decision and data.is_named(at)]
    own = [at for at in usable if is_column(data.tool.key, data.names[at])]
    others = [at for at in usable if at < _CHECKED_COLUMNS and not is_column(data.tool.own, data.names[at])]
    ids = own + [at for at in others if IDENTIFIER.search(data.names[at])]
    if data.rows < 2 and not own:
        return Identity()
    person = next((at for at in ids if _repeats_people(data, at)), None)
    coded = [at for at in others if at == 0 and _are_codes(data, at)]
    if unique := [at for at in ids + coded if len(data.cells[at]) == data.rows]:
        is_person = person is not None and _PERSON.search(data.names[person])
        return Identity((unique[0],), person if is_person else None)
    if person is None or data.cells[person].total() < data.rows:
        return Identity(person=person)
    answers = [at for at, name in enumerate(data.names) if not is_column(data.tool.own, name)]
    if _combinations(data, answers) == len(data.cells[person]):
        return Identity(person=person, rows_agree=True)
    repeats = [at for at in usable if is_column(data.tool.repeats, data.names[at])]
    key = (person, *repeats) if repeats else tuple(range(person + 1))
    return Identity(key if set(key) <= set(usable) and _is_key(data, key) else (), person)


def _are_codes(data: Data, at: int) -> bool:
    return all(text.isalnum() and text[-1].isdigit() and not NUMBER.fullmatch(text) for text in data.cells[at])


def _repeats_people(data: Data, at: int) -> bool:
    """A few ids that many rows share are more likely those of schools or forms."""
    name, cells = data.names[at], data.cells[at]
    if not 1 < len(cells) < cells.total():
        return False
    if _PERSON.search(name) or is_column(data.tool.key, name):
        return True
    return not _COUNTER.search(name) and len(cells) >= max(_FEWEST_PEOPLE, data.rows / 20)


def _combinations(data: Data, columns: Sequence[int]) -> int:
    cells = ", ".join(f"c{at}" for at in columns)
    query = f"SELECT count(*) FROM (SELECT DISTINCT {cells} FROM {data.relation.sql}) AS combinations"
    return int(data.relation.rows("rows that differ", query)[0][0])


def _is_key(data: Data, columns: Sequence[int]) -> bool:
    key = objects.key(data.relation.database.dialect, columns)
    return not tally(data.relation, [], Weighing(), "a key", key=key)[0].cells
