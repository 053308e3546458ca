"""A tree read as rules: one for each leaf. It is still the tree that predicts."""

from collections.abc import Iterator
from dataclasses import fields
from typing import ClassVar

from treecli.kernels.constants import MULTIWAY, THRESHOLD
from treecli.models.conditions import Bound, Condition
from treecli.models.tree import Tree
from treecli.support.records import record


@record
class TreeRules(Tree):
    family: ClassVar[str] = "tree_rules"

    @classmethod
    def of(cls, tree: Tree) -> "TreeRules":
        return cls(*(getattr(tree, field.name) for field in fields(Tree)))


def branch_condition(tree: Tree, node: int) -> Condition:
    """On the way into a node."""
    parent = tree.parent.item(node)
    attribute, branch, share = tree.attribute.item(parent), node - tree.first_child.item(parent), tree.share.item(node)
    if tree.kind.item(parent) == THRESHOLD:
        bound = Bound(tree.threshold.item(parent), tree.shown.item(parent), not branch)
        return Condition(attribute, bound if branch else None, None if branch else bound, None, False, share)
    if tree.kind.item(parent) == MULTIWAY:
        return Condition(
            attribute, None, None, (tree.labels.item(tree.label_start.item(parent) + branch),), False, share
        )
    return Condition(attribute, None, None, tuple(tree.labels_of(parent)), bool(branch), share)


def paths(tree: Tree) -> Iterator[tuple[int, dict[int, Condition]]]:
    """Each node in the order of printing, with what a row must meet to reach it, by attribute."""
    above: list[dict[int, Condition]] = [{}]
    yield 0, above[0]
    for node, depth in zip(tree.preorder[1:].tolist(), tree.depth[tree.preorder[1:]].tolist(), strict=True):
        del above[depth:]
        above.append(with_condition(above[-1], branch_condition(tree, node)))
        yield node, above[-1]


def with_condition(path: dict[int, Condition], condition: Condition) -> dict[int, Condition]:
    earlier = path.get(condition.attribute)
    return path | {condition.attribute: earlier & condition if earlier else condition}


class PathFinder:
    """The same as `paths`, for nodes in any order. The paths to inner nodes are kept."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._known: dict[int, dict[int, Condition]] = {0: {}}

    def __call__(self, node: int) -> dict[int, Condition]:
        below = []
        while node not in self._known:
            below.append(node)
            node = self.tree.parent.item(node)
        path = self._known[node]
        for node in reversed(below):
            path = with_condition(path, branch_condition(self.tree, node))
            if node != below[0]:
                self._known[node] = path
        return path
