"""Spreadsheets. Except in columns of plain numbers, their cells become text and take the same way as a CSV's."""

import io
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from treecli.data.formats.layout import SAMPLE_ROWS, find_layout
from treecli.data.formats.sheet import Block, Sheet, Words
from treecli.data.options import ReadOptions
from treecli.data.schema import Attribute, Kind
from treecli.data.spelling.numbers import decimal_marks, is_number
from treecli.kernels.arrays import Floats
from treecli.support.errors import DataError, notice


class WorkbookSheet(Sheet):
    format = "xlsx"

    def __init__(self, content: bytes, source: str, options: ReadOptions) -> None:
        super().__init__(source)
        try:
            sheet = self._choose(CalamineWorkbook.from_filelike(io.BytesIO(content)), options.sheet)
        except CalamineError as error:
            raise DataError(f"this is not a workbook that can be read ({error})", source) from None
        self.first_line = (sheet.start or (0, 0))[0] + 1
        self.grid: list[list[Any]] = sheet.to_python()
        # Numbers that were typed as text set the decimal mark, and real numbers are then spelled with it.
        marks = decimal_marks({cell for cells in self.grid[:SAMPLE_ROWS] for cell in cells if isinstance(cell, str)})
        self.decimal = options.decimal or ("," if marks == {","} else ".")
        top = [list(map(self._text, cells)) for cells in self.grid[:SAMPLE_ROWS]]
        self.layout = find_layout(list(enumerate(top, self.first_line)), source, options.header)
        self.attributes = [
            Attribute(name or f"column{column + 1}", self._kind(column))
            for column, name in enumerate(self.layout.names)
        ]
        self.unnamed = {column for column, name in enumerate(self.layout.names) if not name}
        self.unused = {column for column in self.unnamed if not any(self.layout.sample(column))}
        self.check_names(self.layout.first_line)

    def blocks(self, wanted: Collection[int], as_text: Collection[int]) -> Iterator[Block]:
        numeric = {c for c in wanted if self.attributes[c].kind is Kind.NUMERIC and c not in as_text}
        # To find the rows of data, it is enough to know that there is a number.
        rows = (
            [("0" if c in numeric and type(cell) is float else self._text(cell)) for c, cell in enumerate(cells)]
            for cells in self.grid
        )
        block = self.layout.block(enumerate(rows, self.first_line), set(wanted) - numeric, 1.0)
        data = [self.grid[line - self.first_line] for line in block.lines]
        for column in numeric:
            cells = [cells[column] for cells in data]
            block.columns[column] = _shown(cells) if _are_numbers(cells) else Words.of(map(self._text, cells))
        yield block

    def _kind(self, column: int) -> Kind:
        cells = [self.grid[line - self.first_line][column] for line, _ in self.layout.body]
        plain = any(cells) and _are_numbers(cells) and not is_number(self.layout.names[column])
        return Kind.NUMERIC if plain else Kind.STRING

    def _text(self, cell: Any) -> str:
        if isinstance(cell, float):
            return f"{cell:.15g}".replace(".", self.decimal or ".")  # all that a spreadsheet shows
        if isinstance(cell, bool):
            return str(cell).upper()
        return cell.isoformat(timespec="milliseconds").removesuffix(".000") if isinstance(cell, datetime) else str(cell)

    def _choose(self, workbook: CalamineWorkbook, name: str | None) -> Any:
        if name is not None:
            if name not in workbook.sheet_names:
                raise DataError(f"there is no sheet {name!r}, only {', '.join(workbook.sheet_names)}", self.source)
            return workbook.get_sheet_by_name(name, load_merged_cells=False)
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        if not (filled := [sheet for sheet in sheets if sheet.height]):
            raise DataError("this file is empty", self.source)
        largest = max(filled, key=lambda sheet: sheet.height * sheet.width)
        if len(filled) > 1:
            notice(f"{self.source}: reading {largest.name!r}, the largest of {len(filled)} sheets; see --sheet")
        return largest


def _are_numbers(cells: list[Any]) -> bool:
    return all(type(cell) is float or cell == "" for cell in cells)


def _shown(cells: list[Any]) -> Floats:
    """To the 15 digits that a spreadsheet shows."""
    values = np.array([np.nan if cell == "" else cell for cell in cells], np.float64)
    with np.errstate(over="ignore"):
        long = (np.abs(values) >= 1e7) | (np.abs(values.round(8) - values) > 0)
    values[long] = [float(f"{value:.15g}") for value in values[long].tolist()]
    return values
