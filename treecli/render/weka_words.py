"""Numbers as Weka spells them."""

import math

import numpy as np

from treecli.data.schema import Attribute, Kind
from treecli.render.words import value_text


def full(value: float) -> str:
    """Java's spelling: at least one decimal, and an exponent outside 0.001 to 10,000,000."""
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(float(value) + 0.0)
    digits, _, exponent = np.format_float_scientific(value, trim="0").partition("e")
    return f"{digits}E{int(exponent)}"


def fixed(value: float, decimals: int) -> str:
    """At most that many decimals, with halves rounded away from zero."""
    if math.isnan(value):
        return "NaN"
    text = f"{math.nextafter(value, math.copysign(math.inf, value)) if abs(value) < 1e9 else value:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def threshold(attribute: Attribute, value: float) -> str:
    """Without an exponent. The value is one that has been shortened already."""
    if attribute.kind is Kind.DATE:
        return value_text(attribute, value)
    return np.format_float_positional(value + 0.0, trim="-")
