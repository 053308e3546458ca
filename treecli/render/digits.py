"""Figures in the unit of a numeric target, with as many digits as its scale calls for."""

import math
import sys
from collections.abc import Callable

import numpy as np

from treecli.data.parsing.numbers import number_text
from treecli.kernels.arrays import Floats, NDArray
from treecli.render.words import figure

ROUNDING = 1e-13  # A figure below this share of the deviation is rounding error. One outlier can make that huge.


class Digits:
    """Figures end at the third digit of the target's standard deviation, or at the second of their own if finer.

    So a target near 1e9 keeps its decimals, one near 1e-9 is not shown as 0, and in a skewed target the small
    values stay apart. The digits before the point are never rounded away.
    """

    def __init__(self, mean: float, deviation: float) -> None:
        self.scale = deviation or abs(mean) * 1e-9 or 1.0  # A constant target keeps a dozen digits.
        self.decimals = decimals_for(self.scale, 3)

    def mean(self, value: float, deviation: float) -> str:
        return self._rounded(value, deviation or abs(value) / 10)

    def spread(self, value: float) -> str:
        """A standard deviation, or an error."""
        return self._rounded(value, value)

    def means(self, values: Floats, deviations: Floats) -> NDArray[np.object_]:
        return self._each(values, np.where(deviations > 0, deviations, np.abs(values) / 10))

    def spreads(self, values: Floats) -> NDArray[np.object_]:
        return self._each(values, values)

    def _each(self, values: Floats, spreads: Floats) -> NDArray[np.object_]:
        """A large tree has few different figures, so only one of those that round alike is written out."""
        with np.errstate(all="ignore"):
            own = np.where(spreads > ROUNDING * self.scale, 1 - np.floor(np.log10(spreads)), self.decimals)
            decimals = np.maximum(own, max(self.decimals, 0))
            scaled = values * 10**decimals
            # Near a half, only the exact value can say which way a figure rounds.
            is_clear = (np.abs(scaled - np.rint(scaled)) < 0.49) & (np.abs(scaled) < 1e12)
            # A key packs the digits with the number of decimals. An unclear figure gets a key of its own.
            keys = np.where(is_clear, 1024 * np.rint(scaled) + decimals, np.arange(len(values)) + 0.5)
        distinct, inverse = np.unique(keys, return_inverse=True)
        chosen = np.empty(len(distinct), np.intp)
        chosen[inverse] = np.arange(len(inverse))
        texts = map(self._rounded, values[chosen].tolist(), spreads[chosen].tolist(), strict=True)
        return np.array(list(texts), object)[inverse]

    def squared(self, value: float) -> str:
        """A variance, or a mean squared error."""
        return rounded_text(value, decimals_for(value, 4)) if value > (ROUNDING * self.scale) ** 2 else "0"

    def _rounded(self, value: float, spread: float) -> str:
        own = decimals_for(spread, 2) if spread > ROUNDING * self.scale else self.decimals
        return rounded_text(value, max(self.decimals, own))


def aligned_to(scale: float, digits: int = 4) -> Callable[[float], str]:
    """How to write figures that are to be compared or added up: they end where `scale` has so many digits.

    If that takes an exponent, they share it, but for those of a higher order than `scale`.
    """
    is_plain, decimals = -6 <= -decimals_for(scale, 1) <= 12, max(decimals_for(scale, digits), 0)

    def text(value: float) -> str:
        if is_plain or not math.isfinite(value):
            return figure(value, decimals)
        exponent = -decimals_for(max(scale, abs(value), sys.float_info.min), 1)
        return f"{figure(value / 10.0**exponent, digits - 1)}e{exponent}"

    return text


def decimals_for(value: float, digits: int) -> int:
    """The decimals that give a positive value that many significant digits."""
    return digits - 1 - math.floor(math.log10(value)) if 0 < value < math.inf else 0


def rounded_text(value: float, decimals: int) -> str:
    """Round to at least whole numbers, unless the value is so large that it is written with an exponent."""
    if math.isnan(value):
        return "?"
    if abs(value) > 1e308:  # Rounding up would overflow.
        return number_text(value)
    return number_text(round(float(value), max(decimals, 0) if abs(value) < 1e16 else decimals))
