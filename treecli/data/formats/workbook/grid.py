"""The cells of one sheet of a workbook, as Python values."""

import io
import zipfile
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from treecli.data.formats.workbook.xml import SheetFacts, inspected
from treecli.support.errors import DataError, notice

DAMAGED_ARCHIVE = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError  # Each comes from `zipfile`.


class Grid:
    """An empty cell is "". Of each run of empty rows, only the first is held."""

    def __init__(self, workbook: CalamineWorkbook, name: str, search: SheetFacts | None) -> None:
        self.name = name
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=search is None)
        search = search or SheetFacts(tuple(sheet.merged_cell_ranges))
        self.merged = search.merged
        first_column = (sheet.start or (0, 0))[1]
        # These are their positions in the sheet. A squeezed sheet also lists those with nothing but a format.
        self.columns = (search.columns or range(first_column + sheet.width))[first_column:][: sheet.width]
        self.rows: dict[int, list[Any]] = {}  # The keys are line numbers, from 1.
        self.filled = after_filled = 0
        for row, cells in enumerate(sheet.iter_rows() if sheet.height else ()):
            filled = len(cells) - cells.count("")
            if filled or after_filled:
                self.rows[(search.rows[row] if search.rows else row) + 1] = cells
            self.filled, after_filled = self.filled + filled, filled
        # The line and column of each formula without a saved value. Those beside the grid have no column.
        positions = {column: position for position, column in enumerate(self.columns)}
        self.unsaved = [(row + 1, positions.get(column)) for row, column in search.unsaved]

    def drop_strays(self, source: str) -> None:
        """Skip the last rows while they are set apart, and share no column with any row above them."""
        lines = [line for line, cells in self.rows.items() if cells.count("") < len(cells)]
        while len(lines) > 2 and lines[-1] > lines[-2] + 1:
            stray = {column: cell for column, cell in enumerate(self.rows[lines[-1]]) if cell != ""}
            if any(self.rows[line][column] != "" for line in lines[:-1] for column in stray):
                break
            text = str(next(iter(stray.values()))).strip()[:40]
            notice(f"{source}, line {lines.pop()}: skipped {text!r}, which is outside the table")
        if lines and lines[-1] < next(reversed(self.rows)):
            rows = {line: cells for line, cells in self.rows.items() if line <= lines[-1]}
            width = 1 + max(c for c in range(len(self.columns)) if any(cells[c] != "" for cells in rows.values()))
            self.rows = {line: cells[:width] for line, cells in rows.items()}
            self.columns = self.columns[:width]

    def fill_merged(self, lines: Sequence[int], columns: Collection[int]) -> None:
        """Give these cells the value of the merged range that they lie in, which only its first cell holds."""
        for (top, left), (bottom, right) in self.merged:
            first, end = bisect_left(self.columns, left), bisect_right(self.columns, right)
            covered = lines[bisect_left(lines, top + 1) : bisect_right(lines, bottom + 1)]
            if covered and first < end and top + 1 >= lines[0] and top + 1 in self.rows:
                for column in filter(columns.__contains__, range(first, end)):
                    for line in covered:
                        if self.rows[line][column] == "":
                            self.rows[line][column] = self.rows[top + 1][first]


def read_grid(content: bytes, source: str, name: str | None) -> Grid:
    """Read the named sheet, or else the visible one with the most filled cells."""
    try:
        content, facts = inspected(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        if name is not None and name not in workbook.sheet_names:
            raise DataError(f"there is no sheet {name!r}, only {', '.join(workbook.sheet_names)}", source)
        grids = [
            Grid(workbook, each, None if facts is None else facts.get(each, SheetFacts()))
            for each in (names if name is None else [name])
        ]
    except DataError:
        raise
    except (CalamineError, *DAMAGED_ARCHIVE, ElementTree.ParseError) as error:
        raise DataError(f"this is not a workbook that can be read ({error})", source) from None
    if not (grids := [grid for grid in grids if grid.filled or grid.unsaved]):
        raise DataError("this file is empty", source)
    fullest = max(grids, key=lambda grid: grid.filled + len(grid.unsaved))
    if len(grids) > 1:
        notice(f"{source}: reading {fullest.name!r}, the fullest of {len(grids)} sheets; see --sheet")
    fullest.drop_strays(source)
    return fullest
