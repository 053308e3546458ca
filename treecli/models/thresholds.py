"""Thresholds as people read them."""

import numpy as np

from treecli.kernels.arrays import Floats
from treecli.models.conditions import Bound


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


def bound(value: float, values: Floats, is_high: bool, inclusive: bool) -> Bound:
    """A rule's bound on an attribute with those training values."""
    if round(value, 6) == value:
        return Bound(value, value, inclusive)
    sign = 1 if inclusive == is_high else -1  # x >= t is -x <= -t
    return Bound(
        value, sign * float(shortened(np.array([sign * value]), values if sign > 0 else -values[::-1])[0]), inclusive
    )
