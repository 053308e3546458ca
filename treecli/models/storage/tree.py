"""A tree in the model file."""

from typing import Any

import numpy as np

from treecli.data.schema import Schema
from treecli.kernels.constants import LEAF, MULTIWAY, SUBSET, THRESHOLD
from treecli.models.linear import LinearModels
from treecli.models.storage import outcomes as outcomes_storage
from treecli.models.storage.fields import integers, numbers, require
from treecli.models.tree import Tree


def to_document(tree: Tree) -> dict[str, Any]:
    numeric = tree.kind == THRESHOLD
    return {
        "kind": tree.kind,
        "attribute": tree.attribute.compress(tree.kind != LEAF),
        "threshold": tree.threshold.compress(numeric),
        "shown": tree.shown.compress(numeric),
        "label_count": tree.value_count.compress(tree.kind >= MULTIWAY),
        "labels": tree.values,
        **({} if tree.explicit_share is None else {"share": tree.explicit_share, "incomplete": tree.incomplete}),
        **outcomes_storage.to_document(tree.outcomes),
    }


def from_document(document: Any, schema: Schema) -> Tree:
    kind = integers(document, "kind", None, LEAF, SUBSET)
    size = len(kind)
    require(size, "the tree has no nodes")
    inner, numeric, nominal = kind != LEAF, kind == THRESHOLD, kind >= MULTIWAY
    attribute, value_count = np.full(size, -1, np.int32), np.zeros(size, np.int32)
    threshold, shown = np.zeros(size), np.zeros(size)
    attribute[inner] = integers(document, "attribute", int(inner.sum()), 0, len(schema.attributes) - 1)
    threshold[numeric] = numbers(document, "threshold", int(numeric.sum()))
    shown[numeric] = numbers(document, "shown", int(numeric.sum()))
    value_count[nominal] = integers(document, "label_count", int(nominal.sum()), 1, 2**30)
    values = integers(document, "labels", int(value_count.sum()), 0, 2**30)
    require(document.get("outcomes") != "points", "a tree cannot give points")
    outcomes = outcomes_storage.from_document(document, size, schema)
    share = numbers(document, "share", size, 0, 1) if "share" in document else None
    incomplete = (
        integers(document, "incomplete", None, 0, len(schema.attributes) - 1).tolist()
        if "incomplete" in document
        else []
    )
    tree = Tree(kind, attribute, threshold, shown, value_count, values, outcomes, share, tuple(incomplete))
    _check_tests(tree, schema)
    _check_shape(tree)
    if isinstance(outcomes, LinearModels):
        require(np.isin(tree.share, (0, 1)).all() and MULTIWAY not in kind, "a row can reach other than one leaf")
    return tree


def _check_tests(tree: Tree, schema: Schema) -> None:
    require(tree.tested() <= set(schema.inputs), "the tree tests an attribute that is not an input")
    is_number = np.array([attribute.is_number for attribute in schema.attributes])
    inner = tree.kind != LEAF
    suited = is_number[tree.attribute[inner]] == (tree.kind[inner] == THRESHOLD)
    require(suited.all(), "a test does not suit the type of its attribute")
    owner = np.repeat(np.arange(len(tree)), tree.value_count)
    declared = np.array([len(attribute.values) for attribute in schema.attributes])
    require((tree.values < declared[tree.attribute[owner]]).all(), "a test has a value that its attribute lacks")
    require(((np.diff(tree.values) > 0) | (np.diff(owner) > 0)).all(), "the values of a test are not in rising order")


def _check_shape(tree: Tree) -> None:
    require(tree.child_count.sum() == len(tree) - 1, "the tests do not have as many branches as there are nodes")
    require((tree.parent[1:] < np.arange(1, len(tree))).all(), "a node is not below the root")
    inner = tree.kind != LEAF
    if tree.explicit_share is None:
        require((tree.weight > 0).all(), "a node has no weight")
    else:
        shared = np.bincount(tree.parent[1:], tree.share[1:], len(tree))[inner]
        require(tree.share[0] == 1 and (np.abs(shared - 1) < 1e-9).all(), "the shares of a test do not add up to 1")
    below = np.bincount(tree.parent[1:], tree.weight[1:], len(tree))
    # Branches with less than a millionth of a row are dropped, so the sums need not be exact.
    slack = 1e-2 * tree.weight[inner] + 1e-3
    require((np.abs(below - tree.weight)[inner] <= slack).all(), "a node does not weigh as much as its children")
