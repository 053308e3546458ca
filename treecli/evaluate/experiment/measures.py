"""What is measured on each fold. Nothing here imports numpy, so that help and completion are quick.

To add a measure, give it a line here and list it in the `measures` of the evaluations that have it.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from treecli.support.errors import OptionError


class Measure(NamedTuple):
    title: str
    of: Callable[[Any], float]  # It takes an evaluation that lists the measure as its own.
    higher_is_better: bool = True
    scale: float = 1  # Tables for people multiply by this.
    decimals: int = 3


MEASURES = {
    "accuracy": Measure("Percent correct", lambda e: e.accuracy, scale=100, decimals=2),
    "kappa": Measure("Kappa", lambda e: e.kappa),
    "mae": Measure("Mean absolute error", lambda e: e.mae, False),
    "rmse": Measure("Root mean squared error", lambda e: e.rmse, False),
    "precision": Measure("Weighted precision", lambda e: e.weighted_average["precision"]),
    "f_measure": Measure("Weighted F-measure", lambda e: e.weighted_average["f_measure"]),
    "mcc": Measure("Weighted MCC", lambda e: e.weighted_average["mcc"]),
    "roc_area": Measure("Weighted ROC area", lambda e: e.weighted_average["roc_area"]),
    "prc_area": Measure("Weighted PRC area", lambda e: e.weighted_average["prc_area"]),
    "average_cost": Measure("Average cost", lambda e: e.average_cost, False),
    # A single row cannot vary, so its 0 would only say that the folds are small.
    "correlation": Measure("Correlation coefficient", lambda e: e.correlation if len(e.actual) > 1 else math.nan),
    "r2": Measure("R squared", lambda e: e.r2),
    "rae": Measure("Relative absolute error (%)", lambda e: e.rae, False, scale=100, decimals=2),
    "rrse": Measure("Root relative squared error (%)", lambda e: e.rrse, False, scale=100, decimals=2),
    "size": Measure("Leaves or rules", lambda e: e.size, False, decimals=1),
}
ALIASES = {"auc": "roc_area", "f1": "f_measure", "cost": "average_cost"}


def measure_name(spelling: str) -> str:
    name = spelling.lower().replace("-", "_")
    if ALIASES.get(name, name) not in MEASURES:
        raise OptionError(f"--metric must be one of {', '.join(MEASURES)}, not {spelling!r}")
    return ALIASES.get(name, name)
