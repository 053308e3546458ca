"""Made-up rows that look like the real ones. On a small table they steady the choice of tests."""

from dataclasses import replace

import numpy as np

from treecli.data.sample import Sample
from treecli.data.schema import Kind
from treecli.data.table import Table
from treecli.kernels.arrays import Ints

BORROWED = 0.3  # the share of a row's values that come from another


def generator(seed: int) -> "np.random.Generator":
    return np.random.default_rng(seed % 2**64)


def without_identifiers(sample: Sample) -> Sample:
    """Subsets of an attribute with nearly a value for each row fit anything, and copies make them look real."""
    schema, most = sample.schema, max(0.3 * len(sample.labelled), 10)
    attributes = tuple(a._replace(left_out="an identifier") if len(a.values) > most else a for a in schema.attributes)
    return replace(sample, table=replace(sample.table, schema=replace(schema, attributes=attributes)))


def smeared(sample: Sample, copies: int, random: "np.random.Generator", originals: bool = False) -> Table:
    """Copies of each row that take some values from a random row of the same class, after the rows themselves."""
    table, rows = sample.table, np.sort(sample.labelled)
    by_class = rows[np.argsort(table.classes[rows], kind="stable")]
    sizes = np.bincount(table.classes[rows])
    own: Ints = np.tile(rows, copies + originals)
    classes = table.classes[own]
    partners = by_class[(np.cumsum(sizes) - sizes)[classes] + random.integers(sizes[classes])]
    partners[: len(rows) * originals] = rows[: len(rows) * originals]
    codes, attributes = table.codes.take(own, axis=1), table.schema.attributes
    for position in sorted(range(len(attributes)), key=lambda position: attributes[position].is_nominal):
        if attributes[position].kind is not Kind.STRING:
            borrowed = random.random(len(own)) < BORROWED
            codes[position, borrowed] = table.codes[position, partners[borrowed]]
    return replace(table, codes=codes, weights=sample.weights[own], groups=None, counted=False)
