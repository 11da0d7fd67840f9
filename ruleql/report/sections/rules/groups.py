"""A rule set's classes, as groups in order of risk that unfold to their members."""

from collections.abc import Iterator
from math import ceil, floor
from typing import TYPE_CHECKING, NamedTuple

from ruleql.report.blocks import Badge, Block, Details, Heading, Sentence, bullets, sentences
from ruleql.report.phrases import Phrases
from ruleql.report.reading import Reading, Record, grouped, ratio
from ruleql.report.rule_texts import RuleTexts
from ruleql.report.sections.rules.choice import among, within
from ruleql.report.sections.rules.members import KEY_ORDER, KeyLists, Roster
from ruleql.report.wording import Wording
from ruleql.text import shorten

if TYPE_CHECKING:
    from ruleql.methods.sets import Array

_GROUPS_ON_A_PAGE = 100
_FEWEST_GROUPS = 3
_KEY_LETTERS_ON_A_PAGE = 600_000
_FETCHED_ON_A_PAGE = 20_000
_FEWEST_MEMBERS = 10
_RULES_A_GROUP = 10
_OUTCOMES = 4
_MEMBERS = f"""
    SELECT class_id, count(*) AS members, min_by(object, ({KEY_ORDER}), {{most}}) AS objects
    FROM class_members WHERE {{part}} AND {{classes}} GROUP BY class_id
"""


class _Group(NamedTuple):
    """A class, and what is known of its members."""

    stored: Record
    people: int | None
    rates: dict[str, float | None]
    """By decision."""
    keys: "list[str] | Array"
    rows: int
    """More than the keys, where those are only the first."""


