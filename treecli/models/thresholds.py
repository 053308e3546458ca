"""Thresholds as people read them."""

import numpy as np

from treecli.kernels.arrays import Floats

SCALES = np.array([[float(10**decimals)] for decimals in range(6, 23)])  # Higher powers of ten are not exact.


def shortened(thresholds: Floats, values: Floats) -> Floats:
    """Round each to six decimals, or as many more as it takes for `x <= threshold` to hold for the same `values`.

    `values` are distinct and rising.
    """
    place = np.searchsorted(values, thresholds, side="right")
    below, above = np.full(len(place), -np.inf), np.full(len(place), np.inf)  # These are the values on either side.
    below[place > 0], above[place < len(values)] = values[place[place > 0] - 1], values[place[place < len(values)]]
    shown = thresholds.copy()
    pending = np.arange(len(thresholds))
    for scales in SCALES[:1], SCALES[1:]:  # Six decimals are enough for most, and the rest try all others at once.
        own = thresholds[pending]
        with np.errstate(over="ignore", invalid="ignore"):
            rounded = np.rint(own * scales) / scales
        fits = (below[pending] <= rounded) & (rounded < above[pending])
        fits &= (np.abs(rounded) < 1e9) & ((rounded != 0) | (own == 0))
        found = fits.any(axis=0)
        shown[pending[found]] = rounded[fits.argmax(axis=0)[found], found]
        if not len(pending := pending[~found]):
            break
    return shown
