"""Predicted against actual values, and the residuals."""

from typing import Any

import numpy as np

from treecli.evaluate.metrics import NumericEvaluation
from treecli.kernels.arrays import Floats
from treecli.render.colours import colour_of
from treecli.render.digits import aligned_to
from treecli.render.plots.marks import GUIDE_LINE, short

MOST_VECTOR_POINTS = 2_000  # Past this the points are drawn as one image, or an SVG would grow with the rows.


def predictions(axes: Any, result: NumericEvaluation) -> None:
    name = short(result.table.target.attribute.name, 40)
    _points(axes, result.actual, result.predicted)
    # Both axes get the same range, so that perfect predictions lie on the diagonal.
    ends = [*axes.get_xlim(), *axes.get_ylim()]
    limits = min(ends), max(ends)
    axes.plot(limits, limits, **GUIDE_LINE)
    r2 = "?" if np.isnan(result.r2) else f"{result.r2:z.3f}"
    axes.set(xlim=limits, ylim=limits, xlabel=f"Actual {name}", ylabel=f"Predicted {name}")
    axes.set_title(f"Predicted against actual: R squared {r2}")


def residuals(axes: Any, result: NumericEvaluation) -> None:
    name = short(result.table.target.attribute.name, 40)
    _points(axes, result.predicted, result.residuals)
    axes.axhline(0, **GUIDE_LINE)
    axes.set(xlabel=f"Predicted {name}", ylabel="Actual minus predicted")
    axes.set_title(f"Residuals: root mean squared error {aligned_to(result.rmse)(result.rmse)}")


def _points(axes: Any, x: Floats, y: Floats) -> None:
    """The more points there are, the smaller and fainter each is, so that their density shows."""
    size, opacity = np.interp(np.log10(len(x)), [2, 5], [4.5, 1]), np.interp(np.log10(len(x)), [2, 5], [0.6, 0.1])
    style = {"markersize": size, "alpha": opacity, "markeredgewidth": 0, "rasterized": len(x) > MOST_VECTOR_POINTS}
    axes.plot(x, y, "o", color=colour_of(0), **style)
