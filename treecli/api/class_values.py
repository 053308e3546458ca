"""Classes are held as text. In Python they are given back in the type that the training table had."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from treecli.data.schema import Attribute

if TYPE_CHECKING:
    import pandas as pd


def class_values(attribute: Attribute) -> "pd.Index[Any]":
    """One for each class. They stay text if they are not of the type, as intervals of dates are not."""
    import pandas as pd

    def interval(text: str) -> Any:
        opening, left, right, closing = re.findall(r"[][()]|[^][(), ]+", text)
        closed: Any = {"(]": "right", "[)": "left", "[]": "both", "()": "neither"}[opening + closing]
        return pd.Interval(float(left), float(right), closed)

    readers: dict[str, Callable[[str], Any]] = {
        "": str,
        "bool": {"True": True, "False": False}.__getitem__,
        "int": lambda text: int(Decimal(text)),
        "float": float,
        "bytes": str.encode,
        "interval": interval,
    }
    try:
        values = list(map(readers[attribute.python_type], attribute.values))
    except (ValueError, ArithmeticError, KeyError):
        return pd.Index(attribute.values)
    # pandas can compare a categorical column with intervals only if those are plain objects.
    return pd.Index(values, dtype=object if attribute.python_type == "interval" else None)
