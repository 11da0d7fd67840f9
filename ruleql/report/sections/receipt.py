"""The receipt: what was loaded, and what was left out on the way."""

from collections.abc import Iterator

from ruleql.report.blocks import Item, Listing, Section, bullets
from ruleql.report.reading import Reading, Record


def receipt(reading: Reading) -> Section:
    return Section(reading.say("receipt"), [Listing(list(_items(reading)))])


def _items(reading: Reading) -> Iterator[Item]:
    say = reading.say
    for source in reading.records("FROM sources"):
        name = source["source"]
        key = "source_unread" if source["rows"] is None else "source"
        line = say(key, name=name, n=source["rows"], location=source["location"])
        yield _item(line, reading.notes("source", name))
    for name, profile in reading.profiles.items():
        named = reading.of_profile(name)
        line = named.say("profile", name=_profile_name(reading, profile), n=profile["objects"])
        yield _item(line, _profile_remarks(named, profile))
    for name, table in reading.tables.items():
        named = reading.of_table(name)
        if notes := named.notes("table", name):
            yield _item(named.say("table", name=name, n=table["objects"]), notes)
    if say.rounded_to:
        yield Item(say("hidden and rounded", step=say.rounded_to))
        yield Item(say("rounded", step=say.rounded_to))
    elif not reading.run["rows_stored"]:
        yield Item(say("hidden"))


def _profile_name(reading: Reading, profile: Record) -> str:
    name = reading.original(profile["profile"])
    return name if name == profile["profile"] else reading.say("applied profile", name=name, source=profile["source"])


def _profile_remarks(reading: Reading, profile: Record) -> list[str]:
    remarks = reading.notes("profile", profile["profile"])
    if profile["persons"] is not None:
        remarks.append(reading.say("persons", n=profile["persons"]))
    if profile["effective"] is not None:
        remarks.append(reading.say("effective", n=profile["effective"]))
    return remarks


def _item(line: str, remarks: list[str]) -> Item:
    return Item(line, [bullets(remarks, "quiet")])
