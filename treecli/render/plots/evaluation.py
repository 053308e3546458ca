"""The confusion matrix, and the ROC and precision-recall curves."""

from typing import Any

import numpy as np

from treecli.evaluate.metrics import ClassEvaluation
from treecli.render.plots.marks import add_legend, dashes, short
from treecli.render.screen import colour_of, shortened
from treecli.render.words import amount
from treecli.support.text import printable


def evaluation(figure: Any, result: ClassEvaluation, chart: str | None) -> None:
    """One chart, or the matrix beside both curves."""
    side = min(max(4.5, 2.5 + 0.3 * len(result.classes)), 11)
    figure.set_size_inches(
        (side + 7, max(side, 7)) if chart is None else (side + 1, side) if chart == "confusion" else (8, 5)
    )
    layout, ratios = ([[chart]], [1]) if chart else ([["confusion", "roc"], ["confusion", "pr"]], [side - 1, 4])
    panels = figure.subplot_mosaic(layout, width_ratios=ratios)
    figure.suptitle(shortened(printable(result.title), 70))
    if "confusion" in panels:
        _confusion(panels.pop("confusion"), result)
    labels, handles = np.flatnonzero(result.confusion.sum(axis=1)).tolist(), []
    for name, axes in panels.items():
        handles = [_curve(axes, result, label, name) for label in labels]
        area = result.weighted_average["roc_area" if name == "roc" else "prc_area"]
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        if name == "roc":
            axes.plot([0, 1], [0, 1], color="#999999", linewidth=0.7, zorder=0)
            axes.set(xlabel="False positive rate", ylabel="True positive rate", title=f"ROC: mean area {area:.3f}")
        else:
            axes.set(xlabel="Recall", ylabel="Precision", title=f"Precision and recall: mean area {area:.3f}")
    if handles:
        add_legend(figure, handles, [short(result.classes[label]) for label in labels])


def _confusion(axes: Any, result: ClassEvaluation) -> None:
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


def _curve(axes: Any, result: ClassEvaluation, label: int, name: str) -> Any:
    curve = result.curve(label)
    recall, style = (
        curve.hits / curve.hits[-1],
        {"color": colour_of(label), "linestyle": dashes(label), "linewidth": 1.4},
    )
    if name == "roc":
        return axes.plot(curve.false_alarms / (curve.false_alarms[-1] or 1), recall, **style)[0]
    return axes.plot(recall, [curve.precision[0], *curve.precision], drawstyle="steps-pre", **style)[0]
