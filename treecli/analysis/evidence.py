"""What the bins of an attribute say about the positive class, in the terms of credit scoring."""

from typing import NamedTuple

import numpy as np

from treecli.data.table import Table
from treecli.kernels.arrays import FloatGrid, Floats
from treecli.models.cuts import Bins

ADDED_TO_PURE_BINS = 0.5  # Without it, a bin that lacks either kind of row would have an infinite weight of evidence.


class Evidence(NamedTuple):
    """The arrays go by bin. A bin without labelled rows has NaN."""

    rates: Floats
    weights: Floats  # Each is ln(the bin's share of the positive rows / its share of the others).
    information_value: float


def bin_counts(bins: Bins, name: str, table: Table) -> FloatGrid:
    """[bin, class]: the rows' weight. The last bin is for missing values, and the last class for rows without one."""
    has_classes = table.schema.target is not None and bool(table.schema.classes)
    height, width = len(bins.cuts) + 2, len(table.schema.classes) + 1 if has_classes else 1
    codes = bins.codes(table.column(table.schema.positions[name])) % height
    cells = codes * width + (table.classes % width if has_classes else 0)
    return np.bincount(cells, table.weights, height * width).astype(np.float64).reshape(height, width)


def evidence(counts: FloatGrid, positive: int) -> Evidence:
    """`counts` are as `bin_counts` gives them."""
    rows = counts[:, :-1].sum(axis=1)
    both = np.array([counts[:, positive], np.delete(counts[:, :-1], positive, axis=1).sum(axis=1)])
    totals = both.sum(axis=1, keepdims=True)
    shares = (both + ADDED_TO_PURE_BINS * (both.min(axis=0) == 0)) / np.where(totals > 0, totals, np.nan)
    weights = np.where(rows > 0, np.log(shares[0] / shares[1]), np.nan)
    value = float(((shares[0] - shares[1]) * weights)[rows > 0].sum())
    return Evidence(both[0] / np.where(rows > 0, rows, np.nan), weights, value)
