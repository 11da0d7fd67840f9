"""Guessing which columns hold several answers: joined in a cell, or one column an option."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ruleql.cells.splitting import splitter
from ruleql.cells.ticks import NOT_TICKS
from ruleql.model import Feature
from ruleql.text import fold, tidy

Counts = Mapping[str, int]
_MOST_CELLS = 20_000
_STEM = re.compile(r"(.+? - |.+ \[|.+: |.+[_./])(.+)", re.S)
_UNTICKED = ("-1", "n", "unchecked", "not selected", "không")


class Joined(NamedTuple):
    separator: str
    options: Counter[str]


def joined_options(cells: Counts, is_list: bool) -> Joined | None:
    """A cell joins options if its parts also turn up in other cells."""
    common = dict(Counter(cells).most_common(_MOST_CELLS))
    if is_list or all(cell[0] == "{" and cell[-1] == "}" for cell in common):
        split = splitter(Feature("", (), "", is_set=True, separator=";"), grouped=False)
        return Joined(";", _options({tuple(filter(None, map(tidy, split(cell)))): n for cell, n in common.items()}))
    for separator in (";", "|", ","):
        if sum(separator in cell for cell in common) < 2:
            continue
        answers = {_parts(cell, separator): count for cell, count in common.items()}
        if separator == ",":
            answers = _reunited(answers)
        answers = {tuple(filter(None, map(tidy, parts))): count for parts, count in answers.items()}
        company = Counter(option for parts in answers for option in set(map(fold, parts)))
        several = [(part, count) for parts, count in answers.items() if len(parts) > 1 for part in parts]
        if 2 * sum(count for part, count in several if company[fold(part)] > 1) > sum(count for _, count in several):
            return Joined(separator, _options(answers))
    return None


def _options(answers: Mapping[tuple[str, ...], int]) -> Counter[str]:
    options: Counter[str] = Counter()
    for parts, count in answers.items():
        for part in parts:
            options[part] += count
    del options["{}"]
    return options


def _parts(cell: str, separator: str) -> tuple[str, ...]:
    """Never cut inside brackets, or inside a number such as 25,000."""
    parts: list[str] = []
    for part in cell.split(separator):
        in_number = separator == "," and parts and parts[-1][-1:].isdigit() and re.match(r"000\b|999\b", part)
        if parts and (
            in_number or (parts[-1].count("(") > parts[-1].count(")") and ")" in cell[len(separator.join(parts)) :])
        ):
            parts[-1] += separator + part
        else:
            parts.append(part)
    return tuple(parts)


def _reunited(answers: Mapping[tuple[str, ...], int]) -> dict[tuple[str, ...], int]:
    """Rejoins parts that never occur apart. Split, they would imply each other perfectly."""
    before: defaultdict[str, set[str]] = defaultdict(set)
    after: defaultdict[str, set[str]] = defaultdict(set)
    for parts in answers:
        for first, second in pairwise(["", *map(tidy, parts), ""]):
            before[second].add(first)
            after[first].add(second)
    seen = _options({tuple(map(tidy, parts)): count for parts, count in answers.items()})

    def belong(first: str, second: str) -> bool:
        only_follows = before[second] == {first}
        # "Yes, always" and "Yes, sometimes": the head never stands alone, nor do its tails.
        heads = only_follows and all(other and before[other] == {first} for other in after[first])
        tails = after[first] == {second} and all(other and after[other] == {second} for other in before[second])
        continues = only_follows and seen[second] > 1 and second[:1].islower() and first[:1].isupper()
        return heads or tails or continues

    whole: Counter[tuple[str, ...]] = Counter()
    for parts, count in answers.items():
        joined = [parts[0]]
        for first, second in pairwise(parts):
            if belong(tidy(first), tidy(second)):
                joined[-1] += "," + second
            else:
                joined.append(second)
        whole[tuple(joined)] += count
    return whole


class Boxes(NamedTuple):
    stem: str
    columns: list[int]
    ticked: list[str] | None
    says_no: bool
    """Whether an unticked box is written out, so that a row of them is an answer."""

    @property
    def question(self) -> str:
        return self.stem.rstrip(" -[:_./")


def tick_boxes(names: Sequence[str], columns: Sequence[Counts]) -> Iterator[Boxes]:
    """Runs of columns with one stem, each holding one kind of tick."""

    def stem(position: int) -> str:
        found = _STEM.fullmatch(names[position])
        return found[1] if found else ""

    for shared, run in groupby(range(len(names)), stem):
        positions = list(run)
        cells = {position: set(map(fold, columns[position])) for position in positions}
        ticks = {position: found.difference(NOT_TICKS, _UNTICKED) for position, found in cells.items()}
        first_named = {names[position]: position for position in reversed(positions)}
        boxes = [at for at in positions if len(ticks[at]) <= 1 or first_named[names[at]] != at]
        used = set().union(*(ticks[at] for at in boxes if first_named[names[at]] == at))
        # Ticks are the same throughout, or each repeats its own option.
        is_uniform = len(used) == 1 or all(
            tick in fold(names[at]) for at in boxes if first_named[names[at]] == at for tick in ticks[at]
        )
        if shared and len(boxes) >= max(2, len(positions) - 1) and used and is_uniform:
            written = set().union(*(cells[at] - ticks[at] for at in boxes if first_named[names[at]] == at))
            yield Boxes(shared, boxes, sorted(used) if written - NOT_TICKS else None, bool(written))
