"""A tree's nodes, as the page's script takes them."""

from typing import Any

from treecli.models.model import Model
from treecli.render.drawing.boxes import EMPTY, Box, TreeBoxes
from treecli.render.drawing.styles import DARKEST, PALEST, SCALE_COLOUR
from treecli.render.outcomes.counts import counted_rows
from treecli.render.view import View
from treecli.render.words import share_text

Page = dict[str, Any]
Node = dict[str, Any]


class TreeNodes:
    def __init__(self, model: Model) -> None:
        self.boxes = TreeBoxes(model)
        self.trees = [self.boxes.tree]  # A node that is `cut` is in the second.

    def nodes(self) -> list[Node]:
        """Each comes after its parent, and names it by its position."""
        boxes = self.boxes.down_to()
        return [node_of(self.boxes, box, boxes[box.parent].node) for box in boxes]

    def about(self) -> str:
        return f"It has {self.boxes.outline.size()}."


def tree_content(tree: TreeNodes, view: View) -> Page:
    style = tree.boxes.style
    return {
        "nodes": tree.nodes(),
        "about": tree.about(),
        "key": style.key()._asdict() | {"ramp": [SCALE_COLOUR, PALEST, DARKEST]},
        "caption": tree.boxes.caption(),
        "whose": counted_rows(style.model, "In the tree, counts"),
        "heading": ["Leaf", "Rule", style.prediction_name, "Rows", "Share", style.fit_name],
        "direction": view.direction,
        "depth": view.depth,
    }


def node_of(boxes: TreeBoxes, box: Box, above: int) -> Node:
    """`above` is the tree's number for the box's parent."""
    tree, style, node = boxes.tree, boxes.style, box.node
    found: Node = {
        "id": node,
        "parent": box.parent,
        "condition": box.condition,
        "label": box.label,
        "title": box.title,
        "lines": box.lines,
        "bar": [(colour, round(share, 4)) for colour, share in box.bar],
    }
    if node:
        found["attribute"] = attribute = tree.attribute.item(above)
        if node != EMPTY and (earlier := tree.path_to(above).get(attribute)):
            found["merged"] = boxes.outline.conditions.of(earlier & tree.condition_into(node))
    if node == EMPTY:
        return found | {"share": 0}
    share = boxes.shares.item(node)
    found["share"], found["tint"], found["details"] = float(f"{share:.4g}"), style.tint(node), style.details(node)
    if not box.tint:
        found["prediction"] = style.prediction(node)
    else:
        found["leaf"] = [boxes.rows[node], share_text(share, 1), style.fit(node)]
        if lines := style.texts.definition(node):
            found["definition"] = lines
    return found
