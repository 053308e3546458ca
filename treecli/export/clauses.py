"""A model as weighted clauses, which is how exported SQL works out a prediction."""

from typing import NamedTuple

import numpy as np

from treecli.kernels.arrays import FloatGrid
from treecli.models.conditions import Condition
from treecli.models.hypothesis import Combination
from treecli.models.model import Model


class Clauses(NamedTuple):
    """A row passes each clause in some part, and that part of the clause's votes goes to its scores."""

    conditions: list[list[Condition]]
    votes: FloatGrid
    in_turn: bool  # each clause gets only what those before it left of the row


def clauses_of(model: Model) -> Clauses:
    hypothesis = model.rule_based
    rules = list(hypothesis.rules(model.binned_schema()))
    votes = hypothesis.outcomes.votes[np.array([rule.place for rule in rules])]
    in_turn = hypothesis.combination in (Combination.FIRST, Combination.PARTIAL)
    return Clauses([list(rule.conditions) for rule in rules], votes, in_turn)
