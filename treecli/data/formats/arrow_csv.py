"""The fast way through a chunk of CSV. It reads pyarrow's buffers directly, as `to_numpy` would import pandas."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from treecli.data.formats.layout import TOTAL
from treecli.data.formats.sheet import Block, Column, Words
from treecli.data.formats.text import Chunk
from treecli.data.schema import Kind
from treecli.data.spelling.dates import ISO
from treecli.data.spelling.numbers import is_number
from treecli.kernels.arrays import FloatGrid
from treecli.kernels.ranking import merge_ties
from treecli.kernels.records import pack_words, scan_records

if TYPE_CHECKING:
    from treecli.data.formats.delimited import DelimitedSheet

NUMBERS, DATES, WORDS = pa.float64(), pa.timestamp("ms"), pa.dictionary(pa.int32(), pa.string())
SHORT_WORDS, SHORT = pa.binary(), 7  # bytes that fit in an integer, which is coded in half of pyarrow's time


class ArrowParser:
    def __init__(self, sheet: "DelimitedSheet", wanted: Collection[int], as_text: Collection[int]) -> None:
        self.sheet = sheet
        self.names = list(map(str, range(len(sheet.attributes))))
        typed = {c: self._type(c, Kind.STRING if c in as_text else sheet.attributes[c].kind) for c in wanted}
        long_words = {c: WORDS if kind is SHORT_WORDS else kind for c, kind in typed.items()}
        attempts = [typed, long_words, dict.fromkeys(wanted, WORDS)]
        self.attempts = [
            (types, self._options(types)) for i, types in enumerate(attempts) if types and types not in attempts[:i]
        ]

    def block(self, chunk: Chunk) -> Block | None:
        """None if the chunk has anything that needs a closer look."""
        for types, options in () if self._is_irregular(chunk.text) else self.attempts:
            if (table := self._parse(chunk, options)) and (columns := _columns(table.to_batches()[0], types)):
                if self._may_have_stray_rows(*next(iter(columns.items()))) and self._has_stray_rows(chunk.text):
                    break
                lines: Any = range(chunk.line, chunk.line + chunk.lines)
                if len(table) != chunk.lines:
                    lines = np.zeros(len(table), np.int32)
                    scan_records(memoryview(chunk.text), ord(self.sheet.delimiter), lines)
                    lines += chunk.line
                return Block(columns, lines, None, chunk.share)
        return None

    def _type(self, column: int, kind: Kind) -> Any:
        if kind is not Kind.STRING:
            return DATES if kind is Kind.DATE else NUMBERS
        sample = set(self.sheet.layout.sample(column))
        return SHORT_WORDS if all(len(text.encode()) <= SHORT for text in sample) else WORDS

    def _is_irregular(self, text: bytearray) -> bool:
        """pyarrow would take these without complaint: a row of totals, and padding before a quote."""
        delimiter = self.sheet.delimiter.encode()
        last_line = text[text.rfind(b"\n", 0, -3) + 1 :]
        if TOTAL.fullmatch(last_line.partition(delimiter)[0].decode(errors="replace")):
            return True
        return delimiter == b" " or (b'"' in text and (delimiter + b' "' in text or b'\n "' in text))

    def _may_have_stray_rows(self, position: int, column: Column) -> bool:
        """Going by one column, which is far quicker than going through the text."""
        heading = "".join((self.sheet.layout.header or ())[position : position + 1])
        if isinstance(column, Words):
            return not {"", heading.strip()}.isdisjoint(map(str.strip, column.texts))
        return bool(np.isnan(column).any()) or is_number(heading) or bool(ISO.match(heading.strip()))

    def _has_stray_rows(self, text: bytearray) -> bool:
        """An empty one, or the header again."""
        delimiter, header = self.sheet.delimiter.encode(), self.sheet.layout.header or []
        empty_row = delimiter * (len(self.names) - 1)
        beginnings = [empty_row + b"\n", empty_row + b"\r"]
        if header and header[0]:
            beginnings += [header[0].encode() + delimiter, b'"%s"' % header[0].encode()]
        octets = np.frombuffer(text, np.uint8)
        first_bytes = {b[0] for b in beginnings if b[0] in text}
        first_bytes = {byte for byte in first_bytes if ((octets[:-1] == 10) & (octets[1:] == byte)).any()}
        return any(text.startswith(b) or (b[0] in first_bytes and b"\n" + b in text) for b in beginnings)

    def _options(self, types: dict[int, Any]) -> Any:
        return pyarrow.csv.ConvertOptions(
            column_types={self.names[column]: kind for column, kind in types.items()},
            include_columns=[self.names[column] for column in types],
            null_values=self.sheet.gaps,
            true_values=[],
            false_values=[],
            decimal_point=self.sheet.decimal or ".",
        )

    def _parse(self, chunk: Chunk, options: Any) -> Any:
        sheet, quote = self.sheet, '"' if b'"' in chunk.text else False
        try:
            return pyarrow.csv.read_csv(
                pa.BufferReader(pa.py_buffer(chunk.text)),
                pyarrow.csv.ReadOptions(use_threads=False, block_size=len(chunk.text) + 1, column_names=self.names),
                pyarrow.csv.ParseOptions(delimiter=sheet.delimiter, quote_char=quote, newlines_in_values=bool(quote)),
                options,
                pa.system_memory_pool(),  # the default one keeps what is freed
            )
        except pa.ArrowInvalid:
            return None


def _columns(batch: Any, types: dict[int, Any]) -> dict[int, Column] | None:
    columns: dict[int, Column] = {}
    numeric = {}
    for index, (position, kind) in enumerate(types.items()):
        if kind is NUMBERS:
            numeric[position] = index
            continue
        array = batch.column(index)
        if kind is DATES:
            columns[position] = _numbers(pa.record_batch([array.view(pa.int64())], ["date"]))[0]
        elif kind is WORDS:
            codes = np.frombuffer(array.buffers()[1], np.int32, len(array))
            columns[position] = Words(array.dictionary.to_pylist(), codes)
        elif words := _short_words(array):
            columns[position] = words
        else:
            return None
    if numeric:
        columns |= zip(numeric, _numbers(batch.select(list(numeric.values()))), strict=True)
    return columns


def _numbers(batch: Any) -> FloatGrid:
    return np.asarray(batch.to_tensor(True, False, pa.system_memory_pool())).T.astype(np.float64, copy=False)


def _short_words(array: Any) -> Words | None:
    _, starts, text = array.buffers()
    (keys, distinct), codes = np.empty((2, len(array)), np.int64), np.empty(len(array), np.int32)
    if not pack_words(
        memoryview(bytearray(text or b" ")), np.frombuffer(starts, np.int32, len(array) + 1).copy(), keys
    ):
        return None
    packed = distinct[: merge_ties(keys, distinct, codes)].tolist()
    try:
        return Words([key.to_bytes(SHORT + 1).lstrip(b"\0")[1:].decode() for key in packed], codes)
    except UnicodeDecodeError:
        return None
