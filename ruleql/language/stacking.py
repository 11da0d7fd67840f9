"""One profile over several sources: their columns side by side, as if they were one source's."""

from collections.abc import Collection, Iterable, Sequence

from ruleql.codes import Code, Codes, united
from ruleql.conditions import Among
from ruleql.diagnostics import Span, listing
from ruleql.header import Columns, Header, by_name
from ruleql.language.columns import Binder
from ruleql.language.problems import Problems
from ruleql.language.syntax import Node, Word
from ruleql.model import Feature, Profile, Value
from ruleql.origins import SOURCE_COLUMN, Stack

Places = tuple[int | None, ...]
"""A column's position in each source."""


def _shared_codes(columns: Sequence[Codes]) -> Codes:
    """A source without labels may hold the bare codes."""
    codes = united(columns)
    return codes if all(columns) else united([codes, tuple(Code(code, "", code) for code, *_ in codes)])


class StackBinder(Binder):
    """Columns of one name are one column. So are those that one clause picks, each in another source."""

    def __init__(self, members: Sequence[Binder], problems: Problems) -> None:
        self.members = members
        sources = [member.source for member in members]
        # What the sources do not agree on is settled as each one is read.
        shared = sources[-1]._replace(
            name=", ".join(source.name for source in sources),
            missing=tuple(text for text in sources[0].missing if all(text in s.missing for s in sources)),
            unknown=tuple(text for text in sources[0].unknown if all(text in s.unknown for s in sources)),
            decimal=sources[0].decimal if len({source.decimal for source in sources}) == 1 else None,
        )
        super().__init__(shared, None, problems)
        self.known = all(member.known for member in members)
        self._places: list[Places] = [(None,) * len(members)] * 2
        self._joined: set[int] = set()
        """The columns that have become part of another."""
        self._places += by_name([member.names for member in members])
        self._describe()

    def _describe(self) -> None:
        """A column goes by the name and the question that it has in the last source."""
        found = [
            [(m, at) for m, at in zip(self.members, places, strict=True) if at is not None] for places in self._places
        ]
        latest = [each[-1] if each else (None, 0) for each in found]
        self.names = tuple(member.name(at) if member else "" for member, at in latest)
        self.labels = tuple(member.question(at) if member else "" for member, at in latest)
        self.lists = frozenset(at for at, each in enumerate(found) if any(own in m.lists for m, own in each))
        self.spare = frozenset(at for at, each in enumerate(found) if all(own in m.spare for m, own in each))
        self.spare |= self._joined
        self.columns = Columns([name * (at not in self._joined) for at, name in enumerate(self.names)], self.labels)
        codes = tuple(_shared_codes([member.header.codes_of(at) for member, at in each]) for each in found)
        sets = tuple(
            (self._holding(number, [at])[-1], tuple(self._holding(number, boxes)))
            for number, member in enumerate(self.members)
            for at, boxes in member.header.sets
        )
        self.header = Header(self.names, self.lists, self.spare, self.labels, codes, sets)
        stack = Stack(tuple(m.source.name for m in self.members), tuple(self._places), self.header)
        self.source = self.source._replace(origin=stack)

    def _column(self, places: Places) -> int:
        if places not in self._places:
            self._joined.update(self._holding(number, [at])[0] for number, at in enumerate(places) if at is not None)
            self._places.append(places)
            self._describe()
        return self._places.index(places)

    def _holding(self, member: int, positions: Collection[int]) -> list[int]:
        """The columns that are these of one source."""
        return [at for at, places in enumerate(self._places) if places[member] in positions]

    def all(self, word: Word) -> list[int]:
        found = (self._holding(number, set(m.columns.find(word.text))) for number, m in enumerate(self.members))
        return list(dict.fromkeys(at for some in found for at in some)) or super().all(word)

    def one(self, word: Word, *other_names: Word) -> int:
        words = (word, *other_names)
        for unused in (word for word in words if not any(m.columns.find(word.text) for m in self.members)):
            self.all(unused)
        fitting = [next((word for word in words if m.columns.find(word.text)), None) for m in self.members]
        places = tuple(word and member.one(word) for member, word in zip(self.members, fitting, strict=True))
        return self._column(places) if any(fitting) else -1

    def numbered(self, word: Word) -> int:
        """The first source's column, and in the others that of its name or else, if it was reworded, of its place."""
        position = self.members[0].numbered(word)
        if not self.known:
            return position
        places = list(self._places[self._holding(0, [position])[0]])
        for number in range(1, len(places)):
            there = self._holding(number, [position])
            if places[number] is None and there and self._places[there[0]][0] is None:
                places[number] = position
        return self._column(tuple(places))

    def options(self, clause: Node, reserved: Collection[int]) -> dict[int, str]:
        """Tick boxes are matched by their options, so their question may be reworded."""
        if not self.known:
            return {}
        if clause.kind == "from_range":
            first = self.members[0].options(clause, ())
            return {self._holding(0, [position])[0]: option for position, option in first.items()}
        boxes = [self._boxes(number, clause.texts[0], reserved) for number in range(len(self.members))]
        options = {}
        for matched in by_name([[option for _, option in some] for some in boxes]):
            found = [None if at is None else some[at] for some, at in zip(boxes, matched, strict=True)]
            places = tuple(box[0] if box else None for box in found)
            _, option = next(filter(None, found))
            options[self._column(places)] = option
        if not options:
            self._absent(clause.words[0])
        return options

    def _boxes(self, member: int, pattern: str, reserved: Collection[int]) -> list[tuple[int, str]]:
        """One source's columns that fit a pattern, each with its option."""
        binder = self.members[member]
        fitting = (box for box in binder.columns.matching(pattern).items() if box[0] not in binder.spare)
        return [box for box in fitting if self._holding(member, [box[0]])[0] not in reserved]

    def lacking(self, columns: Iterable[int]) -> list[str]:
        """The sources that have none of these columns."""
        places = [self._places[column] for column in columns if column > SOURCE_COLUMN]
        if not places:
            return []
        return [member.source.name for at, member in enumerate(self.members) if all(own[at] is None for own in places)]

    def source_feature(self, span: Span) -> Feature:
        """The feature `source`, whose values are the sources' names in order."""
        domain = tuple(Value(member.source.name, (member.source.name,), True) for member in self.members)
        feature = Feature("source", (SOURCE_COLUMN,), "source", span, mandatory=True, is_source=True)
        return feature._replace(domain=domain, ordered=True, exact=True)

    def asked_where_present(self, profile: Profile, span: Span) -> Profile:
        """A question that a source lacks was not asked there. What shapes the objects must be in all of them."""
        if not self.known:
            return profile
        shaping: list[tuple[int, ...]] = [
            (column,) for column in (*profile.key, profile.cluster_by) if column is not None
        ]
        shaping += [f.columns for f in (profile.count_by, profile.weight_by) if f]
        shaping += [profile.feature(test.feature).columns for test in profile.where]
        for columns in shaping:
            if lacking := self.lacking(columns):
                message = f"{listing(lacking)} has no column {self.name(columns[0])}, which every source needs"
                self.problems.add(
                    span, message, "give it that name there, with the source's `names` or an `sql` source"
                )
        features = dict(profile.features)
        for name, feature in features.items():
            if lacking := self.lacking(feature.columns):
                present = tuple(m.source.name for m in self.members if m.source.name not in lacking)
                features[name] = feature._replace(when=(Among("source", present), *feature.when), not_in=tuple(lacking))
        return profile._replace(features=features)
