"""Writing a codebook into the plan of a draft, and saying where the two do not fit."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ruleql.authoring.codebooks import features, skips
from ruleql.authoring.codebooks.features import Described
from ruleql.authoring.codebooks.logic import Untranslatable
from ruleql.authoring.codebooks.matching import Match, matches
from ruleql.authoring.codebooks.questions import Question
from ruleql.authoring.columns import Data
from ruleql.authoring.entries import Entry, column_entry
from ruleql.authoring.tools import is_column
from ruleql.authoring.writing import Plan, feature_names
from ruleql.diagnostics import Diagnostic, data_error, listing, nearest
from ruleql.text import fold, printable, tidy

Misfits = dict[str, list[Diagnostic]]
"""By column, where the codebook and the data differ."""


def with_codebook(plan: Plan, questions: Sequence[Question], path: Path) -> tuple[Plan, Misfits]:
    matched = matches(questions, plan.data)
    if not any(match.columns for match in matched):
        message = f"the codebook describes no column of the data, which has {listing(plan.data.names, 5)}"
        hint = f"it describes {listing([question.name for question in questions], 5) or 'nothing'}"
        raise data_error(message, hint, str(path))
    reserved = {*plan.identity.ids, plan.weight}
    ticked = {match.question.name: features.ticked(match, plan.data) for match in matched if match.boxes}
    usable = [match for match in matched if match.column is not None or ticked.get(match.question.name)]
    entries = _loose_entries(plan, {at for match in usable for at in match.columns})
    described: list[Described] = []
    misfits: Misfits = {}
    for match in (match for match in matched if match.columns and reserved.isdisjoint(match.columns)):
        # Where an export has a multi-select both ways, tick boxes are surer than text to be split.
        if found := ticked.get(match.question.name) or _in_one_column(match, entries, plan):
            described.append(found)
            misfits |= {match.question.name: [*found.misfits]} if found.misfits else {}
            entries = {at: entry for at, entry in entries.items() if at not in match.columns}
            entries[found.entry.position] = found.entry._replace(
                question=match.question.name, wording=match.question.text
            )
            if plan.decided in match.columns:
                plan = plan._replace(decided=found.entry.position)
        else:
            misfits[match.question.name] = [
                Diagnostic("its codes are not used, since its columns are no plain tick boxes")
            ]
    plan = plan._replace(entries=[entries[at] for at in sorted(entries)])
    entries |= {entry.position: entry for entry in _with_logic(described, plan)}
    for column, misfit in _unmatched(matched, plan):
        misfits.setdefault(column, []).append(misfit)
    verdict = "Where it does not fit the data:" if misfits else "It fits the data."
    notes = [f"Questions, labels and skip logic come from {tidy(path.name)}. {verdict}"]
    notes += [f"  {line}" for line in misfit_lines(misfits)]
    return plan._replace(entries=[entries[at] for at in sorted(entries)], notes=[*plan.notes, *notes]), misfits


def misfit_lines(misfits: Misfits, translate: Callable[[str], str] = str) -> Iterator[str]:
    for column, found in misfits.items():
        messages = dict.fromkeys(translate(misfit.message) for misfit in found)
        yield printable(tidy(f"{column}: {'; '.join(messages)}"))


def _loose_entries(plan: Plan, described: set[int]) -> dict[int, Entry]:
    """The plan's entries by position, with one for each column of the tick boxes that the codebook describes."""
    data, entries = plan.data, {entry.position: entry for entry in plan.entries}
    groups = [boxes.columns for boxes in data.boxes if not described.isdisjoint(boxes.columns)]
    grouped = {at for columns in groups for at in columns}
    loose = grouped.union(described - entries.keys()) - {*plan.identity.ids, plan.weight}
    return entries | {at: column_entry(data, at, at == plan.decided) for at in loose}


def _in_one_column(match: Match, entries: dict[int, Entry], plan: Plan) -> Described | None:
    if match.column is None:
        return None
    return features.single(match.question, entries[match.column], plan.data, match.column == plan.decided)


def _unmatched(matched: Sequence[Match], plan: Plan) -> Iterator[tuple[str, Diagnostic]]:
    data = plan.data
    known = {at for match in matched for at in match.columns} | data.header.spare
    others = {at: name for at, name in enumerate(data.names) if at not in known}
    for name in (match.question.name for match in matched if not (match.columns or match.question.is_implied)):
        close = nearest(name, list(others.values()), cutoff=0.8)
        yield name, Diagnostic(f"not in the data; is it {close}?" if close else "not in the data")
    for at, name in others.items():
        # A codebook need only list what was asked.
        is_the_tools = is_column(data.tool.own, name) or is_column(data.tool.repeats, name)
        if at not in (*plan.identity.ids, plan.weight) and not is_the_tools:
            yield name, Diagnostic("not in the codebook")


def _with_logic(described: Sequence[Described], plan: Plan) -> Iterator[Entry]:
    names, entries = feature_names(plan), {entry.position: entry for entry in plan.entries}
    earlier: dict[str, Described] = {}
    for asked in (asked for asked in described if asked.entry.position in names):
        entry, logic = entries[asked.entry.position], asked.question.logic
        comments, is_settled = [entry.guess.comment, asked.question.remark], True
        try:
            entry = entry._replace(when=skips.when(asked, earlier, names, plan.data)) if logic else entry
        except Untranslatable as reason:
            comments.append(f"asked if {logic} (no `when`: {reason})")
            is_settled = False
        is_full = all(plan.data.cells[at].total() == plan.data.rows for at in asked.columns)
        if asked.boxes and is_settled and (is_full or skips.has_row_of_noes(asked, plan.data)):
            entry = _with_empty_answer(entry, plan.data)
        comment = printable(tidy("; ".join(filter(None, comments))))
        yield entry._replace(guess=entry.guess._replace(comment=comment))
        earlier[fold(asked.question.name)] = asked


def _with_empty_answer(entry: Entry, data: Data) -> Entry:
    """A row of noes is an answer, and a row of blanks, as at an event without this form, is none."""
    shown = f"{data.reference(entry.position)} is answered" if data.blanks[entry.position] else ""
    guessed = entry.guess._replace(clauses=f'{entry.guess.clauses} empty {{""}}')
    return entry._replace(guess=guessed, when=" and ".join(filter(None, (entry.when, shown))))
