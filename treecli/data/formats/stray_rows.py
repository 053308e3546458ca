"""Telling the rows of data from the empty rows, notes, repeated headers and totals that people put among them."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from treecli.data.formats.reader import TextColumn
from treecli.data.parsing.numbers import is_number, read_number, read_numbers
from treecli.data.parsing.text import MISSING_NUMBERS, cleaned
from treecli.kernels.arrays import Floats
from treecli.support.errors import DataError, notice

TOTAL = re.compile(r"\W*(?:grand )?(?:totals?|sum|summe|gesamt)\b\W*", re.IGNORECASE)
_CREDIT = re.compile(r"\W*(?:sources?|notes?|quelle): ", re.IGNORECASE)


class StrayRows:
    """Judges the rows below the header in the file's order, and keeps count of those that it skips."""

    def __init__(self, source: str, header: list[str] | None, width: int, least_width: int) -> None:
        self.source, self.header, self.width, self.least_width = source, header, width, least_width
        self.rows = 0  # This counts the rows of data so far.
        self.apart = False  # This says whether the last row was anything but data.
        # These follow the last row of data. At the end of a file they are of no interest.
        self._empty_lines: list[int] = []
        self._firsts: dict[str, tuple[int, str]] = {}
        self._counts = Counter[str]()

    def is_data(self, line: int, cells: list[str]) -> bool:
        if not "".join(cells).strip():
            if self.rows and len(cells) >= self.least_width:  # It may have been meant as a row to predict.
                self._empty_lines.append(line)
        elif cells == self.header:
            self._skip("repeats", line, "this repeat of the header")
        elif self._is_note(cells):
            self._skip("notes", line, f"{cells[0].strip()[:40]!r} as a note")
        elif len(cells) < self.least_width or "".join(cells[self.width :]).strip():
            hint = "; a value with the delimiter in it needs quotes" if len(cells) > self.width else ""
            raise DataError(f"this line has {len(cells)} fields, {self.width} expected{hint}", self.source, line)
        else:
            self.count_data(1)
            return True
        self.apart = True
        return False

    def count_data(self, rows: int) -> None:
        """Take note of rows that are plainly data."""
        if rows:
            if self._empty_lines:
                self._skip("empty rows", self._empty_lines[0], "this row with nothing in it", len(self._empty_lines))
            self.rows, self.apart, self._empty_lines = self.rows + rows, False, []

    def are_totals(self, line: int, cells: list[str], sums: dict[int, float]) -> bool:
        """Tell whether the file's last row holds totals.

        `sums` are those of its `figures_of_totals`, over the rows above it.
        """
        rows = self.rows - 1
        if rows > 1 and all(_is_sum(cleaned(cells[column]), total, rows) for column, total in sums.items()):
            self._skip("totals", line, "this row of totals")
            return True
        notice(f"{self.source}, line {line}: this row is read as data, as its numbers are not the columns' sums")
        return False

    def report(self) -> None:
        for kind, (line, what) in self._firsts.items():
            count = f", the first of {self._counts[kind]:,} {kind}" if self._counts[kind] > 1 else ""
            notice(f"{self.source}, line {line}: skipped {what}{count}")

    def _is_note(self, cells: list[str]) -> bool:
        """A note is a lone cell that is marked as one, or that is set apart and reads like a sentence."""
        alone = self.width > 1 and not "".join(cells[1:]).strip()
        wordy = alone and " " in cells[0].strip()
        if cells[0].startswith(("#", "```")) and (len(cells) < self.width or wordy):
            return True
        return alone and bool(_CREDIT.match(cells[0]) or (self.apart and (len(cells) == 1 or wordy)))

    def _skip(self, kind: str, line: int, what: str, rows: int = 1) -> None:
        self._firsts.setdefault(kind, (line, what))
        self._counts[kind] += rows


def figures_of_totals(cells: Sequence[str]) -> list[int]:
    """Return the columns with numbers, if the row has only those after a word such as Total."""
    filled = [column for column, cell in enumerate(cells) if cleaned(cell).lower() not in MISSING_NUMBERS]
    if filled and TOTAL.fullmatch(cells[filled[0]]) and all(is_number(cleaned(cells[c])) for c in filled[1:]):
        return filled[1:]
    return []


def sum_of(column: TextColumn | Floats, decimal: str | None) -> float:
    if isinstance(column, TextColumn):
        column = column.spread(read_numbers(list(map(cleaned, column.texts)), decimal or "."), np.nan)
    with np.errstate(over="ignore", invalid="ignore"):
        return float(np.nansum(column))


def _is_sum(text: str, total: float, rows: int) -> bool:
    """A spreadsheet rounds what it shows of the total, and of any fractions that went into it."""
    for mark in ".,":
        decimals = re.search(rf"[{mark}](\d+)", text)
        rounding = 0.5 * 10.0 ** -len(decimals[1]) * (1 + rows**0.5) if decimals else 0.5
        if abs(read_number(text, mark) - total) <= rounding / (100 if "%" in text else 1) + 1e-9 * abs(total):
            return True
    return False
