"""Problems as data: where, what, and the way forward. The command line renders them."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ruleql.text import fold, shorten, without_secrets

_MOST_CANDIDATES = 5_000
_EXCERPT_WIDTH = 72


class SpecFile(NamedTuple):
    name: str
    text: str
    folder: Path


class Span(NamedTuple):
    """A run of characters in a spec."""

    file: SpecFile
    start: int
    end: int

    @property
    def place(self) -> str:
        """As in `survey.rql:12`."""
        line = self.file.text.count("\n", 0, self.start) + 1
        return f"{self.file.name}:{line}"

    def excerpt(self) -> tuple[str, int, int]:
        """The span's first line, fit to show, and where in it the span starts and ends."""
        text = self.file.text
        begin = text.rfind("\n", 0, self.start) + 1
        line = text[begin:].partition("\n")[0].replace("\t", " ")
        shown = without_secrets(line)
        start, end = self.start - begin, min(self.end - begin, len(line))
        if shown != line:
            start, end = 0, len(shown)
        cut = max(0, start - _EXCERPT_WIDTH // 2) if end > _EXCERPT_WIDTH else 0
        shown = shorten(shown[cut:], _EXCERPT_WIDTH)
        return shown, start - cut, max(min(end - cut, len(shown)), start - cut + 1)


class Diagnostic(NamedTuple):
    """One problem. Its place is in the spec, unless it has one in the data."""

    message: str
    span: Span | None = None
    hint: str | None = None
    data_place: str | None = None
    undefined: str | None = None
    """The name that the spec uses and never defines, if that is the problem."""

    @property
    def place(self) -> str | None:
        return self.data_place or (self.span.place if self.span else None)

    def __str__(self) -> str:
        text = f"{self.place}: {self.message}" if self.place else self.message
        return without_secrets(f"{text}\n  {self.hint}" if self.hint else text)


class RuleqlError(Exception):
    """Anything that ruleql refuses or cannot do."""

    exit_status = 1

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class SpecError(RuleqlError):
    """Mistakes in the spec, the command or a query."""

    exit_status = 2


class DataError(RuleqlError):
    """A problem with the data or the machine."""


class LimitError(DataError):
    """The job is past one of ruleql's stated limits."""


def data_error(message: str, hint: str | None = None, place: str | None = None) -> DataError:
    return DataError(Diagnostic(message, hint=hint, data_place=place))


def limit_error(message: str, hint: str, place: str | None = None) -> LimitError:
    return LimitError(Diagnostic(message, hint=hint, data_place=place))


@contextmanager
def placed_at(span: Span | None) -> Iterator[None]:
    """Lays at a statement's door the errors of code that knows nothing of specs."""
    try:
        yield
    except RuleqlError as error:
        raise type(error)(*(d if d.place else d._replace(span=span) for d in error.diagnostics)) from None


def first_line(error: BaseException) -> str:
    """A library's reason, without its category and its advice about options that users cannot set."""
    line = str(error).strip().partition("\n")[0]
    return line.partition(" Error: ")[2] or line


def nearest(word: str, candidates: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The candidate that the word was most likely meant to be."""
    from difflib import get_close_matches

    by_fold = {fold(name)[:200]: name for name in islice(candidates, _MOST_CANDIDATES)}
    close = get_close_matches(fold(word)[:200], by_fold, n=1, cutoff=cutoff)
    return by_fold[close[0]] if close else None


class Listed(NamedTuple):
    """A list in a message, cut at its last "and" or "or"."""

    start: str
    word: str
    end: str
    is_cut: bool = False

    def __str__(self) -> str:
        return f"{self.start} {self.word} {self.end}"


# In a finished message, a translator could not tell the "and" of a list from one inside a user's name.
RECENT_LISTINGS: deque[Listed] = deque(maxlen=1_000)


def listing(names: Iterable[str], most: int = 8, last: str = "and") -> str:
    shown = [shorten(name, 40) for name in names]
    if len(shown) > most:
        listed = Listed(", ".join(shown[:most]), "and", f"{len(shown) - most:,} more", is_cut=True)
    else:
        listed = Listed(", ".join(shown[:-1]), last, "".join(shown[-1:]))
    if not (listed.start and listed.end):
        return listed.start or listed.end
    RECENT_LISTINGS.append(listed)
    return str(listed)


def wordless_listing(names: Iterable[str], most: int = 8) -> str:
    """For what is stored, and later read in any language."""
    shown = [shorten(name, 40) for name in names]
    rest = [f"… (+{len(shown) - most})"] if len(shown) > most else []
    return ", ".join(shown[:most] + rest)


def suggestion(word: str, candidates: Iterable[str]) -> str | None:
    """A hint that names the likely candidate, or else what there is to choose from."""
    names = list(candidates)
    if close := nearest(word, names):
        return f"did you mean {shorten(close, 120)}?"
    return f"choose from {listing(names, last='or')}" if names else None
