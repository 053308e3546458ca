"""Thresholds as people read them."""

import numpy as np

from treecli.kernels.arrays import Floats
from treecli.kernels.table.rounding import round_between


def shortened(thresholds: Floats, values: Floats) -> Floats:
    """Round each to six decimals, or as many more as it takes for `x <= threshold` to hold for the same `values`.

    `values` are distinct and rising.
    """
    shown, values = np.array(thresholds, np.float64), np.require(values, np.float64, ["C", "W"])
    round_between(shown, values, values.searchsorted(shown, "right").astype(np.int64, copy=False))
    return shown
