"""A model as weighted clauses, which is how exported SQL works out a prediction."""

from typing import NamedTuple

import numpy as np

from treecli.kernels.arrays import FloatGrid
from treecli.kernels.constants import LEAF
from treecli.models.conditions import Condition, merged
from treecli.models.model import Model
from treecli.models.rules import RuleSet
from treecli.models.tree import Tree
from treecli.models.tree_rules import paths, with_condition


class Clauses(NamedTuple):
    """A row passes each clause in some part, and that part of the clause's votes goes to its scores."""

    conditions: list[list[Condition]]
    votes: FloatGrid
    in_turn: bool  # each clause gets only what those before it left of the row


def clauses_of(model: Model) -> Clauses:
    body = model.body
    if isinstance(body, RuleSet):
        return Clauses([merged(rule.conditions) for rule in body.rules], body.votes, body.scheme != "points")
    assert isinstance(body, Tree)
    empty = body.empty_branches(model.body_schema())
    conditions, nodes = [], []
    for node, path in paths(body):
        if empty[node]:
            path = with_condition(
                path, Condition(body.attribute.item(node), None, None, tuple(body.labels_of(node)), True)
            )
        if empty[node] or body.kind[node] == LEAF:
            conditions.append(list(path.values()))
            nodes.append(node)
    return Clauses(conditions, body.distribution[np.array(nodes)], False)
