"""Joining blocks into whole columns, with little more memory than the result takes."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np

from treecli.data.formats.sheet import LARGEST, Words
from treecli.kernels.arrays import Ints, NDArray


class Stack:
    """A [column, row] grid that is filled a block of rows at a time."""

    def __init__(self, columns: int, dtype: type, finite: bool = False) -> None:
        self._grid: NDArray[Any] = np.empty((columns, 0), dtype)
        self._finite = finite
        self.rows = 0

    def append(self, columns: Sequence[NDArray[Any]] | NDArray[Any], rows: int, expected_rows: int) -> None:
        end = self.rows + rows
        if end > self._grid.shape[1]:
            larger = np.empty((len(self._grid), max(expected_rows, end)), self._grid.dtype)
            larger[:, : self.rows] = self._grid[:, : self.rows]
            self._grid = larger
        for target, column in zip(self._grid[:, self.rows : end], columns, strict=True):
            target[:] = column
        if self._finite:
            self._grid[:, self.rows : end].clip(-LARGEST, LARGEST, out=self._grid[:, self.rows : end])
        self.rows = end

    def finish(self) -> NDArray[Any]:
        """Close the gaps between the columns in place."""
        grid, rows = self._grid, self.rows
        flat = grid.reshape(-1)
        for column in range(1, len(grid) if rows < grid.shape[1] else 0):
            flat[column * rows : (column + 1) * rows] = grid[column, :rows]
        return flat[: len(grid) * rows].reshape(len(grid), rows)


class Vocabulary:
    """The texts of one column over all its blocks."""

    def __init__(self) -> None:
        self._positions: dict[str, int] = {}
        self._last: tuple[Sequence[str], Ints | None] = ((), None)

    @property
    def texts(self) -> list[str]:
        return list(self._positions)

    def codes(self, words: Words) -> Ints:
        if words.texts is not self._last[0]:
            positions = self._positions
            mapping = np.array([positions.setdefault(text, len(positions)) for text in words.texts], np.int32)
            self._last = words.texts, None if (mapping == np.arange(len(mapping))).all() else mapping
        codes: Ints = words.codes if self._last[1] is None else words.spread(self._last[1], -1)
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
