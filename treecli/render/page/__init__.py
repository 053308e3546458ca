"""One HTML file that works offline. Users' text reaches it only as JSON, and the page sets it only as text."""

import json
from importlib.resources import files
from typing import Any

from treecli.models.model import Model
from treecli.render.page import sections
from treecli.render.page.nodes import Page, TreeNodes, tree_content
from treecli.render.page.rows import routed_rows
from treecli.render.summary import summary
from treecli.render.view import View
lazy from treecli.analysis.trace import InductionTrace
lazy from treecli.evaluate.metrics import Evaluation
lazy from treecli.render.page.explanation import ExplainedNodes
lazy from treecli.render.page.results import with_results

SCRIPTS = "tables", "layout", "tree", "overview", "details", "page"  # They share one scope, and the last starts it all.


def of_model(model: Model, view: View) -> list[str]:
    return _html(_content(model, view))


def of_evaluation(evaluation: Evaluation, view: View) -> list[str]:
    assert evaluation.full_model
    return _html(with_results(_content(evaluation.full_model(), view), evaluation))


def of_explanation(trace: InductionTrace, view: View) -> list[str]:
    return _html(_content(trace.final, view, ExplainedNodes(trace)))


def _content(model: Model, view: View, nodes: TreeNodes | None = None) -> Page:
    content: dict[str, Any] = {"title": summary(model), "results": [], "sections": [], "tree": None, "rows": None}
    if model.hypothesis.family == "tree":
        content["tree"] = tree_content(nodes := nodes or TreeNodes(model), view)
        if view.rows is not None:
            content["rows"] = routed_rows(model, nodes.trees, content["tree"]["nodes"], view.rows)
    elif model.hypothesis.family != "ensemble":
        content["sections"].append(sections.rules(model, view))
    content["sections"] += sections.importance(model)
    if model.hypothesis.family == "ensemble":
        content["sections"] = [sections.ensemble(model), *content["sections"], sections.members(model)]
    if view.rows is not None and not content["tree"]:
        content["sections"].append(sections.predicted_rows(model, view.rows))
    return content


def _html(content: Page) -> list[str]:
    def read(name: str) -> str:
        return files(__name__).joinpath(name).read_text("utf-8")

    script = "\n".join(read(f"{name}.js") for name in SCRIPTS)
    data = json.dumps(content, separators=(",", ":"), check_circular=False).replace("<", "\\u003c")
    page = read("page.html").rstrip().replace("/*style*/", read("page.css")).replace("/*script*/", script)
    return [page.replace("/*content*/", data)]
