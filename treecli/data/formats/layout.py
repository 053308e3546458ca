"""Finding the table in a grid of cells that people made: below any title, with or without a header."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from treecli.data.formats.reader import Block, TextColumn
from treecli.data.formats.stray_rows import StrayRows, figures_of_totals, sum_of
from treecli.data.parsing.numbers import decimal_marks, is_number
from treecli.data.parsing.text import MISSING_NUMBERS, cleaned
from treecli.support.errors import DataError, notice

SAMPLE_ROWS = 200  # The layout and the plain columns are detected from this many rows.

Row = tuple[int, list[str]]  # A row is a line number with its cells.


@dataclass(eq=False, repr=False)
class Layout:
    """Where the table is."""

    source: str
    names: list[str]  # A name is "" where the file gives none.
    header: list[str] | None
    first_line: int  # This is the line of the header or, without one, of the first data.
    body: list[Row]
    data_line: int  # The data may begin on this line.
    ragged: bool = False  # If so, a row may leave off the missing values at its end.

    def sample(self, column: int) -> list[str]:
        return [cells[column].strip() for _, cells in self.body if column < len(cells)]

    @cached_property
    def numeric_columns(self) -> set[int]:
        """Return the columns that begin mostly with numbers, however spelled, or with nothing."""
        samples = ({*map(cleaned, self.sample(column)[:20])} - MISSING_NUMBERS for column in range(len(self.names)))
        return {column for column, texts in enumerate(samples) if 2 * sum(map(is_number, texts)) >= len(texts)}

    def stray_rows(self) -> StrayRows:
        # Columns without a name at the end of a header may always be left off.
        named = max((column + 1 for column, name in enumerate(self.names) if name), default=len(self.names))
        return StrayRows(self.source, self.header, len(self.names), 1 if self.ragged else named)

    def block(self, rows: Iterable[Row], wanted: Iterable[int], share: float | None) -> Block:
        """Pick out the data from all the rows of a table that is held whole."""
        strays, data = self.stray_rows(), list[Row]()
        for line, cells in rows:
            if line >= self.data_line and strays.is_data(line, cells):
                data.append((line, cells + [""] * (len(self.names) - len(cells))))
        if data and (figures := figures_of_totals(data[-1][1])):
            above = {column: TextColumn.of(cells[column] for _, cells in data[:-1]) for column in figures}
            decimal = "," if decimal_marks(text for words in above.values() for text in words.texts) == {","} else "."
            if strays.are_totals(*data[-1], {column: sum_of(words, decimal) for column, words in above.items()}):
                data.pop()
        strays.report()
        columns = {column: TextColumn.of([cells[column] for _, cells in data]) for column in wanted}
        return Block(dict(columns), [line for line, _ in data], None, share)


def find_layout(rows: Sequence[Row], source: str, has_header: bool | None) -> Layout:
    """Find the layout from the first rows of a file."""
    rows = [(line, cells) for line, cells in rows if "".join(cells).strip()]
    if not rows:
        raise DataError("this file is empty", source)
    start = _first_of_table(rows)
    if start:
        more = f" and {start - 1} more" if start > 1 else ""
        title = " ".join(rows[0][1]).strip()[:40]
        notice(f"{source}, line {rows[0][0]}: skipped {title!r}{more} above the table")
    (line, first), body = rows[start], list(rows[start + 1 :])
    if has_header is None and _looks_like_data(first, body):
        notice(f"{source}, line {line}: this looks like data, so the columns are numbered; if not, use --header")
        has_header = False
    if has_header is False:
        return Layout(source, [""] * len(first), None, line, [(line, first), *body], line)
    names = [" ".join(cleaned(name).splitlines()) for name in first]
    if _has_row_names(len(names), body):
        names.insert(0, "")
        notice(f"{source}, line {line}: the header is one field short, so the first column is taken to have no name")
    above = line, first
    if _holds_units(body):
        above = body.pop(0)
        notice(f"{source}, line {above[0]}: skipped this row of units")
    data_line = body[0][0] if body else above[0] + 1 + "".join(above[1]).count("\n")
    return Layout(source, names, first, line, body, data_line)


def _has_row_names(headings: int, body: Sequence[Row]) -> bool:
    """R writes no heading for them. A delimiter at the end of each row is another matter, as is a stray one."""
    rows = [cells for _, cells in body if len(cells) > 1]
    if any(len(cells) != headings + 1 for cells in rows) or (len(rows) == 1 and rows[0][0] not in ("0", "1")):
        return False
    return len(rows) > len(body) / 2 and sum(bool(cells[-1].strip()) for cells in rows) > len(rows) / 2


def _first_of_table(rows: Sequence[Row]) -> int:
    """A title fills far fewer cells than the rows below it."""
    filled = [sum(map(bool, map(str.strip, cells))) for _, cells in rows]
    width = Counter(len(cells) for _, cells in reversed(rows)).most_common(1)[0][0]
    most = max((n for n, (_, cells) in zip(filled, rows, strict=True) if len(cells) <= width), default=0)
    for index, (line, cells) in enumerate(rows[:-1]):
        lone = filled[index] == 1 and (most > 2 or (most == 2 and cells[0].strip()))
        set_apart = filled[index] < most - 1 and (
            rows[index + 1][0] > line + 1 or 2 * filled[index] < filled[index + 1]
        )
        narrow = len(cells) < width - 1 and len(rows[index + 1][1]) <= width
        remark = cells[0].startswith("# ") and (len(cells) != width or rows[index + 1][1][0].startswith("#"))
        if not (lone or set_apart or narrow or remark):
            return index
    return len(rows) - 1 if filled[-1] > 1 else 0


def _looks_like_data(first: list[str], body: Sequence[Row]) -> bool:
    """Tell whether no cell of the first row stands out from the column below it, and some clearly belongs."""
    numbered = [str(column) for column in range(len(first))]
    if len(first) > 2 and first in (numbered, ["", *numbered[:-1]]):
        return False  # pandas numbers the columns that have no names.
    belongs = 0
    for column, cell in enumerate(cell.strip() for cell in first):
        below = [cells[column].strip() for _, cells in body[:50] if column < len(cells) and cells != first]
        below = [text for text in below if text.lower() not in MISSING_NUMBERS]
        if cell.lower() in MISSING_NUMBERS or not below:
            continue
        if _mostly_figures(below):
            if not _has_figures(cell):
                return False
            belongs += 1 if cell.isdecimal() else 3  # A whole number counts for less, since a heading may be a year.
        elif any(column < len(cells) and cells[column].strip() == cell and cells != first for _, cells in body):
            belongs += 1
        elif len(set(below)) < len(below) / 4:
            belongs -= 2
    return belongs > len(first) / 4


def _holds_units(body: Sequence[Row]) -> bool:
    """Tell whether the first row has words above the numbers, and nothing that a nominal column has too."""
    if len(body) < 4 or any(map(_has_figures, map(str.strip, body[0][1]))):
        return False
    units = 0
    for column, cell in enumerate(map(str.strip, body[0][1])):
        below = [cells[column].strip() for _, cells in body[1:50] if column < len(cells)]
        if cell.lower() not in MISSING_NUMBERS:
            if not _mostly_figures(below):
                return False
            units += 1
    return units > 0 and len(body[0][1]) > 1


def _mostly_figures(texts: Sequence[str]) -> bool:
    return sum(count for text, count in Counter(texts).items() if _has_figures(text)) > len(texts) / 2


def _has_figures(text: str) -> bool:
    return is_number(text) or bool(re.fullmatch(r"\d[-\d/.: T]*", text))
