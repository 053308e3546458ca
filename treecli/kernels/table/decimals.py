"""Reading a decimal number from text, correctly rounded, for ARFF and CSV alike."""

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import Bits, Flag, Index, Long, Text
    from treecli.kernels.table.constants import HARD_TO_ROUND, NOT_READ, READ

POWERS = np.array([float(10**exponent) for exponent in range(23)])  # These are all that are exact.


class DecimalScanner:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.powers = POWERS
        self.point = self.end = 0
        self.value = 0.0

    def scan(self, start: Index, limit: Index, mark: Index) -> Index:
        """Read the number that begins at `start`, which is below `limit`, with the byte `mark` as its decimal point.

        If it is READ, `value` has it. Its whole part ends at `point`, and all of it at `end`.
        """
        negative: Flag = self.text[start] == ord("-")
        first: Index = start + negative
        position: Index = first
        mantissa: Bits = 0
        while position < limit and _is_digit(self.text[position]):
            mantissa = 10 * mantissa + (self.text[position] - ord("0"))
            position += 1
        point: Index = position
        digits: Index = point - first
        decimals: Index = 0
        if position < limit and self.text[position] == mark:
            position += 1
            while mantissa == 0 and position < limit and self.text[position] == ord("0"):
                position += 1  # Leading zeros take no room in the mantissa.
            digits -= position
            while position < limit and _is_digit(self.text[position]):
                mantissa = 10 * mantissa + (self.text[position] - ord("0"))
                position += 1
            digits += position
            decimals = position - point - 1
        if digits + decimals == 0:
            return NOT_READ
        if position + 1 < limit and self.text[position] | 32 == ord("e"):
            sign = self.text[position + 1]
            after: Index = position + 1 + (sign == ord("+") or sign == ord("-"))
            exponent: Index = 0
            while after < limit and _is_digit(self.text[after]) and exponent < 1000:
                exponent = 10 * exponent + self.text[after] - ord("0")
                after += 1
                position = after
            decimals += exponent if sign == ord("-") else -exponent
        self.point, self.end = point, position
        if digits > 19 or mantissa >> 62 or not 0 <= decimals <= 22:
            return HARD_TO_ROUND
        power: float = self.powers[decimals]
        value: float = _divided(mantissa, power) if mantissa >> 53 else cython.cast(Long, mantissa) / power
        self.value = value * (1 - 2 * negative)
        return READ


def _is_digit(byte: Index) -> Flag:
    return ord("0") <= byte <= ord("9")


def _divided(mantissa: Bits, power: float) -> float:
    """For a mantissa too long for a double: correct the quotient by its exact remainder (Dekker's product)."""
    low_bits: Long = mantissa & 0x7FF
    high: float = cython.cast(Long, mantissa) - low_bits
    quotient = high / power
    q_high = quotient * 134217729 - (quotient * 134217729 - quotient)
    p_high = power * 134217729 - (power * 134217729 - power)
    q_low, p_low, product = quotient - q_high, power - p_high, quotient * power
    error = q_high * p_high - product + q_high * p_low + q_low * p_high + q_low * p_low
    return quotient + (high - product - error + low_bits) / power
