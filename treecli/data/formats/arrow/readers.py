"""Tables that come with types: Parquet, DataFrames, and what liac-arff loads. All are read as Arrow arrays."""

import os
from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
lazy import pyarrow.parquet

from treecli.data.formats.arrow import columns as arrow_columns
from treecli.data.formats.arrow.parquet_parts import Part, find_parts
from treecli.data.formats.reader import Block, Column, Reader, TextColumn
from treecli.data.schema import Attribute, Kind
from treecli.support.errors import DataError
lazy from treecli.data.formats.arrow.from_pandas import arrow_table, frame_of_arff

# Some rows: how many, and their columns by name. A column that they lack is missing throughout.
Batch = tuple[int, Mapping[str, Any]]

BATCH_ROWS = 1 << 14
_TEXT_TYPES = (pa.string(), pa.large_string())
_INDEX = {b"role": b"index"}  # This metadata marks the field that holds a DataFrame's index.


class ArrowReader(Reader):
    """A table with an Arrow schema, whose rows come in batches."""

    def __init__(self, source: str, fields: Sequence[Any], rows: int) -> None:
        super().__init__(source)
        if not fields:
            raise DataError("this table has no columns", source)
        self.rows = rows
        self.attributes = list(map(_attribute, fields))
        self.check_names()
        self._find_categories()

    @abstractmethod
    def batches(self, names: list[str]) -> Iterator[Batch]:
        """Yield all the rows, with at least the named columns."""

    def blocks(self, wanted: Collection[int], as_text: Collection[int]) -> Iterator[Block]:
        done = 0
        for rows, arrays in self.batches([self.attributes[column].name for column in wanted]):
            if rows:
                columns = {c: self._column(self.attributes[c], arrays, rows, c in as_text) for c in wanted}
                lines, done = range(done + 1, done + rows + 1), done + rows
                yield Block(columns, lines, None, done / self.rows)

    def _find_categories(self) -> None:
        """Each batch has its own dictionary, so the values of a categorical column take a pass to list."""
        found: dict[str, dict[str, None]] = {a.name: {} for a in self.attributes if a.is_nominal}
        for _, arrays in self.batches(list(found)) if found else ():
            for name in found.keys() & arrays.keys():
                found[name] |= dict.fromkeys(arrow_columns.text_column(arrays[name]).texts)
        self.attributes = [a._replace(values=tuple(found.get(a.name, ()))) for a in self.attributes]
        self._codes = {name: {value: code for code, value in enumerate(values)} for name, values in found.items()}

    def _column(self, attribute: Attribute, arrays: Mapping[str, Any], rows: int, as_text: bool) -> Column:
        array, as_numbers = arrays.get(attribute.name), attribute.is_number and not as_text
        if array is None or array.null_count == rows:
            return np.full(rows, np.nan) if as_numbers else TextColumn(attribute.values, np.full(rows, -1, np.int32))
        if pa.types.is_nested(array.type):
            raise DataError(f"{attribute.name!r} is nested; leave it out with --ignore", self.source)
        if as_numbers:
            return arrow_columns.numbers(array)
        content = arrow_columns.text_column(array)
        if not attribute.is_nominal:
            return arrow_columns.in_order_of_appearance(content) if pa.types.is_dictionary(array.type) else content
        codes = self._codes[attribute.name]
        return TextColumn(
            attribute.values, content.recoded(np.array([codes[text] for text in content.texts], np.int32))
        )


class FrameReader(ArrowReader):
    """Anything with the Arrow stream interface, such as a Polars frame, or that `pandas.DataFrame` takes."""

    format = "frame"

    def __init__(self, frame: Any) -> None:
        # pandas has the interface too, but would pass on its index and refuse columns of mixed objects.
        of_pandas = any(kind.__module__.partition(".")[0] == "pandas" for kind in type(frame).__mro__)
        try:
            if hasattr(frame, "__arrow_c_stream__") and not of_pandas:
                self.table = pa.table(frame)
            else:
                self.table = arrow_table(frame)
        except (TypeError, ValueError, pa.ArrowException) as error:
            raise DataError(f"this {type(frame).__name__} cannot be read as a table ({error})", "data") from None
        super().__init__("data", _fields(self.table.schema), self.table.num_rows)

    def batches(self, names: list[str]) -> Iterator[Batch]:
        return map(_batch, self.table.to_batches())


class LoadedArffReader(FrameReader):
    format = "arff"
    declared = True

    def __init__(self, loaded: Mapping[str, Any]) -> None:
        try:
            frame = frame_of_arff(loaded)
        except (TypeError, ValueError) as error:
            raise DataError(f"this dict is not as liac-arff loads it ({error})", "data") from None
        super().__init__(frame)
        self.relation = loaded.get("relation", "data")


