"""Each segment of a model on its training rows and on new ones, so that a change in the data shows."""

from typing import NamedTuple

import numpy as np

from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.kernels.arrays import Floats
from treecli.models.hypothesis import Combination, Rule
from treecli.models.model import Model
from treecli.models.outcomes import Means, Outcomes


class Segment(NamedTuple):
    """A value is the rate of the positive class, or else that of the class predicted, or the target's mean."""

    rule: Rule
    training_share: float
    share: float
    training_value: float
    value: float
    rows: float


def segments(model: Model, table: Table) -> list[Segment]:
    hypothesis, (binned, rows) = model.rule_based, model.binned(table, table.all_rows())
    sample = Sample(binned, rows, binned.weights)
    old, new = hypothesis.outcomes, hypothesis.measured(sample)
    # Rules that all vote may overlap, so their rows do not add up to the whole.
    whole = old.weight[0] if hypothesis.combination is Combination.TREE else model.training.class_weights.sum()
    columns = old.weight / whole, new.weight / sample.weight, _values(model, old), _values(model, new), new.weight
    figures = np.column_stack(columns).tolist()
    return [Segment(rule, *figures[rule.place]) for rule in hypothesis.rules(model.binned_schema()) if rule.number]


def _values(model: Model, outcomes: Outcomes) -> Floats:
    weights = np.where(outcomes.weight > 0, outcomes.weight, np.nan)
    if isinstance(outcomes, Means):
        return np.where(np.isnan(weights), np.nan, outcomes.mean)
    classes = model.decisions(model.rule_based.outcomes) if model.positive is None else model.positive
    return outcomes.counts[np.arange(len(outcomes)), classes] / weights
