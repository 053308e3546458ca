"""Why a model predicted what it did: the deciding rule, with the number that `treecli rules` gives it."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from treecli.kernels.constants import LEAF
from treecli.models.conditions import Condition, merged
from treecli.models.model import Model
from treecli.models.rules import RuleSet
from treecli.models.tree import Tree
from treecli.models.tree_rules import PathFinder, with_condition
from treecli.render.conditions import ConditionTexts


def reason_texts(model: Model) -> Callable[[int], str]:
    """A function from one of `Prediction.reasons` to its text."""
    body, texts = model.body, ConditionTexts(model.body_schema())
    if isinstance(body, RuleSet):
        return lambda rule: f"rule {rule + 1}: {texts.joined(merged(body.rules[rule].conditions)) or 'default'}"
    assert isinstance(body, Tree)
    path_to = PathFinder(body)
    numbers = np.zeros(len(body), np.int64)
    numbers[body.preorder] = np.cumsum(body.kind[body.preorder] == LEAF)

    @lru_cache(maxsize=1 << 17)
    def text(node: int) -> str:
        if body.kind[node] == LEAF:
            return f"rule {numbers[node]}: {texts.joined(path_to(node).values()) or 'always'}"
        others = Condition(int(body.attribute[node]), labels=tuple(body.labels_of(node)), negated=True)
        path = with_condition(path_to(node), others)
        return f"no rule, so the nearest rules together: {texts.joined(path.values())}"

    return text
