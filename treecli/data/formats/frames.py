"""Tables that come with types: pandas DataFrames, Parquet files, and what liac-arff loads."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from treecli.data.formats.sheet import Block, Column, Sheet, Words
from treecli.data.schema import Attribute, Kind
from treecli.data.spelling.dates import milliseconds
from treecli.data.spelling.numbers import number_text
from treecli.support.errors import DataError


class FrameSheet(Sheet):
    format = "frame"

    def __init__(self, frame: Any) -> None:
        super().__init__("data")
        self.frame = pd.DataFrame(frame)
        self.attributes = [_attribute(str(name), series) for name, series in self.frame.items()]
        self.check_names()

    def blocks(self, wanted: Collection[int], as_text: Collection[int]) -> Iterator[Block]:
        columns = {c: _column(self.frame.iloc[:, c], self.attributes[c].kind, c in as_text) for c in wanted}
        yield Block(columns, range(1, len(self.frame) + 1), None, 1.0)


class LoadedArffSheet(FrameSheet):
    format = "arff"
    declared = True

    def __init__(self, loaded: Mapping[str, Any]) -> None:
        frame = pd.DataFrame(loaded["data"], columns=[name for name, _ in loaded["attributes"]], dtype=object)
        for name, kind in loaded["attributes"]:
            if kind != "STRING":
                frame[name] = frame[name].astype(float if isinstance(kind, str) else pd.CategoricalDtype(kind))
        super().__init__(frame)
        self.relation = loaded.get("relation", "data")


class ParquetSheet(Sheet):
    format = "parquet"

    def __init__(self, stream: BinaryIO, source: str) -> None:
        super().__init__(source)
        try:
            self.file = pyarrow.parquet.ParquetFile(stream, pre_buffer=False)
        except (pa.ArrowException, OSError) as error:
            raise DataError(f"this Parquet file is damaged ({error})", source) from None
        self.fields = [field for field in self.file.schema_arrow if not field.name.startswith("__index_level_")]
        self.attributes = [Attribute(field.name, _parquet_kind(field.type)) for field in self.fields]
        self.check_names()

    def blocks(self, wanted: Collection[int], as_text: Collection[int]) -> Iterator[Block]:
        done = 0
        try:
            for batch in self.file.iter_batches(columns=[self.fields[column].name for column in wanted]):
                columns = {}
                for column in wanted:
                    array, attribute = batch.column(self.fields[column].name), self.attributes[column]
                    if pa.types.is_nested(array.type):
                        raise DataError(f"{attribute.name!r} is nested; leave it out with --ignore", self.source)
                    series = array.to_pandas(date_as_object=False, integer_object_nulls=column in as_text)
                    columns[column] = _column(series, attribute.kind, column in as_text)
                lines, done = range(done + 1, done + len(batch) + 1), done + len(batch)
                yield Block(columns, lines, None, done / self.file.metadata.num_rows)
        except (pa.ArrowException, OSError) as error:
            raise DataError(f"this Parquet file is damaged ({error})", self.source) from None


def _parquet_kind(kind: Any) -> Kind:
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return Kind.NUMERIC
    return Kind.DATE if pa.types.is_timestamp(kind) or pa.types.is_date(kind) else Kind.STRING


def _attribute(name: str, series: pd.Series) -> Attribute:
    if isinstance(series.dtype, pd.CategoricalDtype):
        labels = tuple(map(_text, series.cat.categories))
        return (
            Attribute(name, Kind.NOMINAL, labels) if len(set(labels)) == len(labels) else Attribute(name, Kind.STRING)
        )
    return Attribute(
        name, Kind.NUMERIC if series.dtype.kind in "iuf" else Kind.DATE if series.dtype.kind == "M" else Kind.STRING
    )


def _column(series: pd.Series, kind: Kind, as_text: bool) -> Column:
    if kind is Kind.NOMINAL:
        return Words(tuple(map(_text, series.cat.categories)), np.asarray(series.cat.codes, np.int32))
    if kind is Kind.NUMERIC and not as_text:
        return series.to_numpy(np.float64, na_value=np.nan)
    if kind is Kind.DATE and not as_text:
        return milliseconds(pd.DatetimeIndex(series))
    try:
        codes, distinct = pd.factorize(series)
    except TypeError:  # lists and the like
        codes, distinct = pd.factorize(series.astype(str))
    return Words(list(map(_text, distinct.tolist())), codes.astype(np.int32, copy=False))


def _text(value: Any) -> str:
    return number_text(value) if isinstance(value, float) else str(value)
