"""Pictures with the rows in them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Patch

from treecli.analysis.importance import importance
from treecli.data.reading.column_names import ColumnNames
from treecli.data.table import Table
from treecli.data.target import Target
from treecli.kernels.arrays import FloatGrid, Floats, Ints
from treecli.models.cuts import Cuts
from treecli.models.model import Model
from treecli.render.colours import colour_of
from treecli.render.data.cuts import class_codes
from treecli.render.plots.marks import add_legend, hatch, label_axis, marker, short
from treecli.support.errors import DataError, OptionError, notice

RESOLUTION, MOST_POINTS, MOST_PANELS = 300, 2_000, 12


def regions(figure: Any, model: Model, table: Table, names: Sequence[str]) -> None:
    """Colour a plane of two attributes by what the model predicts there, and put the rows on top."""
    schema, positions = table.schema, _axes_of(model, table, names)
    (x_range, x_steps), (y_range, y_steps) = (_steps(table, position) for position in positions)
    mesh = np.meshgrid(x_steps, y_steps)
    size = mesh[0].size
    probed = {position: values.ravel() for position, values in zip(positions, mesh, strict=True)}
    probes = Table.of(schema, list(map(probed.get, range(len(schema.attributes)))), np.ones(size), ranked=False)
    figure.set_size_inches(8, 5.2)
    axes = figure.subplots()
    random = np.random.default_rng(0)
    rows = table.target.labelled(random.permutation(table.all_rows()))[:MOST_POINTS]
    points = np.array([table.column(position, rows) for position in positions], float)
    for position, values in zip(positions, points, strict=True):
        if schema.attributes[position].is_nominal:  # Rows are spread over their value's band, or they would coincide.
            values[:] = np.where(values < 0, np.nan, values + random.uniform(-0.35, 0.35, len(values)))
    style = {"s": 26 if len(rows) < 500 else 10, "edgecolors": "black", "linewidths": 0.3}
    scatter = _scatter_classes if schema.classes else _scatter_numbers
    colours = scatter(axes, table.target, rows, points, model.predict(probes).predicted, style)
    picture = colours.reshape(*mesh[0].shape, 4)
    axes.imshow(picture, origin="lower", extent=(*x_range, *y_range), aspect="auto", interpolation="nearest")
    for axis, position in zip((axes.xaxis, axes.yaxis), positions, strict=True):
        label_axis(axis, schema.attributes[position])
    others = ", with the other attributes unknown" if model.tested() - set(positions) else ""
    axes.set(xlim=x_range, ylim=y_range, title=f"What the model predicts{others}")


def _scatter_classes(axes: Any, target: Target, rows: Ints, points: FloatGrid, predicted: Ints, style: Any) -> Any:
    """Draw the rows and their key, and return the colours of the predictions."""
    codes = range(target.class_count)
    handles = [
        axes.scatter(*points[:, target.classes[rows] == code], color=colour_of(code), marker=marker(code), **style)
        for code in codes
    ]
    add_legend(axes.figure, handles, list(map(short, target.attribute.values)))
    return (0.75 + 0.25 * to_rgba_array(list(map(colour_of, codes))))[predicted]


def _scatter_numbers(axes: Any, target: Target, rows: Ints, points: FloatGrid, predicted: Floats, style: Any) -> Any:
    """Rows and predictions share one scale of colours, so a row that is predicted well blends in."""
    low, high = _range(target.values[rows], 0.001)
    dots = axes.scatter(*points, c=target.values[rows], cmap="viridis", vmin=low, vmax=high, **style)
    label_axis(axes.figure.colorbar(dots).ax.yaxis, target.attribute)
    return dots.to_rgba(predicted)


def bins(figure: Any, cuts: Cuts, table: Table) -> None:
    names = sorted(cuts.bins, key=lambda name: not len(cuts.bins[name].cuts))[:MOST_PANELS]
    if not names:
        raise DataError("there are no numeric attributes to plot", table.source)
    if len(names) < len(cuts.bins):
        notice(f"the plot has {len(names)} of the {len(cuts.bins)} attributes; --columns picks others")
    classes, codes = class_codes(table)
    classes = classes or ("rows",)
    across = 1 if len(names) == 1 else 2 if len(names) <= 4 else 3
    figure.set_size_inches(2.5 + 3.4 * across, max(2.5 * -(-len(names) // across), 4))
    styles = [
        {"facecolor": colour_of(c), "hatch": hatch(c), "edgecolor": "white", "linewidth": 0}
        for c in range(len(classes))
    ]
    for panel, name in enumerate(names, 1):
        axes, position = figure.add_subplot(-(-len(names) // across), across, panel), table.schema.positions[name]
        known = ~np.isnan(table.column(position)) & (codes >= 0)
        values, edges = table.column(position)[known], np.linspace(*_range(table.column(position), 0.001), 31)
        heights = np.histogram2d(
            codes[known], values, [np.arange(len(classes) + 1), edges], weights=table.weights[known]
        )[0]
        for below, above, style in zip(heights.cumsum(axis=0) - heights, heights.cumsum(axis=0), styles, strict=True):
            axes.stairs(above, edges, baseline=below, fill=True, **style)
        axes.vlines(
            cuts.bins[name].cuts, 0, 1, transform=axes.get_xaxis_transform(), color="black", linestyle="--", linewidth=1
        )
        label_axis(axes.xaxis, table.schema.attributes[position])
        axes.set_ylabel("Rows")
    add_legend(figure, [Patch(**style) for style in styles], list(map(short, classes)))  # type: ignore[arg-type]


def _axes_of(model: Model, table: Table, names: Sequence[str]) -> list[int]:
    inputs, shares = table.schema.inputs, importance(model)
    positions = ColumnNames(list(table.schema.positions), table.source).several(names, "--axes")
    positions = positions or sorted(inputs, key=lambda position: -shares[position])[:2]
    if len(positions) != 2 or not set(positions) <= set(inputs):
        raise OptionError("the plot needs two attributes that the tree may test; see --axes")
    return positions


def _steps(table: Table, position: int) -> tuple[tuple[float, float], Floats]:
    attribute = table.schema.attributes[position]
    if attribute.is_nominal:
        count = max(len(attribute.values), 1)
        return (-0.5, count - 0.5), np.linspace(0, count - 1, min(count, RESOLUTION)).round() - (not attribute.values)
    low, high = _range(table.column(position), 0.04)
    return (low, high), low + (high - low) * (np.arange(RESOLUTION) + 0.5) / RESOLUTION


def _range(values: Floats, margin: float) -> tuple[float, float]:
    known = values[np.abs(values) < 1e300]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0, 0)
    spare = margin * (high - low) or 0.5 + abs(low) * 1e-6
    return low - spare, high + spare
