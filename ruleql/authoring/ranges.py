"""Names for merged steps and bins. Under one of their own names, the others would be misstated."""

from collections.abc import Sequence

from ruleql.model import BinEnd
from ruleql.text import NUMBER, number_text

_MOST_LISTED = 3


def steps_name(steps: Sequence[str]) -> str:
    """Steps that are ranges themselves are listed, since "1 to 5 to 6 to 9" says nothing."""
    if len(steps) == 1:
        return steps[0]
    if all(NUMBER.fullmatch(step) or not _has_digit(step) for step in steps):
        return f"{steps[0]} to {steps[-1]}"
    return " / ".join(steps if len(steps) <= _MOST_LISTED else [steps[0], "…", steps[-1]])


def bins_name(names: Sequence[str], before: BinEnd | None, end: BinEnd | None, in_percent: bool) -> str:
    """Bins whose names give numbers get a name from their new limits: the end of the bin before, and their own."""
    if len(names) == 1 or not any(map(_has_digit, names)) or not (before or end):
        return steps_name(names)
    limits = []
    if before:
        limits.append(f"{'over' if before.inclusive else 'at least'} {_limit(before, in_percent)}")
    if end:
        limits.append(f"{'at most' if end.inclusive else 'under'} {_limit(end, in_percent)}")
    return " and ".join(limits)


def _limit(end: BinEnd, in_percent: bool) -> str:
    return f"{number_text(round(end.number * 100, 10))}%" if in_percent else number_text(end.number)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
