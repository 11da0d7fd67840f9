"""What one column most likely is, from its distinct cells."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from ruleql import printer
from ruleql.authoring import scales
from ruleql.authoring.multiselects import Counts, Joined, joined_options
from ruleql.cells.numbers import AmbiguousNumber, plain_numbers, without_unit
from ruleql.text import fold, number_text, shorten

_SMALL_DOMAIN = 12
_MOST_OPTIONS = 100
_MOMENT = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4})([ T].{0,30})?|\d\d?:\d\d(:\d\d)?( ?[ap]m)?", re.I
)
_PERSONAL = re.compile(r"[^@\s]+@[^@\s]+\.\w+|https?://\S+|\d{1,3}(\.\d{1,3}){3}")
IDENTIFIER = re.compile(r"(?i:(?<![a-z])(?:id|key|uuid|no|number|stt|mssv|mã .*)$|^id[\W_]|column_1$)|[a-z](?:Id|ID)$")
_NO_ANSWER_CODES = (-1, -9, -99, -999, 99, 999)


class Guess(NamedTuple):
    """A feature's clauses, or a reason to ignore the column."""

    clauses: str = ""
    members: tuple[str, ...] = ()
    """The values of a closed domain, which comes last."""
    comment: str = ""
    ignored: bool = False
    median: str | None = None
    """Of a number, as a spec writes it."""
    spellings: tuple[tuple[str, ...], ...] = ()
    """For each member, the cells that stand for it, where a codebook gives them."""


def merged(cells: Counts) -> Counter[str]:
    """Each value under its commonest spelling, as a run will see it."""
    spelt: dict[str, str] = {}
    values: Counter[str] = Counter()
    for text, count in sorted(cells.items(), key=lambda cell: (-cell[1], cell[0])):
        values[spelt.setdefault(fold(text), text)] += count
    return values


def guess(name: str, cells: Counts, is_list: bool, is_decision: bool) -> Guess:
    if not cells:
        return Guess(comment="nobody answered")
    values, answered = merged(cells), sum(cells.values())
    if not is_decision:
        for pattern, reason in ((_MOMENT, "dates or times"), (_PERSONAL, "addresses")):
            if sum(count for value, count in values.items() if pattern.fullmatch(value)) > 0.9 * answered:
                return Guess(comment=reason, ignored=True)
        if IDENTIFIER.search(name) and len(values) > max(_MOST_OPTIONS, answered / 20):
            return Guess(comment="identifiers", ignored=True)
    if len(values) == 1 and not is_decision and fold(name).rpartition(" - ")[2] == fold(next(iter(values))):
        return Guess('set empty {""}', tuple(values), "one tick box; add `when` if some were not asked")
    if not is_list and (numeric := _numeric(name, values, is_decision)):
        return numeric
    if joined := joined_options(cells, is_list):
        return _set(joined)
    once = sum(count == 1 for count in values.values())
    is_open_ended = re.search(r"specify|other|comment|explain", name, re.I) and once > len(values) / 2
    if not is_decision and (is_open_ended or (once > max(answered * 0.4, _SMALL_DOMAIN // 2))):
        return Guess(comment=f"free text, such as {printer.quoted(shorten(next(iter(values)), 30))}", ignored=True)
    if len(values) <= 2 * _SMALL_DOMAIN and (scale := scales.text_scale(list(values))):
        order, off = scale
        return Guess((f"missing {printer.values(off)} " if off else "") + "ordered", tuple(order))
    if len(values) <= _SMALL_DOMAIN:
        return Guess(members=tuple(values))
    repeated = tuple(value for value, count in values.items() if count > 1)
    if 1 < len(repeated) <= _SMALL_DOMAIN and not is_decision:
        return Guess("otherwise other", repeated, f"{once} answers given only once become other")
    return Guess(comment=f"{len(values):,} values")


def _set(joined: Joined) -> Guess:
    options = merged(joined.options)
    for blank in ("*", ""):
        options.pop(blank, None)
    clauses = "set" if joined.separator == ";" else f"set split {printer.quoted(joined.separator)}"
    if none := [
        option for option in options if fold(option) in ("none", "none of the above", "none of these", "không có")
    ]:
        clauses += f" empty {printer.values(none)}"
    names = [option for option in options if option not in none]
    repeated = [option for option in names if options[option] > 1]
    if len(names) - len(repeated) > 2 and len(repeated) > 1 and len(repeated) <= _MOST_OPTIONS:
        return Guess(
            f"{clauses} otherwise other",
            tuple(repeated),
            f"{len(names) - len(repeated)} options given only once become other",
        )
    if len(names) <= 2 * _SMALL_DOMAIN or any(joined.separator in name for name in names):
        return Guess(clauses, tuple(names))
    return Guess(clauses, comment=f"{len(names):,} options")


def _numeric(name: str, values: Counter[str], is_decision: bool) -> Guess | None:
    texts, unit = without_unit(list(values))
    try:
        numbers = plain_numbers(texts, None)
    except AmbiguousNumber:
        return Guess(comment="numbers such as 1,234: give the source a `decimal` mark, then add `number`")
    counts: Counter[float] = Counter()
    words = []
    for (value, count), number in zip(values.items(), numbers, strict=True):
        if number and not re.match(r"0\d", number):
            counts[float(number)] += count
        else:
            words.append(value)
    if not counts or (words and (len(counts) <= _SMALL_DOMAIN or len(words) > 3)):
        return None
    markers = words + [str(code) for code in _no_answer_codes(counts)]
    counts = Counter({number: count for number, count in counts.items() if f"{number:g}" not in markers})
    missing = f"missing {printer.values(markers)} " if markers else ""
    if len(counts) <= 2:
        return Guess(
            missing.strip(),
            tuple(sorted((value for value in values if value not in markers), key=lambda value: (len(value), value))),
        )
    if not unit and scales.are_codes(name, counts):
        return Guess(missing.strip(), comment=f"{len(counts)} codes; add `number` if they are amounts")
    extent = f"{_written(min(counts))} to {_written(max(counts))}"
    is_short = len(counts) <= (_SMALL_DOMAIN // 2 if is_decision else _SMALL_DOMAIN)
    has_even_steps = all(number * 2 % 1 == 0 for number in counts)
    if is_short and has_even_steps and not unit:
        return Guess(f"{missing}ordered", comment=extent)
    comment, median = extent + (f", in {unit}" if unit else ""), _median(counts)
    if unit == "%":
        comment, median = f"{comment}; 50% reads as 0.5", round(median / 100, 12)
    if words:
        comment += f"; if {printer.word(shorten(words[0], 30))} stands for a number, move it to `reads`"
    return Guess(f"{missing}number", comment=comment, median=number_text(median))


def _median(counts: Mapping[float, int]) -> float:
    numbers = sorted(counts)
    up_to = list(accumulate(counts[number] for number in numbers))
    return numbers[bisect_left(up_to, up_to[-1] / 2)]


def _no_answer_codes(counts: Mapping[float, int]) -> list[int]:
    """-1 or 99, far from a short scale."""
    others = [number for number in counts if number not in _NO_ANSWER_CODES]
    if (
        len(others) < 2
        or any(number % 1 or not 0 <= number <= 20 for number in others)
        or (-1 in counts and 0 in counts and len(others) == 2)
    ):
        return []
    return [code for code in _NO_ANSWER_CODES if code in counts]


def _written(number: float) -> str:
    short = float(f"{number:.6g}")
    return number_text(number) if short == number or number % 1 == 0 else f"about {number_text(short)}"
