"""`crosstab`: the largest real differences, and then the tables."""

from collections.abc import Iterator

from ruleql import limits
from ruleql.report.blocks import Badge, Block, Cell, Column, Details, Heading, Section, Sentence, Table, sentences
from ruleql.report.crosstab_layout import MARKS, Layout, Panel, crosstab_layouts, is_small
from ruleql.report.reading import Reading, Record
from ruleql.report.sections.differences import Differences, row_label
from ruleql.report.wording import Wording
from ruleql.text import shorten

_SUMMARY_SIZES = (5, 3, 2, 1)
_BRIEF_TABLES = 4
_BRIEF_GROUPS = 8
_MOST_GROUPS = 60
_MOST_VALUES = 60
_MOST_CELLS = 25_000


def sections(whole: Reading) -> Iterator[Section]:
    for layout in crosstab_layouts(whole.records):
        reading = whole.of_profile(layout.profile)
        say, differences = reading.say, Differences(reading, layout)
        body: list[Block] = [Sentence(say("weighted"))] if layout.is_weighted else []
        body += differences.blocks()
        tables = _brief_tables(reading, layout, differences) if reading.budget.is_brief else _tables(reading, layout)
        body += tables
        summaries = map(differences.summary, _SUMMARY_SIZES)
        title = say("crosstab", name=layout.profile)
        yield Section(
            title,
            body,
            next(summaries),
            summary_title=differences.summary_title(),
            shorter=summaries,
            link=reading.say("link crosstab"),
        )


def _key(say: Wording) -> list[Block]:
    return [Heading(say("crosstab_tables")), Sentence(say("crosstab_key", small=limits.SMALL_BASE), "quiet")]


def _brief_tables(reading: Reading, layout: Layout, differences: Differences) -> Iterator[Block]:
    """Those behind the first differences, and then the first of the others."""
    say = reading.say
    every = [(feature, banner) for feature in layout.questions for banner in layout.banners if feature != banner]
    ordered = dict.fromkeys([*differences.leading_panels(), *every])
    shown = [key for key in ordered if len(layout.banners[key[1]]) <= _BRIEF_GROUPS][:_BRIEF_TABLES]
    panels = layout.panels([feature for feature, _ in shown])
    shown = [key for key in shown if key in panels]
    yield from _key(say) if shown else ()
    for feature, banner in shown:
        yield Heading(say("crosstab_panel", feature=feature, banner=banner), is_minor=True)
        yield from _table(reading, layout.questions[feature], layout.banners[banner], panels[feature, banner])
    if len(shown) < len(every):
        yield Sentence(say("crosstab_elsewhere"), "quiet")


def _tables(reading: Reading, layout: Layout) -> Iterator[Block]:
    say, features, room = reading.say, [], _MOST_CELLS
    width = sum(min(len(groups), _MOST_GROUPS) + 2 for groups in layout.banners.values())
    for feature, rows in layout.questions.items():
        if room > 0:
            features.append(feature)
        room -= width * (min(len(rows), _MOST_VALUES) + 1)
    panels = layout.panels(features)
    yield from [*_key(say), Sentence(say("crosstab_intervals"), "quiet")] if panels else ()
    for feature in features:
        rows, body, marked = layout.questions[feature], list[Block](), 0
        for banner, groups in layout.banners.items():
            if panel := panels.get((feature, banner)):
                body += _table(reading, rows, groups, panel)
                marked += sum(bool(cell["differs"]) for cell in panel.cells.values())
        question = rows[0]["question"]
        remarks = [feature] * (feature.casefold() != question.casefold())
        remarks += [say("several")] * (rows[0]["kind"] == "set")
        badge = Badge(say("crosstab_marked", n=marked)) if marked else None
        if body:
            yield Details(shorten(question, 300), body, badge, " · ".join(remarks), len(features) <= _BRIEF_TABLES)
    yield from sentences(reading.more(len(layout.questions) - len(features), "crosstabs"), "quiet")


def _table(reading: Reading, rows: list[Record], groups: list[Record], panel: Panel) -> Iterator[Block]:
    is_brief, total = reading.budget.is_brief, rows[0]
    say = reading.amounts(total["profile"], total["feature"])
    answering = [group["by_value"] for group in groups if group["by_value"] in panel.bases]
    names = answering[:_MOST_GROUPS]
    commonest = sorted(rows, key=lambda row: -row["people"])[: reading.budget.values if is_brief else _MOST_VALUES]
    kept = {row["value"] for row in commonest}
    bases = [total, *(panel.bases[name] for name in names)]
    lines = [[Cell(say("crosstab_base")), *(_base(say, base["base_people"]) for base in bases)]]
    for row in (row for row in rows if row["value"] in kept):
        cells = [row, *(panel.cells[row["value"], name] for name in names)]
        label = shorten(row_label(say, row["value"], row["kind"]), 28 if is_brief else 90)
        lines.append([Cell(label), *(_share(say, cell, is_brief) for cell in cells)])
    if total["kind"] == "number":
        lines.append([Cell(say("crosstab_mean")), *(Cell(say.mean(base["mean"]) or "") for base in bases)])
    banner = shorten(groups[0]["question"], 60)
    titles = [say("crosstab_all"), *(shorten(name, 20 if is_brief else 60) for name in names)]
    columns = [Column("" if is_brief else say("crosstab_by", banner=banner), is_text=True), *map(Column, titles)]
    yield Table(say("crosstab_panel", feature=total["feature"], banner=banner), columns, lines)
    if len(rows) > len(kept):
        yield Sentence(say("more_values", n=len(rows) - len(kept)), "quiet")
    yield from sentences(reading.more(len(answering) - len(names), "crosstabs"), "quiet")


def _base(say: Wording, people: float) -> Cell:
    return Cell(say.short_count(people) + "*" * is_small(people), sort_key=people)


def _share(say: Wording, cell: Record, is_brief: bool) -> Cell:
    text, differs = say.short_share(cell["share"]), cell.get("differs")
    content = Badge(f"{MARKS[differs]} {text}", "neutral" if differs == "higher" else "caution") if differs else text
    if is_brief or cell.get("share_low") is None:
        return Cell(content, sort_key=cell["share"])
    interval = f"{say.number(cell['share_low'] * 100)}–{say.number(cell['share_high'] * 100)}%"
    return Cell(content, interval, cell["share"])
