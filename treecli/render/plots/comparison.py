"""Several learners in one picture: their learning curves, or the charts of their first runs."""

import math
from itertools import groupby
from typing import Any

import numpy as np

from treecli.evaluate.experiment.comparison import Comparison, Row
from treecli.evaluate.measures import MEASURES
from treecli.evaluate.metrics import ClassEvaluation
from treecli.render.colours import colour_of
from treecli.render.plots import classification
from treecli.render.plots.evaluation import CHARTS, chart_names
from treecli.render.plots.marks import add_legend, dashes, marker, short
from treecli.support.errors import OptionError, notice

MOST_PANELS = 12


def comparison(figure: Any, result: Comparison, chart: str | None) -> None:
    if result.is_learning_curve:
        if chart:
            raise OptionError("--chart and --learning-curve contradict each other")
        _learning_curves(figure, result)
        return
    if not result.evaluations:
        raise OptionError("an experiment keeps the predictions to draw only with --plot")
    names = chart_names(result.evaluations[0], chart)
    name = "roc" if "roc" in names else names[0]
    if name in classification.CURVES:
        _curves(figure, [own for own in result.evaluations if isinstance(own, ClassEvaluation)], name)
    else:
        panels = _panels(figure, len(result.evaluations), "learners")
        for axes, evaluation in zip(panels, result.evaluations, strict=False):
            CHARTS[type(evaluation)][name](axes, evaluation)
            axes.set_title(f"{short(evaluation.title, 45)}\n{axes.get_title()}")
    figure.suptitle(short(f"{result.rows[0].dataset}: {result.first_run}", 70))


def _curves(figure: Any, evaluations: list[ClassEvaluation], name: str) -> None:
    """The positive class, or else each class, has a panel, in which each learner has a curve."""
    totals, classes = evaluations[0].confusion.sum(axis=1), evaluations[0].classes
    if (chosen := evaluations[0].positive) is not None and totals[chosen]:
        totals = totals * (np.arange(len(totals)) == chosen)
    panels = _panels(figure, int(np.count_nonzero(totals)), "classes")
    for axes, positive in zip(panels, sorted(np.argsort(-totals, kind="stable")[: len(panels)]), strict=True):
        curves = [evaluation.curve(positive) for evaluation in evaluations]
        handles = [classification.draw_curve(axes, curve, name, index) for index, curve in enumerate(curves)]
        classification.label_curves(axes, name)
        axes.set_title(f"{short(classes[positive])} against the rest")
        if len(curves) <= MOST_PANELS:
            areas = [curve.roc_area if name == "roc" else curve.prc_area for curve in curves]
            axes.legend(handles, [f"{area:.3f}" for area in areas], title="Area", loc="lower right")
    add_legend(figure, handles, [short(evaluation.title) for evaluation in evaluations])


def _learning_curves(figure: Any, result: Comparison) -> None:
    datasets = [list(rows) for _, rows in groupby(result.rows, lambda row: row.dataset)]
    for axes, rows in zip(_panels(figure, len(datasets), "data sets"), datasets, strict=False):
        handles = [_learning_curve(axes, result, rows, learner) for learner in range(len(result.learners))]
        axes.set(xlabel="Training rows", ylabel=result.title, title=short(rows[0].dataset, 45))
        axes.set_xlim(left=0)
    bands = f"\nBands are ± one deviation over the {result.averaged_over}" if result.averaged_over else ""
    figure.suptitle(f"{short(result.description, 60)}{bands}")
    add_legend(figure, handles, list(map(short, result.learners)))


def _learning_curve(axes: Any, result: Comparison, rows: list[Row], learner: int) -> Any:
    sizes, colour = [row.training_rows for row in rows], colour_of(learner)
    figures = np.array([(row.cells[learner].mean, row.cells[learner].deviation) for row in rows])
    means, deviations = figures.T * MEASURES[result.measure].scale
    axes.fill_between(sizes, means - deviations, means + deviations, color=colour, alpha=0.12, linewidth=0)
    return axes.plot(sizes, means, color=colour, linestyle=dashes(learner), marker=marker(learner), markersize=4)[0]


def _panels(figure: Any, wanted: int, noun: str) -> list[Any]:
    count = min(wanted, MOST_PANELS)
    if count < wanted:
        notice(f"the plot has room for {count} of the {wanted} {noun}")
    rows = math.ceil(count / 4) if count != 4 else 2
    columns = math.ceil(count / rows)
    figure.set_size_inches((8, 5) if count == 1 else (3.8 * columns + 1.5, 3.6 * rows + 0.6))
    return [figure.add_subplot(rows, columns, index + 1) for index in range(count)]
