"""`explain --attribute`: one attribute at one node."""

from collections.abc import Iterator

import numpy as np

from treecli.kernels.arrays import Floats
from treecli.learn.discretize.unsupervised import midpoints
from treecli.learn.tree.survey import Survey
from treecli.models.impurity import entropy, gain
from treecli.render.screen import Screen, grid
from treecli.render.words import amount, label_text, percent, value_text
from treecli.render.workings_text import heading
from treecli.render.workings_words import Narrator

MOST_ON_A_TERMINAL = 40


def lines(narrator: Narrator, survey: Survey, node: int, position: int, screen: Screen) -> Iterator[str]:
    yield from (*heading(narrator, node, screen), "")
    is_nominal = narrator.schema.attributes[position].is_nominal
    rows, notes = (_labels if is_nominal else _thresholds)(narrator, survey, position, screen)
    bold = screen.paint("bold")
    yield from (*grid(rows, screen, lambda row, _: bold if row == 0 or rows[row][-1] == "best" else str), "")
    known = survey.branches(position, () if is_nominal else 0.0).sum() / survey.weights.sum()
    if known < 1 - 1e-9:
        notes.append(f"The value is known for {percent(known)} of the rows, and gains are scaled by that.")
    yield from (line for note in notes for line in screen.wrapped(note))


def _labels(narrator: Narrator, survey: Survey, position: int, screen: Screen) -> tuple[list[list[str]], list[str]]:
    counts, labels = survey.branches(position, ()), narrator.schema.attributes[position].labels
    shares = counts.sum(axis=1) / (counts.sum() or 1)
    rows = [[narrator.name(position), "Rows", "Share", "Entropy", _legend(narrator)]]
    for label, weights, share in zip(labels, counts, shares, strict=True):
        if share:
            rows.append(
                [label_text(label), amount(weights.sum()), percent(share), f"{entropy(weights):.3f}", _counts(weights)]
            )
    before, after = entropy(counts.sum(axis=0)), float(shares @ entropy(counts))
    found = gain(counts) * counts.sum() / survey.weights.sum()
    return rows, [
        f"The entropy is {before:.3f} before the split and on average {after:.3f} after it: a gain of {found:.3f}."
    ]


def _thresholds(narrator: Narrator, survey: Survey, position: int, screen: Screen) -> tuple[list[list[str]], list[str]]:
    attribute, found = narrator.schema.attributes[position], survey.boundaries(position)
    middles = [float(f"{middle:.15g}") for middle in midpoints(found.values[:-1], found.values[1:]).tolist()]
    shown = np.arange(len(middles))
    notes = [f"Counts are {_legend(narrator)}. Only a class boundary can have the most gain."]
    if screen.width and len(shown) > MOST_ON_A_TERMINAL:
        shown = np.union1d(np.linspace(0, len(shown) - 1, MOST_ON_A_TERMINAL - 1).astype(int), [found.best or 0])
        notes.append(f"These are {len(shown)} of {len(middles):,} midpoints; a pipe gets them all.")
    rows = [[f"{narrator.name(position)} <=", "Up to it", "Above it", "Gain", "Boundary", ""]]
    for i in shown.tolist():
        remark = "best" if i == found.best else "" if found.allowed[i] else "not allowed"
        cells = (
            _counts(found.left[i]),
            _counts(found.right[i]),
            f"{found.gains[i]:.3f}",
            "yes" * bool(found.changes_class[i]),
        )
        rows.append([value_text(attribute, middles[i]), *cells, remark])
    if not found.allowed.all():
        notes.append(
            f"Each side must weigh at least {amount(found.minimum)}, and the two values must not be all but equal."
        )
    candidate = survey.candidate(position)
    if found.best is None or not isinstance(candidate.test, float):
        return rows, [*notes, "No allowed threshold gains anything."]
    low, high, middle = (
        value_text(attribute, value) for value in (*found.values[found.best :][:2], middles[found.best])
    )
    notes.append(f"The best lies between {low} and {high}, with a gain of {found.gains[found.best]:.3f}.")
    if candidate.penalty:
        notes.append(f"Choosing among {found.allowed.sum():,} thresholds costs {candidate.penalty:.3f} of that.")
    if survey.ground.rules.observed:
        printed = value_text(attribute, candidate.test)
        notes.append(
            f"The midpoint {middle} becomes {printed}, because that is the largest training value not above it."
        )
    return rows, notes


def _legend(narrator: Narrator) -> str:
    classes = narrator.outline.classes
    return "/".join(classes) if len(classes) <= 6 else "rows/errors"


def _counts(weights: Floats) -> str:
    """Of many classes, all the rows and those outside the majority."""
    return "/".join(
        map(amount, weights.tolist() if len(weights) <= 6 else (weights.sum(), weights.sum() - weights.max()))
    )
