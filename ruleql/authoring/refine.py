"""`refine`: the spec with the verdicts carried out. It edits the text, so all else stays as written."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ruleql import limits, printer
from ruleql.authoring.layout import member, value_list
from ruleql.authoring.needs import Needs
from ruleql.authoring.ranges import bins_name, steps_name
from ruleql.diagnostics import listing
from ruleql.language.parser import parse_file
from ruleql.language.syntax import Node
from ruleql.mining.alike import alike_pairs
from ruleql.mining.verdicts import Judgement
from ruleql.model import IDLE_VERDICTS, Feature, Profile, Spec, Value
from ruleql.sources.catalogue import Catalogue
from ruleql.statements.inputs import RunInputs
from ruleql.text import fold, half_up, shorten

_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|(#[^\n]*)')

_ASIDE = re.compile(r"[ \t]*#([^\r\n]*)")


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def refined(spec: Spec, catalogue: Catalogue) -> str:
    file, inputs = spec.files[0], RunInputs(spec, catalogue, lambda _: None)
    statements = {node.words[0].name: node for node in parse_file(file).each("profile")}
    editor = _Editor(file.text)
    for name, profile in spec.profiles.items():
        if name in statements:
            _Refiner(editor, statements[name], profile, inputs).refine()
        elif profile.span:
            editor.comment(0, f"Profile {name} is in {profile.span.file.name}, and is left as it is.")
    return editor.result()


class _Editor:
    def __init__(self, text: str) -> None:
        self.text = text
        self.edits: list[_Edit] = []

    def line_start(self, position: int) -> int:
        return self.text.rfind("\n", 0, position) + 1

    def indent(self, position: int) -> str:
        line = self.text[self.line_start(position) : position]
        return line[: len(line) - len(line.lstrip())]

    def comment(self, position: int, text: str) -> None:
        """On a line of its own, above the one that the position is in."""
        start = self.line_start(position)
        self.edits.append(_Edit(start, start, f"{self.indent(position)}{text if text[0] == '#' else '# ' + text}\n"))

    def replace(self, start: int, end: int, text: str) -> None:
        for found in _COMMENT.finditer(self.text, start, end):
            if found[1]:
                self.comment(start, found[1])
        self.edits.append(_Edit(start, end, text))

    def insert_before(self, position: int, setting: str) -> None:
        is_first = not self.text[self.line_start(position) : position].strip()
        self.edits.append(
            _Edit(position, position, f"{setting}\n{self.indent(position)}" if is_first else f"{setting}; ")
        )

    def comment_out(self, start: int, end: int, reason: str) -> bool:
        """For a setting that has its line to itself but for a comment, which would else be left about nothing."""
        aside = _ASIDE.match(self.text, end)
        if not aside or self.text[self.line_start(start) : start].strip():
            return False
        self.replace(start, end, f"# {reason}")
        if aside[1].strip() in reason:
            self.edits.append(_Edit(end, aside.end(), ""))
        return True

    def remove(self, start: int, end: int) -> None:
        rest = self.text[end:].partition("\n")[0]
        if not self.text[self.line_start(start) : start].strip() and not rest.strip(" \t;"):
            start, end = self.line_start(start), end + len(rest) + 1
        else:
            end += len(rest) - len(rest.lstrip(" \t;"))
        self.replace(start, end, "")

    def result(self) -> str:
        pieces, done = [], 0
        for edit in sorted(self.edits, key=lambda edit: (edit.start, edit.end)):
            pieces += [self.text[done : edit.start], edit.text]
            done = max(done, edit.end)
        return "".join(pieces) + self.text[done:]


class _Refiner:
    def __init__(self, editor: _Editor, statement: Node, profile: Profile, inputs: RunInputs) -> None:
        self.editor, self.profile, self.inputs = editor, profile, inputs
        self.nodes = {node.words[0].name: node for node in statement.each("optional", "mandatory")}
        self.star = next(statement.each("every_column"), None)
        self.judge = inputs.judge(profile)
        self.header = inputs.catalogue.header(profile.source)

    def refine(self) -> None:
        judgements = self.judge.features()
        overall = [judgement for judgement in judgements if judgement.segment is None]
        idle = {judgement.answers.name for judgement in overall if judgement.verdict in IDLE_VERDICTS}
        needs = Needs(self.inputs.spec, self.profile, idle)
        for judgement in judgements:
            if judgement.segment is not None and judgement.verdict not in IDLE_VERDICTS:
                needs.keep(judgement.answers.name, "it is useful within a segment")
        # `optional *` takes whatever is not ignored, and columns are ignored by name.
        for name in idle if self.star else ():
            if any(self.header.names.count(self.header.names[at]) > 1 for at in self.profile.features[name].columns):
                needs.keep(name, "its column shares a name with another")
        removed = idle - needs.kept().keys()
        for judgement in overall:
            name = judgement.answers.name
            if name in removed:
                self._remove(judgement, removed)
            elif name in idle:
                self._say(name, f"Kept {name}, although {_why_idle(judgement)}: {needs.kept()[name]}.")
            elif not judgement.answers.feature.is_number:
                self._tidy_values(judgement, needs)
        if self.judge.settings.alike:
            self._note_pairs(removed)

    def _note_pairs(self, removed: set[str]) -> None:
        """Which of two alike questions to drop is not for their answers to decide."""
        others: dict[str, list[str]] = {}
        for pair in alike_pairs(self.judge.sample, self.judge.settings)[0]:
            if pair.n >= limits.SMALL_BASE and removed.isdisjoint((pair.feature, pair.other)):
                others.setdefault(pair.other, []).append(f"{pair.feature} ({pair.strength:.2f})")
        for name, like in others.items():
            note = f"{name} is much like {listing(like)}: one of them may be enough."
            if f"# {note}" not in self.editor.text:
                self._say(name, note)

    def _position(self, name: str) -> int:
        node = self.nodes.get(name) or self.star
        assert node
        return node.span.start

    def _say(self, name: str, reason: str) -> None:
        self.editor.comment(self._position(name), reason)

    def _remove(self, judgement: Judgement, removed: set[str]) -> None:
        feature = judgement.answers.feature
        is_close = self.judge.are_conclusive([judgement]) == [False]
        doubt = " A close call: more answers could change it." if is_close else ""
        reason = f"Removed {feature.name}: {_why_idle(judgement)}.{doubt}"
        still_read = {
            at for name, other in self.profile.features.items() if name not in removed for at in other.columns
        }
        columns = [printer.word(self.header.names[at]) for at in feature.columns if at not in still_read]
        ignore = f"ignore {', '.join(columns)}" if self.star and columns else ""
        node = self.nodes.get(feature.name)
        if node and not ignore and self.editor.comment_out(node.span.start, node.span.end, reason):
            return
        self._say(feature.name, reason)
        if not node:
            self.editor.insert_before(self._position(feature.name), ignore)
        elif ignore:
            self.editor.replace(node.span.start, node.span.end, ignore)
        else:
            self.editor.remove(node.span.start, node.span.end)

    def _tidy_values(self, judgement: Judgement, needs: Needs) -> None:
        feature, values = judgement.answers.feature, judgement.answers.values
        found = self.judge.values([judgement])[0]
        targets = np.array([*values, "other", None], object)[found.merge_into]
        people = judgement.answers.by_value(judgement.mass.people)
        rows = list(zip(values, people, found.verdicts, targets, strict=True))
        merges = {value: target for value, _, _, target in rows if target is not None}
        unused = [value for value, _, verdict, _ in rows if verdict == "unused" and value != "other"]
        if not (merges or unused) or not any(count and value not in merges for value, count, _, _ in rows):
            return
        if reason := needs.fixed_values(feature):
            self._say(feature.name, f"Kept the rare and unused values of {feature.name}: {reason}.")
            return
        for target, same in groupby(
            sorted((row for row in rows if row[3] is not None), key=lambda row: row[3]), lambda row: row[3]
        ):
            listed = [f"{shorten(value, 40)} ({count:,.0f})" for value, count, _, _ in same]
            more = f" and {len(listed) - 8:,} more" if len(listed) > 8 else ""
            is_alone = len(listed) == 1 and target == "other" and "other" not in map(fold, values)
            doubt = " It is the only rare answer: keep it if you need it." if is_alone else ""
            merged = f"merged {', '.join(listed[:8])}{more} into {target}"
            self._say(feature.name, f"{feature.name}: {merged}: too rare.{doubt}")
        if unused:
            self._say(
                feature.name,
                f"{feature.name}: dropped {', '.join(unused)}: nobody chose {'it' if len(unused) == 1 else 'them'}.",
            )
        self._rewrite(feature, judgement.answers.values, merges, unused)

    def _rewrite(self, feature: Feature, values: Sequence[str], merges: dict[str, str], unused: Sequence[str]) -> None:
        node = self.nodes.get(feature.name)
        clause = node and next(node.each("in", "bins"), None)
        position = self._position(feature.name)
        if feature.bounds is not None and clause:
            keyword, members, tail = "bins", list(_bins(feature, clause, values, merges, unused)), ""
        else:
            keyword, (members, tail) = "in", _members(feature, values, merges, unused)
        used = (clause.span.start if clause else position + 20) - self.editor.line_start(position) + len(tail)
        text = f"{keyword} {value_list(members, used + 5, self.editor.indent(position))}{tail}"
        if clause:
            self.editor.replace(clause.span.start, clause.span.end, text)
        elif node and (when := next(node.each("when"), None)):
            self.editor.replace(when.span.start, when.span.start, f"{text} ")
        elif node:
            self.editor.replace(node.span.end, node.span.end, f" {text}")
        else:
            is_own_name = self.header.names.count(feature.name) == 1
            origin = "" if is_own_name else f" from column {feature.columns[0] + 1}"
            self.editor.insert_before(position, f"optional {printer.word(feature.name)}{origin} {text}")


def _why_idle(judgement: Judgement) -> str:
    if judgement.top is None:
        return "nobody answered"
    top = shorten(judgement.answers.text(judgement.top), 40) or "nothing"
    return f"{half_up(judgement.top_share or 0, 2):.0%} answer {top}, above the {float(judgement.theta):.0%} limit"


def _members(
    feature: Feature, values: Sequence[str], merges: dict[str, str], unused: Sequence[str]
) -> tuple[list[str], str]:
    domain = {value.name: value for value in feature.domain or (Value(name, (name,)) for name in values)}
    others = (name for name in domain if fold(name) == "other" or fold(name).startswith("other ("))
    other = "other" if feature.otherwise == "other" and "other" in domain else next(others, "other")
    # What is merged into other needs no listing if everything unlisted goes there anyway.
    catches_all = fold(other) == "other" and (feature.otherwise == "other" or not (feature.domain or feature.ordered))
    kept = {name: value for name, value in domain.items() if name not in merges and name not in unused}
    for name, target in merges.items():
        target = other if target == "other" else target
        is_whole = feature.separator and any(feature.separator in text for text in domain[name].spellings)
        if target != other or not catches_all or is_whole or name == other:
            into = kept.get(target) or Value(target, ())
            kept[target] = into._replace(spellings=into.spellings + domain[name].spellings)
    for target in set(merges.values()) - {"other"}:
        merged = [name for name in values if target in (name, merges.get(name))]
        kept[target] = kept[target]._replace(name=steps_name(merged))
    if catches_all and kept.get("other") == Value("other", ("other",)) and len(kept) > 1:
        del kept["other"]
    return list(map(member, kept.values())), " otherwise other" if catches_all and not feature.otherwise else ""


def _bins(
    feature: Feature, clause: Node, values: Sequence[str], merges: dict[str, str], unused: Sequence[str]
) -> Iterator[str]:
    """A bin that goes leaves its range to a neighbour, which ends where the last of them ended."""
    owners = [None if value in unused else merges.get(value, value) for value in values]
    for at, owner in enumerate(owners):
        owners[at] = owner or (owners[at - 1] if at else None) or next(filter(None, owners))
    ends = [None, *(feature.bounds or ()), None]
    for _, same in groupby(range(len(values)), owners.__getitem__):
        places = list(same)
        name = bins_name([values[at] for at in places], ends[places[0]], ends[places[-1] + 1], feature.in_percent)
        last = clause.nodes[places[-1]]
        yield " ".join([printer.word(name), *last.texts[1:], *("".join(end.texts) for end in last.nodes)])
