"""The multiple-response sets of an SPSS file, each as one more column, whose cells are lists."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ruleql.duck import Array
from ruleql.text import LIST_SEPARATOR, shared_start, spelling, unique_names


class ResponseSet(NamedTuple):
    name: str
    question: str
    columns: tuple[int, ...]
    cells: Array
    """Each row's options in one text; None where all the columns are missing."""
    coded_by: tuple[int, ...]
    """The columns whose codes name its options. Tick boxes have none."""

    @staticmethod
    def as_list(column: str) -> str:
        return f"list_filter(string_split({column}::VARCHAR, '{LIST_SEPARATOR}'), lambda item: item <> '')"


def response_sets(meta: Any, data: Mapping[str, Any], shown: Sequence[Array]) -> list[ResponseSet]:
    """`data` has the columns' codes, and `shown` their cells."""
    places = {name.casefold(): at for at, name in enumerate(meta.column_names)}
    sets = []
    for name, declared in meta.mr_sets.items():
        members = map(str.casefold, declared["variable_list"])
        if not (columns := tuple(places[member] for member in members if member in places)):
            continue
        # pyreadstat loses a counted value that is a text, and such a set would be empty for everyone.
        if declared["is_dichotomy"] and declared["counted_value"] is None:
            continue
        question = spelling(declared["label"] or "")
        if declared["is_dichotomy"]:
            names, counted = [meta.column_names[at] for at in columns], str(declared["counted_value"])
            options = _options([spelling(meta.column_names_to_labels[box] or box) for box in names])
            items = [
                [text and option * (text == counted) for text in map(_text, data[box])]
                for box, option in zip(names, options, strict=True)
            ]
        else:
            items = [list(map(_text, shown[at].tolist())) for at in columns]
        cells = np.array(list(map(_joined, zip(*items, strict=True))), object)
        coded_by = () if declared["is_dichotomy"] else columns
        sets.append(ResponseSet("$" + name.removeprefix("$"), question, columns, cells, coded_by))
    return sets


def _text(cell: object) -> str | None:
    return None if cell is None or cell != cell else spelling(str(cell)) or None


def _joined(items: Sequence[str | None]) -> str | None:
    given = [item for item in items if item is not None]
    return LIST_SEPARATOR.join(given) if given else None


def _options(labels: Sequence[str]) -> list[str]:
    """The boxes' labels, without the question that they all begin with."""
    shared = shared_start(labels)
    start = max((shared.rindex(mark) + len(mark) for mark in (" - ", ": ", "? ") if mark in shared), default=0)
    return unique_names(label[start:] for label in labels)