class ParquetReader(ArrowReader):
    """One file, or the parts in a folder."""

    format = "parquet"

    def __init__(self, content: BinaryIO | list[Part], source: str) -> None:
        self.parts = content if isinstance(content, list) else [Part(content, source, {})]
        fields: dict[str, Any] = {}
        rows = 0
        for part in self.parts:
            with _opened(part) as file:
                rows += file.metadata.num_rows
                own = _fields(file.schema_arrow)
            _add_fields(fields, own, part.name)
        # The columns that folders name come first, so that the class is the last column of the files.
        named = dict.fromkeys(name for part in self.parts for name in part.partition if name not in fields)
        leading = [pa.field(name, pa.string()) for name in named]
        super().__init__(source, leading + (list(fields.values()) if len(self.parts) > 1 else own), rows)

    @classmethod
    def of_folder(cls, path: str | os.PathLike[str]) -> ParquetReader:
        folder = os.path.normpath(path)
        return cls(find_parts(folder), folder)

    def batches(self, names: list[str]) -> Iterator[Batch]:
        for part in self.parts:
            with _opened(part) as file:
                types = {field.name: field.type for field in file.schema_arrow}
            stored = [name for name in names if name in types]
            with _opened(part, _with_few_values(part, [name for name in stored if types[name] in _TEXT_TYPES])) as file:
                constant = {name: value for name, value in part.partition.items() if name in names}
                for batch in file.iter_batches(BATCH_ROWS, columns=stored, use_threads=False):
                    batch.validate(full=True)  # pyarrow passes on codes that lie outside their dictionary.
                    rows, arrays = _batch(batch)
                    yield rows, {name: pa.repeat(value, rows) for name, value in constant.items()} | dict(arrays)
        pa.default_memory_pool().release_unused()


def _with_few_values(part: Part, names: list[str]) -> list[str]:
    """Return the text columns that are quickest read as codes. Each batch brings all of such a column's values.

    A first batch tells, and not the columns' metadata, for pyarrow aborts the process where that is damaged.
    """
    if not names:
        return []
    with _opened(part, names) as file:
        for batch in file.iter_batches(BATCH_ROWS, columns=names, use_threads=False):
            return [name for name in names if len(batch[name].dictionary) <= BATCH_ROWS // 16]
    return []


@contextmanager
def _opened(part: Part, coded: Sequence[str] = ()) -> Iterator[Any]:
    try:
        # Spark's INT96 timestamps would be read as nanoseconds, which wrap around outside the years 1677 to 2262.
        with pyarrow.parquet.ParquetFile(
            part.file, read_dictionary=coded, pre_buffer=False, buffer_size=1 << 16, coerce_int96_timestamp_unit="us"
        ) as file:
            yield file
    except (pa.ArrowException, OSError, ValueError) as error:
        raise DataError(f"this Parquet file is damaged ({error})", part.name) from None


def _fields(schema: Any) -> list[Any]:
    """The index of the DataFrame that the table came from is marked or, if it had no name, dropped."""
    index = (schema.pandas_metadata or {}).get("index_columns", ())
    named = (field for field in schema if not field.name.startswith("__index_level_"))
    return [field.with_metadata(_INDEX) if field.name in index else field for field in named]


def _add_fields(fields: dict[str, Any], more: list[Any], source: str) -> None:
    """Parts may lack columns or store them in other widths, but a column must be of one kind in all."""
    for field in more:
        known = fields.get(field.name)
        if known is None or pa.types.is_null(known.type):
            fields[field.name] = field
        elif not pa.types.is_null(field.type):
            kinds = {arrow_columns.kind_of(known.type), arrow_columns.kind_of(field.type)}
            if len(kinds) > 1 and kinds != {Kind.NOMINAL, Kind.STRING}:
                raise DataError(f"{field.name!r} is {field.type} here, but {known.type} in an earlier part", source)
            if pa.types.is_floating(field.type):
                fields[field.name] = field


def _attribute(field: Any) -> Attribute:
    is_binned = field.metadata == arrow_columns.INTERVALS
    python_type = "interval" if is_binned else arrow_columns.python_type_of(field.type)
    left_out = "a DataFrame's index" if field.metadata == _INDEX else ""
    return Attribute(field.name, arrow_columns.kind_of(field.type), left_out=left_out, python_type=python_type)


def _batch(batch: Any) -> Batch:
    return batch.num_rows, dict(zip(batch.schema.names, batch.columns, strict=True))
