"""ARFF's rows, parsed on threads a chunk at a time."""

import re
from collections.abc import Collection, Iterator
from functools import partial

import numpy as np

from treecli.data.formats.arff.header import foreign_comment, read_header
from treecli.data.formats.reader import LARGEST, Block, Cells, Column, Reader, TextColumn
from treecli.data.formats.text_file import Chunk, TextFile
from treecli.data.parsing.dates import java_date_text, read_iso_dates, read_java_dates
from treecli.data.schema import Attribute, Kind
from treecli.data.weights import checked_weights
from treecli.kernels.arrays import Floats, IntGrid, Ints
from treecli.kernels.table.arff import NominalValues, Rows
from treecli.kernels.table.constants import (
    BAD_BRACE,
    BAD_INDEX,
    NOMINAL,
    NUMBER,
    OPEN_QUOTE,
    SKIP,
    TEXT,
    TOO_FEW_VALUES,
    TOO_MANY_VALUES,
    UNDECLARED_VALUE,
)
from treecli.support.errors import DataError
from treecli.support.threads import in_threads

MOST_CELLS = 1 << 22  # This limits one block, since a little sparse text can fill far more.
_NULL = re.compile(rb"(?<![^\s,])<null>(?![^\s,])", re.IGNORECASE)  # This is KEEL's missing value.
_SPARSE_ROW = re.compile(rb"(?:\s++|%[^\n]*+)*+\{")
_JAVA_NUMBER = r"(?a)\s*([-+]?(?:NaN|Infinity|(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?))[dDfF]?\s*"
_JAVA_HEX = r"(?a)([-+]?0[xX](?=\.?[\da-fA-F])[\da-fA-F]{0,20}\.?[\da-fA-F]{0,20}[pP][-+]?\d{1,2})[dDfF]?"


