"""The one sort: each number replaced by its position among the column's distinct values."""

from typing import NamedTuple

import numpy as np

from treecli.kernels.arrays import Floats, IntGrid, Ints, NDArray
from treecli.kernels.table.ranks import assign_ranks, merge_ties, recode, sort_keys

MANY_TIES = 8  # From this many rows for each value, it is quicker to sort only the distinct values.
CELLS_AT_ONCE = 200_000  # Ranking sparse columns takes about 60 bytes for each listed cell.


class SparseColumn(NamedTuple):
    """A column of numbers that are 0 in all but the listed rows. Of zeros, only -0.0 is ever listed."""

    rows: Ints
    numbers: Floats
    length: int

    def dense(self) -> Floats:
        numbers = np.zeros(self.length)
        numbers[self.rows] = self.numbers
        return numbers


def distinct_values[Scalar: np.generic](values: NDArray[Scalar]) -> NDArray[Scalar]:
    """The distinct values, rising, of an array without NaN. `np.unique` is slower, and takes 10 ms in imports."""
    ordered = np.sort(values)
    return np.append(ordered[:1], ordered[1:].compress(ordered[1:] != ordered[:-1]))


def rank_sparse(columns: dict[int, SparseColumn], codes: IntGrid) -> dict[int, Floats]:
    """Fill in the columns' lines of `codes`, and return each column's distinct values.

    A column may list only a few numbers, so a call of `rank` for each would be slow. They are taken in batches.
    """
    batches = np.cumsum([len(column.rows) for column in columns.values()]) // CELLS_AT_ONCE
    distinct: dict[int, Floats] = {}
    for positions in np.split(np.array(list(columns)), np.flatnonzero(np.diff(batches)) + 1):
        distinct |= _rank_together({position: columns[position] for position in positions.tolist()}, codes)
    return distinct


def _rank_together(columns: dict[int, SparseColumn], codes: IntGrid) -> dict[int, Floats]:
    """Rank all the numbers, and then the pairs (column, rank). A column's ranks are its pairs', counted from 0."""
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
