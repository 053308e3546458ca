"""How much each attribute matters to a model."""

import numpy as np

from treecli.kernels.arrays import Floats
from treecli.kernels.constants import LEAF
from treecli.models.impurity import entropy, shares_of
from treecli.models.model import Model
from treecli.models.tree import Tree


def importance(model: Model) -> Floats:
    """Each attribute's share of the entropy that a tree's tests remove, or of the weight that rules cover."""
    body, attributes = model.body, len(model.schema.attributes)
    if isinstance(body, Tree):
        bits = body.weight * body.of_counts(entropy)
        removed = bits - np.bincount(body.parent[1:], bits[1:], len(body))
        inner = body.kind != LEAF
        return shares_of(np.bincount(body.attribute[inner], removed[inner].clip(0), attributes))
    from treecli.models.rules import RuleSet

    assert isinstance(body, RuleSet)
    covered = np.zeros(attributes)
    for rule, weight in zip(body.rules, body.counts.sum(axis=1), strict=True):
        covered[list({condition.attribute for condition in rule.conditions})] += weight
    return shares_of(covered)
