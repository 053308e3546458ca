"""Decision trees and rules from ARFF and CSV files. docs/python.md describes this interface."""

from treecli.support.errors import DataError, Notice, OptionError
from treecli.support.version import __version__
lazy from treecli.api.public import (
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


def __dir__() -> list[str]:
    return __all__
