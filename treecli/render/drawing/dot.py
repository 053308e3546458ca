"""A tree in Graphviz's language."""

from collections.abc import Iterator

from treecli.models.model import Model
from treecli.render.drawing.boxes import EMPTY, TreeBoxes
from treecli.render.drawing.shapes import on_paper
from treecli.render.view import View


def lines(model: Model, view: View) -> Iterator[str]:
    yield "digraph tree {"
    if view.direction == "right":
        yield "  rankdir=LR"
    yield '  node [shape=box, fontname="Helvetica"]'
    yield '  edge [fontname="Helvetica"]'
    tree = TreeBoxes(model)
    for index, box in enumerate(tree.down_to(view.depth)):
        definition = tree.style.texts.definition(box.node) if box.tint else []
        style = f', style="rounded,filled", fillcolor="{on_paper(*box.tint)}"' if box.tint else ""
        style += ', style="rounded,dashed"' if box.node == EMPTY else ""
        yield f"  n{index} [label={_quoted(box.title, *box.lines, *definition)}{style}]"
        if index:
            yield f"  n{box.parent} -> n{index} [label={_quoted(' ' + box.test)}]"
    yield "}"


def _quoted(*texts: str) -> str:
    escaped = (text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for text in texts)
    return '"' + "\\n".join(escaped) + '"'
