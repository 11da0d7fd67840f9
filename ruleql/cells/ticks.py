"""Sets with one column an option. SQL sums up each row as a text of marks, one a column."""

from collections.abc import Sequence

import numpy as np

from ruleql.diagnostics import data_error, listing
from ruleql.methods.sets import Sets
from ruleql.model import Feature
from ruleql.text import ERROR_CELL, NOT_ASKED_CELL, ROW_SEPARATOR, fold

TICK, UNKNOWN_MARK, MISSING_MARK = "1", "*", "?"
NOT_TICKS = frozenset(["", "0", "no", "false"])


def column_marks(feature: Feature, columns: Sequence[Sequence[str]], place: str) -> list[dict[str, list[str]]]:
    """For each of the feature's columns, given by its distinct cells, the cells behind each mark."""
    assert feature.options is not None
    missing, unknown = set(map(fold, feature.missing)), {"*", *map(fold, feature.unknown)}
    ticked = None if feature.ticked is None else set(map(fold, feature.ticked))
    marks: list[dict[str, list[str]]] = []
    seen: set[str] = set()
    others = (pair for pair in zip(map(fold, feature.options), columns, strict=True) if pair[0] not in NOT_TICKS)
    by_name = any(set(map(fold, cells)) - {""} == {option} for option, cells in others)
    for option, cells in zip(feature.options, columns, strict=True):
        marks.append({})
        # Some exports tick a box by repeating its option, which may well be "No".
        found = set(map(fold, cells))
        unticked = {""} if found - {""} == {fold(option)} and ("" in found or by_name) else NOT_TICKS
        is_typed = fold(option) in feature.typed
        for cell in filter(None, cells):
            text = fold(cell)
            is_tick = text not in unticked if ticked is None or is_typed else text in ticked
            is_missing = text in missing or cell == ERROR_CELL
            if mark := UNKNOWN_MARK if text in unknown else MISSING_MARK if is_missing else TICK * is_tick:
                marks[-1].setdefault(mark, []).append(cell)
        ticks = sorted({fold(cell) for cell in marks[-1].get(TICK, ())})
        if len(ticks) > 1 and ticked is None and not is_typed and fold(option) not in seen:
            raise data_error(
                f"option {option} of {feature.name} holds {listing(ticks, 4)}, and nothing says which is a tick",
                f"add `ticked {{…}}` to {feature.name}; if people wrote in it, add `typed {{…}}` or `ignore` it",
                place,
            )
        seen.add(fold(option))
    return marks


def tick_items(feature: Feature, cells: Sequence[str]) -> tuple[list[str], Sets]:
    """The items, and those of each text of marks. A row that has no tick holds a blank."""
    assert feature.options is not None
    width = len(feature.options)
    rows = [[] if cell == NOT_ASKED_CELL else cell.split(ROW_SEPARATOR) for cell in cells]
    owners = np.repeat(np.arange(len(cells)), [len(parts) for parts in rows])
    marks = np.frombuffer("".join(part for parts in rows for part in parts).encode(), np.uint8).reshape(-1, width)
    items = np.column_stack(
        [marks == ord(TICK), (marks == ord(UNKNOWN_MARK)).any(axis=1), (marks == ord("0")).all(axis=1)]
    )
    held = Sets(np.count_nonzero(items, axis=1), np.broadcast_to(np.arange(width + 2), items.shape)[items])
    sets = Sets.from_pairs(np.repeat(owners, held.sizes), held.items, len(cells))
    return [*feature.options, "*", ""], sets
