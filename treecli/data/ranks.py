"""The one sort: each number replaced by its position among the column's distinct values."""

from typing import NamedTuple

import numpy as np

from treecli.kernels.arrays import Floats, Ints
from treecli.kernels.columns import assign_ranks, sort_keys


class Ranked(NamedTuple):
    ranks: Ints  # by row; len(values) where the number is missing
    values: Floats  # distinct and rising


def rank(numbers: Floats) -> Ranked:
    row_mask = (1 << len(numbers).bit_length()) - 1
    keys = np.empty(len(numbers), np.int64)
    keys = keys[: sort_keys(numbers, numbers.view(np.int64), row_mask, keys)]
    ranks = np.zeros(len(numbers), np.int32)
    if not len(keys):
        return Ranked(ranks, np.empty(0))
    keys.sort()
    values = np.empty(len(keys))
    size = assign_ranks(numbers, keys, row_mask, values, ranks)
    if size < 0:
        size = assign_ranks(numbers, np.argsort(numbers)[: len(keys)], row_mask, values, ranks)
    if len(keys) < len(numbers):
        ranks[np.isnan(numbers)] = size
    return Ranked(ranks, values if size == len(values) else values[:size].copy())
