"""Decision trees and rules from ARFF and CSV files. docs/python.md describes this interface."""

from typing import TYPE_CHECKING, Any

from treecli.support.errors import DataError, Notice, OptionError
from treecli.support.version import __version__

if TYPE_CHECKING:
    from treecli.api.public import (
        Classifier,
        Comparison,
        Discretization,
        Explanation,
        Profile,
        Report,
        cross_validate,
        discretize,
        experiment,
        explain,
        inspect,
        load,
        sample,
        train,
        train_and_test,
    )

__all__ = [
    "Classifier",
    "Comparison",
    "DataError",
    "Discretization",
    "Explanation",
    "Notice",
    "OptionError",
    "Profile",
    "Report",
    "__version__",
    "cross_validate",
    "discretize",
    "experiment",
    "explain",
    "inspect",
    "load",
    "sample",
    "train",
    "train_and_test",
]


def __getattr__(name: str) -> Any:
    """Import the API on first use, so that a command loads only the part that it calls."""
    if name not in __all__:
        raise AttributeError(f"module 'treecli' has no attribute {name!r}")
    from treecli.api import public

    return getattr(public, name)


def __dir__() -> list[str]:
    return __all__
