"""How many rows a header has."""

from ruleql.sources.grid import Grid
from ruleql.sources.layout import is_header_like
from ruleql.text import NUMBER


def header_rows(grid: Grid) -> int:
    rows = [row for row in grid.sample[grid.layout.start :] if any(row)]
    if len(rows) < 8:
        return 1
    columns = ({row[at] for row in rows if len(row) > at} for at in range(len(rows[0])))
    if not is_header_like(rows, 0):
        # Tick boxes may repeat their own header.
        return int(any(cells == {"", top} for top, cells in zip(rows[0], columns, strict=True) if top))
    if any(cell.startswith('{"ImportId"') for cell in rows[2]):
        return 3
    # A second header row is wordy, says what no answer says, and often stands under blanks.
    second = [cell for cell in rows[1] if cell.strip()]
    under_blanks = sum(bool(cell.strip()) and not top.strip() for top, cell in zip(rows[0], rows[1], strict=False))
    over_numbers = any(
        cell and not NUMBER.fullmatch(cell) and all(NUMBER.fullmatch(row[at]) for row in rows[2:8] if len(row) > at)
        for at, cell in enumerate(rows[1])
    )
    is_wordy = bool(second) and sum(bool(NUMBER.fullmatch(cell)) for cell in second) * 10 < len(second)
    repeats_kind = sum(cell in ("Response", "Open-Ended Response") for cell in second) > 0
    return 2 if is_wordy and (repeats_kind or under_blanks > 1 or (over_numbers and is_header_like(rows, 1))) else 1
