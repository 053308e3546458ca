"""Pictures of how a tree is chosen."""

from typing import Any

import numpy as np

from treecli.analysis.node_search import Candidate, NodeSearch
from treecli.analysis.trace import InductionTrace
from treecli.learn.discretize.unsupervised import midpoints
from treecli.models.impurity import shares_of
from treecli.render.explain.attribute import branches_of
from treecli.render.explain.sentences import Narrator
from treecli.render.plots.marks import label_axis, short
from treecli.render.screen import colour_of, shortened
from treecli.render.words import counted, percent

BLUE, ORANGE, GREY = colour_of(0), colour_of(1), "#777777"


def attribute(figure: Any, narrator: Narrator, search: NodeSearch, node: int, position: int) -> None:
    own = narrator.schema.attributes[position]
    figure.suptitle(f"{short(own.name, 40)} at node {node}: {shortened(narrator.path(node), 60)}")
    candidate = search.candidate(position)
    if own.is_nominal:
        figure.set_size_inches(7, 4.4)
        _impurity_chart(figure.subplots(), narrator, search, candidate)
        return
    test = candidate.test
    figure.set_size_inches(10.5 if isinstance(test, float) else 6, 4.2)
    panels = figure.subplots(1, 1 + isinstance(test, float), squeeze=False)[0]
    _gain_by_threshold(panels[0], narrator.gain_name.capitalize(), search, position)
    label_axis(panels[0].xaxis, own)
    if isinstance(test, float):
        _impurity_chart(panels[1], narrator, search, candidate)


def size(figure: Any, trace: InductionTrace) -> None:
    curve, axes = trace.size_curve(), figure.subplots()
    figure.set_size_inches(6.5, 4.2)
    style = {"marker": "o" if len(curve.leaves) < 60 else "", "markersize": 4}
    axes.plot(curve.leaves, 100 * curve.training, color=BLUE, label="training rows", **style)
    axes.plot(curve.leaves, 100 * curve.validation, color=ORANGE, linestyle="--", label=curve.method, **style)
    leaves = trace.final.hypothesis.size
    axes.axvline(
        leaves, color=GREY, linestyle=":", label=f"{trace.final.learner}'s tree: {counted(leaves, 'leaf', 'leaves')}"
    )
    axes.set(xlabel="Leaves", ylabel="Error (%)", title="Error against tree size", ylim=(0, None))
    if curve.leaves.max() > 100:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:,.0f}")
    else:
        axes.xaxis.get_major_locator().set_params(integer=True)
    figure.legend(loc="outside lower center", ncols=3)


def _impurity_chart(axes: Any, narrator: Narrator, search: NodeSearch, candidate: Candidate) -> None:
    """Each branch is as wide as its share of the rows and as tall as its impurity, so their area is the average."""
    labels, counts = branches_of(narrator, search, candidate)
    before, after, known = search.impurities(counts)
    shares, heights = shares_of(counts.sum(axis=1)), search.impurity(counts)
    order = [value for value in np.argsort(-heights, kind="stable").tolist() if shares[value] > 0]
    edges = np.cumsum([0, *shares[order]])
    if order:
        axes.stairs(heights[order], edges, fill=True, color=BLUE)
    axes.vlines(edges[1:-1][:100], 0, heights[order][:-1][:100], color="white", linewidth=1)
    axes.axhline(before, color="black", linestyle="--", linewidth=1, label=f"before: {before:.3f}")
    axes.axhline(after, color=ORANGE, linewidth=1.5, label=f"average after: {after:.3f}")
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
    axes.set(xlim=(0, 1), ylim=(0, 1.2 * max(before, heights.max(initial=0), 0.1)))
    scaled = known < 1 - 1e-9
    gap = f"{percent(known)} of the gap" if scaled else "the gap"
    axes.set(
        xlabel=f"Each branch's share of the {narrator.rows_name}" + " whose value is known" * scaled,
        ylabel="Gini impurity" if narrator.is_gini else "Entropy (bits)",
        title=f"The {narrator.gain_name}, {known * (before - after):.3f}, is {gap} between the lines",
    )
    axes.legend(loc="upper center", ncols=2)


def _gain_by_threshold(axes: Any, measure: str, search: NodeSearch, position: int) -> None:
    found = search.boundaries(position)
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
    axes.set(ylabel=measure, title=f"{measure} against threshold", ylim=(0, 1.25 * found.gains.max(initial=1e-3)))
