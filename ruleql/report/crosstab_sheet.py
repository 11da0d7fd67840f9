"""A crosstab as one sheet: questions down, groups across, and bases on top. Marked cells stay numbers."""

from collections.abc import Iterable
from itertools import count
from typing import Any

from ruleql import limits
from ruleql.report.crosstab_layout import MARKS, Layout, Panel, is_small
from ruleql.report.reading import Record
from ruleql.report.wording import Wording

_MOST_GROUPS = 16_382
_FIRST_GROUP = 2
_SHARE = {"num_format": "0%"}
_BASE = {"num_format": "#,##0", "italic": True}
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True},
    "head": {"bold": True, "text_wrap": True, "align": "right", "valign": "bottom", "bottom": 1},
    "label": {"indent": 1},
    "base": _BASE,
    "small base": _BASE | {"num_format": '#,##0"*"', "font_color": "#9C5700"},
    "mean": {"num_format": "#,##0.00"},
    "share": _SHARE,
    "small share": _SHARE | {"font_color": "#767676"},
    "higher": {"num_format": f'"{MARKS["higher"]} "0%', "bold": True, "bg_color": "#DDEBF7"},
    "lower": {"num_format": f'"{MARKS["lower"]} "0%', "bold": True, "bg_color": "#FCE4D6"},
}


def write_crosstab(book: Any, sheet: Any, layout: Layout, say: Wording) -> None:
    writer = _Writer(sheet, {name: book.add_format(style) for name, style in _STYLES.items()}, layout, say)
    writer.head()
    panels = layout.panels(list(layout.questions))
    for feature, rows in layout.questions.items():
        writer.question(rows, {banner: panels.get((feature, banner), Panel({}, {})) for banner in layout.banners})


class _Writer:
    """Rows are written in order, since the workbook keeps only the current one in memory."""

    def __init__(self, sheet: Any, styles: dict[str, Any], layout: Layout, say: Wording) -> None:
        self._sheet, self._styles, self._layout = sheet, styles, layout
        self._groups = [group for groups in layout.banners.values() for group in groups][:_MOST_GROUPS]
        self._say = say
        self._lines = count()

    def _row(self, label: str, style: str, cells: Iterable[tuple[str | float | None, str]] = ()) -> int:
        line = next(self._lines)
        for column, (cell, look) in enumerate([(label, style), *cells]):
            if isinstance(cell, str) and cell:
                self._sheet.write_string(line, column, cell, self._styles[look])
            elif cell not in (None, ""):
                self._sheet.write_number(line, column, cell, self._styles[look])
        return line

    def head(self) -> None:
        say, layout = self._say, self._layout
        self._sheet.set_column(0, 0, 48)
        self._sheet.set_column(1, _FIRST_GROUP + len(self._groups) - 1, 13)
        key = [say("crosstab_key", small=limits.SMALL_BASE)]
        key += [say("weighted")] * layout.is_weighted
        key += [say("rounded", step=layout.rounded_to)] if layout.rounded_to else []
        self._row(" ".join(key), "label")
        starts = [group is layout.banners[group["by_feature"]][0] for group in self._groups]
        banners = [
            group["question"] if is_first else None for group, is_first in zip(self._groups, starts, strict=True)
        ]
        self._row("", "title", [(title, "title") for title in [None, *banners]])
        names = [say("crosstab_all"), *(group["by_value"] for group in self._groups)]
        self._row("", "title", [(name, "head") for name in names])
        sizes = [layout.people, *(group["people"] for group in self._groups)]
        last = self._row(say("crosstab_people"), "title", map(_base, sizes))
        self._sheet.freeze_panes(last + 1, 1)

    def question(self, rows: list[Record], panels: dict[str, Panel]) -> None:
        say, first = self._say, rows[0]
        places = [(panels[group["by_feature"]], group["by_value"]) for group in self._groups]
        bases = [first, *(panel.bases.get(group, {}) for panel, group in places)]
        title = first["question"]
        if title.casefold() != first["feature"].casefold():
            title = f"{first['feature']}: {title}"
        next(self._lines)
        self._row(f"{title} ({say('several')})" if first["kind"] == "set" else title, "title")
        self._row(say("crosstab_base"), "label", (_base(base.get("base_people")) for base in bases))
        for row in rows:
            cells = [row, *(panel.cells.get((row["value"], group), {}) for panel, group in places)]
            self._row(row["value"], "label", map(_share, cells))
        if first["kind"] == "number":
            self._row(say("crosstab_mean"), "label", ((base.get("mean"), "mean") for base in bases))


def _base(people: float | None) -> tuple[float | None, str]:
    return people, "small base" if is_small(people or 0) else "base"


def _share(cell: Record) -> tuple[float | None, str]:
    plain = "small share" if is_small(cell.get("base_people", 0)) else "share"
    return cell.get("share"), cell.get("differs") or plain
