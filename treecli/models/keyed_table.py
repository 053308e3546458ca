"""Rows that are about to go down many trees."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from treecli.data.table import Table
from treecli.kernels.arrays import Ints, LongGrid
from treecli.kernels.tree.descent import fill_keys

MOST_ATTRIBUTES = 1_000  # A row of a wider table meets few of them, so keys for all would only fill the memory.


@dataclass(eq=False, repr=False, kw_only=True)
class KeyedTable(Table):
    """A table that also has its cells as the `keys` of `kernels.tree.descent`, by which trees predict faster."""

    keys: LongGrid

    @classmethod
    def of_rows(cls, table: Table, rows: Ints) -> Self:
        """Return a copy of some rows, which are numbered afresh."""
        codes, keys = table.codes.take(rows, axis=1), np.empty((len(rows), len(table.codes)), np.int64)
        is_number = np.array([attribute.is_number for attribute in table.schema.attributes], np.int32)
        fill_keys(codes, table.numbers.view(np.int64), table.starts, is_number, keys)
        return cls(table.schema, codes, table.numbers, table.starts, table.ranked, table.weights[rows], keys=keys)


def for_many_trees(table: Table, rows: Ints) -> tuple[Table, Ints]:
    """Return the table in which trees find those rows fastest, and their numbers there."""
    if len(table.codes) > MOST_ATTRIBUTES:
        return table, rows
    return KeyedTable.of_rows(table, rows), np.arange(len(rows), dtype=np.int32)
