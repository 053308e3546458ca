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
from treecli.data.spelling.words import MISSING_NUMBERS
from treecli.kernels.records import scan_records

if TYPE_CHECKING:
    from treecli.data.formats.delimited import DelimitedSheet

WORDS = pa.dictionary(pa.int32(), pa.string())
TYPES = {Kind.NUMERIC: pa.float64(), Kind.DATE: pa.timestamp("ms"), Kind.STRING: WORDS}
NULLS = [" ", "NaN", *(spelled for word in MISSING_NUMBERS for spelled in {word, word.upper(), word.title()})]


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
    columns = {position: _column(array.chunk(0)) for position, array in zip(wanted, table.columns, strict=True)}
    return Block(columns, lines, None, chunk.share)


def _is_irregular(sheet: "DelimitedSheet", text: bytearray) -> bool:
    """pyarrow would take these without complaint: empty rows, a repeated header, totals, padding before a quote."""
    delimiter, header = sheet.delimiter.encode(), sheet.layout.header or []
    starts = np.flatnonzero(np.frombuffer(text, np.uint8)[:-1] == 10) + 1
    first_bytes = set(np.flatnonzero(np.bincount(np.frombuffer(text, np.uint8)[starts], minlength=1))) | {text[0]}
    empty_row = delimiter * (len(sheet.attributes) - 1)
    beginnings = [empty_row + b"\n", empty_row + b"\r"]
    if header and header[0]:
        beginnings += [header[0].encode() + delimiter, b'"%s"' % header[0].encode()]
    if any(b[0] in first_bytes and (text.startswith(b) or b"\n" + b in text) for b in beginnings):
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
                    null_values=[*NULLS, *sheet.missing],
                    decimal_point=sheet.decimal or ".",
                ),
                pa.system_memory_pool(),  # the default one keeps what is freed
            )
            or None
        )
    except pa.ArrowInvalid:
        return None


def _column(array: Any) -> Column:
    validity, data = array.buffers()[:2]
    if array.type == WORDS:
        return Words(array.dictionary.to_pylist(), np.frombuffer(data, np.int32, len(array)))
    if array.type == pa.float64():
        values = np.frombuffer(data, np.float64, len(array))
    else:
        values = np.frombuffer(data, np.int64, len(array)).astype(np.float64)
    if array.null_count:
        values = values.copy()
        values[np.unpackbits(np.frombuffer(validity, np.uint8), count=len(array), bitorder="little") == 0] = np.nan
    return values
