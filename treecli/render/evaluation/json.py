"""An evaluation for programs."""

import json
from functools import singledispatch
from typing import Any

from treecli.evaluate.drift import segments
from treecli.evaluate.metrics import ClassEvaluation, Evaluation, NumericEvaluation
from treecli.render.conditions import ConditionTexts
from treecli.render.view import View
from treecli.render.words import finite

CLASS_FIGURES = ("instances", "correct", "accuracy", "baseline", "kappa", "mae", "rmse", "rae", "rrse")
NUMERIC_FIGURES = ("instances", "correlation", "mae", "rmse", "rae", "rrse", "r2", "baseline")


def lines(evaluation: Evaluation, view: View) -> list[str]:
    members = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in document(evaluation).items())
    return ["{", ",\n".join(members), "}"]


@singledispatch
def document(evaluation: Evaluation) -> dict[str, Any]:
    raise NotImplementedError


@document.register
def _of_numbers(evaluation: NumericEvaluation) -> dict[str, Any]:
    return _figures(evaluation, *NUMERIC_FIGURES, "unlabelled", "size") | _drift(evaluation)


@document.register
def _of_classes(evaluation: ClassEvaluation) -> dict[str, Any]:
    costs = () if evaluation.total_cost is None else ("total_cost", "average_cost")
    return {
        **_figures(evaluation, *CLASS_FIGURES, "unlabelled", "size", *costs),
        "classes": list(evaluation.classes),
        "confusion": [list(map(plain, row)) for row in evaluation.confusion.tolist()],
        "per_class": {name: list(map(plain, values.tolist())) for name, values in evaluation.per_class.items()},
        "weighted_average": {name: plain(value) for name, value in evaluation.weighted_average.items()},
        **({} if evaluation.positive is None else _of_positive(evaluation)),
        **_drift(evaluation),
    }


def _of_positive(evaluation: ClassEvaluation) -> dict[str, Any]:
    ranking = evaluation.ranking
    figures = {
        "rate": ranking.rate,
        "roc_area": ranking.curve.roc_area,
        "average_precision": ranking.curve.prc_area,
        **{name: getattr(ranking, name) for name in ("log_loss", "brier", "lift")},
        **{name: evaluation.of_interest(name) for name in ("precision", "recall")},
    }
    tables = {
        name: [_plain_values(row._asdict()) for row in getattr(ranking, name)]
        for name in ("gains", "thresholds", "calibration")
    }
    return {"positive": evaluation.classes[evaluation.positive or 0]} | _plain_values(figures) | tables


def _drift(evaluation: Evaluation) -> dict[str, Any]:
    if (model := evaluation.drifting) is None:
        return {}
    value = "mean" if not model.schema.classes else "confidence" if model.positive is None else "rate"
    names, conditions = (
        ("training_share", "share", f"training_{value}", value, "rows"),
        ConditionTexts(model.binned_schema()),
    )
    return {
        "segments": [
            {"segment": rule.number, "if": conditions.joined(rule.conditions)}
            | _plain_values(dict(zip(names, figures, strict=True)))
            for rule, *figures in segments(model, evaluation.table)
        ]
    }


def _plain_values(figures: dict[str, float]) -> dict[str, float | None]:
    return {name: plain(float(value)) for name, value in figures.items()}


def _figures(evaluation: Evaluation, *names: str) -> dict[str, Any]:
    names += () if evaluation.mean_test_cost is None else ("mean_test_cost",)
    return {"title": evaluation.title} | {name: plain(getattr(evaluation, name)) for name in names}


def plain(value: float) -> float | None:
    """Counts read better without a point."""
    return int(value) if value.is_integer() and abs(value) < 2**53 else finite(value)
