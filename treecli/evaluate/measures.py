"""What is measured on each fold. Nothing here imports numpy, so that help and completion are quick.

To add a measure, give it a line here and list it in the `measures` of the evaluations that have it.
"""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

from treecli.support.errors import OptionError


class Measure(NamedTuple):
    title: str
    of: Callable[[Any], float]  # It takes an evaluation that lists the measure as its own.
    higher_is_better: bool = True
    scale: float = 1  # Tables for people multiply by this.
    decimals: int = 3
    of_one_class: str = ""  # It is the title if there is a positive class, and the measure is then not an average.


def _of_class(noun: str, name: str) -> Measure:
    return Measure(f"Weighted {noun}", lambda e: e.of_interest(name), of_one_class=noun[0].upper() + noun[1:])


MEASURES = {
    "accuracy": Measure("Percent correct", lambda e: e.accuracy, scale=100, decimals=2),
    "kappa": Measure("Kappa", lambda e: e.kappa),
    "mae": Measure("Mean absolute error", lambda e: e.mae, False),
    "rmse": Measure("Root mean squared error", lambda e: e.rmse, False),
    "precision": _of_class("precision", "precision"),
    "recall": _of_class("recall", "recall"),
    "f_measure": _of_class("F-measure", "f_measure"),
    "mcc": _of_class("MCC", "mcc"),
    "roc_area": _of_class("ROC area", "roc_area"),
    "prc_area": _of_class("PRC area", "prc_area"),
    "log_loss": Measure("Log loss", lambda e: e.log_loss, False, decimals=4),
    "brier": Measure("Brier score", lambda e: e.brier, False, decimals=4),
    "lift": Measure("Lift of the top tenth", lambda e: e.ranking.lift, decimals=2),
    "average_cost": Measure("Average cost", lambda e: e.average_cost, False),
    # A single row cannot vary, so its 0 would only say that the folds are small.
    "correlation": Measure("Correlation coefficient", lambda e: e.correlation if len(e.actual) > 1 else math.nan),
    "r2": Measure("R squared", lambda e: e.r2),
    "rae": Measure("Relative absolute error (%)", lambda e: e.rae, False, scale=100, decimals=2),
    "rrse": Measure("Root relative squared error (%)", lambda e: e.rrse, False, scale=100, decimals=2),
    "size": Measure("Leaves or rules", lambda e: e.size, False, decimals=1),
}
ALIASES = {
    "auc": "roc_area",
    "f1": "f_measure",
    "cost": "average_cost",
    "average_precision": "prc_area",
    "logloss": "log_loss",
    "brier_score": "brier",
}


def measure_name(spelling: str) -> str:
    name = spelling.lower().replace("-", "_")
    if ALIASES.get(name, name) not in MEASURES:
        raise OptionError(f"--metric must be one of {', '.join(MEASURES)}, not {spelling!r}")
    return ALIASES.get(name, name)


def measure_names(spellings: Iterable[str]) -> tuple[str, ...]:
    """Each spelling may list several, with commas between them."""
    return tuple(dict.fromkeys(measure_name(name.strip()) for text in spellings for name in text.split(",")))


def check_needs(measures: Collection[str], settings: Mapping[str, Any]) -> None:
    """Refuse a measure that a learner's settings leave undefined."""
    if "average_cost" in measures and not settings["cost_matrix"]:
        raise OptionError("--metric average_cost needs --cost-matrix")
    if "lift" in measures and settings["positive"] is None:
        raise OptionError("--metric lift needs the class of interest; name it with --positive")


def steering_option(spellings: Iterable[str], options: Mapping[str, Any]) -> dict[str, str]:
    """Of the measures that an experiment reports, the first but the size is what its learners tune by."""
    names = [name for name in measure_names(spellings) if name != "size"]
    return {"metric": names[0]} if names and options.get("tune") else {}
