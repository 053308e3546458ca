"""From scikit-learn's X to a table. A column's dtype alone says what it is, and every column is used."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse
from sklearn.utils.validation import check_array, validate_data

from treecli.data.formats.arrow.columns import value_text
from treecli.data.formats.reader import finite
from treecli.data.limits import MAX_COLUMNS, MAX_VALUES, check_limit, check_size
from treecli.data.schema import Attribute, Kind, Schema
from treecli.data.table import MISSING_CODE, Columns, Table
from treecli.kernels.arrays import Floats, IntGrid, Ints, NDArray
from treecli.support.errors import DataError, OptionError

# It is a dense array of numbers, a sparse matrix, or a pandas frame for anything else.
type Matrix = Any

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}  # These are from `infer_dtype`.


def checked_matrix(estimator: Any, X: Any, fitting: bool) -> Matrix:
    """Check X as scikit-learn does. Fitting records the number and the names of its columns."""
    if isinstance(X, pd.DataFrame) or _is_plain_array(X):
        matrix = X
    elif hasattr(X, "__arrow_c_stream__") and not isinstance(X, pd.Series):
        X = matrix = _as_frame(pa.table(X))
    else:
        is_list = isinstance(X, list | tuple)  # NumPy would turn the numbers of a list that has text into text.
        given = np.array(X, object) if is_list and np.asarray(X).dtype.kind in "SU" else X
        layout = "csc" if fitting else "csr"
        matrix = check_array(given, layout, dtype=None, ensure_all_finite=False, estimator=estimator)
        if matrix.dtype.kind not in "biuf":
            matrix = pd.DataFrame(matrix)
    if not all(matrix.shape):
        raise DataError(f"X has no {'columns' if matrix.shape[0] else 'rows'}")
    _check_columns(estimator, X, fitting)
    return matrix


def _as_frame(table: pa.Table) -> pd.DataFrame:
    """Polars gives its categories unsigned codes, which older versions of pyarrow cannot convert."""
    fields = [
        field.with_type(pa.dictionary(pa.int32(), field.type.value_type))
        if pa.types.is_dictionary(field.type)
        else field
        for field in table.schema
    ]
    frame: pd.DataFrame = table.cast(pa.schema(fields)).to_pandas(date_as_object=False)
    return frame


def _is_plain_array(X: Any) -> bool:
    return type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype.kind in "biuf"


def _check_columns(estimator: Any, X: Any, fitting: bool) -> None:
    """scikit-learn's own check takes as long as learning from a small table, so the plain cases go without it."""
    names = getattr(estimator, "feature_names_in_", None)
    if names is None and _is_plain_array(X) and (fitting or X.shape[1] == estimator.n_features_in_):
        estimator.n_features_in_ = X.shape[1]
    elif fitting or names is None or not isinstance(X, pd.DataFrame) or X.columns.tolist() != names.tolist():
        validate_data(estimator, X, reset=fitting, skip_check_array=True)


def attributes_of(estimator: Any, matrix: Matrix, nominal: Any = None) -> list[Attribute]:
    """`nominal` lists the columns of numbers that are codes, by name or by index."""
    rows, width = matrix.shape
    check_limit(width, MAX_COLUMNS, "columns", "X")
    check_size(rows, width, "X")
    names = list(getattr(estimator, "feature_names_in_", ())) or [f"x{index}" for index in range(width)]
    coded = {
        _index(column, names) for column in ([nominal] if np.isscalar(nominal) else () if nominal is None else nominal)
    }
    if not isinstance(matrix, pd.DataFrame) and not coded:
        return [Attribute(name, Kind.NUMERIC) for name in names]
    return [_attribute(name, pd.Series(column_of(matrix, i)), i in coded) for i, name in enumerate(names)]


def training_table(
    attributes: Sequence[Attribute], matrix: Matrix, target: tuple[Attribute, NDArray[Any]] | None, weights: Floats
) -> Table:
    """The target, if there is one, becomes the last column."""
    columns = _encoded(attributes, matrix, range(len(attributes)))
    if target is None:
        return Table.of(Schema("data", tuple(attributes)), columns, weights)
    return Table.of(Schema("data", (*attributes, target[0]), len(attributes)), [*columns, target[1]], weights)


def scoring_table(schema: Schema, matrix: Matrix, needed: Collection[int]) -> Table:
    width = matrix.shape[1]
    if 2 * len(needed) > width and all(attribute.kind is Kind.NUMERIC for attribute in schema.attributes[:width]):
        if isinstance(matrix, np.ndarray):
            return _transposed(schema, matrix)
        if isinstance(matrix, pd.DataFrame) and _is_plain_array(numbers := matrix.to_numpy()):
            return _transposed(schema, numbers)
    if sparse.issparse(matrix):
        matrix = matrix.tocsc()
    columns = _encoded(schema.attributes, matrix, needed)
    return Table.of(schema, columns, np.ones(matrix.shape[0]), ranked=False)


