"""What each box of a drawn tree says. The drawings and the HTML page all start from this list."""

import re
from typing import NamedTuple

import numpy as np

from treecli.kernels.tree import subtrees
from treecli.models.model import Model
from treecli.render.drawing.styles import style_of
from treecli.render.outcomes.counts import counted_rows
from treecli.render.tree.outline import Outline
from treecli.render.words import amounts, counted, name_text, share_text

EMPTY = -1  # This is the `node` of the one box that stands for all of its parent's empty branches.
NOMINAL_TEST = re.compile(r"= (.*)|in \{(.*)\}([^}]*)")


class Box(NamedTuple):
    node: int
    parent: int  # This is a position in the list of boxes. The root has -1.
    depth: int
    condition: str  # It leads to this box, such as `outlook = sunny`.
    test: str  # This is the condition without its attribute, such as `= sunny`.
    title: str  # An inner node has the attribute that it tests, and a leaf its prediction.
    lines: list[str]
    bar: list[tuple[str, float]]
    tint: tuple[str, float] | None  # Only leaves have one.
    is_folded: bool = False

    @property
    def label(self) -> str:
        """What is written on the edge. Nominal values stand bare."""
        return "".join(bare.groups("")) if (bare := NOMINAL_TEST.fullmatch(self.test)) else self.test


class TreeBoxes:
    def __init__(self, model: Model) -> None:
        self.outline, self.style = Outline(model), style_of(model)
        self.tree = self.outline.tree
        self.rows, self.shares = amounts(self.tree.weight), self.tree.weight / (self.tree.weight[0] or 1)
        self.names = [name_text(attribute.name) for attribute in self.outline.schema.attributes]

    def caption(self) -> str:
        empty = " No training row took a dashed branch." if self.outline.empty_branches.any() else ""
        numbers = " # is a leaf's number." if self.style.texts.numbers_leaves else ""
        return f"{self.style.caption()} {counted_rows(self.outline.model)}{numbers}{empty}"

    def down_to(self, depth: int | None = None) -> list[Box]:
        """List the boxes in the order of printing: each parent, and then all that is below it."""
        tree = self.tree
        found: list[Box] = []
        leaves = (self.outline.is_leaf() + self.outline.empty_branches)[:, None].astype(np.float64)
        subtrees.add_up(tree.nodes, leaves)
        waiting = [(0, -1, 0)]
        while waiting:
            node, parent, level = waiting.pop()
            box = self.empty_box(found[parent].node, parent) if node == EMPTY else self.box(node, parent)
            if node != EMPTY and (children := tree.children(node)):
                if level == depth:
                    below = counted(int(leaves[node, 0]), "leaf", "leaves")
                    box = box._replace(lines=[*box.lines, f"{below} folded"], is_folded=True)
                else:
                    last = [EMPTY] * bool(self.outline.empty_branches[node])
                    waiting += [(child, len(found), level + 1) for child in (*last, *reversed(children))]
            found.append(box)
        return found

    def box(self, node: int, parent: int) -> Box:
        tree, style = self.tree, self.style
        condition = self.outline.branches[node]
        is_leaf, rows = tree.attribute.item(node) < 0, self.rows[node]
        size = f"{rows} {'row' if rows == '1' else 'rows'} · {share_text(self.shares.item(node))}"
        number = f"#{tree.number_at(node)} · " if is_leaf and style.texts.numbers_leaves else ""
        return Box(
            node,
            parent,
            tree.depth.item(node),
            condition,
            self._test(condition, tree.parent.item(node)),
            style.prediction(node) if is_leaf else self.names[tree.attribute.item(node)],
            [number + style.figure(node, is_leaf), size],
            style.bar(node),
            style.tint(node) if is_leaf else None,
        )

    def empty_box(self, node: int, parent: int) -> Box:
        condition, depth = self.outline.empty_branch(node), self.tree.depth.item(node) + 1
        test, title = self._test(condition, node), self.style.prediction(node)
        return Box(EMPTY, parent, depth, condition, test, title, ["no rows"], [], None)

    def _test(self, condition: str, tested_at: int) -> str:
        return condition.removeprefix(self.names[self.tree.attribute.item(tested_at)] + " ")
