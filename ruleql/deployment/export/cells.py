"""The steps from a table's raw columns to tidy, folded items. `text.py` and `cells/splitting.py` are the originals."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from ruleql.cells.splitting import NOTHING_CHOSEN
from ruleql.deployment.export.engines import BAR, Engine
from ruleql.deployment.export.items import among, case
from ruleql.deployment.export.letters import letter_replacements
from ruleql.deployment.export.steps import Change, Steps
from ruleql.text import fold

_WHOLE_NUMBER = re.compile(r"-?[0-9]+")


class Cell(NamedTuple):
    """A raw column, on its way to being one feature or one tick box."""

    name: str
    """In SQL, in every step."""
    named: Sequence[str]
    """The folded texts that its items are compared with."""
    exact: bool = False
    separator: str | None = None
    phrases: Sequence[str] = ()
    """The declared texts, which a separator must not cut."""
    is_list: bool = False
    """Whether the database holds its items apart already."""
    is_ranking: bool = False

    def by_item(self, engine: Engine, change: Change) -> str:
        """The SQL that makes a change to each of its items."""
        if change(self.name) == self.name or not self.separator:
            return change(self.name)
        return engine.each_item(self.name, change)

    @property
    def names_whole_numbers(self) -> bool:
        return any(map(_WHOLE_NUMBER.fullmatch, self.named))


def as_text(engine: Engine, cell: Cell, column: str) -> str:
    """A raw column as text that is never null."""
    if cell.is_list:
        column = case([(f"{engine.list_size(column)} = 0", f"'{NOTHING_CHOSEN}'")], engine.list_items(column))
    return f"coalesce({engine.as_text(column)}, '')"


def add_folding(steps: Steps, cells: Sequence[Cell]) -> None:
    """Adds the steps after which the spellings of one item are the same text."""
    engine, sets = steps.engine, [cell for cell in cells if cell.separator]
    texts = [cell for cell in sets if not cell.is_list]
    split = {cell.name: engine.replaced(cell.name, cell.separator or BAR, BAR) for cell in texts}
    steps.add("split", f"The items of a set are parted by {BAR}.", split)
    tidied = {cell.name: engine.tidied(cell.name) for cell in cells}
    steps.add("tidied", "Single spaces, none at the ends, and no invisible padding.", tidied)
    unbraced = {cell.name: _unbraced(engine, cell) for cell in texts}
    steps.add("unbraced", "A set may also be written as {a, b}.", unbraced)
    folds = {cell.name: _folds(engine, cell) for cell in cells}
    steps.change("folded", "Letter case, and the way that an accent is encoded, tell no two answers apart.", folds)
    add_whole_numbers(steps, cells)
    mends = {cell.name: _mends(engine, cell) for cell in sets}
    steps.change("mended", "A declared answer that has the separator in it is one item.", mends)
    firsts = {cell.name: engine.first_item(cell.name) for cell in sets if cell.is_ranking}
    steps.add("first_choices", "Of a ranking, only the first choice counts.", firsts)


def add_whole_numbers(steps: Steps, cells: Iterable[Cell]) -> None:
    """Adds the step that takes 2.0 for 2."""
    engine = steps.engine
    wholes = {cell.name: cell.by_item(engine, engine.whole) for cell in cells if cell.names_whole_numbers}
    steps.add("whole_numbers", "2.0 is 2.", wholes)


def _replacing(engine: Engine, pairs: Iterable[tuple[str, str]]) -> list[Change]:
    return [partial(engine.replaced, old=old, new=new) for old, new in pairs]


def _unbraced(engine: Engine, cell: Cell) -> str:
    text = cell.name
    inside = f"trim(substr({text}, 2, length({text}) - 2))"
    at_commas = engine.replaced(engine.replaced(inside, BAR, cell.separator or BAR), ",", BAR)
    branches = [
        (f"{text} NOT LIKE '{{%}}' OR {text} LIKE '{{%{{%'", text),
        (f"{inside} = ''", f"'{NOTHING_CHOSEN}'"),
        (f"{text} LIKE '%,%'", at_commas),
    ]
    if braced := [fold(phrase) for phrase in cell.phrases if phrase.startswith("{")]:
        branches.insert(0, (among(engine, f"lower({text})", braced), text))
    return case(branches, inside)


def _folds(engine: Engine, cell: Cell) -> list[Change]:
    trims = [(f" {BAR}", BAR), (f"{BAR} ", BAR)] if cell.separator else []
    letters = letter_replacements(cell.named, not cell.exact, engine.composes)
    lowering: list[Change] = [] if cell.exact else ["lower({})".format]
    return lowering + _replacing(engine, trims + letters)


def _mends(engine: Engine, cell: Cell) -> list[Change]:
    """Meanwhile each item has a bar of its own at both ends, so that neighbours can both be replaced."""
    key = partial(fold, exact=cell.exact)
    cut = {
        tuple(map(key, phrase.split(separator))): key(phrase)
        for separator in dict.fromkeys([cell.separator or ",", ","])
        for phrase in cell.phrases
        if separator in phrase and not cell.is_list
    }
    if not cut:
        return []
    longest_first = sorted(cut, key=len, reverse=True)
    pairs = [(BAR + (2 * BAR).join(parts) + BAR, BAR + cut[parts] + BAR) for parts in longest_first]

    def wrapped(items: str) -> str:
        return engine.concat([f"'{BAR}'", engine.replaced(items, BAR, 2 * BAR), f"'{BAR}'"])

    def unwrapped(items: str) -> str:
        # Marks tell the outermost bars from those of a blank item.
        marked = engine.concat(["'‹'", items, "'›'"])
        return engine.replaced(engine.replaced(engine.replaced(marked, f"‹{BAR}", ""), f"{BAR}›", ""), 2 * BAR, BAR)

    return [wrapped, *_replacing(engine, pairs), unwrapped]
