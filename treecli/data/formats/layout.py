"""Finding the table in a grid of cells that people made: titles, the header, empty rows and notes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from treecli.data.formats.sheet import Block, Words
from treecli.data.spelling.numbers import is_number
from treecli.data.spelling.words import MISSING_NUMBERS, cleaned
from treecli.support.errors import DataError, notice
from treecli.support.records import record

TOTAL = re.compile(r"\W*(?:grand )?(?:totals?|sum|summe|gesamt)\b\W*", re.IGNORECASE)
SAMPLE_ROWS = 200  # from which the layout and the plain columns are told

Row = tuple[int, list[str]]  # a line number and its cells


@record
class Layout:
    """Where the table is."""

    source: str
    names: list[str]  # "" where the file gives none
    header: list[str] | None
    first_line: int  # of the header or, without one, of the data
    body: list[Row]  # the first rows of data

    def sample(self, column: int) -> list[str]:
        return [cells[column].strip() for _, cells in self.body if column < len(cells)]

    def block(self, rows: Iterable[Row], wanted: Iterable[int], share: float | None) -> Block:
        data = list(self._data_rows(rows))
        if data and _is_total(data[-1][1]):
            notice(f"{self.source}, line {data.pop()[0]}: skipped this row of totals")
        lines, cells = tuple(zip(*data, strict=True)) or ((), ())
        return Block({column: Words.of([row[column] for row in cells]) for column in wanted}, lines, None, share)

    def _data_rows(self, rows: Iterable[Row]) -> Iterator[Row]:
        width = len(self.names)
        last_line, in_notes, empty, noticed = None, False, 0, False
        for line, cells in rows:
            if not "".join(cells).strip() or cells == self.header:
                if last_line is not None and len(cells) == width and cells != self.header:
                    empty = empty or line
                continue
            if not self.body or line < self.body[0][0]:
                continue
            alone = width > 1 and not "".join(cells[1:]).strip()
            # A note is a lone cell that is marked as one, or that is set apart and reads like a sentence.
            apart = in_notes or (last_line is not None and line > last_line + 1)
            in_notes = alone and apart and (len(cells) == 1 or " " in cells[0].strip())
            if in_notes or (cells[0].startswith(("#", "```")) and (len(cells) < width or (alone and " " in cells[0]))):
                notice(f"{self.source}, line {line}: skipped {cells[0].strip()[:40]!r} as a note")
                continue
            if (len(cells) < width and any(self.names[len(cells) :])) or "".join(cells[width:]).strip():
                hint = "; a value with the delimiter in it needs quotes" if len(cells) > width else ""
                raise DataError(f"this line has {len(cells)} fields, {width} expected{hint}", self.source, line)
            if empty and not noticed:  # it may have been meant as a row, whose prediction will then be lacking
                notice(f"{self.source}, line {empty}: skipped this row and any others with nothing in them")
                noticed = True
            last_line = line + sum(cell.count("\n") for cell in cells) if "\n" in "".join(cells) else line
            yield line, cells if len(cells) >= width else cells + [""] * (width - len(cells))


def find_layout(rows: Sequence[Row], source: str, has_header: bool | None) -> Layout:
    """From the first rows of a file."""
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
        return Layout(source, [""] * len(first), None, line, [(line, first), *body])
    names = [" ".join(cleaned(name).splitlines()) for name in first]
    one_longer = len(body) > 1 and all(len(cells) == len(names) + 1 and cells[-1].strip() for _, cells in body)
    if one_longer and len({cells[0] for _, cells in body}) == len(body) and body[0][1][0] in ("0", "1"):
        names.insert(0, "")  # R leaves out the heading of its row names
    if _holds_units(body):
        notice(f"{source}, line {body.pop(0)[0]}: skipped this row of units")
    return Layout(source, names, first, line, body)


def _first_of_table(rows: Sequence[Row]) -> int:
    """A title fills far fewer cells than the rows below it."""
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows]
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
    """Whether no cell of the first row stands out from the column below it, and some clearly belongs."""
    numbered = [str(column) for column in range(len(first))]
    if len(first) > 2 and first in (numbered, ["", *numbered[:-1]]):
        return False  # pandas numbers columns that have no names
    belongs = 0
    for column, cell in enumerate(cell.strip() for cell in first):
        below = [cells[column].strip() for _, cells in body[:50] if column < len(cells) and cells != first]
        below = [text for text in below if text.lower() not in MISSING_NUMBERS]
        if cell.lower() in MISSING_NUMBERS or not below:
            continue
        if _mostly_figures(below):
            if not _has_figures(cell):
                return False
            belongs += 1 if cell.isdecimal() else 3  # a heading may be a year
        elif any(column < len(cells) and cells[column].strip() == cell and cells != first for _, cells in body):
            belongs += 1
        elif len(set(below)) < len(below) / 4:
            belongs -= 2
    return belongs > len(first) / 4


def _holds_units(body: Sequence[Row]) -> bool:
    """Whether the first row has words above the numbers, and nothing that a column of labels has too."""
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


def _is_total(cells: list[str]) -> bool:
    others = [cell.strip() for cell in cells[1:]]
    return bool(TOTAL.fullmatch(cells[0])) and "" in others and all(map(is_number, filter(None, others)))


def _mostly_figures(texts: Sequence[str]) -> bool:
    return sum(count for text, count in Counter(texts).items() if _has_figures(text)) > len(texts) / 2


def _has_figures(text: str) -> bool:
    return is_number(text) or bool(re.fullmatch(r"\d[-\d/.: T]*", text))
