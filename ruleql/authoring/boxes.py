"""Guessing which columns are the tick boxes of one question."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from ruleql.authoring.multiselects import Counts
from ruleql.authoring.tools import TOOLS
from ruleql.cells.ticks import NOT_TICKS
from ruleql.text import fold

# Every tool's forms are tried on every file, since people delete the columns that show the tool.
_FORMS = [
    *(re.compile(form) for tool in TOOLS for form in tool.boxes),
    re.compile(r"(?P<stem>.+? - |.+: |.+[_.]).+"),
]
_UNTICKED = ("-1", "n", "unchecked", "not selected", "không")
_TICKS = ("1", "y", "yes", "true", "x", "checked", "selected", "có")
_WRITE_IN = re.compile(r"_TEXT\b|\[(other|.*comment)\]$|specify", re.I)
_OTHER_BOX = re.compile(r"\[other\]$|specify\W*$", re.I)
_OTHER_OPTION = re.compile(r"\bothers?\b[^?]*$", re.I)

FilledTogether = Callable[[Sequence[int]], bool]
"""Whether each row has a cell in all of these columns, or in none."""


class Boxes(NamedTuple):
    """The columns of one multi-select, an option each."""

    stem: str
    """What comes before the option, with a star for each column's own number."""
    columns: list[int]
    ticked: list[str] | None
    says_no: bool
    """Whether an unticked box is written out, so that a row of them is an answer."""
    end: str = ""
    typed: tuple[int, ...] = ()
    """The one of its columns, if any, that people tick by writing in it."""

    @property
    def pattern(self) -> str:
        return f"{self.stem}*{self.end}"

    @property
    def question(self) -> str:
        return re.sub(r"[_ .]\*| - Selected Choice| \(choice=$", "", self.stem).rstrip(" -[:_./")


def tick_boxes(names: Sequence[str], columns: Sequence[Counts], are_filled_together: FilledTogether) -> list[Boxes]:
    """Runs of columns with one stem, each holding one kind of tick."""
    groups: list[Boxes] = []
    taken: set[int] = set()
    # An option may hold a slash itself, but the column before the boxes shows where their question ends.
    questions = [name for name, following in pairwise(names) if following.startswith(f"{name}/")]
    for form in [*(re.compile(f"(?P<stem>{re.escape(question)}/).+") for question in questions), *_FORMS]:
        for run in _runs(form, names, taken):
            if boxes := _boxes(run, names, columns, are_filled_together):
                groups.append(boxes)
                taken.update(run)
    return sorted(groups, key=lambda boxes: boxes.columns)


def _runs(form: re.Pattern[str], names: Sequence[str], taken: set[int]) -> Iterator[dict[int, re.Match[str]]]:
    found = {at: match for at, name in enumerate(names) if at not in taken and (match := form.fullmatch(name))}
    for stem, run in groupby(range(len(names)), lambda at: at in found and found[at]["stem"]):
        if stem:
            yield {at: found[at] for at in run}


def _boxes(
    run: Mapping[int, re.Match[str]],
    names: Sequence[str],
    columns: Sequence[Counts],
    are_filled_together: FilledTogether,
) -> Boxes | None:
    if len(run) < 2:
        return None
    # A later column of the same name holds what was typed beside the box.
    first_named = {names[at]: at for at in reversed(list(run))}
    cells = {at: set(map(fold, columns[at])) for at in sorted(first_named.values())}
    ticks = {at: found.difference(NOT_TICKS, _UNTICKED) for at, found in cells.items()}
    boxes = _alike({at: min(found, default="") for at, found in ticks.items() if len(found) <= 1}, names)
    boxes = [at for at in boxes if cells[at] or not _WRITE_IN.search(names[at])]
    strays = [at for at in cells if at not in boxes and not _WRITE_IN.search(names[at])]
    used = set().union(*(ticks[at] for at in boxes))
    if len(boxes) < 2 or len(strays) > 1 or not used:
        return None
    written = set().union(*(cells[at] - ticks[at] for at in boxes if not _repeats_name(cells[at], names[at])))
    # Where some said no and others nothing, a set could not tell the two apart.
    if written and not are_filled_together(boxes):
        return None
    stem = _stem([run[at] for at in boxes])
    has_other = any(_OTHER_OPTION.search(names[at][len(stem) :]) for at in boxes)
    typed = [at for at in cells if cells[at] and not has_other and _OTHER_BOX.search(names[at]) and at not in boxes][:1]
    members = [at for at in run if first_named[names[at]] in boxes + typed]
    ticked = sorted(used) if written - NOT_TICKS else None
    end = run[boxes[0]].groupdict().get("end", "")
    return Boxes(stem, members, ticked, bool(written), end, tuple(typed))


def _repeats_name(cells: set[str], name: str) -> bool:
    return len(cells) == 1 and fold(name).endswith(f" - {min(cells)}")


def _alike(ticks: Mapping[int, str], names: Sequence[str]) -> list[int]:
    """Ticks are the same throughout, or each is its own option, or that option's number."""
    used = Counter(filter(None, ticks.values()))
    usual = max(used, key=used.__getitem__, default="")
    same = [at for at, tick in ticks.items() if not tick or (tick == usual and (len(used) == 1 or tick in _TICKS))]
    named = [at for at, tick in ticks.items() if tick in fold(names[at])]
    numbered = [at for place, (at, tick) in enumerate(ticks.items(), 1) if tick in ("", str(place))]
    return max(same, named, numbered, key=len)


def _stem(matches: Sequence[re.Match[str]]) -> str:
    """As much as the names share, so that only the option is left."""
    stem = matches[0]["stem"]
    if "number" in matches[0].groupdict():
        stem, rests = stem + "*", [match.string[match.end("number") :] for match in matches]
    else:
        rests = [match.string[len(stem) :] for match in matches]
    pieces = zip(*(rest.split(" - ")[:-1] for rest in rests), strict=False)
    shared = takewhile(lambda texts: len(set(texts)) == 1, pieces)
    return stem + "".join(f"{texts[0]} - " for texts in shared)
