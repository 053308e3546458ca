"""Why a model predicted what it did: the text of the deciding rule."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from treecli.models.model import Model
from treecli.render.outline import Outline


def reason_texts(model: Model) -> Callable[[int], str]:
    """A function from one of `Prediction.reasons` to its rule. Rules are numbered by leaf, from the top of the tree."""
    outline = Outline(model)
    tree = outline.tree
    numbers = np.zeros(len(tree), np.int64)
    numbers[tree.preorder] = np.cumsum(outline.is_leaf()[tree.preorder])

    @lru_cache(maxsize=1 << 16)
    def text(reason: int) -> str:
        is_leaf = tree.child_count[reason] == 0
        conditions = [] if is_leaf else [outline.empty_branch(reason)]
        node = reason
        while node:
            conditions.append(outline.branches[node])
            node = int(tree.parent[node])
        name = f"rule {numbers[reason]}" if is_leaf else "empty branch"
        return f"{name}: {' AND '.join(reversed(conditions)) or 'always'}"

    return text
