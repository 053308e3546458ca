"""Pictures of how a tree is chosen."""

from typing import Any

import numpy as np

from treecli.analysis.criteria import ENTROPY
from treecli.analysis.trace import InductionTrace
from treecli.learn.discretize.unsupervised import midpoints
from treecli.models.impurity import shares_of
from treecli.render.colours import colour_of
from treecli.render.explain.attribute import NO_THRESHOLD, AttributeAtNode
from treecli.render.outcomes import outcome_texts
from treecli.render.plots.marks import label_axis, short
from treecli.render.screen import abbreviated, shortened, wrap
from treecli.render.words import capitalized, counted, percent
from treecli.support.errors import OptionError

BLUE, ORANGE, GREY = colour_of(0), colour_of(1), "#777777"
MOST_ATTRIBUTES = 12


def attributes(figure: Any, subjects: list[AttributeAtNode]) -> None:
    """Several attributes get their impurity charts side by side, on one scale."""
    if len(subjects) == 1:
        _attribute(figure, subjects[0])
        return
    if len(subjects) > MOST_ATTRIBUTES:
        raise OptionError(f"--plot has room for {MOST_ATTRIBUTES} attributes, and --attribute names {len(subjects)}")
    first, across = subjects[0], 2 if len(subjects) in (2, 4) else 3
    down = -(-len(subjects) // across)
    figure.set_size_inches(4.8 * across, 0.4 + 4 * down)
    figure.suptitle(f"Node {first.node}: {shortened(first.explainer.path(first.node), 80)}")
    tops = []
    for panel, subject in enumerate(subjects):
        axes = figure.add_subplot(down, across, panel + 1)
        _impurity_chart(axes, subject)
        if subject.split:
            tops.append(axes.get_ylim()[1])
        axes.set_title(f"{short(subject.attribute.name, 40)}\n{axes.get_title()}", size="medium")
        axes.set_ylabel(axes.get_ylabel() * (panel % across == 0))
    for axes in figure.axes:
        axes.set_ylim(0, max(tops, default=1))


def _attribute(figure: Any, subject: AttributeAtNode) -> None:
    path = shortened(subject.explainer.path(subject.node), 60)
    figure.suptitle(f"{short(subject.attribute.name, 40)} at node {subject.node}: {path}")
    if subject.attribute.is_nominal:
        figure.set_size_inches(7, 4.4)
        _impurity_chart(figure.subplots(), subject)
        return
    figure.set_size_inches(10.5 if subject.has_two_branches else 6, 4.2)
    panels = figure.subplots(1, 1 + subject.has_two_branches, squeeze=False)[0]
    _gain_by_threshold(panels[0], subject)
    if subject.has_two_branches:
        _impurity_chart(panels[1], subject)


def size(figure: Any, trace: InductionTrace) -> None:
    curve, axes = trace.size_curve(), figure.subplots()
    figure.set_size_inches(6.5, 4.2)
    style = {"marker": "o" if len(curve.leaves) < 60 else "", "markersize": 4}
    texts = outcome_texts(trace.final, trace.grown.outcomes)
    (measure, training), (_, validation) = texts.error(curve.training), texts.error(curve.validation)
    axes.plot(curve.leaves, training, color=BLUE, label="training rows", **style)
    axes.plot(curve.leaves, validation, color=ORANGE, linestyle="--", label=curve.method, **style)
    leaves = trace.final.hypothesis.size
    axes.axvline(
        leaves, color=GREY, linestyle=":", label=f"{trace.final.learner}'s tree: {counted(leaves, 'leaf', 'leaves')}"
    )
    axes.set(xlabel="Leaves", ylabel=measure, title="Error against tree size", ylim=(0, None))
    if curve.leaves.max() > 100:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:,.0f}")
    else:
        axes.xaxis.get_major_locator().set_params(integer=True)
    figure.legend(loc="outside lower center", ncols=3)


def _impurity_chart(axes: Any, subject: AttributeAtNode) -> None:
    """Each branch is as wide as its share of the rows and as tall as its impurity, so their area is the average."""
    split, criterion, written = subject.split, subject.criterion, subject.figure
    axes.set_ylabel(capitalized(criterion.impurity_name) + (" (bits)" if criterion is ENTROPY else ""))
    if split is None:
        axes.set(xticks=[], title=NO_THRESHOLD)
        return
    before, after = split.before(criterion), split.after(criterion)
    shares, heights = shares_of(split.branches.weight), criterion.impurity(split.branches)
    order = [branch for branch in np.argsort(-heights, kind="stable").tolist() if shares[branch] > 0]
    edges = np.cumsum([0, *shares[order]])
    if order:
        axes.stairs(heights[order], edges, fill=True, color=BLUE)
    axes.vlines(edges[1:-1][:100], 0, heights[order][:-1][:100], color="white", linewidth=1)
    axes.axhline(before, color="black", linestyle="--", linewidth=1, label=f"before: {written(before)}")
    axes.axhline(after, color=ORANGE, linewidth=1.5, label=f"average after: {written(after)}")
    ticks: list[tuple[float, str]] = []
    for branch, middle in zip(order, (edges[:-1] + edges[1:]) / 2, strict=True):
        if shares[branch] >= 0.01 and (not ticks or middle - ticks[-1][0] > 0.035):
            ticks.append((middle, abbreviated(subject.branch_names[branch], 24)))
    turned = (
        {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        if len(ticks) > 3 and max(len(text) for _, text in ticks) > 2
        else {}
    )
    axes.set_xticks([middle for middle, _ in ticks], [label for _, label in ticks], **turned)
    axes.tick_params(axis="x", length=0)
    axes.set(xlim=(0, 1), ylim=(0, 1.2 * (max(before, heights.max(initial=0)) or 0.1)))
    scaled = split.known < 1 - 1e-9
    distance = f"{percent(split.known)} of the distance" if scaled else "the distance"
    whose = " whose value is known" if scaled else ""
    axes.set_xlabel(f"Each branch's share of the {subject.explainer.rows_name}{whose}")
    caption = f"The {criterion.gain_name}, {written(split.gain(criterion))}, is {distance} between the lines"
    axes.set_title("\n".join(wrap(caption, 64 if subject.attribute.is_nominal else 54)))
    axes.legend(loc="upper center", ncols=2)


def _gain_by_threshold(axes: Any, subject: AttributeAtNode) -> None:
    found, measure = subject.search.boundaries(subject.position), capitalized(subject.criterion.gain_name)
    middles = midpoints(found.values[:-1], found.values[1:])
    axes.plot(middles, found.gains, color=BLUE, linewidth=1)
    for marked, marker, colour, size, name in (
        (found.changes_class, "o", BLUE, 4, "class boundary"),
        (~found.allowed, "x", "black", 8, "not allowed"),
    ):
        if marked.any() and len(middles) <= 150:
            axes.plot(middles[marked], found.gains[marked], marker, color=colour, markersize=size, label=name)
    if found.best is not None:
        axes.plot(middles[found.best], found.gains[found.best], "*", color=ORANGE, markersize=14, label="best")
        axes.legend(loc="upper center", ncols=3)
    axes.set(
        ylabel=measure,
        title=f"{measure} against threshold",
        ylim=(0, 1.25 * found.gains.max(initial=1e-3 * (subject.search.gain_unit or 1))),
    )
    label_axis(axes.xaxis, subject.attribute)
