"""An evaluation for programs."""

import json
import math
from typing import Any

from treecli.evaluate.metrics import Evaluation
from treecli.render.view import View

FIGURES = ("instances", "correct", "accuracy", "baseline", "kappa", "mae", "rmse", "rae", "rrse", "unlabelled", "size")


def lines(evaluation: Evaluation, view: View) -> list[str]:
    members = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in document(evaluation).items())
    return ["{", ",\n".join(members), "}"]


def document(evaluation: Evaluation) -> dict[str, Any]:
    figures = {name: getattr(evaluation, name) for name in FIGURES}
    if evaluation.total_cost is not None:
        figures |= {"total_cost": evaluation.total_cost, "average_cost": evaluation.average_cost}
    if evaluation.mean_test_cost is not None:
        figures["mean_test_cost"] = evaluation.mean_test_cost
    return {
        "title": evaluation.title,
        **{name: plain(value) for name, value in figures.items()},
        "classes": list(evaluation.classes),
        "confusion": [list(map(plain, row)) for row in evaluation.confusion.tolist()],
        "per_class": {name: list(map(plain, values.tolist())) for name, values in evaluation.per_class.items()},
        "weighted_average": {name: plain(value) for name, value in evaluation.weighted_average.items()},
    }


def plain(value: float) -> float | None:
    """JSON has no NaN, and counts read better without a point."""
    return None if math.isnan(value) else int(value) if value.is_integer() else value
