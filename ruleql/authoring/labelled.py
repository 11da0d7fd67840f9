"""What a column most likely is where its file labels the codes."""

from collections import Counter

from ruleql import printer
from ruleql.authoring.amounts import is_no_answer
from ruleql.authoring.guesses import Guess, guess
from ruleql.codes import Codes
from ruleql.diagnostics import listing
from ruleql.language.labels import needs_codes
from ruleql.model import Feature

_MOST_LISTED = 24


def labelled_guess(name: str, cells: Counter[str], codes: Codes, is_decision: bool) -> Guess:
    plain = guess(name, cells, False, is_decision)
    # Several files may give one label different codes.
    has_one_code = len({code.cell for code in codes}) == len({(code.cell, code.code) for code in codes})
    if not (cells and has_one_code and needs_codes(Feature(name, (), name, codes=codes))):
        return plain
    if amount := _amount(name, cells, codes, is_decision):
        return amount
    if plain.members and plain.clauses.endswith("ordered"):
        return plain
    # A label is one answer, however rare it is and whatever commas it has.
    order = {code.cell: float(code.code) for code in codes}
    if len(cells) > _MOST_LISTED or not cells.keys() <= order.keys():
        return Guess(comment=f"{len(cells):,} values")
    return Guess(members=tuple(sorted(cells, key=order.__getitem__)))


def _amount(name: str, cells: Counter[str], codes: Codes, is_decision: bool) -> Guess | None:
    """A number or a scale, of which only a few codes have labels."""
    skipped = {code.cell: code for code in codes if is_no_answer(code.label)}
    labelled = {code.cell: code.code for code in codes if code.label and code.cell not in skipped}
    answers = {cell: count for cell, count in cells.items() if cell not in skipped}
    if len(answers.keys() - labelled.keys()) < len(answers.keys() & labelled.keys()):
        return None
    numbers: Counter[str] = Counter()
    for cell, count in answers.items():
        numbers[labelled.get(cell, cell)] += count
    guessed = guess(name, numbers, False, is_decision)
    if guessed.members or not guessed.clauses.endswith(("ordered", "number")):
        return None
    clauses, comment = guessed.clauses, guessed.comment
    if skipped:
        markers = ", ".join(map(printer.value_word, skipped))
        _, has_markers, rest = clauses.partition("missing {")
        clauses = f"missing {{{markers}, {rest}" if has_markers else f"missing {{{markers}}} {clauses}"
    if labelled:
        read = listing((f"{cell} is {code}" for cell, code in labelled.items()), 4)
        comment += f"; {read}. List any that is no answer under `missing`"
    return guessed._replace(clauses=clauses, comment=comment)
