"""When two pieces of text count as the same, and how a secret is kept out of one."""

import re
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from unicodedata import normalize

# A cell is always one text. These control characters give it structure where it needs some.
LIST_START = "\x1e"
LIST_SEPARATOR = "\x1f"
ROW_SEPARATOR = "\x1d"
NOT_ASKED_CELL = "\x1cnot asked"
ERROR_CELL = "\xa0" * 13
"""A spreadsheet's error. It is blank to whatever trims it, and missing even where a blank means "none"."""
NUMBER_CELL = "\x01number"

NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]{1,3})?")
DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_WHOLE_AS_FLOAT = re.compile(r"(-?[0-9]+)\.0+")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SECRET = re.compile(
    r"""(?i)(://[^\s:/"]*:)(?:[^"\\\n]|\\.){1,1000}(?=@)"""
    r"""|((?:password|token|pwd)[ ]?=[ ]?)(?:'[^'\n]*'|(?:[^\s&"\\]|\\.)+)(?=[^"\n]{0,1000}(?:"|\Z))"""
)


def tidy(text: str) -> str:
    """The text in composed form, trimmed, with single spaces, and without invisible padding."""
    if not text.isascii():
        text = normalize("NFC", text.replace("\ufeff", "").replace("\u200b", ""))
    return " ".join(text.replace("\0", "").split())


def spelling(text: str) -> str:
    """A value as results show it: tidy, and 2 for 2.0."""
    text = tidy(text)
    whole = text.endswith("0") and _WHOLE_AS_FLOAT.fullmatch(text)
    return whole[1] if whole else text


def spellings(texts: Sequence[str]) -> list[str]:
    """`spelling` for many. A column of codes or numbers needs next to no tidying, and one look shows it."""
    together = "".join(texts)
    if not (together.isascii() and together.isprintable()) or " " in together:
        return list(map(spelling, texts))
    return [spelling(text) if text[-2:] in (".0", "00") else text for text in texts]


def fold(text: str, *, exact: bool = False) -> str:
    """What is left of a name or value once everything that does not tell two apart is gone."""
    return spelling(text) if exact else spelling(text).casefold()


def number_text(number: Decimal | float) -> str:
    """A number as a spec writes it: no exponent, and no zeros at the end of its decimals."""
    exact = number if isinstance(number, Decimal) else Decimal(repr(float(number)))
    return format(exact.normalize(Context(prec=800)), "zf")


def half_up(number: float, decimals: int = 0) -> float:
    """Rounded as a spreadsheet does it: 22.5 is 23, and so is a product that misses 22.5 in its 16th digit."""
    shifted = Decimal(f"{number:.15g}").scaleb(decimals)
    return float(shifted.to_integral_value(ROUND_HALF_UP).scaleb(-decimals))


def unique_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The names, with a number after each one that repeats an earlier one in any letter case."""
    seen = {name.casefold() for name in taken}
    numbers: dict[str, int] = {}
    unique = []
    for name in names:
        candidate = name
        while candidate.casefold() in seen:
            numbers[name] = numbers.get(name, 1) + 1
            candidate = f"{name}_{numbers[name]}"
        seen.add(candidate.casefold())
        unique.append(candidate)
    return unique


def shared_start(texts: Sequence[str]) -> str:
    """What all the texts begin with."""
    first, last = min(texts, default=""), max(texts, default="")
    return next((first[:at] for at, letter in enumerate(first) if letter != last[at]), first)


def shorten(text: str, width: int = 60) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def without_middle(text: str, most: int) -> str:
    """The rows of a grid, like long answers, often differ only at the end."""
    return text if len(text) <= most else f"{text[: most // 2 - 1]}…{text[-(most // 2) :]}"


def printable(text: str) -> str:
    """The text with the characters that could steer a terminal made harmless."""
    return text if text.isprintable() else _CONTROLS.sub("\ufffd", text)


def without_secrets(text: str) -> str:
    """The text with the passwords and tokens of its connection URLs starred out."""
    return _SECRET.sub(lambda found: (found[1] or found[2]) + "***", text)


def split_secrets(url: str) -> tuple[str, list[str]]:
    """A URL that is fit to show, and every piece of what had to be cut from it."""
    shown, *parameters = re.split(r"(?i)[?&;]\w*(?:password|token|pwd)=", url)
    login = re.search(r"://[^:/]*:(.*)@", shown, re.S)
    secrets = parameters + ([login[1]] if login else [])
    shown = f"{shown[: login.start(1)]}***{shown[login.end(1) :]}" if login else shown
    pieces = {piece for secret in secrets for piece in (secret, *re.split(r"[@/&;?#]", secret))}
    return shown, sorted(pieces - {""}, key=len, reverse=True)
