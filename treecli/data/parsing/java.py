"""Numbers as Java, and so Weka, spells them."""

import math

import numpy as np


def full(value: float) -> str:
    """Write a number as Java does: with at least one decimal, and with an exponent outside 0.001 to 10,000,000."""
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(float(value) + 0.0)
    digits, _, exponent = np.format_float_scientific(value, trim="0").partition("e")
    return f"{digits}E{int(exponent)}"


def fixed(value: float, decimals: int) -> str:
    """Write at most that many decimals, with halves rounded away from zero."""
    if math.isnan(value):
        return "NaN"
    if (
        abs(value) < 1e8 and float(value * 2 ** (decimals + 1)).is_integer()
    ):  # It may be a half, which Python rounds to even.
        value = math.nextafter(value, math.copysign(math.inf, value))
    text = f"{value:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text
