"""The instance table that every reader yields and every learner takes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from treecli.data.schema import Schema
from treecli.kernels.arrays import FloatGrid, Floats, IntGrid, Ints, NDArray

MISSING_CODE = -1


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length. The arrays are C-contiguous and writable, as kernels require, but nothing writes."""

    schema: Schema
    numbers: FloatGrid  # [slot, row], numbers and dates; NaN is missing
    codes: IntGrid  # [slot, row], positions in the attribute's labels; MISSING_CODE is missing
    weights: Floats  # finite and not negative
    source: str = "data"  # how messages name where it came from
    groups: Ints | None = None  # numbered from 0; the rows of a group stay in one fold

    def __len__(self) -> int:
        return len(self.weights)

    def column(self, position: int) -> NDArray[Any]:
        """The numbers or the codes of one attribute."""
        grid = self.numbers if self.schema.attributes[position].is_number else self.codes
        column: NDArray[Any] = grid[self.schema.slots[position]]
        return column

    @property
    def classes(self) -> Ints:
        assert self.schema.target is not None, "this table was read without a class"
        return self.column(self.schema.target)

    def all_rows(self) -> Ints:
        return np.arange(len(self), dtype=np.int32)
