"""A tree's nodes, as the page's script takes them."""

from typing import Any

from treecli.models.conditions import Condition
from treecli.models.model import Model
from treecli.render.drawing.boxes import EMPTY, Box, TreeBoxes
from treecli.render.drawing.styles import DARKEST, PALEST, SCALE_COLOUR, counted_rows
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
        found["merged"] = _merged(boxes, box, tree.path_to(above).get(attribute))
    if node == EMPTY:
        return found | {"share": 0}
    share = boxes.shares.item(node)
    found |= {"share": float(f"{share:.4g}"), "tint": style.tint(node), "details": style.details(node)}
    if not box.tint:
        return found | {"prediction": style.prediction(node)}
    found["leaf"] = [boxes.rows[node], share_text(share, 1), style.fit(node)]
    return found | ({"definition": lines} if (lines := style.definition(node)) else {})


def _merged(boxes: TreeBoxes, box: Box, earlier: Condition | None) -> str:
    """The condition on the way into a box, joined with those further up on the same attribute."""
    if earlier is None or box.node == EMPTY:
        return box.condition
    return boxes.outline.conditions.of(earlier & boxes.tree.condition_into(box.node))
