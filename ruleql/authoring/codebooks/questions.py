"""What every kind of codebook says about a question."""

from enum import Enum, auto
from typing import NamedTuple


class Kind(Enum):
    """What sort of answer a codebook declares, if any."""

    UNSAID = auto()
    CATEGORY = auto()
    SCALE = auto()
    MULTIPLE = auto()
    NUMBER = auto()
    TEXT = auto()


class Choice(NamedTuple):
    code: str
    label: str


class Question(NamedTuple):
    name: str
    text: str = ""
    kind: Kind = Kind.UNSAID
    choices: tuple[Choice, ...] = ()
    missing: tuple[str, ...] = ()
    """The codes that the codebook itself marks as no answer."""
    logic: str = ""
    """Who was asked, in the codebook's own notation."""
    remark: str = ""
    """What the codebook says and a spec cannot."""
    is_implied: bool = False
    """The codebook does not list it, but its tool may add such a column."""
