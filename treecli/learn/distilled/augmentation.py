"""The rows that `compact` and `pruned` learn from: the real ones, and more that a forest has labelled."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treecli.data.sample import Sample
from treecli.kernels.arrays import FloatGrid
from treecli.learn.distilled.teacher import ScoredRows, scored_rows, teacher

TREES = 60
REAL_SHARE = 0.3  # The real rows have at least this share of the weight.
MOST_SYNTHETIC_CELLS = 1_500_000
MOST_REAL_CELLS = 20 * MOST_SYNTHETIC_CELLS  # Beside more, the synthetic rows would not be worth a copy of the table.
MOST_FOREST_ROWS = 50_000  # The forest of a larger table learns from so many of its rows.
MOST_COPIED_VALUES = 50  # An attribute with more values than this is shuffled among the synthetic rows.
MOST_TRUST = 10  # On a clean table, the real rows weigh up to so many times more.
SHARPNESS = 3  # The forest's probabilities are raised to this power, since it is right more often than they say.
LEAST_PROBABILITY = 0.03


class Augmentation(NamedTuple):
    """What a learner asks of its synthetic rows."""

    fewest: int
    most: int
    candidates: int  # Each borrows values from the nearest of so many rows.
    clean: float  # A table is clean if the forest leaves less than this share of the variance unexplained.


class Augmented(NamedTuple):
    sample: Sample  # A synthetic row weighs 1 here.
    rows: float  # This is the number of real rows, or their total weight if the weights count rows.
    unexplained: float  # This is the share of the target's variance that the forest leaves, out of bag.

    @property
    def row_weight(self) -> float:
        """The weight here that stands for one real row."""
        return self.sample.weight / self.rows


def augmented(sample: Sample, wanted: Augmentation, seed: int) -> Augmented:
    """Add synthetic rows, unless the table is too wide or too large for that."""
    table, rows = sample.table, np.sort(sample.labelled)
    rows = rows[sample.weights[rows] > 0]
    size = min(max(round(len(rows) / REAL_SHARE) - len(rows), wanted.fewest), wanted.most)
    size = max(min(size, MOST_SYNTHETIC_CELLS // len(table.codes)), 1)
    evenly_spaced = np.linspace(0, len(rows) - 1, min(len(rows), MOST_FOREST_ROWS)).round().astype(np.int32)
    by_target = rows[np.argsort(sample.target.strata(rows), kind="stable")]
    # Whole weights count rows, as they do for J48. Other weights have no unit, and are scaled to a mean of 1.
    count = sample.weight if table.counted or not (sample.weights[rows] % 1).any() else len(rows)
    scaled = replace(sample, weights=sample.weights * (count / sample.weight))
    teaching = scaled.select(np.sort(by_target[evenly_spaced]))
    if len(rows) * len(table.codes) > MOST_REAL_CELLS:
        return Augmented(scaled.select(rows), count, min(teacher(teaching, seed, TREES)[1], 1))
    added = scored_rows(teaching, size, seed, TREES, most_values=MOST_COPIED_VALUES, candidates=wanted.candidates)

    scores = added.scores
    if table.target.kind == "nominal":
        scores = _normalized(scores**SHARPNESS)
        scores = _normalized(scores * (scores >= LEAST_PROBABILITY * scores.max(axis=1, keepdims=True)))
    real_weights = scaled.weights[rows] * max(REAL_SHARE / (1 - REAL_SHARE) * size / count, 1)
    # The less noise a table has, the more a few real rows must outweigh the forest's guesses.
    real_weights *= max(wanted.clean / max(added.unexplained, wanted.clean / MOST_TRUST), 1)
    both = replace(
        added.table,
        codes=np.concatenate([table.codes.take(rows, axis=1), added.table.codes], axis=1),
        weights=np.concatenate([real_weights, added.table.weights]),
    )
    scored = ScoredRows(both, np.concatenate([table.target.true_scores(rows), scores]), added.unexplained)
    return Augmented(scored.soft_sample(seed), count, min(added.unexplained, 1))


def _normalized(scores: FloatGrid) -> FloatGrid:
    shares: FloatGrid = scores / scores.sum(axis=1, keepdims=True)
    return shares
