"""Turning what pandas can hold into an Arrow table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from treecli.data.formats.arrow.columns import INTERVALS, value_text
from treecli.data.formats.reader import TextColumn

# What `infer_dtype` calls the columns of objects that Arrow takes as they are. It would coerce some mixtures.
_UNIFORM = {"string", "bytes", "boolean", "integer", "floating", "mixed-integer-float", "decimal", "time", "timedelta"}


def arrow_table(data: Any) -> Any:
    """Convert anything that `pandas.DataFrame` takes. The index is not a column."""
    arrays, fields = [], []
    for name, series in pd.DataFrame(data).items():
        arrays.append(_array(series))
        is_binned = isinstance(getattr(series.dtype, "categories", series).dtype, pd.IntervalDtype)
        fields.append(pa.field(str(name), arrays[-1].type, metadata=INTERVALS if is_binned else None))
    return pa.Table.from_arrays(arrays, schema=pa.schema(fields))


def frame_of_arff(loaded: Mapping[str, Any]) -> pd.DataFrame:
    """Convert the dict that liac-arff loads."""
    frame = pd.DataFrame(loaded["data"], columns=[name for name, _ in loaded["attributes"]], dtype=object)
    for name, kind in loaded["attributes"]:
        if kind != "STRING":
            frame[name] = frame[name].astype(float if isinstance(kind, str) else pd.CategoricalDtype(kind))
    return frame


def _array(series: pd.Series) -> Any:
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes = np.asarray(series.cat.codes)
        categories = pa.chunked_array(_array(pd.Series(series.cat.categories))).combine_chunks()
        return pa.chunked_array([pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), categories)])
    if isinstance(series.dtype, pd.SparseDtype):
        series = pd.Series(np.asarray(series))
    if series.dtype != object or pd.api.types.infer_dtype(series) in _UNIFORM:
        try:
            array = pa.array(series, from_pandas=True)
            if not (pa.types.is_nested(array.type) or isinstance(array.type, pa.BaseExtensionType)):
                return array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array])
        except pa.ArrowException, OverflowError, UnicodeError:
            pass  # Arrow has no type for complex numbers, or for whole numbers of more than 64 bits.
    content = TextColumn.of(
        None if missing else value_text(v) for v, missing in zip(series, series.isna(), strict=True)
    )
    texts = pa.array([text.encode(errors="backslashreplace") for text in content.texts], pa.large_string())
    return pa.chunked_array([texts.take(pa.array(content.codes, mask=content.codes < 0))])
