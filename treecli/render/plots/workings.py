"""Pictures of how a tree is chosen."""

from typing import Any

import numpy as np

from treecli.kernels.arrays import FloatGrid
from treecli.learn.discretize.unsupervised import midpoints
from treecli.learn.tree.survey import Survey
from treecli.learn.tree.workings import Workings
from treecli.models.impurity import entropy, gain
from treecli.render.plots.marks import label_axis, short
from treecli.render.screen import colour_of, shortened
from treecli.render.words import value_text
from treecli.render.workings_words import Narrator

BLUE, ORANGE, GREY = colour_of(0), colour_of(1), "#777777"


def attribute(figure: Any, narrator: Narrator, survey: Survey, node: int, position: int) -> None:
    own = narrator.schema.attributes[position]
    figure.suptitle(f"{short(own.name, 40)} at node {node}: {shortened(narrator.path(node), 60)}")
    if own.is_nominal:
        figure.set_size_inches(7, 4.4)
        _entropy_chart(figure.subplots(), survey.branches(position, ()), list(own.labels))
        return
    test = survey.candidate(position).test
    figure.set_size_inches(10.5 if isinstance(test, float) else 6, 4.2)
    panels = figure.subplots(1, 1 + isinstance(test, float), squeeze=False)[0]
    _gain_by_threshold(panels[0], survey, position)
    label_axis(panels[0].xaxis, own)
    if isinstance(test, float):
        value = value_text(own, test)
        _entropy_chart(panels[1], survey.branches(position, test), [f"<= {value}", f"> {value}"])


def size(figure: Any, workings: Workings) -> None:
    curve, axes = workings.size_curve(), figure.subplots()
    figure.set_size_inches(6.5, 4.2)
    style = {"marker": "o" if len(curve.leaves) < 60 else "", "markersize": 4}
    axes.plot(curve.leaves, 100 * curve.training, color=BLUE, label="training rows", **style)
    axes.plot(curve.leaves, 100 * curve.validation, color=ORANGE, linestyle="--", label=curve.method, **style)
    leaves = workings.final.body.size
    axes.axvline(leaves, color=GREY, linestyle=":", label=f"{workings.final.learner}'s tree: {leaves:,} leaves")
    axes.set(xlabel="Leaves", ylabel="Error (%)", title="Error against tree size", ylim=(0, None))
    if curve.leaves.max() > 100:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:,.0f}")
    else:
        axes.xaxis.get_major_locator().set_params(integer=True)
    figure.legend(loc="outside lower center", ncols=3)


def _entropy_chart(axes: Any, counts: FloatGrid, labels: list[str]) -> None:
    """Each value is as wide as its share of the rows and as tall as its entropy, so the gain is what is left empty."""
    before, shares, heights = entropy(counts.sum(axis=0)), counts.sum(axis=1) / (counts.sum() or 1), entropy(counts)
    order = [value for value in np.argsort(-heights, kind="stable").tolist() if shares[value] > 0]
    edges = np.cumsum([0, *shares[order]])
    if order:
        axes.stairs(heights[order], edges, fill=True, color=BLUE, label="entropy left after the split")
    axes.vlines(edges[1:-1][:100], 0, heights[order][:-1][:100], color="white", linewidth=1)
    axes.axhline(before, color="black", linestyle="--", linewidth=1, label=f"entropy before: {before:.3f}")
    ticks: list[tuple[float, str]] = []
    for value, middle in zip(order, (edges[:-1] + edges[1:]) / 2, strict=True):
        if shares[value] >= 0.01 and (not ticks or middle - ticks[-1][0] > 0.035):
            ticks.append((middle, short(labels[value], 20)))
    turned = (
        {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        if len(ticks) > 3 and max(len(text) for _, text in ticks) > 2
        else {}
    )
    axes.set_xticks([place for place, _ in ticks], [label for _, label in ticks], **turned)
    axes.tick_params(axis="x", length=0)
    axes.set(xlim=(0, 1), ylim=(0, 1.2 * max(before, heights.max(initial=0), 0.1)), ylabel="Entropy (bits)")
    axes.set(
        xlabel="Each value's share of the rows", title=f"The gain, {gain(counts):.3f}, is the empty area under the line"
    )
    axes.legend(loc="upper center", ncols=2)


def _gain_by_threshold(axes: Any, survey: Survey, position: int) -> None:
    found = survey.boundaries(position)
    middles = midpoints(found.values[:-1], found.values[1:])
    axes.plot(middles, found.gains, color=BLUE, linewidth=1)
    if len(middles) <= 150:
        axes.plot(
            middles[found.changes_class],
            found.gains[found.changes_class],
            "o",
            color=BLUE,
            markersize=4,
            label="class boundary",
        )
        axes.plot(
            middles[~found.allowed], found.gains[~found.allowed], "x", color="black", markersize=8, label="not allowed"
        )
    if found.best is not None:
        axes.plot(middles[found.best], found.gains[found.best], "*", color=ORANGE, markersize=14, label="best")
        axes.legend(loc="upper center", ncols=3)
    axes.set(ylabel="Gain", title="Gain against threshold", ylim=(0, 1.25 * found.gains.max(initial=1e-3)))
