"""Synthetic exports of one survey, as each tool lays it out. Each function gives the rows of a file."""

from random import Random
from typing import NamedTuple

WAYS = ("Bus", "Bike, own or hired", "Night train", "Car")
CODES = ("bus", "bike", "night_train", "car")


class Person(NamedTuple):
    number: int
    shift: str
    ways: list[int] | None
    """None for someone who was not asked."""

    def joined(self, separator, options=WAYS):
        return separator.join(options[way] for way in self.ways or ())

    def boxes(self, ticks, no="", blank=""):
        return [blank if self.ways is None else tick if way in self.ways else no for way, tick in enumerate(ticks)]

    @property
    def time(self):
        return f"2026-01-05 {self.number // 60:02}:{self.number % 60:02}:00"


def people(size):
    random = Random(size)
    ways = [[0, 1, 2, 3], [1], [0, 3], None, [2]]
    ways += [sorted(random.sample(range(4), random.randint(1, 3))) for _ in range(size - len(ways))]
    return [Person(at + 1, ("day", "night", "day")[at % 3], ways[at]) for at in range(size)]


def _qualtrics(group, names, labels, cells):
    names = ["StartDate", "EndDate", "IPAddress", "ResponseId", "Q1", *names]
    labels = ["Start Date", "End Date", "IP Address", "Response ID", "Shift", *labels]
    imports = [f'{{"ImportId":"{name}"}}' for name in names]
    body = [[p.time, p.time, "192.0.2.1", f"R_{p.number}x", p.shift, *cells(p)] for p in group]
    return [names, labels, imports, *body]


def qualtrics(group):
    return _qualtrics(group, ["Q2"], ["Travel"], lambda p: [p.joined(",") or "-99"])


def qualtrics_workbook(group):
    names, labels, _, *body = qualtrics(group)
    return [names, labels, *body]


def qualtrics_split(group):
    names = [*(f"Q2_{way + 1}" for way in range(4)), "Q2_4_TEXT"]
    labels = [*(f"Travel - Selected Choice - {way}" for way in WAYS), "Travel - Car - Text"]
    return _qualtrics(group, names, labels, lambda p: [*p.boxes(WAYS), "a van" * (p.number == 1)])


def surveymonkey(group, ticks=WAYS):
    top = ["Respondent ID", "Collector ID", "Start Date", "Shift", "Travel", "", "", "", ""]
    second = ["", "", "", "Response", *WAYS, "Other (please specify)"]
    body = [[11800 + p.number, 7, p.time, p.shift, *p.boxes(ticks), "On foot" * (p.number % 4 == 1)] for p in group]
    return [top, second, *body]


def surveymonkey_numbers(group):
    return surveymonkey(group, "1234")


def google_forms(group):
    return [["Timestamp", "Shift", "Travel"], *([p.time, p.shift, p.joined(", ")] for p in group)]


def microsoft_forms(group):
    body = [[p.number, p.time, p.time, "anonymous", "", p.shift, p.joined(";") + ";" * bool(p.ways)] for p in group]
    return [["ID", "Start time", "Completion time", "Email", "Name", "Shift", "Travel"], *body]


def limesurvey(group):
    top = ["Response ID", "Date submitted", "Last page", "Shift", *(f"Travel [{way}]" for way in [*WAYS, "Other"])]
    return [top, *([p.number, p.time, 2, p.shift, *p.boxes(["Yes"] * 4, "No", "N/A"), ""] for p in group)]


def kobotoolbox(group):
    top = ["start", "Shift", "trip/Travel", *(f"trip/Travel/{code}" for code in CODES)]
    body = [[p.time, p.shift, p.joined(" ", CODES), *p.boxes("1111", "0")] for p in group]
    own = [[500 + p.number, f"u-{p.number}", p.time, p.number] for p in group]
    return [[*top, "_id", "_uuid", "_submission_time", "_index"], *map(list.__add__, body, own)]


def redcap(group):
    top = ["record_id", "Shift", *(f"Travel___{code}" for code in CODES)]
    return [top, *([p.number, p.shift, *p.boxes("1111", "0")] for p in group)]


def redcap_labels(group):
    top = ["Record ID", "Shift", *(f"Travel (choice={way})" for way in WAYS)]
    return [top, *([p.number, p.shift, *p.boxes(["Checked"] * 4, "Unchecked")] for p in group)]
