"""Putting what a spec says of a labelled column in terms of its cells, so that no later step needs the codes."""

import re
from collections.abc import Collection, Iterable, Sequence
from math import ceil

from ruleql.codes import Code, Codes, named_by, with_cells
from ruleql.diagnostics import Span
from ruleql.language.problems import Problems
from ruleql.model import Feature, Value
from ruleql.text import NUMBER, fold

_AMOUNT = re.compile(r"[$€£¥₫]? ?[+-]?[0-9][0-9.,' ]*(?:[%$€£¥₫đ]|VND)?")
_WIDEST_SCALE = 1_000
"""Codes that lie further apart are no scale to fill in."""


def with_labels(feature: Feature, codes: Codes) -> Feature:
    """The feature over a column with these codes. What it already says of a cell holds."""
    if not codes:
        return feature
    feature = feature._replace(
        missing=with_cells(feature.missing, codes),
        unknown=with_cells(feature.unknown, codes),
        ticked=feature.ticked and with_cells(feature.ticked, codes),
    )
    # The values of tick boxes are their options, and not their cells.
    if feature.options is not None:
        return feature._replace(ticked=feature.ticked or _usual_ticks(feature, codes))
    named = {code.cell: number for text, number in feature.reads for code in named_by(text, codes)}
    reads = tuple((named | dict(feature.reads)).items())
    feature = feature._replace(codes=codes, empty=with_cells(feature.empty, codes), reads=reads)
    if feature.is_number or feature.bounds is not None:
        return reading_codes(feature)
    if feature.domain:
        return feature._replace(domain=_spelt_as_cells(feature.domain, codes))
    if feature.ordered and needs_codes(feature):
        return feature._replace(domain=_steps(feature), steps_are_codes=True)
    return feature


def _answers(feature: Feature, codes: Codes) -> list[Code]:
    settled = (*feature.missing, *feature.unknown, *feature.empty, *(text for text, _ in feature.reads))
    folded = set(map(fold, settled))
    return [code for code in codes if code.cell.casefold() not in folded]


def needs_codes(feature: Feature) -> bool:
    """Whether its numbers are in its codes. Labels that are all numbers, such as years, speak for themselves."""
    answers = _answers(feature, feature.codes)
    has_words = any(code.label and not _AMOUNT.fullmatch(code.cell) for code in answers)
    return has_words and all(NUMBER.fullmatch(code.code) for code in answers)


def reading_codes(feature: Feature) -> Feature:
    """Where a feature needs numbers, it reads each label as its code."""
    if not needs_codes(feature):
        return feature
    numbers = {code.cell: float(code.code) for code in _answers(feature, feature.codes) if code.label}
    return feature._replace(reads=(*feature.reads, *numbers.items()))


def _steps(feature: Feature) -> tuple[Value, ...]:
    """A step that two sources label differently goes by its last label."""
    same: dict[str, list[Code]] = {}
    for code in sorted(_answers(feature, feature.codes), key=lambda code: (float(code.code), bool(code.label))):
        same.setdefault(code.code, []).append(code)
    steps = []
    for number, codes in same.items():
        own_number = [number] if named_by(number, feature.codes)[0].code == number else []
        steps.append(Value(codes[-1].cell, tuple(dict.fromkeys([*(code.cell for code in codes), *own_number]))))
    return tuple(steps)


def with_every_step(feature: Feature) -> Feature:
    """A labelled scale for new objects, which may give a whole number between its ends that nobody gave before."""
    if not feature.steps_are_codes:
        return feature
    numbers = [float(code.code) for code in _answers(feature, feature.codes)]
    lowest, highest = min(numbers), max(numbers)
    if highest - lowest > _WIDEST_SCALE:
        return feature
    between = map(str, range(ceil(lowest), ceil(highest)))
    unmet = tuple(Code(number, "", number) for number in between if not named_by(number, feature.codes))
    return feature._replace(domain=_steps(feature._replace(codes=feature.codes + unmet)))


