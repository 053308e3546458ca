"""Costs that a Python program holds. `costs` reads those in files."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from treecli.data.parsing.numbers import number_text
from treecli.data.schema import Schema
from treecli.kernels.arrays import FloatGrid, NDArray
from treecli.support.errors import DataError


def cost_matrix_of(given: Any, classes: tuple[str, ...]) -> FloatGrid:
    """Return [actual, predicted] from rows in the classes' order, or from a DataFrame or dicts that name them."""
    if hasattr(given, "iterrows"):
        given = {actual: dict(row.items()) for actual, row in given.iterrows()}
    if isinstance(given, Mapping):
        given = [_in_order(row, classes) if isinstance(row, Mapping) else row for row in _in_order(given, classes)]
    matrix = _numbers(given, "cost_matrix")
    if matrix.shape != (len(classes),) * 2:
        raise DataError(f"expected {len(classes)} rows of {len(classes)} costs, one for each class", "cost_matrix")
    return matrix


def attribute_costs_of(given: Any, schema: Schema) -> dict[str, float]:
    """The costs come by the names of columns, in a dict or a Series. Attributes that are not listed are free."""
    if not hasattr(given, "items"):
        raise DataError("expected the names of columns with their costs, as in {'x-ray': 80}", "attribute_costs")
    costs = {str(name): cost for name, cost in given.items()}
    if unknown := [name for name in costs if name not in schema.positions]:
        raise DataError(f"there is no column {unknown[0]!r}", "attribute_costs")
    numbers = _numbers(list(costs.values()), "attribute_costs")
    if numbers.ndim > 1 or (numbers < 0).any():
        raise DataError("each cost must be one number, and not negative", "attribute_costs")
    return dict(zip(costs, numbers.tolist(), strict=True))


def _in_order(by_class: Mapping[Any, Any], classes: tuple[str, ...]) -> list[Any]:
    by_text = {number_text(key) if isinstance(key, float) else str(key): value for key, value in by_class.items()}
    if len(by_class) != len(classes) or by_text.keys() != set(classes):
        raise DataError(f"the rows and the columns must name each class once: {', '.join(classes)}", "cost_matrix")
    return [by_text[name] for name in classes]


def _numbers(values: Iterable[Any], source: str) -> NDArray[np.float64]:
    try:
        if np.isfinite(numbers := np.array(values, np.float64, order="C")).all():
            return numbers
    except TypeError, ValueError:
        pass
    raise DataError("each cost must be a finite number", source)
