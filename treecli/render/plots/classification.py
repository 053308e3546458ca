"""The confusion matrix, and the ROC and precision-recall curves."""

from typing import Any

import numpy as np

from treecli.evaluate.metrics import ClassEvaluation
from treecli.evaluate.metrics.curves import Curve
from treecli.render.colours import colour_of
from treecli.render.plots.marks import GUIDE_LINE, dashes, short
from treecli.render.words import amount

CURVES = ("roc", "pr")


def confusion(axes: Any, result: ClassEvaluation) -> None:
    counts, names = result.confusion, list(map(short, result.classes))
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1e-300)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    axes.set(xlabel="Predicted", ylabel="Actual", title="Confusion, shaded by row share")
    if len(names) <= 40:
        axes.set_yticks(range(len(names)), names)
        axes.set_xticks(range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor")
        for row, column in zip(*np.nonzero(counts), strict=True):
            ink = "white" if shares[row, column] > 0.55 else "black"
            axes.text(
                column,
                row,
                amount(counts[row, column]),
                ha="center",
                va="center",
                color=ink,
                fontsize=7 if len(names) > 10 else 10,
            )


def curves(axes: Any, result: ClassEvaluation, name: str) -> None:
    """Draw a curve for each class that occurs."""
    for positive in np.flatnonzero(result.confusion.sum(axis=1)).tolist():
        draw_curve(axes, result.curve(positive), name, positive)
    label_curves(axes, name)
    title, area = ("ROC", "roc_area") if name == "roc" else ("Precision and recall", "prc_area")
    whose = "mean area" if result.positive is None else f"{short(result.classes[result.positive], 14)} has area"
    axes.set_title(f"{title}: {whose} {result.of_interest(area):.3f}")


def draw_curve(axes: Any, curve: Curve, name: str, series: int) -> Any:
    recall = curve.true_positives / curve.true_positives[-1]
    style = {"color": colour_of(series), "linestyle": dashes(series), "linewidth": 1.4}
    if name == "roc":
        return axes.plot(curve.false_positives / (curve.false_positives[-1] or 1), recall, **style)[0]
    return axes.plot(recall, [curve.precision[0], *curve.precision], drawstyle="steps-pre", **style)[0]


def label_curves(axes: Any, name: str) -> None:
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    if name == "roc":
        axes.plot([0, 1], [0, 1], **GUIDE_LINE)
        axes.set(xlabel="False positive rate", ylabel="True positive rate")
    else:
        axes.set(xlabel="Recall", ylabel="Precision")
