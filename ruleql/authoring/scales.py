"""Guessing an order among a column's values, and whether its numbers are codes."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import sqrt

from ruleql.text import fold

# Each ladder runs from low to high; a rung is a pattern for a whole answer.
_POSITIVE = "agree|satisfied|favou?rabl[ey]|likely|important|easy|happy|useful|helpful|confident|good"
_NEGATIVE = f"(?:dis|un|not )(?:{_POSITIVE})|difficult|hard|bad|poor"
_STRONGLY, _MILDLY = ("(?:strongly|very|extremely|completely)", "(?:somewhat|slightly|fairly|moderately|mostly)")
_LADDERS = [
    f"{_STRONGLY} (?:{_NEGATIVE})|not at all .* < {_NEGATIVE} < {_MILDLY} (?:{_NEGATIVE})|not very .*"
    f" < neutral.*|neither .*|undecided|fair|average|ok < {_MILDLY} (?:{_POSITIVE}) < {_POSITIVE}"
    f" < {_STRONGLY} (?:{_POSITIVE}) < excellent",
    "never < rarely.*|seldom < once < occasionally|sometimes|more.once < often|frequently|usually|most of the time"
    " < very often < always",
    "never < yearly|annually < monthly < weekly < daily",
    "none < very low < low|small < medium|moderate|middle < high|large < very high",
    "novice < beginner.*|basic < intermediate.* < advanced.* < expert.*",
    "(?:rất|hoàn toàn) không .* < không (?:đồng ý|hài lòng) < bình thường|trung lập|phân vân < đồng ý|hài lòng"
    " < (?:rất|hoàn toàn) (?:đồng ý|hài lòng)",
    "không bao giờ < hiếm khi < thỉnh thoảng < thường xuyên < luôn luôn|rất thường xuyên",
    "kém < yếu|thấp < trung bình < khá < giỏi|tốt|cao < xuất sắc",
]
OFF_SCALE = re.compile(
    r"prefer not to .*|(?:i )?(?:don.t|do not) know|not sure|not applicable|.*\(n/a\)|no opinion|không biết"
)
_RANGE = re.compile(
    r"(?P<below>(?:under|less than|fewer than|below|up to|dưới|<=?) ?)?"
    r"(?P<above>(?:over|more than|above|trên|>=?) ?)?(?:between |từ )?"
    r"[$€£]?(?P<start>[0-9][0-9,]*(?:\.[0-9]+)?)[k%+]?(?:<=|[ –-].*)?"
)
_CODES = re.compile(
    r"(?<![a-z])(code|course|occupation|qualification|na[ct]ionality|status|mode|type|region|zip|postcode|id)s?$"
)


def text_scale(values: Sequence[str]) -> tuple[list[str], list[str]] | None:
    """The values from low to high, and those that stand for no answer; None if they form no scale."""
    off = [value for value in values if OFF_SCALE.fullmatch(fold(value))]
    rungs = [value for value in values if value not in off]
    orders: list[list[object]] = [[_range_start(fold(value)) for value in rungs]]
    for ladder in (ladder.split(" < ") for ladder in _LADDERS):
        orders.append(
            [next((at for at, rung in enumerate(ladder) if re.fullmatch(rung, fold(value))), None) for value in rungs]
        )
    for places in orders:
        if len(rungs) > 2 and None not in places and len(set(places)) == len(rungs):
            return [value for _, value in sorted(zip(places, rungs, strict=True))], off
    return None


def _range_start(text: str) -> tuple[float, int] | None:
    found = _RANGE.fullmatch("0" if text == "none" else text)
    return found and (float(found["start"].replace(",", "")), bool(found["above"]) - bool(found["below"]))


def are_codes(name: str, counts: Mapping[float, int]) -> bool:
    """Whole numbers whose frequencies jump about, or whose name says so, stand for categories."""
    if any(number % 1 for number in counts):
        return False
    ordered = [counts[number] for number in sorted(counts)]
    jumps = sum(max(abs(a - b) - 3 * sqrt(a + b), 0) for a, b in pairwise([0, *ordered, 0]))
    is_sparse = max(counts) - min(counts) > 20 * len(counts)
    return len(counts) <= 60 and (bool(_CODES.search(fold(name))) or (is_sparse and jumps > 3 * max(ordered)))
