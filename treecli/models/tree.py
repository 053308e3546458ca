"""A decision tree, whoever grew it."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from treecli.data.sample import Sample
from treecli.data.schema import Schema
from treecli.data.table import Table
from treecli.data.target import Scaling
from treecli.kernels.arrays import FloatGrid, Floats, Ints
from treecli.kernels.constants import LEAF, MULTIWAY, THRESHOLD
from treecli.kernels.tree import subtrees
from treecli.kernels.tree.descent import Descent
from treecli.kernels.tree.nodes import Nodes
from treecli.kernels.tree.predictor import TreePredictor
from treecli.models.conditions import Bound, Condition, Path, with_condition
from treecli.models.hypothesis import Branch, Combination, Rule, RuleBased
from treecli.models.impurity import totals
from treecli.models.outcomes import Outcomes
lazy from treecli.models.keyed_table import KeyedTable


def predictor_of(nodes: Nodes, table: Table) -> TreePredictor:
    predictor = TreePredictor(nodes, table.codes, table.numbers, table.starts)
    if isinstance(table, KeyedTable):
        predictor.descent = Descent(nodes, table.keys)
    return predictor


def branch_condition(nodes: Nodes | Tree, node: int, child: int, shown: float) -> Condition:
    """Return the condition on the way from a node to its child. `shown` is how a threshold is printed."""
    attribute, branch, share = (
        int(nodes.attribute[node]),
        int(child - nodes.first_child[node]),
        float(nodes.share[child]),
    )
    if nodes.kind[node] == THRESHOLD:
        bound = Bound(float(nodes.threshold[node]), shown, not branch)
        return Condition(attribute, bound if branch else None, None if branch else bound, None, False, share)
    start = nodes.value_start[node]
    if nodes.kind[node] == MULTIWAY:
        return Condition(attribute, None, None, (int(nodes.values[start + branch]),), False, share)
    values = tuple(np.asarray(nodes.values[start : start + nodes.value_count[node]]).tolist())
    return Condition(attribute, None, None, values, bool(branch), share)


@dataclass(eq=False, repr=False)
class Tree(RuleBased):
    """Flat arrays with one entry for each node, in breadth-first order. `kernels.constants` lists the kinds of node.

    A multiway node has children only for the values that had training rows there. Its other values are *empty
    branches*: a row with one of those stops at the node, and gets the node's own outcome.

    Explicit shares of 1 and 0 send a missing value down one branch. A test for missing values sends them down its
    second branch and all else down its first: its threshold is the largest float, or it lists every nominal value.
    """

    family: ClassVar[str] = "tree"

    kind: Ints
    attribute: Ints  # A leaf has -1.
    threshold: Floats
    shown: Floats  # This is the threshold with as few decimals as send every training value the same way.
    value_count: Ints
    values: Ints  # These are the rising codes of the nominal values that each node lists, node after node.
    outcomes: Outcomes
    explicit_share: Floats | None = None  # If it is given, it is each node's `share`. The root's is 1.
    incomplete: tuple[int, ...] = ()  # Tests of these attributes were chosen together with a branch for missing values.

    def __len__(self) -> int:
        return len(self.kind)

    def __getstate__(self) -> dict[str, Any]:
        """What is cached can be worked out again, and the kernels' objects cannot be pickled."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def child_count(self) -> Ints:
        return np.where(self.kind == MULTIWAY, self.value_count, 2 * (self.kind != LEAF)).astype(np.int32)

    @cached_property
    def first_child(self) -> Ints:
        return (1 + np.cumsum(self.child_count) - self.child_count).astype(np.int32)

    @cached_property
    def parent(self) -> Ints:
        """The root is its own parent."""
        return np.concatenate([[0], np.repeat(np.arange(len(self)), self.child_count)]).astype(np.int32)

    @cached_property
    def value_start(self) -> Ints:
        return (np.cumsum(self.value_count) - self.value_count).astype(np.int32)

    @property
    def counts(self) -> FloatGrid:
        return self.outcomes.counts

    @property
    def weight(self) -> Floats:
        return self.outcomes.weight

    @cached_property
    def share(self) -> Floats:
        """How much each node gets of a row that lacks its parent's value. C4.5 goes by the training weights."""
        if self.explicit_share is not None:
            return self.explicit_share
        weight: Floats = totals(self.outcomes.learned_counts)
        return weight / weight[self.parent]

    @cached_property
    def depth(self) -> Ints:
        return subtrees.depths(self.nodes)

    @cached_property
    def preorder(self) -> Ints:
        return subtrees.preorder(self.nodes)

    @cached_property
    def nodes(self) -> Nodes:
        """The tree as kernels take it to predict. It shares the arrays, and must not be changed."""
        return self._as_nodes(self.counts)

    def unfinished(self, scaling: Scaling) -> Nodes:
        """Return a copy that can be grown or pruned further, with a numeric target's sums in the given scaling."""
        return self._as_nodes(self.outcomes.statistics(scaling)).compacted()[0]

    def _as_nodes(self, statistics: FloatGrid) -> Nodes:
        classes = self.counts.shape[1]
        nodes = Nodes(classes, statistics.shape[1] > classes, 0)
        nodes.size, nodes.values_used = len(self), len(self.values)
        nodes.kind, nodes.attribute, nodes.threshold = self.kind, self.attribute, self.threshold
        nodes.value_start, nodes.value_count, nodes.values = self.value_start, self.value_count, self.values
        nodes.first_child, nodes.share, nodes.statistics = self.first_child, self.share, statistics
        nodes.gain, nodes.cut = np.zeros(len(self)), np.zeros(len(self), np.int32)
        return nodes

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.kind == LEAF))

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.child_count[node])

    def values_of(self, node: int) -> list[int]:
        return self.values[self.value_start[node] :][: self.value_count[node]].tolist()

    def empty_branches(self, schema: Schema) -> Ints:
        """Return how many empty branches each node has."""
        declared = np.array([len(attribute.values) for attribute in schema.attributes], np.int32)
        return np.where(self.kind == MULTIWAY, declared[self.attribute] - self.value_count, 0)

    def tested(self) -> set[int]:
        return set(self.attribute[self.kind != LEAF].tolist()) | self.outcomes.attributes()

    def importance(self, attributes: int) -> Floats:
        """Return the impurity that each attribute's tests remove."""
        impurity = self.weight * self.outcomes.impurity
        removed = impurity - np.bincount(self.parent[1:], impurity[1:], len(self))
        inner = self.kind != LEAF
        by_tests = np.bincount(self.attribute[inner], removed[inner].clip(0), attributes)
        return by_tests + self.outcomes.importance(attributes)

    def predictor(self, table: Table) -> TreePredictor:
        return predictor_of(self.nodes, table)

    def blend(self, table: Table, rows: Ints, values: FloatGrid) -> tuple[FloatGrid, Ints]:
        """Return, for each row, the mean `values` of the nodes at which it stops, and the node that has most of it."""
        blended, largest = np.zeros((len(rows), values.shape[1])), np.zeros(len(rows), np.int32)
        self.predictor(table).blend(rows, values, blended, largest)
        return blended, largest

    def predict(self, table: Table, rows: Ints) -> tuple[FloatGrid, Ints]:
        votes, reasons = self.blend(table, rows, self.outcomes.votes)
        return self.outcomes.scores(votes, table, rows, reasons), reasons

    def add_statistics(self, table: Table, rows: Ints, targets: Floats, weights: Floats, sums: FloatGrid) -> None:
        self.predictor(table).sum_stops(rows, table.classes, targets, weights, sums)

    def training_total(self, sample: Sample, costs: FloatGrid | None) -> float | None:
        """Where no tested value is missing each row is in one leaf, and the leaves' counts say how it fared."""
        leaves = np.flatnonzero(self.kind == LEAF)
        if sample.table.missing_shares[list(self.tested())].any() or not self._counts_rows_of(sample, leaves):
            return None
        return self.outcomes.training_total(leaves, costs)

    def _counts_rows_of(self, sample: Sample, leaves: Any) -> bool:
        """This is not so if rows were held out."""
        same_mix = np.allclose(self.counts[0], sample.class_weights, rtol=1e-12, atol=0)
        return same_mix and self.weight[leaves].sum() == sample.weight

    def test_costs(self, table: Table, rows: Ints, attribute_costs: Floats) -> Floats:
        """An attribute's cost counts once for a row, however often its path tests it."""
        paid: list[frozenset[int]] = [frozenset()] * len(self)
        costs = np.zeros((len(self), 1))
        for node, (parent, attribute) in enumerate(zip(self.parent.tolist(), self.attribute.tolist(), strict=True)):
            paid[node], costs[node] = paid[parent], costs[parent]
            if attribute >= 0 and attribute not in paid[node]:
                paid[node] |= {attribute}
                costs[node] += attribute_costs[attribute]
        return self.blend(table, rows, costs)[0][:, 0]

    @property
    def combination(self) -> Combination:
        return Combination.TREE

    def condition_into(self, node: int) -> Condition:
        parent = self.parent.item(node)
        condition = branch_condition(self, parent, node, self.shown.item(parent))
        return (
            condition._replace(or_missing=True)
            if condition.share and condition.attribute in self.incomplete
            else condition
        )

    def path_to(self, node: int) -> Path:
        """Return what a row must meet to reach a node.

        The paths to inner nodes are kept, since many nodes share them.
        """
        below = []
        while node not in self._paths:
            below.append(node)
            node = self.parent.item(node)
        path = self._paths[node]
        for node in reversed(below):
            path = with_condition(path, self.condition_into(node))
            if self.kind.item(node) != LEAF:
                self._paths[node] = path
        return path

    def rules(self, schema: Schema) -> Iterator[Rule]:
        stops = (self.kind == LEAF) | (self.empty_branches(schema) > 0)
        return map(self.rule_at, self.preorder[stops[self.preorder]].tolist())

    def rule_at(self, place: int) -> Rule:
        if self.kind.item(place) == LEAF:
            return Rule(list(self.path_to(place).values()), place, self._leaf_numbers.item(place))
        return Rule(list(with_condition(self.path_to(place), self._empty_branches_at(place)).values()), place, None)

    def branches_by_node(self, schema: Schema) -> Iterator[tuple[int, list[Branch]]]:
        is_leaf, empty = (self.kind == LEAF).tolist(), self.empty_branches(schema)
        if is_leaf[0]:
            yield from super().branches_by_node(schema)
        for node in self.preorder[self.kind[self.preorder] != LEAF].tolist():
            branches = [Branch([self.condition_into(child)], child, is_leaf[child]) for child in self.children(node)]
            yield node, branches + ([Branch([self._empty_branches_at(node)], node, True)] if empty[node] else [])

    def _empty_branches_at(self, node: int) -> Condition:
        return Condition(self.attribute.item(node), None, None, tuple(self.values_of(node)), True)

    def number_at(self, place: int) -> int | None:
        return self._leaf_numbers.item(place) if self.kind.item(place) == LEAF else None

    @cached_property
    def _paths(self) -> dict[int, Path]:
        return {0: {}}

    @cached_property
    def _leaf_numbers(self) -> Ints:
        numbers = np.zeros(len(self), np.int32)
        numbers[self.preorder] = np.cumsum(self.kind[self.preorder] == LEAF)
        return numbers


class TreeRules(Tree):
    """A tree that is shown as rules, one for each leaf. It is still the tree that predicts."""

    family: ClassVar[str] = "tree_rules"

    @classmethod
    def of(cls, tree: Tree) -> TreeRules:
        return cls(*(getattr(tree, field.name) for field in fields(Tree)))
