"""One HTML file that works offline. Users' text reaches it only as JSON, and the page sets it only as text."""

import json
from collections import defaultdict
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import numpy as np

from treecli.analysis.trace import InductionTrace
from treecli.models.model import Model
from treecli.models.tree import Tree
from treecli.render import ensemble
from treecli.render.data.rows import row_cells
from treecli.render.explain.choice import explained
from treecli.render.explain.explainer import TreeExplainer
from treecli.render.explain.pruning import verdicts
from treecli.render.rules import text as rules_text
from treecli.render.tree.drawing import boxes
from treecli.render.tree.outline import Outline, summary
from treecli.render.view import View
from treecli.support.text import printable

if TYPE_CHECKING:
    from treecli.evaluate.metrics import Evaluation

MOST_ROWS = 5_000
MOST_CANDIDATES, MOST_SEARCHED_CELLS = 40_000, 1_000_000_000  # Past these, small nodes go without their tables.


def of_model(model: Model, view: View) -> list[str]:
    return _page(_content(model, view))


def of_evaluation(evaluation: "Evaluation", view: View) -> list[str]:
    from treecli.render.evaluation.text import sections

    assert evaluation.full_model
    content = _content(evaluation.full_model(), view)
    content["title"] = printable(evaluation.title)
    content["tables"] += sections(evaluation)
    return _page(content)


def of_explanation(trace: InductionTrace, view: View) -> list[str]:
    """The final tree, with what pruning took from the grown one hung on it as `cut` boxes."""
    explainer, counterparts = TreeExplainer(trace), trace.counterparts()
    content, grown = _content(trace.final, view), _content(explainer.outline.model, view)
    kept, notes = content["boxes"], _notes(explainer)
    by_node = {counterparts[box["node"]]: box for box in kept if box["node"] >= 0}
    below: dict[int, list[dict[str, Any]]] = defaultdict(list)  # It goes by the id of a box.
    for box in kept[1:]:
        below[id(kept[box["parent"]])].append(box)
    for box in grown["boxes"]:
        if (node := box["node"]) >= 0:
            if node not in by_node:
                by_node[node] = box | {"cut": True}
                below[id(by_node[int(trace.grown.parent[node])])].append(by_node[node])
            by_node[node] |= notes[node]
    for node, origin in trace.origins.items():
        if origin != counterparts[node]:
            by_node[counterparts[node]]["notes"].append(f"It now has the test of node {origin}.")
    content["boxes"], waiting = [], [(kept[0], -1, 0)]
    while waiting:
        box, parent, depth = waiting.pop()
        waiting += [(child, len(content["boxes"]), depth + 1) for child in reversed(below[id(box)])]
        content["boxes"].append(box | {"parent": parent, "depth": depth})
    if len(content["boxes"]) > len(kept):
        content["title"] += ". Faded branches were grown and then removed"
    if content["rows"]:
        content["rows"]["grown_stops"] = grown["rows"]["stops"]
    return _page(content)


def _notes(explainer: TreeExplainer) -> dict[int, dict[str, Any]]:
    """What `explain` says of each node of the grown tree."""
    tree, columns = explainer.tree, max(len(explainer.schema.inputs), 1)
    most = max(min(MOST_CANDIDATES // columns, MOST_SEARCHED_CELLS // (columns * len(explainer.trace.rows))), 1)
    found: dict[int, dict[str, Any]] = {}
    for place, node in enumerate(np.argsort(-tree.weight, kind="stable").tolist()):
        elsewhere = f"`treecli explain --node {node}` explains this node."
        choice, notes = explained(explainer, node) if place < most else (None, [elsewhere])
        found[node] = {
            "candidates": choice and choice.table(),
            "notes": [f"Node {node}, as grown: {explainer.contents(node)}.", *notes],
            "definitions": choice and list(choice.definitions()),
        }
    for verdict in verdicts(explainer):
        figures = ", ".join(f"{name.lower()} {figure}" for name, figure in verdict.figures.items() if figure)
        found[verdict.node]["notes"].append(f"{verdict.outcome.capitalize()}{verdict.remark}: {figures}.")
    return found


def _content(model: Model, view: View) -> dict[str, Any]:
    content: dict[str, Any] = {
        "title": summary(model),
        "boxes": [],
        "tables": [],
        "rows": None,
    }
    if not isinstance(tree := model.hypothesis, Tree) or tree.family != "tree":
        title, lines = ("Ensemble", ensemble.lines) if tree.family == "ensemble" else ("Rules", rules_text.lines)
        content["tables"].append([title, [[""], *([line] for line in lines(model, View()) if line)]])
        return content
    outline = Outline(model)
    for box in boxes(outline):
        bar = [(colour, round(share, 4)) for colour, share in outline.outcomes.bar(box.node)] if box.node >= 0 else []
        details = outline.outcomes.details(box.node) if box.node >= 0 else None
        content["boxes"].append(box._asdict() | {"bar": bar, "details": details})
    if view.rows is not None:
        rows = view.rows.all_rows()[:MOST_ROWS]
        table, places = model.binned(view.rows, rows)
        stops = tree.predictor(table).list_stops(places)
        content["rows"] = {
            "cells": row_cells(view.rows, rows),
            "stops": _mark_spans(content["boxes"], stops),
            "of": len(view.rows),
        }
    return content


def _mark_spans(found: list[dict[str, Any]], stops: list[list[int]]) -> list[list[int]]:
    """Give each box the `span` of places at which its rows stop, and return each row's stops as such places."""
    for place, box in enumerate(found):
        box["span"] = [place if box["node"] >= 0 else box["parent"]] * 2
    for box in reversed(found[1:]):
        span = found[box["parent"]]["span"]
        span[1] = max(span[1], box["span"][1])
    places = {box["node"]: place for place, box in enumerate(found)}
    return [[places[node] for node in nodes] for nodes in stops]


def _page(content: dict[str, Any]) -> list[str]:
    html, css, script = (files(__name__).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js"))
    data = json.dumps(content, separators=(",", ":")).replace("<", "\\u003c")
    return [html.replace("/*style*/", css).replace("/*script*/", script).replace("/*content*/", data).rstrip()]
