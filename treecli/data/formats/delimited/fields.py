"""Standard CSV text cut into records and fields by pyarrow.

The arrays are read through their buffers, as pyarrow's own conversions would import pandas or `pyarrow.compute`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from treecli.data.formats.reader import TextColumn, finite
from treecli.data.formats.text_file import Bytes
from treecli.data.limits import MAX_COLUMNS
from treecli.kernels.arrays import FloatGrid, IntGrid, Ints, NDArray
from treecli.kernels.table.constants import HARD_TO_ROUND, NOT_READ
from treecli.kernels.table.csv_fields import Fields

_EMPTY = pa.Array.from_buffers(pa.binary(), 1, [None, pa.py_buffer(bytes(8)), pa.py_buffer(b"")])


class Records:
    """The records in some whole lines of text. An empty line is a record without fields.

    `fields[slot, record]` is the number of a field in one pool of text, where slots are the `columns` in order.
    Field 0 is empty, and stands in for what a short record lacks. Lines count from 0.
    """

    widths: Ints
    fields: IntGrid

    def __init__(self, text: Bytes, delimiter: str, width: int, columns: Iterable[int]) -> None:
        """Records of the usual `width` are the quickest to read."""
        self.text, self.delimiter = text, delimiter
        self.columns = sorted(columns)
        self._split(width)
        self.lines = np.arange(len(self.widths), dtype=np.int32)
        self.unclosed: int | None = None  # This is the first record with a quote that only another field's quote ends.
        self.unfinished = b""
        if b'"' in text and len(self.lines) < len(self.line_starts):
            self._count_line_breaks(width)
            # The last record is the empty line that `_split` added or, if a quote took that in, is unfinished.
            self.unfinished = bytes(text[self.line_starts[self.lines[-1]] :])
        self.widths = self.widths[:-1]
        # pyarrow gives an empty line empty fields, and only the text tells it from a row of empty cells.
        blank = np.flatnonzero(self._lengths(self.fields[0, :-1]) == 0)
        if len(blank := blank[self._lengths(self.fields[-1, blank]) == 0]):
            firsts = np.frombuffer(text, np.uint8)[self.line_starts[self.lines[blank]]]
            self.widths[blank[(firsts == 10) | (firsts == 13)]] = 0

    @cached_property
    def line_starts(self) -> NDArray[np.intp]:
        return np.append(0, np.flatnonzero(np.frombuffer(self.text, np.uint8) == 10) + 1)

    def __len__(self) -> int:
        return len(self.widths)

    def _split(self, width: int) -> None:
        """pyarrow reads records of one width at a time, and hands the others back."""
        others: dict[int, list[tuple[int, bytes]]] = defaultdict(list)

        def set_aside(row: Any) -> str:
            others[row.actual_columns].append((row.number - 1, row.text.encode()))
            return "skip"

        usual = self._read(self.text + b"\n", width, set_aside)
        self.widths = np.full(len(usual) + sum(map(len, others.values())), width, np.int32)
        self._others = {record: text for group in others.values() for record, text in group}
        groups: list[tuple[Any, Any]] = []
        for other, group in others.items():
            records = [record for record, _ in group]
            self.widths[records] = other
            if other <= MAX_COLUMNS:
                groups.append((records, self._read(b"".join(text + b"\n" for _, text in group), other)))
        groups.append((np.flatnonzero(self.widths == width) if others else slice(None), usual))
        self.fields = np.zeros((len(self.columns), len(self.widths)), np.int32)
        arrays, count = [_EMPTY], 1
        for places, table in groups:
            slots = table.num_columns
            arrays += table.to_batches()[0].columns if len(table) else []
            numbers = np.arange(count, count + slots * len(table), dtype=np.int32)
            if len(numbers) == self.fields.size and not others:  # This case needs no copy.
                self.fields = numbers.reshape(self.fields.shape)
            else:
                self.fields[:slots, places] = numbers.reshape(slots, len(table))
            count += len(numbers)
        _, starts, pool = pa.concat_arrays(arrays).buffers()
        self._starts = np.frombuffer(starts, np.int32, count + 1)
        self._pool = memoryview(pool if pool.size else bytearray(1)).cast("B")
        self._kernel = Fields(self._pool, self._starts)

    def _read(self, text: Bytes, width: int, set_aside: Callable[[Any], str] | None = None) -> Any:
        names = list(map(str, range(width)))
        included = [names[column] for column in self.columns if column < width]
        quote = '"' if b'"' in text else False
        parsing = pyarrow.csv.ParseOptions(
            delimiter=self.delimiter,
            quote_char=quote,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        )
        types = dict.fromkeys(included or ["absent"], pa.binary())
        converting = {"column_types": types, "include_columns": list(types), "include_missing_columns": True}
        return _read_csv(text, names, parsing, **converting)

    def _count_line_breaks(self, width: int) -> None:
        """Quoted fields may hold line breaks, in any column."""
        if self.columns[:width] != list(range(width)):
            self.columns = sorted({*self.columns, *range(width)})
            self._split(width)
        breaks = np.flatnonzero(np.frombuffer(self._pool, np.uint8) == 10)
        by_field = np.bincount(np.searchsorted(self._starts, breaks, "right") - 1, minlength=len(self._starts))
        by_record = by_field[self.fields].sum(axis=0)
        for record, text in self._others.items():
            by_record[record] = text.count(b"\n")
        self.lines[1:] += np.cumsum(by_record[:-1], dtype=np.int32)
        records, slots = np.nonzero(by_field[self.fields[:, :-1]].T)
        for record, field in zip(records.tolist(), self.fields[slots, records].tolist(), strict=True):
            content = bytes(self._pool[self._starts[field] : self._starts[field + 1]])
            if b'"' + content.rstrip().replace(b'"', b'""') not in self.raw(record):
                self.unclosed = record
                break

    @cached_property
    def _slots(self) -> dict[int, int]:
        return {column: slot for slot, column in enumerate(self.columns)}

    def raw(self, record: int) -> Bytes:
        return self.text[self.line_starts[self.lines[record]] : self.line_starts[self.lines[record + 1]]]

    def rows(self, records: Sequence[int]) -> list[list[str]]:
        """Return all the cells of some records, whichever columns were asked for."""
        if not records:
            return []
        widths = self.widths[records].tolist()
        whole = Records(b"".join(map(self.raw, records)), self.delimiter, max(widths) or 1, range(max(widths) or 1))
        return [whole.texts(whole.fields[:width, record]) for record, width in enumerate(widths)]

    def texts(self, fields: Ints) -> list[str]:
        bounds = zip(self._starts[fields].tolist(), self._starts[fields + 1].tolist(), strict=True)
        return [str(self._pool[start:end], "utf-8") for start, end in bounds]

    def select(self, columns: Iterable[int], records: Ints) -> IntGrid:
        """Return the fields of some columns in some records, which must be in rising order."""
        fields = np.array([self.fields[self._slots[column], :-1] for column in columns])
        return fields if len(records) == len(self) else fields.take(records, axis=1)

    def filled(self) -> Ints:
        """Count each record's columns, up to the last one that was read and is not blank."""
        slots = np.empty(len(self) + 1, np.int32)
        self._kernel.count_filled(self.fields, slots)
        return np.array([0, *(column + 1 for column in self.columns)], np.int32)[slots[:-1]]

    def holding(self, column: int, text: str) -> NDArray[np.intp]:
        """Return the records that have this text in this column."""
        fields, pool = self.fields[self._slots[column], :-1], np.frombuffer(self._pool, np.uint8)
        records = np.flatnonzero(self._lengths(fields) == len(text.encode()))
        for offset, byte in enumerate(text.encode()):
            records = records[pool[self._starts[fields[records]] + offset] == byte]
        return records

    def text_column(self, fields: Ints) -> TextColumn:
        codes, firsts = np.empty(len(fields), np.int32), np.empty(len(fields), np.int32)
        return TextColumn(self.texts(firsts[: self._kernel.encode(fields, codes, firsts)]), codes)

    def values(self, fields: IntGrid, dates: bool, decimal: str | None) -> tuple[FloatGrid, NDArray[np.bool_] | None]:
        """Return the plain numbers or dates, and which fields hold other text.

        Without a `decimal` mark numbers are whole.
        """
        values, outcomes = np.empty(fields.shape), np.empty(fields.shape, np.uint8)
        if not self._kernel.read_values(fields, dates, ord(decimal) if decimal else -1, values, outcomes):
            return values, None
        if (hard := outcomes == HARD_TO_ROUND).any():
            values[hard] = finite(self._rounded(fields[hard], decimal or ".").copy())
        return values, outcomes == NOT_READ

    def release_fields(self) -> None:
        """Free most of the memory. The records' lines, widths and text remain."""
        del self.fields, self._kernel, self._pool, self._starts

    def _lengths(self, fields: Ints) -> Ints:
        return self._starts[fields + 1] - self._starts[fields]

    def _rounded(self, fields: Ints, decimal: str) -> NDArray[np.float64]:
        """Hand numbers back to pyarrow, as a file of one column."""
        lines = bytearray(int(self._lengths(fields).sum()) + len(fields))
        self._kernel.write_lines(fields, memoryview(lines))
        parsing = pyarrow.csv.ParseOptions(delimiter="\t", quote_char=False, ignore_empty_lines=False)
        table = _read_csv(lines, ["0"], parsing, column_types={"0": pa.float64()}, decimal_point=decimal)
        return np.frombuffer(table.to_batches()[0].column(0).buffers()[1], np.float64, len(table))


def release_memory() -> None:
    pa.default_memory_pool().release_unused()


def _read_csv(text: Bytes, names: list[str], parsing: Any, **converting: Any) -> Any:
    return pyarrow.csv.read_csv(
        pa.BufferReader(pa.py_buffer(text)),
        pyarrow.csv.ReadOptions(use_threads=False, block_size=len(text) + 1, column_names=names),
        parsing,
        pyarrow.csv.ConvertOptions(null_values=[], **converting),  # It would index them anew for every column.
    )
