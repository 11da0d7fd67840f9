"""What one column most likely is, from its distinct cells."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from itertools import accumulate, islice
from typing import NamedTuple

from ruleql import printer
from ruleql.authoring import amounts, scales
from ruleql.authoring.multiselects import Counts, Joined, joined_options
from ruleql.authoring.tools import NO_TOOL, Tool
from ruleql.cells.numbers import AmbiguousNumber, plain_numbers, without_unit
from ruleql.text import fold, number_text, shorten, spellings

_SMALL_DOMAIN = 12
_MOST_OPTIONS = 100
_MOMENT = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4})([ T].{0,30})?|\d\d?:\d\d(:\d\d)?( ?[ap]m)?", re.I
)
_PERSONAL = re.compile(r"[^@\s]+@[^@\s]+\.\w+|https?://\S+|\d{1,3}(\.\d{1,3}){3}")
IDENTIFIER = re.compile(r"(?i:(?<![a-z])(?:id|key|uuid|no|number|stt|mssv|mã .*)$|^id[\W_]|column_1$)|[a-z](?:Id|ID)$")
_PHONE = re.compile(r"\+\d[\d ().-]{7,}|0\d{9,}|\(?\d{3,4}\)?[ -]\d{3}[ -]\d{4}|0\d{2,4}[ .-]\d{3}[ .-]?\d{3,4}")
_PHONE_NAME = re.compile(r"phone|mobile|\btel\b|whatsapp|zalo|điện thoại|\bsđt\b", re.I)
_LONG_NUMBER = re.compile(r"(\d[ ().-]*){7,}")
_OPEN_ENDED = re.compile(r"(?<![a-z])(specify|other|comments?|explain|text|open-ended)(?![a-z])", re.I)
_MOST_WORDS = 3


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
    """For each member, the cells that stand for it, if not its own name."""


def merged(cells: Counts) -> Counter[str]:
    """Each value under its commonest spelling, as a run will see it."""
    spelt: dict[str, str] = {}
    values: dict[str, int] = {}
    texts = sorted(sorted(cells), key=cells.__getitem__, reverse=True)
    for text, folded in zip(texts, map(str.casefold, spellings(texts)), strict=True):
        usual = spelt.setdefault(folded, text)
        values[usual] = values.get(usual, 0) + cells[text]
    return Counter(values)


def guess(name: str, cells: Counts, is_list: bool, is_decision: bool, tool: Tool = NO_TOOL) -> Guess:
    if not cells:
        return Guess(comment="nobody answered")
    values = merged(cells)
    if not is_decision and (reason := _no_answers(name, values)):
        return Guess(comment=reason, ignored=True)
    if len(values) == 1 and not is_decision and fold(name).rpartition(" - ")[2] == fold(next(iter(values))):
        return Guess('set empty {""}', tuple(values), "one tick box; add `when` if some were not asked")
    if amounts.are_picks(values) or (tool.separator == "," and amounts.could_be_picks(values)):
        picks = _set(Joined(",", {tuple(value.split(",")): count for value, count in values.items()}))
        return _noted(picks, "codes of options; if the commas mark decimals, write `number` instead")
    if not is_list and (numeric := _numeric(name, values, is_decision)):
        picks_too = 'if the commas join codes of options, write `set split ","` instead'
        return _noted(numeric, picks_too) if amounts.could_be_picks(values) else numeric
    joined = joined_options(cells, is_list, tool)
    if joined and joined.is_ranking:
        return _first_choice(joined)
    if joined and (is_list or not _is_prose(joined)):
        return _set(joined)
    return _text(name, values, is_decision)


def _noted(guessed: Guess, note: str) -> Guess:
    return guessed._replace(comment="; ".join(filter(None, [guessed.comment, note])))


def _no_answers(name: str, values: Counter[str]) -> str:
    """What the column holds, if not answers."""
    answered = values.total()
    kinds = [(_MOMENT, "dates or times"), (_PERSONAL, "addresses"), (_PHONE, "phone numbers")]
    if _PHONE_NAME.search(name) and len(values) > answered / 2 and not re.search("price|cost|bill|spend", name, re.I):
        kinds.append((_LONG_NUMBER, "phone numbers"))
    for pattern, reason in kinds:
        if sum(values[value] for value in filter(pattern.fullmatch, values)) > 0.9 * answered:
            return reason
    are_distinct = len(values) == answered > _SMALL_DOMAIN
    if IDENTIFIER.search(name) and (are_distinct or len(values) > max(_MOST_OPTIONS, answered / 20)):
        return "identifiers"
    return "row numbers" if are_distinct and all(str(row + 1) in values for row in range(answered)) else ""


def _text(name: str, values: Counter[str], is_decision: bool) -> Guess:
    if len(values) <= 2 * _SMALL_DOMAIN and (scale := scales.text_scale(list(values))):
        order, off = scale
        return Guess((f"missing {printer.values(off)} " if off else "") + "ordered", tuple(order))
    once = sum(count == 1 for count in values.values())
    if not is_decision and once > 0.4 * values.total() and (once > _SMALL_DOMAIN // 2 or _OPEN_ENDED.search(name)):
        return Guess(comment=f"free text, such as {_example(next(iter(values)))}", ignored=True)
    if len(values) <= _SMALL_DOMAIN:
        return Guess(members=tuple(values))
    return Guess(comment=_how_many(list(values.values()), "values"))


def _how_many(counts: list[int], kind: str) -> str:
    rare = f", {counts.count(1):,} of them given only once" if 1 in counts else ""
    return f"{len(counts):,} {kind}{rare}"


def _example(value: str) -> str:
    return printer.quoted(shorten(value, 30))


def _is_prose(joined: Joined) -> bool:
    options = merged(joined.options)
    once = sum(count == 1 for count in options.values())
    return once > max(_SMALL_DOMAIN, 0.4 * options.total())


def _first_choice(joined: Joined) -> Guess:
    comment = "the first choice of a ranking; for the whole order, remove `first` and `in`"
    return Guess(_splitting("first", joined), tuple(merged(joined.options)), comment)


def _splitting(clause: str, joined: Joined) -> str:
    return clause if joined.separator == ";" else f"{clause} split {printer.quoted(joined.separator)}"


def _set(joined: Joined) -> Guess:
    guessed = _options(joined)
    if whole := [option for option in joined.reunited if option in guessed.members]:
        kept = ", ".join(map(_example, whole[:2])) + ", …" * (len(whole) > 2)
        return _noted(
            guessed, f"kept whole, since their parts do not occur apart: {kept}. To split one, list its parts"
        )
    return _noted(guessed, "if the spaces are within answers, remove `set`") if joined.separator == " " else guessed


def _options(joined: Joined) -> Guess:
    options = merged(joined.options)
    for blank in ("*", ""):
        options.pop(blank, None)
    clauses = _splitting("set", joined)
    if none := [
        option for option in options if fold(option) in ("none", "none of the above", "none of these", "không có")
    ]:
        clauses += f" empty {printer.values(none)}"
    names = [option for option in options if option not in none]
    counts = [options[name] for name in names]
    has_write_ins = counts.count(1) > 2
    is_short = len(names) <= (1 if has_write_ins else 2) * _SMALL_DOMAIN
    # Only a declared option is kept whole where it holds the separator.
    is_listed = is_short or any(joined.separator in name for name in names)
    return Guess(clauses, tuple(names) if is_listed else (), "" if is_short else _how_many(counts, "options"))


def _numeric(name: str, values: Counter[str], is_decision: bool) -> Guess | None:
    texts, unit = without_unit(list(values))
    # A few plain words settle it, and a column may have millions.
    wordy = (value for value, text in zip(values, texts, strict=True) if text[:1].isalpha())
    if sum(1 for _ in islice(filter(_is_unclear, wordy), _MOST_WORDS + 1)) > _MOST_WORDS:
        return None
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
    ends = {word: end for word in words if (end := amounts.stands_for(word)) is not None}
    markers = [word for word in words if amounts.is_no_answer(word)]
    unclear = list(filter(_is_unclear, words))
    is_short = len(counts) <= _SMALL_DOMAIN
    if not counts or len(unclear) > _MOST_WORDS or (words and is_short and not (ends and _are_far_apart(counts))):
        return None
    if unclear:
        way = "list such words under `missing` or `reads`, and add `number`"
        return Guess(comment=f"numbers, kept as text because of {_example(unclear[0])}; {way}")
    codes = amounts.no_answer_codes(counts)
    for code in codes:
        del counts[code]
    guessed = _number(name, values, counts, ends, unit, is_decision) if counts else Guess()
    if markers := markers + [str(code) for code in codes]:
        members = tuple(value for value in guessed.members if value not in markers)
        guessed = guessed._replace(
            clauses=f"missing {printer.values(markers)} {guessed.clauses}".strip(), members=members
        )
        if guessed.median is not None:
            return _noted(guessed, "a real answer under `missing` can go, or move to `reads`")
    return guessed


def _is_unclear(word: str) -> bool:
    """Whether it stands neither for a number nor for no answer."""
    return amounts.stands_for(word) is None and not amounts.is_no_answer(word)


def _are_far_apart(numbers: Mapping[float, int]) -> bool:
    """Unlike the steps of 1, 2, 3 and "4 or more"."""
    return len(numbers) > 2 and max(numbers) - min(numbers) > _SMALL_DOMAIN


def _number(
    name: str, values: Counts, counts: Mapping[float, int], ends: Mapping[str, float], unit: str, is_decision: bool
) -> Guess:
    if len(counts) <= 2:
        return Guess(members=tuple(sorted(values, key=lambda value: (len(value), value))))
    if not unit and not ends and scales.are_codes(name, counts):
        return Guess(comment=f"{len(counts)} codes; add `number` if they are amounts")
    extent = f"{_written(min(counts))} to {_written(max(counts))}"
    is_short = len(counts) <= (_SMALL_DOMAIN // 2 if is_decision else _SMALL_DOMAIN)
    has_even_steps = all(number * 2 % 1 == 0 for number in counts)
    if is_short and has_even_steps and not unit and not ends and not any("," in value for value in values):
        return Guess("ordered", comment=extent)
    comment, median = extent + (f", in {unit}" if unit else ""), _median(counts)
    if unit == "%":
        comment, median = f"{comment}; 50% reads as 0.5", round(median / 100, 12)
    clauses = "number"
    if ends:
        readings = (f"{printer.word(word)} = {number_text(number)}" for word, number in ends.items())
        clauses += f" reads {{{', '.join(readings)}}}"
        comment += "; an open end reads as its nearest number"
    return Guess(clauses, comment=comment, median=number_text(median))


def _median(counts: Mapping[float, int]) -> float:
    numbers = sorted(counts)
    up_to = list(accumulate(counts[number] for number in numbers))
    return numbers[bisect_left(up_to, up_to[-1] / 2)]


def _written(number: float) -> str:
    short = float(f"{number:.6g}")
    return number_text(number) if short == number or number % 1 == 0 else f"about {number_text(short)}"
