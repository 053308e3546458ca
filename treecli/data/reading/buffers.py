"""Joining blocks into whole columns, with little more memory than the result takes."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np

from treecli.data.formats.reader import Cells, TextColumn
from treecli.data.ranks import SparseColumn
from treecli.kernels.arrays import Ints, NDArray
from treecli.support.memory import OWN_MAPPING


class ColumnBuffer:
    """Columns that are filled a block of rows at a time. A few share each array, which can be freed alone."""

    def __init__(self, columns: int, dtype: type) -> None:
        self._columns: list[NDArray[Any]] = [np.empty(0, dtype)] * columns
        self._dtype = dtype
        self._capacity = self.rows = 0

    def append(self, columns: Sequence[NDArray[Any] | None], rows: int, expected_rows: int) -> None:
        """A column that is None is no longer of interest, and stays unfilled."""
        end = self.rows + rows
        if end > self._capacity:
            self._capacity = max(expected_rows, end, self._capacity * 9 // 8)
            together = OWN_MAPPING // (self._capacity * np.dtype(self._dtype).itemsize) + 1
            for first in range(0, len(self._columns), together):
                old = self._columns[first : first + together]
                band: NDArray[Any] = np.empty((len(old), self._capacity), self._dtype)
                band[:, : self.rows] = [column[: self.rows] for column in old]
                self._columns[first : first + together] = band
        for target, column in zip(self._columns, columns, strict=True):
            if column is not None:
                target[self.rows : end] = column
        self.rows = end

    def finish(self) -> list[NDArray[Any]]:
        columns, self._columns = self._columns, []
        return [column[: self.rows] for column in columns]


class SparseBuffer:
    """Columns of numbers that keep none of their zeros."""

    def __init__(self) -> None:
        self._parts: list[Cells] = []

    def append(self, cells: Cells, first_row: int) -> None:
        kept = cells.numbers.view(np.int64) != 0  # This keeps -0.0.
        self._parts.append(Cells(cells.columns[kept], first_row + cells.rows[kept], cells.numbers[kept]))

    def finish(self, wanted: Sequence[int], length: int) -> dict[int, SparseColumn]:
        if not self._parts:
            return {}
        columns, rows, numbers = map(np.concatenate, zip(*self._parts, strict=True))
        self._parts.clear()
        order = np.argsort(columns, kind="stable")
        columns, rows, numbers = columns[order], rows[order], numbers[order]
        starts, ends = columns.searchsorted(wanted), columns.searchsorted(wanted, "right")
        runs = map(slice, starts.tolist(), ends.tolist(), strict=True)
        return {column: SparseColumn(rows[run], numbers[run], length) for column, run in zip(wanted, runs, strict=True)}


class Vocabulary:
    """The texts of one column over all its blocks."""

    def __init__(self) -> None:
        self._positions: dict[str, int] = {}
        self._last: tuple[Sequence[str], Ints | None] = ((), None)

    @property
    def texts(self) -> list[str]:
        return list(self._positions)

    def codes(self, content: TextColumn) -> Ints:
        if content.texts is not self._last[0]:
            positions = self._positions
            mapping = np.array([positions.setdefault(text, len(positions)) for text in content.texts], np.int32)
            self._last = content.texts, None if (mapping == np.arange(len(mapping))).all() else mapping
        codes: Ints = content.codes if self._last[1] is None else content.recoded(self._last[1])
        return codes


class Lines(Sequence[int]):
    """The line of each row of several blocks."""

    def __init__(self) -> None:
        self._starts = [0]
        self._blocks: list[Sequence[int] | Ints] = []

    def append(self, lines: Sequence[int] | Ints) -> None:
        if len(lines) and lines[-1] - lines[0] == len(lines) - 1:
            lines = range(lines[0], lines[-1] + 1)
        self._blocks.append(lines)
        self._starts.append(self._starts[-1] + len(lines))

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, row: Any) -> Any:
        block = bisect_right(self._starts, row) - 1
        return int(self._blocks[block][row - self._starts[block]])