def with_new_labels(feature: Feature, codes: Codes) -> Feature:
    """A feature that was learnt elsewhere, over a column with these codes."""
    labelled = with_labels(feature, codes)
    if feature.domain or feature.is_set or not labelled.steps_are_codes:
        return labelled
    # Its rules name numbers, which need not be steps of this column.
    return with_labels(feature._replace(ordered=False, is_number=True), codes)


def _spelt_as_cells(domain: Sequence[Value], codes: Codes) -> tuple[Value, ...]:
    taken = {fold(text) for value in domain for text in value.spellings}

    def spelt(value: Value) -> Value:
        cells = with_cells(value.spellings, codes)[len(value.spellings) :]
        return value._replace(spellings=(*value.spellings, *(cell for cell in cells if fold(cell) not in taken)))

    return tuple(map(spelt, domain))


def shown_by_label(domain: Sequence[Value], codes: Codes) -> tuple[Value, ...]:
    """A value that is listed as a bare code takes its label for a name."""
    taken = {fold(text) for value in domain for text in (value.name, *value.spellings)}

    def shown(value: Value) -> Value:
        labelled = [code for code in named_by(value.name, codes) if code.label and code.code == value.name]
        is_bare = labelled and value.spellings == (value.name,) and fold(labelled[-1].cell) not in taken
        return value._replace(name=labelled[-1].cell) if is_bare else value

    return tuple(map(shown, domain))


def _usual_ticks(feature: Feature, codes: Codes) -> tuple[str, ...] | None:
    """Of boxes coded 0 and 1, unless a label says no by itself."""
    answers = _answers(feature, codes)
    if {code.code for code in answers} != {"0", "1"} or any(fold(code.label) in ("no", "false") for code in answers):
        return None
    return with_cells(["1"], codes)


def with_bare_codes(feature: Feature) -> Feature:
    """A feature that was learnt on labels, for a column that has none, and so may hold the codes themselves."""

    def bare(texts: Collection[str]) -> tuple[str, ...]:
        codes = dict.fromkeys(code.code for text in texts for code in named_by(text, feature.codes))
        return (*texts, *(code for code in codes if code not in texts and code not in cells))

    cells = {code.cell for code in feature.codes}
    reads = {text: number for named, number in feature.reads for text in bare([named])}
    domain = feature.domain
    if domain and feature.bounds is None:
        domain = tuple(value._replace(spellings=bare(value.spellings)) for value in domain)
    missing, unknown, empty = map(bare, (feature.missing, feature.unknown, feature.empty))
    return feature._replace(missing=missing, unknown=unknown, empty=empty, reads=tuple(reads.items()), domain=domain)


def values_named(text: str, feature: Feature) -> list[str]:
    """The values that a code or a label stands for. One that merges it with other cells is not among them."""
    codes = named_by(text, feature.codes)
    if not feature.domain:
        return list(dict.fromkeys(code.cell for code in codes))
    names = {fold(name) for code in codes for name in code if name}
    values = feature.domain if feature.bounds is None else ()
    return [value.name for value in values if names.issuperset(map(fold, value.spellings))]


def refuse_clashes(texts: Iterable[str], codes: Codes, span: Span, problems: Problems) -> None:
    """A label with two codes, in two sources or two tick boxes, cannot be told by only one of them."""
    named = {code for text in texts for code in named_by(text, codes)}
    cells = {fold(code.cell): code for code in codes if code in named}
    if other := next((code for code in codes if code not in named and fold(code.cell) in cells), None):
        message = f"{other.cell} has the code {cells[fold(other.cell)].code} in one column, and {other.code} in another"
        problems.add(span, message, "name it by its label; for an order list the labels, and for numbers use `reads`")


def refuse_unclear_numbers(feature: Feature, span: Span, problems: Problems) -> None:
    """For a feature whose numbers or order come from its codes."""
    answers = tuple(_answers(feature, feature.codes)) if needs_codes(feature) else ()
    first = {code.cell: code.code for code in answers}
    if clash := next((code for code in answers if first[code.cell] != code.code), None):
        refuse_clashes([clash.code], answers, span, problems)
