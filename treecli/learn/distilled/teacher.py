"""Learning from a forest: synthetic rows that look like the real ones, with the forest's scores in place of a target.

A small tree that is grown on the real rows chooses its deeper tests from very few of them. There can be as many
synthetic rows as it needs, and the forest's scores have far less noise than the target has.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.kernels.arrays import FloatGrid
from treecli.learn.distilled.synthetic import MANY_VALUES, generator, synthetic_rows
from treecli.learn.ensembles.forest import labelling_forest
from treecli.models.ensemble import Ensemble
from treecli.support.threads import in_threads, thread_count

MOST_TREES, FEWEST_TREES, FOREST_ROWS = 100, 20, 600_000  # The trees of a large table share about so many rows.


class ScoredRows(NamedTuple):
    table: Table  # Each synthetic row has the target of the row that it was copied from.
    scores: FloatGrid
    unexplained: float  # This is the forest's out-of-bag squared error, over that of a single leaf.

    def soft_sample(self, seed: int) -> Sample:
        """The synthetic rows with the scores as their target.

        For classes each row stands twice: with its likeliest class and that probability as its weight, and with the
        rest of the weight and one of the other classes, drawn by their probabilities. With two classes this is exact.
        """
        table, scores, target = self.table, self.scores, self.table.schema.target
        assert target is not None
        if table.target.kind == "numeric":
            codes = table.codes.copy()
            distinct, codes[target] = np.unique(scores[:, 0], return_inverse=True)
            return Sample.of(table.recoded(table.schema, codes, {target: distinct}))
        likeliest = scores.argmax(axis=1)
        others = np.where(np.arange(scores.shape[1]) == likeliest[:, None], 0, scores).cumsum(axis=1)
        rest = others[:, -1]
        drawn = (others < ((1 - generator(seed).random(len(rest))) * rest)[:, None]).sum(axis=1)
        doubtful = np.flatnonzero(rest > 0)
        codes = np.concatenate([table.codes, table.codes.take(doubtful, axis=1)], axis=1)
        codes[target] = np.concatenate([likeliest, drawn[doubtful]])
        weights = np.concatenate([table.weights * (1 - rest), (table.weights * rest)[doubtful]])
        return Sample.of(replace(table, codes=codes, weights=weights))


def teacher(sample: Sample, seed: int, most_trees: int) -> tuple[Ensemble, float]:
    """The forest to learn from, and the share of the target's variance that it leaves unexplained."""
    trees = min(max(FOREST_ROWS // len(sample.labelled), FEWEST_TREES), most_trees)
    return labelling_forest(sample, trees=trees, learner_seed=seed)


def scored_rows(
    sample: Sample,
    size: int,
    seed: int,
    most_trees: int = MOST_TREES,
    most_values: int = MANY_VALUES,
    candidates: int = 1,
) -> ScoredRows:
    """Synthesize `size` rows that weigh 1 each, and have a forest score them."""
    forest, unexplained = teacher(sample, seed, most_trees)
    table = synthetic_rows(sample, size, generator(seed), most_values, candidates)
    blocks = np.array_split(table.all_rows(), thread_count())
    parts = in_threads(lambda rows: forest.predict(table, rows)[0], blocks)
    return ScoredRows(table, np.concatenate(list(parts)), unexplained)
