"""One HTML file that works offline. Users' text reaches it only as JSON, and the page sets it only as text."""

import json
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import numpy as np

from treecli.models.model import Model
from treecli.models.tree import Tree
from treecli.render.drawing import boxes
from treecli.render.formats import View, render_model
from treecli.render.outline import Outline, summary
from treecli.render.row_cells import row_cells
from treecli.render.screen import CLASS_COLOURS
from treecli.render.words import amount, label_text
from treecli.support.text import printable

if TYPE_CHECKING:
    from treecli.evaluate.metrics import Evaluation
    from treecli.learn.tree.workings import Workings

MOST_ROWS = 5_000
MOST_CANDIDATES, MOST_SURVEYED_CELLS = 40_000, 1_000_000_000  # past these, light nodes go without their tables


def of_model(model: Model, view: View) -> list[str]:
    return _page(_content(model, view))


def of_evaluation(evaluation: "Evaluation", view: View) -> list[str]:
    from treecli.render.evaluation_text import class_rows, summary_rows

    assert evaluation.full_model
    names = list(map(label_text, evaluation.classes))
    confusion = [
        ["", *names],
        *([name, *map(amount, row)] for name, row in zip(names, evaluation.confusion.tolist(), strict=True)),
    ]
    content = _content(evaluation.full_model(), view)
    content["title"] = printable(evaluation.title)
    content["tables"] += [
        ["Summary", [["", "", ""], *summary_rows(evaluation)]],
        ["Confusion matrix: rows are actual classes, columns predicted", confusion],
        ["By class", class_rows(evaluation)],
    ]
    return _page(content)


def of_workings(workings: "Workings", view: View) -> list[str]:
    from treecli.render.workings_words import Narrator

    narrator, tree = Narrator(workings), workings.grown
    content = _content(narrator.outline.model, view)
    content["title"] = f"{summary(workings.final)}. This is the tree as grown"
    by_node = {box["node"]: box for box in content["boxes"]}
    columns = max(len(narrator.schema.inputs), 1)
    most = max(min(MOST_CANDIDATES // columns, MOST_SURVEYED_CELLS // (columns * len(workings.rows))), 1)
    for place, node in enumerate(np.argsort(-tree.weight, kind="stable").tolist()):
        if place < most:
            candidates, notes = narrator.explained(node)
            by_node[node]["candidates"] = narrator.table(candidates, int(tree.attribute[node])) if candidates else None
        else:
            notes = [f"`treecli explain --node {node}` shows the workings here."]
        by_node[node]["notes"] = [f"Node {node}: {narrator.contents(node)}.", *notes]
    for decision in workings.decisions:
        figures = ", ".join(
            f"{name.lower()} {figure}" for name, figure in narrator.estimates(decision).items() if figure
        )
        by_node[decision.node]["notes"].append(f"{decision.outcome.capitalize()}: {figures}.")
        by_node[decision.node]["outcome"] = decision.outcome
    return _page(content)


def _content(model: Model, view: View) -> dict[str, Any]:
    content: dict[str, Any] = {
        "title": summary(model),
        "colours": CLASS_COLOURS,
        "boxes": [],
        "tables": [],
        "rows": None,
    }
    if not isinstance(tree := model.body, Tree) or tree.family != "tree":
        content["tables"].append(["Rules", [[""], *([line] for line in render_model(model, "text", View()) if line)]])
        return content
    outline = Outline(model)
    content["classes"] = outline.classes
    for box in boxes(outline):
        weights = tree.counts[box.node].tolist() if box.node >= 0 else []
        content["boxes"].append(
            box._asdict() | {"counts": [(c, round(w, 2)) for c, w in enumerate(weights) if w >= 0.005]}
        )
    if view.rows is not None:
        rows = view.rows.all_rows()[:MOST_ROWS]
        table, places = model.as_the_body_sees(view.rows, rows)
        content["rows"] = {
            "cells": row_cells(view.rows, rows),
            "stops": tree.walker(table).list_stops(places),
            "of": len(view.rows),
        }
    return content


def _page(content: dict[str, Any]) -> list[str]:
    html, css, script = (files(__name__).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js"))
    data = json.dumps(content, separators=(",", ":")).replace("<", "\\u003c")
    return [html.replace("/*style*/", css).replace("/*script*/", script).replace("/*content*/", data).rstrip()]