class ArffReader(Reader):
    format = "arff"
    declared = True

    def __init__(self, file: TextFile) -> None:
        super().__init__(file.source)
        self.file = file
        self.relation, self.attributes, self.target, is_keel = read_header(file)
        self.has_nulls = is_keel and not any("<null>" in a.values or a.kind is Kind.STRING for a in self.attributes)
        self._is_sparse = bool(_SPARSE_ROW.match(file.head))
        values = [value.encode() for attribute in self.attributes for value in attribute.values]
        starts = np.cumsum([0, *map(len, values)], dtype=np.int64)
        firsts = np.cumsum([0, *(len(attribute.values) for attribute in self.attributes)], dtype=np.int64)
        self.values = NominalValues(memoryview(bytearray(b"".join(values) + b" ")), starts, firsts)

    def blocks(self, wanted: Collection[int], as_text: Collection[int]) -> Iterator[Block]:
        return self._blocks(wanted, as_text, listing=False)

    def sparse_blocks(self, wanted: Collection[int], as_text: Collection[int]) -> Iterator[Block]:
        return self._blocks(wanted, as_text, listing=self._is_sparse)

    def _blocks(self, wanted: Collection[int], as_text: Collection[int], listing: bool) -> Iterator[Block]:
        """With `listing`, the numbers come as a list of the cells that the file names, and not as columns."""
        kinds = np.full(len(self.attributes), SKIP, np.int32)
        for column in wanted:
            attribute = self.attributes[column]
            is_number = attribute.kind is Kind.NUMERIC and column not in as_text
            kinds[column] = NOMINAL if attribute.is_nominal else NUMBER if is_number else TEXT
        slots = np.where(kinds == NUMBER, np.cumsum(kinds == NUMBER), np.cumsum(kinds == NOMINAL)).astype(np.int32) - 1
        width = int(np.count_nonzero(kinds != NUMBER)) if listing else len(kinds)
        chunks = (part for chunk in self.file.chunks() for part in self._parts(chunk, width))
        return in_threads(partial(self._block, kinds, slots, as_text, listing), chunks)

    def _parts(self, chunk: Chunk, width: int) -> Iterator[Chunk]:
        most = max(MOST_CELLS // max(width, 1), 1)
        if chunk.lines <= most:
            yield chunk
            return
        ends = [0, *(np.flatnonzero(np.frombuffer(chunk.text, np.uint8) == 10) + 1).tolist()]
        for first in range(0, chunk.lines, most):
            last = min(first + most, chunk.lines)
            # The estimate is too low after the first chunk, which is the safe side.
            share = (chunk.share or 1) * last / chunk.lines
            yield Chunk(chunk.text[ends[first] : ends[last]], chunk.line + first, last - first, share)

    def _block(self, kinds: Ints, slots: Ints, as_text: Collection[int], listing: bool, chunk: Chunk) -> Block:
        if self.has_nulls and b"<" in chunk.text:
            chunk = chunk._replace(text=bytearray(_NULL.sub(b"?", chunk.text)))
        numbers = np.zeros((0 if listing else np.count_nonzero(kinds == NUMBER), chunk.lines))
        codes = np.zeros((np.count_nonzero(kinds == NOMINAL), chunk.lines), np.int32)
        weights, lines = np.ones(chunk.lines), np.empty(chunk.lines, np.int32)
        spans = np.empty((min(len(chunk.text), chunk.lines * (len(kinds) + 1)), 4), np.int32)
        rows = Rows(memoryview(chunk.text), self.values, kinds, slots)
        most_listed = len(spans) if listing else 0
        places, listed = np.empty((most_listed, 2), np.int32), np.empty(most_listed)
        if listing:
            rows.list_numbers(places, listed)
        start, end = rows.parse(numbers, codes, weights, lines, spans)
        if rows.fault:
            line = chunk.line + rows.line
            row = chunk.text[chunk.text.rfind(b"\n", 0, start) + 1 : chunk.text.find(b"\n", start)]
            cause = self._empty_value(row) or self._fault(rows, self.file.decoded(chunk.text[start:end], line))
            if not any(value.startswith(("#", "//")) for value in self.attributes[0].values):
                cause = foreign_comment(row) or cause
            raise DataError(cause, self.source, line)
        lines, spans, weights = lines[: rows.count] + chunk.line, spans[: rows.noted], weights[: rows.count]
        columns: dict[int, Column] = {}
        for column in np.flatnonzero(kinds != NUMBER).tolist() if listing else range(len(kinds)):
            attribute, kind, slot = self.attributes[column], kinds.item(column), slots.item(column)
            if kind == NUMBER:
                columns[column] = numbers[slot, : rows.count]
            elif kind == NOMINAL:
                if not attribute.values:  # A sparse row then has no first value to fall back on.
                    codes[slot] = -1
                columns[column] = TextColumn(attribute.values, codes[slot, : rows.count])
            elif kind == TEXT:
                read = self._dates if attribute.date_format and column not in as_text else self._text_column
                columns[column] = read(attribute, spans[spans[:, 0] == column], chunk, lines)
        count = max(rows.cells, 0)
        is_number = np.append(kinds == NUMBER, True)  # The weight follows the columns.
        for column, row, start, end in spans[is_number[spans[:, 0]]].tolist():
            number = self._number(self.file.decoded(chunk.text[start:end], lines[row]), column, lines[row])
            if column == len(kinds):
                weights[row] = number
            elif listing:
                places[count], listed[count], count = (slots[column], row), number, count + 1
            else:
                numbers[slots[column], row] = number
        listed_columns = np.flatnonzero(kinds == NUMBER).astype(np.int32)[places[:count, 0]]
        cells = Cells(listed_columns, places[:count, 1], listed[:count]) if listing else None
        return Block(columns, lines, checked_weights(weights, lines, self.source), chunk.share, cells)

    def _text_column(self, attribute: Attribute, spans: IntGrid, chunk: Chunk, lines: Ints) -> TextColumn:
        text = chunk.text.decode("latin-1")  # In Latin-1, the positions of characters are those of bytes.
        found = TextColumn.of(None if end < 0 else text[start:end] for start, end in spans[:, 2:].tolist())
        texts = [
            word if word.isascii() else self.file.decoded(word.encode("latin-1"), lines[spans[0, 1]])
            for word in found.texts
        ]
        codes = np.full(len(lines), len(texts), np.int32)
        codes[spans[:, 1]] = found.codes
        if len(spans) < len(lines):
            if attribute.kind is Kind.STRING:
                cause = f"this sparse row leaves out the string {attribute.name!r}, which has no default"
                raise DataError(cause, self.source, lines[codes.argmax()])
            texts.append("0" if attribute.kind is Kind.NUMERIC else java_date_text(0, attribute.date_format))
        return TextColumn(texts, codes)

    def _dates(self, attribute: Attribute, spans: IntGrid, chunk: Chunk, lines: Ints) -> Floats:
        _, rows, starts, ends = spans[spans[:, 3] >= 0].T
        # A sparse row may omit the value.
        text, complete = np.frombuffer(chunk.text, np.uint8), len(spans) == len(lines)
        if complete and (known := read_iso_dates(text, starts, ends, attribute.date_format)) is not None:
            dates = np.full(len(lines), np.nan)
            dates[rows] = known
            return dates
        content = self._text_column(attribute, spans, chunk, lines)
        values = read_java_dates(content.texts, attribute, self.source)
        if len(bad := np.flatnonzero(np.isnan(values))):
            code = int(bad[0])
            cell = content.texts[code]
            cause = f"{cell!r} is not a date like {attribute.date_format}, which {attribute.name!r} needs"
            raise DataError(cause, self.source, lines[content.first_row(code)])
        return content.spread(values, np.nan)

    def _number(self, text: str, column: int, line: int) -> float:
        if found := re.fullmatch(_JAVA_NUMBER, text):
            value = float(found[1])
        elif found := re.fullmatch(_JAVA_HEX, text):
            value = float.fromhex(found[1])
        else:
            owner = repr(self.attributes[column].name) if column < len(self.attributes) else "a weight"
            raise DataError(f"{text[:40]!r} is not a number, which {owner} needs", self.source, line)
        return value if value != value else max(min(value, LARGEST), -LARGEST)

    def _empty_value(self, row: bytearray) -> str | None:
        """ARFF takes a run of commas as one, so an empty value shifts the rest and the fault shows elsewhere."""
        unquoted = re.sub(b"'[^']*'|\"[^\"]*\"", b"x", row)
        cells = [cell.strip() for cell in re.split(rb"%|,?\s*\{", unquoted)[0].split(b",")]
        if len(cells) == len(self.attributes) and b"" in cells and any(cells):
            return f"the value of {self.attributes[cells.index(b'')].name!r} is empty; ARFF writes a missing value as ?"
        return None

    def _fault(self, rows: Rows, token: str) -> str:
        expected = len(self.attributes)
        if rows.fault == UNDECLARED_VALUE:
            attribute = self.attributes[rows.column]
            values = ", ".join(map(repr, attribute.values[:10])) + (", …" if len(attribute.values) > 10 else "")
            return f"{token[:40]!r} is not a value of {attribute.name!r}, which allows {values or 'none'}"
        return {
            TOO_FEW_VALUES: f"this row has {rows.column} values, {expected} expected",
            TOO_MANY_VALUES: f"this row has more than the {expected} values expected;"
            " a value with a space or a comma needs quotes",
            OPEN_QUOTE: "a quote is not closed",
            BAD_INDEX: f"the indices of a sparse row must be whole numbers that rise from 0 to at most {expected - 1}",
            BAD_BRACE: "a brace is out of place, or not closed",
        }[rows.fault]
