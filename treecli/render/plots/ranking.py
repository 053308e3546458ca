"""The gains, threshold and calibration charts of the positive class."""

from typing import Any

import numpy as np

from treecli.evaluate.metrics import ClassEvaluation
from treecli.render.colours import colour_of
from treecli.render.plots.marks import GUIDE_LINE, short

WHOLE = (-0.02, 1.02)


def gains(axes: Any, result: ClassEvaluation) -> None:
    ranking = result.ranking
    hits, misses = ranking.curve
    axes.plot([0, 1], [0, 1], **GUIDE_LINE)
    axes.plot((hits + misses) / ranking.total, hits / (ranking.positives or np.nan), color=colour_of(0))
    axes.set(xlabel="Share of the rows, highest probabilities first", ylabel="Recall", xlim=WHOLE, ylim=WHOLE)
    axes.set_title(f"Gains for {_name(result)}: lift {ranking.lift:.2f} in the top tenth")


def thresholds(axes: Any, result: ClassEvaluation) -> None:
    points = [result.ranking.at(threshold) for threshold in np.linspace(0, 1, 101).tolist()]
    for series, (field, label) in enumerate({"precision": "Precision", "recall": "Recall", "share": "Share"}.items()):
        values = [getattr(point, field) for point in points]
        axes.plot([point.threshold for point in points], values, color=colour_of(series), label=label)
    axes.set(xlabel="Threshold", xlim=WHOLE, ylim=WHOLE, title=f"Thresholds for {_name(result)}")
    axes.legend()


def calibration(axes: Any, result: ClassEvaluation) -> None:
    _, _, rows, predicted, rates = np.array(result.ranking.calibration).T
    end = min(1.15 * max(predicted.max(), rates.max(), 0.01), 1)
    axes.plot([0, end], [0, end], **GUIDE_LINE)
    axes.scatter(predicted, rates, 8 + 200 * rows / rows.max(), color=colour_of(0), alpha=0.7)
    axes.set(xlabel="Mean probability; larger dots have more rows", ylabel="Actual rate")
    axes.set_title(f"Calibration for {_name(result)}: Brier score {result.ranking.brier:.4f}")


def _name(result: ClassEvaluation) -> str:
    return short(result.classes[result.positive or 0], 14)


CHARTS = {"gains": gains, "thresholds": thresholds, "calibration": calibration}
