"""Thresholds as people read them."""

import numpy as np

from treecli.kernels.arrays import Floats

SCALES = np.array([[float(10**decimals)] for decimals in range(6, 23)])  # Higher powers of ten are not exact.


def shortened(thresholds: Floats, values: Floats) -> Floats:
    """Round each to six decimals, or as many more as it takes for `x <= threshold` to hold for the same `values`.

    `values` are distinct and rising.
    """
    below = np.searchsorted(values, thresholds, side="right")
    shown = thresholds.copy()
    pending = np.arange(len(thresholds))
    for scales in SCALES[:1], SCALES[1:]:  # Six decimals are enough for most, and the rest try all others at once.
        own = thresholds[pending]
        with np.errstate(over="ignore", invalid="ignore"):
            rounded = np.rint(own * scales) / scales
        fits = np.searchsorted(values, rounded, side="right") == below[pending]
        fits &= (np.abs(rounded) < 1e9) & ((rounded != 0) | (own == 0))
        found = fits.any(axis=0)
        shown[pending[found]] = rounded[fits.argmax(axis=0)[found], found]
        pending = pending[~found]
    return shown
