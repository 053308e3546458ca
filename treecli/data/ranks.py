"""The one sort: each number replaced by its position among the column's distinct values."""

from typing import NamedTuple

import numpy as np

from treecli.kernels.arrays import Floats, IntGrid, Ints, NDArray, Scalar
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


def rank_sparse(columns: dict[int, SparseColumn], codes: IntGrid) -> dict[int, Floats]:
    """Do what `rank` does for many columns at once, since each may list only a few numbers.

    The numbers are ranked all together, and then the pairs of a column and such a rank.
    """
    positions, sizes = np.array(list(columns)), np.array([len(column.rows) for column in columns.values()])
    with_zeros, listed = positions[sizes < codes.shape[1]], sizes.sum()  # One 0 stands for all the rows not listed.
    owners = np.append(np.repeat(positions, sizes), with_zeros)
    ranks = np.empty(len(owners), np.int32)
    values = rank(np.concatenate([*(column.numbers for column in columns.values()), np.zeros(len(with_zeros))]), ranks)
    pairs = rank(np.where(ranks < 0, np.nan, owners * len(values) + ranks), ranks).astype(np.int64)
    starts = pairs.searchsorted(np.arange(len(codes) + 1) * len(values))
    ranks[ranks >= 0] -= starts[owners[ranks >= 0]]
    codes[with_zeros] = ranks[listed:, None]
    codes[owners[:listed], np.concatenate([column.rows for column in columns.values()])] = ranks[:listed]
    distinct, bounds = values[pairs % max(len(values), 1)], starts.tolist()
    return {position: distinct[bounds[position] : bounds[position + 1]] for position in columns}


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
