"""The survey tools whose exports `init` knows. Another tool is one more entry in `TOOLS`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_NOTHING = "(?!)"


class Tool(NamedTuple):
    """Patterns for how a tool lays out its exports. A row is read as its cells joined by tabs."""

    name: str = ""
    mark: str = _NOTHING
    """Found in the first three rows of its exports, and of no others."""
    subheading: str = _NOTHING
    """Found in each further row of the header."""
    key: str = _NOTHING
    """The column that names a response."""
    repeats: str = _NOTHING
    """The columns that tell apart rows with one such name."""
    own: str = _NOTHING
    """The columns that it adds, and that hold no answer."""
    markers: tuple[str, ...] = ()
    """What it writes for no answer."""
    boxes: tuple[str, ...] = ()
    """The names of its tick boxes' columns: a `stem` that they share, and an `end` after the option."""
    separator: str = ""
    """What joins the options in a cell, if that is always the same."""
    no_cut: str = _NOTHING
    """What follows a separator that is part of an option."""
    joined: str = _NOTHING
    """Found only in the cells of a multi-select."""


TOOLS = (
    Tool(
        "Qualtrics",
        mark=r'\{"ImportId"|\AStartDate\tEndDate\t.*\bResponseId\b|\AV1\tV2\t.*\nResponseID\t',
        subheading=r'\{"ImportId"|(^|\t)(Response ?ID|Start ?Date)(\t|$)',
        key="ResponseId|V1",
        own="(Start|End|Recorded)Date|IPAddress|Recipient.*|ExternalReference|Location(Lat|Long)itude",
        markers=("-99",),
        boxes=(r"(?P<stem>\S+[_ .])(?P<number>\d+(_TEXT)?)( .*)? - .+",),
        separator=",",
        no_cut=" ",
        joined=r"[^\s\d],\S|\d,[^\s\d]",
    ),
    Tool(
        "SurveyMonkey",
        mark=r"\ARespondent ?ID\tCollector ?ID\t",
        subheading=r"^\t\t",
        key="Respondent ?ID",
        own=r"Collector ?ID|(Start|End) ?Date|(IP|Email) Address|(First|Last) ?Name|Custom Data( 1)?",
    ),
    Tool(
        "Google Forms",
        mark=r"\A(Timestamp|Dấu thời gian|Marca temporal|Horodateur|Zeitstempel)\t.*\n.*\d:\d\d",
        own="Timestamp|Dấu thời gian|Marca temporal|Horodateur|Zeitstempel|Email Address|Địa chỉ email|Username",
    ),
    Tool(
        "Microsoft Forms",
        mark=r"\AI[Dd]\t(Start time\tCompletion time|Thời gian bắt đầu\tThời gian hoàn thành)\t",
        key="ID",
        own="(Start|Completion|Last modified) time|Email|Name|Thời gian (bắt đầu|hoàn thành)|Tên",
        separator=";",
        joined=";$",
    ),
    Tool(
        "LimeSurvey",
        mark=r"\A(id\tsubmitdate|Response ID\tDate submitted|id\. Response ID)\t",
        key=r"id|(id\. )?Response ID",
        own=r"(submitdate|lastpage|seed|token|startdate|datestamp|ipaddr|refurl)(\. .*)?"
        "|Date (submitted|started|last action)|Last page|Access code|IP address|Referrer URL",
        boxes=(r"(?P<stem>.+?\[)[^\[]+(?P<end>\])",),
    ),
    Tool(
        "KoboToolbox",
        mark=r"\A.*\t_uuid\t(.*\t)?_submission_time\b",
        key="_id",
        own="start|end|today|deviceid|username|meta/.*|__version__"
        "|_(uuid|submission_time|validation_status|notes|status|submitted_by|tags|index)",
        boxes=(r"(?P<stem>.+/).+",),
    ),
    Tool(
        "REDCap",
        mark=r"\A.*(\tredcap_\w+|\(choice=|\tComplete\?)|\Arecord_id\t.*(___\w|_complete\b)",
        key="(record|study|participant|subject)[_ ]id",
        repeats="redcap_(event_name|repeat_instrument|repeat_instance)|Event Name|Repeat (Instrument|Instance)",
        own="redcap_survey_identifier|Survey (Identifier|Timestamp)",
        boxes=(r"(?P<stem>.+ \(choice=).+(?P<end>\))", r"(?P<stem>.+?___).+"),
    ),
)
NO_TOOL = Tool()


def recognised(rows: Sequence[Sequence[str]]) -> Tool:
    top = "\n".join(map(row_text, rows[:3]))
    return next((tool for tool in TOOLS if re.search(tool.mark, top)), NO_TOOL)


def row_text(row: Sequence[str]) -> str:
    return "\t".join(" ".join(cell.split()) for cell in row)


def is_column(pattern: str, name: str) -> bool:
    """By the name's first header row, which is the tool's own."""
    return bool(re.fullmatch(pattern, name.partition(" - ")[0], re.I))
