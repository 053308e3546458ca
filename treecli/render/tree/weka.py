"""A tree in the layout of Weka's J48."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from treecli.models.model import Model
from treecli.render.tree.outline import Outline
from treecli.render.view import View
from treecli.render.words import name_text, weka_full_text, weka_value_text
from treecli.support.text import printable


def lines(model: Model, view: View) -> Iterator[str]:
    spell = weka_full_text if model.settings.get("splits") == "one-vs-rest" else weka_value_text
    outline = Outline(model, lambda attribute: partial(spell, attribute), "weka")
    tree = outline.tree
    predictions, evidence = outline.outcomes.weka_leaves()
    texts = outline.branches + np.where(outline.is_leaf(), ": " + predictions + " " + evidence, "")
    yield f"{printable(model.learner).upper()} {'unpruned' if model.settings.get('prune') == 'none' else 'pruned'} tree"
    yield "-" * 18
    yield texts[0]
    first_child, child_count, empty = tree.first_child.tolist(), tree.child_count.tolist(), outline.empty_branches
    waiting = [(0, -1)]  # Each is (node, -1), or (parent, value) for an empty branch.
    levels = tree.depth.tolist()
    while waiting:
        node, value = waiting.pop()
        if value >= 0:
            attribute = outline.tested_at(node)
            test = f"{name_text(attribute.name)} = {name_text(attribute.values[value])}"
            yield f"{'|   ' * levels[node]}{test}: {predictions[node]} (0.0)"
            continue
        if node:
            yield "|   " * (levels[node] - 1) + texts[node]
        branches = [(child, -1) for child in range(first_child[node], first_child[node] + child_count[node])]
        if branches and empty[node]:
            children = dict(zip(tree.values_of(node), branches, strict=True))
            branches = [children.get(value, (node, value)) for value in range(len(outline.tested_at(node).values))]
        waiting += reversed(branches)
    yield ""
    yield f"Number of Leaves  : \t{outline.leaves}"
    yield ""
    yield f"Size of the tree : \t{len(tree) + outline.leaves - tree.size}"
