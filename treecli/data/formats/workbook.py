"""Spreadsheets. Their cells become text, and then take the same way as a CSV's."""

import io
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from treecli.data.formats.layout import find_layout
from treecli.data.formats.sheet import Block, Sheet
from treecli.data.options import ReadOptions
from treecli.data.schema import Attribute, Kind
from treecli.data.spelling.numbers import decimal_marks
from treecli.support.errors import DataError, notice


class WorkbookSheet(Sheet):
    format = "xlsx"

    def __init__(self, content: bytes, source: str, options: ReadOptions) -> None:
        super().__init__(source)
        try:
            sheet = self._choose(CalamineWorkbook.from_filelike(io.BytesIO(content)), options.sheet)
        except CalamineError as error:
            raise DataError(f"this is not a workbook that can be read ({error})", source) from None
        first_line = (sheet.start or (0, 0))[0] + 1
        grid = sheet.to_python()
        # Numbers that were typed as text set the decimal mark, and real numbers are then spelled with it.
        marks = decimal_marks({cell for cells in grid[:200] for cell in cells if isinstance(cell, str)})
        self.decimal = options.decimal or ("," if marks == {","} else ".")
        self.rows = [
            (line, [_text(cell, self.decimal) for cell in cells]) for line, cells in enumerate(grid, first_line)
        ]
        self.layout = find_layout(self.rows[:200], source, options.header)
        self.attributes = [Attribute(n or f"column{c + 1}", Kind.STRING) for c, n in enumerate(self.layout.names)]
        self.unnamed = {column for column, name in enumerate(self.layout.names) if not name}
        self.unused = {column for column in self.unnamed if not any(self.layout.sample(column))}
        self.check_names(self.layout.first_line)

    def blocks(self, wanted: Collection[int], as_text: Collection[int]) -> Iterator[Block]:
        yield self.layout.block(self.rows, wanted, 1.0)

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


def _text(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}".replace(".", decimal)  # all that a spreadsheet shows
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.isoformat(timespec="milliseconds").removesuffix(".000") if isinstance(cell, datetime) else str(cell)
