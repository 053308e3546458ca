"""What an Arrow array is as an attribute, and its values. Buffers are read directly, as `to_numpy` imports pandas."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from treecli.data.formats.reader import TextColumn, finite
from treecli.data.parsing.numbers import number_text
from treecli.data.schema import Kind
from treecli.kernels.arrays import Floats, NDArray
from treecli.kernels.table.ranks import merge_ties, recode

INTERVALS = {b"python_type": b"interval"}  # This metadata marks a field whose texts stand for pandas intervals.

_TICKS_PER_MILLISECOND = {"ms": 1, "us": 10**3, "ns": 10**6}
_MILLISECONDS_PER_DAY = 86_400_000


def kind_of(arrow_type: Any) -> Kind:
    """A dictionary is a categorical column. Text is STRING, and its type is inferred as in a CSV."""
    if pa.types.is_dictionary(arrow_type):
        return Kind.NOMINAL
    if python_type_of(arrow_type) in ("int", "float"):
        return Kind.NUMERIC
    if pa.types.is_timestamp(arrow_type) or pa.types.is_date(arrow_type):
        return Kind.DATE
    return Kind.TIME if pa.types.is_time(arrow_type) or pa.types.is_duration(arrow_type) else Kind.STRING


def python_type_of(arrow_type: Any) -> str:
    if pa.types.is_dictionary(arrow_type):
        return python_type_of(arrow_type.value_type)
    if pa.types.is_boolean(arrow_type):
        return "bool"
    if pa.types.is_integer(arrow_type):
        return "int"
    if pa.types.is_floating(arrow_type) or pa.types.is_decimal(arrow_type):
        return "float"
    return "bytes" if "binary" in str(arrow_type).partition("<")[0] else ""


def numbers(array: Any) -> Floats:
    """Read a numeric, date or time array, with NaN where a value is missing."""
    return finite(_floats(array))


def _floats(array: Any) -> Floats:
    if pa.types.is_float32(array.type) or pa.types.is_decimal(array.type):
        # A float32 stands for its shortest decimal, as a CSV would spell it: 1.1, and not 1.10000002.
        array = array.cast(pa.string()).cast(pa.float64())
    if pa.types.is_float16(array.type):
        values = _float16_decimals()[_stored(array, "u")]
    elif pa.types.is_temporal(array.type):
        values = _milliseconds(_stored(array, "i"), array.type)
    else:
        code = "f" if pa.types.is_floating(array.type) else "u" if pa.types.is_unsigned_integer(array.type) else "i"
        values = _stored(array, code).astype(np.float64)
    if array.null_count:
        values[_is_null(array)] = np.nan
    return values


def text_column(array: Any) -> TextColumn:
    """Convert any array but a nested one to text."""
    if not pa.types.is_dictionary(array.type):
        try:
            array = array.dictionary_encode()
        except pa.ArrowNotImplementedError:  # Extension types, such as UUIDs, cannot be cast.
            return TextColumn.of(_texts(array))
    codes = _stored(array.indices, "u" if pa.types.is_unsigned_integer(array.type.index_type) else "i").astype(np.int32)
    if array.null_count:
        codes[_is_null(array.indices)] = -1
    distinct = TextColumn.of(_texts(array.dictionary))  # NaN is missing, and 0.0 and -0.0 are one value.
    return TextColumn(distinct.texts, TextColumn((), codes).recoded(distinct.codes))


def in_order_of_appearance(column: TextColumn) -> TextColumn:
    """A stored dictionary may be in any order, and list texts that no row has."""
    seen, codes = np.empty(len(column.texts) + 1, np.int64), np.empty(len(column.codes), np.int32)
    seen = seen[: merge_ties(column.codes.astype(np.int64), seen, codes)]
    used = TextColumn.of(None if code < 0 else column.texts[code] for code in seen.tolist())
    recode(codes, used.codes)
    return TextColumn(used.texts, codes)


def value_text(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return number_text(float(str(value))) if isinstance(value, float | np.floating) else str(value)


def _texts(array: Any) -> Sequence[str | None]:
    if pa.types.is_floating(array.type):
        return [None if value != value else number_text(value) for value in _floats(array).tolist()]
    try:
        values = array.to_pylist()
    except OverflowError:  # The date is outside Python's years 1 to 9999.
        values = array.cast(pa.string()).to_pylist()
    return [value if value is None or type(value) is str else value_text(value) for value in values]


def _milliseconds(ticks: NDArray[Any], arrow_type: Any) -> Floats:
    if pa.types.is_date(arrow_type):
        return ticks.astype(np.float64) * (_MILLISECONDS_PER_DAY if pa.types.is_date32(arrow_type) else 1)
    if arrow_type.unit == "s":
        return ticks * 1000.0
    # Milliseconds are whole, as they are when read from text.
    return (ticks // _TICKS_PER_MILLISECOND[arrow_type.unit]).astype(np.float64)


@cache
def _float16_decimals() -> Floats:
    """Return the shortest decimal of each of the 65,536 bit patterns. Arrow would spell all the digits."""
    with np.errstate(invalid="ignore"):
        return np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(str).astype(np.float64)


def _stored(array: Any, code: str) -> NDArray[Any]:
    """Return the values of a fixed-width array. Those of its nulls are arbitrary."""
    size = array.type.bit_width // 8
    return np.frombuffer(array.buffers()[1] or b"", f"{code}{size}", array.offset + len(array))[array.offset :]


def _is_null(array: Any) -> NDArray[np.bool_]:
    bits = np.unpackbits(np.frombuffer(array.buffers()[0], np.uint8), bitorder="little")
    return bits[array.offset : array.offset + len(array)] == 0
