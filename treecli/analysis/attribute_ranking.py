"""How much each attribute says about the class on its own, as Weka's attribute evaluators score it."""

import numpy as np

from treecli.data.sample import Sample
from treecli.kernels.arrays import FloatGrid, Floats
from treecli.learn.discretize.methods import learn_cuts
from treecli.learn.tie_order import weka_order
from treecli.models.impurity import class_table, entropy, gain


def rank_attributes(sample: Sample, criterion: str) -> list[tuple[int, float]]:
    """(position, score) from the best down. Numbers are first cut by MDL."""
    schema, rows = sample.schema, sample.labelled
    cuts = learn_cuts(sample, schema.inputs, "mdl", {"kononenko": False, "better_encoding": True})
    scores = []
    for position in schema.inputs:
        values, bins = sample.table.column(position, rows), cuts.bins.get(schema.attributes[position].name)
        codes = bins.codes(values) if bins else values
        counts = class_table(codes, sample.table.classes[rows], sample.weights[rows], len(schema.classes))
        scores.append(_score(counts[1:], counts[0], criterion))
    return [(schema.inputs[index], scores[index]) for index in reversed(weka_order(scores))]


def _score(known: FloatGrid, missing: Floats, criterion: str) -> float:
    if known.sum() <= 0:
        return 0.0
    counts = known + np.outer(known.sum(axis=1) / known.sum(), missing)
    score = gain(counts, gini=criterion == "gini")
    if criterion != "gain-ratio":
        return score
    information = float(entropy(counts.sum(axis=1)))
    return score / information if information * counts.sum() * np.log(2) >= 1e-6 else 0.0
