"""ZeroR, and Holte's OneR."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treecli.data.formats.reader import LARGEST
from treecli.data.ranks import distinct_values
from treecli.data.sample import Sample
from treecli.kernels.arrays import FloatGrid, Floats
from treecli.kernels.rules.buckets import bucket_starts
from treecli.learn.discretize.unsupervised import midpoints
from treecli.learn.learner import Observer
from treecli.learn.options import Settings
from treecli.models.conditions import Bound, Condition
from treecli.models.impurity import class_table
from treecli.models.outcomes import Distributions, outcome_of_rows
from treecli.models.rules import RuleSet
from treecli.models.thresholds import shortened
from treecli.support.threads import in_threads


class AttributeTried(NamedTuple):
    """The event of OneR having made the rules of one attribute."""

    position: int
    counts: FloatGrid  # [value, class], with the missing values first.
    conditions: Callable[[], list[Condition]]  # They take time to make, and only the winner needs them.

    @property
    def correct(self) -> float:
        return float(self.counts.max(axis=1).sum())

    @property
    def errors(self) -> float:
        return float(self.counts.sum()) - self.correct


def zeror(sample: Sample, settings: Settings, observer: Observer) -> RuleSet:
    outcome = outcome_of_rows(sample.target, sample.labelled, sample.weights)
    if isinstance(outcome, Distributions):  # Weka's ZeroR starts each class's count at 1.
        outcome = replace(outcome, laplace=True, named=outcome.counts.argmax(axis=1).astype(np.int32))
    return RuleSet(((),), outcome)


def oner(sample: Sample, settings: Settings, observer: Observer) -> RuleSet:
    def partition_by(position: int) -> AttributeTried | None:
        if sample.schema.attributes[position].is_number:
            return _numeric_partition(sample, position, settings["min_bucket"])
        return _nominal_partition(sample, position)

    best = None
    for tried in filter(None, in_threads(partition_by, sample.schema.inputs)):
        if observer:
            observer(tried)
        if not best or tried.correct > best.correct:
            best = tried
    if not best:
        return zeror(sample, settings, observer)
    _, counts, conditions = best
    counts = np.roll(counts, -1, axis=0)  # All that is left for the default rule is a missing value.
    outcomes = Distributions(counts, named=counts.argmax(axis=1).astype(np.int32), certain=True)
    return RuleSet((*((condition,) for condition in conditions()), ()), outcomes)


def _nominal_partition(sample: Sample, position: int) -> AttributeTried:
    rows, size = sample.labelled, len(sample.schema.attributes[position].values)
    codes, classes = sample.table.column(position, rows), sample.table.classes[rows]
    counts = class_table(codes, classes, sample.weights[rows], len(sample.schema.classes), size)
    return AttributeTried(position, counts, lambda: [Condition(position, values=(value,)) for value in range(size)])


def _numeric_partition(sample: Sample, position: int, minimum: int) -> AttributeTried | None:
    (rows, ranks), values = sample.in_order(position, sample.labelled), sample.table.distinct(position)
    if not len(rows):
        return None
    classes, weights, class_count = sample.table.classes[rows], sample.weights[rows], len(sample.schema.classes)
    starts, majorities = bucket_starts(ranks, classes, weights, class_count, minimum)
    starts = starts[np.diff(majorities, prepend=-1) != 0]
    buckets = np.repeat(np.arange(len(starts), dtype=np.int32), np.diff(starts, append=len(rows)))
    counts = class_table(buckets, classes, weights, class_count)
    if len(rows) < len(sample.labelled):
        counts[0] = sample.select(sample.labelled[sample.table.codes[position][sample.labelled] < 0]).class_weights

    def conditions() -> list[Condition]:
        # A value that equals a break goes up, so the midpoint must be above the lower neighbour.
        breaks: Floats = -midpoints(-values[ranks[starts[1:]]], -values[ranks[starts[1:] - 1]])
        shown = -shortened(-breaks, -values[distinct_values(ranks)][::-1])
        lows = [None, *(Bound(*pair, True) for pair in zip(breaks.tolist(), shown.tolist(), strict=True))]
        highs = [*(low._replace(inclusive=False) for low in lows if low), None]
        if len(lows) == 1:
            return [Condition(position, Bound(-LARGEST, -LARGEST, True))]
        return [Condition(position, low, high) for low, high in zip(lows, highs, strict=True)]

    return AttributeTried(position, counts, conditions)
