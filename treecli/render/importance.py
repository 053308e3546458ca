"""Attribute importance as a line and as a chart."""

import numpy as np

from treecli.analysis.importance import importance
from treecli.models.model import Model
from treecli.render.grid import bar_chart
from treecli.render.screen import Screen
from treecli.render.words import name_text, percent, share_text


def ranked(model: Model) -> list[tuple[str, float]]:
    shares = importance(model)
    order = [position for position in np.argsort(-shares.round(12), kind="stable").tolist() if shares[position] > 0]
    attributes = model.binned_schema().attributes
    return [(name_text(attributes[position].name), float(shares[position])) for position in order]


def line(model: Model, screen: Screen) -> list[str]:
    shares = ranked(model)
    more = f" and {len(shares) - 5} more (--importance)" if len(shares) > 5 else ""
    listed = ", ".join(f"{name} {share_text(share)}" for name, share in shares[:5])
    return screen.wrapped(f"Importance: {listed}{more}") if shares else []


def chart(model: Model, screen: Screen) -> list[str]:
    shares = dict(ranked(model))
    figures = [[percent(share)] for share in shares.values()]
    return ["Importance", *bar_chart(list(shares), figures, list(shares.values()), screen), ""] if shares else []
