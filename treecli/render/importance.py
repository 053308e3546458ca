"""Attribute importance as a line and as a chart."""

from typing import NamedTuple

import numpy as np

from treecli.analysis.importance import importance
from treecli.models.ensemble import Ensemble
from treecli.models.model import Model
from treecli.render.screen import Screen
from treecli.render.words import name_text, percent, share_text
lazy from treecli.render.grid import bar_chart


class Measure(NamedTuple):
    title: str
    note: str


def measure_of(model: Model) -> Measure:
    """The figures of different measures cannot be compared, so each view says which it shows."""
    if isinstance(model.hypothesis, Ensemble) and model.hypothesis.permutation_importance is not None:
        name, whole = "permutation", "the harm that is done by shuffling each attribute"
    elif model.hypothesis.family == "rules":
        name, whole = "coverage", "the rows covered by the rules that test each attribute"
    else:
        name, whole = "impurity", "the impurity that the model removes from the training rows"
    return Measure(f"Importance by {name}", f"These are shares of {whole}.")


def ranked(model: Model) -> list[tuple[str, float]]:
    shares = importance(model)
    order = [position for position in np.argsort(-shares.round(12), kind="stable").tolist() if shares[position] > 0]
    attributes = model.binned_schema().attributes
    return [(name_text(attributes[position].name), float(shares[position])) for position in order]


def line(model: Model, screen: Screen) -> list[str]:
    shares = ranked(model)
    more = f" and {len(shares) - 5} more (--importance)" if len(shares) > 5 else ""
    listed = ", ".join(f"{name} {share_text(share)}" for name, share in shares[:5])
    return screen.wrapped(f"{measure_of(model).title}: {listed}{more}") if shares else []


def chart(model: Model, screen: Screen) -> list[str]:
    shares = dict(ranked(model))
    figures = [[percent(share)] for share in shares.values()]
    title, note = measure_of(model)
    bars = bar_chart(list(shares), figures, list(shares.values()), screen)
    return [title, *bars, *screen.wrapped(note), ""] if shares else []
