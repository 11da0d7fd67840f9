"""One question with its columns, as an entry of the draft."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ruleql import printer
from ruleql.authoring.codebooks.domains import Coded, coded, is_scale, lie_between, no_answers, value_names
from ruleql.authoring.codebooks.matching import Match
from ruleql.authoring.codebooks.questions import Choice, Kind, Question
from ruleql.authoring.columns import Data
from ruleql.authoring.entries import Entry
from ruleql.authoring.guesses import Guess, guess
from ruleql.cells.ticks import NOT_TICKS
from ruleql.diagnostics import Diagnostic, listing
from ruleql.model import Value
from ruleql.text import LIST_SEPARATOR, LIST_START, NUMBER, fold

_MOST_STRAYS = 200
_STRAYS_A_LABEL = 5
"""With more numbers than this to a label, the labels explain some amounts and are no list of codes."""
_UNTICKED = NOT_TICKS | {"unchecked", "not selected", "n"}


class Described(NamedTuple):
    """An entry, and what skip logic needs to know of it."""

    entry: Entry
    question: Question
    values: Mapping[str, Value] = {}
    """By folded code."""
    missing: tuple[str, ...] = ()
    separator: str = ""
    boxes: Mapping[int, Value] = {}
    ticked: tuple[str, ...] = ()
    typed: tuple[int, ...] = ()
    is_number: bool = False
    misfits: tuple[Diagnostic, ...] = ()

    @property
    def columns(self) -> list[int]:
        return list(self.boxes) or [self.entry.position]

    def answers(self, row: Mapping[int, str]) -> set[str]:
        """The folded items that a row gives."""
        if self.boxes:
            chosen = (at for at in self.boxes if (row[at] if at in self.typed else fold(row[at]) in self.ticked))
            return {fold(self.boxes[at].spellings[0]) for at in chosen}
        return set(map(fold, _items(row[self.entry.position], self.separator))) - set(map(fold, self.missing))


def _items(cell: str, separator: str) -> list[str]:
    if cell.startswith(LIST_START):
        cell, separator = cell[1:], LIST_SEPARATOR
    return [item.strip() for item in (cell.split(separator) if separator else [cell]) if item.strip() not in ("", "*")]


def single(question: Question, entry: Entry, data: Data, is_decision: bool) -> Described:
    """`entry` is what the data alone suggests for its column."""
    if question.choices and any(code.label for code in data.header.codes_of(entry.position)):
        return _unused(entry, question, Diagnostic("its codes are not used, since the file has its own labels"))
    meanings = Counter(fold(choice.code) for choice in set(question.choices))
    if twice := [code for code, number in meanings.items() if number > 1]:
        return _unused(entry, question, Diagnostic(f"its codes are not used, since {twice[0]} has several labels"))
    cells = data.cells[entry.position]
    is_list = entry.position in data.header.lists
    off = no_answers(question, True)
    amounts = coded(question.choices, off, cells)
    seems_joined = entry.guess.clauses.startswith("set") and bool(amounts.strays)
    if question.choices and (question.kind is Kind.MULTIPLE or is_list or seems_joined):
        return _joined(question, entry, cells)
    labelled = len(amounts.values) - len(amounts.strays)
    is_open = len(amounts.strays) > _STRAYS_A_LABEL * labelled and entry.guess.median is not None
    if question.kind is Kind.NUMBER or (question.kind is Kind.UNSAID and is_open):
        return _uncoded(question, entry, cells, amounts, is_decision)
    if all(choice in off for choice in question.choices):
        return _uncoded(question, entry, cells, coded([], no_answers(question, False), cells), is_decision)
    return _category(question, entry, cells)


def _unused(entry: Entry, question: Question, reason: Diagnostic) -> Described:
    return Described(entry, question, misfits=(reason,))


def _uncoded(question: Question, entry: Entry, cells: Counter[str], found: Coded, is_decision: bool) -> Described:
    """Codes here only stand for no answer, or explain a number."""
    gone = set(map(fold, found.missing))
    rest = Counter({cell: count for cell, count in cells.items() if fold(cell) not in gone})
    guessed = guess(question.name, rest, False, is_decision) if len(rest) < len(cells) else entry.guess
    words = [cell for cell in rest if not NUMBER.fullmatch(cell)]
    is_number = not words and (question.kind is Kind.NUMBER or guessed.median is not None)
    misfits = []
    if is_number:
        guessed = Guess("number", median=_median(rest))
    elif question.kind is Kind.NUMBER:
        misfits.append(Diagnostic(f"the codebook expects numbers, and the data has {listing(words, 4)}"))
    elif question.kind in (Kind.SCALE, Kind.CATEGORY) and not words:
        guessed = Guess("ordered" * (question.kind is Kind.SCALE))
    explained = [
        f"{choice.code} is {choice.label}"
        for choice in question.choices
        if choice.label and fold(choice.code) not in gone
    ]
    guessed = _with_missing(guessed, found.missing)._replace(comment=guessed.comment or listing(explained))
    entry = entry._replace(guess=guessed)
    return Described(entry, question, missing=(*found.missing,), is_number=is_number, misfits=(*misfits,))


def _median(cells: Counter[str]) -> str | None:
    below = 0
    for cell in sorted(cells, key=float):
        below += cells[cell]
        if 2 * below >= cells.total():
            return cell
    return None


def _with_missing(guessed: Guess, missing: Iterable[str]) -> Guess:
    if not (listed := ", ".join(map(printer.word, missing))):
        return guessed
    if "missing {" in guessed.clauses:
        return guessed._replace(clauses=guessed.clauses.replace("missing {", f"missing {{{listed}, ", 1))
    return guessed._replace(clauses=f"{guessed.clauses} missing {{{listed}}}".strip())


def _category(question: Question, entry: Entry, cells: Counter[str]) -> Described:
    is_ordered = is_scale(question)
    found = coded(question.choices, no_answers(question, is_ordered), cells)
    names_ends = bool(found.strays) and "ordered" in entry.guess.clauses and len(question.choices) <= 3
    has_gaps = lie_between(found.strays, found.values.keys() - set(found.strays))
    is_ordered |= names_ends and has_gaps and question.kind is Kind.UNSAID
    comment = ""
    if found.strays and is_ordered:
        if has_gaps:
            found = found._replace(values=dict(sorted(found.values.items(), key=lambda pair: float(pair[0]))))
        else:
            is_ordered, comment = (
                False,
                f"a scale: place {listing(found.strays, 4)} or make it missing, and add `ordered`",
            )
    return _listed(question, entry, found, cells, Guess("ordered" * is_ordered, comment=comment))


def _joined(question: Question, entry: Entry, cells: Counter[str]) -> Described:
    """Several answers in a cell, split where that gives the most known codes."""
    readings = (_split(question, cells, separator) for separator in (";", " ", ",", "|"))
    separator, items, found = min(readings, key=lambda reading: sum(reading[1][stray] for stray in reading[2].strays))
    # A run keeps a label that holds the separator whole, so its parts are no strays.
    if any(separator in text for value in found.values.values() for text in value.spellings) and found.strays:
        found = found._replace(values={})
    clauses = "set" if separator == ";" else f"set split {printer.quoted(separator)}"
    described = _listed(question, entry, found, items, Guess(clauses))
    return described._replace(separator=separator) if described.values else described


def _split(question: Question, cells: Counter[str], separator: str) -> tuple[str, Counter[str], Coded]:
    items: Counter[str] = Counter()
    for cell, count in cells.items():
        items.update(dict.fromkeys(_items(cell, separator), count))
    return separator, items, coded(question.choices, no_answers(question, False), items)


def _listed(question: Question, entry: Entry, found: Coded, cells: Counter[str], guessed: Guess) -> Described:
    shown = listing(f"{stray} ({cells[stray]:,}×)" for stray in found.strays)
    if len(found.strays) > _MOST_STRAYS or not found.values:
        return _unused(entry, question, Diagnostic(f"its codes are not used, since the data has {shown}"))
    misfits = (Diagnostic(f"the codebook lacks {shown}; kept without a label"),) if found.strays else ()
    entry = entry._replace(guess=_with_values(_with_missing(guessed, found.missing), found.values.values()))
    return Described(entry, question, found.values, (*found.missing,), misfits=misfits)


def _with_values(guessed: Guess, values: Iterable[Value]) -> Guess:
    names, spellings, _ = zip(*values, strict=True)
    return guessed._replace(members=names, spellings=spellings)


def ticked(match: Match, data: Data) -> Described | None:
    """One column an option; None if the columns hold more than ticks, or no `from` picks just them."""
    typed = [at for found in data.boxes for at in found.typed if at in match.boxes]
    ticks = {at: set(map(fold, data.cells[at])) - _UNTICKED for at in match.boxes if at not in typed}
    marks = sorted(set().union(*ticks.values())) or ["1"]
    repeat_options = all(tick in fold(data.names[at]) for at, found in ticks.items() for tick in found)
    if any(len(found) > 1 for found in ticks.values()) or not (len(marks) == 1 or repeat_options):
        return None
    first, last = min(match.boxes), max(match.boxes)
    pattern = match.stem + "*" + {"=": ")", "[": "]"}.get(match.stem[-1], "")
    options, origin = data.columns.matching(pattern), f"from columns {printer.quoted(pattern)}"
    if options.keys() != match.boxes.keys():
        options, origin = {at: data.names[at] for at in range(first, last + 1)}, f"from columns {first + 1}..{last + 1}"
    if options.keys() != match.boxes.keys() or len(set(map(fold, options.values()))) < len(options):
        return None
    listed = {choice: place for place, choice in enumerate(match.question.choices)}
    columns = sorted(match.boxes, key=lambda at: listed.get(match.boxes[at], len(listed)))
    choices: list[Choice] = [match.boxes[at] for at in columns]
    boxes = {at: Value(name, (options[at],)) for at, name in zip(columns, value_names(choices), strict=True)}
    misfits = []
    if unlisted := listing(choice.code for choice in choices if choice not in listed):
        misfits.append(Diagnostic(f"the codebook lacks the option {unlisted}; kept without a label"))
    if absent := listing(choice.code for choice in listed if choice not in choices):
        misfits.append(Diagnostic(f"the data has no column for the option {absent}"))
    written_in = f" typed {printer.values(options[at] for at in typed)}" if typed else ""
    guessed = Guess(f"ticked {printer.values(marks)}{written_in}", comment=f"{len(boxes)} tick boxes")
    entry = Entry(match.question.name, origin, _with_values(guessed, boxes.values()), first)
    values = {fold(match.boxes[at].code): value for at, value in boxes.items()}
    return Described(entry, match.question, values, boxes=boxes, ticked=(*marks,), typed=(*typed,), misfits=(*misfits,))