def rows_of(matrix: Matrix, rows: Any) -> Matrix:
    return matrix.iloc[rows] if isinstance(matrix, pd.DataFrame) else matrix[rows]


def column_of(matrix: Matrix, index: int) -> Any:
    if isinstance(matrix, np.ndarray):
        return matrix[:, index]
    return matrix.iloc[:, index] if isinstance(matrix, pd.DataFrame) else matrix[:, [index]].toarray().ravel()


def numbers_of(attribute: Attribute, column: Any) -> Floats:
    """Dates and durations are in milliseconds."""
    if attribute.kind is Kind.NUMERIC and isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return finite(np.array(column, np.float64))
    series = pd.Series(column)
    if (kind := _kind(series)) is not attribute.kind and series.notna().any():
        raise DataError(f"{attribute.name!r} was {attribute.kind} in fit, but here it is {kind}", "X")
    if kind is Kind.DATE:
        series = series.dt.tz_localize(None) - pd.Timestamp(0).as_unit("s")
    if kind in (Kind.DATE, Kind.TIME):
        series = series // pd.Timedelta(milliseconds=1).as_unit("ms")
    return finite(series.to_numpy(np.float64, copy=True, na_value=np.nan))


def _transposed(schema: Schema, block: NDArray[Any]) -> Table:
    """One copy of a block of numbers is several times faster than a copy of each column."""
    rows, width = block.shape
    numbers = np.empty((width + 1, rows + 1))
    numbers[:width, :rows], numbers[width], numbers[:, rows] = block.T, np.nan, np.nan
    codes, (low, high) = _row_numbers(width, rows), (block.min(), block.max())
    if not (np.isfinite(low) and np.isfinite(high)):
        codes = np.where(np.isnan(finite(numbers)[:, :rows]), np.int32(MISSING_CODE), codes)
    return Table(
        schema, codes, numbers.ravel(), np.arange(width + 2, dtype=np.int64) * (rows + 1), False, np.ones(rows)
    )


@lru_cache(maxsize=2)
def _row_numbers(width: int, rows: int) -> IntGrid:
    """In a table that is not ranked each known number has its row as its code. The target is missing throughout."""
    codes = np.full((width + 1, rows), MISSING_CODE, np.int32)
    codes[:width] = np.arange(rows)
    return codes


def _encoded(attributes: Sequence[Attribute], matrix: Matrix, needed: Collection[int]) -> Columns:
    columns: Columns = [None] * len(attributes)
    for index in needed:
        attribute, column = attributes[index], column_of(matrix, index)
        columns[index] = _codes(attribute, column) if attribute.is_nominal else numbers_of(attribute, column)
    return columns


def _index(column: Any, names: list[str]) -> int:
    if column in names:
        return names.index(column)
    if isinstance(column, int | np.integer) and not isinstance(column, bool) and 0 <= column < len(names):
        return int(column)
    raise OptionError(f"nominal lists {column!r}, which is neither the name nor the index of a column of X")


def _kind(series: pd.Series) -> Kind:
    if series.dtype.kind == "c":
        raise DataError("complex numbers cannot be learned from", "X")
    if series.dtype.kind in "iuf" or (series.dtype == object and pd.api.types.infer_dtype(series) in _NUMBERS):
        return Kind.NUMERIC
    return {"M": Kind.DATE, "m": Kind.TIME}.get(series.dtype.kind, Kind.NOMINAL)


def _attribute(name: str, series: pd.Series, is_coded: bool) -> Attribute:
    if (kind := _kind(series)) is not Kind.NOMINAL and not is_coded:
        return Attribute(name, kind)
    if isinstance(series.dtype, pd.CategoricalDtype):
        values = list(series.cat.categories)
    else:  # Sorted values make the model independent of the order of the rows.
        values = sorted(_factorized(name, series)[1], key=value_text)
        with suppress(TypeError):
            values = sorted(values)
    check_limit(len(values), MAX_VALUES, f"values of {name!r}", "X")
    return Attribute(name, Kind.NOMINAL, tuple(dict.fromkeys(map(value_text, values))))


def _codes(attribute: Attribute, column: Any) -> Ints:
    """A value that `fit` did not see counts as missing."""
    codes, values = _factorized(attribute.name, column)
    known = {value: code for code, value in enumerate(attribute.values)}
    return np.array([*(known.get(value_text(value), MISSING_CODE) for value in values), MISSING_CODE], np.int32)[codes]


def _factorized(name: str, column: Any) -> tuple[NDArray[Any], list[Any]]:
    try:
        codes, values = pd.factorize(column)
    except TypeError as error:
        raise TypeError(f"in {name!r} each argument must be a string or a number ({error})") from None
    return codes, values.tolist()
