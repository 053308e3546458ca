"""Turning the fields that pyarrow cut from a CSV file into numbers and codes."""

import cython
import numpy as np

if not cython.compiled:
    from math import nan as NAN

    from treecli.kernels.arrays import Bits, ByteGrid, Flag, FloatGrid, Index, IntGrid, Ints, Long, Text
    from treecli.kernels.tokens import _divided

POWERS = np.array([float(10**exponent) for exponent in range(23)])  # all that are exact


class Fields:
    """Field i is `text[starts[i]:starts[i + 1]]`. Methods take the numbers of fields, in grids by column and row."""

    def __init__(self, text: Text, starts: Ints) -> None:
        self.text = text
        self.starts = starts
        self.value = 0.0

    def read_numbers(self, fields: IntGrid, mark: Index, values: FloatGrid, outcomes: ByteGrid) -> int:
        """Read plainly spelled numbers with the decimal `mark`, and a blank as NaN. Return how many fields are left.

        A field's outcome is 0 if it was read, 1 for a plain number that is hard to round, and 2 for anything else.
        """
        left: Index = 0
        with cython.nogil:
            for column in range(fields.shape[0]):
                for row in range(fields.shape[1]):
                    field = fields[column, row]
                    outcome = self._read_number(self.starts[field], self.starts[field + 1], mark)
                    values[column, row] = self.value
                    outcomes[column, row] = outcome
                    left += outcome > 0
        return left

    def _read_number(self, start: Index, end: Index, mark: Index) -> Index:
        self.value = NAN
        while start < end and self.text[start] == 32:
            start += 1
        if start == end:
            return 0
        while self.text[end - 1] == 32:
            end -= 1
        negative: Flag = self.text[start] == 45
        first: Index = start + negative
        position: Index = first
        mantissa: Bits = 0
        while position < end and 48 <= self.text[position] <= 57:
            mantissa = 10 * mantissa + (self.text[position] - 48)
            position += 1
        digits: Index = position - first
        if digits > 1 and (self.text[first] == 48 or (digits > 15 and position == end)):
            return 2  # a code such as 007, or an identifier too long for a double
        decimals: Index = 0
        if position < end and self.text[position] == mark:
            position += 1
            point: Index = position
            while mantissa == 0 and position < end and self.text[position] == 48:
                position += 1
            first = position
            while position < end and 48 <= self.text[position] <= 57:
                mantissa = 10 * mantissa + (self.text[position] - 48)
                position += 1
            decimals = position - point
            digits += position - first
        if digits + decimals == 0:
            return 2
        if position + 1 < end and self.text[position] | 32 == 101:
            sign = self.text[position + 1]
            position += 2 if position + 2 < end and (sign == 43 or sign == 45) else 1
            exponent: Index = 0
            while position < end and 48 <= self.text[position] <= 57 and exponent < 1000:
                exponent = 10 * exponent + self.text[position] - 48
                position += 1
            decimals += exponent if sign == 45 else -exponent
        if position < end:
            return 2
        if digits > 19 or mantissa >> 62 or not 0 <= decimals <= 22:
            return 1
        value: float = (
            _divided(mantissa, POWERS[decimals]) if mantissa >> 53 else cython.cast(Long, mantissa) / POWERS[decimals]
        )
        self.value = value * (1 - 2 * negative)
        return 0

    def encode(self, fields: Ints, codes: Ints, firsts: Ints) -> int:
        """Give equal texts the same code, in order of appearance. List the `firsts` of each, and return how many."""
        width: Index = (2 * len(fields) + 1).bit_length()
        table: Ints = np.zeros(1 << width, np.int32)  # a hash table of 1 + the code
        mask: Bits = 0xFFFFFFFFFFFFFFFF
        spread: Bits = 0x9E3779B97F4A7C15
        count: Index = 0
        with cython.nogil:
            for row in range(fields.shape[0]):
                field = fields[row]
                key: Bits = 0
                for i in range(self.starts[field], self.starts[field + 1]):
                    key = (key * 257 + self.text[i]) & mask
                place: Index = ((key * spread) & mask) >> (64 - width)
                while table[place] and not self._are_equal(field, firsts[table[place] - 1]):
                    place = (place + 1) & (table.shape[0] - 1)
                if not table[place]:
                    firsts[count] = field
                    count += 1
                    table[place] = count
                codes[row] = table[place] - 1
        return count

    def _are_equal(self, field: Index, other: Index) -> Flag:
        i: Index = self.starts[field]
        end: Index = self.starts[field + 1]
        offset: Index = self.starts[other] - i
        if self.starts[other + 1] != end + offset:
            return False
        while i < end and self.text[i] == self.text[i + offset]:
            i += 1
        return i == end

    def count_filled(self, fields: IntGrid, filled: Ints) -> None:
        """For each row, count the columns up to the last that is not blank."""
        with cython.nogil:
            for row in range(fields.shape[1]):
                columns: Index = fields.shape[0]
                while columns and self._is_blank(fields[columns - 1, row]):
                    columns -= 1
                filled[row] = columns

    def _is_blank(self, field: Index) -> Flag:
        """Whether it has only white space, which includes the two bytes of a no-break space."""
        i: Index = self.starts[field]
        while i < self.starts[field + 1] and (self.text[i] <= 32 or self.text[i] == 0xC2 or self.text[i] == 0xA0):
            i += 1
        return i == self.starts[field + 1]

    def write_lines(self, fields: Ints, lines: Text) -> None:
        """Copy each field into `lines`, with a line end after it."""
        end: Index = 0
        with cython.nogil:
            for row in range(fields.shape[0]):
                for i in range(self.starts[fields[row]], self.starts[fields[row] + 1]):
                    lines[end] = self.text[i]
                    end += 1
                lines[end] = 10
                end += 1
