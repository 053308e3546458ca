"""Leaving out many-valued attributes that are noise, by an analysis of variance."""

import math
from dataclasses import replace

import numpy as np

from treecli.data.sample import Sample
from treecli.learn.distilled.synthetic import MANY_VALUES

STANDARD_ERRORS = 3  # An attribute with many values must explain this much more than chance would.


def without_noise(sample: Sample) -> Sample:
    """Leave out the attributes with many values that say no more of the target than chance would.

    Some subset of their values fits any target, and the synthetic rows would make that fit look real.
    """
    attributes = list(sample.schema.attributes)
    for position in sample.schema.inputs:
        if len(attributes[position].values) > MANY_VALUES and not _beats_chance(sample, position):
            attributes[position] = attributes[position]._replace(left_out="noise")
    schema = replace(sample.schema, attributes=tuple(attributes))
    return replace(sample, table=replace(sample.table, schema=schema))


def _beats_chance(sample: Sample, position: int) -> bool:
    """An analysis of variance, in which each value past the first explains one row's worth by chance."""
    rows = sample.labelled
    counts = np.ones(len(rows)) if sample.instances is None else sample.instances[rows].astype(np.float64)
    scores = sample.target.true_scores(rows)
    scores -= counts @ scores / counts.sum()
    _, groups = np.unique(sample.table.codes[position, rows], return_inverse=True)
    sizes, variances = np.bincount(groups, counts), counts @ scores**2
    explained = sum(float((np.bincount(groups, counts * column) ** 2 / sizes.clip(1)).sum()) for column in scores.T)
    if not variances.any():
        return False
    # With many classes the chance share is a mean of several, and so varies less.
    dimensions = max(variances.sum() ** 2 / (variances**2).sum() - 1, 1)
    chance = len(sizes) - 1
    needed = chance + STANDARD_ERRORS * math.sqrt(2 * chance / dimensions)
    return bool(explained / variances.sum() * (counts.sum() - 1) > needed)
