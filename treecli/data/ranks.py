"""The one sort: each number replaced by its position among the column's distinct values."""

from typing import NamedTuple

import numpy as np

from treecli.kernels.arrays import Floats, Ints, NDArray, Scalar
from treecli.kernels.table.ranks import assign_ranks, merge_ties, recode, sort_keys

MANY_TIES = 8  # From this many rows for each value, it is quicker to sort only the distinct values.


class SparseColumn(NamedTuple):
    """A column of numbers that are 0 in all but the listed rows. A zero that is listed is -0.0."""

    rows: Ints
    numbers: Floats
    length: int

    def dense(self) -> Floats:
        numbers = np.zeros(self.length)
        numbers[self.rows] = self.numbers
        return numbers


def distinct_values(values: NDArray[Scalar]) -> NDArray[Scalar]:
    """Do what `np.unique` does where there is no NaN. That takes 10 ms to import `numpy.ma`, and hashes slowly."""
    ordered = np.sort(values)
    return np.append(ordered[:1], ordered[1:].compress(ordered[1:] != ordered[:-1]))


def rank_sparse(column: SparseColumn, ranks: Ints) -> Floats:
    """Like `rank`. One 0 stands for all the rows that are not listed."""
    listed = len(column.rows)
    numbers = np.zeros(min(listed + 1, column.length))
    numbers[:listed], own = column.numbers, np.empty(len(numbers), np.int32)
    distinct = rank(numbers, own)
    ranks.fill(own[-1])
    ranks[column.rows] = own[:listed]
    return distinct


def rank(numbers: Floats, ranks: Ints) -> Floats:
    """Fill in `ranks`, with -1 for NaN, and return the distinct values, rising."""
    room = len(numbers) // MANY_TIES
    if room <= 100:
        return _sort(numbers, ranks)
    distinct = np.empty(room)
    count = merge_ties(numbers.view(np.int64), distinct.view(np.int64), ranks)
    if count < 0:
        return _sort(numbers, ranks)
    distinct_ranks = np.empty(count, np.int32)
    values = _sort(distinct[:count], distinct_ranks)
    recode(ranks, distinct_ranks)
    return values


def _sort(numbers: Floats, ranks: Ints) -> Floats:
    row_mask = (1 << len(numbers).bit_length()) - 1
    keys = np.empty(len(numbers), np.int64)
    keys = keys[: sort_keys(numbers, numbers.view(np.int64), row_mask, keys, ranks)]
    values = np.empty(len(keys))
    if not len(keys):
        return values
    keys.sort()
    size = assign_ranks(numbers, keys, row_mask, values, ranks)
    if size < 0:
        size = assign_ranks(numbers, np.argsort(numbers)[: len(keys)], row_mask, values, ranks)
    return values[:size]
