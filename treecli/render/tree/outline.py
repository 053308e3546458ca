"""What every view of a tree says about its branches and leaves."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from treecli.data.schema import Attribute
from treecli.kernels.arrays import Ints, NDArray
from treecli.kernels.constants import LEAF, MULTIWAY, SUBSET, THRESHOLD
from treecli.models.conditions import Condition
from treecli.models.model import Model
from treecli.models.tree import Tree
from treecli.render.conditions import ConditionTexts
from treecli.render.outcomes import outcome_texts
from treecli.render.outcomes.texts import Texts
from treecli.render.words import counted, name_text, none_of, one_of, spelling_of

Spelling = Callable[[Attribute], Callable[[float], str]]  # It gives the way to write an attribute's thresholds.


class Outline:
    """Texts are arrays with an entry for each node, and are safe to print."""

    def __init__(self, model: Model, spelling: Spelling = spelling_of, bins: str = "readable") -> None:
        assert isinstance(model.hypothesis, Tree)
        self.model = model
        self.tree = model.hypothesis
        self.schema = model.binned_schema(bins)
        self.spelling, self.is_for_people = spelling, bins == "readable"
        self.conditions = ConditionTexts(self.schema)
        self._narrowed: dict[int, Condition] = {}  # These take in the earlier conditions on the same attribute.
        self.outcomes = outcome_texts(model, self.tree.outcomes)

    @cached_property
    def empty_branches(self) -> Ints:
        return self.tree.empty_branches(self.schema)

    @cached_property
    def leaves(self) -> int:
        """The number of leaves as Weka counts them, with the empty ones."""
        return self.tree.size + int(self.empty_branches.sum())

    @cached_property
    def branches(self) -> Texts:
        """The condition on the way into each node. Plain tests are spelled in bulk, for the sake of large trees."""
        tree = self.tree
        texts = np.full(len(tree), "", object)
        if tree.explicit_share is not None:
            texts[1:] = self._spell_each(np.arange(1, len(tree), dtype=np.int32))
            return texts
        by_attribute = np.argsort(tree.attribute, kind="stable")
        value_owner = np.repeat(np.arange(len(tree)), tree.value_count)
        ends = np.flatnonzero(np.diff(tree.attribute[by_attribute])) + 1
        for nodes in np.split(by_attribute, ends)[1:]:  # The leaves come first.
            attribute = self.schema.attributes[tree.attribute[nodes[0]]]
            name, first = name_text(attribute.name), tree.first_child[nodes]
            if self.is_for_people and (attribute.domain or SUBSET in tree.kind[nodes]):
                below = _runs(first, tree.child_count[nodes])
                texts[below] = self._spell_each(below)
                continue
            if tree.kind[nodes[0]] == THRESHOLD:
                values = np.array(list(map(self.spelling(attribute), tree.shown[nodes].tolist())), object)
                texts[first], texts[first + 1] = f"{name} <= " + values, f"{name} > " + values
                continue
            names = [name_text(value) for value in attribute.values]
            entries = np.flatnonzero(np.isin(value_owner, nodes[tree.kind[nodes] == MULTIWAY]))
            owners = value_owner[entries]
            children = tree.first_child[owners] + entries - tree.value_start[owners]
            texts[children] = (f"{name} = " + np.array(names, object))[tree.values[entries]]
            for node in nodes[tree.kind[nodes] == SUBSET].tolist():
                listed = [names[code] for code in tree.values_of(node)]
                texts[tree.first_child[node] :][:2] = one_of(name, listed), none_of(name, listed)
        return texts

    def _spell_each(self, nodes: Ints) -> list[str]:
        """A text names only the values that can come so far. Nodes must be taken from the top down.

        Most conditions recur, so each is spelled once for each earlier condition that it follows.
        """
        tree, parents = self.tree, self.tree.parent[nodes]
        branches, takes_missing = nodes - tree.first_child[parents], tree.share[nodes] > 0
        tests = tree.attribute[parents], tree.threshold[parents], branches, takes_missing
        columns = nodes, self._earlier[nodes], tree.value_start[parents], tree.value_count[parents], *tests
        values, texts = self._values, []
        spelled: dict[tuple[object, ...], tuple[Condition, str]] = {}
        for node, above, start, count, *test in zip(*(column.tolist() for column in columns), strict=True):
            earlier = self._narrowed.get(above)
            if (key := (earlier, *test, *values[start : start + count])) not in spelled:
                spelled[key] = self._merge(tree.condition_into(node)._replace(share=float(test[-1])), earlier)
            self._narrowed[node], text = spelled[key]
            texts.append(text)
        return texts

    @cached_property
    def _values(self) -> list[int]:
        return self.tree.values.tolist()

    def _merge(self, own: Condition, earlier: Condition | None) -> tuple[Condition, str]:
        whole = own & earlier if earlier and (own.values is not None or own.or_missing) else own
        condition = whole if own.negated and self.is_for_people else own
        return whole, self.conditions.of(condition._replace(share=own.share, or_missing=whole.or_missing))

    @cached_property
    def _earlier(self) -> Ints:
        """For each node, the nearest above it that a test of the same attribute leads to, or else the root."""
        parent = self.tree.parent
        tested, earlier = self.tree.attribute[parent], parent.copy()
        climbing = np.arange(len(parent))
        while len(climbing := climbing[(earlier[climbing] > 0) & (tested[earlier[climbing]] != tested[climbing])]):
            earlier[climbing] = parent[earlier[climbing]]
        return earlier

    def empty_values(self, node: int) -> list[int]:
        """The values of a node's attribute that had no training rows there."""
        present = set(self.tree.values_of(node))
        return [code for code in range(len(self.tested_at(node).values)) if code not in present]

    def empty_branch(self, node: int) -> str:
        """One condition for all of a node's empty branches."""
        attribute = self.tested_at(node)
        if self.empty_branches[node] > 4:
            return f"{name_text(attribute.name)} = any of {self.empty_branches[node]:,} other values"
        values = [name_text(attribute.values[code]) for code in self.empty_values(node)]
        return one_of(name_text(attribute.name), values)

    def definitions(self, depth: int | None = None) -> Iterator[str]:
        """Spell out what the leaves down to a depth only name. A blank line comes before each."""
        shown = self.is_leaf() & (self.tree.depth <= (len(self.tree) if depth is None else depth))
        definitions = map(self.outcomes.definition, self.tree.preorder[shown[self.tree.preorder]].tolist())
        return (line for lines in filter(None, definitions) for line in ("", *lines))

    def tested_at(self, node: int) -> Attribute:
        return self.schema.attributes[self.tree.attribute[node]]

    def size(self) -> str:
        empty = self.leaves - self.tree.size
        leaves = counted(self.leaves, "leaf", "leaves") + (f" ({empty:,} empty)" if empty else "")
        return f"{leaves}, {counted(len(self.tree) + empty, 'node')}, depth {self.tree.depth.max()}"

    def is_leaf(self) -> NDArray[np.bool_]:
        leaves: NDArray[np.bool_] = self.tree.kind == LEAF
        return leaves


def _runs(firsts: Ints, counts: Ints) -> Ints:
    """Join the ranges of `counts` numbers from `firsts`."""
    return (np.repeat(firsts - (counts.cumsum() - counts), counts) + np.arange(counts.sum())).astype(np.int32)
