"""Numbers as people write them, with a point or a comma for decimals."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ruleql.text import NUMBER, spelling

_GROUPED = {
    ".": re.compile(r"[+-]?[1-9][0-9]{0,2}(?:[,' ][0-9]{3})+(?:\.[0-9]+)?"),
    ",": re.compile(r"[+-]?[1-9][0-9]{0,2}(?:[.' ][0-9]{3})+(?:,[0-9]+)?"),
}
_UNIT = re.compile(r"[$€£¥₫]|(?<=[0-9 ])(?:%|đ|VND)$", re.M)
_NO_DIGITS = str.maketrans("", "", "0123456789.,-\n")


class NumberFormat(NamedTuple):
    """How a column writes its numbers, if that is not as a database does."""

    decimal: str = "."
    unit: str = ""
    is_grouped: bool = False

    @property
    def separators(self) -> str:
        """What may stand between groups of three digits."""
        return ("." if self.decimal == "," else ",") + "' " if self.is_grouped else ""


class AmbiguousNumber(ValueError):
    """The text at this position could have either decimal mark."""

    HINT = 'add decimal "," to the source if a comma marks decimals, or decimal "." if it groups thousands'

    def __init__(self, position: int) -> None:
        self.position = position


def without_unit(texts: Sequence[str]) -> tuple[list[str], str]:
    """The texts without the percent or currency sign that they share, and that sign."""
    together = "\n".join(texts)
    units = set(_UNIT.findall(together)) if together.translate(_NO_DIGITS) else set()
    if len(units) != 1 or (units == {"%"} and not all(text.endswith("%") for text in texts if text[-1:].isdigit())):
        return list(texts), ""
    return [_UNIT.sub("", text).strip() for text in texts], units.pop()


def _read(text: str, mark: str) -> str | None:
    other = "," if mark == "." else "."
    if _GROUPED[mark].fullmatch(text):
        text = re.sub(f"[{other}' ]", "", text)
    if other in text:
        return None
    text = text.replace(mark, ".")
    return spelling(text) if NUMBER.fullmatch(text) else None


def _both_ways(texts: Sequence[str]) -> tuple[list[tuple[str | None, str | None]], bool, bool]:
    """Each text read with a decimal point and with a comma; and whether any needs the point, and any the comma."""
    readings = [(_read(text, "."), _read(text, ",")) for text in texts]
    needs_point = any(point and not comma for point, comma in readings)
    return readings, needs_point, any(comma and not point for point, comma in readings)


def plain_numbers(texts: Sequence[str], decimal: str | None) -> list[str | None]:
    """Each text with a decimal point and no grouping, or None if it is no number.

    Without a declared mark, 1,234 is read as the column's other numbers suggest. If they do not,
    it is ambiguous; 1.234 is then taken at face value.
    """
    if decimal != "," and all(map(NUMBER.fullmatch, texts)):
        return list(texts)
    texts = [text.replace("−", "-") for text in texts]
    if decimal:
        return [_read(text, decimal) for text in texts]
    readings, points, commas = _both_ways(texts)
    for position, (point, comma) in enumerate(readings):
        if point and comma and point != comma and points == commas and (commas or "," in texts[position]):
            raise AmbiguousNumber(position)
    return [(comma or point) if commas else (point or comma) for point, comma in readings]


def likely_format(texts: Sequence[str], decimal: str | None) -> NumberFormat:
    """The format that some of a column's cells settle. Where they leave it open, the plain one."""
    if decimal != "," and all(map(NUMBER.fullmatch, filter(None, texts))):
        return NumberFormat()
    texts, unit = without_unit([text for text in texts if any(map(str.isdigit, text))])
    _, points, commas = _both_ways(texts)
    mark = decimal or ("," if commas and not points else "." if points and not commas else None)
    has_groups = any(_GROUPED[mark or "."].fullmatch(text) for text in texts)
    return NumberFormat(mark or ".", unit, mark is not None and has_groups)


def same_number(text: str) -> str:
    """One text for all the spellings of a plain number, such as 2.5, 2.50 and 25e-1. Any other stays as it is."""
    return repr(float(text) + 0.0) if NUMBER.fullmatch(text) else text
