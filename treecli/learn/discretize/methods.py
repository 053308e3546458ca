"""Learning the cuts of a sample's numeric attributes."""

import math
import sys
from collections.abc import Iterable

import numpy as np

from treecli.data.sample import Sample
from treecli.kernels.arrays import Floats
from treecli.learn.discretize import unsupervised
from treecli.learn.discretize.mdl import mdl_places
from treecli.learn.discretize.options import SUPERVISED
from treecli.learn.options import Settings
from treecli.models.cuts import Bins, Cuts
from treecli.models.thresholds import shortened
from treecli.support import progress
from treecli.support.errors import DataError
from treecli.support.threads import by_column

NO_CUTS = np.empty(0)


def learn_cuts(sample: Sample, positions: Iterable[int], method: str, settings: Settings) -> Cuts:
    if method in SUPERVISED and not sample.target.attribute.is_nominal:
        cause = f"{method} needs classes, and the target {sample.target.attribute.name!r} is numeric"
        raise DataError(f"{cause}; width, frequency, pkid and kmeans need none", sample.table.source)
    attributes = sample.schema.attributes
    numeric = [position for position in positions if attributes[position].is_number]
    rows = sample.labelled if method in SUPERVISED else sample.rows

    def learn(position: int) -> Bins:
        (in_order, ranks), values = sample.in_order(position, rows), sample.table.distinct(position)
        weights, kind = sample.weights[in_order], attributes[position].kind
        task.advance()
        if not len(ranks) or ranks[0] == ranks[-1]:
            return Bins(NO_CUTS, NO_CUTS, kind)
        if method == "mdl":
            classes = sample.table.classes[in_order]
            if not (places := mdl_places(ranks, classes, weights, settings["kononenko"], settings["better_encoding"])):
                return Bins(NO_CUTS, NO_CUTS, kind)
        firsts = np.flatnonzero(np.append(True, ranks[1:] != ranks[:-1]))
        present = values[ranks[firsts]]
        if method == "mdl":
            above = firsts.searchsorted(places)
            cuts = unsupervised.midpoints(present[above - 1], present[above])
        else:
            cuts = _unsupervised(present, np.add.reduceat(weights, firsts), method, settings)
        return Bins.of(cuts, shortened(cuts, present), kind)

    with progress.task("Finding cuts", len(numeric)) as task:
        found = by_column(learn, numeric, len(rows))
        return Cuts({attributes[position].name: bins for position, bins in zip(numeric, found, strict=True)})


def _unsupervised(values: Floats, weights: Floats, method: str, settings: Settings) -> Floats:
    finite = np.abs(values) < sys.float_info.max  # The largest number stands for infinity.
    # These methods measure distances, so infinities just join the outer bins.
    if method in ("width", "kmeans") and finite.sum() > 1:
        values, weights = values[finite], weights[finite]
    total = float(weights.sum())
    bins = 10 if settings["bins"] == "auto" else settings["bins"]
    if settings["find_bins"] or settings["bins"] == "auto":
        bins = unsupervised.likeliest_bins(values, weights, bins)
    if method == "width":
        return unsupervised.equal_width(values, bins)
    if method == "kmeans":
        return unsupervised.kmeans(values, weights, bins)
    if wanted := settings["bin_weight"]:
        return unsupervised.equal_frequency(values, weights, math.floor(total / wanted), wanted)
    if method == "pkid":
        bins = max(math.floor(math.sqrt(total)), 1)
    return unsupervised.equal_frequency(values, weights, bins - 1, total / bins)
