"""The charts of one evaluation."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from treecli.evaluate.metrics import ClassEvaluation, Evaluation, NumericEvaluation
from treecli.render.plots import classification, ranking, regression
from treecli.render.plots.marks import add_legend, short
from treecli.support.errors import OptionError

# Each of these fills one pair of axes.
CHARTS: dict[type[Evaluation], dict[str, Callable[[Any, Any], None]]] = {
    ClassEvaluation: {
        "confusion": classification.confusion,
        **{name: partial(classification.curves, name=name) for name in classification.CURVES},
        **ranking.CHARTS,
    },
    NumericEvaluation: {"predictions": regression.predictions, "residuals": regression.residuals},
}


def evaluation(figure: Any, result: Evaluation, chart: str | None) -> None:
    """Draw one chart, or all that the target has."""
    names = chart_names(result, chart)
    side = min(max(4.5, 2.5 + 0.3 * result.table.target.class_count), 11)
    if "confusion" not in names:
        figure.set_size_inches((8, 5) if chart else (10, 5))
        panels = figure.subplot_mosaic([names])
    elif chart:
        figure.set_size_inches(side + 1, side)
        panels = figure.subplot_mosaic([names])
    elif result.positive is not None:
        figure.set_size_inches(side + 10, max(side + 3, 8))
        panels = figure.subplot_mosaic([names[:3], names[3:]], width_ratios=[side - 0.5, 4, 4])
    else:
        figure.set_size_inches(side + 7, max(side, 7))
        panels = figure.subplot_mosaic([["confusion", "roc"], ["confusion", "pr"]], width_ratios=[side - 1, 4])
    figure.suptitle(short(result.title, 70))
    for name, axes in panels.items():
        CHARTS[type(result)][name](axes, result)
    if curved := [name for name in names if name in classification.CURVES]:
        classes = [short(result.table.schema.classes[code]) for code in np.unique(result.actual[result.weights > 0])]
        add_legend(figure, panels[curved[0]].lines[: len(classes)], classes)


def chart_names(result: Evaluation, chart: str | None) -> list[str]:
    if chart in ranking.CHARTS and result.positive is None and isinstance(result, ClassEvaluation):
        raise OptionError(f"--chart {chart} needs the class of interest; name it with --positive")
    names = [name for name in CHARTS[type(result)] if result.positive is not None or name not in ranking.CHARTS]
    if chart is not None and chart not in names:
        raise OptionError(f"a {result.table.target.kind} target has no --chart {chart}; choose from {', '.join(names)}")
    return [chart] if chart else names
