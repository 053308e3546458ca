"""Each segment of a model on its training rows and on new ones, so that a change in the data shows."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.kernels.arrays import Floats
from treecli.models.hypothesis import Combination, Rule
from treecli.models.model import Model
from treecli.models.outcomes import Means, Outcomes

MOST_SEGMENTS = 30


class Segment(NamedTuple):
    """A value is the rate of the positive class, or else that of the class predicted, or the target's mean."""

    rule: Rule
    training_share: float
    share: float
    training_value: float
    value: float
    rows: float


def segments(model: Model, table: Table) -> list[Segment]:
    """Of many segments it gives those with the largest share, then or now."""
    hypothesis, (binned, rows) = model.rule_based, model.binned(table, table.all_rows())
    sample = Sample(binned, rows, binned.weights)
    old, new = hypothesis.outcomes, hypothesis.measured(sample)
    # Rules that all vote may overlap, so their rows do not add up to the whole.
    whole = old.weight[0] if hypothesis.combination is Combination.TREE else model.training.class_weights.sum()
    columns = old.weight / whole, new.weight / sample.weight, _values(model, old), _values(model, new), new.weight
    by_share = np.argsort(-np.maximum(*columns[:2]), kind="stable").tolist()
    places = sorted(
        islice(filter(hypothesis.number_at, by_share), MOST_SEGMENTS), key=lambda p: hypothesis.number_at(p) or 0
    )
    return [Segment(hypothesis.rule_at(place), *(column.item(place) for column in columns)) for place in places]


def _values(model: Model, outcomes: Outcomes) -> Floats:
    weights = np.where(outcomes.weight > 0, outcomes.weight, np.nan)
    if isinstance(outcomes, Means):
        return np.where(np.isnan(weights), np.nan, outcomes.mean)
    classes = model.decisions(model.rule_based.outcomes) if model.positive is None else model.positive
    return outcomes.counts[np.arange(len(outcomes)), classes] / weights
