"""A decision tree, whoever grew it."""

from collections.abc import Callable
from dataclasses import fields
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from treecli.data.schema import Schema
from treecli.data.table import Table
from treecli.kernels import subtrees
from treecli.kernels.arrays import FloatGrid, Floats, Ints, NDArray
from treecli.kernels.constants import EPSILON, LEAF, MULTIWAY
from treecli.kernels.nodes import Nodes
from treecli.kernels.predict import Walker
from treecli.support.records import record
from treecli.support.threads import spans


def walker_of(nodes: Nodes, table: Table) -> Walker:
    return Walker(nodes, table.codes, table.values, table.starts)


def majority(counts: FloatGrid) -> Ints:
    """For each row of class weights, the first class that is within Weka's tolerance of the heaviest."""
    return (counts > counts.max(axis=1, keepdims=True) - EPSILON).argmax(axis=1).astype(np.int32)


@record
class Tree:
    """Flat arrays with one entry for each node, in breadth-first order. `kernels.constants` lists the kinds of node.

    A multiway node has children only for the labels that had training rows there. Its other labels are *empty
    branches*: a row with one of those stops at the node, and gets the node's own distribution.
    """

    family: ClassVar[str] = "tree"

    kind: Ints
    attribute: Ints  # a position in the schema; -1 at a leaf
    threshold: Floats
    shown: Floats  # the threshold with as few decimals as send every training value the same way
    label_count: Ints
    labels: Ints  # the rising label codes of each node in turn
    counts: FloatGrid  # [node, class], the training weight
    laplace: bool = False

    def __len__(self) -> int:
        return len(self.kind)

    def __getstate__(self) -> dict[str, Any]:
        """Only the fields. The rest is worked out again, and the kernels' `Nodes` cannot be pickled."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def child_count(self) -> Ints:
        return np.where(self.kind == MULTIWAY, self.label_count, 2 * (self.kind != LEAF)).astype(np.int32)

    @cached_property
    def first_child(self) -> Ints:
        return (1 + np.cumsum(self.child_count) - self.child_count).astype(np.int32)

    @cached_property
    def parent(self) -> Ints:
        """The root is its own."""
        return np.concatenate([[0], np.repeat(np.arange(len(self)), self.child_count)]).astype(np.int32)

    @cached_property
    def label_start(self) -> Ints:
        return (np.cumsum(self.label_count) - self.label_count).astype(np.int32)

    @cached_property
    def weight(self) -> Floats:
        weight: Floats = self.counts.sum(axis=1)
        return weight

    @cached_property
    def share(self) -> Floats:
        """Of the parent's weight, and so of a row whose tested value is missing."""
        return self.weight / self.weight[self.parent]

    @cached_property
    def distribution(self) -> FloatGrid:
        """[node, class], what a row that stops there is given."""
        return self.distribution_of(self.counts)

    def distribution_of(self, counts: FloatGrid) -> FloatGrid:
        return (counts + self.laplace) / (counts.sum(axis=1, keepdims=True) + self.laplace * counts.shape[1])

    def of_counts(self, function: Callable[[FloatGrid], NDArray[Any]]) -> NDArray[Any]:
        """For each node, a few at a time: with many classes, a copy of all the counts is most of a run's memory."""
        blocks = spans(len(self), self.counts.size // 50_000 + 1)
        return np.concatenate([function(self.counts[start:end]) for start, end in blocks])

    @cached_property
    def depth(self) -> Ints:
        depth: Ints = subtrees.depths(self.nodes)
        return depth

    @cached_property
    def preorder(self) -> Ints:
        order: Ints = subtrees.preorder(self.nodes)
        return order

    @cached_property
    def nodes(self) -> Nodes:
        """The same arrays as kernels take them. Not to be changed."""
        nodes = Nodes(self.counts.shape[1], 0)
        nodes.size, nodes.labels_used = len(self), len(self.labels)
        nodes.kind, nodes.attribute, nodes.threshold = self.kind, self.attribute, self.threshold
        nodes.label_start, nodes.label_count, nodes.labels = self.label_start, self.label_count, self.labels
        nodes.first_child, nodes.share, nodes.counts = self.first_child, self.share, self.counts
        nodes.gain, nodes.cut = np.zeros(len(self)), np.zeros(len(self), np.int32)
        return nodes

    @property
    def size(self) -> int:
        """The number of leaves that have training rows."""
        return int(np.count_nonzero(self.kind == LEAF))

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.child_count[node])

    def labels_of(self, node: int) -> list[int]:
        labels: list[int] = self.labels[self.label_start[node] :][: self.label_count[node]].tolist()
        return labels

    def empty_branches(self, schema: Schema) -> Ints:
        """How many each node has."""
        declared = np.array([len(attribute.labels) for attribute in schema.attributes], np.int32)
        return np.where(self.kind == MULTIWAY, declared[self.attribute] - self.label_count, 0)

    def tested(self) -> set[int]:
        return set(self.attribute[self.kind != LEAF].tolist())

    def walker(self, table: Table) -> Walker:
        return walker_of(self.nodes, table)

    def blend(self, table: Table, rows: Ints, values: FloatGrid) -> tuple[FloatGrid, Ints]:
        """For each row, the mean `values` of the nodes at which it stops, and the heaviest of those nodes."""
        blended, heaviest = np.zeros((len(rows), values.shape[1])), np.zeros(len(rows), np.int32)
        self.walker(table).blend(rows, values, blended, heaviest)
        return blended, heaviest

    def predict(self, table: Table, rows: Ints) -> tuple[FloatGrid, Ints]:
        return self.blend(table, rows, self.distribution)

    def credited(self, table: Table, rows: Ints, weights: Floats) -> FloatGrid:
        """[node, class], the weight of other rows that stops at each node. They all have a class."""
        stopped = np.zeros((len(self), len(table.schema.classes)))
        self.walker(table).count_stops(rows, table.classes, weights, stopped)
        return stopped

    def test_costs(self, table: Table, rows: Ints, prices: Floats) -> Floats:
        """What it costs to classify each row, paying once for each attribute on its way."""
        paid: list[frozenset[int]] = [frozenset()] * len(self)
        costs = np.zeros((len(self), 1))
        for node, (parent, attribute) in enumerate(zip(self.parent.tolist(), self.attribute.tolist(), strict=True)):
            paid[node], costs[node] = paid[parent], costs[parent]
            if attribute >= 0 and attribute not in paid[node]:
                paid[node] |= {attribute}
                costs[node] += prices[attribute]
        return self.blend(table, rows, costs)[0][:, 0]
