"""From scikit-learn's y and sample_weight to the target and the weights of a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from treecli.data.formats.arrow.columns import value_text
from treecli.data.limits import MAX_CLASSES, check_limit, check_target_range
from treecli.data.schema import Attribute, Kind
from treecli.data.weights import checked_weights, scaled_weights
from treecli.kernels.arrays import Floats, Ints, NDArray
from treecli.sklearn.inputs import Matrix
from treecli.support.errors import DataError

_PYTHON_TYPES = {"b": "bool", "i": "int", "u": "int", "f": "float"}  # These go by the kinds of NumPy's dtypes.


def checked(estimator: Any, y: Any, matrix: Matrix) -> NDArray[Any]:
    if y is None:
        raise DataError(f"{type(estimator).__name__} requires y to be passed, but the target y is None")
    values = y if type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biufU" else column_or_1d(y, warn=True)
    if len(values) != matrix.shape[0]:
        raise DataError(f"X and y have inconsistent numbers of samples: {matrix.shape[0]:,} and {len(values):,}")
    if values.dtype.kind in "fO" and pd.isna(values).any():
        raise DataError("Input y contains NaN or another missing value; leave those rows out")
    if values.dtype.kind == "f" and np.isinf(values).any():
        raise DataError("Input y contains infinity")
    return values


def name_of(y: Any, attributes: Sequence[Attribute]) -> str:
    """Return the name of a series, or else "y", made to differ from the names of X's columns."""
    name, taken = own if isinstance(own := getattr(y, "name", None), str) and own else "y", {a.name for a in attributes}
    while name in taken:
        name += "_"
    return name


def classes_of(name: str, y: NDArray[Any]) -> tuple[NDArray[Any], Attribute, Ints]:
    """Return the classes in rising order, their attribute, and each row's code."""
    if y.dtype.kind not in "biuU":  # It refuses numbers that are not whole.
        check_classification_targets(y)
    codes, classes = pd.factorize(y, sort=True)
    check_limit(len(classes), MAX_CLASSES, "classes", "y")
    texts, python_type = tuple(map(value_text, classes.tolist())), _PYTHON_TYPES.get(y.dtype.kind, "")
    return (
        classes.astype(y.dtype),
        Attribute(name, Kind.NOMINAL, texts, python_type=python_type),
        codes.astype(np.int32),
    )


def numbers_of(name: str, y: NDArray[Any]) -> tuple[Attribute, Floats]:
    numbers = y.astype(np.float64)
    check_target_range(numbers, name, range(1, len(y) + 1), "y")
    return Attribute(name, Kind.NUMERIC), numbers


def weights_of(sample_weight: Any, matrix: Matrix) -> Floats:
    rows = matrix.shape[0]
    if sample_weight is None:
        return np.ones(rows)
    weights = (
        np.full(rows, sample_weight, np.float64)
        if np.isscalar(sample_weight)
        else np.array(np.asarray(sample_weight), np.float64)
    )
    if weights.shape != (rows,):
        raise DataError(f"sample_weight has the shape {weights.shape}, but X has {rows:,} rows")
    if not checked_weights(weights, range(1, rows + 1), "sample_weight").any():
        raise DataError("every sample weight is zero")
    return scaled_weights(weights, "sample_weight")
