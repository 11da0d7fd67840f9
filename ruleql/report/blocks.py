"""What a report is made of. Sections yield these, and the terminal and the page lay them out.

Every text is already worded, in the report's language, and is never read as markup.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias

Tone: TypeAlias = Literal["plain", "strong", "quiet", "quoted", "good", "bad", "caution", "neutral"]
"""What a text means to its reader. Each renderer chooses the look."""


class Badge(NamedTuple):
    """A verdict in a word or two."""

    text: str
    tone: Tone = "neutral"


class Heading(NamedTuple):
    """A heading within a section."""

    text: str
    tone: Tone = "plain"
    is_minor: bool = False
    """Whether it may stand under another heading."""


class Sentence(NamedTuple):
    """A paragraph of one sentence or a few."""

    text: str
    tone: Tone = "plain"


class Item(NamedTuple):
    """An entry of a list, and what is said under it."""

    text: str
    body: Sequence["Block"] = ()
    tone: Tone = "plain"
    number: int | None = None


class Listing(NamedTuple):
    """A list, whose items all have a number or all have none."""

    items: Sequence[Item]


class Column(NamedTuple):
    """A column of a table. Text is set to the left, and searched; numbers are set to the right."""

    title: str
    is_text: bool = False
    least_letters: int = 0
    is_lowest_first: bool = False
    """Whether the lowest number is the strongest, as in a rank."""


class Cell(NamedTuple):
    """A cell of a table, with a note in small print."""

    content: str | Badge
    note: str = ""
    sort_key: float | None = None
    """Without one, the column sorts by its text."""


class Table(NamedTuple):
    """Rows that the page can sort, and search where they have a `search_prompt`."""

    label: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    search_prompt: str = ""


class Bar(NamedTuple):
    """One share, drawn and written out."""

    label: str
    length: float
    """From 0 to 1."""
    share: str
    people: str
    note: str = ""
    tone: Tone = "plain"


class Bars(NamedTuple):
    """A bar chart."""

    bars: Sequence[Bar]
    mark: float | None = None
    """Where the page draws an upright line through the bars."""


class Rates(NamedTuple):
    """A picture of a rate beside everyone's. The terminal leaves it out, so a sentence must say both."""

    group: Bar
    everyone: Bar


class Card(NamedTuple):
    """A few blocks about one thing."""

    title: str
    badge: Badge
    body: Sequence["Block"]


class Cards(NamedTuple):
    """Cards that stand side by side where there is room."""

    cards: Sequence[Card]


class Branch(NamedTuple):
    """A leaf of a tree, or the merge of two branches."""

    label: str
    children: tuple["Branch", ...] = ()
    level: int = 0
    """1 for the first merge."""
    is_marked: bool = False


class Tree(NamedTuple):
    """A dendrogram, or several that never merge."""

    label: str
    roots: Sequence[Branch]
    is_directed: bool = False
    """Whether each merge leads from its first branch to its last."""


class Axis(NamedTuple):
    """An axis from 0 to `end`, with ticks at equal distances."""

    title: str
    end: float
    ticks: Sequence[str]


class Dot(NamedTuple):
    """A point of a scatter plot."""

    x: float
    y: float
    hint: str
    is_filled: bool
    row: int | None = None
    """In an explorer, the row that it is filtered with."""


class Scatter(NamedTuple):
    """A scatter plot. The first dots lie on top."""

    x_axis: Axis
    y_axis: Axis
    dots: Sequence[Dot]
    has_diagonal: bool = False
    """Whether a dashed line runs from corner to corner, to compare the dots with."""
    is_joined: bool = False


class Arrow(NamedTuple):
    """An arrow of a network."""

    hint: str
    strength: float = 0
    """From 0 to 1."""
    is_dashed: bool = False


class Network(NamedTuple):
    """Boxes joined by arrows, with no cycle."""

    boxes: Sequence[Sequence[str]]
    """The names in each box, which are equivalent."""
    arrows: dict[tuple[int, int], Arrow]
    """From one box to another."""


class Figure(NamedTuple):
    """A drawing. The terminal leaves it out, so other blocks must say what matters in it."""

    caption: str
    drawing: Scatter | Network


class Steps(NamedTuple):
    """Figures of which a slider shows one at a time."""

    prompt: str
    figures: Sequence[Figure]
    first: int


class Details(NamedTuple):
    """Blocks that the page folds away behind one line."""

    title: str
    body: Sequence["Block"]
    badge: Badge | None = None
    description: str = ""
    is_open: bool = False
    is_printed: bool = True
    """Whether it unfolds for paper even if the reader left it folded."""


class Names(NamedTuple):
    """Names for the reader to copy or save, and the words on the buttons for that."""

    names: Sequence[str]
    title: str = ""
    copy: str = ""
    copied: str = ""
    save: str = ""


class Entry(NamedTuple):
    """What a row of an explorer is filtered by, and what it opens to."""

    outcome: str
    answers: Sequence[tuple[str, str]]
    """Each after its feature."""
    body: Sequence["Block"]


class Filters(NamedTuple):
    """The words on an explorer's filters."""

    outcome: str
    question: str
    answer: str
    anything: str
    clear: str
    tally: str
    """With # for the number of rows that pass."""
    questions: dict[str, str]
    """By feature."""


class Explorer(NamedTuple):
    """A table with an entry for each row, and a plot of them. It has filters if the table has a `search_prompt`."""

    table: Table
    entries: Sequence[Entry]
    filters: Filters
    plot: Figure | None = None


class Choice(NamedTuple):
    """Named drawings, of which the page shows one at a time. The terminal leaves them out."""

    prompt: str
    options: Sequence[tuple[str, Steps]]


class Code(NamedTuple):
    """The text of a spec."""

    text: str


Block: TypeAlias = (
    Heading
    | Sentence
    | Listing
    | Table
    | Bars
    | Rates
    | Cards
    | Tree
    | Figure
    | Steps
    | Details
    | Names
    | Code
    | Explorer
    | Choice
)


class Section(NamedTuple):
    """All that a report says about one statement."""

    title: str
    body: Sequence[Block]
    summary: Sequence[Block] = ()
    """For the top of the page."""
    is_answer: bool = False
    """Whether its summary stands before the others."""
    caveat: str = ""
    """Said once under the summaries, however many sections have it."""
    summary_title: str = ""
    """Without the names that the spec gives."""
    shorter: Iterable[Sequence[Block]] = ()
    """Ever shorter summaries, for a brief that would pass one page."""
    link: str = ""
    """For the top of the page, where the title has a name from the spec."""
    terms: Sequence[str] = ()
    """The technical words in its body, by their keys in the glossary."""


def sentences(texts: Iterable[str], tone: Tone = "plain") -> list[Block]:
    return [Sentence(text, tone) for text in texts]


def bullets(texts: Iterable[str], tone: Tone = "plain") -> Listing:
    return Listing([Item(text, tone=tone) for text in texts])