def groups(reading: Reading, part: Record, sharing: int) -> Iterator[Block]:
    """`sharing` parts share the page."""
    say = reading.say
    most = max(_GROUPS_ON_A_PAGE // sharing, _FEWEST_GROUPS)
    query = f"""SELECT rank, premise, n, n_a, n_b, decision, conclusion, conclusion_predicate, confidence FROM rules
        WHERE {within(part)} AND rank <= {most * _RULES_A_GROUP} ORDER BY rank"""
    rules = reading.records(query)
    # Shortened rules no longer describe their classes.
    rules_of = grouped(rules if part["method"] != "shortest" else [], "premise")
    classes = _with_rules(reading, part, [own[0] for own in rules_of.values()][:most])
    classes += _largest(reading, part, most - len(classes), besides=classes)
    if not classes:
        return
    # The rarest outcome is taken for the risk.
    outcomes = sorted((same[0] for same in grouped(rules, "decision").values()), key=lambda rule: rule["n_b"] or 0)
    outcomes = [rule for rule in outcomes if rule["n_b"]]
    texts = [text for group in classes for text in group["conditions"]] + [rule["conclusion"] for rule in outcomes[:1]]
    phrases = Phrases(reading, part["table_name"], texts)
    lists, unshown = KeyLists(say, _KEY_LETTERS_ON_A_PAGE // sharing), _stored(reading, part) - len(classes)

    outside: list[Block] = []
    # A class has no predicate in format 1.
    if roster := classes[0]["predicate"] and Roster.of(reading, part):
        census = _Census(reading, part, roster, classes, outcomes[:_OUTCOMES])
        found, remarks = census.groups, census.remarks()
        outside = list(census.left_out(lists, unshown))
    else:
        found = _as_stored(reading, part, classes, rules_of, sharing)
        remarks = [say("groups may overlap")] + [say("groups without held out")] * part["is_tested"]
        remarks += [say("groups without rate")] * any(not group.rates for group in found)
    opening = say("classes_intro")
    if outcomes:
        risk = outcomes[0]
        found.sort(key=lambda group: (-(group.rates.get(risk["decision"]) or 0), not group.rates, -(group.people or 0)))
        base = ratio(risk["n_b"], risk["n"])
        opening = say("groups order", conclusion=phrases.condition(risk["conclusion"]), base=base)
    yield Heading(say("classes"))
    yield Sentence(" ".join([opening, *remarks]), "quiet")
    premises = RuleTexts(reading, part["table_name"], classes)
    yield from (_details(reading, phrases, premises, lists, group) for group in found)
    yield from outside
    yield from sentences(reading.more(unshown, "classes"), "quiet")


class _Census:
    """The groups, counted from the rows."""

    def __init__(
        self, reading: Reading, part: Record, roster: Roster, classes: list[Record], outcomes: list[Record]
    ) -> None:
        self._say, self._roster = reading.say, roster
        members = roster.satisfying([group["predicate"] for group in classes])
        concluding = roster.satisfying([rule["conclusion_predicate"] for rule in outcomes])
        self._concluding = {rule["decision"]: rows for rule, rows in zip(outcomes, concluding, strict=True)}
        self._times = sum((rows.astype(int) for rows in members[1:]), members[0].astype(int))
        # There the rows do not say how many people they stand for.
        is_opaque = roster.is_counted and reading.is_weighted(part["table_name"])
        self.groups = [
            _Group(
                stored=group,
                people=group["people"] if is_opaque else roster.people(rows),
                rates=self._rates(rows),
                keys=roster.keys[rows],
                rows=int(rows.sum()),
            )
            for group, rows in zip(classes, members, strict=True)
        ]

    def _rates(self, rows: "Array") -> dict[str, float | None]:
        return {decision: self._roster.share(having, rows) for decision, having in self._concluding.items()}

    def remarks(self) -> list[str]:
        say, roster = self._say, self._roster
        several = roster.people(self._times > 1)
        said = [say("groups overlap", n=several)] if several else []
        said += [say("groups held out")] * bool(roster.is_held_out.any())
        return said + [say("members counted")] * roster.is_counted

    def left_out(self, lists: KeyLists, unshown: int) -> Iterator[Block]:
        say, rows = self._say, self._times == 0
        if people := self._roster.people(rows):
            why = Sentence(say("groups left out why", n=unshown or None), "quiet")
            body: list[Block] = [why, lists.names(self._roster.keys[rows])]
            yield Details(say("groups left out", n=people), body, _badge(say, self._rates(rows)), is_printed=False)


def _as_stored(
    reading: Reading, part: Record, classes: list[Record], rules_of: dict[str, list[Record]], sharing: int
) -> list[_Group]:
    """The groups as the results sum them up, where the rows are too many or absent."""
    most = max(_FETCHED_ON_A_PAGE // sharing // len(classes), _FEWEST_MEMBERS)
    numbers = among("class_id", (group["class_id"] for group in classes))
    members = grouped(reading.records(_MEMBERS.format(most=most, part=within(part), classes=numbers)), "class_id")
    size = "people" if reading.is_weighted(part["table_name"]) else "size"
    found = []
    for group in classes:
        [inside] = members[group["class_id"]] or [{"objects": [], "members": 0}]
        rates = {rule["decision"]: rule["confidence"] for rule in rules_of[group["premise"]]}
        people = (inside["members"] or None) if group[size] is None else group[size]
        found.append(_Group(group, people, rates, inside["objects"], inside["members"]))
    return found


def _details(reading: Reading, phrases: Phrases, premises: RuleTexts, lists: KeyLists, group: _Group) -> Details:
    say, stored, number = reading.say, group.stored, group.stored["class_id"]
    body: list[Block] = [bullets(phrases.premise(stored["conditions"]))]
    if group.rows:
        body.append(names := lists.names(group.keys, total=group.rows))
        if len(names.names) < group.rows:
            body.append(Sentence(say("members of group", number=str(number)), "quiet"))
    return Details(
        title=say("class_unsized", number=number) if group.people is None else say("class_size", n=group.people),
        body=body,
        badge=_badge(say, group.rates or dict.fromkeys(stored["decisions"] or ())),
        description=shorten(premises.premise(stored), 240),
        is_printed=False,
    )


def _badge(say: Wording, rates: dict[str, float | None]) -> Badge | None:
    shares = [f"{shorten(decision)} {say.short_share(rate)}".strip() for decision, rate in rates.items()]
    return Badge(say.series(shares, _OUTCOMES)) if shares else None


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
