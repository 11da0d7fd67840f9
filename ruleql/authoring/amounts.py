"""What else stands in a column of numbers: open ends, words and codes for no answer, and picks such as 1,3."""

import re
from collections.abc import Collection

from ruleql.authoring.scales import OFF_SCALE
from ruleql.text import fold

_AMOUNT = r"[$€£]?(?P<amount>\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?)"
_UNIT = r"(?: (?!thousand|million|billion|k\b|nghìn|triệu)[^\W\d]+){0,3}"
_BELOW = re.compile(rf"(?:(?:less|fewer|younger) than|under|below|dưới|ít hơn|<) ?{_AMOUNT}{_UNIT}")
_ABOVE = re.compile(rf"(?:(?:more|older|greater) than|over|above|trên|hơn|>) ?{_AMOUNT}{_UNIT}")
_UP_TO = re.compile(rf"(?:at least|at most|up to|[<>]=|[≤≥]) ?{_AMOUNT}{_UNIT}")
_ONWARDS = re.compile(rf"{_AMOUNT}{_UNIT}(?: ?\+| (?:or|and) [a-z]+| trở (?:lên|xuống)){_UNIT}")
_NO_ANSWER = re.compile(
    r"refused?|refusal|declined.*|no (?:answer|response|data)|not (?:answered|asked|stated|given|known|available)"
    r"|unknown|unsure|missing|skipped|absent|dk|n/?a|null|nan|vắng(?: thi)?|không trả lời"
)
_LOW_CODES = (-9, -66, -77, -88, -97, -98, -99, -888, -998, -999, -9999)
_HIGH_CODES = (997, 998, 999, 9998, 9999)
_SCALE_CODES = (-1, 99)
_LONGEST_SCALE = 20
_PICKS = re.compile(r"[1-9]\d?(?:,[1-9]\d?)*")


def stands_for(text: str) -> float | None:
    """The number nearest to an open end, such as "89 or older" or "Less than 1 year"."""
    for pattern, step in ((_BELOW, -1), (_ABOVE, 1), (_UP_TO, 0), (_ONWARDS, 0)):
        if found := pattern.fullmatch(fold(text)):
            amount = float(found["amount"].replace(",", ""))
            return amount / 2 if step < 0 < amount <= 1 else round(amount + step, 9)
    return None


def is_no_answer(text: str) -> bool:
    return bool(OFF_SCALE.fullmatch(fold(text)) or _NO_ANSWER.fullmatch(fold(text)))


def no_answer_codes(numbers: Collection[float]) -> list[int]:
    """Codes such as -99 or 999 that lie far from every other number."""
    others = [number for number in numbers if number not in (*_LOW_CODES, *_HIGH_CODES, *_SCALE_CODES)]
    if len(others) < 2:
        return []
    low, high = min(others), max(others)
    codes = [code for code in _LOW_CODES if low >= 0 or 3 * max(-low, high) < -code]
    codes += [code for code in _HIGH_CODES if 5 * high < code]
    is_scale = low >= 0 and high <= _LONGEST_SCALE and not any(number % 1 for number in others)
    # -1, 0 and 1 are a scale of their own.
    if is_scale and not (-1 in numbers and 0 in numbers and len(others) == 2):
        codes += _SCALE_CODES
    return sorted(code for code in codes if code in numbers)


def could_be_picks(cells: Collection[str]) -> bool:
    """Whether cells such as 1,3 may be the codes of several options. Nobody picks one twice."""
    if not all(map(_PICKS.fullmatch, cells)) or not any("," in cell for cell in cells):
        return False
    return all(len(set(cell.split(","))) == cell.count(",") + 1 for cell in cells)


def are_picks(cells: Collection[str]) -> bool:
    """Whether picks fit better than decimals: what follows a comma is like what comes first."""
    if not could_be_picks(cells):
        return False
    answers = [[int(part) for part in cell.split(",")] for cell in cells]
    if any(len(parts) > 2 for parts in answers):
        return True
    pairs = [parts for parts in answers if len(parts) == 2]
    firsts, seconds = {parts[0] for parts in answers}, {second for _, second in pairs}
    if seconds == {5} and len(pairs) > 1:
        return False
    is_listed_in_order = all(first < second <= 2 * len(firsts | seconds) for first, second in pairs)
    return seconds <= firsts or (is_listed_in_order and len(pairs) < len(answers))
