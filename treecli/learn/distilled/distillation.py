"""Learning from a forest: made-up rows that look like the real ones, with the forest's scores in place of a target.

A small tree that is grown on the real rows chooses its deeper tests from very few of them. There can be as many made-up
rows as it needs, and the forest's scores have far less noise than the target has.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.kernels.arrays import FloatGrid, IntGrid, Ints
from treecli.learn.ensembles.forest import labelling_forest
from treecli.models.ensemble import Ensemble
from treecli.support.threads import in_threads, thread_count

BORROWED = 0.3  # This share of a made-up row's values comes from another row, and a third of it for numbers.
NUMERIC_STRATA = 32  # For a numeric target, that other row is from the same one of this many quantile ranges.
MANY_VALUES = 20  # A nominal attribute with more values than this might tell the rows apart.
MOST_TREES, FEWEST_TREES, FOREST_ROWS = 100, 20, 600_000  # The trees of a large table share about so many rows.


class Distilled(NamedTuple):
    table: Table  # These are the made-up rows. Each has the target of the row that it was copied from.
    scores: FloatGrid  # These are the forest's: a probability for each class, or one number.
    unexplained: float  # This is the forest's out-of-bag squared error, over that of a single leaf.

    def soft_sample(self, seed: int) -> Sample:
        """The made-up rows with the scores as their target.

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


def generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(seed % 2**64)


def teacher(sample: Sample, seed: int, most_trees: int) -> tuple[Ensemble, float]:
    """The forest to learn from, and the share of the target's variance that it leaves unexplained."""
    trees = min(max(FOREST_ROWS // len(sample.labelled), FEWEST_TREES), most_trees)
    return labelling_forest(sample, trees=trees, learner_seed=seed)


def distil(sample: Sample, size: int, seed: int, most_trees: int = MOST_TREES, **smearing: int) -> Distilled:
    """Make up `size` rows that weigh 1 each, and have a forest score them."""
    forest, unexplained = teacher(sample, seed, most_trees)
    table = smeared(sample, size, generator(seed), **smearing)
    blocks = np.array_split(table.all_rows(), thread_count())
    parts = in_threads(lambda rows: forest.predict(table, rows)[0], blocks)
    return Distilled(table, np.concatenate(list(parts)), unexplained)


def smeared(
    sample: Sample, size: int, random: np.random.Generator, most_values: int = MANY_VALUES, candidates: int = 1
) -> Table:
    """Copies of the rows, as many of each as its weight earns, that take some values from a row of the same class.

    That row is the nearest of some `candidates`, drawn at random. An attribute with over `most_values` values takes
    them from any row. Otherwise it would tell which row was copied, and so seem to predict the target.
    """
    table, target = sample.table, sample.target
    rows = random.permutation(np.sort(sample.labelled))
    rows = rows[np.argsort(target.strata(rows), kind="stable")]
    cumulative = np.cumsum(sample.weights[rows])
    own: Ints = rows[np.searchsorted(cumulative, (np.arange(size) + 0.5) / size * cumulative[-1])]
    strata = target.classes[own] if target.kind == "nominal" else np.arange(size) * NUMERIC_STRATA // size
    sizes = np.bincount(strata)
    drawn = random.integers(sizes[strata], size=(candidates, size))
    partners = _nearest(table, own, own[(np.cumsum(sizes) - sizes)[strata] + drawn])
    codes = table.codes.take(own, axis=1)
    for position in table.schema.inputs:
        if len(table.schema.attributes[position].values) > most_values:
            codes[position] = random.permutation(codes[position])
        else:
            borrowed = random.random(size) < (BORROWED if target.kind == "nominal" else BORROWED / 3)
            codes[position, borrowed] = table.codes[position, partners[borrowed]]
    return replace(table, codes=codes, weights=np.ones(size), groups=None, counted=False)


def _nearest(table: Table, rows: Ints, candidates: IntGrid) -> Ints:
    """For each row, the nearest other in its column of `candidates`. Near rows keep related attributes in step.

    Numbers are compared by their ranks. The squared distance of two drawn at random is then a sixth of the range's, so
    it is scaled up to equal that of two different nominal values.
    """
    if len(candidates) == 1:
        return candidates[0]
    distances = np.where(candidates == rows, np.float32(np.inf), np.float32(0))
    for position in table.schema.inputs:
        own, theirs = table.codes[position].take(rows) + 1, table.codes[position].take(candidates) + 1
        if table.schema.attributes[position].is_number:
            # The table's own ranks would let the values of a test fold sway the model. A missing value has rank 0.
            ranks = np.append(0, np.cumsum(np.bincount(own)[1:] > 0)).astype(np.float32)
            distances += (ranks.take(theirs) - ranks.take(own)) ** 2 * (6 / max(int(ranks[-1]), 1) ** 2)
        else:
            distances += theirs != own
    return candidates[distances.argmin(axis=0), np.arange(len(rows))]
