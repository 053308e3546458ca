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
from treecli.kernels.arrays import FloatGrid
from treecli.kernels.records import scan_records

if TYPE_CHECKING:
    from treecli.data.formats.delimited import DelimitedSheet

WORDS = pa.dictionary(pa.int32(), pa.string())
TYPES = {Kind.NUMERIC: pa.float64(), Kind.DATE: pa.timestamp("ms"), Kind.STRING: WORDS}


def parse_regular(
    sheet: "DelimitedSheet", chunk: Chunk, wanted: Collection[int], as_text: Collection[int]
) -> Block | None:
    """None if the chunk has anything that needs a closer look."""
    if not wanted or _is_irregular(sheet, chunk.text):
        return None
    types = {str(c): WORDS if c in as_text else TYPES[sheet.attributes[c].kind] for c in wanted}
    table = _parse(sheet, chunk, types) or _parse(sheet, chunk, dict.fromkeys(types, WORDS))
    if table is None:
        return None
    lines: Any = range(chunk.line, chunk.line + chunk.lines)
    if len(table) != chunk.lines:
        lines = np.zeros(len(table), np.int32)
        scan_records(memoryview(chunk.text), ord(sheet.delimiter), lines)
        lines += chunk.line
    return Block(_columns(table.to_batches()[0], list(wanted)), lines, None, chunk.share)


def _is_irregular(sheet: "DelimitedSheet", text: bytearray) -> bool:
    """pyarrow would take these without complaint: empty rows, a repeated header, totals, padding before a quote."""
    delimiter, header = sheet.delimiter.encode(), sheet.layout.header or []
    empty_row = delimiter * (len(sheet.attributes) - 1)
    beginnings = [empty_row + b"\n", empty_row + b"\r"]
    if header and header[0]:
        beginnings += [header[0].encode() + delimiter, b'"%s"' % header[0].encode()]
    octets = np.frombuffer(text, np.uint8)
    first_bytes = {b[0] for b in beginnings if b[0] in text}
    first_bytes = {byte for byte in first_bytes if ((octets[:-1] == 10) & (octets[1:] == byte)).any()}
    if any(text.startswith(b) or (b[0] in first_bytes and b"\n" + b in text) for b in beginnings):
        return True
    last_line = text[text.rfind(b"\n", 0, -3) + 1 :]
    if TOTAL.fullmatch(last_line.partition(delimiter)[0].decode(errors="replace")):
        return True
    return delimiter == b" " or (b'"' in text and (delimiter + b' "' in text or b'\n "' in text))


def _parse(sheet: "DelimitedSheet", chunk: Chunk, types: dict[str, Any]) -> Any:
    names = list(map(str, range(len(sheet.attributes))))
    quote = '"' if b'"' in chunk.text else False
    try:
        return (
            pyarrow.csv.read_csv(
                pa.BufferReader(pa.py_buffer(chunk.text)),
                pyarrow.csv.ReadOptions(use_threads=False, block_size=len(chunk.text) + 1, column_names=names),
                pyarrow.csv.ParseOptions(delimiter=sheet.delimiter, quote_char=quote, newlines_in_values=bool(quote)),
                pyarrow.csv.ConvertOptions(
                    column_types=types,
                    include_columns=list(types),
                    null_values=sheet.gaps,
                    true_values=[],
                    false_values=[],
                    decimal_point=sheet.decimal or ".",
                ),
                pa.system_memory_pool(),  # the default one keeps what is freed
            )
            or None
        )
    except pa.ArrowInvalid:
        return None


def _columns(batch: Any, positions: list[int]) -> dict[int, Column]:
    columns: dict[int, Column] = {}
    numeric = []
    for index, kind in enumerate(batch.schema.types):
        if kind == TYPES[Kind.NUMERIC]:
            numeric.append(index)
        elif kind == WORDS:
            array = batch.column(index)
            codes = np.frombuffer(array.buffers()[1], np.int32, len(array))
            columns[positions[index]] = Words(array.dictionary.to_pylist(), codes)
        else:
            columns[positions[index]] = _numbers(pa.record_batch([batch.column(index).view(pa.int64())], ["date"]))[0]
    if numeric:
        columns |= zip((positions[index] for index in numeric), _numbers(batch.select(numeric)), strict=True)
    return columns


def _numbers(batch: Any) -> FloatGrid:
    return np.asarray(batch.to_tensor(True, False, pa.system_memory_pool())).T.astype(np.float64, copy=False)
