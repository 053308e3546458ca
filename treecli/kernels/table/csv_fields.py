"""Turning the fields that pyarrow cut from a CSV file into numbers, dates and codes."""

import cython
import numpy as np

if not cython.compiled:
    from math import nan as NAN

    from treecli.kernels.arrays import Bits, ByteGrid, Flag, FloatGrid, Index, IntGrid, Ints, Long, Longs, Text
    from treecli.kernels.table.constants import NOT_READ, READ
    from treecli.kernels.table.decimals import DecimalScanner

ISO_SHAPE = np.frombuffer(bytearray(b"0000-00-00T00:00:00.000"), np.uint8)
DAYS_BEFORE = np.cumsum([0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31], dtype=np.int32)  # each month


class Fields:
    """Field i is `text[starts[i]:starts[i + 1]]`. Methods take the numbers of fields, in grids by column and row."""

    def __init__(self, text: Text, starts: Ints) -> None:
        self.text = text
        self.starts = starts
        self.number = DecimalScanner(text)
        self.value = 0.0

    def read_values(self, fields: IntGrid, dates: Flag, mark: Index, values: FloatGrid, outcomes: ByteGrid) -> int:
        """Read ISO dates, or plain numbers with the decimal `mark`, and a blank as NaN. Return how many are left."""
        left: Index = 0
        with cython.nogil:
            for column in range(fields.shape[0]):
                for row in range(fields.shape[1]):
                    start = cython.cast(Index, self.starts[fields[column, row]])
                    end = cython.cast(Index, self.starts[fields[column, row] + 1])
                    while start < end and self.text[start] == ord(" "):
                        start += 1
                    while start < end and self.text[end - 1] == ord(" "):
                        end -= 1
                    self.value = NAN
                    outcome: Index = READ
                    if start < end and (dates or not self._read_short(start, end, mark)):
                        outcome = self._read_date(start, end) if dates else self._read_number(start, end, mark)
                    values[column, row] = self.value
                    outcomes[column, row] = outcome
                    left += outcome != READ
        return left

    def _read_number(self, start: Index, end: Index, mark: Index) -> Index:
        outcome = self.number.scan(start, end, mark)
        if outcome == NOT_READ or self.number.end < end:
            return NOT_READ
        first: Index = start + (self.text[start] == ord("-"))
        digits: Index = self.number.point - first
        if digits > 1 and (self.text[first] == ord("0") or (digits > 15 and self.number.point == end)):
            return NOT_READ  # This is a code such as 007, or an identifier too long for a double.
        if outcome == READ:
            self.value = self.number.value
        return outcome

    def _read_short(self, start: Index, end: Index, mark: Index) -> Flag:
        """Take a number of up to eight bytes after its sign, and say whether it was one.

        A loop over digits mispredicts where each number ends. Here the bytes are one word, and are converted together.
        """
        negative: Flag = self.text[start] == ord("-")
        start += negative
        length: Index = end - start
        if not 0 < length <= 8 or start + 8 > len(self.text):
            return False
        ones: Bits = 0x0101010101010101
        mask: Bits = 0xFFFFFFFFFFFFFFFF
        word: Bits = self._four_bytes(start) | self._four_bytes(start + 4) << 32
        word ^= 48 * ones  # Each digit becomes its value.
        is_code: Flag = ((word & 0xF0FF) == 0) & (length > 1)  # It begins as 007 does.
        word = (word << 8 * (8 - length)) & mask  # The last digit is now the top byte, and zeros come first.
        point: Bits = (((word + 118 * ones) | word) >> 7) & ones  # This is 1 in each byte that is above 9.
        if is_code or point & (point - 1) or word & 255 * point != point * ((mark ^ 48) & 255):
            return False
        if point and length == 1:
            return False
        whole: Bits = point - (point != 0)
        word = (word & ~(whole | 255 * point)) | (word & whole) << 8
        places: Bits = 0x0706050403020100
        decimals: Index = ((point * places) & mask) >> 56
        pairs: Bits = 0x00FF00FF00FF00FF
        fours: Bits = 0x0000FFFF0000FFFF
        word = (10 * word + (word >> 8)) & pairs
        word = (100 * word + (word >> 16)) & fours
        mantissa: Long = 10000 * (word & 0xFFFF) + (word >> 32)
        self.value = mantissa / self.number.powers[decimals] * (1 - 2 * negative)
        return True

    def _four_bytes(self, start: Index) -> Bits:
        """The compiler makes one load of this."""
        first: Bits = self.text[start]
        second: Bits = self.text[start + 1]
        third: Bits = self.text[start + 2]
        fourth: Bits = self.text[start + 3]
        return first | second << 8 | third << 16 | fourth << 24

    def _read_date(self, start: Index, end: Index) -> Index:
        """As milliseconds since 1970. It may end after the day, the minutes, the seconds or any digit of a fraction."""
        length: Index = end - start
        if not (length == 10 or length == 16 or length == 19 or 21 <= length <= 23):
            return NOT_READ
        for i in range(length):
            byte, shape = self.text[start + i], ISO_SHAPE[i]
            is_digit: Flag = ord("0") <= byte <= ord("9")
            if not (is_digit if shape == ord("0") else byte == shape or (shape == ord("T") and byte == ord(" "))):
                return NOT_READ
        year = 100 * self._two_digits(start, end) + self._two_digits(start + 2, end)
        month, day = self._two_digits(start + 5, end), self._two_digits(start + 8, end)
        hour, minute = self._two_digits(start + 11, end), self._two_digits(start + 14, end)
        second = self._two_digits(start + 17, end)
        leap: Flag = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
        if not (year and 1 <= month <= 12 and hour < 24 and minute < 60 and second < 60):
            return NOT_READ
        if not 1 <= day <= DAYS_BEFORE[month] - DAYS_BEFORE[month - 1] + (leap and month == 2):
            return NOT_READ
        past: Long = year - 1
        days: Long = 365 * past + past // 4 - past // 100 + past // 400 - 719162  # which is 1970's first day
        days += cython.cast(Long, DAYS_BEFORE[month - 1]) + (leap and month > 2) + day - 1
        thousandths: Long = 10 * self._two_digits(start + 20, end) + self._two_digits(start + 22, end) // 10
        self.value = 1000.0 * (((days * 24 + hour) * 60 + minute) * 60 + second) + thousandths
        return READ

    def _two_digits(self, start: Index, end: Index) -> Long:
        """Digits beyond the end count as zeros."""
        tens: Long = self.text[start] - ord("0") if start < end else 0
        return 10 * tens + (self.text[start + 1] - ord("0") if start + 1 < end else 0)

    def encode(self, fields: Ints, codes: Ints, firsts: Ints) -> int:
        """Give equal texts the same code, in order of appearance. List the `firsts` of each, and return how many."""
        width: Index = (2 * len(fields) + 1).bit_length()
        table: Ints = np.zeros(1 << width, np.int32)  # a hash table of 1 + the code
        keys: Longs = np.empty(len(fields), np.int64)
        mask: Bits = 0xFFFFFFFFFFFFFFFF
        spread: Bits = 0x9E3779B97F4A7C15
        count: Index = 0
        with cython.nogil:
            for row in range(fields.shape[0]):
                field = fields[row]
                is_short: Flag = self.starts[field + 1] - self.starts[field] < 8  # then no other text has its key
                key: Bits = 0
                for i in range(self.starts[field], self.starts[field + 1]):
                    key = (key * 257 + self.text[i] + 1) & mask
                known: Long = cython.cast(Long, key) if is_short else -1 - cython.cast(Long, key >> 1)
                place: Index = ((key * spread) & mask) >> (64 - width)
                while table[place]:
                    code = table[place] - 1
                    if keys[code] == known and (is_short or self._are_equal(field, firsts[code])):
                        break
                    place = (place + 1) & (table.shape[0] - 1)
                if not table[place]:
                    firsts[count], keys[count] = field, known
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
                lines[end] = ord("\n")
                end += 1
