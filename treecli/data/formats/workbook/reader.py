"""Spreadsheets. Except in columns of plain numbers or times, cells become text and take the same way as a CSV's."""

from collections.abc import Collection, Iterator
from datetime import datetime, time, timedelta
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from treecli.data.formats.layout import SAMPLE_ROWS, find_layout
from treecli.data.formats.reader import Block, Column, Reader, TextColumn, finite
from treecli.data.formats.workbook.grid import read_grid
from treecli.data.options import ReadOptions
from treecli.data.parsing.numbers import decimal_marks, is_number
from treecli.data.schema import Attribute, Kind
from treecli.kernels.arrays import Floats
from treecli.support.errors import DataError, notice

_RECALCULATE = "open the workbook in a spreadsheet program, recalculate it and save it"


class WorkbookReader(Reader):
    format = "xlsx"
    infers_kinds = True

    def __init__(self, content: bytes, source: str, options: ReadOptions) -> None:
        super().__init__(source)
        self.grid = read_grid(content, source, options.sheet)
        if lost := [line for line, _ in self.grid.unsaved if set(self.grid.rows.get(line, ())) <= {""}]:
            notice(f"{source}, line {lost[0]}: skipped a row of formulas that have no saved values; {_RECALCULATE}")
        top = list(islice(self.grid.rows.items(), SAMPLE_ROWS))
        # Numbers that were typed as text set the decimal mark, and real numbers are then spelled with it.
        marks = decimal_marks({cell for _, cells in top for cell in cells if isinstance(cell, str)})
        self.decimal = options.decimal or ("," if marks == {","} else ".")
        self.layout = find_layout([(line, list(map(self._text, cells))) for line, cells in top], source, options.header)
        names = self.layout.names
        self.unnamed = {column for column, name in enumerate(names) if not name}
        self.unused = {column for column in self.unnamed if not any(self.layout.sample(column))}
        text = lru_cache(1 << 14, typed=True)(self._text)  # Most cells repeat another.
        rows = ((line, list(map(text, cells))) for line, cells in self.grid.rows.items())
        self.lines = list(self.layout.block(rows, (), 1.0).lines)
        # Only now, or a title or a note that is merged across the table would look like one of its rows.
        self.grid.fill_merged(self.lines, set(range(len(names))) - self.unused)
        self.attributes = [Attribute(name or f"column{c + 1}", self._kind(c)) for c, name in enumerate(names)]
        self.check_names(self.layout.first_line)

    def blocks(self, wanted: Collection[int], as_text: Collection[int]) -> Iterator[Block]:
        data = set(self.lines)
        for line, column in self.grid.unsaved:
            if column is not None and column in wanted and line in data:
                cause = f"the formulas in {self.attributes[column].name!r} have no saved values"
                raise DataError(f"{cause}; {_RECALCULATE}, or use --ignore", self.source, line)
        yield Block({column: self._column(column, column in as_text) for column in wanted}, self.lines, None, 1.0)

    def _cells(self, column: int) -> list[Any]:
        rows = self.grid.rows
        return [rows[line][column] for line in self.lines]

    def _kind(self, column: int) -> Kind:
        types = {type(cell) for cell in self._cells(column) if cell != ""}
        if types and types <= {float, int} and not is_number(self.layout.names[column]):
            return Kind.NUMERIC
        return Kind.TIME if types and types <= {time, timedelta} else Kind.STRING

    def _column(self, column: int, as_text: bool) -> Column:
        cells, kind = self._cells(column), self.attributes[column].kind
        if as_text or kind is Kind.STRING:
            return TextColumn.of(map(self._text, cells))
        if kind is Kind.TIME:
            return np.array([np.nan if cell == "" else _milliseconds(cell) for cell in cells])
        return _shown(cells)

    def _text(self, cell: Any) -> str:
        if type(cell) is str:
            return cell
        if isinstance(cell, float):
            return f"{cell:.15g}".replace(".", self.decimal or ".")  # A spreadsheet shows no more digits.
        if isinstance(cell, bool):
            return str(cell).upper()
        return cell.isoformat(timespec="milliseconds").removesuffix(".000") if isinstance(cell, datetime) else str(cell)


def _milliseconds(cell: time | timedelta) -> float:
    span = cell if isinstance(cell, timedelta) else datetime.combine(datetime.min, cell) - datetime.min
    return float(round(span / timedelta(milliseconds=1)))


def _shown(cells: list[Any]) -> Floats:
    """Round to the 15 digits that a spreadsheet shows."""
    values = np.array([np.nan if cell == "" else cell for cell in cells], np.float64)
    with np.errstate(over="ignore"):
        long = (np.abs(values) >= 1e7) | (np.abs(values.round(8) - values) > 0)
    values[long] = [float(f"{value:.15g}") for value in values[long].tolist()]
    return finite(values)
