"""Entropy and Gini impurity of class weights, for reports. The grower has its own, incremental, forms."""

from typing import Any

import numpy as np

from treecli.kernels.arrays import FloatGrid, Floats
from treecli.kernels.constants import LEAF
from treecli.models.model import Model
from treecli.models.tree import Tree


def entropy(counts: Any) -> Any:
    """In bits, along the last axis."""
    shares = _shares(counts)
    return 0.0 - (shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1)


def gini_impurity(counts: Any) -> Any:
    shares = _shares(counts)
    return (shares * (1 - shares)).sum(axis=-1)


def gain(branches: FloatGrid, gini: bool = False) -> float:
    """Of a [branch, class] table."""
    impurity = gini_impurity if gini else entropy
    found = impurity(branches.sum(axis=0)) - (_shares(branches.sum(axis=1)) * impurity(branches)).sum()
    return float(found) if found > 1e-14 else 0.0


def importance(model: Model) -> Floats:
    """Each attribute's share of the entropy that a tree's tests remove, or of the weight that rules cover."""
    body, attributes = model.body, len(model.schema.attributes)
    if isinstance(body, Tree):
        bits = body.weight * entropy(body.counts)
        removed = bits - np.bincount(body.parent[1:], bits[1:], len(body))
        inner = body.kind != LEAF
        return _shares(np.bincount(body.attribute[inner], removed[inner].clip(0), attributes))
    from treecli.models.rules import RuleSet

    assert isinstance(body, RuleSet)
    covered = np.zeros(attributes)
    for rule, weight in zip(body.rules, body.counts.sum(axis=1), strict=True):
        covered[list({condition.attribute for condition in rule.conditions})] += weight
    return _shares(covered)


def _shares(counts: Any) -> Any:
    totals = counts.sum(axis=-1, keepdims=True)
    return counts / np.where(totals > 0, totals, 1)
