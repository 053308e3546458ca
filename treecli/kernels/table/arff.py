"""ARFF's tokens and rows. The text ends with a line end, which stops every loop."""

import cython
import numpy as np

if not cython.compiled:
    from math import nan as NAN

    from treecli.kernels.arrays import Bits, Flag, FloatGrid, Floats, Index, IntGrid, Ints, Longs, Text
    from treecli.kernels.table.constants import (
        BAD_BRACE,
        BAD_INDEX,
        NOMINAL,
        NUMBER,
        OPEN_QUOTE,
        SKIP,
        TOO_FEW_VALUES,
        TOO_MANY_VALUES,
        UNDECLARED_VALUE,
        WORD,
    )
    from treecli.kernels.table.decimals import DecimalScanner

ENDS_WORD = np.array([byte <= ord(" ") or byte in b",%{}'\"" for byte in range(256)], np.uint8)
ESCAPES = np.frombuffer(bytearray(bytes.maketrans(b"ntrbfav", b"\n\t\r\b\f\a\v")), np.uint8)


class Tokens:
    def __init__(self, text: Text, position: Index) -> None:
        self.text = text
        self.position = self.start = self.end = position
        self.quoted = self.after_comma = False
        self.number = DecimalScanner(text)

    def advance(self) -> Index:
        """Move on, and return the kind of token. A WORD runs from `start` to `end`, its escapes undone in place."""
        position = self.position
        self.after_comma = self.quoted = False
        byte: Index = self.text[position]
        while (byte <= ord(" ") and byte != ord("\n")) or byte == ord(","):
            self.after_comma |= byte == ord(",")
            position += 1
            byte = self.text[position]
        self.start = position
        if not ENDS_WORD[byte]:
            while not ENDS_WORD[self.text[position]]:
                position += 1
            self.position = self.end = position
            return WORD
        if byte == ord("'") or byte == ord('"'):
            return self._read_quoted(position)
        if byte == ord("%"):  # A comment runs to the end of the line.
            while self.text[position] != ord("\n"):
                position += 1
        self.position = self.end = position + 1
        return self.text[position]

    def _read_quoted(self, position: Index) -> Index:
        quote = self.text[position]
        position += 1
        self.start = position
        end: Index = position
        while self.text[position] != quote:
            byte: Index = self.text[position]
            if byte == ord("\n"):
                return OPEN_QUOTE
            position += 1
            if byte == ord("\\") and ord("0") <= self.text[position] <= ord("7"):
                # Up to three octal digits give a character below 256.
                last = position + (3 if self.text[position] <= ord("3") else 2)
                byte = 0
                while position < last and ord("0") <= self.text[position] <= ord("7"):
                    byte = 8 * byte + self.text[position] - ord("0")
                    position += 1
                if byte >= 128:
                    self.text[end] = 0xC0 | byte >> 6
                    end += 1
                    byte = 0x80 | byte & 63
            elif byte == ord("\\") and self.text[position] != ord("\n"):
                byte = cython.cast(Index, ESCAPES[self.text[position]])
                position += 1
            self.text[end] = byte
            end += 1
        self.end, self.position, self.quoted = end, position + 1, True
        return WORD

    def read_number(self) -> Flag:
        """Take the next token if it is a number that is easy to round correctly."""
        position = self.position
        while self.text[position] == ord(",") or self.text[position] == ord(" ") or self.text[position] == ord("\t"):
            position += 1
        if self.number.scan(position, len(self.text), ord(".")) or not ENDS_WORD[self.text[self.number.end]]:
            return False
        self.position = self.number.end
        return True


class NominalValues:
    """A hash table of the nominal values of all columns.

    Value i is `pool[starts[i]:starts[i + 1]]`, and each column's values begin at its entry in `firsts`.
    """

    def __init__(self, pool: Text, starts: Longs, firsts: Longs) -> None:
        self.pool = pool
        self.starts = starts
        self.firsts = firsts
        self.table: Ints = np.full(max(4 << len(starts).bit_length(), 1 << 14), -1, np.int32)
        for column in range(firsts.shape[0] - 1):
            for value in range(firsts[column], firsts[column + 1]):
                self.table[self.place_of(column, pool, starts[value], starts[value + 1])] = value

    def place_of(self, column: Index, text: Text, start: Index, end: Index) -> Index:
        """Where the value is in the table, or the free place where it would go."""
        mask: Bits = 0xFFFFFFFF
        spread: Bits = 0x9E3779B1
        code: Bits = (cython.cast(Bits, column) * spread) & mask
        for i in range(start, end):
            code = (code * 257 + text[i]) & mask
        code = (code * spread) & mask
        place: Index = (code ^ code >> 17) & (self.table.shape[0] - 1)
        while self.table[place] >= 0:
            value = self.table[place]
            offset = self.starts[value] - start
            if self.starts[value + 1] - offset == end and self.firsts[column] <= value < self.firsts[column + 1]:
                i = start
                while i < end and text[i] == self.pool[i + offset]:
                    i += 1
                if i == end:
                    break
            place = (place + 1) & (self.table.shape[0] - 1)
        return place


