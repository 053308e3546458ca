"""Synthetic rows that look like the real ones."""

from dataclasses import replace

import numpy as np

from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.kernels.arrays import IntGrid, Ints

BORROWED = {"nominal": 0.3, "numeric": 0.3 / 3}  # By the kind of target, this share of the values is another row's.
NUMERIC_STRATA = 32  # For a numeric target, that other row is from the same one of this many quantile ranges.
MANY_VALUES = 20  # A nominal attribute with more values than this might tell the rows apart.


def generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(seed % 2**64)


def synthetic_rows(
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
    originals: Ints = rows[np.searchsorted(cumulative, (np.arange(size) + 0.5) / size * cumulative[-1])]
    strata = target.bands(originals, NUMERIC_STRATA)
    sizes = np.bincount(strata)
    drawn = random.integers(sizes[strata], size=(candidates, size))
    partners = _nearest(table, originals, originals[(np.cumsum(sizes) - sizes)[strata] + drawn])
    codes = table.codes.take(originals, axis=1)
    for position in table.schema.inputs:
        if len(table.schema.attributes[position].values) > most_values:
            codes[position] = random.permutation(codes[position])
        else:
            borrowed = random.random(size) < BORROWED[target.kind]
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
        ours, theirs = table.codes[position].take(rows) + 1, table.codes[position].take(candidates) + 1
        if table.schema.attributes[position].is_number:
            # The table's own ranks would let the values of a test fold sway the model. A missing value has rank 0.
            ranks = np.append(0, np.cumsum(np.bincount(ours)[1:] > 0)).astype(np.float32)
            distances += (ranks.take(theirs) - ranks.take(ours)) ** 2 * (6 / max(int(ranks[-1]), 1) ** 2)
        else:
            distances += theirs != ours
    return candidates[distances.argmin(axis=0), np.arange(len(rows))]
