"""Labelled cells. A source shows each as its label, and a spec may name it by its code as well."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from ruleql.text import fold


class Code(NamedTuple):
    code: str
    label: str
    """Empty for a code that has none."""
    cell: str
    """What the source shows: the label, with the code if another has that label too, else the code."""


Codes = tuple[Code, ...]


def coded(labels: Mapping[str, str], seen: Iterable[str]) -> Codes:
    """A column's codes, from the labels that its file has and the codes that its rows hold."""
    every = {code: labels.get(code, "") for code in (*labels, *seen)}
    uses = Counter(fold(label or code) for code, label in every.items())

    def cell(code: str, label: str) -> str:
        is_ambiguous = label and uses[fold(label)] > 1
        return f"{label} ({code})" if is_ambiguous else label or code

    return tuple(Code(code, label, cell(code, label)) for code, label in every.items())


def united(columns: Iterable[Codes]) -> Codes:
    """The distinct codes of several columns, in order."""
    return tuple(dict.fromkeys(code for codes in columns for code in codes))


def named_by(text: str, codes: Sequence[Code]) -> list[Code]:
    """A text that is one cell's label and another's code means the label, since results show that."""
    wanted = fold(text)
    by_label = [code for code in codes if code.label and wanted in (code.label.casefold(), code.cell.casefold())]
    return by_label or [code for code in codes if code.code.casefold() == wanted]


def with_cells(texts: Collection[str], codes: Sequence[Code]) -> tuple[str, ...]:
    """The texts, and then the other cells that they name."""
    folded = set(map(fold, texts))
    cells = dict.fromkeys(code.cell for text in texts for code in named_by(text, codes))
    return (*texts, *(cell for cell in cells if fold(cell) not in folded))
