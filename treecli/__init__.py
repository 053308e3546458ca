"""Decision trees and rules from ARFF and CSV files. docs/python.md describes this interface."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from treecli.api import Classifier, DataError, Notice, OptionError, Report, cross_validate, load, sample, train

__version__ = "0.1.0"
__all__ = ["Classifier", "DataError", "Notice", "OptionError", "Report", "cross_validate", "load", "sample", "train"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'treecli' has no attribute {name!r}")
    from treecli import api

    return getattr(api, name)
