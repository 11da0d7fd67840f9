"""The text of a draft."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ruleql import printer
from ruleql.authoring.columns import Data
from ruleql.authoring.entries import Entry
from ruleql.authoring.guesses import Guess
from ruleql.authoring.identity import Identity
from ruleql.authoring.layout import feature_lines, member, value_list
from ruleql.authoring.naming import short_names
from ruleql.authoring.outcome import outcome_lines
from ruleql.model import Value
from ruleql.text import shorten, unique_names

_MOST_COMPARED = 300
"""Features, past which `alike` would slow down a first run."""


class Plan(NamedTuple):
    """All that was decided about the files."""

    paths: Sequence[Path]
    files: Sequence[Data]
    data: Data
    """The files' columns together."""
    identity: Identity
    weight: int | None
    entries: Sequence[Entry]
    decided: int | None
    """The position of the decision's entry."""
    notes: Sequence[str] = ()
    """Comments for the top of the draft."""


def feature_names(plan: Plan) -> dict[int, str]:
    """By its entry's position, the name of each feature."""
    features = [entry for entry in plan.entries if not entry.guess.ignored]
    names = unique_names(short_names([entry.question for entry in features]), ["source"] * (len(plan.files) > 1))
    return {entry.position: name for entry, name in zip(features, names, strict=True)}


def spec_text(plan: Plan) -> str:
    features = {entry.position: entry for entry in plan.entries if not entry.guess.ignored}
    names, shared = feature_names(plan), _shared_domains(list(features.values()))
    sources = ["data"] if len(plan.paths) == 1 else unique_names(map(_source_name, plan.paths))
    domains = [f"domain {domain} = {value_list(members, 20)}" for members, domain in dict(shared.values()).items()]
    paragraphs = [_opening(plan)]
    for name, path, file in zip(sources, plan.paths, plan.files, strict=True):
        paragraphs.append([f"source {name} = {printer.quoted(path.as_posix())}" + _block(list(file.settings()))])
    if not features:
        advice = "# Every column looks like free text, a date or an identifier. Declare any that is not, in a profile."
        return "\n".join(_paragraphs(*paragraphs, [advice, *(f"# {line}" for line in _ignore_lines(plan))])) + "\n"
    body = _paragraphs(_object_lines(plan), _features_lines(plan, names, shared), _ignore_lines(plan))
    paragraphs += [[domain] for domain in domains]
    alike = " { alike 0.7 }" if 1 < len(features) <= _MOST_COMPARED else ""
    paragraphs += [[f"profile Record from {', '.join(sources)}" + _block(body)], [f"evaluate Record{alike}"]]
    if len(sources) > 1:
        paragraphs.append(["# What changed from one file to the next.", "crosstab Record { by source }"])
    if plan.decided is not None and len(features) > 1:
        paragraphs.append(outcome_lines(names[plan.decided], features[plan.decided].guess, plan.data.rows))
    return "\n".join(_paragraphs(*paragraphs)) + "\n"


def _paragraphs(*paragraphs: Sequence[str]) -> list[str]:
    return [line for lines in paragraphs if lines for line in ("", *lines)][1:]


def _opening(plan: Plan) -> list[str]:
    about = shorten(" ".join(", ".join(path.name for path in plan.paths).split()))
    columns = len(plan.data.names) - len(plan.data.header.sets)
    return [
        f"# A first spec for {about}: {plan.data.rows:,} rows, {columns:,} columns.",
        "# Everything here is a guess from the data. Read it, and change what is wrong.",
        *([f"# It is read as an export of {plan.data.tool.name}."] if plan.data.tool.name else []),
        *(f"# {line}" for note in plan.notes for line in note.splitlines()),
    ]


def _object_lines(plan: Plan) -> list[str]:
    reference, (key, person, rows_agree) = plan.data.reference, plan.identity
    lines = [f"key {', '.join(map(reference, key))}"] if key else []
    if person is not None and rows_agree:
        lines.append(f"group by {reference(person)}  # its rows agree; to count each row, write `cluster by`")
    elif person is not None:
        lines.append(f"cluster by {reference(person)}  # rows with one id are tested as one person; remove if not so")
    if plan.weight is not None:
        lines.append(f"weight by {reference(plan.weight)}")
    return lines


def _features_lines(
    plan: Plan, names: Mapping[int, str], shared: Mapping[int, tuple[tuple[str, ...], str]]
) -> list[str]:
    width = min(max(len(printer.word(name)) for name in names.values()), 20)
    lines = []
    for entry in plan.entries:
        if entry.guess.ignored:
            continue
        name = printer.word(names[entry.position])
        origin = "" if entry.origin == f"from {name}" else entry.origin
        head = f"{'mandatory' if entry.position == plan.decided else 'optional '} {name:{width}}"
        clauses = [f"question {printer.quoted(entry.wording)}" if entry.wording else "", entry.guess.clauses]
        listed = _members(entry.guess)
        if entry.position in shared:
            clauses.append(f"in {shared[entry.position][1]}")
            listed = ()
        lines += feature_lines(head, origin, " ".join(filter(None, clauses)), listed, entry.guess.comment, entry.when)
    return lines


def _members(guess: Guess) -> tuple[str, ...]:
    spellings = guess.spellings or [(name,) for name in guess.members]
    return tuple(map(member, map(Value, guess.members, spellings)))


def _ignore_lines(plan: Plan) -> list[str]:
    reasons = {at: "no tick box" for entry in plan.entries for at in entry.beside}
    reasons |= {entry.position: entry.guess.comment for entry in plan.entries if entry.guess.ignored}
    return [f"ignore {plan.data.reference(at)}  # {reason}" for at, reason in sorted(reasons.items())]


def _source_name(path: Path) -> str:
    name = re.sub(r"\W+", "_", path.name.partition(".")[0]).strip("_")
    return name if name[:1].isalpha() else f"y{name}"


def _shared_domains(features: Sequence[Entry]) -> dict[int, tuple[tuple[str, ...], str]]:
    """By column: the values and the name of a long domain that several features have."""
    users: dict[tuple[str, ...], list[Entry]] = {}
    for entry in features:
        members = _members(entry.guess)
        users.setdefault(members if "ordered" in entry.guess.clauses else tuple(sorted(members)), []).append(entry)
    common = [entries for members, entries in users.items() if len(entries) > 1 and len("".join(members)) > 20]
    return {
        entry.position: (_members(entries[0].guess), f"Answers{number}")
        for number, entries in enumerate(common, 1)
        for entry in entries
    }


def _block(lines: Sequence[str]) -> str:
    return " {\n" + "".join(f"    {line}".rstrip() + "\n" for line in lines) + "}" if lines else ""
