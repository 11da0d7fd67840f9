"""One raw cell to the items that it holds."""

from collections.abc import Callable, Sequence
from itertools import chain

from ruleql.model import Feature
from ruleql.text import LIST_SEPARATOR, LIST_START, ROW_SEPARATOR, fold

NOTHING_CHOSEN = "{}"


def split_cells(feature: Feature, cells: Sequence[str], grouped: bool) -> tuple[list[int], list[str]]:
    """How many items each cell has, and all of them in a row."""
    separator = feature.separator or ""
    together = separator.join(cells)
    is_plain = not (grouped or feature.is_ranking or "{" in together or LIST_START in together)
    if is_plain and cells and len(separator) == 1 and not any(separator in text for text in _whole_texts(feature)):
        return [cell.count(separator) + 1 for cell in cells], together.split(separator)
    split = list(map(splitter(feature, grouped), cells))
    return list(map(len, split)), list(chain.from_iterable(split))


def _whole_texts(feature: Feature) -> list[str]:
    """Those that the spec names, which are never split."""
    spellings = [text for value in feature.domain or () for text in value.spellings]
    return [*spellings, *feature.missing, *feature.unknown, *feature.empty]


def splitter(feature: Feature, grouped: bool) -> Callable[[str], list[str]]:
    """A function from one of the feature's raw cells to its items."""
    separator, whole = feature.separator, _whole_texts(feature)
    at_separator = _cutter(separator, whole) if separator else None
    at_commas = _cutter(",", whole)
    folded = set(map(fold, whole))

    def split(cell: str) -> list[str]:
        if cell.startswith(LIST_START):
            return cell[1:].split(LIST_SEPARATOR) if len(cell) > 1 else [NOTHING_CHOSEN if feature.is_set else ""]
        if at_separator is None:
            return [cell]
        if "{" in cell and (text := cell.strip())[0] == "{" and text[-1] == "}" and fold(text) not in folded:
            inside = text[1:-1]
            if not inside.strip():
                return [NOTHING_CHOSEN]
            if "{" not in inside:
                return at_commas(inside) if "," in inside else at_separator(inside)
        return at_separator(cell)

    counted = (lambda cell: split(cell)[:1]) if feature.is_ranking else split
    if grouped:
        return lambda cell: [item for part in cell.split(ROW_SEPARATOR) for item in counted(part)]
    return counted


def _cutter(separator: str, whole: Sequence[str]) -> Callable[[str], list[str]]:
    """Cuts at a separator, but never through one of the texts that must stay whole."""
    phrases = {tuple(map(fold, text.split(separator))) for text in whole if separator in text}
    lengths = sorted({len(phrase) for phrase in phrases}, reverse=True)
    if not phrases:
        return lambda cell: cell.split(separator)

    def cut(cell: str) -> list[str]:
        parts = cell.split(separator)
        folded, items, at = tuple(map(fold, parts)), [], 0
        while at < len(parts):
            length = next((length for length in lengths if folded[at : at + length] in phrases), 1)
            items.append(separator.join(parts[at : at + length]))
            at += length
        return items

    return cut
