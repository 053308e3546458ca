"""Rounding thresholds without moving them past a value."""

import cython

if not cython.compiled:
    from numpy import rint

    from treecli.kernels.arrays import Flag, Floats, Longs


def round_between(thresholds: Floats, values: Floats, places: Longs) -> None:
    """Round each in place, to the fewest decimals from six on that keep it at its place among the rising `values`."""
    with cython.nogil:
        for i in range(thresholds.shape[0]):
            own, place = thresholds[i], places[i]
            scale: float = 1e6
            while scale <= 1e22 and abs(own) < 1e9:  # Higher powers of ten are not exact.
                rounded: float = rint(own * scale) / scale
                stays_above: Flag = place == 0 or values[place - 1] <= rounded
                if stays_above and (place == values.shape[0] or rounded < values[place]) and (rounded != 0 or own == 0):
                    thresholds[i] = rounded
                    break
                scale *= 10
