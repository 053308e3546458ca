"""Sums, shares, entropy and Gini impurity of class weights. The grower has its own, incremental, forms."""

from functools import reduce
from typing import Any

import numpy as np

from treecli.kernels.arrays import FloatGrid, Floats, Ints


def class_table(codes: Ints, classes: Ints, weights: Floats, class_count: int, size: int = 0) -> FloatGrid:
    """Return the weight of each [code + 1, class], so that the missing values come first."""
    size = max(size, int(codes.max(initial=-1)) + 1) + 1
    cells = np.bincount((codes + 1).astype(np.int64) * class_count + classes, weights, size * class_count)
    return cells.astype(np.float64).reshape(size, class_count)


def entropy(counts: Any) -> Any:
    """Entropy is in bits, and is taken along the last axis."""
    shares = shares_of(counts)
    return 0.0 - totals(shares * np.log2(np.where(shares > 0, shares, 1)))


def gini_impurity(counts: Any) -> Any:
    shares = shares_of(counts)
    return totals(shares * (1 - shares))


def shares_of(counts: Any) -> Any:
    total = totals(counts)
    return counts / np.where(total > 0, total, 1)[..., None]


def totals(counts: Any) -> Any:
    """Sum along the last axis. NumPy is slow to reduce many short rows, and adds up to seven numbers in this order."""
    if counts.ndim == 2 and 1 < counts.shape[1] < 8 and len(counts) > 100:
        return reduce(np.add, counts.T)
    return counts.sum(axis=-1)
