"""Thresholds as people read them."""

import numpy as np

from treecli.kernels.arrays import Floats


def shortened(thresholds: Floats, values: Floats) -> Floats:
    """Round each to six decimals, or as many more as it takes for `x <= threshold` to hold for the same `values`.

    `values` are distinct and rising.
    """
    below = np.searchsorted(values, thresholds, side="right")
    shown = thresholds.copy()
    pending = np.arange(len(thresholds))
    for decimals in range(6, 23):  # beyond this, powers of ten are not exact
        with np.errstate(over="ignore", invalid="ignore"):
            rounded = np.round(thresholds[pending], decimals)
        fits = np.searchsorted(values, rounded, side="right") == below[pending]
        fits &= np.isfinite(rounded) & (np.abs(rounded) < 1e9) & ((rounded != 0) | (thresholds[pending] == 0))
        shown[pending[fits]] = rounded[fits]
        pending = pending[~fits]
        if not len(pending):
            break
    return shown
