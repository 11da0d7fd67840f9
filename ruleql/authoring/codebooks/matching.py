"""Finding each question's columns in the data."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ruleql.authoring.codebooks.questions import Choice, Kind, Question
from ruleql.authoring.columns import Data
from ruleql.text import fold, shared_start

_BEFORE_OPTION = r"___|[/_.]| ?\[| - | \(choice="


class Match(NamedTuple):
    """A codebook's question with its columns in the data."""

    question: Question
    column: int | None
    """The column that holds the whole answer."""
    boxes: dict[int, Choice]
    """The columns that hold one option each."""
    stem: str = ""
    """What their headers begin with."""

    @property
    def columns(self) -> list[int]:
        return [*([] if self.column is None else [self.column]), *self.boxes]


def matches(questions: Sequence[Question], data: Data) -> list[Match]:
    """One for each question, in order. No column goes to two, and a question's own name comes first."""
    free = dict(enumerate(map(fold, data.names)))
    columns: dict[str, int] = {}
    for finder in (_by_name, _by_header_row, _by_path, _by_text):
        for question in questions:
            if question.name in columns or not (found := finder(question, free)):
                continue
            # Questions with one wording, such as "How often?", take their columns in order.
            if len(found) == (_rivals(question, questions, columns) if finder is _by_text else 1):
                columns[question.name] = found[0]
                del free[found[0]]
    matched = []
    for question in questions:
        stem, boxes = _boxes(question, free, data) if question.kind is Kind.MULTIPLE else ("", {})
        free = {at: header for at, header in free.items() if at not in boxes} if boxes else free
        matched.append(Match(question, columns.pop(question.name, None), boxes, stem))
    matched = _with_boxes_joined(matched, data)
    taken = {at for match in matched for at in match.columns}
    return [_with_other_box(match, data, taken) for match in matched]


def _rivals(question: Question, questions: Sequence[Question], placed: Collection[str]) -> int:
    return sum(fold(other.text) == fold(question.text) and other.name not in placed for other in questions)


def _by_name(question: Question, headers: dict[int, str]) -> list[int]:
    name = fold(question.name)
    return [at for at, header in headers.items() if header == name][:1]


def _by_header_row(question: Question, headers: dict[int, str]) -> list[int]:
    """Qualtrics has the wording in a row below the name, and LimeSurvey after it."""
    name = fold(question.name)
    starts, end = (f"{name} - ", f"{name}. "), f" - {name}"
    return [at for at, header in headers.items() if header.startswith(starts) or header.endswith(end)]


def _by_path(question: Question, headers: dict[int, str]) -> list[int]:
    """ODK and KoboToolbox put a question's groups before its name."""
    name = fold(question.name)
    return [at for at, header in headers.items() if header.endswith((f"/{name}", f"-{name}", f":{name}", f".{name}"))]


def _by_text(question: Question, headers: dict[int, str]) -> list[int]:
    """Exports with labels have the wording for a header."""
    text = fold(question.text)
    whole, ends = (text, f"{text} - response", f"{text} - open-ended response"), (f"/{text}", f" - {text}")
    return [at for at, header in headers.items() if text and (header in whole or header.endswith(ends))]


def _boxes(question: Question, headers: dict[int, str], data: Data) -> tuple[str, dict[int, Choice]]:
    choices = {key: choice for choice in question.choices for key in _option_keys(choice)}
    for name in filter(None, (question.name, question.text)):
        header = re.compile(rf"((?:.*[-/:.])?{re.escape(name)}({_BEFORE_OPTION}))(.+)", re.I)
        by_stem: dict[str, dict[int, Choice]] = {}
        for at in headers:
            if found := header.fullmatch(data.names[at]):
                stem, joint, option = found.groups()
                option = option.removesuffix({"=": ")", "[": "]"}.get(joint[-1], ""))
                # The wording may follow, from a second row of the header.
                option = option if fold(option) in choices else option.partition(" - ")[0]
                # After other joints, an unknown ending is more likely a question of its own, or a write-in.
                if fold(option) in choices or joint.lower() in ("___", "/", " (choice="):
                    by_stem.setdefault(stem, {})[at] = choices.get(fold(option), Choice(option, ""))
        if by_stem:
            return max(by_stem.items(), key=lambda pair: len(pair[1]))
    return "", {}


def _option_keys(choice: Choice) -> Iterator[str]:
    """REDCap writes the code -1 as _1."""
    yield from (fold(choice.label), re.sub(r"\W", "_", fold(choice.code)), fold(choice.code))


def _with_boxes_joined(matched: list[Match], data: Data) -> list[Match]:
    """Tick boxes that a codebook lists one by one, with no word for an unticked one, stay one question."""
    for boxes in data.boxes:
        parts = [match for match in matched if match.column in boxes.columns]
        if not parts or any(len(m.question.choices) > 1 or m.question.kind is not Kind.UNSAID for m in parts):
            continue
        texts = [match.question.text for match in parts]
        shared = shared_start(texts)
        shared = shared if len(set(texts)) == 1 < len(texts) else re.sub(r"[^?:\[–-]*$", "", shared)
        labels = {match.column: _box_label(match.question, shared) for match in parts}
        named = data.columns.matching(boxes.pattern)
        options = {at: Choice(named[at], labels.get(at, "")) for at in boxes.columns}
        logics = {match.question.logic for match in parts}
        logic = " or ".join(f"({logic})" for logic in sorted(logics)) if len(logics) > 1 else min(logics)
        question = Question(boxes.question, shared.rstrip(" :[–-"), Kind.MULTIPLE, (*options.values(),), logic=logic)
        joined = Match(question, None, options, boxes.stem)
        matched = [joined if match is parts[0] else match for match in matched if match not in parts[1:]]
    return matched


def _with_other_box(match: Match, data: Data, taken: set[int]) -> Match:
    """Codebooks seldom list the box that people write in, though it is an option as the others are."""
    beside = (boxes for boxes in data.boxes if not match.boxes.keys().isdisjoint(boxes.columns))
    typed = {at: Choice("Other", "") for boxes in beside for at in boxes.typed if at not in taken}
    return match._replace(boxes={**match.boxes, **typed})


def _box_label(question: Question, shared: str) -> str:
    return question.text.removeprefix(shared).strip(" ]") or "".join(choice.label for choice in question.choices)
