"""A rule set's classes, as groups that unfold to their members."""

from collections.abc import Iterator
from math import ceil, floor

from ruleql.report.blocks import Badge, Block, Details, Heading, Names, Sentence, bullets, sentences
from ruleql.report.phrases import Phrases
from ruleql.report.reading import Reading, Record, grouped
from ruleql.report.sections.rules.choice import among, within
from ruleql.text import shorten

_GROUPS_ON_A_PAGE = 100
_FEWEST_GROUPS = 3
_MEMBERS_ON_A_PAGE = 20_000
_FEWEST_MEMBERS = 10
_RULES_A_GROUP = 10
_OUTCOMES = 4
_MEMBERS = """
    SELECT class_id, count(*) AS members, min_by(object, (try_cast(object AS DOUBLE), object), {most}) AS objects
    FROM class_members WHERE {part} AND {classes} GROUP BY class_id
"""


def groups(reading: Reading, part: Record, sharing: int) -> Iterator[Block]:
    """`sharing` parts share the page."""
    say = reading.say
    most = max(_GROUPS_ON_A_PAGE // sharing, _FEWEST_GROUPS)
    query = f"""SELECT rank, premise, n_a, decision, confidence FROM rules
        WHERE {within(part)} AND rank <= {most * _RULES_A_GROUP} ORDER BY rank"""
    # Shortened rules no longer describe their classes.
    rules_of = grouped(reading.records(query) if part["method"] != "shortest" else [], "premise")
    classes = _with_rules(reading, part, [rules[0] for rules in rules_of.values()][:most])
    classes += _largest(reading, part, most - len(classes), besides=classes)
    if not classes:
        return
    members = _members(reading, part, classes, max(_MEMBERS_ON_A_PAGE // sharing // len(classes), _FEWEST_MEMBERS))
    phrases = Phrases(reading, part["table_name"], (text for group in classes for text in group["conditions"]))
    size = "people" if reading.is_weighted(part["table_name"]) else "size"
    yield Heading(say("classes"))
    yield Sentence(say("classes_intro"), "quiet")
    for group in classes:
        inside = members.get(group["class_id"])
        people = inside["members"] if group[size] is None and inside else group[size]
        yield Details(
            title=say("class_unsized", number=group["class_id"]) if people is None else say("class_size", n=people),
            body=[bullets(phrases.premise(group["conditions"])), *_names(reading, inside)],
            badge=_outcomes(reading, group, rules_of[group["premise"]]),
            description=shorten(group["premise"], 240),
        )
    yield from sentences(reading.more(_stored(reading, part) - len(classes), "classes"), "quiet")


def _with_rules(reading: Reading, part: Record, rules: list[Record]) -> list[Record]:
    """The classes that these rules come from, in their order."""
    if not rules:
        return []
    premises = [rule["premise"] for rule in rules]
    # A class is as large as its rule's premise. Testing that first spares building the text of every class.
    sizes = {whole for rule in rules for whole in (floor(rule["n_a"]), ceil(rule["n_a"]))}
    query = f"""
        FROM (FROM classes WHERE {within(part)} AND {among("round(size)", sizes)})
        WHERE premise IN (SELECT unnest(?))"""
    return sorted(reading.records(query, premises), key=lambda group: premises.index(group["premise"]))


def _largest(reading: Reading, part: Record, most: int, besides: list[Record]) -> list[Record]:
    if most <= 0:
        return []
    order = "ORDER BY size DESC, class_id"
    taken = {group["class_id"] for group in besides}
    found = reading.records(f"SELECT class_id FROM classes WHERE {within(part)} {order} LIMIT {most + len(taken)}")
    numbers = [group["class_id"] for group in found if group["class_id"] not in taken][:most]
    return reading.records(f"FROM classes WHERE {within(part)} AND {among('class_id', numbers)} {order}")


def _stored(reading: Reading, part: Record) -> int:
    """Without rows, the file has fewer classes than were found."""
    if reading.run["rows_stored"]:
        return int(part["classes"])
    return int(reading.records(f"SELECT count(*) AS stored FROM classes WHERE {within(part)}")[0]["stored"])


def _members(reading: Reading, part: Record, classes: list[Record], most: int) -> dict[int, Record]:
    numbers = among("class_id", (group["class_id"] for group in classes))
    found = reading.records(_MEMBERS.format(most=most, part=within(part), classes=numbers))
    return {group["class_id"]: group for group in found}


def _names(reading: Reading, inside: Record | None) -> list[Block]:
    if inside is None:
        return []
    names = [shorten(name, 40) for name in inside["objects"]]
    return [Names(names), *sentences(reading.more(inside["members"] - len(names), "class_members"), "quiet")]


def _outcomes(reading: Reading, group: Record, rules: list[Record]) -> Badge | None:
    """The decisions of its strong rules with their shares; without any, all of its decisions."""
    say = reading.say
    by_confidence = sorted(rules, key=lambda rule: -(rule["confidence"] or 0))
    shares = [f"{shorten(rule['decision'])} {say.short_share(rule['confidence'])}" for rule in by_confidence]
    outcomes = shares or [shorten(decision) for decision in group["decisions"] or ()]
    return Badge(say.series(outcomes, _OUTCOMES)) if outcomes else None