class Rows:
    """Parses rows into grids of zeros. `kinds` says how to read each column.

    Text, and numbers that are not easy, are left to the caller as `spans` of (column, row, start, end); so is a row's
    weight, under the column after the last. A missing text has an end of -1.
    """

    def __init__(self, text: Text, nominal: NominalValues, kinds: Ints, slots: Ints) -> None:
        self.tokens = Tokens(text, 0)
        self.nominal = nominal
        self.kinds = kinds
        self.slots = slots
        self.count = self.line = self.column = self.noted = self.fault = 0
        self.cells = -1

    def list_numbers(self, places: IntGrid, listed: Floats) -> None:
        """Have `parse` list the `cells` that it reads, each with its slot and row, and leave `numbers` alone.

        Both arrays need a place for each value that the text can hold.
        """
        self.places, self.listed, self.cells = places, listed, 0

    def parse(
        self, numbers: FloatGrid, codes: IntGrid, weights: Floats, lines: Ints, spans: IntGrid
    ) -> tuple[int, int]:
        """Stop at the end or at a `fault`, and return where the last token is."""
        self.numbers, self.codes, self.weights, self.lines, self.spans = numbers, codes, weights, lines, spans
        with cython.nogil:
            while self.tokens.position < len(self.tokens.text) and not self.fault:
                start = self.tokens.position
                first: Index = self.tokens.text[start]
                if ENDS_WORD[first]:
                    while (first <= ord(" ") and first != ord("\n")) or first == ord(","):
                        start += 1
                        first = self.tokens.text[start]
                if first == ord("\n") or first == ord("%"):
                    self.tokens.advance()
                else:
                    self.lines[self.count] = self.line
                    self.fault = self._sparse() if first == ord("{") else self._dense()
                    self.count += 1
                self.line += not self.fault
        return self.tokens.start, self.tokens.end

    def _dense(self) -> Index:
        for column in range(self.kinds.shape[0]):
            self.column = column
            fault = self._cell()
            if fault:
                return fault
        return self._rest()

    def _sparse(self) -> Index:
        self.tokens.advance()
        self.column = -1
        while self.tokens.read_number():
            index = self.tokens.number.value
            if not self.column < index < self.kinds.shape[0] or index != cython.cast(Index, index):
                return BAD_INDEX
            self.column = cython.cast(Index, index)
            fault = self._cell()
            if fault:
                return BAD_BRACE if fault == TOO_FEW_VALUES else fault
        token = self.tokens.advance()
        return self._rest() if token == ord("}") else BAD_INDEX if token == WORD else BAD_BRACE

    def _cell(self) -> Index:
        kind, slot = self.kinds[self.column], self.slots[self.column]
        if kind == NUMBER and self.tokens.read_number():
            self._put(slot, self.tokens.number.value)
            return 0
        token = self.tokens.advance()
        if token != WORD:
            return _fault_at(token, TOO_FEW_VALUES)
        start, end = self.tokens.start, self.tokens.end
        missing: Flag = end - start == 1 and self.tokens.text[start] == ord("?") and not self.tokens.quoted
        if kind == NOMINAL and missing:
            self.codes[slot, self.count] = -1
        elif kind == NOMINAL:
            value = self.nominal.table[self.nominal.place_of(self.column, self.tokens.text, start, end)]
            if value < 0:
                return UNDECLARED_VALUE
            self.codes[slot, self.count] = value - self.nominal.firsts[self.column]
        elif kind == NUMBER and missing:
            self._put(slot, NAN)
        elif kind != SKIP:
            if missing:
                self.tokens.end = -1
            self._note()
        return 0

    def _put(self, slot: Index, number: float) -> None:
        if self.cells < 0:
            self.numbers[slot, self.count] = number
        else:
            self.places[self.cells, 0], self.places[self.cells, 1], self.listed[self.cells] = slot, self.count, number
            self.cells += 1

    def _rest(self) -> Index:
        """Of the line: nothing, or a weight in braces."""
        token = self.tokens.advance()
        if token == ord("{"):
            self.column = self.kinds.shape[0]
            if self.tokens.read_number():
                self.weights[self.count] = self.tokens.number.value
            elif self.tokens.advance() == WORD:
                self._note()
            else:
                return BAD_BRACE
            if self.tokens.advance() != ord("}"):
                return BAD_BRACE
            token = self.tokens.advance()
        return TOO_MANY_VALUES if token == WORD else _fault_at(token, 0)

    def _note(self) -> None:
        self.spans[self.noted, 0], self.spans[self.noted, 1] = self.column, self.count
        self.spans[self.noted, 2], self.spans[self.noted, 3] = self.tokens.start, self.tokens.end
        self.noted += 1


def _fault_at(token: Index, at_line_end: Index) -> Index:
    """The fault, if any, of a row that has this token where no brace belongs."""
    return at_line_end if token == ord("\n") else OPEN_QUOTE if token == OPEN_QUOTE else BAD_BRACE
