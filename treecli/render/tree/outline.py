"""What every view of a tree says about its branches and leaves."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from treecli.data.schema import Attribute
from treecli.kernels.arrays import Floats, Ints, NDArray
from treecli.kernels.constants import EPSILON, LEAF, MULTIWAY, SUBSET, THRESHOLD
from treecli.models.model import Model
from treecli.models.tree import Tree
from treecli.render.words import amount, amounts, counted, label_text, none_of, one_of, percent, value_text
from treecli.support.text import printable

Texts = NDArray[np.object_]


class Outline:
    """Texts are arrays with an entry for each node, and are safe to print."""

    def __init__(
        self, model: Model, spell_value: Callable[[Attribute, float], str] = value_text, bins: str = "readable"
    ) -> None:
        assert isinstance(model.hypothesis, Tree)
        self.model = model
        self.tree = model.hypothesis
        self.schema = model.binned_schema(bins)
        self.spell_value = spell_value
        self.classes = [label_text(label) for label in self.schema.classes]

    @cached_property
    def predicted(self) -> Ints:
        return self.model.decisions(self.tree.outcomes)

    @cached_property
    def errors(self) -> Floats:
        errors: Floats = self.tree.weight - self.tree.counts[np.arange(len(self.tree)), self.predicted]
        return errors

    @cached_property
    def empty_branches(self) -> Ints:
        return self.tree.empty_branches(self.schema)

    @cached_property
    def leaves(self) -> int:
        """As Weka counts them, with the empty ones."""
        return self.tree.size + int(self.empty_branches.sum())

    @cached_property
    def branches(self) -> Texts:
        """The condition on the way into each node."""
        tree = self.tree
        texts = np.full(len(tree), "", object)
        by_attribute = np.argsort(tree.attribute, kind="stable")
        label_owner = np.repeat(np.arange(len(tree)), tree.value_count)
        ends = np.flatnonzero(np.diff(tree.attribute[by_attribute])) + 1
        for nodes in np.split(by_attribute, ends)[1:]:  # the leaves come first
            attribute = self.schema.attributes[tree.attribute[nodes[0]]]
            name, first = label_text(attribute.name), tree.first_child[nodes]
            if tree.kind[nodes[0]] == THRESHOLD:
                values = np.array([self.spell_value(attribute, value) for value in tree.shown[nodes].tolist()], object)
                texts[first], texts[first + 1] = f"{name} <= " + values, f"{name} > " + values
                continue
            labels = [label_text(label) for label in attribute.values]
            entries = np.flatnonzero(np.isin(label_owner, nodes[tree.kind[nodes] == MULTIWAY]))
            owners = label_owner[entries]
            children = tree.first_child[owners] + entries - tree.value_start[owners]
            texts[children] = (f"{name} = " + np.array(labels, object))[tree.values[entries]]
            for node in nodes[tree.kind[nodes] == SUBSET].tolist():
                listed = [labels[label] for label in tree.values_of(node)]
                texts[tree.first_child[node] :][:2] = one_of(name, listed), none_of(name, listed)
        return texts

    def weights(self, spell: Callable[[float], str] = amount) -> Texts:
        """`(weight)`, or `(weight/errors)`."""
        wrong = self.errors > EPSILON
        texts: Texts = amounts(self.tree.weight, spell, "(", ")")
        texts[wrong] = amounts(self.tree.weight[wrong], spell, "(", "/") + amounts(self.errors[wrong], spell, "", ")")
        return texts

    def class_counts(self, nodes: Ints, most: int = 3) -> Texts:
        """`yes 9, no 5`: the heaviest classes of each of the given nodes."""
        counts, rows = self.tree.counts[nodes], np.arange(len(nodes))
        names = np.array([f"{name} " for name in self.classes], object)
        texts = np.full(len(nodes), "", object)
        for place in range(min(most, len(names))):
            heaviest = counts.argmax(axis=1)
            weights = counts[rows, heaviest]
            shown = weights >= (0.005 if place else 0)
            texts[shown] += (", " + names if place else names)[heaviest[shown]] + amounts(weights[shown])
            counts[rows, heaviest] = 0
        texts[counts.max(axis=1, initial=0) >= 0.005] += ", …"
        return texts

    def empty_labels(self, node: int) -> list[int]:
        present = set(self.tree.values_of(node))
        return [label for label in range(len(self.tested_at(node).values)) if label not in present]

    def empty_branch(self, node: int) -> str:
        """One condition for all of a node's empty branches."""
        attribute = self.tested_at(node)
        if self.empty_branches[node] > 4:
            return f"{label_text(attribute.name)} = any of {self.empty_branches[node]:,} other labels"
        labels = [label_text(attribute.values[label]) for label in self.empty_labels(node)]
        return one_of(label_text(attribute.name), labels)

    def tested_at(self, node: int) -> Attribute:
        return self.schema.attributes[self.tree.attribute[node]]

    def size(self) -> str:
        empty = self.leaves - self.tree.size
        leaves = counted(self.leaves, "leaf", "leaves") + (f" ({empty:,} empty)" if empty else "")
        return f"{leaves}, {counted(len(self.tree) + empty, 'node')}, depth {self.tree.depth.max()}"

    def is_leaf(self) -> NDArray[np.bool_]:
        leaves: NDArray[np.bool_] = self.tree.kind == LEAF
        return leaves


def summary(model: Model) -> str:
    """One line on the training data and how well the model fits it."""
    schema, training = model.schema, model.training
    parts = [counted(training.rows, "row"), counted(len(schema.inputs), "attribute")]
    parts.append(f"{counted(len(schema.classes), 'class', 'classes')} of {label_text(schema.class_attribute.name)}")
    accuracy = "" if training.score is None else f"; training accuracy {percent(training.score)}"
    return f"{printable(model.learner)} on {label_text(schema.relation)}: {', '.join(parts)}{accuracy}"
